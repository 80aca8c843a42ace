// One layer of cloud in front of the clear sky, found by marching through it; or else the user's panorama. Lengths are
// in km. The prelude gives CLOUD_STEPS.

@group(0) @binding(3) var panorama_map: texture_2d_array<f32>;

const CLOUD_BASE = 1.1;
const CLOUD_DEPTH = 0.6;
// The billows repeat over this.
const CLOUD_SPAN = 12.0;

// How high the cloud over a place is heaped, as a share of the layer. It is negative where there is none.
fn cloud_top(place: vec2f, blur: f32) -> f32 {
    let uv = place / CLOUD_SPAN + vec2f(0.31, 0.57);
    let weather = patterns(uv * 0.23 + 0.4, 0.01).y - 0.5;
    let heap = patterns(uv, blur / CLOUD_SPAN).y + 0.5 * weather - mix(0.8, 0.14, pow(frame.clouds, 1.4));
    return 5.5 * heap / (1.0 + 3.6 * abs(heap));
}

// Solid noise about zero, from three slices of the billows. The last axis is up.
fn cloud_wisps(at: vec3f, blur: f32) -> f32 {
    const SPAN = 2.6;
    let slant = vec2f(0.6 * at.x - 0.8 * at.y, 1.3 * at.z + 0.3 * at.x);
    let sum = patterns(at.xy / SPAN, blur / SPAN).y + patterns(slant / SPAN, blur / SPAN).y
        + patterns(vec2f(0.8 * at.x + 0.6 * at.y, 1.3 * at.z - 0.3 * at.y + 1.0) / SPAN, blur / SPAN).y;
    return 0.62 * (sum - 1.55) + 0.4 * (patterns((at.xy + at.z * vec2f(1.9, 0.7)) / SPAN, blur / SPAN).z - 0.5);
}

// The light that the clouds send to the eye, and in `a` the share of the sky behind that shows through.
fn clouds(direction: vec3f, start: f32, skylight: vec3f) -> vec4f {
    let up = max(direction.y, 0.0);
    // A smaller Earth brings the layer down to the horizon before it has shrunk to nothing.
    let reach = 1.0 / (sqrt(up * up + 0.0036) + 0.02);
    let stride = CLOUD_DEPTH / f32(CLOUD_STEPS);
    let blur = 0.0005 * reach * reach + 0.2 * stride * reach * length(direction.xz);
    let sun = sunlight_at(CLOUD_BASE + CLOUD_DEPTH, frame.sun_direction.y + 0.01);
    let cosine = dot(direction, frame.sun_direction);
    let phase = 0.55 * henyey_greenstein(cosine, 0.75) + 0.6 * henyey_greenstein(cosine, -0.1);
    let density = 36.0 * (1.0 + 3.0 * frame.gloom);
    let slant = frame.sun_direction.xz / max(frame.sun_direction.y, 0.35);

    var found = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var step = 0; step < CLOUD_STEPS && found.a > 0.01; step++) {
        let rise = (f32(step) + start) / f32(CLOUD_STEPS);
        let place = direction.xz * reach * (CLOUD_BASE + CLOUD_DEPTH * rise);
        let top = cloud_top(place, blur);
        if top > rise - 0.35 {
            let wisps = cloud_wisps(vec3f(place, CLOUD_DEPTH * rise), 0.5 * blur);
            let inside = min(top - rise + wisps, 4.0 * rise + 0.5 * wisps + 0.1 * top);
            let opacity = 1.0 - exp(-20.0 * saturate(3.5 * inside) * stride * min(reach, 3.0));
            // The sun comes straight through thin cloud, and is diffused through thick (the two-stream law).
            let above = max(top - rise + wisps, 0.0);
            let sunward = max(cloud_top(place + 0.25 * slant, blur + 0.05) - rise - 0.25 * frame.sun_direction.y, 0.0);
            let depth = density * CLOUD_DEPTH * (0.5 * above + 0.5 * sunward);
            let diffused = mix(0.62, frame.sun_direction.y, saturate(0.12 * depth)) * 0.36 / (1.0 + 0.11 * depth);
            let light = sun * (phase * exp(-0.5 * depth) + diffused) + skylight
                * (0.55 - 0.4 * frame.gloom + 0.8 / (1.0 + 0.11 * density * above));
            found += found.a * opacity * vec4f(light, -1.0);
        }
    }
    return found;
}

// The light from a thin veil of streaks, far above the layer.
fn veil(direction: vec3f) -> vec3f {
    let place = direction.xz / (max(direction.y, 0.0) + 0.12);
    let bend = patterns(place * 0.035, 0.004).y;
    let streaks = patterns(mat2x2f(0.02, 0.07, -0.015, 0.09) * place + 0.25 * bend, 0.002).z;
    let thickness = smoothstep(0.42, 0.9, 0.55 * streaks + 0.6 * bend) * smoothstep(0.0, 0.4, frame.clouds);
    let phase = 0.07 + 0.3 * henyey_greenstein(dot(direction, frame.sun_direction), 0.6);
    return sunlight_at(9.0, frame.sun_direction.y) * thickness * phase * smoothstep(0.0, 0.15, direction.y);
}

// The sky's radiance without the sun's disc, and in `a` the share of that disc which would show. The march through the
// clouds begins `start` of a step in.
fn sky_radiance(direction: vec3f, start: f32) -> vec4f {
    if frame.panorama_turns >= 0.0 {
        let margin = 0.5 / f32(textureDimensions(panorama_map).y);
        let down = clamp(acos(saturate(direction.y)) * 2.0 / PI, margin, 1.0 - margin);
        let uv = vec2f(sky_uv(direction).x - frame.panorama_turns, down);
        return vec4f(textureSampleLevel(panorama_map, trilinear, uv, 0, 0.0).rgb, 1.0);
    }
    var clear = clear_sky(direction);
    if frame.clouds == 0.0 {
        return vec4f(clear, 1.0);
    }
    let height = frame.sun_direction.y;
    let skylight = sunlight_at(12.0, height) * vec3f(0.022, 0.036, 0.060) * sqrt(height + 0.1);
    clear += veil(direction);
    let layer = clouds(direction, start, skylight);
    // Far clouds fade into the air before them. Under an overcast, that air is lit only by the clouds.
    let overcast = smoothstep(0.55, 0.9, frame.clouds);
    let grey = (sunlight_at(2.0, height + 0.01) * height * 0.125 + 0.65 * skylight) / (1.0 + 2.2 * frame.gloom);
    let air = mix(clear, grey, overcast);
    let seen = exp(-3.9e3 * 0.4 * CLOUD_BASE / (max(frame.visibility_m, 2.0 * sqrt(frame.visibility_m * 12e3))
        * (max(direction.y, 0.0) + 0.004)));
    return vec4f(mix(air, layer.rgb + layer.a * mix(clear, grey, overcast * overcast * 0.7), seen), layer.a
        * (1.0 - overcast));
}

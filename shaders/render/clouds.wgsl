// One layer of cloud in front of the clear sky, found by marching through it; or else the user's panorama. Lengths are
// in km. The prelude gives CLOUD_STEPS.

@group(0) @binding(3) var panorama_map: texture_2d_array<f32>;
@group(0) @binding(4) var billow_map: texture_3d<f32>;

const CLOUD_BASE = 1.0;
const CLOUD_DEPTH = 0.9;
// The heaps repeat over the first of these, and the billows on them over the others.
const CLOUD_SPAN = 14.0;
const BILLOW_SPANS = vec2f(2.3, 0.47);
const FARTHEST_CLOUD = 60.0;

// Roughly how far inside a cloud a point is, before its billows; outside, it is negative. `at.y` is from the base.
fn heaped(at: vec3f) -> f32 {
    let uv = at.xz / CLOUD_SPAN + vec2f(0.31, 0.57);
    let weather = patterns(uv * 0.23 + 0.4, 0.01).y - 0.5;
    let heap = patterns(uv, 0.008).y + 0.5 * weather - mix(0.76, 0.13, pow(frame.clouds, 1.3));
    return 1.7 * heap / (1.0 + 2.0 * max(heap, 0.0)) - at.y * (0.25 + 0.65 * at.y);
}

fn billow(at: vec3f) -> f32 {
    return textureSampleLevel(billow_map, trilinear, at, 0.0).x;
}

// The same with its billows, `detail` of the small ones, and a flat base.
fn billowed(at: vec3f, heap: f32, detail: f32) -> f32 {
    let large = billow(at / BILLOW_SPANS.x);
    let small = detail * billow(at.zxy / BILLOW_SPANS.y + 0.3 * large);
    return min(heap + 0.26 * large + 0.11 * small, 0.9 * at.y + 0.08 * large + 0.05 * small - 0.03);
}

// How far a ray that climbs at this sine goes over the round Earth, to reach a height.
fn reach_to(height: f32, up: f32) -> f32 {
    return 2.0 * height / (up + sqrt(up * up + 2.0 * height / EARTH_RADIUS));
}

// The optical depths from a point in a cloud: toward the sun, and straight up.
fn cloud_shade(at: vec3f, heap: f32, detail: f32) -> vec2f {
    let near = at + 0.05 * frame.sun_direction;
    let middle = at + 0.18 * frame.sun_direction;
    let depths = vec3f(billowed(near, heaped(near), detail), billowed(middle, heaped(middle), 0.0),
        heaped(at + 0.55 * frame.sun_direction));
    let sunward = dot(max(depths + vec3f(0.015, 0.02, 0.0), vec3f()), vec3f(22.0, 22.0, 14.0));
    let lump = billow((at + vec3f(0.0, 0.06, 0.0)) / BILLOW_SPANS.x);
    return vec2f(sunward, 22.0 * max(heap + 0.26 * lump, 0.0)) * (1.0 + 4.0 * frame.gloom) * exp(1.3 * lump);
}

// The light that the clouds send to the eye, and in `a` the share of the sky behind that shows through. Steps are long
// in clear air and short in cloud, and density is taken to be linear along each, so they do not show as layers.
fn clouds(direction: vec3f, skylight: vec3f, air: vec3f) -> vec4f {
    let up = max(direction.y, 0.0);
    let sun = sunlight_at(CLOUD_BASE + CLOUD_DEPTH, frame.sun_direction.y + 0.01);
    let cosine = dot(direction, frame.sun_direction);
    let phase = 0.5 * henyey_greenstein(cosine, 0.75) + 1.8 * henyey_greenstein(cosine, -0.15);
    let haze = 1.7e3 / max(frame.visibility_m, 2.0 * sqrt(frame.visibility_m * 12e3));
    let end = min(reach_to(CLOUD_BASE + CLOUD_DEPTH, up), FARTHEST_CLOUD);

    var found = vec4f(0.0, 0.0, 0.0, 1.0);
    var along = reach_to(CLOUD_BASE - 0.03, up);
    var before = vec2f(-0.1, 0.0);
    for (var step = 0; step < CLOUD_STEPS && along < end && found.a > 0.015; step++) {
        let at = along * vec3f(direction.x, up + 0.5 * along / EARTH_RADIUS - CLOUD_BASE / along, direction.z);
        let heap = heaped(at);
        let detail = saturate(1.3 - along / 25.0);
        var inside = heap + 0.08;
        if heap > -0.12 {
            inside = billowed(at, heap, detail);
        }
        let ends = vec2f(max(before.x, inside), min(before.x, inside));
        if ends.x > 0.0 {
            let mean = 0.5 * (ends.x + max(ends.y, 0.0)) * ends.x / (ends.x - min(ends.y, 0.0));
            let opacity = 1.0 - exp(-min(260.0 * mean, 36.0) * before.y);
            // The sun comes straight through thin cloud, and is diffused through thick (the two-stream law).
            let shade = cloud_shade(at, heap, detail);
            let diffused = mix(0.6, frame.sun_direction.y, saturate(0.12 * shade.x)) * 0.27
                / (1.0 + 0.24 * shade.x + 0.07 * shade.y);
            let light = sun * (phase * exp(-shade.x) + diffused)
                + skylight * (0.7 - 0.62 * frame.gloom + 0.8 / (1.0 + 0.15 * shade.y));
            let seen = exp(-haze * along) * smoothstep(0.0, 0.4, 1.0 - along / FARTHEST_CLOUD);
            found += found.a * opacity * vec4f(mix(air, light, seen), -1.0);
        }
        let least = (0.01 + 0.003 * along) * (96.0 + 2.0 * f32(step)) / f32(CLOUD_STEPS);
        before = vec2f(inside, least + 0.9 * max(-inside, 0.0));
        along += before.y;
    }
    return found;
}

// The light from a thin veil of streaks, far above the layer.
fn veil(direction: vec3f) -> vec3f {
    let place = direction.xz / (max(direction.y, 0.0) + 0.12);
    let bend = patterns(place * 0.035, 0.004).y;
    let streaks = patterns(mat2x2f(0.02, 0.07, -0.015, 0.09) * place + 0.09 * bend, 0.002).z;
    let thickness = 0.7 * smoothstep(0.42, 0.95, 0.55 * streaks + 0.6 * bend) * smoothstep(0.0, 0.4, frame.clouds);
    let phase = 0.07 + 0.3 * henyey_greenstein(dot(direction, frame.sun_direction), 0.6);
    return sunlight_at(9.0, frame.sun_direction.y) * thickness * phase * smoothstep(0.0, 0.15, direction.y);
}

// The sky's radiance without the sun's disc, and in `a` the share of that disc which would show.
fn sky_radiance(direction: vec3f) -> vec4f {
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
    // Far clouds fade into the air before them. Under an overcast, that air is lit only by the clouds.
    let overcast = smoothstep(0.55, 0.9, frame.clouds);
    let grey = (sunlight_at(2.0, height + 0.01) * height * 0.125 + 0.65 * skylight) / (1.0 + 2.2 * frame.gloom);
    let air = mix(clear, grey, overcast);
    let layer = clouds(direction, skylight, air);
    let behind = mix(air, mix(clear, grey, overcast * overcast * 0.7), smoothstep(0.05, 0.3, direction.y));
    return vec4f(layer.rgb + layer.a * behind, layer.a * (1.0 - overcast));
}

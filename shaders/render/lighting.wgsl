// The sky and the sun as lights, their shadows, and the haze in front of distant things.

@group(0) @binding(5) var<uniform> metering: Metering;
@group(0) @binding(6) var shadow_map: texture_depth_2d_array;
@group(0) @binding(7) var shadow_sampler: sampler_comparison;
@group(0) @binding(10) var sky_map: texture_2d_array<f32>;

// A camera this high looks through half as much haze.
const HAZE_HEIGHT_M = 700.0;
const SPRAY_HAZE_HEIGHT_M = 25.0;
// The irradiance at 1 m from a lamp of unit brightness, and the distance within which it grows no more.
const LAMP_IRRADIANCE = 0.05;
const LAMP_SOFTNESS_M = 0.6;
// Koschmieder's law: at the visibility, e^−3.9 or 2% of the contrast is left.
const KOSCHMIEDER = 3.9;

// The sky's radiance, blurred over `blur_rad`.
fn sky_light(direction: vec3f, blur_rad: f32) -> vec3f {
    let size = vec2f(textureDimensions(sky_map));
    let texels = clamp(blur_rad * size.x / (2.0 * PI), 1.0, 0.5 * size.y);
    let uv = sky_uv(direction);
    // The sampler repeats, which would mix the horizon with the zenith.
    let margin = min(texels / size.y, 0.5);
    return textureSampleLevel(sky_map, trilinear, vec2f(uv.x, clamp(uv.y, margin, 1.0 - margin)), 0, log2(texels)).rgb;
}

// The radiance of level white ground.
fn daylight() -> vec3f {
    return metering.ambient + metering.sun * frame.sun_direction.y / PI;
}

// The fraction of the sun that no mesh, land or cloud hides, by percentage-closer filtering over `radius_texels`.
fn sun_visibility(relative_m: vec3f, radius_texels: f32) -> f32 {
    const TAPS = array(vec2f(0.9, 0.3), vec2f(-0.3, 0.9), vec2f(-0.9, -0.3), vec2f(0.3, -0.9));
    let in_shadow_map = (frame.shadow_from_relative[0] * vec4f(relative_m, 1.0)).xyz;
    let past_land_and_clouds = terrain_visibility(relative_m).sun * past_clouds(relative_m);
    if max(abs(in_shadow_map.x), abs(in_shadow_map.y)) > 0.99 {
        return past_land_and_clouds;
    }
    let uv = in_shadow_map.xy * vec2f(0.5, -0.5) + 0.5;
    let depth = max(in_shadow_map.z, 1e-6);
    let radius = radius_texels / f32(textureDimensions(shadow_map).x);
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + TAPS[tap] * radius, 0, depth);
    }
    return 0.25 * sum * past_land_and_clouds;
}

struct Lamplight {
    direction: vec3f,
    irradiance: vec3f,
}

fn lamplight(index: u32, relative_m: vec3f) -> Lamplight {
    let lamp = frame.lamps[index];
    let to_lamp_m = lamp.relative_m - relative_m;
    let direction = normalize(to_lamp_m + 1e-6);
    let in_arc = smoothstep(-0.05, 0.05, -dot(direction, lamp.direction) - lamp.min_cosine);
    let falloff = in_arc * LAMP_IRRADIANCE / (dot(to_lamp_m, to_lamp_m) + LAMP_SOFTNESS_M * LAMP_SOFTNESS_M);
    return Lamplight(direction, lamp.colour * falloff);
}

// Aerial perspective: blends a thing toward the sky at the horizon behind it.
fn apply_haze(radiance: vec3f, relative_m: vec3f) -> vec3f {
    let thinning = 1.0 + max(frame.camera_m.y, 0.0) / HAZE_HEIGHT_M;
    var extinction_per_m = KOSCHMIEDER / (frame.visibility_m * thinning);
    extinction_per_m += frame.sky.spray_extinction_per_m / (1.0 + max(frame.camera_m.y + 0.5 * relative_m.y, 0.0) / SPRAY_HAZE_HEIGHT_M);
    if HAS_RAIN {
        extinction_per_m += frame.sky.rain_extinction_per_m * squall(0.5e-3 * relative_m.xz);
    }
    let transmittance = exp(-extinction_per_m * length(relative_m));
    return mix(sky_light(vec3f(relative_m.x, 0.0, relative_m.z), 0.0), radiance, transmittance);
}

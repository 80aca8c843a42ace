// The baked sky as a light, haze, and the way from radiance to a pixel.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var sky_map: texture_2d_array<f32>;
@group(0) @binding(3) var lace_map: texture_2d_array<f32>;

// The distance (m) over which haze takes all but 1/e of the contrast, and the height (m) over which it thins.
const HAZE_DISTANCE_M = 9000.0;
const HAZE_HEIGHT_M = 900.0;

// The sky's radiance, blurred over `blur_rad`.
fn sky_light(direction: vec3f, blur_rad: f32) -> vec3f {
    let size = vec2f(textureDimensions(sky_map));
    let texels = clamp(blur_rad * size.x / (2.0 * PI), 1.0, 0.5 * size.y);
    let uv = sky_uv(direction);
    // The sampler repeats, which would mix the horizon with the zenith.
    let margin = min(texels / size.y, 0.5);
    return textureSampleLevel(sky_map, trilinear, vec2f(uv.x, clamp(uv.y, margin, 1.0 - margin)), 0, log2(texels)).rgb;
}

// The sky's mean radiance.
fn ambient_light() -> vec3f {
    return textureSampleLevel(sky_map, trilinear, vec2f(0.5), 0, 16.0).rgb;
}

fn direct_light() -> vec3f {
    return frame.sunlight * frame.sunshine;
}

fn hazed(radiance: vec3f, relative_m: vec3f) -> vec3f {
    let thinning = 1.0 + max(frame.camera_m.y, 0.0) / HAZE_HEIGHT_M;
    let clear = exp(-length(relative_m) / (HAZE_DISTANCE_M * thinning));
    return mix(sky_light(vec3f(relative_m.x, 0.0, relative_m.z), 0.0), radiance, clear);
}

// Exposes, and rolls highlights off toward white as film does. The target's format applies the sRGB curve.
fn developed(radiance: vec3f) -> vec4f {
    let exposed = max(radiance * frame.exposure, vec3f());
    let bled = exposed + 0.08 * max(max(exposed.r, max(exposed.g, exposed.b)) - 1.0, 0.0);
    return vec4f(bled * inverseSqrt(1.0 + bled * bled), 1.0);
}

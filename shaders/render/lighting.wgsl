// The sky and the sun as lights, haze, and the way from radiance to a pixel.

@group(0) @binding(5) var<uniform> lens: Lens;
@group(0) @binding(6) var shadow_map: texture_depth_2d;
@group(0) @binding(7) var comparison: sampler_comparison;
@group(0) @binding(10) var sky_map: texture_2d_array<f32>;

// The height (m) over which haze thins.
const HAZE_HEIGHT_M = 700.0;
// Makes daylight at sea level white.
const WHITE_BALANCE = vec3f(0.86, 1.02, 1.16);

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
    return lens.ambient + lens.direct * frame.sun_direction.y / PI;
}

// The share of the sun that no mesh or land hides, softened over `texels` of the shadow map.
fn sunniness(relative_m: vec3f, texels: f32) -> f32 {
    let at = (frame.shadow_from_relative * vec4f(relative_m, 1.0)).xyz;
    let past_the_land = land_shade(relative_m).x;
    if max(abs(at.x), abs(at.y)) > 0.99 {
        return past_the_land;
    }
    let step = texels / f32(textureDimensions(shadow_map).x);
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = array(vec2f(0.9, 0.3), vec2f(-0.3, 0.9), vec2f(-0.9, -0.3), vec2f(0.3, -0.9))[tap];
        sum += textureSampleCompareLevel(shadow_map, comparison, at.xy * vec2f(0.5, -0.5) + 0.5 + offset * step,
            max(at.z, 1e-6));
    }
    return 0.25 * sum * past_the_land;
}

// Koschmieder's law: at the visibility, 2% of the contrast is left.
fn hazed(radiance: vec3f, relative_m: vec3f) -> vec3f {
    let thinning = 1.0 + max(frame.camera_m.y, 0.0) / HAZE_HEIGHT_M;
    let clear = exp(-3.9 * length(relative_m) / (frame.visibility_m * thinning));
    return mix(sky_light(vec3f(relative_m.x, 0.0, relative_m.z), 0.0), radiance, clear);
}

// Exposes, and rolls highlights off toward white as film does. The target's format applies the sRGB curve.
fn developed(radiance: vec3f) -> vec4f {
    let exposed = clamp(radiance * lens.exposure * WHITE_BALANCE, vec3f(), vec3f(6e4));
    if frame.is_linear != 0u {
        return vec4f(exposed, 1.0);
    }
    let bled = exposed + 0.06 * max(max(exposed.r, max(exposed.g, exposed.b)) - 1.0, 0.0);
    let curved = pow(bled, vec3f(1.16));
    return vec4f(curved * pow(1.0 + pow(curved, vec3f(1.7)), vec3f(-1.0 / 1.7)), 1.0);
}

// From 0 to 1, and as even as can be among neighbours (Jimenez 2014).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.98292 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Noise of under one level of an 8-bit picture hides the bands in a smooth sky.
fn dithered(colour: vec4f, pixel: vec2f) -> vec4f {
    let noise = pixel_noise(pixel) - 0.5;
    return vec4f(colour.rgb + noise * sqrt(colour.rgb) * f32(1u - frame.is_linear) / 128.0, colour.a);
}

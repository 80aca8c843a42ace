// The way from radiance to a pixel: exposure, white balance, a filmic curve and dithering.

// Makes daylight at sea level white.
const WHITE_BALANCE = vec3f(0.86, 1.02, 1.16);
// Just under the greatest half-precision float.
const MAX_EXPOSED = 6e4;
const CONTRAST = 1.16;
// The higher this is, the later and the more sharply highlights roll off.
const SHOULDER = 1.7;
// This much of an overexposed channel spills into the others, so that highlights turn white as they do on film.
const HIGHLIGHT_CROSSTALK = 0.06;

// An HDR target gets the exposed radiance alone. Any other target's format applies the sRGB curve to the result.
fn tone_map(radiance: vec3f) -> vec4f {
    let exposed = clamp(radiance * metering.exposure * WHITE_BALANCE, vec3f(), vec3f(MAX_EXPOSED));
    if frame.is_hdr != 0u {
        return vec4f(exposed, 1.0);
    }
    let overexposure = max(max(exposed.r, max(exposed.g, exposed.b)) - 1.0, 0.0);
    let contrasted = pow(exposed + HIGHLIGHT_CROSSTALK * overexposure, vec3f(CONTRAST));
    return vec4f(contrasted * pow(1.0 + pow(contrasted, vec3f(SHOULDER)), vec3f(-1.0 / SHOULDER)), 1.0);
}

// The radiance that `tone_map` would turn into a colour.
fn radiance_of(colour: vec3f) -> vec3f {
    let shouldered = pow(clamp(colour, vec3f(1e-6), vec3f(0.98)), vec3f(SHOULDER));
    let exposed = pow(shouldered / (1.0 - shouldered), vec3f(1.0 / (SHOULDER * CONTRAST)));
    return select(exposed, clamp(colour, vec3f(), vec3f(MAX_EXPOSED)), frame.is_hdr != 0u) / (metering.exposure * WHITE_BALANCE);
}

// Jimenez's (2014) noise, which runs from 0 to 1 and is as even as can be among neighbouring pixels.
fn interleaved_gradient_noise(pixel: vec2f) -> f32 {
    return fract(52.98292 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Adds noise of under one level of an 8-bit sRGB picture, which hides the bands in a smooth sky.
fn dither(colour: vec4f, pixel: vec2f) -> vec4f {
    let noise = interleaved_gradient_noise(pixel) - 0.5;
    return vec4f(colour.rgb + noise * sqrt(colour.rgb) * f32(1u - frame.is_hdr) / 128.0, colour.a);
}

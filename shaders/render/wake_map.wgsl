// Reads the map that the wake simulation writes.

@group(0) @binding(9) var wake_map: texture_2d_array<f32>;

// The wake fades out over a band that ends this far from the map's centre. Both are in sides of the map.
const WAKE_EDGE = 0.48;
const WAKE_FADE_WIDTH = 0.05;

struct Wake {
    height_m: f32,
    // ∂height/∂x and ∂height/∂z.
    slope: vec2f,
    foam: f32,
}

// The wake at a source, over a footprint `blur_m` wide.
fn wake_at(source_m: vec2f, blur_m: f32) -> Wake {
    let from_centre = (source_m - frame.wake_centre_m) / frame.wake_span_m;
    let fade = saturate((WAKE_EDGE - max(abs(from_centre.x), abs(from_centre.y))) / WAKE_FADE_WIDTH);
    if fade == 0.0 {
        return Wake();
    }
    let level = log2(max(blur_m / frame.wake_span_m * f32(textureDimensions(wake_map).x), 1.0));
    let texel = fade * textureSampleLevel(wake_map, trilinear, frame.wake_uv + from_centre, 0, level);
    return Wake(texel.x, texel.yz, texel.w);
}

// Reads the wakes.

@group(0) @binding(9) var wake_map: texture_2d_array<f32>;

// The wake's height (m), its slopes along x and z, and its foam, over a footprint `blur_m` wide.
fn wake_at(source_m: vec2f, blur_m: f32) -> vec4f {
    let from_middle = (source_m - frame.wake_middle_m) / frame.wake_span_m;
    let fade = saturate(20.0 * (0.48 - max(abs(from_middle.x), abs(from_middle.y))));
    if fade == 0.0 {
        return vec4f();
    }
    let level = log2(max(blur_m / frame.wake_span_m * f32(textureDimensions(wake_map).x), 1.0));
    return fade * textureSampleLevel(wake_map, trilinear, frame.wake_uv + from_middle, 0, level);
}

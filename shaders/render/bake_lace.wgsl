// Bakes the repeating pattern into which foam thins. A texel is white while the foam's cover exceeds its value, so the
// low values, which last longest, run along the walls between bubbles.

@group(0) @binding(0) var lace_map: texture_storage_2d_array<rgba16float, write>;

// How much nearer the nearest of some scattered points is than the next: zero on the walls of Worley's cells.
fn from_a_wall(at: vec2f, period: i32) -> f32 {
    var nearest = vec2f(9.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(at)) + vec2i(index % 3, index / 3) - 1;
        let gap = distance(at, vec2f(cell) + cell_random(cell & vec2i(period - 1)));
        nearest = vec2f(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    return nearest.y - nearest.x;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(lace_map));
    let bent = uv + 0.035 * vec2f(gradient_noise(uv * 16.0, 16), gradient_noise(uv * 16.0 + 5.5, 16));
    let walls = 0.8 * from_a_wall(bent * 16.0, 16) + 0.6 * from_a_wall(bent * 64.0, 64);
    let patches = 0.55 * gradient_noise(uv * 8.0, 8) + 0.45 * gradient_noise(uv * 32.0, 32)
        + 0.3 * gradient_noise(uv * 128.0, 128);
    textureStore(lace_map, texel.xy, 0, vec4f(smoothstep(-0.1, 0.85, walls + patches)));
}

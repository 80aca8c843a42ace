// Writes the wake's map: height, slopes and foam. Its steepest waves break.

@group(0) @binding(1) var<storage> waves: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> traces: array<vec2f>;
@group(0) @binding(3) var wake_map: texture_storage_2d_array<rgba16float, write>;

fn height_m(texel: vec2u) -> f32 {
    return waves[cell_of(texel)].x;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let at = texel.xy + WAKE_SIZE;
    let along = vec2u(1u, 0u);
    let texel_m = frame.wake_span_m / f32(WAKE_SIZE);
    let slope = vec2f(height_m(at + along) - height_m(at - along), height_m(at + along.yx) - height_m(at - along.yx))
        / (2.0 * texel_m);
    let breaking = smoothstep(0.42, 0.85, length(slope)) * smoothstep(0.0, 0.2 * texel_m, height_m(at));
    let foam = max(traces[cell_of(at)].y, 0.7 * breaking);
    traces[cell_of(at)].y = foam;
    textureStore(wake_map, texel.xy, 0, vec4f(height_m(at), slope, foam));
}

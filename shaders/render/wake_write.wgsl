// The wake's last stage. It writes the map of height, slopes and foam, and adds foam where the steepest crests break.

@group(0) @binding(1) var<storage> waves: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> history: array<WakeHistory>;
@group(0) @binding(3) var wake_map: texture_storage_2d_array<rgba16float, write>;

// A crest starts to break at the first slope, and is fully broken at the second.
const BREAKING_SLOPES = vec2f(0.42, 0.85);
const BREAKING_FOAM = 0.7;

fn height_m(texel: vec2u) -> f32 {
    return waves[cell_index(texel)].x;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    // A whole map is added, so that a neighbour's unsigned coordinates never go below zero.
    let texel = invocation.xy + WAKE_SIZE;
    let rise_x_m = height_m(texel + vec2u(1u, 0u)) - height_m(texel - vec2u(1u, 0u));
    let rise_z_m = height_m(texel + vec2u(0u, 1u)) - height_m(texel - vec2u(0u, 1u));
    let slope = vec2f(rise_x_m, rise_z_m) / (2.0 * wake_texel_m());

    let on_crest = smoothstep(0.0, 0.2 * wake_texel_m(), height_m(texel));
    let breaking = smoothstep(BREAKING_SLOPES.x, BREAKING_SLOPES.y, length(slope)) * on_crest;
    let foam = max(history[cell_index(texel)].foam, BREAKING_FOAM * breaking);
    history[cell_index(texel)].foam = foam;
    textureStore(wake_map, invocation.xy, 0, vec4f(height_m(texel), slope, foam));
}

// Writes four successive mip levels of a square texture array in one dispatch, as AMD's single pass downsampler does.
// Four is as many storage textures as WebGPU lets a stage have. The side is a power of two from 8 up.
//
// Each thread writes 2 × 2 texels of the first level, and their mean in the second. The last two levels are averaged
// from that through workgroup memory. The stage gives `first_level_quad(corner, layer) -> mat4x4f`, whose columns are
// the texels at the QUAD offsets from that corner. Its own bindings follow the four here.

@group(0) @binding(0) var first_level: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(1) var second_level: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(2) var third_level: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(3) var fourth_level: texture_storage_2d_array<rgba16float, write>;

const TILE_SIDE = 8u;
const QUAD = array(vec2u(0u, 0u), vec2u(1u, 0u), vec2u(0u, 1u), vec2u(1u, 1u));

// This workgroup's tile of the second level.
var<workgroup> tile: array<vec4f, TILE_SIDE * TILE_SIDE>;

// The mean of four entries of the tile that are `step` apart.
fn tile_mean(first: u32, step: u32) -> vec4f {
    let below = first + step * TILE_SIDE;
    return 0.25 * (tile[first] + tile[first + step] + tile[below] + tile[below + step]);
}

@compute @workgroup_size(TILE_SIDE, TILE_SIDE)
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(local_invocation_index) index: u32) {
    let texel = invocation.xy;
    let layer = invocation.z;
    let is_inside = all(texel < textureDimensions(second_level));
    if is_inside {
        let quad = first_level_quad(2u * texel, layer);
        textureStore(first_level, 2u * texel + QUAD[0], layer, quad[0]);
        textureStore(first_level, 2u * texel + QUAD[1], layer, quad[1]);
        textureStore(first_level, 2u * texel + QUAD[2], layer, quad[2]);
        textureStore(first_level, 2u * texel + QUAD[3], layer, quad[3]);
        let mean = quad * vec4f(0.25);
        textureStore(second_level, texel, layer, mean);
        tile[index] = mean;
    }
    workgroupBarrier();
    if is_inside && all(texel % 2u == vec2u()) {
        let mean = tile_mean(index, 1u);
        textureStore(third_level, texel / 2u, layer, mean);
        tile[index] = mean;
    }
    workgroupBarrier();
    if is_inside && all(texel % 4u == vec2u()) {
        textureStore(fourth_level, texel / 4u, layer, tile_mean(index, 2u));
    }
}

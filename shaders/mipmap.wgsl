// Makes one mip level of a texture array from the level above, each texel the mean of four.

@group(0) @binding(0) var larger: texture_2d_array<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var smaller: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let size = textureDimensions(smaller);
    if all(texel.xy < size) {
        let uv = (vec2f(texel.xy) + 0.5) / vec2f(size);
        textureStore(smaller, texel.xy, texel.z, textureSampleLevel(larger, bilinear, uv, texel.z, 0.0));
    }
}

// Feeds `mip_levels.wgsl` from the level above its four. One bilinear tap at a corner is the mean of four texels.

@group(0) @binding(4) var level_above: texture_2d_array<f32>;
@group(0) @binding(5) var bilinear: sampler;

fn mean_above(texel: vec2u, layer: u32) -> vec4f {
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(first_level));
    return textureSampleLevel(level_above, bilinear, uv, layer, 0.0);
}

fn first_level_quad(corner: vec2u, layer: u32) -> mat4x4f {
    return mat4x4f(
        mean_above(corner + QUAD[0], layer),
        mean_above(corner + QUAD[1], layer),
        mean_above(corner + QUAD[2], layer),
        mean_above(corner + QUAD[3], layer),
    );
}

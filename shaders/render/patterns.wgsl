// Reads the four tiling patterns that `bake_patterns.wgsl` makes.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var pattern_map: texture_2d_array<f32>;

// Each runs from 0 to 1.
struct Patterns {
    // A network of cells, which is lowest along their walls.
    lace: f32,
    // Rounded heaps, as on a cloud.
    billows: f32,
    // Plain fractal noise.
    grain: f32,
    // Scattered dots.
    dots: f32,
}

// The patterns, blurred over the fraction `blur` of their tile.
fn patterns(uv: vec2f, blur: f32) -> Patterns {
    let level = log2(max(blur * f32(textureDimensions(pattern_map).x), 1.0));
    let texel = textureSampleLevel(pattern_map, trilinear, uv, 0, level);
    return Patterns(texel.x, texel.y, texel.z, texel.w);
}

// The baked maps that most stages read.

@group(0) @binding(1) var trilinear: sampler;
// Lace, billows, grain and droplets: see `bake_patterns.wgsl`.
@group(0) @binding(2) var pattern_map: texture_2d_array<f32>;

// The patterns, blurred over `blur` of their repeat.
fn patterns(uv: vec2f, blur: f32) -> vec4f {
    let level = log2(max(blur * f32(textureDimensions(pattern_map).x), 1.0));
    return textureSampleLevel(pattern_map, trilinear, uv, 0, level);
}

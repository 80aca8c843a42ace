// Shows one level of one of the ocean's textures in the viewer's debug panel.

struct Shown {
    // The colour is texel · gain + bias.
    gain: vec3f,
    layer: f32,
    bias: vec3f,
    level: f32,
}

@group(0) @binding(0) var<uniform> shown: Shown;
@group(0) @binding(1) var map: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let level = u32(shown.level);
    let texel = textureLoad(map, vec2u(in.uv * vec2f(textureDimensions(map, level))), u32(shown.layer), level);
    return vec4f(texel.rgb * shown.gain + shown.bias, 1.0);
}

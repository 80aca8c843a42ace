// Draws the shadow map, which is the meshes' depth as the sun sees it. Only alpha-tested meshes use the fragment stage.

@group(1) @binding(0) var cutout_map: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn vertex(in: Vertex, instance: InstanceTransform) -> Varyings {
    return Varyings(frame.shadow_from_relative * vec4f(relative_position_m(in, instance), 1.0), in.uv, in.alpha.x);
}

@fragment
fn fragment(in: Varyings) {
    let size = textureDimensions(cutout_map);
    let texel = min(vec2u(fract(in.uv) * vec2f(size)), size - 1u);
    if textureLoad(cutout_map, texel, 0, 0).a * in.opacity < CUTOUT_ALPHA {
        discard;
    }
}

// Draws one layer of the shadow map, which is the meshes' depth. Only alpha-tested meshes use the fragment stage.

@group(0) @binding(0) var<uniform> layer_from_relative: mat4x4f;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) alpha: f32,
}

@vertex
fn vertex(in: Vertex, instance: InstanceTransform) -> Varyings {
    return Varyings(layer_from_relative * vec4f(place_vertex(in, instance).relative_m, 1.0), in.uvs, in.colour.a);
}

@fragment
fn fragment(in: Varyings) {
    if !is_solid(in.alpha * read_map(colour_maps, base_colour_sampler, BASE_COLOUR_MAP, in.uvs).a) {
        discard;
    }
}

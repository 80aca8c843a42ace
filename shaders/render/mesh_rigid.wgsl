// The vertex of a mesh that is in no pose. `render/mesh.rs` says what each field is.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) uvs: vec4f,
    @location(4) finish: vec4f,
}

fn place_vertex(in: Vertex, instance: InstanceTransform) -> PlacedVertex {
    return placed(in.position, in.normal, instance);
}

// The vertex of a mesh that is posed by linear blend skinning. The prelude gives JOINT_BINDING.

@group(0) @binding(JOINT_BINDING) var<storage> joints: array<mat4x4f>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) uvs: vec4f,
    @location(4) finish: vec4f,
    @location(12) bind_position: vec3f,
    @location(13) bind_normal: vec3f,
    @location(14) joints: vec4u,
    @location(15) weights: vec4f,
}

fn place_vertex(in: Vertex, instance: InstanceTransform) -> PlacedVertex {
    if in.weights.x == 0.0 {
        return placed(in.position, in.normal, instance);
    }
    var blend = mat4x4f();
    for (var slot = 0; slot < 4; slot++) {
        blend += in.weights[slot] * joints[instance.first_joint + in.joints[slot]];
    }
    let normal = cofactors(mat3x3f(blend[0].xyz, blend[1].xyz, blend[2].xyz)) * in.bind_normal;
    return placed((blend * vec4f(in.bind_position, 1.0)).xyz, normal, instance);
}

// A mesh's vertices, and where its instance puts them.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear colour, then the share of light that shines through from behind.
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
}

// The mesh's axes, scaled, and its origin relative to the camera.
struct Placement {
    @location(4) x_axis: vec3f,
    @location(5) y_axis: vec3f,
    @location(6) z_axis: vec3f,
    @location(7) origin_m: vec3f,
}

fn placed(in: Vertex, at: Placement) -> vec3f {
    return mat3x3f(at.x_axis, at.y_axis, at.z_axis) * in.position + at.origin_m;
}

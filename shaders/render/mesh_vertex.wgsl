// A mesh's vertices, and where its instance puts them.

// Below this alpha a cutout has a hole, and no surface casts a shadow or shows in the water.
const CUTOUT_ALPHA = 0.5;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear colour, then the share of light that shines through from behind.
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
    // What the texture's alpha is multiplied by, then the alpha from which the surface is solid.
    @location(8) alpha: vec2f,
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

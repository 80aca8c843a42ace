// The inputs of every stage that draws meshes: a vertex, and its instance's transform.

// Below this alpha a cutout has a hole, and no surface casts a shadow or shows in the water.
const CUTOUT_ALPHA = 0.5;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear colour, then its translucency, which is the fraction of light that shines through from behind.
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
    // What the texture's alpha is multiplied by, then the alpha from which the surface is drawn as opaque.
    @location(8) alpha: vec2f,
}

// The mesh's axes, scaled, and its origin relative to the camera.
struct InstanceTransform {
    @location(4) x_axis: vec3f,
    @location(5) y_axis: vec3f,
    @location(6) z_axis: vec3f,
    @location(7) origin_m: vec3f,
}

fn relative_position_m(in: Vertex, instance: InstanceTransform) -> vec3f {
    return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis) * in.position + instance.origin_m;
}

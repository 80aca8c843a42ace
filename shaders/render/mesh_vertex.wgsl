// The inputs of every stage that draws meshes. `mesh_rigid.wgsl` or `mesh_skinned.wgsl` goes with this file.

// The mesh's axes, scaled, and its origin relative to the camera.
struct InstanceTransform {
    @location(5) x_axis: vec3f,
    @location(6) y_axis: vec3f,
    @location(7) z_axis: vec3f,
    @location(8) origin_m: vec3f,
    @location(9) velocity_m_s: vec3f,
    @location(10) angular_velocity_rad_s: vec3f,
    @location(11) first_joint: u32,
}

struct PlacedVertex {
    relative_m: vec3f,
    normal: vec3f,
}

// The cofactor matrix turns normals correctly under any scaling.
fn cofactors(axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}

fn placed(position: vec3f, normal: vec3f, instance: InstanceTransform) -> PlacedVertex {
    let axes = mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
    return PlacedVertex(axes * position + instance.origin_m, normalize(cofactors(axes) * normal) * sign(determinant(axes)));
}

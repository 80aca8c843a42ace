// A mesh's motion vectors, from its instance's velocities.

@vertex
fn vertex(in: Vertex, instance: InstanceTransform) -> MotionVaryings {
    let relative_m = place_vertex(in, instance).relative_m;
    let velocity_m_s = instance.velocity_m_s + cross(instance.angular_velocity_rad_s, relative_m - instance.origin_m);
    return moved_vertex(frame.clip_from_relative * vec4f(relative_m, 1.0), relative_m - velocity_m_s * motion_step_s());
}

@fragment
fn fragment(in: MotionVaryings) -> @location(0) vec4f {
    return motion_vector(in.now, in.before);
}

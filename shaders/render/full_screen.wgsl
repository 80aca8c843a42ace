// One triangle that covers the screen, at the far end of the depth range.

struct ScreenVaryings {
    @builtin(position) clip: vec4f,
    // The view ray, which is not of unit length.
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenVaryings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    let ray = frame.ray_from_clip * vec3f(corner, 1.0);
    return ScreenVaryings(vec4f(corner, round(frame.farthest_sea_depth), 1.0), ray);
}

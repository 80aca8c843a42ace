// The sky's motion vectors, which come from the camera's turning alone.

@fragment
fn fragment(in: ScreenVaryings) -> @location(0) vec4f {
    return motion_vector(frame.clip_from_relative * vec4f(in.ray, 0.0), frame.previous_clip_from_relative * vec4f(in.ray, 0.0));
}

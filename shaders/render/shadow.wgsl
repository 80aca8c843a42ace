// Draws the meshes' depth as the sun sees them.

@vertex
fn vertex(in: Vertex, at: Placement) -> @builtin(position) vec4f {
    return frame.shadow_from_relative * vec4f(placed(in, at), 1.0);
}

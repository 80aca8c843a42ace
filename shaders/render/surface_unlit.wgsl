// The sea in one colour with no lighting, which shows what the shading in `surface.wgsl` costs.

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.02, 0.08, 0.14, 1.0);
}

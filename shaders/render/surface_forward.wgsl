// Forward shading, which shades the sea for every triangle that touches a pixel.

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return shade_sea(geometry_or_discard(in, is_front));
}

// The first pass of deferred shading, which writes the nearest triangle at the centre of each pixel to the G-buffer.

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4u {
    return pack_geometry(geometry_or_discard(in, is_front));
}

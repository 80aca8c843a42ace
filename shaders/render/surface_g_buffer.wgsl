// What shading needs to know of the sea's triangle in one pixel, and how a G-buffer holds that in 128 bits.

struct SurfaceGeometry {
    relative_m: vec3f,
    // Where this water would be on a flat sea, anchored.
    source_m: vec2f,
    // Whether the triangle is seen from above.
    is_front: bool,
    // The two sides of the pixel's footprint, which are the source's derivatives across the screen.
    side_m: vec2f,
    other_side_m: vec2f,
}

// The water's shift from its source is kept as a 16-bit fraction of this, which resolves 0.1 mm in a moderate sea.
fn max_shift_m() -> f32 {
    return 1.5 * frame.wave_reach_m + 0.01;
}

// A side is kept as the upper halves of its two floats, which have the whole range and are precise to 0.4%.
fn pack_side(side_m: vec2f) -> u32 {
    let rounded = bitcast<vec2u>(side_m) + 0x8000u;
    return (rounded.x >> 16u) | (rounded.y & 0xffff0000u);
}

fn unpack_side(bits: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(bits << 16u, bits & 0xffff0000u));
}

fn pack_geometry(geometry: SurfaceGeometry) -> vec4u {
    let shift_m = geometry.relative_m.xz + frame.camera_m.xz - geometry.source_m;
    return vec4u(
        bitcast<u32>(length(geometry.relative_m) * select(-1.0, 1.0, geometry.is_front)),
        pack2x16snorm(shift_m / max_shift_m()),
        pack_side(geometry.side_m),
        pack_side(geometry.other_side_m),
    );
}

// `direction` is that of the pixel's view ray.
fn unpack_geometry(texel: vec4u, direction: vec3f) -> SurfaceGeometry {
    let signed_distance_m = bitcast<f32>(texel.x);
    let relative_m = abs(signed_distance_m) * direction;
    let source_m = relative_m.xz + frame.camera_m.xz - unpack2x16snorm(texel.y) * max_shift_m();
    return SurfaceGeometry(relative_m, source_m, signed_distance_m > 0.0, unpack_side(texel.z), unpack_side(texel.w));
}

// The shaded sea's alpha says how far away each pixel is. A square root fits every distance into half precision, and
// leaves zero for a pixel with no sea.
fn distance_key(distance_m: f32) -> f32 {
    return sqrt(distance_m);
}

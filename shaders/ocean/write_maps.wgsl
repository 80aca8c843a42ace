// Unpacks the two transformed halves of `spectrum.wgsl` into the three maps that `spectral.wgsl` reads.

@group(0) @binding(3) var displacement_map: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(4) var normal_map: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(5) var jacobian_map: texture_storage_2d_array<rgba16float, write>;

// The largest half-precision number. Only an absurd sea reaches it, and would otherwise turn to infinity.
const HALF_MAX = vec4f(65504.0);

// Rounds to the nearest numbers that half precision holds. A driver may otherwise round toward zero, which doubles the
// error.
fn round_to_half(values: vec3f) -> vec3f {
    // Half precision has 13 fewer bits of mantissa.
    const DROPPED_BITS = 0x1fffu;
    return bitcast<vec3f>((bitcast<vec3u>(values) + (DROPPED_BITS + 1u) / 2u) & vec3u(~DROPPED_BITS));
}

// `displacements` is half 0 of one texel, and `derivatives` is half 1.
fn write_maps(texel: vec2u, cascade: u32, displacements: vec4f, derivatives: vec4f) {
    let shift_m = displacements.xy;
    let height_m = displacements.z;
    let slope = derivatives.xy;
    let stretch = derivatives.zw;
    let shear = displacements.w;
    let jacobian = (1.0 + stretch.x) * (1.0 + stretch.y) - shear * shear;
    // Half precision steps by 3 cm at a height of 32 m, so the fourth channel keeps what the height's rounding lost.
    let rounded_m = round_to_half(vec3f(shift_m.x, height_m, shift_m.y));
    let displacement_m = vec4f(rounded_m, height_m - rounded_m.y);
    textureStore(displacement_map, texel, cascade, clamp(displacement_m, -HALF_MAX, HALF_MAX));
    textureStore(normal_map, texel, cascade, clamp(vec4f(slope, slope * slope), -HALF_MAX, HALF_MAX));
    textureStore(jacobian_map, texel, cascade, clamp(vec4f(stretch, shear, jacobian), -HALF_MAX, HALF_MAX));
}

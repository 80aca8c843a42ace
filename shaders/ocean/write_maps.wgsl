// Unpacks the two transformed halves of `spectrum.wgsl` into the three maps that `sample.wgsl` reads.

@group(0) @binding(3) var displacement_map: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(4) var normal_map: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(5) var jacobian_map: texture_storage_2d_array<rgba16float, write>;

// The largest half-precision number. Only an absurd sea reaches it, and would otherwise turn to infinity.
const HALF_MAX = vec4f(65504.0);

fn write_maps(texel: vec2u, cascade: u32, displacements: vec4f, derivatives: vec4f) {
    let slope = derivatives.xy;
    let stretch = derivatives.zw;
    let shear = displacements.w;
    let jacobian = (1.0 + stretch.x) * (1.0 + stretch.y) - shear * shear;
    textureStore(displacement_map, texel, cascade, clamp(vec4f(displacements.xzy, 0.0), -HALF_MAX, HALF_MAX));
    textureStore(normal_map, texel, cascade, clamp(vec4f(slope, slope * slope), -HALF_MAX, HALF_MAX));
    textureStore(jacobian_map, texel, cascade, clamp(vec4f(stretch, shear, jacobian), -HALF_MAX, HALF_MAX));
}

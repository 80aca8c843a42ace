// Builds foam where waves break, and lets it decay.
//
// Breaking depends on the sum of the cascades, which does not tile, so foam lives in maps that follow the camera. They
// wrap round: a texel keeps its place in the water until it falls off one edge, and then starts afresh at the other.

struct FoamStep {
    // How far the maps' middle has moved through the water since the last step.
    moved_m: vec2f,
    seconds: f32,
    build_s: f32,
    decay_s: f32,
}

@group(0) @binding(0) var<uniform> step: FoamStep;
// Half precision would lose the decay of one short frame in its rounding.
@group(0) @binding(1) var<storage, read_write> covers: array<f32>;
@group(0) @binding(2) var foam_map: texture_storage_2d_array<rgba16float, write>;

fn breaking_strain(source_m: vec2f) -> vec3f {
    let shelter = ocean_shelter(ocean.foam_anchor, source_m);
    var strain = vec3f();
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        let weight = ocean.cascades[cascade].breaking_weight * dot(shelter, ocean.cascades[cascade].shelter_mask);
        if weight > 0.0 {
            let uv = ocean_uv(cascade, ocean.foam_anchor, source_m);
            strain += weight * textureSampleLevel(ocean_jacobian_map, ocean_bilinear, uv, cascade, 0.0).xyz;
        }
    }
    return strain;
}

// Solves cover' = breaking·(1 − cover)/build − cover/decay over the step exactly, so the frame rate does not matter.
fn aged(cover: f32, breaking: f32, seconds: f32) -> f32 {
    let gain = breaking / step.build_s;
    let rate = gain + 1.0 / step.decay_s;
    return mix(gain / rate, cover, exp(-rate * seconds));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let size = textureDimensions(foam_map).x;
    let span_m = ocean.foam_span_m * f32(1u << (2u * texel.z));
    let anchor_uv = ocean.foam_anchor_uv * f32(1u << (2u * (OCEAN_FOAM_LEVELS - 1u - texel.z)));
    let source_m = (fract((vec2f(texel.xy) + 0.5) / f32(size) - anchor_uv + 0.5) - 0.5) * span_m;
    let strain = breaking_strain(source_m);
    let breaking = ocean_breaking(strain);

    let index = (texel.z * size + texel.y) * size + texel.x;
    let was_on_the_map = all(abs(source_m + step.moved_m) < vec2f(0.5 * span_m));
    let cover = select(aged(0.0, breaking, step.build_s), aged(covers[index], breaking, step.seconds), was_on_the_map);
    covers[index] = cover;
    textureStore(foam_map, texel.xy, texel.z, vec4f(cover, breaking, ocean_jacobian(strain), 0.0));
}

// Builds foam where the Jacobian says that waves break, and lets it decay.
//
// Breaking depends on the sum of the cascades, which does not tile, so foam lives in a clipmap that follows the camera.
// Its addressing is toroidal: a texel keeps its place in the water until it falls off one edge, and then starts afresh
// at the other.

struct FoamStep {
    // How far the centre of the maps has moved through the water since the last step.
    moved_m: vec2f,
    elapsed_s: f32,
    // The time constants with which foam builds and fades.
    build_s: f32,
    decay_s: f32,
}

@group(0) @binding(0) var<uniform> foam_step: FoamStep;
// The covers are kept in full precision, because half precision would round away the decay of one short frame.
@group(0) @binding(1) var<storage, read_write> covers: array<f32>;
@group(0) @binding(2) var foam_map: texture_storage_2d_array<rgba16float, write>;

// The strain that counts toward breaking, at a source that is given from the centre of the maps.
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

// Solves cover′ = breaking·(1 − cover)/build − cover/decay exactly over a step, so that the frame rate does not matter.
fn aged_cover(cover: f32, breaking: f32, elapsed_s: f32) -> f32 {
    let build_per_s = breaking / foam_step.build_s;
    let rate_per_s = build_per_s + 1.0 / foam_step.decay_s;
    let equilibrium = build_per_s / rate_per_s;
    return mix(equilibrium, cover, exp(-rate_per_s * elapsed_s));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = invocation.xy;
    let level = invocation.z;
    let size = textureDimensions(foam_map).x;
    let span_m = ocean.foam_span_m * f32(1u << (2u * level));
    let anchor_uv = ocean.foam_anchor_uv * f32(1u << (2u * (OCEAN_FOAM_LEVELS - 1u - level)));
    let uv = (vec2f(texel) + 0.5) / f32(size);
    let source_m = (fract(uv - anchor_uv + 0.5) - 0.5) * span_m;

    let strain = breaking_strain(source_m);
    let breaking = ocean_breaking(strain);

    // A texel that is new to the map starts as if it had been breaking for the build time.
    let index = (level * size + texel.y) * size + texel.x;
    let was_on_the_map = all(abs(source_m + foam_step.moved_m) < vec2f(0.5 * span_m));
    let fresh = aged_cover(0.0, breaking, foam_step.build_s);
    let cover = select(fresh, aged_cover(covers[index], breaking, foam_step.elapsed_s), was_on_the_map);
    covers[index] = cover;
    textureStore(foam_map, texel, level, vec4f(cover, breaking, ocean_jacobian(strain), 0.0));
}

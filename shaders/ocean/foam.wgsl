// Builds foam where the Jacobian says that waves break, and lets it decay.
//
// Breaking depends on the sum of the cascades, which does not tile, so foam lives in a clipmap that follows the camera.
// Its addressing is toroidal: a texel keeps its place in the water until it falls off one edge, and then starts afresh
// at the other.
//
// This stage feeds `mip_levels.wgsl`, so it writes the maps' first four levels.

// The covers are kept in full precision, because half precision would round away the decay of one short frame.
@group(0) @binding(4) var<storage, read_write> covers: array<f32>;

fn cascade_strain(cascade: u32, uv: vec2f, source_m: vec2f) -> vec3f {
    let source_uv = uv + ocean_tile_step(cascade, source_m);
    return textureSampleLevel(ocean_jacobian_map, ocean_bilinear, source_uv, cascade, 0.0).xyz;
}

// The strain that counts toward breaking, at four neighbouring sources that are given from the centre of the maps.
// They share one reading of the shelter, which changes slowly.
fn breaking_strains(sources_m: mat4x2f) -> mat4x3f {
    let shelter = ocean_shelter(ocean.foam_anchor, sources_m[0]);
    var strains = mat4x3f();
    for (var cascade = 0u; cascade < ocean.breaking_cascade_count; cascade++) {
        let weight = ocean.cascades[cascade].breaking_weight * dot(shelter, ocean.cascades[cascade].shelter_mask);
        let uv = ocean_uv(cascade, ocean.foam_anchor, vec2f());
        strains += weight * mat4x3f(
            cascade_strain(cascade, uv, sources_m[0]),
            cascade_strain(cascade, uv, sources_m[1]),
            cascade_strain(cascade, uv, sources_m[2]),
            cascade_strain(cascade, uv, sources_m[3]),
        );
    }
    return strains;
}

// Solves cover′ = breaking·(1 − cover)/build − cover/decay exactly over a step, so that the frame rate does not matter.
fn aged_cover(cover: f32, breaking: f32, elapsed_s: f32) -> f32 {
    let build_per_s = breaking / ocean.foam_step.build_s;
    let rate_per_s = build_per_s + 1.0 / ocean.foam_step.decay_s;
    let equilibrium = build_per_s / rate_per_s;
    return mix(equilibrium, cover, exp(-rate_per_s * elapsed_s));
}

fn level_span_m(level: u32) -> f32 {
    return ocean.foam_span_m * f32(1u << (2u * level));
}

// Where a texel of one of the clipmap's levels is, from the centre of the maps.
fn texel_source_m(texel: vec2u, level: u32) -> vec2f {
    let anchor_uv = ocean.foam_anchor_uv * f32(1u << (2u * (OCEAN_FOAM_LEVELS - 1u - level)));
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(first_level));
    return (fract(uv - anchor_uv + 0.5) - 0.5) * level_span_m(level);
}

fn cover_index(copy: u32, level: u32, texel: vec2u) -> u32 {
    let size = textureDimensions(first_level).x;
    let wrapped = texel & vec2u(size - 1u);
    return ((copy * OCEAN_FOAM_LEVELS + level) * size + wrapped.y) * size + wrapped.x;
}

// The cover of the water that is now at a texel, before this step. The maps drift with the steady current, and a flow
// map carries the foam across them, by semi-Lagrangian advection.
fn old_cover(texel: vec2u, level: u32, source_m: vec2f) -> f32 {
    let copy = ocean.foam_step.read_copy;
    if !OCEAN_HAS_MAPS || copy == ocean.foam_step.written_copy {
        return covers[cover_index(copy, level, texel)];
    }
    let texel_m = level_span_m(level) / f32(textureDimensions(first_level).x);
    let upstream = -ocean_flow(ocean.foam_anchor, source_m) * ocean.foam_step.elapsed_s / texel_m;
    let first = texel + bitcast<vec2u>(vec2i(floor(upstream)));
    let corners = vec4f(
        covers[cover_index(copy, level, first)],
        covers[cover_index(copy, level, first + vec2u(1u, 0u))],
        covers[cover_index(copy, level, first + vec2u(0u, 1u))],
        covers[cover_index(copy, level, first + vec2u(1u, 1u))],
    );
    return dot(corners, ocean_corner_weights(fract(upstream)));
}

// Ages one texel, and returns its cover, its breaking and its Jacobian.
fn age_texel(texel: vec2u, level: u32, source_m: vec2f, strain: vec3f) -> vec4f {
    let breaking = ocean_breaking(strain);
    // A texel that is new to the map starts as if it had been breaking for the build time.
    let was_on_the_map = all(abs(source_m + ocean.foam_step.moved_m) < vec2f(0.5 * level_span_m(level)));
    let elapsed_s = select(ocean.foam_step.build_s, ocean.foam_step.elapsed_s, was_on_the_map);
    let cover = aged_cover(select(0.0, old_cover(texel, level, source_m), was_on_the_map), breaking, elapsed_s);
    covers[cover_index(ocean.foam_step.written_copy, level, texel)] = cover;
    return vec4f(cover, breaking, ocean_jacobian(strain), 0.0);
}

fn first_level_quad(corner: vec2u, level: u32) -> mat4x4f {
    let sources_m = mat4x2f(
        texel_source_m(corner + QUAD[0], level),
        texel_source_m(corner + QUAD[1], level),
        texel_source_m(corner + QUAD[2], level),
        texel_source_m(corner + QUAD[3], level),
    );
    let strains = breaking_strains(sources_m);
    return mat4x4f(
        age_texel(corner + QUAD[0], level, sources_m[0], strains[0]),
        age_texel(corner + QUAD[1], level, sources_m[1], strains[1]),
        age_texel(corner + QUAD[2], level, sources_m[2], strains[2]),
        age_texel(corner + QUAD[3], level, sources_m[3], strains[3]),
    );
}

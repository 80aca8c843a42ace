// The public functions that read the ocean's maps. The prelude gives OCEAN_GROUP.
//
// A place is world (x, z) in two parts: an `anchor` in whole metres, and a small offset from it. Keep the anchor near
// the camera, and nothing loses precision however far out the camera is. Near the origin, `vec2i()` will do.
//
// Waves move water sideways. A *source* is where a drop of water would be on a flat sea, and a *position* is where it
// is now. A mesh's vertices are sources; a boat asks about a position.

struct OceanCascade {
    // Tiles per metre, column by column: in units of 2⁻³², what those round away, and plainly.
    fixed_tile_from_world: vec4u,
    rounded_away: vec4f,
    tile_from_world: vec4f,
    // Picks its weight out of the shelter's four.
    shelter_mask: vec4f,
    texel_m: f32,
    longest_wave_m: f32,
    // Its share in breaking waves.
    breaking_weight: f32,
    // Its mean square slope if its waves are short enough to stand in for ripples, and otherwise zero.
    ripple_variance: f32,
}

struct Ocean {
    cascades: array<OceanCascade, 8>,
    shelter: OceanShelter,
    cascade_count: u32,
    inversion_steps: u32,
    // The mean square slope of ripples too short for any cascade.
    ripple_variance: f32,
    // The share of the sea that foam covers.
    mean_foam: f32,
    // Waves break where the Jacobian falls under the first of these, and fully at the second.
    breaking_jacobian: vec2f,
    // The middle of the foam maps, and where in the coarsest map that is.
    foam_anchor: vec2i,
    foam_anchor_uv: vec2f,
    // The side of the finest foam map. Each of the others is four times the one before.
    foam_span_m: f32,
    // The most taps along a footprint.
    anisotropy: f32,
    // What each step of `ocean_source` takes of the shift that it finds, of its estimate, and of the estimate before.
    inversion_weights: vec3f,
}

@group(OCEAN_GROUP) @binding(0) var<uniform> ocean: Ocean;
@group(OCEAN_GROUP) @binding(1) var ocean_bilinear: sampler;
@group(OCEAN_GROUP) @binding(2) var ocean_displacement_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(3) var ocean_normal_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(4) var ocean_jacobian_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(5) var ocean_foam_map: texture_2d_array<f32>;

const OCEAN_FOAM_LEVELS = 3u;

fn ocean_tile_step(cascade: u32, step_m: vec2f) -> vec2f {
    let gain = ocean.cascades[cascade].tile_from_world;
    return gain.xy * step_m.x + gain.zw * step_m.y;
}

// The texture coordinates of a source in one cascade's maps.
fn ocean_uv(cascade: u32, anchor: vec2i, source_m: vec2f) -> vec2f {
    let it = ocean.cascades[cascade];
    // An integer product wraps at a whole tile with no rounding.
    let metres = bitcast<vec2u>(anchor);
    let units = it.fixed_tile_from_world.xy * metres.x + it.fixed_tile_from_world.zw * metres.y;
    let rest = it.rounded_away.xy * f32(anchor.x) + it.rounded_away.zw * f32(anchor.y);
    return vec2f(units) / 4294967296.0 + rest + ocean_tile_step(cascade, source_m);
}

// A cubic B-spline through four bilinear taps (Sigg and Hadwiger, GPU Gems 2).
fn ocean_spline(cascade: u32, uv: vec2f, level: f32) -> vec3f {
    let size = vec2f(textureDimensions(ocean_displacement_map));
    let at = fract(uv) * size - 0.5;
    let f = fract(at);
    let g = 1.0 - f;
    let high = (1.0 + f * (3.0 + f * (3.0 - 2.0 * f))) / 6.0;
    let a = (floor(at) + 0.5 - g * g * g / (6.0 - 6.0 * high)) / size;
    let b = (floor(at) + 1.5 + f * f * f / (6.0 * high)) / size;
    let aa = textureSampleLevel(ocean_displacement_map, ocean_bilinear, a, cascade, level);
    let ba = textureSampleLevel(ocean_displacement_map, ocean_bilinear, vec2f(b.x, a.y), cascade, level);
    let ab = textureSampleLevel(ocean_displacement_map, ocean_bilinear, vec2f(a.x, b.y), cascade, level);
    let bb = textureSampleLevel(ocean_displacement_map, ocean_bilinear, b, cascade, level);
    let found_m = mix(mix(aa, ba, high.x), mix(ab, bb, high.x), high.y);
    return vec3f(found_m.x, found_m.y + found_m.w, found_m.z);
}

fn ocean_by_length(cascade: u32, displacement_m: vec3f) -> mat4x3f {
    let mask = ocean.cascades[cascade].shelter_mask;
    return mat4x3f(displacement_m * mask.x, displacement_m * mask.y, displacement_m * mask.z, displacement_m * mask.w);
}

// How far (m) each of the shelter's four lengths of wave would move the water from a source, in the open sea.
fn ocean_open_displacements(anchor: vec2i, source_m: vec2f, spacing_m: f32) -> mat4x3f {
    var sum = mat4x3f();
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        let it = ocean.cascades[cascade];
        let weight = saturate(2.0 - 4.0 * spacing_m / it.longest_wave_m);
        if weight > 0.0 {
            let level = log2(max(spacing_m / it.texel_m, 1.0));
            sum += ocean_by_length(cascade, weight * ocean_spline(cascade, ocean_uv(cascade, anchor, source_m), level));
        }
    }
    return sum;
}

// How far (m) the water from a source has moved. Waves too short for vertices `spacing_m` apart fade out; give 0 for
// the whole sea.
fn ocean_displacement(anchor: vec2i, source_m: vec2f, spacing_m: f32) -> vec3f {
    let open_m = ocean_open_displacements(anchor, source_m, spacing_m);
    return open_m * ocean_shelter_from(anchor, source_m, open_m);
}

// The source of the water that is now at a position.
fn ocean_source(anchor: vec2i, position_m: vec2f) -> vec2f {
    let shelter = ocean_shelter(anchor, position_m);
    var shift_m = vec2f();
    var previous_m = vec2f();
    for (var step = 0u; step < ocean.inversion_steps; step++) {
        let found_m = (ocean_open_displacements(anchor, position_m - shift_m, 0.0) * shelter).xz;
        let next_m = mat3x2f(found_m, shift_m, previous_m) * ocean.inversion_weights;
        previous_m = shift_m;
        shift_m = next_m;
    }
    return position_m - shift_m;
}

// The height (m) of the surface at a position.
fn ocean_height(anchor: vec2i, position_m: vec2f) -> f32 {
    let open_m = ocean_open_displacements(anchor, ocean_source(anchor, position_m), 0.0);
    return (open_m * ocean_shelter(anchor, position_m)).y;
}

// The area that a unit of flat sea now covers, from ∂(shift x)/∂x, ∂(shift z)/∂z and ∂(shift x)/∂z.
fn ocean_jacobian(strain: vec3f) -> f32 {
    return (1.0 + strain.x) * (1.0 + strain.y) - strain.z * strain.z;
}

// How hard a wave with this strain is breaking, from 0 to 1.
fn ocean_breaking(strain: vec3f) -> f32 {
    let range = ocean.breaking_jacobian;
    return saturate((range.x - ocean_jacobian(strain)) / (range.x - range.y));
}

struct OceanSurface {
    normal: vec3f,
    // The mean square of the slopes that the footprint averaged away: the surface's roughness.
    slope_variance: f32,
    // Under 1 on crests and over 1 in troughs.
    jacobian: f32,
    // From 0 to 1.
    breaking: f32,
    // As `ocean_shelter` gives it, where this water is now.
    shelter: vec4f,
}

// The surface over a footprint around a source. Its two sides are, in a fragment shader, dpdx and dpdy of the source.
fn ocean_surface(anchor: vec2i, source_m: vec2f, side_m: vec2f, other_side_m: vec2f) -> OceanSurface {
    return ocean_rippled_surface(anchor, source_m, side_m, other_side_m, 0.0, 1.0);
}

// The same, for a livelier picture. A spectrum holds only about half the slopes that a real sea has, and the rest is
// plain roughness. This gives `share` of that rest to the short waves, by steepening their normals. `gust` then scales
// the slopes of both.
fn ocean_rippled_surface(anchor: vec2i, source_m: vec2f, side_m: vec2f, other_side_m: vec2f, share: f32,
    gust: f32) -> OceanSurface {
    var held = 1e-9;
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        held += ocean.cascades[cascade].ripple_variance;
    }
    let given = min(share * ocean.ripple_variance, 2.0 * held);
    let steepening = gust * sqrt(1.0 + given / held);

    // A long, thin footprint takes several round taps along its length. Samplers can do that, but each driver does it
    // its own way, and some software ones not at all well.
    let lengths_m = vec2f(length(side_m), length(other_side_m));
    let long_side_m = select(other_side_m, side_m, lengths_m.x > lengths_m.y);
    let length_m = max(max(lengths_m.x, lengths_m.y), 1e-6);
    let area_m2 = abs(determinant(mat2x2f(side_m, other_side_m)));
    let width_m = max(area_m2 / length_m, length_m / ocean.anisotropy);

    let is_sheltered = ocean_is_on_the_shelter_map(anchor, source_m);
    var open_m = mat4x3f();
    for (var cascade = 0u; is_sheltered && cascade < ocean.cascade_count; cascade++) {
        let uv = ocean_uv(cascade, anchor, source_m);
        let level = log2(max(width_m / ocean.cascades[cascade].texel_m, 1.0));
        open_m += ocean_by_length(cascade,
            textureSampleLevel(ocean_displacement_map, ocean_bilinear, uv, cascade, level).xyz);
    }
    let shelter = ocean_shelter_from(anchor, source_m, open_m);

    var slope = vec2f();
    var strain = vec3f();
    var breaking_strain = vec3f();
    var variance = (ocean.ripple_variance - given) * gust * gust * mix(0.3, 1.0, shelter.w * shelter.w);
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        let it = ocean.cascades[cascade];
        let tap_m = max(width_m, it.texel_m);
        let taps = select(ceil(length_m / tap_m - 0.25), 1.0, length_m < tap_m || tap_m > it.longest_wave_m);
        let level = log2(tap_m / it.texel_m);
        let step = ocean_tile_step(cascade, long_side_m / taps);
        var uv = ocean_uv(cascade, anchor, source_m) - 0.5 * (taps - 1.0) * step;
        var moments = vec4f();
        var stretch = vec3f();
        for (var tap = 0.0; tap < taps; tap += 1.0) {
            moments += textureSampleLevel(ocean_normal_map, ocean_bilinear, uv, cascade, level) / taps;
            stretch += textureSampleLevel(ocean_jacobian_map, ocean_bilinear, uv, cascade, level).xyz / taps;
            uv += step;
        }
        let weight = dot(shelter, it.shelter_mask);
        let gain = weight * select(1.0, steepening, it.ripple_variance > 0.0);
        slope += gain * moments.xy;
        variance += gain * gain * max(moments.z + moments.w - dot(moments.xy, moments.xy), 0.0);
        strain += weight * stretch;
        breaking_strain += weight * stretch * it.breaking_weight;
    }
    let normal = cross(vec3f(strain.z, slope.y, 1.0 + strain.y), vec3f(1.0 + strain.x, slope.x, strain.z));
    // Where the surface folds over itself, the outside is still up.
    var outward = normalize(vec3f(normal.x, max(normal.y, 1e-3), normal.z));
    if is_sheltered {
        outward = ocean_sheltered_normal(anchor, source_m + (open_m * shelter).xz, open_m, outward);
    }
    return OceanSurface(outward, variance, ocean_jacobian(strain), ocean_breaking(breaking_strain), shelter);
}

// The share of the water that foam covers on the whole. A little shelter is enough to stop waves breaking.
fn ocean_mean_foam(anchor: vec2i, position_m: vec2f) -> f32 {
    return ocean.mean_foam * smoothstep(0.6, 1.0, ocean_shelter(anchor, position_m).y);
}

// The share of the water around a source that foam covers, over a footprint `footprint_m` wide. Beyond the foam maps
// it is the sea's mean.
fn ocean_foam(anchor: vec2i, source_m: vec2f, footprint_m: f32) -> f32 {
    let from_middle_m = vec2f(anchor - ocean.foam_anchor) + source_m;
    let reach = 2.0 * max(abs(from_middle_m.x), abs(from_middle_m.y)) / ocean.foam_span_m;
    // Each map hands over to the next between 0.6 and 0.9 of the way to its edge.
    let level = clamp(ceil(0.5 * log2(max(reach, 1e-6) / 0.9)), 0.0, f32(OCEAN_FOAM_LEVELS - 1u));
    let handover = smoothstep(0.6, 0.9, reach / exp2(2.0 * level));
    let fine = ocean_foam_level(level, from_middle_m, footprint_m);
    var coarse = ocean_mean_foam(anchor, source_m);
    if handover > 0.0 && u32(level) + 1u < OCEAN_FOAM_LEVELS {
        coarse = ocean_foam_level(level + 1.0, from_middle_m, footprint_m);
    }
    return mix(fine, coarse, handover);
}

fn ocean_foam_level(level: f32, from_middle_m: vec2f, footprint_m: f32) -> f32 {
    let span_m = ocean.foam_span_m * exp2(2.0 * level);
    let uv = ocean.foam_anchor_uv * exp2(2.0 * (f32(OCEAN_FOAM_LEVELS - 1u) - level)) + from_middle_m / span_m;
    let texels = footprint_m / span_m * f32(textureDimensions(ocean_foam_map).x);
    return textureSampleLevel(ocean_foam_map, ocean_bilinear, uv, u32(level), log2(max(texels, 1.0))).x;
}

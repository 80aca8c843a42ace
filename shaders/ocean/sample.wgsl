// The public functions that sample the ocean.
//
// A place is a world (x, z) in two parts: an `anchor` in whole metres, and a small offset from it. Keep the anchor near
// the camera, and nothing loses precision however far out the camera is. Near the origin, `vec2i()` will do.
//
// Waves move water horizontally. A *source* is a particle's rest position, where it would be on a flat sea at y = 0. A
// *position* is where the particle is now. A mesh's vertices are sources, and a boat asks about a position.

// Where the surface folds over itself, its normal is given this much of an upward part, so that outside is still up.
const OCEAN_MIN_NORMAL_Y = 1e-3;

// Whitecaps fade out as the weight of the waves from 5 to 28 m falls from 1 to this.
const OCEAN_MIN_SHELTER_FOR_FOAM = 0.6;

// Each foam map hands over to the next between these shares of the way from its centre to its edge.
const OCEAN_FOAM_HANDOVER_START = 0.6;
const OCEAN_FOAM_HANDOVER_END = 0.9;

// How far (m) the water from a source has moved, which includes its rise to the still water's level. Waves that are too
// short for vertices `spacing_m` apart fade out. Give a spacing of 0 for the whole sea.
fn ocean_displacement(anchor: vec2i, source_m: vec2f, spacing_m: f32) -> vec3f {
    return ocean_sum_mesh_displacement(anchor, source_m, spacing_m) + vec3f(0.0, ocean.level_m, 0.0);
}

// The source of the water that is now at a position.
fn ocean_source(anchor: vec2i, position_m: vec2f) -> vec2f {
    return ocean_invert(ocean_query(anchor, position_m));
}

// The height (m) of the surface at a position.
fn ocean_height(anchor: vec2i, position_m: vec2f) -> f32 {
    let query = ocean_query(anchor, position_m);
    return ocean_sum_query_displacement(query, ocean_invert(query)).y + ocean_sum_eulerian_height(query) + ocean.level_m;
}

// The Jacobian determinant, which is the area that a unit of flat sea now covers. The strain is ∂(shift x)/∂x,
// ∂(shift z)/∂z and ∂(shift x)/∂z.
fn ocean_jacobian(strain: vec3f) -> f32 {
    return (1.0 + strain.x) * (1.0 + strain.y) - strain.z * strain.z;
}

// How hard a wave with this strain is breaking, from 0 to 1.
fn ocean_breaking(strain: vec3f) -> f32 {
    let starts_at = ocean.breaking_jacobian.x;
    let full_at = ocean.breaking_jacobian.y;
    return saturate((starts_at - ocean_jacobian(strain)) / (starts_at - full_at));
}

// What shading needs to know of the surface.
struct OceanSurface {
    normal: vec3f,
    // The surface's roughness, which is the mean square of the slopes that the footprint averaged away.
    slope_variance: f32,
    // The Jacobian determinant, which is under 1 on crests and over 1 in troughs.
    jacobian: f32,
    // How hard the wind's waves are breaking, from 0 to 1.
    breaking: f32,
    // The weights that `ocean_shelter` gives where this water is now.
    shelter: vec4f,
    // The surf there, which the normal includes.
    surf: OceanSurf,
}

// The surface, filtered over a footprint round a source. In a fragment shader, the footprint's two sides are `dpdx` and
// `dpdy` of the source.
fn ocean_surface(anchor: vec2i, source_m: vec2f, side_m: vec2f, other_side_m: vec2f) -> OceanSurface {
    return ocean_rippled_surface(anchor, source_m, side_m, other_side_m, 0.0, 1.0);
}

// A version of `ocean_surface` for a livelier picture.
//
// A spectrum holds only about half the slope variance of a real sea, and the rest is drawn as plain roughness. This
// moves `ripple_share` of that rest to the short waves, by steepening their normals. `gust` then scales the slopes of
// both.
fn ocean_rippled_surface(anchor: vec2i, source_m: vec2f, side_m: vec2f, other_side_m: vec2f, ripple_share: f32,
    gust: f32) -> OceanSurface {
    let footprint = ocean_footprint(side_m, other_side_m);
    let shelter = ocean_shaded_shelter(anchor, source_m, footprint);
    let sum = ocean_sum_derivatives(anchor, source_m, footprint, shelter.weights, ripple_share, gust);
    let tilted = ocean_tilt_normal_by_shelter(anchor, source_m, shelter, ocean_unit_normal(sum.slope, sum.strain));
    let position_m = source_m + (shelter.open_sea_m * shelter.weights).xz;
    let spacing_m = sqrt(footprint.length_m * footprint.width_m);
    let surf = ocean_surf(anchor, position_m, spacing_m);
    let slope = surf.slope + ocean_wakes(anchor, ocean_wake_position(anchor, source_m, shelter.weights), spacing_m).yz;
    let normal = normalize(tilted - tilted.y * vec3f(slope.x, 0.0, slope.y));
    let slope_variance = sum.slope_variance + surf.slope_variance;
    let breaking = ocean_breaking(sum.breaking_strain);
    return OceanSurface(normal, slope_variance, ocean_jacobian(sum.strain), breaking, shelter.weights, surf);
}

// Where the water from a source is now, closely enough for the slope of a wake.
fn ocean_wake_position(anchor: vec2i, source_m: vec2f, shelter: vec4f) -> vec2f {
    if !OCEAN_HAS_WAKES || ocean.wake_count + ocean.ring_count == 0u {
        return source_m;
    }
    return source_m + ocean_sum_rough_displacement(OceanQuery(anchor, source_m, shelter), source_m, 0.0).xz;
}

// The footprint of a parallelogram. It is widened if it is thinner than anisotropic filtering allows.
fn ocean_footprint(side_m: vec2f, other_side_m: vec2f) -> OceanFootprint {
    let lengths_m = vec2f(length(side_m), length(other_side_m));
    let long_side_m = select(other_side_m, side_m, lengths_m.x > lengths_m.y);
    let length_m = max(max(lengths_m.x, lengths_m.y), 1e-6);
    let area_m2 = abs(determinant(mat2x2f(side_m, other_side_m)));
    return OceanFootprint(long_side_m, length_m, max(area_m2 / length_m, length_m / ocean.anisotropy));
}

// The unit normal of the displaced surface, which is the cross product of its two tangents.
fn ocean_unit_normal(slope: vec2f, strain: vec3f) -> vec3f {
    let tangent_x = vec3f(1.0 + strain.x, slope.x, strain.z);
    let tangent_z = vec3f(strain.z, slope.y, 1.0 + strain.y);
    let normal = cross(tangent_z, tangent_x);
    return normalize(vec3f(normal.x, max(normal.y, OCEAN_MIN_NORMAL_Y), normal.z));
}

// The share of the water that foam covers on average. A little shelter is enough to stop waves from breaking.
fn ocean_mean_foam(anchor: vec2i, position_m: vec2f) -> f32 {
    return ocean.mean_foam * smoothstep(OCEAN_MIN_SHELTER_FOR_FOAM, 1.0, ocean_shelter(anchor, position_m).y);
}

// The share of the water round a source that foam covers, over a footprint `footprint_m` wide.
fn ocean_foam(anchor: vec2i, source_m: vec2f, footprint_m: f32) -> f32 {
    let churned = max(ocean_surf(anchor, source_m, footprint_m).foam, ocean_wake_foam(anchor, source_m, footprint_m));
    return max(ocean_whitecaps(anchor, source_m, footprint_m), min(churned, 1.0));
}

// That share without the foam of surf and wakes. Beyond the foam maps it is the sea's mean.
fn ocean_whitecaps(anchor: vec2i, source_m: vec2f, footprint_m: f32) -> f32 {
    let from_centre_m = vec2f(anchor - ocean.foam_anchor) + source_m;
    // This is 1 at the edge of the finest map, and 4 at the edge of the next.
    let extent = 2.0 * max(abs(from_centre_m.x), abs(from_centre_m.y)) / ocean.foam_span_m;
    let finest_level = ceil(0.5 * log2(max(extent, 1e-6) / OCEAN_FOAM_HANDOVER_END));
    let level = clamp(finest_level, 0.0, f32(OCEAN_FOAM_LEVELS - 1u));
    let handover = smoothstep(OCEAN_FOAM_HANDOVER_START, OCEAN_FOAM_HANDOVER_END, extent / exp2(2.0 * level));

    let fine = ocean_foam_level(level, from_centre_m, footprint_m);
    var coarse = ocean_mean_foam(anchor, source_m);
    if handover > 0.0 && u32(level) + 1u < OCEAN_FOAM_LEVELS {
        coarse = ocean_foam_level(level + 1.0, from_centre_m, footprint_m);
    }
    return mix(fine, coarse, handover);
}

// The cover in one level of the foam's clipmap.
fn ocean_foam_level(level: f32, from_centre_m: vec2f, footprint_m: f32) -> f32 {
    let span_m = ocean.foam_span_m * exp2(2.0 * level);
    let anchor_uv = ocean.foam_anchor_uv * exp2(2.0 * (f32(OCEAN_FOAM_LEVELS - 1u) - level));
    let uv = anchor_uv + from_centre_m / span_m;
    let footprint_texels = footprint_m / span_m * f32(textureDimensions(ocean_foam_map).x);
    return textureSampleLevel(ocean_foam_map, ocean_bilinear, uv, u32(level), log2(max(footprint_texels, 1.0))).x;
}


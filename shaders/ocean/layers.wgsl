// The one place where the water's layers are added up, and where their horizontal displacement is inverted.
//
// This is the twin of `water/layer_sum.rs`, and `water/layer.rs` explains the contract. A layer gives four functions
// of a source: its displacement for a query, a rough version of that, its displacement for a mesh, and its derivatives
// over a footprint. Each `ocean_sum_` function has one line for each layer.
//
// The surf and the wakes are Eulerian. They move no water sideways, and their heights are added at the position that
// the others give. All heights here are above the still water.

// Every layer, made ready for a query about one position. It holds whatever depends only on that position.
struct OceanQuery {
    anchor: vec2i,
    position_m: vec2f,
    spectral_shelter: vec4f,
}

fn ocean_query(anchor: vec2i, position_m: vec2f) -> OceanQuery {
    return OceanQuery(anchor, position_m, ocean_shelter(anchor, position_m));
}

// The height (m) of the Eulerian layers at the query's position.
fn ocean_sum_eulerian_height(query: OceanQuery) -> f32 {
    var sum_m = 0.0;
    sum_m += ocean_surf(query.anchor, query.position_m, 0.0).height_m;
    sum_m += ocean_wakes(query.anchor, query.position_m, 0.0).x;
    return sum_m;
}

// The displacement (m) by the other layers at a source, with waves of every length.
fn ocean_sum_query_displacement(query: OceanQuery, source_m: vec2f) -> vec3f {
    var sum_m = vec3f();
    sum_m += ocean_spectral_query_displacement(query.anchor, source_m, query.spectral_shelter);
    return sum_m;
}

// The displacement (m) at a source, to a few centimetres, without the waves too short for points `spacing_m` apart.
fn ocean_sum_rough_displacement(query: OceanQuery, source_m: vec2f, spacing_m: f32) -> vec3f {
    var sum_m = vec3f();
    sum_m += ocean_spectral_rough_displacement(query.anchor, source_m, query.spectral_shelter, spacing_m);
    return sum_m;
}

// The displacement (m) at a source, without the waves that are too short for vertices `spacing_m` apart.
fn ocean_sum_mesh_displacement(anchor: vec2i, source_m: vec2f, spacing_m: f32) -> vec3f {
    var sum_m = vec3f();
    sum_m += ocean_spectral_mesh_displacement(anchor, source_m, spacing_m);
    sum_m.y += ocean_surf(anchor, source_m + sum_m.xz, spacing_m).height_m;
    sum_m.y += ocean_wakes(anchor, source_m + sum_m.xz, spacing_m).x;
    return sum_m;
}

// The patch of sea that one pixel covers, as a long, thin shape round a source.
struct OceanFootprint {
    long_side_m: vec2f,
    length_m: f32,
    width_m: f32,
}

// The derivatives of the displacement with respect to the source, averaged over a footprint.
struct OceanDerivatives {
    // ∂height/∂x and ∂height/∂z.
    slope: vec2f,
    // The mean square of the slopes that the footprint averaged away.
    slope_variance: f32,
    // ∂(shift x)/∂x, ∂(shift z)/∂z and ∂(shift x)/∂z.
    strain: vec3f,
    // The part of that strain that counts toward breaking.
    breaking_strain: vec3f,
}

fn ocean_add_derivatives(sum: ptr<function, OceanDerivatives>, layer: OceanDerivatives) {
    (*sum).slope += layer.slope;
    (*sum).slope_variance += layer.slope_variance;
    (*sum).strain += layer.strain;
    (*sum).breaking_strain += layer.breaking_strain;
}

fn ocean_sum_derivatives(anchor: vec2i, source_m: vec2f, footprint: OceanFootprint, shelter: vec4f, ripple_share: f32,
    gust: f32) -> OceanDerivatives {
    var sum = OceanDerivatives();
    ocean_add_derivatives(&sum, ocean_spectral_derivatives(anchor, source_m, footprint, shelter, ripple_share, gust));
    return sum;
}

// Finds the source of the water that is now at the query's position, by solving shift = Σ shift(position − shift).
// `sea/inversion.rs` plans the steps.
fn ocean_invert(query: OceanQuery) -> vec2f {
    var estimate_m = vec2f();
    var previous_m = vec2f();
    for (var step = 0u; step < ocean.inversion_steps; step++) {
        let found_m = ocean_sum_query_displacement(query, query.position_m - estimate_m).xz;
        let next_m = mat3x2f(found_m, estimate_m, previous_m) * ocean.inversion_weights;
        previous_m = estimate_m;
        estimate_m = next_m;
    }
    return query.position_m - estimate_m;
}

// The water at the query's position after one coarse step of that inversion, as its source's x, its height and its
// source's z. It is for effects that run on every pixel of a mesh.
fn ocean_rough_surface_point(query: OceanQuery) -> vec3f {
    const SHIFT_SPACING_M = 2.0;
    const HEIGHT_SPACING_M = 0.5;
    let source_m = query.position_m - ocean_sum_rough_displacement(query, query.position_m, SHIFT_SPACING_M).xz;
    let height_m = ocean_sum_rough_displacement(query, source_m, HEIGHT_SPACING_M).y + ocean_sum_eulerian_height(query);
    return vec3f(source_m.x, height_m, source_m.y);
}

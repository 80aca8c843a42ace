// The sea's vertex stage, and what it gives each way of shading.

// A triangle's edge, stretched by the waves, is no longer than this many spacings plus the longest in the finest patch.
const MAX_EDGE_IN_SPACINGS = 6.0;
const MAX_FINEST_EDGE_M = 1.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    // This is taken where the triangle covers the pixel, since a sliver's plane may be far from the sea at the centre.
    @location(0) @interpolate(perspective, centroid) relative_m: vec3f,
    // Where this water would be on a flat sea, anchored.
    @location(1) source_m: vec2f,
    // It is zero over any triangle that no hull can reach.
    @location(2) @interpolate(perspective, centroid) near_a_hull: f32,
}

fn is_kept_out_by_a_hull(in: Varyings) -> bool {
    return in.near_a_hull > 0.0 && is_inside_a_hull(in.relative_m);
}

fn geometry_or_discard(in: Varyings, is_front: bool) -> SurfaceGeometry {
    let geometry = SurfaceGeometry(in.relative_m, in.source_m, is_front, dpdx(in.source_m), dpdy(in.source_m));
    if is_kept_out_by_a_hull(in) {
        discard;
    }
    return geometry;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    let place = place_sea_vertex(index, tile);
    let longest_edge_m = MAX_EDGE_IN_SPACINGS * place.spacing_m + MAX_FINEST_EDGE_M;
    var near_a_hull = 0.0;
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        near_a_hull += f32(is_near_hull(hull, place.relative_m, longest_edge_m));
    }
    return Varyings(place.clip, place.relative_m, place.source_m, near_a_hull);
}

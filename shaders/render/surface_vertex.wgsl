// Places the sea's vertices: CDLOD patches, displaced by waves and wakes.

// The grid's outermost vertices are thrown this many times as far, to reach the horizon.
const SKIRT_SCALE = 200.0;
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
    var source_m = patch_vertex(index, tile, frame.patch_quads, frame.patch_range, frame.camera_m);
    if any(source_m <= frame.grid_bounds_m.xy) || any(source_m >= frame.grid_bounds_m.zw) {
        source_m *= SKIRT_SCALE;
    }

    // The spacing that filters the waves depends on distance alone, so patches of different sizes agree where they touch.
    let distance_m = distance(vec3f(source_m.x, 0.0, source_m.y), frame.camera_m);
    let spacing_m = 1.2 * distance_m / (frame.patch_range * frame.patch_quads);
    let displacement_m = ocean_sum_mesh_displacement(frame.anchor, source_m, spacing_m);
    let wake_m = wake_at(source_m + displacement_m.xz, spacing_m).height_m;
    let relative_m = vec3f(source_m.x, wake_m, source_m.y) - frame.camera_m + displacement_m;

    // The sea goes on past a far plane, so its depth is clamped, whichever way depth runs.
    var clip = frame.clip_from_relative * vec4f(relative_m, 1.0);
    let farthest = frame.farthest_sea_depth * clip.w;
    clip.z = select(max(clip.z, farthest), min(clip.z, farthest), frame.farthest_sea_depth > 0.5);

    let longest_edge_m = MAX_EDGE_IN_SPACINGS * spacing_m + MAX_FINEST_EDGE_M;
    var near_a_hull = 0.0;
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        near_a_hull += f32(is_near_hull(hull, relative_m, longest_edge_m));
    }
    return Varyings(clip, relative_m, source_m, near_a_hull);
}

// Places one of the sea's vertices: a CDLOD patch's, displaced by waves and wakes.

// The grid's outermost vertices are thrown this many times as far, to reach the horizon.
const SKIRT_SCALE = 200.0;

struct SeaVertex {
    clip: vec4f,
    relative_m: vec3f,
    source_m: vec2f,
    spacing_m: f32,
}

fn place_sea_vertex(index: u32, tile: vec3f) -> SeaVertex {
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
    return SeaVertex(clip, relative_m, source_m, spacing_m);
}

// Places the sea's vertices: patches, displaced by waves and wakes.

// The grid's outermost vertices are thrown this many times as far, to reach the horizon.
const SKIRT = 200.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) source_m: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    var source_m = patch_vertex(index, tile, frame.patch_quads, frame.patch_range, frame.camera_m);
    if any(source_m <= frame.grid_bounds_m.xy) || any(source_m >= frame.grid_bounds_m.zw) {
        source_m *= SKIRT;
    }

    // Detail depends on distance alone, so patches of different sizes agree where they touch.
    let detail_m = 1.2 * distance(vec3f(source_m.x, 0.0, source_m.y), frame.camera_m)
        / (frame.patch_range * frame.patch_quads);
    let displacement_m = ocean_displacement(frame.anchor, source_m, detail_m);
    // Wakes die out in the last of the shallows.
    let wake_m = wake_at(source_m, detail_m).x * saturate(-0.7 * ground_at(source_m, 0.0).x);
    let relative_m = vec3f(source_m.x, wake_m, source_m.y) - frame.camera_m + displacement_m;
    var clip = frame.clip_from_relative * vec4f(relative_m, 1.0);
    // The sea goes on past a far plane.
    clip.z = select(max(clip.z, frame.farthest * clip.w), min(clip.z, frame.farthest * clip.w), frame.farthest > 0.5);
    return Varyings(clip, relative_m, source_m);
}

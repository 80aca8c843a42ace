// Places the sea's vertices: patches of a level-of-detail grid (Strugar's CDLOD), displaced by waves and wakes.

// The grid's outermost vertices are thrown this many times as far, to reach the horizon.
const SKIRT = 200.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) source_m: vec2f,
}

fn distance_to(source_m: vec2f) -> f32 {
    return distance(vec3f(source_m.x, 0.0, source_m.y), frame.camera_m);
}

// `tile` is the patch's least corner, and its side (m).
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    let row_length = u32(frame.patch_quads) + 1u;
    let node = vec2u(index % row_length, index / row_length);
    let spacing_m = tile.z / frame.patch_quads;
    var source_m = tile.xy + vec2f(node) * spacing_m;

    // Toward the end of its range every odd vertex slides onto its even neighbour, so the patch meets the next size.
    let morph = saturate((distance_to(source_m) / (tile.z * frame.patch_range) - 0.8) / 0.19);
    source_m -= vec2f(node & vec2u(1u)) * spacing_m * morph;
    if any(source_m <= frame.grid_bounds_m.xy) || any(source_m >= frame.grid_bounds_m.zw) {
        source_m *= SKIRT;
    }

    // Detail depends on distance alone, so patches of different sizes agree where they touch.
    let detail_m = 1.2 * distance_to(source_m) / (frame.patch_range * frame.patch_quads);
    let displacement_m = ocean_displacement(frame.anchor, source_m, detail_m);
    let relative_m = vec3f(source_m.x, wake_at(source_m, detail_m).x, source_m.y) - frame.camera_m + displacement_m;
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), relative_m, source_m);
}

// One patch of a level-of-detail grid (Strugar's CDLOD).

// A heightfield that such a grid is laid over.
struct Field {
    // From the frame's anchor.
    north_west_m: vec2f,
    // From column to column, and from row to row.
    cell_m: vec2f,
    nodes: vec2u,
    // The camera's, over the ground under it.
    eye_height_m: f32,
    patch_quads: f32,
}

// Where a vertex lies. `tile` is the patch's least corner and its side, and `range` is how many sides away it is used.
fn patch_vertex(index: u32, tile: vec3f, quads: f32, range: f32, eye_m: vec3f) -> vec2f {
    let row_length = u32(quads) + 1u;
    let node = vec2u(index % row_length, index / row_length);
    let at_m = tile.xy + vec2f(node) * tile.z / quads;
    // Toward the end of its range every odd vertex slides onto its even neighbour, so the patch meets the next size.
    let morph = saturate((distance(vec3f(at_m.x, 0.0, at_m.y), eye_m) / (tile.z * range) - 0.8) / 0.19);
    return at_m - vec2f(node & vec2u(1u)) * tile.z / quads * morph;
}

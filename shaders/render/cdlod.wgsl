// One patch of a continuous distance-dependent level-of-detail grid (Strugar's CDLOD).

// A patch morphs into the next size between these fractions of its range.
const MORPH_START = 0.8;
const MORPH_LENGTH = 0.19;

// A heightfield that such a grid is laid over.
struct Heightfield {
    // Its first node, anchored.
    north_west_m: vec2f,
    // The spacing of its columns and of its rows.
    cell_m: vec2f,
    nodes: vec2u,
    // The camera's height over the ground under it.
    eye_height_m: f32,
    patch_quads: f32,
    // The height of the still water, among the heightfield's own.
    level_m: f32,
}

// The anchored (x, z) of a vertex. `tile` is the patch's minimum corner and its side, and `range` is how many sides
// away it is used.
fn patch_vertex(index: u32, tile: vec3f, quads: f32, range: f32, eye_m: vec3f) -> vec2f {
    let side_m = tile.z;
    let row_length = u32(quads) + 1u;
    let node = vec2u(index % row_length, index / row_length);
    let vertex_m = tile.xy + vec2f(node) * side_m / quads;

    // Toward the end of its range every odd vertex slides onto its even neighbour, so the patch meets the next size.
    let range_fraction = distance(vec3f(vertex_m.x, 0.0, vertex_m.y), eye_m) / (side_m * range);
    let morph = saturate((range_fraction - MORPH_START) / MORPH_LENGTH);
    return vertex_m - vec2f(node & vec2u(1u)) * side_m / quads * morph;
}

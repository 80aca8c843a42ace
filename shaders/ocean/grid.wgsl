// Finds places on the grids of the surf and of the flow map, and reads the texture that holds them all.
//
// That texture is plain memory, which a vertex shader can read on any adapter. An *address* counts its texels row by
// row, and a *word address* counts their four words. `gpu/ocean/memory.rs` lays it out.

// The wakes are first in the memory.
const OCEAN_RING_TABLE_ADDRESS = 24576u;
const OCEAN_FLOW_MAP_ADDRESS = 73728u;

// Where a chart lies. A *place* on it is a (column, row), which may be between nodes.
struct OceanGrid {
    // A point in whole metres, its place, and how that changes with world z and x.
    corner: vec2i,
    corner_place: vec2f,
    cells_per_m: vec2f,
    // The number of cells each way.
    cells: vec2u,
}

fn ocean_grid_place(grid: OceanGrid, anchor: vec2i, position_m: vec2f) -> vec2f {
    return grid.corner_place + (vec2f(anchor - grid.corner) + position_m).yx * grid.cells_per_m;
}

fn ocean_is_on_grid(grid: OceanGrid, place: vec2f) -> bool {
    return all(place >= vec2f()) && all(place < vec2f(grid.cells));
}

fn ocean_memory_texel(address: u32) -> vec4u {
    let row = address >> ocean.log2_memory_width;
    return textureLoad(ocean_memory, vec2u(address - (row << ocean.log2_memory_width), row), 0);
}

// The words of a cell's north-west, north-east, south-west and south-east nodes, in a table with one for each node.
fn ocean_corner_words(grid: OceanGrid, table_word_address: u32, place: vec2f) -> vec4u {
    let columns = grid.cells.x + 1u;
    let addresses = table_word_address + u32(place.y) * columns + u32(place.x) + vec4u(0u, 1u, columns, columns + 1u);
    var words = vec4u();
    for (var corner = 0; corner < 4; corner++) {
        words[corner] = ocean_memory_texel(addresses[corner] >> 2u)[addresses[corner] & 3u];
    }
    return words;
}

// The bilinear weights of those four corners.
fn ocean_corner_weights(fraction: vec2f) -> vec4f {
    return vec2f(1.0 - fraction.x, fraction.x).xyxy * vec2f(1.0 - fraction.y, fraction.y).xxyy;
}

// The velocity (m/s) that the sea's flow map adds to its steady current at a position.
fn ocean_flow(anchor: vec2i, position_m: vec2f) -> vec2f {
    let place = ocean_grid_place(ocean.flow_grid, anchor, position_m);
    if !OCEAN_HAS_MAPS || !ocean_is_on_grid(ocean.flow_grid, place) {
        return vec2f();
    }
    let words = ocean_corner_words(ocean.flow_grid, 4u * OCEAN_FLOW_MAP_ADDRESS, place);
    let corners = mat4x2f(unpack2x16snorm(words.x), unpack2x16snorm(words.y), unpack2x16snorm(words.z),
        unpack2x16snorm(words.w));
    return corners * ocean_corner_weights(fract(place)) * ocean.flow_scale_m_s;
}


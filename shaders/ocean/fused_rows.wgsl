// The fused ocean's second pass, which transforms both halves of a row and writes the maps.
//
// Rows come last because the maps are the most that any pass writes, and rows lie along memory.
// A line's `place` is (row, half, cascade).

@group(0) @binding(2) var columns: texture_2d_array<u32>;

fn load(index: u32, place: vec3u) -> vec4f {
    let band = evolution.bands[place.z];
    let bin = bin_at(index);
    if abs(bin) > band.max_bin {
        return vec4f();
    }
    let texel = vec2i(i32(place.x), band.first_row + band.max_bin + bin);
    return bitcast<vec4f>(textureLoad(columns, texel, place.y, 0));
}

// Writes four of the texels that one invocation holds.
fn write_quad(first: vec2u, cascade: u32, displacements: Quad, derivatives: Quad) {
    let step = vec2u(TEAM_SIZE, 0u);
    write_maps(first, cascade, displacements[0], derivatives[0]);
    write_maps(first + step, cascade, displacements[1], derivatives[1]);
    write_maps(first + 2u * step, cascade, displacements[2], derivatives[2]);
    write_maps(first + 3u * step, cascade, displacements[3], derivatives[3]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn ocean_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let thread = thread_along_memory(invocation);
    let row = group.x * TEAMS + thread.team;
    let cascade = group.y;
    let displacements = transform_line(thread, vec3u(row, 0u, cascade));
    workgroupBarrier();
    let derivatives = transform_line(thread, vec3u(row, 1u, cascade));

    let first = vec2u(thread.lane, row);
    let step = vec2u(4u * TEAM_SIZE, 0u);
    write_quad(first, cascade, displacements[0], derivatives[0]);
    if RADIX == 16u {
        write_quad(first + step, cascade, displacements[1], derivatives[1]);
        write_quad(first + 2u * step, cascade, displacements[2], derivatives[2]);
        write_quad(first + 3u * step, cascade, displacements[3], derivatives[3]);
    }
}

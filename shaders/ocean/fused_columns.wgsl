// The fused ocean's first pass, which evolves the spectrum and transforms it down its columns, for all cascades at once.
//
// Only the columns inside a cascade's band are transformed, since the rest are zero. Each is stored as a row of
// `columns`, so that it lies along memory. Bands are square, so each takes the same rows there as in `harmonics`.
// A line's `place` is (that row, half, cascade).

// Floats are stored as their bits, because a 32-bit float texture would need a layout that says it is not filtered.
@group(0) @binding(3) var columns: texture_storage_2d_array<rgba32uint, write>;

fn load(index: u32, place: vec3u) -> vec4f {
    let band = evolution.bands[place.z];
    let bin = vec2i(i32(place.x) - band.first_row - band.max_bin, bin_at(index));
    return spectrum(place.z, place.y, bin);
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    textureStore(columns, vec2u(index, place.x), place.y, bitcast<vec4u>(pair));
}

// The cascade whose band holds a row of `columns`.
fn cascade_of_row(row: u32) -> u32 {
    var cascade = 0u;
    for (var next = 1u; next < evolution.cascade_count; next++) {
        cascade += u32(i32(row) >= evolution.bands[next].first_row);
    }
    return cascade;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn ocean_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let thread = thread_along_memory(invocation);
    let row = group.x * TEAMS + thread.team;
    let place = vec3u(row, group.y, cascade_of_row(row));
    store_line(thread, place, transform_line(thread, place));
}

// The fused ocean's first pass: evolves the spectrum and transforms it down columns, for all cascades at once.
//
// Only the columns inside a cascade's band are done, since the rest are zero. Each is stored as a row of `columns`,
// along memory. Bands are square, so each has the same rows there as in `harmonics`. `place` is (that row, half, cascade).

// Floats as bits: a 32-bit float texture would need a layout that says it is not filtered.
@group(0) @binding(3) var columns: texture_storage_2d_array<rgba32uint, write>;

fn load(index: u32, place: vec3u) -> vec4f {
    let band = evolution.bands[place.z];
    return spectrum(place.z, place.y, vec2i(i32(place.x) - band.first_row - band.reach, bin_at(index)));
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    textureStore(columns, vec2u(index, place.x), place.y, bitcast<vec4u>(pair));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let seat = seat_along(invocation);
    var place = vec3u(group.x * TEAMS + seat.team, group.y, 0u);
    for (var next = 1u; next < evolution.cascades; next++) {
        place.z += u32(i32(place.x) >= evolution.bands[next].first_row);
    }
    store_line(seat, place, transform_line(seat, place));
}

// The fused ocean's first pass: evolves the spectrum and transforms it down columns, for all cascades at once.
//
// Only the columns inside a cascade's band are done, since the rest are zero. Bands are square, so they lie side by
// side in `columns` as they lie one under another in `harmonics`. `place` is (column of `columns`, half, cascade).

// Floats as bits: a 32-bit float texture would need a layout that says it is not filtered.
@group(0) @binding(3) var columns: texture_storage_2d_array<rgba32uint, write>;

fn load(index: u32, place: vec3u) -> vec4f {
    let band = evolution.bands[place.z];
    return spectrum(place.z, place.y, vec2i(i32(place.x) - band.first_row - band.reach, bin_at(index)));
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    textureStore(columns, vec2u(place.x, index), place.y, bitcast<vec4u>(pair));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let seat = seat_across(invocation);
    var place = vec3u(group.x * TEAMS + seat.team, group.y, 0u);
    for (var next = 1u; next < evolution.cascades; next++) {
        place.z += u32(i32(place.x) >= evolution.bands[next].first_row);
    }
    store_line(seat, place, transform_line(seat, place));
}

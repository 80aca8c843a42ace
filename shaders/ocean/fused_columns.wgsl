// The fused ocean's second pass: transforms both halves of a column and writes the maps.
//
// `place` is (column, half, cascade).

@group(0) @binding(2) var rows: texture_2d_array<u32>;

fn load(index: u32, place: vec3u) -> vec4f {
    let band = evolution.bands[place.z];
    let bin = bin_at(index);
    if abs(bin) > band.reach {
        return vec4f();
    }
    return bitcast<vec4f>(textureLoad(rows, vec2i(i32(place.x), band.first_row + band.reach + bin), place.y, 0));
}

fn write_quad(first: vec2u, cascade: u32, displacements: Quad, derivatives: Quad) {
    let step = vec2u(0u, TEAM);
    write_maps(first, cascade, displacements[0], derivatives[0]);
    write_maps(first + step, cascade, displacements[1], derivatives[1]);
    write_maps(first + 2u * step, cascade, displacements[2], derivatives[2]);
    write_maps(first + 3u * step, cascade, displacements[3], derivatives[3]);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let seat = seat_across(invocation);
    let column = group.x * TEAMS + seat.team;
    let cascade = group.y;
    let displacements = transform_line(seat, vec3u(column, 0u, cascade));
    workgroupBarrier();
    let derivatives = transform_line(seat, vec3u(column, 1u, cascade));

    let first = vec2u(column, seat.member);
    let step = vec2u(0u, 4u * TEAM);
    write_quad(first, cascade, displacements[0], derivatives[0]);
    write_quad(first + step, cascade, displacements[1], derivatives[1]);
    write_quad(first + 2u * step, cascade, displacements[2], derivatives[2]);
    write_quad(first + 3u * step, cascade, displacements[3], derivatives[3]);
}

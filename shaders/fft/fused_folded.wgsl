// Either pass of the fused kernel, for grids of twice SIZE: a team takes one line, *folded* into pairs.
//
// The even and the odd elements are transformed side by side, and a last radix-2 step joins them within each pair. So
// a line of 512 needs only the one swap that a line of 256 does. The prelude gives ACROSS: true for the column pass.
// `place.x` is the line's first element.

@group(0) @binding(1) var<storage, read_write> cells: array<vec2f>;
// e^(2πi·n/LENGTH), and two spare floats.
@group(0) @binding(2) var<uniform> joins: array<vec4f, SIZE>;

const LENGTH = 2u * SIZE;
const STEP = select(1u, LENGTH, ACROSS);

fn load(index: u32, place: vec3u) -> vec4f {
    let even = place.x + 2u * index * STEP;
    let pair = vec4f(cells[even], cells[even + STEP]);
    return select(pair, pair.yxwz, FORWARD);
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    let odd = times(pair, joins[index].xy).zw;
    let joined = vec4f(pair.xy + odd, pair.xy - odd);
    let directed = select(joined, joined.yxwz, FORWARD);
    cells[place.x + index * STEP] = directed.xy;
    cells[place.x + (index + SIZE) * STEP] = directed.zw;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    var seat = seat_along(invocation);
    if ACROSS {
        seat = seat_across(invocation);
    }
    let place = vec3u(group.y * LENGTH * LENGTH + (group.x * TEAMS + seat.team) * (LENGTH / STEP), 0u, 0u);
    store_line(seat, place, transform_line(seat, place));
}

// Either pass of the fused kernel, for grids of twice SIZE: a team takes one line, *folded* into pairs.
//
// The even and the odd elements are transformed side by side, and a last radix-2 step joins them within each pair.
// So a line of 512 needs only the one exchange that a line of 256 does. The prelude gives IS_COLUMN_PASS.
// `place.x` is the line's first element.

@group(0) @binding(1) var<storage, read_write> cells: array<vec2f>;
// e^(2πi·n/LENGTH), and two spare floats.
@group(0) @binding(2) var<uniform> fold_twiddles: array<vec4f, SIZE>;

const LENGTH = 2u * SIZE;
const STEP = select(1u, LENGTH, IS_COLUMN_PASS);

fn load(index: u32, place: vec3u) -> vec4f {
    let even = place.x + 2u * index * STEP;
    let pair = vec4f(cells[even], cells[even + STEP]);
    return select(pair, pair.yxwz, IS_FORWARD);
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    let odd = times(pair, fold_twiddles[index].xy).zw;
    let joined = vec4f(pair.xy + odd, pair.xy - odd);
    let result = select(joined, joined.yxwz, IS_FORWARD);
    cells[place.x + index * STEP] = result.xy;
    cells[place.x + (index + SIZE) * STEP] = result.zw;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fft_folded(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    var thread = thread_along_memory(invocation);
    if IS_COLUMN_PASS {
        thread = thread_across_memory(invocation);
    }
    let place = vec3u(group.y * LENGTH * LENGTH + (group.x * TEAMS + thread.team) * (LENGTH / STEP), 0u, 0u);
    let transformed = transform_line(thread, place);
    // A thread stores to other elements than it loaded, so every load must be over first.
    storageBarrier();
    store_line(thread, place, transformed);
}

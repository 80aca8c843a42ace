// The fused kernel's second pass: transforms columns in place. Two neighbouring columns are one pair in memory, and
// `place.x` is the pair at the top.

@group(0) @binding(1) var<storage, read_write> pairs: array<vec4f>;

const ROW = SIZE / 2u;

fn load(index: u32, place: vec3u) -> vec4f {
    return pairs[place.x + index * ROW];
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    // Undoes the row pass's swap of real and imaginary parts.
    pairs[place.x + index * ROW] = select(pair, pair.yxwz, IS_FORWARD);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fft_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let thread = thread_across_memory(invocation);
    let place = vec3u(group.y * SIZE * ROW + group.x * TEAMS + thread.team, 0u, 0u);
    store_line(thread, place, transform_line(thread, place));
}

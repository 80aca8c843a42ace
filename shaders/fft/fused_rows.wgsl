// The fused kernel's first pass: transforms rows in place, two to a team. `place.x` is the first row's first element.

@group(0) @binding(1) var<storage, read_write> cells: array<vec2f>;

fn load(index: u32, place: vec3u) -> vec4f {
    return swap_if_forward(vec4f(cells[place.x + index], cells[place.x + SIZE + index]));
}

fn store(index: u32, place: vec3u, pair: vec4f) {
    cells[place.x + index] = pair.xy;
    cells[place.x + SIZE + index] = pair.zw;
}

// A forward transform is an inverse one with the real and imaginary parts swapped on the way in and out.
fn swap_if_forward(pair: vec4f) -> vec4f {
    return select(pair, pair.yxwz, IS_FORWARD);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fft_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let thread = thread_along_memory(invocation);
    let place = vec3u((group.y * SIZE + 2u * (group.x * TEAMS + thread.team)) * SIZE, 0u, 0u);
    store_line(thread, place, transform_line(thread, place));
}

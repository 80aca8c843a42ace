// Hands a transformed line to the including file's `store(index, place, pair)`.

fn store_quad(first: u32, place: vec3u, quad: Quad) {
    store(first, place, quad[0]);
    store(first + TEAM_SIZE, place, quad[1]);
    store(first + 2u * TEAM_SIZE, place, quad[2]);
    store(first + 3u * TEAM_SIZE, place, quad[3]);
}

fn store_line(thread: Thread, place: vec3u, v: Block) {
    store_quad(thread.lane, place, v[0]);
    if RADIX == 16u {
        store_quad(thread.lane + 4u * TEAM_SIZE, place, v[1]);
        store_quad(thread.lane + 8u * TEAM_SIZE, place, v[2]);
        store_quad(thread.lane + 12u * TEAM_SIZE, place, v[3]);
    }
}

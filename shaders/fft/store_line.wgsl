// Hands a transformed line to the including file's `store(index, place, pair)`.

fn store_quad(first: u32, place: vec3u, quad: Quad) {
    store(first, place, quad[0]);
    store(first + TEAM, place, quad[1]);
    store(first + 2u * TEAM, place, quad[2]);
    store(first + 3u * TEAM, place, quad[3]);
}

fn store_line(seat: Seat, place: vec3u, v: Block) {
    store_quad(seat.member, place, v[0]);
    store_quad(seat.member + 4u * TEAM, place, v[1]);
    store_quad(seat.member + 8u * TEAM, place, v[2]);
    store_quad(seat.member + 12u * TEAM, place, v[3]);
}

// Small inverse DFTs on values held in registers.
//
// Every value is a *pair*: two complex numbers, (re, im, re, im), from two lines that are transformed side by side and
// share their indices and twiddles. Nothing here loops or indexes by a variable, so no driver can spill it to memory.

// Four pairs, one to a column.
alias Quad = mat4x4f;
// Sixteen pairs: slot 4a + b is `block[a][b]`.
alias Block = array<Quad, 4>;

const EIGHTH_TURN = vec2f(0.70710678118654752, 0.70710678118654752);
const SIXTEENTH_TURN = vec2f(0.92387953251128676, 0.38268343236508977);

fn times_i(pair: vec4f) -> vec4f {
    return vec4f(-pair.y, pair.x, -pair.w, pair.z);
}

fn times(pair: vec4f, factor: vec2f) -> vec4f {
    return pair * factor.x + times_i(pair) * factor.y;
}

fn transposed(v: Block) -> Block {
    return Block(
        Quad(v[0][0], v[1][0], v[2][0], v[3][0]),
        Quad(v[0][1], v[1][1], v[2][1], v[3][1]),
        Quad(v[0][2], v[1][2], v[2][2], v[3][2]),
        Quad(v[0][3], v[1][3], v[2][3], v[3][3]),
    );
}

// Eight 2-point transforms, each over slots 8 apart.
fn dft2(v: Block) -> Block {
    return Block(v[0] + v[2], v[1] + v[3], v[0] - v[2], v[1] - v[3]);
}

// Four 4-point transforms, each over slots 4 apart.
fn dft4(v: Block) -> Block {
    let h = dft2(v);
    let turned = Quad(times_i(h[3][0]), times_i(h[3][1]), times_i(h[3][2]), times_i(h[3][3]));
    return Block(h[0] + h[1], h[2] + turned, h[0] - h[1], h[2] - turned);
}

// Two 8-point transforms, over the even slots and the odd: 4-point ones, twiddles, then 2-point ones.
fn dft8(v: Block) -> Block {
    let q = dft4(v);
    let three_eighths = vec2f(-EIGHTH_TURN.x, EIGHTH_TURN.y);
    return dft2(Block(
        Quad(q[0][0], q[0][1], q[1][0], q[1][1]),
        Quad(q[2][0], q[2][1], q[3][0], q[3][1]),
        Quad(q[0][2], q[0][3], times(q[1][2], EIGHTH_TURN), times(q[1][3], EIGHTH_TURN)),
        Quad(times_i(q[2][2]), times_i(q[2][3]), times(q[3][2], three_eighths), times(q[3][3], three_eighths)),
    ));
}

// One 16-point transform: 4-point ones down the block, twiddles, then 4-point ones across it.
fn dft16(v: Block) -> Block {
    let q = dft4(v);
    let w1 = SIXTEENTH_TURN;
    let w2 = EIGHTH_TURN;
    let w3 = SIXTEENTH_TURN.yx;
    let w6 = vec2f(-w2.x, w2.y);
    return dft4(transposed(Block(
        q[0],
        Quad(q[1][0], times(q[1][1], w1), times(q[1][2], w2), times(q[1][3], w3)),
        Quad(q[2][0], times(q[2][1], w2), times_i(q[2][2]), times(q[2][3], w6)),
        Quad(q[3][0], times(q[3][1], w3), times(q[3][2], w6), times(q[3][3], -w1)),
    )));
}

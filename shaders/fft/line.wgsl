// The inverse FFT of a whole line by one team of invocations: Stockham's algorithm, decimating in frequency.
//
// Each member holds 16 pairs. It does a radix-16 step in registers, then swaps values with its team through workgroup
// memory. One swap serves sizes up to 256, and two up to 4096. Member m holds element m + slot·TEAM before each step,
// and again at the end.
//
// The prelude gives SIZE, TEAMS (to a workgroup) and ROUNDS (2 if workgroup memory holds only half of each line).
// The including file gives `load(index, place) -> vec4f`.

const TEAM = SIZE / 16u;
const WORKGROUP = TEAM * TEAMS;
const HELD = SIZE / ROUNDS;

// For w = e^(2πi·n/SIZE), the powers (w, w²), (w³, w⁴) and (w⁸, w¹²). A GPU's own sine is too coarse.
@group(0) @binding(0) var<uniform> twiddles: array<mat3x4f, TEAM>;

var<workgroup> held: array<vec4f, HELD * TEAMS>;

struct Seat {
    team: u32,
    member: u32,
}

// Neighbouring invocations take neighbouring elements, which suits lines that lie along memory.
fn seat_along(invocation: u32) -> Seat {
    return Seat(invocation / TEAM, invocation % TEAM);
}

// Neighbouring invocations take neighbouring lines, which suits lines that lie across memory.
fn seat_across(invocation: u32) -> Seat {
    return Seat(invocation % TEAMS, invocation / TEAMS);
}

// Shuffles the low bits so that neighbouring invocations fall on different memory banks, however they are seated.
fn address(team: u32, index: u32) -> u32 {
    return team * HELD + ((index % HELD) ^ ((index >> 4u) & 7u) ^ (reverseBits(team) >> 29u));
}

fn put(team: u32, first: u32, step: u32, quad: Quad) {
    held[address(team, first)] = quad[0];
    held[address(team, first + step)] = quad[1];
    held[address(team, first + 2u * step)] = quad[2];
    held[address(team, first + 3u * step)] = quad[3];
}

fn put_block(team: u32, first: u32, step: u32, v: Block) {
    put(team, first, step, v[0]);
    put(team, first + 4u * step, step, v[1]);
    put(team, first + 8u * step, step, v[2]);
    put(team, first + 12u * step, step, v[3]);
}

fn take(seat: Seat, quarter: u32) -> Quad {
    let first = seat.member + quarter * 4u * TEAM;
    return Quad(
        held[address(seat.team, first)],
        held[address(seat.team, first + TEAM)],
        held[address(seat.team, first + 2u * TEAM)],
        held[address(seat.team, first + 3u * TEAM)],
    );
}

// Writes slot k to element `first + k·step` of the line, and reads back this member's next sixteen.
fn swap(seat: Seat, first: u32, step: u32, v: Block) -> Block {
    let in_first_round = ROUNDS == 1u || first < HELD;
    if in_first_round {
        put_block(seat.team, first, step, v);
    }
    workgroupBarrier();
    let low = array(take(seat, 0u), take(seat, 1u));
    if ROUNDS == 2u {
        workgroupBarrier();
        if !in_first_round {
            put_block(seat.team, first, step, v);
        }
        workgroupBarrier();
    }
    return Block(low[0], low[1], take(seat, 2u), take(seat, 3u));
}

// Multiplies the four pairs by `base` times 1, w, w² and w³.
fn twiddle_quad(quad: Quad, base: vec2f, w: mat3x4f) -> Quad {
    let low = times(w[0], base);
    let cube = times(w[1], base).xy;
    return Quad(times(quad[0], base), times(quad[1], low.xy), times(quad[2], low.zw), times(quad[3], cube));
}

// One radix-16 step, on what earlier steps have split into `stride` interleaved sequences.
fn radix16_step(seat: Seat, stride: u32, input: Block) -> Block {
    let sequence = seat.member % stride;
    let position = seat.member - sequence;
    let w = twiddles[position];
    let v = dft16(input);
    let twiddled = Block(
        Quad(v[0][0], times(v[0][1], w[0].xy), times(v[0][2], w[0].zw), times(v[0][3], w[1].xy)),
        twiddle_quad(v[1], w[1].zw, w),
        twiddle_quad(v[2], w[2].xy, w),
        twiddle_quad(v[3], w[2].zw, w),
    );
    return swap(seat, sequence + 16u * position, stride, twiddled);
}

fn load_quad(first: u32, place: vec3u) -> Quad {
    let at = first + vec4u(0u, 1u, 2u, 3u) * TEAM;
    return Quad(load(at.x, place), load(at.y, place), load(at.z, place), load(at.w, place));
}

// Transforms the line that `load` finds at `place`. Every invocation of the workgroup must call this.
fn transform_line(seat: Seat, place: vec3u) -> Block {
    var v = Block(
        load_quad(seat.member, place),
        load_quad(seat.member + 4u * TEAM, place),
        load_quad(seat.member + 8u * TEAM, place),
        load_quad(seat.member + 12u * TEAM, place),
    );
    if SIZE > 16u {
        v = radix16_step(seat, 1u, v);
    }
    if SIZE > 256u {
        workgroupBarrier();
        v = radix16_step(seat, 16u, v);
    }
    // What is left needs no twiddles and no swap.
    if SIZE == 32u || SIZE == 512u {
        return dft2(v);
    } else if SIZE == 64u || SIZE == 1024u {
        return dft4(v);
    } else if SIZE == 128u || SIZE == 2048u {
        return dft8(v);
    }
    return dft16(v);
}

// The inverse FFT of a whole line in radix-16 steps, which is the shape for software adapters.
//
// On a CPU every load and store is a loop over SIMD lanes, so the cost is the number of accesses to memory of any kind.
// One exchange serves sizes up to 256, and two serve sizes up to 4096.

// For w = e^(2πi·n/SIZE), the powers (w, w²), (w³, w⁴) and (w⁸, w¹²). A GPU's own sine is too coarse.
@group(0) @binding(0) var<uniform> twiddles: array<mat3x4f, TEAM_SIZE>;

fn write_shared_block(team: u32, first: u32, step: u32, v: Block) {
    write_shared(team, first, step, v[0]);
    write_shared(team, first + 4u * step, step, v[1]);
    write_shared(team, first + 8u * step, step, v[2]);
    write_shared(team, first + 12u * step, step, v[3]);
}

// Writes slot k to element `first + k·step` of the line, and reads back this thread's next sixteen.
fn exchange(thread: Thread, first: u32, step: u32, v: Block) -> Block {
    let in_first_round = EXCHANGE_ROUNDS == 1u || first < SHARED_PER_LINE;
    if in_first_round {
        write_shared_block(thread.team, first, step, v);
    }
    workgroupBarrier();
    let low = array(read_shared(thread, 0u), read_shared(thread, 1u));
    if EXCHANGE_ROUNDS == 2u {
        workgroupBarrier();
        if !in_first_round {
            write_shared_block(thread.team, first, step, v);
        }
        workgroupBarrier();
    }
    return Block(low[0], low[1], read_shared(thread, 2u), read_shared(thread, 3u));
}

// Multiplies the four pairs by `base` times 1, w, w² and w³.
fn twiddle_quad(quad: Quad, base: vec2f, w: mat3x4f) -> Quad {
    let low = times(w[0], base);
    let cube = times(w[1], base).xy;
    return Quad(times(quad[0], base), times(quad[1], low.xy), times(quad[2], low.zw), times(quad[3], cube));
}

// One radix-16 step, on what earlier steps have split into `stride` interleaved sequences.
fn radix16_step(thread: Thread, stride: u32, input: Block) -> Block {
    let sequence = thread.lane % stride;
    let position = thread.lane - sequence;
    let w = twiddles[position];
    let v = dft16(input);
    let twiddled = Block(
        Quad(v[0][0], times(v[0][1], w[0].xy), times(v[0][2], w[0].zw), times(v[0][3], w[1].xy)),
        twiddle_quad(v[1], w[1].zw, w),
        twiddle_quad(v[2], w[2].xy, w),
        twiddle_quad(v[3], w[2].zw, w),
    );
    return exchange(thread, sequence + 16u * position, stride, twiddled);
}

// Transforms the line that `load` finds at `place`. Every invocation of the workgroup must call this.
fn transform_line(thread: Thread, place: vec3u) -> Block {
    var v = Block(
        load_quad(thread.lane, place),
        load_quad(thread.lane + 4u * TEAM_SIZE, place),
        load_quad(thread.lane + 8u * TEAM_SIZE, place),
        load_quad(thread.lane + 12u * TEAM_SIZE, place),
    );
    if SIZE > 16u {
        v = radix16_step(thread, 1u, v);
    }
    if SIZE > 256u {
        workgroupBarrier();
        v = radix16_step(thread, 16u, v);
    }
    // What is left needs no twiddles and no exchange.
    if SIZE == 32u || SIZE == 512u {
        return dft2(v);
    } else if SIZE == 64u || SIZE == 1024u {
        return dft4(v);
    } else if SIZE == 128u || SIZE == 2048u {
        return dft8(v);
    }
    return dft16(v);
}

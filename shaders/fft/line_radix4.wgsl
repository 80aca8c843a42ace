// The inverse FFT of a whole line in radix-4 steps, which is the shape for real GPUs.
//
// A GPU hides the latency of memory by switching among many threads, and it has room for many only if each needs few
// registers. So a thread here holds just four pairs. That takes more exchanges than radix 16 does, but workgroup memory
// is on the chip and far faster than the grid's.

// For w = e^(2πi·n/SIZE), the powers (w, w²), (w³, w⁴) and (w⁸, w¹²). A GPU's own sine is too coarse. It is not a
// uniform, because a constant cache serves the different addresses of neighbouring threads one at a time.
@group(0) @binding(0) var<storage, read> twiddles: array<mat3x4f, TEAM_SIZE>;

// One 4-point transform.
fn dft4_of_quad(v: Quad) -> Quad {
    let even_sum = v[0] + v[2];
    let even_difference = v[0] - v[2];
    let odd_sum = v[1] + v[3];
    let turned = times_i(v[1] - v[3]);
    return Quad(even_sum + odd_sum, even_difference + turned, even_sum - odd_sum, even_difference - turned);
}

// One radix-4 step, on what earlier steps have split into `stride` interleaved sequences.
fn radix4_step(thread: Thread, stride: u32, input: Quad) -> Quad {
    let sequence = thread.lane % stride;
    let position = thread.lane - sequence;
    let w_and_square = twiddles[position][0];
    let cube = twiddles[position][1].xy;
    let v = dft4_of_quad(input);
    let twiddled = Quad(v[0], times(v[1], w_and_square.xy), times(v[2], w_and_square.zw), times(v[3], cube));
    write_shared(thread.team, sequence + 4u * position, stride, twiddled);
    workgroupBarrier();
    return read_shared(thread, 0u);
}

// Transforms the line that `load` finds at `place`. Only the first quad of the result is used. Every invocation of the
// workgroup must call this.
fn transform_line(thread: Thread, place: vec3u) -> Block {
    var v = radix4_step(thread, 1u, load_quad(thread.lane, place));
    // The steps are written out so that each stride is a constant.
    if SIZE > 16u {
        workgroupBarrier();
        v = radix4_step(thread, 4u, v);
    }
    if SIZE > 64u {
        workgroupBarrier();
        v = radix4_step(thread, 16u, v);
    }
    if SIZE > 256u {
        workgroupBarrier();
        v = radix4_step(thread, 64u, v);
    }
    if SIZE > 1024u {
        workgroupBarrier();
        v = radix4_step(thread, 256u, v);
    }
    // What is left needs no twiddles and no exchange: one 4-point transform, or two 2-point ones.
    const IS_POWER_OF_FOUR = countTrailingZeros(SIZE) % 2u == 0u;
    if IS_POWER_OF_FOUR {
        v = dft4_of_quad(v);
    } else {
        v = Quad(v[0] + v[2], v[1] + v[3], v[0] - v[2], v[1] - v[3]);
    }
    return Block(v, Quad(), Quad(), Quad());
}

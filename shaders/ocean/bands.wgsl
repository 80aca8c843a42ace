// The uniform that says which bins each cascade uses, and what the time is. The prelude gives SIZE.

// The square of bins from −max_bin to max_bin that one cascade uses.
struct Band {
    // The wavevector (rad/m) of bin (1, 0).
    unit_wavevector: vec2f,
    max_bin: i32,
    // Where its rows start among the rows of all cascades.
    first_row: i32,
}

struct Evolution {
    bands: array<Band, 8>,
    cascade_count: u32,
    // The time in ticks of 1/256 s. These are the whole ticks modulo 2³², the whole ticks rounded to a float, and the
    // fraction of a tick that is left.
    wrapped_ticks: u32,
    rounded_ticks: f32,
    tick_fraction: f32,
    // Whether the harmonics have a layer of Doppler shifts.
    has_current: u32,
    chop: f32,
}

@group(0) @binding(1) var<uniform> evolution: Evolution;

// The bin that an FFT keeps at this index. The upper half of the indices holds the negative bins.
fn bin_at(index: u32) -> i32 {
    return i32(index) - select(0, i32(SIZE), index >= SIZE / 2u);
}

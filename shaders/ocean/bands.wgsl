// Which bins each cascade uses, and the time.

// The square of bins from −reach to reach that one cascade uses.
struct Band {
    // The wavevector (rad/m) of bin (1, 0).
    wavevector: vec2f,
    reach: i32,
    // Where its rows start among all cascades' rows.
    first_row: i32,
}

struct Evolution {
    bands: array<Band, 8>,
    cascades: u32,
    // The time in ticks of 1/256 s: the whole ticks modulo 2³², the same unwrapped but rounded, and the fraction left.
    ticks: u32,
    rounded_ticks: f32,
    tick_fraction: f32,
    // Whether the harmonics have a layer of Doppler shifts.
    has_current: u32,
    chop: f32,
}

@group(0) @binding(1) var<uniform> evolution: Evolution;

// The bin that an FFT keeps at this index.
fn bin_at(index: u32) -> i32 {
    return i32(index) - select(0, i32(SIZE), index >= SIZE / 2u);
}

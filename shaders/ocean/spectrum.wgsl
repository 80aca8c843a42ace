// The sea's spectrum at the present time, for all eight real fields.
//
// Two real fields a and b share one complex transform as a + i·b, and two transforms make a pair:
//
//   half 0: (shift x + i·shift z, height + i·∂(shift x)/∂z)
//   half 1: (∂height/∂x + i·∂height/∂z, ∂(shift x)/∂x + i·∂(shift z)/∂z)

// Layer 0: the height's coefficient at the start of its period, and a quarter period on.
// Layer 1: turns a tick in units of 2⁻³², what that rounds away, shift over slope (m) at a chop of 1, and
//          1 / the B-spline's blur.
// Layer 2, with a current: the Doppler shift in turns a tick, split in the same way, and then plainly.
@group(0) @binding(2) var harmonics: texture_2d_array<u32>;

const TURNS_PER_UNIT = 1.0 / 4294967296.0;

// Cosine and sine to 10⁻⁶, where a GPU's own promise 5·10⁻⁴: Taylor series of the half angle, then doubled.
fn cos_sin(turns: f32) -> vec2f {
    let x = (turns - round(turns)) * 3.14159265359;
    let x2 = x * x;
    let high = vec2f(1.0 / 40320.0, 1.0 / 362880.0) - x2 * vec2f(1.0 / 3628800.0, 1.0 / 39916800.0);
    let middle = vec2f(1.0 / 24.0, 1.0 / 120.0) - x2 * (vec2f(1.0 / 720.0, 1.0 / 5040.0) - x2 * high);
    let h = (1.0 - x2 * (vec2f(1.0 / 2.0, 1.0 / 6.0) - x2 * middle)) * vec2f(1.0, x);
    return vec2f((h.x - h.y) * (h.x + h.y), 2.0 * h.x * h.y);
}

// An integer product wraps at a whole turn with no rounding, so the phase is as good after a year as at the start.
fn phase_turns(rate: u32, rounded_away: f32, turns_a_tick: f32) -> f32 {
    let at_the_tick = f32(rate * evolution.ticks) * TURNS_PER_UNIT + rounded_away * evolution.rounded_ticks;
    return at_the_tick + turns_a_tick * evolution.tick_fraction;
}

fn spectrum(cascade: u32, half: u32, bin: vec2i) -> vec4f {
    let band = evolution.bands[cascade];
    if any(abs(bin) > vec2i(band.reach)) {
        return vec4f();
    }
    let texel = bin + band.reach + vec2i(0, band.first_row);
    let swing = bitcast<vec4f>(textureLoad(harmonics, texel, 0, 0));
    let more = textureLoad(harmonics, texel, 1, 0);
    let phase = cos_sin(phase_turns(more.x, bitcast<f32>(more.y), f32(more.x) * TURNS_PER_UNIT));
    var height = swing.xy * phase.x + swing.zw * phase.y;
    if evolution.has_current != 0u {
        let doppler = textureLoad(harmonics, texel, 2, 0);
        let carried = cos_sin(phase_turns(doppler.x, bitcast<f32>(doppler.y), bitcast<f32>(doppler.z)));
        height = height * carried.x + vec2f(height.y, -height.x) * carried.y;
    }

    let k = band.wavevector * f32(bin.x) + vec2f(-band.wavevector.y, band.wavevector.x) * f32(bin.y);
    let sway = k * (evolution.chop * bitcast<f32>(more.z));
    // Displacement is read back through a cubic B-spline, so its blur is divided out here.
    let sharpen = bitcast<f32>(more.w);
    let displacements = vec4f(-sway.y * sharpen, sway.x * sharpen, sharpen, -k.y * sway.x);
    let derivatives = vec4f(-k.y, k.x, -k * sway);
    return times(select(displacements, derivatives, half == 1u), height);
}

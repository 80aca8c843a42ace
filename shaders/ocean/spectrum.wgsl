// Evolves the sea's spectrum to the present time, as in Tessendorf's method, for all eight real fields.
//
// Two real fields a and b share one complex transform as a + i·b. Two transforms make one half of the whole:
//
//   half 0: (shift x + i·shift z, height + i·∂(shift x)/∂z)
//   half 1: (∂height/∂x + i·∂height/∂z, ∂(shift x)/∂x + i·∂(shift z)/∂z)

// `gpu/ocean/harmonics.rs` has a struct for the texels of each array layer.
@group(0) @binding(2) var harmonics: texture_2d_array<u32>;

const COEFFICIENT_LAYER = 0;
const DISPERSION_LAYER = 1;
const DOPPLER_LAYER = 2;

const TURNS_PER_UNIT = 1.0 / 4294967296.0;

// The cosine and the sine of a phase, to 10⁻⁶. A GPU's own functions promise only 5·10⁻⁴. This sums the Taylor series
// of the half angle, and then doubles the angle.
fn cos_sin(turns: f32) -> vec2f {
    let x = (turns - round(turns)) * 3.14159265359;
    let x2 = x * x;
    let high_terms = vec2f(1.0 / 40320.0, 1.0 / 362880.0) - x2 * vec2f(1.0 / 3628800.0, 1.0 / 39916800.0);
    let middle_terms = vec2f(1.0 / 24.0, 1.0 / 120.0) - x2 * (vec2f(1.0 / 720.0, 1.0 / 5040.0) - x2 * high_terms);
    let half_angle = (1.0 - x2 * (vec2f(1.0 / 2.0, 1.0 / 6.0) - x2 * middle_terms)) * vec2f(1.0, x);
    return vec2f((half_angle.x - half_angle.y) * (half_angle.x + half_angle.y), 2.0 * half_angle.x * half_angle.y);
}

// The phase that a rate has reached by now. An integer product wraps at a whole turn with no rounding, so the phase is
// as precise after a year as at the start.
fn phase_turns(rate_fraction: u32, rate_remainder: f32, turns_per_tick: f32) -> f32 {
    let at_last_tick = f32(rate_fraction * evolution.wrapped_ticks) * TURNS_PER_UNIT
        + rate_remainder * evolution.rounded_ticks;
    return at_last_tick + turns_per_tick * evolution.tick_fraction;
}

// The Fourier coefficient of height in one bin, at the present time.
fn height_coefficient(texel: vec2i, rate_fraction: u32, rate_remainder: f32) -> vec2f {
    let coefficients = bitcast<vec4f>(textureLoad(harmonics, texel, COEFFICIENT_LAYER, 0));
    let phasor = cos_sin(phase_turns(rate_fraction, rate_remainder, f32(rate_fraction) * TURNS_PER_UNIT));
    var height = coefficients.xy * phasor.x + coefficients.zw * phasor.y;
    if evolution.has_current != 0u {
        let doppler = textureLoad(harmonics, texel, DOPPLER_LAYER, 0);
        let rotation = cos_sin(phase_turns(doppler.x, bitcast<f32>(doppler.y), bitcast<f32>(doppler.z)));
        height = height * rotation.x + vec2f(height.y, -height.x) * rotation.y;
    }
    return height;
}

// The two complex coefficients of one half, in one bin of one cascade.
fn spectrum(cascade: u32, half: u32, bin: vec2i) -> vec4f {
    let band = evolution.bands[cascade];
    if any(abs(bin) > vec2i(band.max_bin)) {
        return vec4f();
    }
    let texel = bin + band.max_bin + vec2i(0, band.first_row);
    let dispersion = textureLoad(harmonics, texel, DISPERSION_LAYER, 0);
    let height = height_coefficient(texel, dispersion.x, bitcast<f32>(dispersion.y));
    let shift_over_slope_m = bitcast<f32>(dispersion.z);
    // Displacement is read back through a cubic B-spline, so the spline's blur is divided out of it here.
    let prefilter = bitcast<f32>(dispersion.w);

    let unit = band.unit_wavevector;
    let k = unit * f32(bin.x) + vec2f(-unit.y, unit.x) * f32(bin.y);
    let shift_gain = k * (evolution.chop * shift_over_slope_m);
    // A derivative multiplies the height by i·k, and horizontal displacement multiplies it by i·shift_gain.
    let displacements = vec4f(-shift_gain.y * prefilter, shift_gain.x * prefilter, prefilter, -k.y * shift_gain.x);
    let derivatives = vec4f(-k.y, k.x, -k * shift_gain);
    return times(select(displacements, derivatives, half == 1u), height);
}

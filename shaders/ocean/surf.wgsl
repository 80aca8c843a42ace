// The surf layer: shapes the sum of the trains into peaked, leaning and broken waves, and adds the swash and the foam.
//
// The height is the twin of `water/surf/profile.rs`, and `water/exact/surf.rs` explains each step. `sea/surf.rs` gives
// the sources of these constants.

const OCEAN_BREAKER_INDEX = 0.73;
const OCEAN_MAX_HARMONIC = 0.6;
const OCEAN_INCIDENT_OVER_SETUP = 0.75 / 0.35;
const OCEAN_SWASH_SHARE = 0.7;
const OCEAN_ENVELOPE_MEAN = 1.253;
const OCEAN_ENVELOPE_DEVIATION = 0.655;
const OCEAN_SWASH_DEPTH_PER_SETUP = 2.5;
const OCEAN_SWASH_DEPTH_PER_INFRAGRAVITY = 0.8;
const OCEAN_TINY_M = vec3f(1e-9);

// The white water begins this far ahead of a broken wave's steepest point, in radians of phase. It is tuned by eye.
const OCEAN_ROLLER_LEAD_RAD = 0.65;

// The surf at one position. It is all zero where there is none.
struct OceanSurf {
    // What it adds to the height, and to ∂height/∂x and ∂height/∂z.
    height_m: f32,
    slope: vec2f,
    // The share of the water that its foam covers.
    foam: f32,
    // How much this is the tumbling front of a broken wave, from 0 to 1.
    breaking: f32,
    // The mean square of the slopes that the spacing averaged away.
    slope_variance: f32,
    // The wave's own height without the swash, and the amplitude that it would have if it did not break.
    wave_m: f32,
    unbroken_amplitude_m: f32,
    // That amplitude over the greatest that the depth allows. A wave breaks at about 1.
    steepness: f32,
    // How long ago the last wave's front passed, in periods.
    age: f32,
    // How far the wave has carried the water from where it lies at rest.
    excursion_m: vec2f,
    bed_slope: vec2f,
    // How high this wave's swash runs, and how high the highest do.
    swash_top_m: f32,
    run_up_m: f32,
}

fn ocean_probed_slope(probes: vec3f) -> vec2f {
    return (probes.yz - probes.x) / OCEAN_PROBE_STEP_M;
}

// The surf at a position. Waves that are too short for points `spacing_m` apart fade out.
fn ocean_surf(anchor: vec2i, position_m: vec2f, spacing_m: f32) -> OceanSurf {
    if !OCEAN_HAS_MAPS {
        return OceanSurf();
    }
    let sum = ocean_sum_trains(anchor, position_m);
    if sum.variance_m2.x <= 0.0 {
        return OceanSurf();
    }
    let deviation_m = sqrt(sum.variance_m2);
    let gain = sum.gain / sum.variance_m2;
    let skewness = sum.skewness / sum.variance_m2;
    let asymmetry = sum.asymmetry / sum.variance_m2;
    let wavenumber_rad_m = sum.wavenumber_rad_m.x / sum.variance_m2.x;
    let still_depth_m = ocean.tide_m - sum.bed_m / sum.variance_m2;

    let deepest_swash_m = OCEAN_SWASH_DEPTH_PER_SETUP * sum.setup_m + OCEAN_SWASH_DEPTH_PER_INFRAGRAVITY * sum.infragravity_m;
    let swash_share = 1.0 - smoothstep(vec3f(), deepest_swash_m + 1e-6, still_depth_m);
    let mean_depth_m = max(still_depth_m + swash_share * sum.setup_m, vec3f());
    let max_amplitude_m = 0.5 * OCEAN_BREAKER_INDEX * mean_depth_m;
    let envelope_m = max(sqrt(sum.real_m * sum.real_m + sum.imaginary_m * sum.imaginary_m), OCEAN_TINY_M);
    let scale = min(gain, max_amplitude_m / envelope_m);

    // A wave fades out as it goes from spanning four points to spanning two, and its harmonics before that.
    let waves_per_spacing = spacing_m * wavenumber_rad_m / OCEAN_TAU;
    let fade = saturate(2.0 - 4.0 * waves_per_spacing);
    let harmonic_fade = saturate(1.25 - 8.0 * waves_per_spacing);

    let shape = sqrt(skewness * skewness + asymmetry * asymmetry);
    let harmonic_per_m = harmonic_fade * min(scale / deviation_m, OCEAN_MAX_HARMONIC / max(shape * envelope_m, OCEAN_TINY_M));
    let harmonic_real = harmonic_per_m * (skewness * sum.real_m - asymmetry * sum.imaginary_m);
    let harmonic_imaginary = harmonic_per_m * (skewness * sum.imaginary_m + asymmetry * sum.real_m);
    let harmonic_squared = harmonic_real * harmonic_real + harmonic_imaginary * harmonic_imaginary;
    let numerator_m = sum.real_m * (1.0 - harmonic_real) - sum.imaginary_m * harmonic_imaginary;
    let wave_m = fade * scale * numerator_m * sqrt(1.0 - harmonic_squared) / (1.0 - 2.0 * harmonic_real + harmonic_squared);

    let incident_m = 0.25 * OCEAN_SWASH_SHARE * OCEAN_INCIDENT_OVER_SETUP * sum.setup_m / deviation_m;
    let group = (envelope_m / deviation_m - OCEAN_ENVELOPE_MEAN) / OCEAN_ENVELOPE_DEVIATION;
    let slow_swash_m = sum.setup_m + 0.25 * OCEAN_SWASH_SHARE * sum.infragravity_m * group;
    let height_m = wave_m + swash_share * (slow_swash_m + incident_m * sum.real_m);

    var surf = OceanSurf();
    surf.height_m = height_m.x;
    surf.slope = ocean_probed_slope(height_m);
    surf.slope_variance = (1.0 - fade * fade) * wavenumber_rad_m * wavenumber_rad_m * min(sum.variance_m2.x, max_amplitude_m.x);
    surf.wave_m = wave_m.x;
    surf.unbroken_amplitude_m = gain.x * envelope_m.x;
    surf.steepness = surf.unbroken_amplitude_m / max(max_amplitude_m.x, 1e-3);
    let front_rad = OCEAN_ROLLER_LEAD_RAD - atan2(asymmetry.x, skewness.x + 1e-9);
    surf.age = fract((front_rad - atan2(sum.imaginary_m.x, sum.real_m.x + 1e-20)) / OCEAN_TAU);
    // In linear theory the water is displaced by the slope over k·tanh(kh).
    let stiffness_per_m = wavenumber_rad_m * tanh(min(wavenumber_rad_m * mean_depth_m.x, 5.0));
    surf.excursion_m = scale.x * ocean_probed_slope(sum.real_m) / max(stiffness_per_m, 1e-3);
    surf.bed_slope = -ocean_probed_slope(still_depth_m);
    surf.swash_top_m = slow_swash_m.x + incident_m.x * envelope_m.x;
    surf.run_up_m = deepest_swash_m.x / 1.5;
    ocean_add_white_water(&surf, 1.0 - 1.0 / max(gain.x * gain.x, 1.0), waves_per_spacing);
    return surf;
}

// A broken wave is solid white at its front, and thins behind. What is left stays as lace wherever waves often break.
// It all follows from the waves' present phase, so it needs no history. The shapes are tuned by eye.
fn ocean_add_white_water(surf: ptr<function, OceanSurf>, breaking_share: f32, waves_per_spacing: f32) {
    const MEAN_TRAIL = 0.3;
    let age = (*surf).age;
    let is_large_enough = smoothstep(0.02, 0.2, (*surf).unbroken_amplitude_m);
    let broken = smoothstep(0.85, 1.15, (*surf).steepness) * is_large_enough;
    let front = smoothstep(0.0, 0.03 + waves_per_spacing, age);
    let trail = front * exp(-4.0 * max(age - 0.15, 0.0)) * (1.0 - smoothstep(0.6, 1.0, age));
    let fresh = broken * mix(trail, MEAN_TRAIL, smoothstep(0.15, 0.5, waves_per_spacing));
    let lace = 0.21 * sqrt(breaking_share) * is_large_enough;
    (*surf).foam = mix(lace, 1.0, fresh);
    (*surf).breaking = broken * front * (1.0 - smoothstep(0.13, 0.23, age));
}


//! Modes as the Fourier coefficients that an inverse FFT takes.
//!
//! A real surface needs a Hermitian spectrum, in which the coefficient of bin −k is the conjugate of bin k's. The two
//! waves that travel in opposite directions share an intrinsic frequency, so together they make one coefficient that
//! oscillates between two fixed values. This is Tessendorf's h₀(k)·e^(iωt) + h₀*(−k)·e^(−iωt), written with a cosine
//! and a sine. A current moves both waves alike, which rotates the coefficient at the rate of its Doppler shift.

use std::f64::consts::PI;

use glam::{DVec2, IVec2};
use num_complex::Complex64;

use super::Cascade;

/// The Fourier coefficient of height in one bin, as a function of time.
///
/// In metres it is (`cosine`·cos ωt + `sine`·sin ωt)·e^(−2πi·`doppler_hz`·t), where ω is the intrinsic frequency.
/// Multiplied by i·`shift_gain`, it is the coefficient of horizontal displacement.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Harmonic {
    pub bin: IVec2,
    pub intrinsic_hz: f64,
    pub doppler_hz: f64,
    pub shift_gain: DVec2,
    pub cosine: Complex64,
    pub sine: Complex64,
}

/// The index of a bin in the square of bins from −`max_bin` to `max_bin`, which is stored row by row.
pub(super) fn bin_index(bin: IVec2, max_bin: i32) -> usize {
    let side = 2 * max_bin + 1;
    ((bin.y + max_bin) * side + bin.x + max_bin) as usize
}

impl Cascade {
    /// The harmonics of the square of bins from −`max_bin` to `max_bin`, row by row. The middle one is the constant
    /// term, which raises the mean level by as much as `chop` lowers it.
    pub(crate) fn harmonics(&self, max_bin: i32, chop: f64) -> Vec<Harmonic> {
        let side = 2 * max_bin + 1;
        let empty = |index| Harmonic { bin: IVec2::new(index % side, index / side) - max_bin, ..Harmonic::default() };
        let mut harmonics: Vec<Harmonic> = (0..side * side).map(empty).collect();

        for mode in self.modes().iter().filter(|mode| mode.bin.abs().max_element() <= max_bin) {
            let cosine = Complex64::from_polar(0.5 * mode.amplitude_m, mode.phase_rad);
            let sine = -Complex64::I * cosine;
            // Half of the wave goes into its own bin, and the conjugate half into the opposite bin.
            for (sign, cosine, sine) in [(1, cosine, sine), (-1, cosine.conj(), sine.conj())] {
                let harmonic = &mut harmonics[bin_index(mode.bin * sign, max_bin)];
                harmonic.intrinsic_hz = mode.intrinsic_hz;
                harmonic.doppler_hz = mode.doppler_hz * f64::from(sign);
                harmonic.shift_gain = mode.shift_gain * f64::from(sign);
                harmonic.cosine += cosine;
                harmonic.sine += sine;
            }
            harmonics[bin_index(IVec2::ZERO, max_bin)].cosine += chop * mode.mean_level_drop_m();
        }
        harmonics
    }
}

/// The factor that moves a bin's waves by half a texel. An FFT's samples fall on the corners of a map's texels, and a
/// GPU expects them at the centres.
#[cfg(feature = "gpu")]
pub(crate) fn half_texel_shift(bin: IVec2, size: usize) -> Complex64 {
    Complex64::cis(PI * f64::from(bin.element_sum()) / size as f64)
}

/// The frequency response of cubic B-spline interpolation in a map of this size, which is sinc⁴ along each axis.
///
/// It is the share of a wave's amplitude that survives the interpolation. Dividing the spectrum by it beforehand
/// (prefiltering) makes the spline follow the true surface.
pub(crate) fn spline_response(bin: IVec2, size: usize) -> f64 {
    let angles = PI * bin.as_dvec2() / size as f64;
    angles.map(|angle| if angle == 0.0 { 1.0 } else { (angle.sin() / angle).powi(4) }).element_product()
}

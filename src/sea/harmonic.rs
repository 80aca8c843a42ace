//! Modes in the form that an inverse FFT takes.
//!
//! A real surface needs the coefficient of bin −k to be the conjugate of bin k's. The two waves that travel in
//! opposite directions share an intrinsic frequency, so together they make one coefficient that swings between two fixed
//! values. A current moves both waves alike, which turns that coefficient at the rate of its Doppler shift.

use std::f64::consts::PI;

use glam::{DVec2, IVec2};
use num_complex::Complex64;

use super::Cascade;

/// The Fourier coefficient of height in one bin, (`at_start`·cos ωt + `at_quarter`·sin ωt)·e^(−2πi·`doppler_hz`·t), in
/// metres. Multiplied by i·`sway` it is the sideways displacement's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Harmonic {
    pub bin: IVec2,
    pub intrinsic_hz: f64,
    pub doppler_hz: f64,
    pub sway: DVec2,
    pub at_start: Complex64,
    pub at_quarter: Complex64,
}

/// An FFT's samples fall on the corners of a map's texels. This factor moves a bin's waves to their centres.
#[cfg(feature = "gpu")]
pub(crate) fn to_centre(bin: IVec2, size: usize) -> Complex64 {
    Complex64::cis(PI * f64::from(bin.element_sum()) / size as f64)
}

impl Cascade {
    /// The highest bin in use along either axis.
    pub(crate) fn reach(&self) -> i32 {
        self.modes().iter().map(|mode| mode.bin.abs().max_element()).max().unwrap_or(0)
    }

    /// The harmonics of the square of bins from −`reach` to `reach`, row by row. The middle one is the constant that
    /// lifts the surface by as much as `chop` lowers it.
    pub(crate) fn harmonics(&self, reach: i32, chop: f64) -> Vec<Harmonic> {
        let side = 2 * reach + 1;
        let index = |bin: IVec2| ((bin.y + reach) * side + bin.x + reach) as usize;
        let empty = |i| Harmonic { bin: IVec2::new(i % side, i / side) - reach, ..Harmonic::default() };
        let mut harmonics: Vec<Harmonic> = (0..side * side).map(empty).collect();
        for mode in self.modes().iter().filter(|mode| mode.bin.abs().max_element() <= reach) {
            let start = Complex64::from_polar(0.5 * mode.amplitude_m, mode.phase_rad);
            let quarter = -Complex64::I * start;
            for (sign, start, quarter) in [(1, start, quarter), (-1, start.conj(), quarter.conj())] {
                let harmonic = &mut harmonics[index(mode.bin * sign)];
                harmonic.intrinsic_hz = mode.intrinsic_hz;
                harmonic.doppler_hz = mode.doppler_hz * f64::from(sign);
                harmonic.sway = mode.sway * f64::from(sign);
                harmonic.at_start += start;
                harmonic.at_quarter += quarter;
            }
            harmonics[index(IVec2::ZERO)].at_start += chop * mode.sag_m();
        }
        harmonics
    }
}

/// The share of a wave's amplitude that survives cubic B-spline interpolation in a map of this size: sinc⁴ on each axis.
/// Dividing the spectrum by it beforehand makes the spline pass through the true surface.
pub(crate) fn spline_response(bin: IVec2, size: usize) -> f64 {
    let angles = PI * bin.as_dvec2() / size as f64;
    angles.map(|angle| if angle == 0.0 { 1.0 } else { (angle.sin() / angle).powi(4) }).element_product()
}

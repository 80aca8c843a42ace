//! Evolves a cascade's harmonics in time, sixteen at once.

use std::f64::consts::TAU;

use fearless_simd::{Simd, f32x16, prelude::*};

use crate::sea::{CoefficientPack, Harmonic, LANES, spline_response};
use crate::water::simd_math::Complex16;

/// Sixteen [`Harmonic`]s as a structure of arrays, prefiltered for the B-spline.
#[derive(Clone, Default)]
pub(super) struct HarmonicPack {
    pub coefficients: CoefficientPack,
    intrinsic_hz: [f64; LANES],
    omega_rad_s: [f32; LANES],
    /// This is `None` if there is no current.
    doppler_hz: Option<Box<[f64; LANES]>>,
    pub shift_gain_x: [f32; LANES],
    pub shift_gain_z: [f32; LANES],
}

/// The Fourier coefficients of sixteen bins at one time.
pub(super) struct EvolvedPack<S: Simd> {
    pub height_m: Complex16<S>,
    /// The height's rate of change, as seen from the moving water.
    pub rate_m_s: Complex16<S>,
    /// The intrinsic angular frequency.
    pub omega_rad_s: f32x16<S>,
}

impl HarmonicPack {
    /// Packs up to sixteen harmonics, for a map of this size.
    pub fn new(harmonics: &[Harmonic], size: usize) -> Self {
        let mut pack = Self::default();
        for (lane, harmonic) in harmonics.iter().enumerate() {
            let response = spline_response(harmonic.bin, size);
            let CoefficientPack { cosine, sine } = &mut pack.coefficients;
            cosine.re[lane] = (harmonic.cosine.re / response) as f32;
            cosine.im[lane] = (harmonic.cosine.im / response) as f32;
            sine.re[lane] = (harmonic.sine.re / response) as f32;
            sine.im[lane] = (harmonic.sine.im / response) as f32;
            pack.shift_gain_x[lane] = harmonic.shift_gain.x as f32;
            pack.shift_gain_z[lane] = harmonic.shift_gain.y as f32;
            pack.intrinsic_hz[lane] = harmonic.intrinsic_hz;
            pack.omega_rad_s[lane] = (harmonic.intrinsic_hz * TAU) as f32;
            if harmonic.doppler_hz != 0.0 {
                pack.doppler_hz.get_or_insert_default()[lane] = harmonic.doppler_hz;
            }
        }
        pack
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, time_s: f64) -> EvolvedPack<S> {
        let mut cosine = Complex16::load(simd, &self.coefficients.cosine);
        let mut sine = Complex16::load(simd, &self.coefficients.sine);
        if let Some(doppler_hz) = &self.doppler_hz {
            let doppler = Complex16::phasor(simd, doppler_hz, time_s);
            cosine = cosine.times_conjugate(doppler);
            sine = sine.times_conjugate(doppler);
        }
        let Complex16 { re: cos, im: sin } = Complex16::phasor(simd, &self.intrinsic_hz, time_s);
        let omega_rad_s = f32x16::load_array_ref(simd, &self.omega_rad_s);
        let height_m =
            Complex16 { re: cosine.re.mul_add(cos, sine.re * sin), im: cosine.im.mul_add(cos, sine.im * sin) };
        let per_radian_m =
            Complex16 { re: sine.re.mul_sub(cos, cosine.re * sin), im: sine.im.mul_sub(cos, cosine.im * sin) };
        EvolvedPack { height_m, rate_m_s: per_radian_m.scaled(omega_rad_s), omega_rad_s }
    }
}

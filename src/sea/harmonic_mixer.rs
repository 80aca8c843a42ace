//! Recomputes a cascade's harmonics while the weather changes.
//!
//! Each wave keeps its phase, and its variance is a mix of its variances in the weather's stages. The result is that of
//! [`Cascade::harmonics`], but it is needed on every tick of a change. So the data is stored as a structure of arrays,
//! sixteen bins at a time, for the compiler to vectorise.

use glam::IVec2;
use num_complex::Complex64;

use super::harmonic::bin_index;
use super::{Cascade, Shares};

/// How many bins are handled together, as one *pack*.
pub(crate) const LANES: usize = 16;

/// Sixteen complex numbers, with their real and imaginary parts apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ComplexLanes {
    pub re: [f32; LANES],
    pub im: [f32; LANES],
}

/// The two coefficients of sixteen [`Harmonic`](super::Harmonic)s.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CoefficientPack {
    pub cosine: ComplexLanes,
    pub sine: ComplexLanes,
}

/// Each bin holds two waves. These are the indices of its own wave, and of the conjugate of the opposite bin's.
const OWN: usize = 0;
const OPPOSITE: usize = 1;

/// What one cascade needs to give its harmonics in any mix of the weather's stages.
#[derive(Clone, Debug)]
pub(crate) struct HarmonicMixer {
    /// For each pack, the coefficients that its two waves would have with a variance of 1 m².
    phasors: Vec<[ComplexLanes; 2]>,
    /// For each stage and then each pack, the variances of its two waves.
    variances_m2: Vec<Vec<[[f32; LANES]; 2]>>,
    /// For each stage, the constant term at a chop of 1.
    mean_levels_m: Vec<f64>,
    /// The index of bin (0, 0), which holds the constant term.
    constant_index: usize,
}

impl HarmonicMixer {
    /// Prepares the bins of [`Cascade::harmonics`], each multiplied by its `gain`. Returns `None` if the weather is
    /// steady.
    pub fn new(cascade: &Cascade, max_bin: i32, gain: impl Fn(IVec2) -> Complex64) -> Option<Self> {
        let stage_count = cascade.stages().len();
        if stage_count <= 1 {
            return None;
        }
        let pack_count = (2 * max_bin as usize + 1).pow(2).div_ceil(LANES);
        let mut mixer = Self {
            phasors: vec![Default::default(); pack_count],
            variances_m2: vec![vec![Default::default(); pack_count]; stage_count],
            mean_levels_m: vec![0.0; stage_count],
            constant_index: bin_index(IVec2::ZERO, max_bin),
        };
        let is_held = |bin: IVec2| bin.abs().max_element() <= max_bin;

        for mode in cascade.modes().iter().filter(|mode| is_held(mode.bin)) {
            for (wave, bin, phase_rad) in [(OWN, mode.bin, mode.phase_rad), (OPPOSITE, -mode.bin, -mode.phase_rad)] {
                let phasor = gain(bin) * Complex64::from_polar(0.5_f64.sqrt(), phase_rad);
                let index = bin_index(bin, max_bin);
                let lanes = &mut mixer.phasors[index / LANES][wave];
                lanes.re[index % LANES] = phasor.re as f32;
                lanes.im[index % LANES] = phasor.im as f32;
            }
        }
        for stage in cascade.stages() {
            for (mode, variance_m2) in cascade.modes_in_stage(stage).filter(|(mode, _)| is_held(mode.bin)) {
                for (wave, bin) in [(OWN, mode.bin), (OPPOSITE, -mode.bin)] {
                    let index = bin_index(bin, max_bin);
                    mixer.variances_m2[stage][index / LANES][wave][index % LANES] = variance_m2 as f32;
                    mixer.mean_levels_m[stage] += 0.5 * variance_m2 * mode.strain_gain_per_m();
                }
            }
        }
        Some(mixer)
    }

    /// The coefficients of every pack, in a mix of the stages.
    #[inline(always)]
    pub fn coefficients(&self, shares: &Shares, chop: f64) -> impl Iterator<Item = CoefficientPack> {
        self.phasors.iter().enumerate().map(move |(pack, [own, opposite])| {
            let mut mixed_m2 = [[0.0_f32; LANES]; 2];
            for (stage, share) in shares.iter() {
                let variances_m2 = self.variances_m2[stage][pack].as_flattened();
                for (sum_m2, variance_m2) in mixed_m2.as_flattened_mut().iter_mut().zip(variances_m2) {
                    *sum_m2 += share as f32 * variance_m2;
                }
            }

            let CoefficientPack { mut cosine, mut sine } = CoefficientPack::default();
            for (lane, (own_m2, opposite_m2)) in mixed_m2[OWN].iter().zip(&mixed_m2[OPPOSITE]).enumerate() {
                let (own_rms_m, opposite_rms_m) = (own_m2.sqrt(), opposite_m2.sqrt());
                cosine.re[lane] = own_rms_m * own.re[lane] + opposite_rms_m * opposite.re[lane];
                cosine.im[lane] = own_rms_m * own.im[lane] + opposite_rms_m * opposite.im[lane];
                sine.re[lane] = own_rms_m * own.im[lane] - opposite_rms_m * opposite.im[lane];
                sine.im[lane] = opposite_rms_m * opposite.re[lane] - own_rms_m * own.re[lane];
            }
            if pack == self.constant_index / LANES {
                let mean_level_m = chop * shares.mix(|stage| self.mean_levels_m[stage]);
                cosine.re[self.constant_index % LANES] = mean_level_m as f32;
            }
            CoefficientPack { cosine, sine }
        })
    }
}

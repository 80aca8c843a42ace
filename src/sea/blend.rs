//! A cascade's harmonics while the weather changes, eight at a time.

use glam::IVec2;
use num_complex::Complex64;

use super::Cascade;
use super::weather::Shares;

pub(crate) const LANES: usize = 8;
type Lanes = [f32; LANES];

/// Each bin holds two waves: its own, and the conjugate of the opposite bin's.
#[derive(Clone, Debug)]
pub(crate) struct Blend {
    /// The real and imaginary parts of the first wave's coefficient for a variance of 1 m², and then the second's.
    phasors: Vec<[Lanes; 4]>,
    /// For each stage, the two waves' variances.
    variances_m2: Vec<Vec<[Lanes; 2]>>,
    /// For each stage, the constant term at a chop of 1; and where that is.
    lifts_m: Vec<f64>,
    middle: usize,
}

impl Blend {
    /// For the bins of [`Cascade::harmonics`], each multiplied by `gain`. A steady cascade needs none.
    pub fn new(cascade: &Cascade, reach: i32, gain: impl Fn(IVec2) -> Complex64) -> Option<Self> {
        let stages = Some(cascade.stages()).filter(|it| it.len() > 1)?;
        let (side, bins) = (2 * reach + 1, (2 * reach as usize + 1).pow(2));
        let mut blend = Self {
            phasors: vec![Default::default(); bins.div_ceil(LANES)],
            variances_m2: vec![vec![Default::default(); bins.div_ceil(LANES)]; stages.len()],
            lifts_m: vec![0.0; stages.len()],
            middle: bins / 2,
        };
        let places = |bin: IVec2| {
            let held = [bin, -bin].into_iter().enumerate().filter(|it| it.1.abs().max_element() <= reach);
            held.map(|(wave, bin)| (wave, bin, ((bin.y + reach) * side + bin.x + reach) as usize))
        };
        for mode in cascade.modes() {
            for (wave, bin, index) in places(mode.bin) {
                let phasor = gain(bin) * Complex64::from_polar(0.5_f64.sqrt(), [1.0, -1.0][wave] * mode.phase_rad);
                blend.phasors[index / LANES][2 * wave][index % LANES] = phasor.re as f32;
                blend.phasors[index / LANES][2 * wave + 1][index % LANES] = phasor.im as f32;
            }
        }
        for stage in stages {
            for (mode, variance_m2) in cascade.in_stage(stage) {
                for (wave, _, index) in places(mode.bin) {
                    blend.variances_m2[stage][index / LANES][wave][index % LANES] = variance_m2 as f32;
                    blend.lifts_m[stage] += 0.5 * variance_m2 * mode.wavevector_rad_m.dot(mode.sway);
                }
            }
        }
        Some(blend)
    }

    /// The real and imaginary parts of each harmonic's `at_start`, and then of its `at_quarter`.
    #[inline(always)]
    pub fn swings(&self, shares: &Shares, chop: f64) -> impl Iterator<Item = [Lanes; 4]> {
        self.phasors.iter().enumerate().map(move |(pack, [own_re, own_im, other_re, other_im])| {
            let mut mixed_m2 = [[0.0_f32; LANES]; 2];
            for (stage, share) in shares.iter() {
                let pairs = mixed_m2.as_flattened_mut().iter_mut().zip(self.variances_m2[stage][pack].as_flattened());
                pairs.for_each(|(sum, variance_m2)| *sum += share as f32 * variance_m2);
            }
            let mut swings = [[0.0; LANES]; 4];
            for lane in 0..LANES {
                let (own, other) = (mixed_m2[0][lane].sqrt(), mixed_m2[1][lane].sqrt());
                swings[0][lane] = own * own_re[lane] + other * other_re[lane];
                swings[1][lane] = own * own_im[lane] + other * other_im[lane];
                swings[2][lane] = own * own_im[lane] - other * other_im[lane];
                swings[3][lane] = other * other_re[lane] - own * own_re[lane];
            }
            if pack == self.middle / LANES {
                swings[0][self.middle % LANES] = (chop * shares.mix(|stage| self.lifts_m[stage])) as f32;
            }
            swings
        })
    }
}

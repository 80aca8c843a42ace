//! The most chop that a sea can take.
//!
//! Chop squeezes the surface toward the crests. Where the squeeze, or *strain*, passes 1 the surface folds over itself
//! and has more than one height. A regular wave does so at a known amplitude: Gerstner's cusp. The strain of irregular
//! waves is Gaussian, so they always fold somewhere, and their limit keeps that rare. The limits were set by measuring
//! the evaluators against each other over many seas.

use std::f64::consts::PI;

use glam::DVec2;

use super::{Cascade, Mode, Shares};

/// The RMS strain that the highest irregular seas may have.
const STRAIN_LIMIT: f64 = 0.32;
/// A lower sea may have this much more, over the square root of its Hs in metres, because its folds are small.
const EXTRA_STRAIN_IN_LOW_SEAS: f64 = 0.2;
/// In shallow water it is the highest waves that fold, not the ripples on them, so the limit is lower by up to this share.
const LESS_IN_SHALLOW_WATER: f64 = 0.25;
/// A regular wave stops short of its cusp by its amplitude over this. The tip of a cusp is slow to find, and the error
/// there grows with the wave.
const CUSP_MARGIN_M: f64 = 250.0;

/// Strain is worked out along this many directions, over half a turn.
const DIRECTIONS: usize = 24;
type ByDirection = [f64; DIRECTIONS];

/// The strains of one stage of the weather at a chop of 1. They are squares, so they mix as the waves' energies do.
#[derive(Clone, Debug)]
struct Stage {
    /// Of the irregular waves together.
    variance_m2: f64,
    /// Their mean square slope and divergence, which are equal in deep water.
    slope_and_divergence: DVec2,
    mean_square_strain: ByDirection,
    /// Of each regular wave, at its crest and with its margin.
    squared_crest_strains: Vec<ByDirection>,
}

/// How near a sea's surface is to folding, in any mix of its weather.
#[derive(Clone, Debug)]
pub(crate) struct ChopLimit {
    stages: Vec<Stage>,
}

impl ChopLimit {
    pub fn new(cascades: &[Cascade], stages: usize) -> Self {
        let directions = std::array::from_fn(|index| DVec2::from_angle(PI * index as f64 / DIRECTIONS as f64));
        Self { stages: (0..stages).map(|stage| Stage::new(cascades, stage, &directions)).collect() }
    }

    /// The sea's strain at a chop of 1, as a share of its limit. One over this is the most chop that it can take.
    pub fn share_per_chop(&self, shares: &Shares) -> f64 {
        let limit = self.irregular_limit(shares);
        let along = |direction: usize| {
            let crest =
                |wave: usize| shares.mix(|stage| self.stages[stage].squared_crest_strains[wave][direction]).sqrt();
            let regular: f64 = (0..self.stages[0].squared_crest_strains.len()).map(crest).sum();
            regular + self.rms_strain(shares, direction) / limit
        };
        (0..DIRECTIONS).map(along).fold(0.0, f64::max)
    }

    /// The irregular waves' RMS strain at a chop of 1, along the direction in which it is greatest.
    pub fn greatest_rms_strain(&self, shares: &Shares) -> f64 {
        (0..DIRECTIONS).map(|direction| self.rms_strain(shares, direction)).fold(0.0, f64::max)
    }

    fn irregular_limit(&self, shares: &Shares) -> f64 {
        let hs_m = 4.0 * shares.mix(|stage| self.stages[stage].variance_m2).sqrt();
        let [slope, divergence] = shares.mix(|stage| self.stages[stage].slope_and_divergence).into();
        let shallowness = 1.0 - slope / divergence.max(f64::MIN_POSITIVE);
        (STRAIN_LIMIT + EXTRA_STRAIN_IN_LOW_SEAS / hs_m.sqrt()) * (1.0 - LESS_IN_SHALLOW_WATER * shallowness)
    }

    fn rms_strain(&self, shares: &Shares, direction: usize) -> f64 {
        shares.mix(|stage| self.stages[stage].mean_square_strain[direction]).sqrt()
    }
}

impl Stage {
    fn new(cascades: &[Cascade], stage: usize, directions: &[DVec2; DIRECTIONS]) -> Self {
        let strains_per_m =
            |mode: &Mode| directions.map(|along| mode.wavevector_rad_m.dot(along) * mode.sway.dot(along));
        let mut sums = Self {
            variance_m2: 0.0,
            slope_and_divergence: DVec2::ZERO,
            mean_square_strain: [0.0; DIRECTIONS],
            squared_crest_strains: Vec::new(),
        };
        for cascade in cascades {
            for (mode, variance_m2) in cascade.in_stage(stage) {
                if cascade.is_regular() {
                    let amplitude_m = (2.0 * variance_m2).sqrt();
                    let with_margin_m = amplitude_m * (1.0 + amplitude_m / CUSP_MARGIN_M);
                    sums.squared_crest_strains.push(strains_per_m(mode).map(|per_m| (per_m * with_margin_m).powi(2)));
                } else {
                    let slope = variance_m2 * mode.wavevector_rad_m.length_squared();
                    sums.variance_m2 += variance_m2;
                    sums.slope_and_divergence += slope * DVec2::new(1.0, mode.sway.length_squared());
                    for (sum, per_m) in sums.mean_square_strain.iter_mut().zip(strains_per_m(mode)) {
                        *sum += variance_m2 * per_m * per_m;
                    }
                }
            }
        }
        sums
    }
}

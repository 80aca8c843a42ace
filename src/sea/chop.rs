//! The greatest choppiness that a sea can take before its surface folds.
//!
//! Chop moves water horizontally toward the crests, which compresses the surface there. Where that compression, the
//! *strain*, passes 1, the surface folds over itself and has more than one height. A regular wave does so at a known
//! amplitude, the cusp of Gerstner's wave. The strain of irregular waves is Gaussian, so they always fold somewhere,
//! and their limit keeps that rare. The limits were tuned by measuring the evaluators against each other in many seas.

use std::f64::consts::PI;

use glam::DVec2;

use super::{Cascade, Mode, Shares};

/// The RMS strain that the highest irregular seas may have.
const MAX_RMS_STRAIN: f64 = 0.32;

/// A lower sea may have this much more, over the square root of its Hs in metres, because its folds are small.
const EXTRA_STRAIN_IN_LOW_SEAS: f64 = 0.2;

/// In shallow water the highest waves fold, and not just the ripples on them, so the limit falls by up to this share.
const SHALLOW_WATER_REDUCTION: f64 = 0.25;

/// A regular wave stops short of its cusp by the share that its amplitude is of this length. The tip of a cusp is slow
/// to find, and the error there grows with the wave.
const CUSP_MARGIN_M: f64 = 250.0;

/// Strain is worked out along this many directions, which cover half a turn.
const DIRECTIONS: usize = 24;
type ByDirection = [f64; DIRECTIONS];

/// Says how near a sea's surface is to folding, in any mix of its weather's stages.
#[derive(Clone, Debug)]
pub(crate) struct ChopLimit {
    stages: Vec<StageStrain>,
}

/// The strains of one stage of the weather at a chop of 1. They are squares, so they mix as the waves' energies do.
#[derive(Clone, Debug, Default)]
struct StageStrain {
    /// The variance of the irregular waves together.
    variance_m2: f64,
    /// Their mean square slope.
    mean_square_slope: f64,
    /// The mean square divergence of their horizontal displacement. In deep water it equals the mean square slope.
    mean_square_divergence: f64,
    /// Their mean square strain along each direction.
    mean_square_strain: ByDirection,
    /// For each regular wave, the square of the strain at its crest, with its margin.
    squared_crest_strains: Vec<ByDirection>,
}

impl ChopLimit {
    pub fn new(cascades: &[Cascade], stage_count: usize) -> Self {
        let directions = std::array::from_fn(|index| DVec2::from_angle(PI * index as f64 / DIRECTIONS as f64));
        Self { stages: (0..stage_count).map(|stage| StageStrain::new(cascades, stage, &directions)).collect() }
    }

    /// The sea's strain at a chop of 1, as a share of its limit. The reciprocal is the greatest chop that it can take.
    pub fn share_per_chop(&self, shares: &Shares) -> f64 {
        let irregular_limit = self.max_irregular_strain(shares);
        let share_along =
            |direction| self.regular_strain(shares, direction) + self.rms_strain(shares, direction) / irregular_limit;
        (0..DIRECTIONS).map(share_along).fold(0.0, f64::max)
    }

    /// The irregular waves' RMS strain at a chop of 1, along the direction in which it is greatest.
    pub fn greatest_rms_strain(&self, shares: &Shares) -> f64 {
        (0..DIRECTIONS).map(|direction| self.rms_strain(shares, direction)).fold(0.0, f64::max)
    }

    /// The greatest RMS strain that the irregular waves may have.
    fn max_irregular_strain(&self, shares: &Shares) -> f64 {
        let hs_m = 4.0 * shares.mix(|stage| self.stages[stage].variance_m2).sqrt();
        let slope = shares.mix(|stage| self.stages[stage].mean_square_slope);
        let divergence = shares.mix(|stage| self.stages[stage].mean_square_divergence);
        let shallowness = 1.0 - slope / divergence.max(f64::MIN_POSITIVE);
        (MAX_RMS_STRAIN + EXTRA_STRAIN_IN_LOW_SEAS / hs_m.sqrt()) * (1.0 - SHALLOW_WATER_REDUCTION * shallowness)
    }

    /// The irregular waves' RMS strain along one direction.
    fn rms_strain(&self, shares: &Shares, direction: usize) -> f64 {
        shares.mix(|stage| self.stages[stage].mean_square_strain[direction]).sqrt()
    }

    /// The strain along one direction at a place where the crests of all the regular waves meet.
    fn regular_strain(&self, shares: &Shares, direction: usize) -> f64 {
        let wave_count = self.stages[0].squared_crest_strains.len();
        let squared = |wave: usize| shares.mix(|stage| self.stages[stage].squared_crest_strains[wave][direction]);
        (0..wave_count).map(|wave| squared(wave).sqrt()).sum()
    }
}

impl StageStrain {
    fn new(cascades: &[Cascade], stage: usize, directions: &[DVec2; DIRECTIONS]) -> Self {
        let mut sums = Self::default();
        for cascade in cascades {
            for (mode, variance_m2) in cascade.modes_in_stage(stage) {
                let strains_per_m = directions.map(|axis| mode.wavevector_rad_m.dot(axis) * mode.shift_gain.dot(axis));
                if cascade.is_regular() {
                    sums.add_regular_wave(variance_m2, strains_per_m);
                } else {
                    sums.add_irregular_wave(mode, variance_m2, strains_per_m);
                }
            }
        }
        sums
    }

    fn add_regular_wave(&mut self, variance_m2: f64, strains_per_m: ByDirection) {
        let amplitude_m = (2.0 * variance_m2).sqrt();
        let with_margin_m = amplitude_m * (1.0 + amplitude_m / CUSP_MARGIN_M);
        self.squared_crest_strains.push(strains_per_m.map(|per_m| (per_m * with_margin_m).powi(2)));
    }

    fn add_irregular_wave(&mut self, mode: &Mode, variance_m2: f64, strains_per_m: ByDirection) {
        let mean_square_slope = variance_m2 * mode.wavevector_rad_m.length_squared();
        self.variance_m2 += variance_m2;
        self.mean_square_slope += mean_square_slope;
        self.mean_square_divergence += mean_square_slope * mode.shift_gain.length_squared();
        for (sum, per_m) in self.mean_square_strain.iter_mut().zip(strains_per_m) {
            *sum += variance_m2 * per_m * per_m;
        }
    }
}

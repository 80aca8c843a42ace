//! Chooses the wave trains that stand for the long waves of the open sea.
//!
//! The trains have equal energies. The spectrum is cut into groups by frequency, and each train of a group takes one
//! quantile of that group's directions. Over all the groups, every quantile is used once. So the trains keep the sea's
//! mean direction and its spread, and a swell that crosses a wind sea keeps its own direction.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};

use crate::sea::{Conditions, OpenSea, OpenWave, TRAINS, hashed_phase, split_mix_64};
use crate::{Depth, Dispersion};

/// The trains stand for the waves in this many of a shelter's classes, which is all that are over 5 m long.
pub(super) const TRAIN_CLASSES: usize = 2;
/// A sea whose long waves have less variance than this, which is an Hs of 4 mm, gets no surf.
const MIN_VARIANCE_M2: f64 = 1e-6;
const TRAINS_PER_GROUP: usize = 4;
/// Each mode is spread over its bin as this many samples, so that no two trains get the same frequency.
const SAMPLES_PER_MODE: u64 = 4;
/// A JONSWAP spectrum has about this share of its energy below its peak frequency.
const ENERGY_BELOW_PEAK: f64 = 0.3;
/// The open sea is never taken to be shallower than this at low water.
const MIN_OPEN_DEPTH_M: f64 = 0.1;

/// One long-crested wave, as it is in the open sea.
#[derive(Clone, Copy)]
pub(super) struct Train {
    pub wavevector_rad_m: DVec2,
    /// Its frequency at a fixed place, and as seen from the moving water.
    pub frequency_hz: f64,
    pub intrinsic_hz: f64,
    /// Its phase at the world's origin at time zero.
    pub phase_rad: f64,
    pub variance_m2: f64,
    pub shelter_class: usize,
    /// Whether it is a regular wave of the open sea, with which it is then in phase.
    pub is_regular: bool,
}

pub(super) struct Trains {
    /// There are at most [`TRAINS`].
    pub all: Vec<Train>,
    /// The open sea's dispersion at this level of the tide.
    pub dispersion: Dispersion,
    /// The open sea's variance in each class that the trains stand for, and the trains' own.
    pub open_variances_m2: [f32; TRAIN_CLASSES],
    pub own_variances_m2: [f32; TRAIN_CLASSES],
    /// The length that waves of the peak period have in deep water.
    pub deep_wavelength_m: f32,
    /// The share of the energy that is in regular waves.
    pub regular_share: f32,
}

/// A part of the spectrum.
#[derive(Clone, Copy)]
struct Sample {
    wavevector_rad_m: DVec2,
    wavenumber_rad_m: f64,
    variance_m2: f64,
    shelter_class: usize,
}

impl Trains {
    /// Returns `None` if the sea has no long waves.
    pub fn new(conditions: &Conditions) -> Option<Self> {
        let sea = &*conditions.open_sea;
        let long_waves = || sea.waves.iter().filter(|wave| wave.shelter_class < TRAIN_CLASSES);
        let mut open_variances_m2 = [0.0; TRAIN_CLASSES];
        for wave in long_waves() {
            open_variances_m2[wave.shelter_class] += wave.mode.variance_m2();
        }
        let variance_m2: f64 = open_variances_m2.iter().sum();
        if variance_m2 < MIN_VARIANCE_M2 {
            return None;
        }

        let (regular, irregular): (Vec<&OpenWave>, Vec<&OpenWave>) =
            long_waves().partition(|wave| wave.bin_width_rad_m == 0.0);
        let mut all: Vec<Train> = regular.into_iter().map(regular_train).collect();
        let regular_variance_m2: f64 = all.iter().map(|train| train.variance_m2).sum();
        let groups = (TRAINS - all.len()) / TRAINS_PER_GROUP;
        all.extend(irregular_trains(sea, &irregular, groups, seed(conditions), conditions.level_index % 2));
        all.sort_by(|first, second| first.intrinsic_hz.total_cmp(&second.intrinsic_hz));

        let peak = quantile(&all, |train| train.variance_m2, ENERGY_BELOW_PEAK);
        let mut own_variances_m2 = [0.0; TRAIN_CLASSES];
        for train in &all {
            own_variances_m2[train.shelter_class] += train.variance_m2 as f32;
        }
        let depth = match sea.dispersion.depth {
            Depth::Metres(depth_m) => Depth::Metres((depth_m + conditions.tide_m).max(MIN_OPEN_DEPTH_M)),
            Depth::Deep => Depth::Deep,
        };
        Some(Self {
            dispersion: Dispersion { depth, ..sea.dispersion },
            open_variances_m2: open_variances_m2.map(|variance_m2| variance_m2 as f32),
            own_variances_m2,
            deep_wavelength_m: (sea.dispersion.gravity_m_s2 / (TAU * peak.intrinsic_hz.powi(2))) as f32,
            regular_share: (regular_variance_m2 / variance_m2) as f32,
            all,
        })
    }

    /// The significant height of the trains together, in the open sea.
    pub fn hs_m(&self) -> f32 {
        4.0 * self.open_variances_m2.iter().sum::<f32>().sqrt()
    }

    /// The depth of the open sea.
    pub fn open_depth_m(&self) -> f32 {
        match self.dispersion.depth {
            Depth::Metres(depth_m) => depth_m as f32,
            Depth::Deep => f32::INFINITY,
        }
    }
}

/// Two bakes that are mixed must have unrelated trains, so the seed depends on the waves and on the level. The figures
/// are rounded, so that machines whose last bits differ still agree.
fn seed(conditions: &Conditions) -> u64 {
    let (mut variance_m2, mut moment_m) = (0.0, DVec2::ZERO);
    for OpenWave { mode, .. } in &conditions.open_sea.waves {
        variance_m2 += mode.variance_m2();
        moment_m += mode.variance_m2() * mode.wavevector_rad_m;
    }
    let mean_wavevector_rad_m = moment_m / variance_m2;
    let figures = [variance_m2.sqrt(), mean_wavevector_rad_m.x, mean_wavevector_rad_m.y, conditions.tide_m];
    // The factor is irrational, so that no round setting lies on the boundary between two integers.
    let rounded = figures.map(|figure| (figure * 1e5 * std::f64::consts::E).round() as i64 as u64);
    rounded.into_iter().fold(conditions.open_sea.seed, |hash, figure| split_mix_64(hash) ^ figure)
}

fn regular_train(wave: &OpenWave) -> Train {
    Train {
        wavevector_rad_m: wave.mode.wavevector_rad_m,
        frequency_hz: wave.mode.frequency_hz,
        intrinsic_hz: wave.mode.intrinsic_hz,
        phase_rad: wave.mode.phase_rad,
        variance_m2: wave.mode.variance_m2(),
        shelter_class: wave.shelter_class,
        is_regular: true,
    }
}

/// The trains of the two `parity`s interleave in frequency and differ in direction. Neighbouring levels of the tide are
/// mixed for hours, and trains that were nearly alike would add up or cancel for as long.
fn irregular_trains(sea: &OpenSea, waves: &[&OpenWave], groups: usize, seed: u64, parity: usize) -> Vec<Train> {
    let samples = samples_by_wavenumber(waves, seed);
    let variance_m2: f64 = samples.iter().map(|sample| sample.variance_m2).sum();
    if samples.is_empty() {
        return Vec::new();
    }
    let count = groups * TRAINS_PER_GROUP;
    let random = |train: usize, draw: i32| hashed_phase(seed, train as u64, IVec2::splat(draw)) / TAU;
    let mut trains = Vec::new();
    for group in 0..groups {
        let directions = Directions::new(&samples, group as f64 / groups as f64, (group + 1) as f64 / groups as f64);
        // The offsets go 0, n − 1, 1, n − 2 and so on, so each two groups that are alike have a true mean direction.
        let offset = if group % 2 == 0 { group / 2 } else { groups - 1 - group / 2 };
        for member in 0..TRAINS_PER_GROUP {
            let index = group * TRAINS_PER_GROUP + member;
            // Two frequencies that nearly meet would beat for hours, so each keeps to one part of its stratum.
            let within_stratum = [0.35, 0.65][parity] + 0.3 * (random(index, 0) - 0.5);
            let energy_below = (index as f64 + within_stratum) / count as f64;
            let Sample { wavenumber_rad_m, shelter_class, .. } =
                quantile(&samples, |sample| sample.variance_m2, energy_below);
            // This order keeps the direction from following the frequency.
            let stratum = ([1, 3, 0, 2][member] + group / 2 + 2 * parity) % TRAINS_PER_GROUP;
            let direction = directions.quantile(((stratum * groups + offset) as f64 + 0.5) / count as f64);

            let wavevector_rad_m = wavenumber_rad_m * direction;
            let intrinsic_hz = sea.dispersion.angular_frequency(wavenumber_rad_m) / TAU;
            let free_hz = intrinsic_hz + wavevector_rad_m.dot(sea.current_m_s) / TAU;
            trains.push(Train {
                wavevector_rad_m,
                frequency_hz: sea.loop_s.map_or(free_hz, |loop_s| (free_hz * loop_s).round().max(1.0) / loop_s),
                intrinsic_hz,
                phase_rad: TAU * random(index, 1),
                variance_m2: variance_m2 / count as f64,
                shelter_class,
                is_regular: false,
            });
        }
    }
    trains
}

fn samples_by_wavenumber(waves: &[&OpenWave], seed: u64) -> Vec<Sample> {
    let mut samples = Vec::new();
    for wave in waves {
        for sample in 0..SAMPLES_PER_MODE {
            // Only the wavenumber is spread, so that a long-crested sea stays so.
            let jitter = (sample as f64 + hashed_phase(seed, sample, wave.mode.bin) / TAU) / SAMPLES_PER_MODE as f64;
            let wavevector_rad_m = wave.mode.wavevector_rad_m;
            samples.push(Sample {
                wavevector_rad_m,
                wavenumber_rad_m: wavevector_rad_m.length() + (jitter - 0.5) * wave.bin_width_rad_m,
                variance_m2: wave.mode.variance_m2() / SAMPLES_PER_MODE as f64,
                shelter_class: wave.shelter_class,
            });
        }
    }
    samples.sort_by(|first, second| first.wavenumber_rad_m.total_cmp(&second.wavenumber_rad_m));
    samples
}

/// The directions of one group of frequencies.
struct Directions {
    mean: DVec2,
    /// Each sample's angle from the mean, with its variance, in order of angle.
    offsets: Vec<(f64, f64)>,
}

impl Directions {
    /// Takes the samples between two shares of the energy.
    fn new(samples: &[Sample], from: f64, to: f64) -> Self {
        let total_m2: f64 = samples.iter().map(|sample| sample.variance_m2).sum();
        let mut members = Vec::new();
        let mut below_m2 = 0.0;
        for sample in samples {
            let within_m2 = (below_m2 + sample.variance_m2).min(to * total_m2) - below_m2.max(from * total_m2);
            if within_m2 > 0.0 {
                members.push((sample.wavevector_rad_m.normalize(), within_m2));
            }
            below_m2 += sample.variance_m2;
        }
        let mean = members.iter().map(|&(direction, variance_m2)| direction * variance_m2).sum::<DVec2>();
        let mean = mean.normalize_or(DVec2::X);
        let mut offsets: Vec<_> =
            members.into_iter().map(|(direction, variance_m2)| (mean.angle_to(direction), variance_m2)).collect();
        offsets.sort_by(|(first_rad, _), (second_rad, _)| first_rad.total_cmp(second_rad));
        Self { mean, offsets }
    }

    fn quantile(&self, share: f64) -> DVec2 {
        let (offset_rad, _) = quantile(&self.offsets, |&(_, variance_m2)| variance_m2, share);
        DVec2::from_angle(offset_rad).rotate(self.mean)
    }
}

/// The item that has this share of the total weight before it. There must be at least one.
fn quantile<T: Copy>(items: &[T], weight: impl Fn(&T) -> f64, share: f64) -> T {
    let mut left = share * items.iter().map(&weight).sum::<f64>();
    for item in items {
        left -= weight(item);
        if left < 0.0 {
            return *item;
        }
    }
    items[items.len() - 1]
}

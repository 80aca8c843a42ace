//! Mixes steady sea states as time passes.
//!
//! A sea with n changes of weather has n + 1 steady *stages*. At any time it is a mix of a few of them, in which each
//! wave keeps its phase and has the weighted mean of its energies. The mix is a function of time alone, so any time can
//! be asked for directly.

use std::f64::consts::{PI, TAU};
use std::iter::Sum;
use std::ops::{Mul, Range};
use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec4, Vec4};

use super::chop::ChopLimit;
use super::nearshore::{Conditions, LazyNearshore, Nearshore, OpenSea};
use super::{Cascade, MixedShelter, SeaSettings, Transition, WaterLevel};

/// The most stages in a mix, which is one more than the changes that may be under way together.
pub(crate) const MAX_MIXED_STAGES: usize = 4;

/// Each stage in a mix may be between two levels of the tide.
pub(crate) const MAX_MIXED_BAKES: usize = 2 * MAX_MIXED_STAGES;

/// A mix of the weather's stages: the index and the share of each, from the latest stage back. The shares add up to 1,
/// and unused places have a share of zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shares([(usize, f64); MAX_MIXED_STAGES]);

impl Shares {
    /// The mix that is one stage alone.
    pub fn only(stage: usize) -> Self {
        let mut shares = Self::default();
        shares.0[0] = (stage, 1.0);
        shares
    }

    /// Each stage in the mix, with its share.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.0.iter().copied().take_while(|&(_, share)| share > 0.0)
    }

    /// The weighted mean of a value that each stage has.
    pub fn mix<T: Mul<f64, Output = T> + Sum>(&self, value_in_stage: impl Fn(usize) -> T) -> T {
        self.iter().map(|(stage, share)| value_in_stage(stage) * share).sum()
    }
}

/// The wind and the wave energy of one stage, or of a mix of stages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Climate {
    /// The speed of the wind that raises the waves.
    pub wind_m_s: f64,
    /// The bearing that this wind blows toward. It is within half a turn of the previous stage's, so that a mix turns
    /// the short way round.
    pub downwind_rad: f64,
    /// The velocity (x, z) of the air that pushes on hulls and sails.
    pub air_m_s: DVec2,
    /// The variance of height in each of a shelter's four classes of wave.
    pub variance_m2: DVec4,
    /// The sum over the waves of variance times wavenumber.
    pub wavenumber_moment_m: f64,
}

impl Climate {
    fn of_stage(stage: usize, settings: &SeaSettings, cascades: &[Cascade], previous_downwind_rad: f64) -> Self {
        let (mut variance_m2, mut wavenumber_moment_m) = (DVec4::ZERO, 0.0);
        for cascade in cascades {
            for (mode, mode_variance_m2) in cascade.modes_in_stage(stage) {
                variance_m2[cascade.shelter_weight()] += mode_variance_m2;
                wavenumber_moment_m += mode_variance_m2 * mode.wavevector_rad_m.length();
            }
        }
        let wind = settings.wind();
        let turn_plus_half_rad = (wind.direction.to_angle() - previous_downwind_rad + PI).rem_euclid(TAU);
        Self {
            wind_m_s: wind.speed_m_s,
            downwind_rad: previous_downwind_rad + turn_plus_half_rad - PI,
            air_m_s: settings.air_m_s.unwrap_or(wind.direction * wind.speed_m_s),
            variance_m2,
            wavenumber_moment_m,
        }
    }

    /// The mean wavenumber (rad/m), weighted by variance. It is zero in a calm.
    pub fn mean_wavenumber_rad_m(&self) -> f64 {
        self.wavenumber_moment_m / self.variance_m2.element_sum().max(f64::MIN_POSITIVE)
    }
}

/// The schedule of a sea's stages and of its tide, and what each stage has besides its waves.
#[derive(Clone, Debug)]
pub(crate) struct Weather {
    /// Transition n leads into stage n + 1.
    transitions: Vec<Transition>,
    climates: Vec<Climate>,
    requested_chop: f64,
    pub chop_limit: ChopLimit,
    pub level: WaterLevel,
    /// The bake of each stage at each baked level. It is empty if the sea has no shelter.
    bakes: Vec<Vec<Arc<LazyNearshore>>>,
}

/// The bakes that make up the shelter and the surf at one time.
#[derive(Clone, Debug, Default)]
pub(crate) struct NearshoreMix(pub ArrayVec<MixedBake, MAX_MIXED_BAKES>);

#[derive(Clone, Debug)]
pub(crate) struct MixedBake {
    pub nearshore: Arc<Nearshore>,
    /// Its share of the surf's energy. The trains of different bakes are unrelated, so it is their energies that add.
    pub energy_share: f64,
    /// Its share of each of the shelter's weights.
    pub weight_shares: Vec4,
}

impl NearshoreMix {
    pub fn shelter(&self) -> MixedShelter {
        MixedShelter::new(self.0.iter().map(|bake| (bake.nearshore.weights.clone(), bake.weight_shares)))
    }
}

impl Weather {
    pub(super) fn new(settings: &SeaSettings, stages: &[SeaSettings], cascades: &[Cascade]) -> Self {
        let mut climates: Vec<Climate> = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let previous_downwind_rad = climates.last().map_or(0.0, |previous| previous.downwind_rad);
            climates.push(Climate::of_stage(index, stage, cascades, previous_downwind_rad));
        }
        let level = WaterLevel::new(settings);
        let bakes_of_stage = |(stage, settings): (usize, &SeaSettings)| {
            let shelter = settings.shelter.as_ref()?;
            let open_sea = Arc::new(OpenSea::new(settings, cascades, stage));
            let bake_at = |(level_index, level_m): (usize, f64)| {
                let (open_sea, shelter) = (open_sea.clone(), shelter.clone());
                let (tide_m, level_step_m) = (level_m - level.mean_m, level.step_m());
                let to_high_water_m = level.amplitude_m() - tide_m;
                LazyNearshore::shared(Conditions {
                    open_sea,
                    shelter,
                    level_m,
                    level_index,
                    tide_m,
                    to_high_water_m,
                    level_step_m,
                })
            };
            Some(level.baked_levels_m().enumerate().map(bake_at).collect())
        };
        Self {
            bakes: stages.iter().enumerate().filter_map(bakes_of_stage).collect(),
            level,
            transitions: settings.weather.iter().map(|change| change.transition).collect(),
            climates,
            requested_chop: settings.chop,
            chop_limit: ChopLimit::new(cascades, stages.len()),
        }
    }

    /// The indices of the stages.
    pub fn stages(&self) -> Range<usize> {
        0..self.climates.len()
    }

    /// The mix of stages at a time. Each change blends from whatever the changes before it have made.
    pub fn shares(&self, time_s: f64) -> Shares {
        let latest_first = self.stages().rev().map(|stage| (stage, self.progress_into(stage, time_s)));
        let begun = latest_first.filter(|&(_, progress)| progress > 0.0);
        let (mut shares, mut remaining) = (Shares::default(), 1.0);
        for (slot, (stage, progress)) in shares.0.iter_mut().zip(begun) {
            *slot = (stage, remaining * progress);
            remaining *= 1.0 - progress;
        }
        shares
    }

    /// How far the change into a stage has got, from 0 to 1. The first stage has always been there.
    fn progress_into(&self, stage: usize, time_s: f64) -> f64 {
        match stage.checked_sub(1).map(|index| self.transitions[index]) {
            Some(transition) if time_s < transition.end_s() => transition.progress(time_s),
            _ => 1.0,
        }
    }

    pub fn climate(&self, shares: &Shares) -> Climate {
        let by_stage = &self.climates;
        Climate {
            wind_m_s: shares.mix(|stage| by_stage[stage].wind_m_s),
            downwind_rad: shares.mix(|stage| by_stage[stage].downwind_rad),
            air_m_s: shares.mix(|stage| by_stage[stage].air_m_s),
            variance_m2: shares.mix(|stage| by_stage[stage].variance_m2),
            wavenumber_moment_m: shares.mix(|stage| by_stage[stage].wavenumber_moment_m),
        }
    }

    /// The chop that was asked for, or as much as this mix can take.
    pub fn chop(&self, shares: &Shares) -> f64 {
        self.requested_chop.min(self.chop_limit.share_per_chop(shares).recip())
    }

    /// The shelter and the surf in a mix of stages, at a level of the water. It bakes whatever has not been baked.
    ///
    /// A stage's shelter counts for as much as its waves do. So a storm is kept out of a harbour from the moment that it
    /// begins.
    pub fn nearshore(&self, shares: &Shares, level_m: f64) -> NearshoreMix {
        /// Added to every variance, so that a calm does not divide by zero.
        const MIN_VARIANCE_M2: f64 = 1e-12;
        let mut mix = NearshoreMix::default();
        for (stage, bake, energy_share) in self.bakes_in(*shares, level_m) {
            let mixed_m2 = self.climate(shares).variance_m2 + MIN_VARIANCE_M2;
            let relative_variance = (self.climates[stage].variance_m2 + MIN_VARIANCE_M2) / mixed_m2;
            let weight_shares = (energy_share * relative_variance).as_vec4();
            let nearshore = bake.get(&mut |_| ());
            // Two stages with the same waves have the same bake, which must not be added to itself out of phase.
            match mix.0.iter_mut().find(|other| Arc::ptr_eq(&other.nearshore, nearshore)) {
                Some(same) => {
                    same.energy_share += energy_share;
                    same.weight_shares += weight_shares;
                }
                None => mix.0.push(MixedBake { nearshore: nearshore.clone(), energy_share, weight_shares }),
            }
        }
        mix
    }

    /// Each bake in a mix, with its stage and its share.
    fn bakes_in(&self, shares: Shares, level_m: f64) -> impl Iterator<Item = (usize, &Arc<LazyNearshore>, f64)> {
        let sheltered_stages = shares.0.into_iter().filter(|&(_, share)| share > 0.0 && !self.bakes.is_empty());
        sheltered_stages.flat_map(move |(stage, stage_share)| {
            let levels = self.level.shares(level_m);
            levels.map(move |(level, level_share)| (stage, &self.bakes[stage][level], stage_share * level_share))
        })
    }

    /// The bakes that a span of time needs and that have not been made, in the order in which they are needed.
    pub(super) fn missing_bakes(&self, span_s: Range<f64>) -> Vec<&Arc<LazyNearshore>> {
        /// The tide is looked at every second, or this many times in a longer span, which meets every baked level.
        const MAX_STEPS: f64 = 2000.0;
        if self.bakes.iter().flatten().all(|bake| bake.is_baked()) {
            return Vec::new();
        }
        let duration_s = span_s.end - span_s.start;
        let steps = duration_s.ceil().clamp(1.0, MAX_STEPS);
        let evenly_spaced_s = (0..=steps as u32).map(|step| span_s.start + duration_s * f64::from(step) / steps);
        let changes_s = self.transitions.iter().map(|transition| transition.start_s + 0.5 * transition.duration_s);
        let mut times_s: Vec<f64> = evenly_spaced_s.chain(changes_s.filter(|time_s| span_s.contains(time_s))).collect();
        times_s.sort_by(f64::total_cmp);

        let mut missing: Vec<&Arc<LazyNearshore>> = Vec::new();
        for time_s in times_s {
            for (_, bake, _) in self.bakes_in(self.shares(time_s), self.level.at(time_s).level_m) {
                if !bake.is_baked() && !missing.iter().any(|other| Arc::ptr_eq(other, bake)) {
                    missing.push(bake);
                }
            }
        }
        missing
    }
}

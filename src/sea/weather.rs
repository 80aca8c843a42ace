//! Changes from one sea state to another.
//!
//! A sea with n changes has n + 1 *stages*. At any time it is a mix of a few of them: each wave keeps its phase, and
//! its energy is the mix of its energies. That is a function of time alone.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::iter::Sum;
use std::ops::Mul;

use glam::{DVec2, DVec4, FloatExt, Vec4};

use super::chop::ChopLimit;
use super::lee::Lee;
use super::{Cascade, Measured, SeaSettings, Shelter, Waves};
use crate::Result;
use crate::error::{check, check_time, require};

/// The most stages in a mix: one more than the changes that may be under way together.
pub(crate) const MOST_AT_ONCE: usize = 4;

/// When a change happens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// On the sea's clock.
    pub start_s: f64,
    /// From 0.1 s up.
    pub duration_s: f64,
}

impl Transition {
    /// One that begins at this time and takes this long.
    pub fn new(start_s: f64, duration_s: f64) -> Self {
        Self { start_s, duration_s }
    }

    /// How far it has got, from 0 to 1. Even its square root, which a wave's height follows, starts and ends gently.
    pub fn progress(self, time_s: f64) -> f64 {
        let share = (time_s - self.start_s).smoothstep(0.0, self.duration_s);
        (FRAC_PI_2 * share).sin().powi(2)
    }

    pub(super) fn end_s(self) -> f64 {
        self.start_s + self.duration_s
    }

    /// Passes if these can be one sea's or one sky's.
    pub(crate) fn check_all(transitions: impl Iterator<Item = Self>) -> Result<()> {
        let all: Vec<Self> = transitions.collect();
        check("the number of changes of weather", all.len() as f64, 0.0..=32.0)?;
        for (index, transition) in all.iter().enumerate() {
            check_time(transition.start_s)?;
            check("a change's duration (s)", transition.duration_s, 0.1..=1e9)?;
            require(
                all[..=index].is_sorted_by_key(|it| it.start_s),
                "put changes of weather in order of their starts",
            )?;
            let under_way = all[..=index].iter().filter(|it| it.end_s() > transition.start_s).count();
            require(under_way < MOST_AT_ONCE, "at most 3 changes of weather can be under way at once; start it later")?;
        }
        Ok(())
    }
}

/// A change to another sea state. If an earlier change is still under way, this one takes over from it smoothly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// When it happens.
    pub transition: Transition,
    /// As [`SeaSettings::waves`], afterward.
    pub waves: Waves,
    /// As [`SeaSettings::swells`].
    pub swells: Vec<Waves>,
    /// As [`SeaSettings::measured`].
    pub measured: Option<Measured>,
    /// As [`SeaSettings::air_m_s`].
    pub air_m_s: Option<DVec2>,
    /// A new shelter, on the same chart as the sea's. With `None` it stays as it was.
    pub shelter: Option<Shelter>,
}

impl Change {
    /// To the waves, swells, air and shelter of another sea. Its other settings cannot change smoothly, and are left out.
    pub fn new(transition: Transition, to: &SeaSettings) -> Self {
        let SeaSettings { waves, swells, measured, air_m_s, shelter, .. } = to.clone();
        Self { transition, waves, swells, measured, air_m_s, shelter }
    }
}

/// The stages that are being mixed, and the share of each. The shares add up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shares([(usize, f64); MOST_AT_ONCE]);

impl Shares {
    pub fn only(stage: usize) -> Self {
        let mut shares = Self::default();
        shares.0[0] = (stage, 1.0);
        shares
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.0.iter().copied().take_while(|it| it.1 > 0.0)
    }

    pub fn mix<T: Mul<f64, Output = T> + Sum>(&self, of_stage: impl Fn(usize) -> T) -> T {
        self.iter().map(|(stage, share)| of_stage(stage) * share).sum()
    }
}

/// The figures of one stage, or of a mix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Climate {
    pub wind_m_s: f64,
    /// The bearing that the wind blows toward. It is within half a turn of the last stage's.
    pub downwind_rad: f64,
    pub air_m_s: DVec2,
    /// In each of a shelter's four classes of wave.
    pub variance_m2: DVec4,
    /// The variance, with each wave's times its wavenumber.
    pub wavenumber_moment_m: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Weather {
    transitions: Vec<Transition>,
    climates: Vec<Climate>,
    wanted_chop: f64,
    pub chop_limit: ChopLimit,
    pub shelters: Vec<Option<Shelter>>,
}

impl Weather {
    pub(super) fn new(settings: &SeaSettings, stages: &[SeaSettings], cascades: &[Cascade]) -> Self {
        let mut climates: Vec<Climate> = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let (wind_m_s, downwind) = stage.wind();
            let before_rad = climates.last().map_or(0.0, |it| it.downwind_rad);
            let mut climate = Climate {
                wind_m_s,
                downwind_rad: before_rad + (downwind.to_angle() - before_rad + PI).rem_euclid(TAU) - PI,
                air_m_s: stage.air_m_s.unwrap_or(downwind * wind_m_s),
                variance_m2: DVec4::ZERO,
                wavenumber_moment_m: 0.0,
            };
            for cascade in cascades {
                for (mode, variance_m2) in cascade.in_stage(index) {
                    climate.variance_m2[cascade.shelter_weight()] += variance_m2;
                    climate.wavenumber_moment_m += variance_m2 * mode.wavevector_rad_m.length();
                }
            }
            climates.push(climate);
        }
        let transitions = settings.weather.iter().map(|change| change.transition).collect();
        let shelters = stages.iter().map(|stage| stage.shelter.clone()).collect();
        let chop_limit = ChopLimit::new(cascades, stages.len());
        Self { transitions, climates, wanted_chop: settings.chop, chop_limit, shelters }
    }

    pub fn stages(&self) -> std::ops::Range<usize> {
        0..self.climates.len()
    }

    /// Each change takes its progress from whatever the changes before it have made.
    pub fn shares(&self, time_s: f64) -> Shares {
        let progress = self.transitions.iter().map(|it| if time_s < it.end_s() { it.progress(time_s) } else { 1.0 });
        let (mut shares, mut left) = (Shares::default(), 1.0);
        let latest_first = self.stages().rev().zip(progress.rev().chain([1.0])).filter(|it| it.1 > 0.0);
        for (slot, (stage, progress)) in shares.0.iter_mut().zip(latest_first) {
            *slot = (stage, left * progress);
            left *= 1.0 - progress;
        }
        shares
    }

    pub fn climate(&self, shares: &Shares) -> Climate {
        let all = &self.climates;
        Climate {
            wind_m_s: shares.mix(|it| all[it].wind_m_s),
            downwind_rad: shares.mix(|it| all[it].downwind_rad),
            air_m_s: shares.mix(|it| all[it].air_m_s),
            variance_m2: shares.mix(|it| all[it].variance_m2),
            wavenumber_moment_m: shares.mix(|it| all[it].wavenumber_moment_m),
        }
    }

    /// The chop that was asked for, or as much as the mix can take.
    pub fn chop(&self, shares: &Shares) -> f64 {
        self.wanted_chop.min(self.chop_limit.share_per_chop(shares).recip())
    }

    /// How much each stage's shelter counts: as much as its waves do. So a storm is kept out of the shallows from the
    /// moment that it begins.
    pub fn shelter_shares(&self, shares: &Shares) -> impl Iterator<Item = (usize, Vec4)> {
        const FLAT_M2: f64 = 1e-12;
        let total_m2 = self.climate(shares).variance_m2 + FLAT_M2;
        let of_stage = move |stage: usize| (self.climates[stage].variance_m2 + FLAT_M2) / total_m2;
        shares.iter().map(move |(stage, share)| (stage, (share * of_stage(stage)).as_vec4()))
    }

    pub fn lee(&self, shares: &Shares) -> Lee {
        let mut maps = self.shelter_shares(shares).filter_map(|(stage, it)| Some((self.shelters[stage].clone()?, it)));
        Lee(std::array::from_fn(|_| maps.next()))
    }
}

//! The still water level: a constant mean, and the harmonic constituents of a tide about it.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;

use super::SeaSettings;
use crate::Result;
use crate::error::{check, check_time, require};

const MAX_CONSTITUENTS: usize = 8;
const MAX_TOTAL_AMPLITUDE_M: f64 = 10.0;
const MAX_LEVEL_M: f64 = 10_000.0;

/// A coast is baked at levels that are at most this far apart, unless that would take more steps than the limit.
const MAX_LEVEL_STEP_M: f64 = 0.5;
const MAX_LEVEL_STEPS: f64 = 16.0;

/// One harmonic constituent of the tide, which raises the water by amplitude · cos(2π·(t − high water) / period).
///
/// ```
/// use deepswell::{SeaSettings, Tide};
///
/// let settings = SeaSettings::default().with_level(0.5).with_tide(Tide::new(2.0, 600.0));
/// assert_eq!(settings.level_at_m(300.0), -1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "tidal constituent")]
pub struct Tide {
    /// Half the range from low water to high water. A sea's amplitudes add up to at most 10 m.
    pub amplitude_m: f64,
    /// The time from one high water to the next, from 30 s up.
    pub period_s: f64,
    /// A time of high water, on the sea's clock.
    pub high_water_s: f64,
}

impl Tide {
    /// The period of the principal lunar tide, M2, which is 12 hours and 25 minutes.
    pub const SEMIDIURNAL_PERIOD_S: f64 = 44_714.16;

    /// Makes a tide that is high at time zero.
    pub fn new(amplitude_m: f64, period_s: f64) -> Self {
        Self { amplitude_m, period_s, high_water_s: 0.0 }
    }

    /// Sets a time of high water.
    #[must_use]
    pub fn with_high_water_at(self, high_water_s: f64) -> Self {
        Self { high_water_s, ..self }
    }

    fn peak_rise_m_s(self) -> f64 {
        self.amplitude_m * TAU / self.period_s
    }
}

/// The still water at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StillWater {
    pub level_m: f64,
    pub rise_m_s: f64,
    /// The rise over its greatest value, from −1 at the strongest ebb to 1 at the strongest flood.
    pub flood: f64,
}

/// The still water level as a function of time.
#[derive(Clone, Debug)]
pub(crate) struct WaterLevel {
    pub mean_m: f64,
    tides: ArrayVec<Tide, MAX_CONSTITUENTS>,
}

impl WaterLevel {
    pub fn new(settings: &SeaSettings) -> Self {
        Self { mean_m: settings.level_m, tides: settings.tides.iter().copied().take(MAX_CONSTITUENTS).collect() }
    }

    pub fn check(settings: &SeaSettings) -> Result<()> {
        check("the water's level (m)", settings.level_m, -MAX_LEVEL_M..=MAX_LEVEL_M)?;
        check("the number of tides", settings.tides.len() as f64, 0.0..=MAX_CONSTITUENTS as f64)?;
        for tide in &settings.tides {
            check("a tide's amplitude (m)", tide.amplitude_m, 0.0..=MAX_TOTAL_AMPLITUDE_M)?;
            check("a tide's period (s)", tide.period_s, 30.0..=1e9)?;
            check_time(tide.high_water_s)?;
            let cycles_in_loop = settings.loop_s.map_or(0.0, |loop_s| loop_s / tide.period_s);
            require(
                (cycles_in_loop - cycles_in_loop.round()).abs() < 1e-9,
                "a sea that loops needs a whole number of tides in its loop; change the tide's period",
            )?;
        }
        check("the sum of the tides' amplitudes (m)", Self::new(settings).amplitude_m(), 0.0..=MAX_TOTAL_AMPLITUDE_M)
    }

    pub fn at(&self, time_s: f64) -> StillWater {
        let (mut level_m, mut rise_m_s, mut peak_rise_m_s) = (self.mean_m, 0.0, f64::MIN_POSITIVE);
        for tide in &self.tides {
            let (sin, cos) = (TAU * ((time_s - tide.high_water_s) / tide.period_s).fract()).sin_cos();
            level_m += tide.amplitude_m * cos;
            rise_m_s -= tide.peak_rise_m_s() * sin;
            peak_rise_m_s += tide.peak_rise_m_s();
        }
        StillWater { level_m, rise_m_s, flood: rise_m_s / peak_rise_m_s }
    }

    /// The farthest that the level strays from its mean.
    pub fn amplitude_m(&self) -> f64 {
        self.tides.iter().map(|tide| tide.amplitude_m).sum()
    }

    fn steps(&self) -> f64 {
        (2.0 * self.amplitude_m() / MAX_LEVEL_STEP_M).ceil().min(MAX_LEVEL_STEPS)
    }

    /// The height between one baked level and the next. It is zero with no tide.
    pub fn step_m(&self) -> f64 {
        2.0 * self.amplitude_m() / self.steps().max(1.0)
    }

    /// The levels at which a coast is baked, from low water to high water.
    pub fn baked_levels_m(&self) -> impl Iterator<Item = f64> {
        let low_water_m = self.mean_m - self.amplitude_m();
        (0..=self.steps() as u32).map(move |step| low_water_m + f64::from(step) * self.step_m())
    }

    /// The indices of the one or two baked levels round a level, each with its share.
    pub fn shares(&self, level_m: f64) -> impl Iterator<Item = (usize, f64)> + use<> {
        let above_low_water_m = level_m - self.mean_m + self.amplitude_m();
        let place = (above_low_water_m / self.step_m().max(f64::MIN_POSITIVE)).clamp(0.0, self.steps());
        let (lower, fraction) = (place as usize, place.fract());
        [(lower, 1.0 - fraction), (lower + 1, fraction)].into_iter().filter(|&(_, share)| share > 0.0)
    }
}

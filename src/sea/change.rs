//! The description of a change from one sea state to another. `weather.rs` carries the changes out.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, FloatExt};

use super::weather::MAX_MIXED_STAGES;
use super::{Measured, SeaSettings, Shelter, Waves};
use crate::Result;
use crate::error::{check, check_time, require};

const MAX_CHANGES: usize = 32;

/// The span of time over which a change of weather happens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Transition {
    /// When the change begins, on the sea's clock.
    pub start_s: f64,
    /// How long the change takes, from 0.1 s up.
    pub duration_s: f64,
}

impl Transition {
    /// Makes a transition that begins at this time and takes this long.
    pub fn new(start_s: f64, duration_s: f64) -> Self {
        Self { start_s, duration_s }
    }

    /// How far the change has got at a time, from 0 to 1.
    ///
    /// A wave's energy follows this easing curve, and its height follows the square root. Both start and end gently.
    pub fn progress(self, time_s: f64) -> f64 {
        let eased = (time_s - self.start_s).smoothstep(0.0, self.duration_s);
        (FRAC_PI_2 * eased).sin().powi(2)
    }

    pub(super) fn end_s(self) -> f64 {
        self.start_s + self.duration_s
    }

    /// Passes if one sea, or one sky, can have all these transitions.
    pub(crate) fn check_all(transitions: impl Iterator<Item = Self>) -> Result<()> {
        let all: Vec<Self> = transitions.collect();
        check("the number of changes of weather", all.len() as f64, 0.0..=MAX_CHANGES as f64)?;
        for (index, transition) in all.iter().enumerate() {
            check_time(transition.start_s)?;
            check("a change's duration (s)", transition.duration_s, 0.1..=1e9)?;
            let started = &all[..=index];
            let is_in_order = started.is_sorted_by_key(|earlier| earlier.start_s);
            require(is_in_order, "put changes of weather in order of their starts")?;
            let under_way = started.iter().filter(|earlier| earlier.end_s() > transition.start_s).count();
            require(
                under_way < MAX_MIXED_STAGES,
                "at most 3 changes of weather can be under way at once; start it later",
            )?;
        }
        Ok(())
    }
}

/// A change of weather, which blends the sea into another sea state.
///
/// If an earlier change is still under way, this one takes over from it smoothly.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "weather")]
pub struct Change {
    /// When the change happens.
    pub transition: Transition,
    /// The value of [`SeaSettings::waves`] afterward.
    pub waves: Waves,
    /// The value of [`SeaSettings::swells`] afterward.
    pub swells: Vec<Waves>,
    /// The value of [`SeaSettings::measured`] afterward.
    pub measured: Option<Measured>,
    /// The value of [`SeaSettings::air_m_s`] afterward.
    pub air_m_s: Option<DVec2>,
    /// A new shelter, on the same chart as the sea's. With `None` the shelter stays as it was.
    pub shelter: Option<Shelter>,
}

impl Change {
    /// Makes a change to the waves, swells, air and shelter of another sea. That sea's other settings cannot change
    /// smoothly, and are left out.
    pub fn new(transition: Transition, to: &SeaSettings) -> Self {
        let SeaSettings { waves, swells, measured, air_m_s, shelter, .. } = to.clone();
        Self { transition, waves, swells, measured, air_m_s, shelter }
    }
}

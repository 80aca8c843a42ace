//! Winches, which haul in and pay out lines.

use glam::DVec3;

use super::Ship;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::{FittingName, Result, Rope};

/// A line is on a winch if it is made fast within this fraction of the ship's length of it.
const REACH_OVER_LENGTH: f64 = 0.02;

/// A winch. It works any line that is made fast at its position, to the length of an [`Order`](crate::Order::Length).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Winch {
    /// The name by which it takes orders.
    pub name: FittingName,
    /// The point at which its line leaves the ship.
    pub position_m: DVec3,
    /// How fast it winds with no load.
    pub speed_m_s: f64,
    /// The tension at which it stalls. Its brake holds any load.
    pub pull_n: f64,
}

impl Winch {
    /// Creates a winch with this speed and this greatest pull.
    pub fn new(position_m: DVec3, speed_m_s: f64, pull_n: f64) -> Self {
        Self { name: FittingName::default(), position_m, speed_m_s, pull_n }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a winch's speed (m/s)", self.speed_m_s, 1e-3..=100.0)?;
        check("a winch's pull (N)", self.pull_n, 1e-3..=1e12)
    }
}

impl Ship {
    /// Returns a rope after `seconds` on the winch at this point of the ship, or unchanged if there is none. A `World`
    /// does this for its own lines, and a host with its own physics calls it once a tick.
    pub fn wind(&self, rope: Rope, cleat_m: DVec3, tension_n: f64, seconds: f64) -> Rope {
        let reach_m = REACH_OVER_LENGTH * self.hull().size_m().x;
        let mut winches = self.settings.winches.iter().zip(&self.state.actuators.line_lengths_m);
        let Some((winch, &Some(ordered_m))) = winches.find(|(winch, _)| winch.position_m.distance(cleat_m) <= reach_m)
        else {
            return rope;
        };
        // It hauls ever slower as the load nears its pull. A load or a time that is not a number moves nothing.
        let paying_m = (winch.speed_m_s * seconds).max(0.0);
        let hauling_m = paying_m * (1.0 - tension_n.abs() / winch.pull_n).max(0.0);
        let length_m = rope.length_m + (ordered_m - rope.length_m).max(-hauling_m).min(paying_m);
        // The same rope is stiffer when there is less of it.
        Rope { length_m, stiffness_n_m: rope.stiffness_n_m * rope.length_m / length_m, ..rope }
    }
}

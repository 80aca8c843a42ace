//! A ship's control inputs.

use crate::Result;
use crate::error::check;

/// A ship's control inputs, each of which works every fitting of its kind.
///
/// The fittings follow at their own rates. [`Ship::order`](crate::Ship::order) works one by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "input", alias = "orders")]
pub struct Controls {
    /// The propellers' revolutions, from −1 (full astern) to 1 (full ahead).
    pub throttle: f64,
    /// The steering, from −1 (hard to port) to 1 (hard to starboard).
    pub helm: f64,
    /// The fraction of the canvas that is set, from 0 to 1. The crew trims it.
    pub sail: f64,
    /// Whether the anchor is down.
    pub anchor: bool,
    /// How hard the pumps are worked, from 0 to 1.
    pub pump: f64,
    /// The tunnel thrusters' revolutions, from −1 (pushing to port) to 1 (pushing to starboard).
    pub thruster: f64,
    /// The hydroplanes, from −1 (full rise) to 1 (full dive).
    pub dive: f64,
    /// The ballast pumps, from −1 (emptying the tanks at full rate) to 1 (filling them).
    pub ballast: f64,
}

impl Controls {
    /// Sets the throttle.
    #[must_use]
    pub fn with_throttle(self, throttle: f64) -> Self {
        Self { throttle, ..self }
    }

    /// Sets the helm.
    #[must_use]
    pub fn with_helm(self, helm: f64) -> Self {
        Self { helm, ..self }
    }

    /// Sets the fraction of the canvas that is set.
    #[must_use]
    pub fn with_sail(self, sail: f64) -> Self {
        Self { sail, ..self }
    }

    /// Sets whether the anchor is down.
    #[must_use]
    pub fn with_anchor(self, anchor: bool) -> Self {
        Self { anchor, ..self }
    }

    /// Sets how hard the pumps are worked.
    #[must_use]
    pub fn with_pump(self, pump: f64) -> Self {
        Self { pump, ..self }
    }

    /// Sets the tunnel thrusters.
    #[must_use]
    pub fn with_thruster(self, thruster: f64) -> Self {
        Self { thruster, ..self }
    }

    /// Sets the hydroplanes.
    #[must_use]
    pub fn with_dive(self, dive: f64) -> Self {
        Self { dive, ..self }
    }

    /// Sets the ballast pumps.
    #[must_use]
    pub fn with_ballast(self, ballast: f64) -> Self {
        Self { ballast, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("throttle", self.throttle, -1.0..=1.0)?;
        check("helm", self.helm, -1.0..=1.0)?;
        check("sail", self.sail, 0.0..=1.0)?;
        check("thruster", self.thruster, -1.0..=1.0)?;
        check("dive", self.dive, -1.0..=1.0)?;
        check("ballast", self.ballast, -1.0..=1.0)?;
        check("pump", self.pump, 0.0..=1.0)
    }
}

//! An anchor on its cable.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Rope;
use super::settings::check_aboard;
use crate::error::check;
use crate::hull::equation::Equation;
use crate::hull::situation::Situation;
use crate::{Depth, Result};

/// Gives the height (m) of the ground under the water at a world (x, z), if there is any.
pub(crate) type GroundHeight<'a> = &'a dyn Fn(DVec2) -> Option<f64>;

/// An anchor. It lands straight below, holds until the pull is too much for it, and then drags.
///
/// It lands on the highest ground below it, or on the seabed of a sea with a depth, and does not bite where its cable is
/// too short to reach that. With neither below it, the bottom is taken to be a fifth of the cable down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// Where the cable leaves the ship.
    pub position_m: DVec3,
    /// The length of the cable.
    pub cable_m: f64,
    /// The pull at which it drags.
    pub holding_n: f64,
}

impl Anchor {
    /// An anchor on this much cable.
    pub fn new(position_m: DVec3, cable_m: f64, holding_n: f64) -> Self {
        Self { position_m, cable_m, holding_n }
    }

    /// Adds its pull, and gives it. `lying_m` is where it lies, or `None` until it has found the bottom.
    pub(super) fn hold(
        &self,
        lying_m: &mut Option<DVec3>,
        ground_height_m: GroundHeight,
        mass_kg: f64,
        now: &Situation,
        equation: &mut Equation,
    ) -> DVec3 {
        let hawse_m = now.to_world(self.position_m);
        let position_m = lying_m.unwrap_or(hawse_m).xz();
        let seabed_m = if let Depth::Metres(depth_m) = now.seabed { Some(-depth_m) } else { None };
        let highest_m = [ground_height_m(position_m), seabed_m].into_iter().flatten().reduce(f64::max);
        let bottom_m = highest_m.filter(|height_m| height_m.is_finite()).unwrap_or(-0.2 * self.cable_m);
        // One that has bitten goes on holding while a wave lifts the bow.
        let reach_m = if lying_m.is_some() { 1.1 * self.cable_m } else { self.cable_m };
        if hawse_m.y - bottom_m >= reach_m {
            *lying_m = None;
            return DVec3::ZERO;
        }
        let lying_m = lying_m.insert(DVec3::new(position_m.x, bottom_m, position_m.y));
        let cable = Rope::new(self.cable_m, self.holding_n);
        let longest_m = cable.length_m + self.holding_n / cable.stiffness_n_m;
        let scope_m = (longest_m.powi(2) - (hawse_m.y - lying_m.y).powi(2)).max(0.0).sqrt();
        let trailing_m = (*lying_m - hawse_m).xz().clamp_length_max(scope_m);
        (lying_m.x, lying_m.z) = (hawse_m.xz() + trailing_m).into();

        let (toward, distance_m) = (now.hull_from_world * (*lying_m - hawse_m)).normalize_and_length();
        let parting_m_s = -now.velocity.at(self.position_m).dot(toward);
        // Pulled at one end, a ship swings as well as it moves, and so feels a few times lighter than it is.
        let force_n =
            toward * cable.tension_n(distance_m, parting_m_s, 0.25 * mass_kg, now.seconds).min(self.holding_n);
        equation.wrench.push(self.position_m, force_n);
        force_n
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_aboard(self.position_m)?;
        check("an anchor's cable (m)", self.cable_m, 0.1..=1e4)?;
        check("an anchor's holding (N)", self.holding_n, 1e-3..=1e10)
    }
}

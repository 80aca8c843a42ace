//! An anchor on its cable.

use glam::{DVec3, Vec3Swizzles};

use super::Rope;
use super::settings::check_aboard;
use crate::error::check;
use crate::hull::equation::Equation;
use crate::hull::situation::Situation;
use crate::{Depth, Result};

/// An anchor. It lands straight below, holds until the pull is too much for it, and then drags.
///
/// It does not bite where the sea is deeper than its cable is long. In a sea with no depth given, the bottom is taken
/// to be a fifth of the cable down.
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
        mass_kg: f64,
        now: &Situation,
        equation: &mut Equation,
    ) -> DVec3 {
        let hawse_m = now.to_world(self.position_m);
        let bottom_m = if let Depth::Metres(depth_m) = now.seabed { -depth_m } else { -0.2 * self.cable_m };
        if hawse_m.y - bottom_m >= self.cable_m && lying_m.is_none() {
            return DVec3::ZERO;
        }
        let lying_m = lying_m.get_or_insert(hawse_m.with_y(bottom_m));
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

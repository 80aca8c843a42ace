//! An anchor, as a point that slides along the bottom when its cable, an elastic [`Rope`], pulls too hard.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::context::ForceContext;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::{Result, Rope};

/// Where there is no bottom, one is assumed at this fraction of the cable's length. That is a scope of five to one.
const ASSUMED_DEPTH_OVER_CABLE: f64 = 0.2;
/// An anchor that is set holds until the hawse is this many cable lengths above it, as when a wave lifts the bow.
const BREAK_OUT_HEIGHT_OVER_CABLE: f64 = 1.1;
/// A ship that is pulled at one end swings as well as it moves, so the cable feels only about this part of its mass.
const EFFECTIVE_MASS_FRACTION: f64 = 0.25;

/// A function that returns the height (m) of the ground at a world (x, z), if there is any besides the seabed.
pub(crate) type GroundHeight<'a> = &'a dyn Fn(DVec2) -> Option<f64>;

/// An anchor on its cable. It lands straight below the ship, holds until the pull is too much for it, and then drags.
///
/// It lands on the highest ground below it, or on the seabed of a sea with a depth. It does not hold where its cable
/// is too short to reach that. With neither below it, the bottom is taken to be a fifth of the cable down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Anchor {
    /// The position of the hawse, where the cable leaves the ship.
    pub position_m: DVec3,
    /// The length of the cable.
    pub cable_m: f64,
    /// Its holding power, which is the pull at which it drags.
    pub holding_n: f64,
}

impl Anchor {
    /// Creates an anchor with this length of cable and this holding power.
    pub fn new(position_m: DVec3, cable_m: f64, holding_n: f64) -> Self {
        Self { position_m, cable_m, holding_n }
    }

    /// Returns where in the world it lies on this tick, or `None` if it does not reach the bottom. `previous_m` is
    /// where it lay a tick ago.
    pub(in crate::hull) fn position_on_bottom_m(
        &self,
        context: &ForceContext,
        previous_m: Option<DVec3>,
        ground_height_m: GroundHeight,
    ) -> Option<DVec3> {
        let hawse_m = context.to_world(self.position_m);
        let place_m = previous_m.unwrap_or(hawse_m).xz();
        let highest_m = [ground_height_m(place_m), context.seabed_height_m].into_iter().flatten().reduce(f64::max);
        let assumed_bottom_m = -ASSUMED_DEPTH_OVER_CABLE * self.cable_m;
        let bottom_m = highest_m.filter(|height_m| height_m.is_finite()).unwrap_or(assumed_bottom_m);
        let drop_m = hawse_m.y - bottom_m;
        let max_drop_m = if previous_m.is_some() { BREAK_OUT_HEIGHT_OVER_CABLE * self.cable_m } else { self.cable_m };
        if drop_m >= max_drop_m {
            return None;
        }

        // It drags toward the ship until the cable is stretched by no more than the holding power.
        let stretched_m = self.cable_m + self.holding_n / self.cable().stiffness_n_m;
        let swinging_radius_m = (stretched_m.powi(2) - drop_m.powi(2)).max(0.0).sqrt();
        let dragged_m = hawse_m.xz() + (place_m - hawse_m.xz()).clamp_length_max(swinging_radius_m);
        Some(DVec3::new(dragged_m.x, bottom_m, dragged_m.y))
    }

    /// Adds the cable's pull toward the anchor, which is at `on_bottom_m` in the world, and returns it.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        on_bottom_m: DVec3,
        equation: &mut MotionEquation,
    ) -> DVec3 {
        let hawse_m = context.to_world(self.position_m);
        let (toward_anchor, distance_m) = (context.hull_from_world * (on_bottom_m - hawse_m)).normalize_and_length();
        let parting_m_s = -context.velocity.at(self.position_m).dot(toward_anchor);
        let mass_kg = EFFECTIVE_MASS_FRACTION * context.mass.mass_kg;
        let tension_n = self.cable().tension_n(distance_m, parting_m_s, mass_kg, context.seconds);
        let force_n = toward_anchor * tension_n.min(self.holding_n);
        equation.add_force_at(self.position_m, force_n);
        force_n
    }

    fn cable(&self) -> Rope {
        Rope::new(self.cable_m, self.holding_n)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("an anchor's cable (m)", self.cable_m, 0.1..=1e4)?;
        check("an anchor's holding (N)", self.holding_n, 1e-3..=1e10)
    }
}

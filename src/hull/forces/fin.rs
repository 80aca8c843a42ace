//! Rudders, keels and hydroplanes, as [foils](super::foil) in the hull's wake and in the propellers' slipstream.
//!
//! Behind a full stern the flow is slower than the ship, and the hull has turned it nearly fore and aft. That flow
//! straightening leaves a rudder its steering force, but takes away much of its effect as a fixed fin.

use glam::{DVec3, Vec3Swizzles};

use super::context::ForceContext;
use super::foil::{Foil, FoilFlow};
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::hull::geometry::submerged_fraction;
use crate::{FittingName, Result};

const THICKNESS_OVER_CHORD: f64 = 0.1;
/// How much of the hull's wake fraction a fin loses from the flow along it, and from the flow across it. They are
/// tuned, and give a tanker a straightening coefficient of about 0.4, as the MMG model has.
const WAKE_EFFECT: DVec3 = DVec3::new(0.3, 0.0, 1.8);

/// A rudder, a keel or a hydroplane: a blade in the water. Only the part that is under the surface makes a force.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "rudder", alias = "keel", alias = "skeg", alias = "hydroplane", alias = "dive plane")]
pub struct Fin {
    /// The name by which it takes [orders](crate::Ship::order).
    pub name: FittingName,
    /// The position of its middle.
    pub position_m: DVec3,
    /// The area of one side.
    pub area_m2: f64,
    /// Its length from root to tip.
    pub span_m: f64,
    /// How far its control turns it, up to a right angle. A keel's is zero.
    pub greatest_angle_rad: f64,
    /// How fast it turns. With `None` it goes from amidships to hard over in √(ship's length / g).
    pub rate_rad_s: Option<f64>,
    /// Whether it lies level and follows [`Controls::dive`](crate::Controls::dive), and not the helm.
    pub is_plane: bool,
}

impl Fin {
    /// Creates a rudder, which the helm turns by up to 35°.
    pub fn rudder(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { greatest_angle_rad: 35_f64.to_radians(), ..Self::keel(position_m, area_m2, span_m) }
    }

    /// Creates a keel or a skeg, which does not turn.
    pub fn keel(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        let name = FittingName::default();
        Self { name, position_m, area_m2, span_m, greatest_angle_rad: 0.0, rate_rad_s: None, is_plane: false }
    }

    /// Creates a hydroplane, which the dive control turns by up to 25°.
    pub fn plane(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { greatest_angle_rad: 25_f64.to_radians(), is_plane: true, ..Self::keel(position_m, area_m2, span_m) }
    }

    /// Adds its force, and returns it. A positive angle turns the bow to starboard, or down. `slipstream_m_s` is what
    /// the propellers add to the flow past it.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        angle_rad: f64,
        slipstream_m_s: f64,
        equation: &mut MotionEquation,
    ) -> DVec3 {
        let water = context.flow_at(self.position_m);
        let chord_m = self.area_m2 / self.span_m;
        let upright_size_m = DVec3::new(chord_m, self.span_m, THICKNESS_OVER_CHORD * chord_m);
        let (size_m, across) =
            if self.is_plane { (upright_size_m.xzy(), DVec3::NEG_Y) } else { (upright_size_m, DVec3::Z) };
        let wet_area_m2 = self.area_m2 * submerged_fraction(water.depth_m, (size_m * context.up).length());

        let is_behind_hull = water.relative_m_s.x > 0.0;
        let wake = context.lines.wake_fraction(self.position_m, -context.hull.hydrostatics().height_m);
        let wake = if is_behind_hull { wake * (1.0 - context.planing) } else { 0.0 };
        let flow = FoilFlow {
            position_m: self.position_m,
            across,
            chord_rad: angle_rad * steering_sense(self.position_m),
            area_density_kg_m: context.density_kg_m3 * wet_area_m2,
            relative_m_s: water.relative_m_s * (1.0 - WAKE_EFFECT * wake) + DVec3::X * slipstream_m_s,
        };
        Foil::blade(self.area_m2, self.span_m).apply_force(flow, equation)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a fin's area (m²)", self.area_m2, 1e-6..=1e4)?;
        check("a fin's span (m)", self.span_m, 1e-3..=1e3)?;
        check_turning_rate(self.rate_rad_s)?;
        check("a rudder's angle (degrees)", self.greatest_angle_rad.to_degrees(), 0.0..=90.0)
    }
}

/// Returns 1 for gear at the bow and −1 for gear at the stern, which must push the other way for the same turn.
pub(crate) fn steering_sense(position_m: DVec3) -> f64 {
    if position_m.x > 0.0 { 1.0 } else { -1.0 }
}

pub(super) fn check_turning_rate(rate_rad_s: Option<f64>) -> Result<()> {
    check("a fitting's rate of turn (degrees/s)", rate_rad_s.map_or(1.0, f64::to_degrees), 0.01..=1e5)
}

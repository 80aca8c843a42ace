//! Rudders and keels, as [foils](super::foil) in the water and in the propellers' slipstream.

use glam::DVec3;

use super::context::ForceContext;
use super::foil::{Foil, FoilFlow};
use crate::Result;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::hull::geometry::submerged_fraction;

/// The hull above a fin stops the flow round that end, which is nearly as good as twice the span.
const END_PLATE_FACTOR: f64 = 1.6;
const THICKNESS_OVER_CHORD: f64 = 0.1;
const ZERO_LIFT_DRAG: f64 = 0.01;

/// A rudder or a keel: an upright blade in the water. Only the part that is under the surface makes a force.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rudder", alias = "keel", alias = "skeg")]
pub struct Fin {
    /// The position of its middle.
    pub position_m: DVec3,
    /// The area of one side.
    pub area_m2: f64,
    /// Its height from top to bottom.
    pub span_m: f64,
    /// How far the helm turns it, up to a right angle. A keel's is zero.
    pub greatest_angle_rad: f64,
}

impl Fin {
    /// Creates a rudder, which the helm turns by up to 35°.
    pub fn rudder(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { position_m, area_m2, span_m, greatest_angle_rad: 35_f64.to_radians() }
    }

    /// Creates a keel, which does not turn.
    pub fn keel(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { position_m, area_m2, span_m, greatest_angle_rad: 0.0 }
    }

    /// Adds its force, and returns it. `slipstream_m_s` is what the propellers add to the flow past it.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        helm: f64,
        slipstream_m_s: f64,
        equation: &mut MotionEquation,
    ) -> DVec3 {
        let water = context.flow_at(self.position_m);
        let chord_m = self.area_m2 / self.span_m;
        let height_m = (DVec3::new(chord_m, self.span_m, THICKNESS_OVER_CHORD * chord_m) * context.up).length();
        let wet_area_m2 = self.area_m2 * submerged_fraction(water.depth_m, height_m);
        // A bow rudder must turn the other way from a stern rudder.
        let sense = if self.position_m.x > 0.0 { 1.0 } else { -1.0 };

        let aspect_ratio = END_PLATE_FACTOR * self.span_m / chord_m;
        let foil = Foil { aspect_ratio, camber_factor: 1.0, zero_lift_drag: ZERO_LIFT_DRAG };
        let flow = FoilFlow {
            position_m: self.position_m,
            chord_rad: helm * self.greatest_angle_rad * sense,
            area_density_kg_m: context.density_kg_m3 * wet_area_m2,
            relative_m_s: water.relative_m_s + DVec3::X * slipstream_m_s,
        };
        foil.apply_force(flow, equation)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a fin's area (m²)", self.area_m2, 1e-6..=1e4)?;
        check("a fin's span (m)", self.span_m, 1e-3..=1e3)?;
        check("a rudder's angle (degrees)", self.greatest_angle_rad.to_degrees(), 0.0..=90.0)
    }
}

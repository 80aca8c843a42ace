//! Rudders and keels.

use glam::DVec3;

use super::foil::Foil;
use super::settings::check_aboard;
use crate::Result;
use crate::error::check;
use crate::hull::equation::Equation;
use crate::hull::shape::share_under;
use crate::hull::situation::Situation;

/// An upright blade in the water. It grips only as far as it is under the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fin {
    /// Its middle.
    pub position_m: DVec3,
    /// Of one side.
    pub area_m2: f64,
    /// From top to bottom.
    pub span_m: f64,
    /// How far the helm turns it, up to a right angle. A keel's is zero.
    pub greatest_angle_rad: f64,
}

impl Fin {
    /// A blade that the helm turns by up to 35°.
    pub fn rudder(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { position_m, area_m2, span_m, greatest_angle_rad: 35_f64.to_radians() }
    }

    /// A fixed blade.
    pub fn keel(position_m: DVec3, area_m2: f64, span_m: f64) -> Self {
        Self { position_m, area_m2, span_m, greatest_angle_rad: 0.0 }
    }

    /// `wash_m_s` is what the propellers add to the flow past it.
    pub(super) fn bite(&self, helm: f64, wash_m_s: f64, now: &Situation, equation: &mut Equation) -> DVec3 {
        let (depth_m, through_m_s) = now.immersed(self.position_m);
        let chord_m = self.area_m2 / self.span_m;
        let height_m = (DVec3::new(chord_m, self.span_m, 0.1 * chord_m) * now.up).length();
        let wet_m2 = self.area_m2 * share_under(depth_m, height_m);
        // The hull above it stops the flow round that end, which is nearly as good as twice the span.
        let foil = Foil { aspect: 1.6 * self.span_m / chord_m, camber: 1.0, least_drag: 0.01 };
        let chord_rad = helm * self.greatest_angle_rad * if self.position_m.x > 0.0 { 1.0 } else { -1.0 };
        foil.push(self.position_m, chord_rad, now.density_kg_m3 * wet_m2, through_m_s + DVec3::X * wash_m_s, equation)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_aboard(self.position_m)?;
        check("a fin's area (m²)", self.area_m2, 1e-6..=1e4)?;
        check("a fin's span (m)", self.span_m, 1e-3..=1e3)?;
        check("a rudder's angle (degrees)", self.greatest_angle_rad.to_degrees(), 0.0..=90.0)
    }
}

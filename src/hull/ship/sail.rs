//! Sails, trimmed by their crew to the apparent wind.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::foil::Foil;
use super::settings::check_aboard;
use crate::Result;
use crate::error::check;
use crate::hull::equation::Equation;
use crate::hull::situation::{AIR_DENSITY_KG_M3, Situation};

/// How a sail is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "import", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Rig {
    /// Along the hull. It points high, and flaps when head to wind.
    #[default]
    ForeAndAft,
    /// On a yard across the hull. It cannot be braced nearer than 32° to the centreline, and can be taken aback.
    Square,
}

impl Rig {
    fn foil(self) -> Foil {
        match self {
            Self::ForeAndAft => Foil { aspect: 3.0, camber: 1.25, least_drag: 0.06 },
            Self::Square => Foil { aspect: 1.5, camber: 1.35, least_drag: 0.1 },
        }
    }

    /// The sail's angle from the centreline for a wind from `wind_rad` off the bow: on the edge of the stall, until the
    /// wind is so far aft that drag does more than lift.
    fn sheet_rad(self, wind_rad: f64) -> f64 {
        let off_rad = wind_rad.abs();
        let least_rad = match self {
            Self::ForeAndAft => off_rad.min(8_f64.to_radians()),
            Self::Square => 32_f64.to_radians(),
        };
        (off_rad - self.foil().stall_rad()).clamp(least_rad, FRAC_PI_2).copysign(wind_rad)
    }

    /// How well it drives with the true wind on this side, from 0 to 1 on its best few points.
    pub(super) fn point_of_sail(self, air_m_s: DVec3) -> f64 {
        let drive = |wind_rad: f64| self.foil().coefficient(self.sheet_rad(wind_rad), DVec2::from_angle(wind_rad)).x;
        if air_m_s.length() < 0.1 {
            0.0
        } else {
            (drive((-air_m_s).xz().to_angle()) / (0.85 * drive(PI))).clamp(0.0, 1.0)
        }
    }
}

/// A sail. It draws nothing while its middle is under water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sail {
    /// Its centre of effort: about the middle of the cloth.
    pub position_m: DVec3,
    /// When fully set.
    pub area_m2: f64,
    /// How it is set.
    pub rig: Rig,
}

pub(super) struct Drawn {
    pub force_n: DVec3,
    pub sheet_rad: f64,
    pub area_m2: f64,
}

impl Sail {
    /// A sail of this area and rig.
    pub fn new(position_m: DVec3, area_m2: f64, rig: Rig) -> Self {
        Self { position_m, area_m2, rig }
    }

    pub(super) fn draw(&self, set: f64, now: &Situation, equation: &mut Equation) -> Drawn {
        let through_m_s = now.velocity.at(self.position_m) - now.air_m_s;
        let sheet_rad = self.rig.sheet_rad(through_m_s.xz().to_angle());
        if set == 0.0 || now.immersed(self.position_m).0 > 0.0 {
            return Drawn { force_n: DVec3::ZERO, sheet_rad, area_m2: 0.0 };
        }
        let area_m2 = set * self.area_m2;
        let force_n =
            self.rig.foil().push(self.position_m, sheet_rad, AIR_DENSITY_KG_M3 * area_m2, through_m_s, equation);
        Drawn { force_n, sheet_rad, area_m2 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_aboard(self.position_m)?;
        check("a sail's area (m²)", self.area_m2, 1e-4..=1e5)
    }
}

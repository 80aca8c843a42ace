//! Sails, as cambered [foils](super::foil) that the crew keeps trimmed to the apparent wind.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::context::ForceContext;
use super::foil::{Foil, FoilFlow};
use crate::Result;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::drag::AIR_DENSITY_KG_M3;
use crate::hull::equation::MotionEquation;

/// The nearest to the centreline that a fore-and-aft sail is sheeted while it draws.
const MIN_SHEET_RAD: f64 = 8_f64.to_radians();
/// The nearest to the centreline that a square sail's yard can be braced.
const MIN_BRACE_RAD: f64 = 32_f64.to_radians();

/// The way in which a sail is rigged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "import", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Rig {
    /// The sail is set along the hull. It sails close to the wind, and flaps when head to wind.
    #[default]
    ForeAndAft,
    /// The sail hangs from a yard across the hull. It cannot be braced nearer than 32° to the centreline, and it can
    /// be taken aback.
    Square,
}

impl Rig {
    /// Returns how well it drives a ship in this true wind, from 0 up to 1 on its best points of sail.
    pub(in crate::hull) fn drive_fraction(self, wind_m_s: DVec3) -> f64 {
        const CALM_M_S: f64 = 0.1;
        /// A sail counts as drawing fully when it has this fraction of its drive on a dead run.
        const FULL_DRIVE: f64 = 0.85;
        if wind_m_s.length() < CALM_M_S {
            return 0.0;
        }
        let drive =
            |wind_rad: f64| self.foil().force_coefficient(self.sheet_rad(wind_rad), DVec2::from_angle(wind_rad)).x;
        (drive((-wind_m_s).xz().to_angle()) / (FULL_DRIVE * drive(PI))).clamp(0.0, 1.0)
    }

    fn foil(self) -> Foil {
        match self {
            Self::ForeAndAft => Foil { aspect_ratio: 3.0, camber_factor: 1.25, zero_lift_drag: 0.06 },
            Self::Square => Foil { aspect_ratio: 1.5, camber_factor: 1.35, zero_lift_drag: 0.1 },
        }
    }

    /// Returns the sail's angle from the centreline, for a wind from `wind_rad` off the bow. The sail is kept on the
    /// edge of the stall, until the wind is so far aft that drag drives it better than lift.
    fn sheet_rad(self, wind_rad: f64) -> f64 {
        let off_bow_rad = wind_rad.abs();
        let min_rad = match self {
            Self::ForeAndAft => off_bow_rad.min(MIN_SHEET_RAD),
            Self::Square => MIN_BRACE_RAD,
        };
        (off_bow_rad - self.foil().stall_rad()).clamp(min_rad, FRAC_PI_2).copysign(wind_rad)
    }
}

/// A sail, which trims itself to the apparent wind. It makes no force while its middle is under water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sail {
    /// Its centre of effort, which is about the middle of the cloth.
    pub position_m: DVec3,
    /// Its area when it is fully set.
    pub area_m2: f64,
    /// The way in which it is rigged.
    pub rig: Rig,
}

/// What a sail did on one tick.
pub(in crate::hull) struct SailOutput {
    pub force_n: DVec3,
    /// Its angle from the centreline.
    pub sheet_rad: f64,
    /// The area that was set and out of the water.
    pub drawing_area_m2: f64,
}

impl Sail {
    /// Creates a sail with this centre of effort, area and rig.
    pub fn new(position_m: DVec3, area_m2: f64, rig: Rig) -> Self {
        Self { position_m, area_m2, rig }
    }

    /// Trims it, and adds its force with this fraction of its canvas set.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        set_fraction: f64,
        equation: &mut MotionEquation,
    ) -> SailOutput {
        // The sail's velocity through the air points to where the apparent wind comes from.
        let relative_m_s = context.velocity.at(self.position_m) - context.wind_m_s;
        let sheet_rad = self.rig.sheet_rad(relative_m_s.xz().to_angle());
        if set_fraction == 0.0 || context.flow_at(self.position_m).depth_m > 0.0 {
            return SailOutput { force_n: DVec3::ZERO, sheet_rad, drawing_area_m2: 0.0 };
        }
        let drawing_area_m2 = set_fraction * self.area_m2;
        let flow = FoilFlow {
            position_m: self.position_m,
            chord_rad: sheet_rad,
            area_density_kg_m: AIR_DENSITY_KG_M3 * drawing_area_m2,
            relative_m_s,
        };
        SailOutput { force_n: self.rig.foil().apply_force(flow, equation), sheet_rad, drawing_area_m2 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a sail's area (m²)", self.area_m2, 1e-4..=1e5)
    }
}

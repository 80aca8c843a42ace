//! Sails, as cambered [foils](super::foil) that the crew keeps trimmed to the apparent wind.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::context::ForceContext;
use super::fin::check_turning_rate;
use super::foil::{Foil, FoilFlow};
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::drag::AIR_DENSITY_KG_M3;
use crate::hull::equation::MotionEquation;
use crate::{FittingName, Result};

/// The nearest to the centreline that a fore-and-aft sail is sheeted while it draws.
const MIN_SHEET_RAD: f64 = 8_f64.to_radians();
/// The nearest to the centreline that a square sail's yard can be braced.
const MIN_BRACE_RAD: f64 = 32_f64.to_radians();
/// A fore-and-aft sail twists as it is eased, and has lost this fraction of its lift when it is right out. It is tuned.
const EASED_LIFT_LOSS: f64 = 0.17;
/// A boom stays on its side until the wind is this far round the other quarter, and then gybes.
const BY_THE_LEE_RAD: f64 = 12_f64.to_radians();

/// The way in which a sail is rigged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    any(feature = "import", feature = "world"),
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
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
            Self::ForeAndAft => {
                Foil { aspect_ratio: 4.0, camber_factor: 1.1, zero_lift_drag: 0.05, stall_rad: 20_f64.to_radians() }
            }
            Self::Square => {
                Foil { aspect_ratio: 1.5, camber_factor: 1.35, zero_lift_drag: 0.1, stall_rad: 30_f64.to_radians() }
            }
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
        (off_bow_rad - self.foil().stall_rad).clamp(min_rad, FRAC_PI_2).copysign(wind_rad)
    }
}

/// A sail, which trims itself to the apparent wind. It makes no force while its middle is under water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sail {
    /// The name by which it takes [orders](crate::Ship::order).
    pub name: FittingName,
    /// Its centre of effort, which is about the middle of the cloth.
    pub position_m: DVec3,
    /// Its area when it is fully set.
    pub area_m2: f64,
    /// The way in which it is rigged.
    pub rig: Rig,
    /// How fast its boom or its yard swings. With `None` that is 2 rad in √(ship's length / g), or 0.7 rad for a yard.
    pub rate_rad_s: Option<f64>,
}

/// What a sail did on one tick.
pub(in crate::hull) struct SailOutput {
    pub force_n: DVec3,
    /// The area that was set and out of the water.
    pub drawing_area_m2: f64,
}

impl Sail {
    /// Creates a sail with this centre of effort, area and rig.
    pub fn new(position_m: DVec3, area_m2: f64, rig: Rig) -> Self {
        Self { name: FittingName::default(), position_m, area_m2, rig, rate_rad_s: None }
    }

    /// Returns its angle from the centreline after one tick of swinging from `previous_rad`, or where it belongs if it
    /// has no angle yet. The crew trims it, unless its sheet has been ordered.
    pub(in crate::hull) fn swung_rad(
        &self,
        context: &ForceContext,
        previous_rad: Option<f64>,
        sheet_rad: Option<f64>,
    ) -> f64 {
        let mut wind_rad = self.airspeed_m_s(context).xz().to_angle();
        if let Some(previous_rad) = previous_rad
            && self.rig == Rig::ForeAndAft
            && wind_rad.abs() > PI - BY_THE_LEE_RAD
        {
            wind_rad = wind_rad.copysign(previous_rad);
        }
        let target_rad = match (sheet_rad, self.rig) {
            (None, _) => self.rig.sheet_rad(wind_rad),
            // A sheet only keeps a boom from going farther out.
            (Some(sheet_rad), Rig::ForeAndAft) => sheet_rad.min(wind_rad.abs()).copysign(wind_rad),
            (Some(sheet_rad), Rig::Square) => sheet_rad.max(MIN_BRACE_RAD).copysign(wind_rad),
        };
        let Some(previous_rad) = previous_rad else { return target_rad };

        let usual_rad = if self.rig == Rig::Square { 0.7 } else { 2.0 };
        let step_rad = self.rate_rad_s.unwrap_or(usual_rad / context.time_scale_s()) * context.seconds;
        if self.rig == Rig::ForeAndAft {
            return previous_rad + (target_rad - previous_rad).clamp(-step_rad, step_rad);
        }
        // A yard changes tack by passing square across the ship, and not through the centreline.
        let [from_rad, to_rad] = [previous_rad, target_rad].map(|angle_rad| angle_rad.rem_euclid(PI));
        let braced_rad = from_rad + (to_rad - from_rad).clamp(-step_rad, step_rad);
        if braced_rad > FRAC_PI_2 { braced_rad - PI } else { braced_rad }
    }

    /// Returns its velocity through the air, which points to where the apparent wind comes from.
    fn airspeed_m_s(&self, context: &ForceContext) -> DVec3 {
        context.velocity.at(self.position_m) - context.wind_m_s
    }

    /// Adds its force, with this fraction of its canvas set at this angle from the centreline.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        set_fraction: f64,
        angle_rad: f64,
        equation: &mut MotionEquation,
    ) -> SailOutput {
        if set_fraction == 0.0 || context.flow_at(self.position_m).depth_m > 0.0 {
            return SailOutput { force_n: DVec3::ZERO, drawing_area_m2: 0.0 };
        }
        let drawing_area_m2 = set_fraction * self.area_m2;
        let flow = FoilFlow {
            position_m: self.position_m,
            across: DVec3::Z,
            chord_rad: angle_rad,
            area_density_kg_m: AIR_DENSITY_KG_M3 * drawing_area_m2,
            relative_m_s: self.airspeed_m_s(context),
        };
        let mut foil = self.rig.foil();
        if self.rig == Rig::ForeAndAft {
            foil.camber_factor *= 1.0 - EASED_LIFT_LOSS * angle_rad.sin().powi(2);
        }
        SailOutput { force_n: foil.apply_force(flow, equation), drawing_area_m2 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check_turning_rate(self.rate_rad_s)?;
        check("a sail's area (m²)", self.area_m2, 1e-4..=1e5)
    }
}

//! The `[handling]` table of a ship file, whose keys override the physics to give a ship the feel that a game wants.
//!
//! The keys are the fields of [`Handling`], without their units and with angles in degrees.

use serde::Deserialize;

use crate::{Damping, Handling, Result};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct HandlingTable {
    wave_response: Option<f64>,
    damping: DampingTable,
    self_righting: f64,
    heel_limit: Option<f64>,
    flood_rate: Option<f64>,
    top_speed: Option<f64>,
    turn_rate: Option<f64>,
}

/// The extra damping (1/s) of each of the six motions.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DampingTable {
    surge: f64,
    sway: f64,
    heave: f64,
    roll: f64,
    pitch: f64,
    yaw: f64,
}

impl HandlingTable {
    pub fn into_handling(self) -> Result<Handling> {
        let default = Handling::default();
        let handling = Handling {
            wave_response: self.wave_response.unwrap_or(default.wave_response),
            damping: Damping {
                surge_per_s: self.damping.surge,
                sway_per_s: self.damping.sway,
                heave_per_s: self.damping.heave,
                roll_per_s: self.damping.roll,
                pitch_per_s: self.damping.pitch,
                yaw_per_s: self.damping.yaw,
            },
            self_righting: self.self_righting,
            heel_limit_rad: self.heel_limit.map(f64::to_radians),
            flood_rate: self.flood_rate.unwrap_or(default.flood_rate),
            top_speed_m_s: self.top_speed,
            turn_rate_rad_s: self.turn_rate.map(f64::to_radians),
        };
        handling.check()?;
        Ok(handling)
    }
}

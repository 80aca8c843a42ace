//! The tables of a ship file that drive it: `[[propeller]]`, `[[outboard]]`, `[[pod]]`, `[[waterjet]]` and `[[thruster]]`.

use glam::DVec3;
use serde::Deserialize;

use super::placement::{Placer, fitting_name};
use crate::{Drive, Propeller, Result};

/// All five have the same keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DriveTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    diameter: Option<f64>,
    power: f64,
    /// The way that it pushes, in the model's axes.
    direction: Option<DVec3>,
    /// The engine's time from stop to full.
    spool: Option<f64>,
    /// How far it turns at full helm (degrees).
    angle: Option<f64>,
    /// How fast it turns (degrees/s).
    rate: Option<f64>,
}

impl DriveTable {
    pub fn into_propeller(self, drive: Drive, placer: &Placer) -> Result<Propeller> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        // An outboard's node is mostly engine and leg, and says nothing of its screw.
        let diameter: fn(DVec3) -> f64 = match drive {
            Drive::Tunnel => |size_m| size_m.x.max(size_m.y),
            Drive::Outboard => |size_m| size_m.z,
            _ => |size_m| size_m.y.max(size_m.z),
        };
        let diameter_m = placement.given_or_estimated("diameter", self.diameter, diameter)?;
        let mut propeller = Propeller::mounted(drive, placement.position_m, diameter_m, self.power);
        propeller.name = fitting_name(self.name, self.node)?;
        if let Some(direction) = self.direction {
            propeller.direction = placer.hull_settings.hull_from_file() * direction;
        }
        propeller.spool_s = self.spool;
        propeller.greatest_angle_rad = self.angle.map_or(propeller.greatest_angle_rad, f64::to_radians);
        propeller.rate_rad_s = self.rate.map(f64::to_radians);
        propeller.check()?;
        Ok(propeller)
    }
}

//! The tables of a ship file for what it carries and tows: `[[cargo]]`, `[[tank]]` and `[[winch]]`.

use glam::DVec3;
use serde::Deserialize;

use super::placement::{Placer, fitting_name};
use crate::{Cargo, Result, Tank, Winch};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CargoTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    size: Option<DVec3>,
    mass: f64,
}

impl CargoTable {
    pub fn into_cargo(self, placer: &Placer) -> Result<Cargo> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let mut cargo = Cargo::new(placement.position_m, placer.size_m(self.size, &placement)?, self.mass);
        cargo.name = fitting_name(self.name, self.node)?;
        cargo.check()?;
        Ok(cargo)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TankTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    size: Option<DVec3>,
    /// The fraction of it that is full at first.
    #[serde(default)]
    fill: f64,
    /// The pump's capacity (m³/s).
    pump: Option<f64>,
}

impl TankTable {
    pub fn into_tank(self, placer: &Placer) -> Result<Tank> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let mut tank = Tank::new(placement.position_m, placer.size_m(self.size, &placement)?);
        tank.name = fitting_name(self.name, self.node)?;
        tank.fill = self.fill;
        tank.pump_m3_s = self.pump.unwrap_or(tank.pump_m3_s);
        tank.check()?;
        Ok(tank)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WinchTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    speed: f64,
    pull: f64,
}

impl WinchTable {
    pub fn into_winch(self, placer: &Placer) -> Result<Winch> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let mut winch = Winch::new(placement.position_m, self.speed, self.pull);
        winch.name = fitting_name(self.name, self.node)?;
        winch.check()?;
        Ok(winch)
    }
}

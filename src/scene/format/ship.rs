//! A scene file's `[[ship]]` tables.

use std::path::PathBuf;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::scene::SceneShip;
use crate::{Berth, Controls, Result};

/// A [`SceneShip`] as a file gives it, with the fields of its [`Berth`] and its [`Controls`] side by side.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ShipTable {
    name: String,
    file: Option<PathBuf>,

    position: DVec2,
    heading: f64,
    drop: f64,
    heel: f64,
    speed: f64,

    throttle: f64,
    helm: f64,
    sail: f64,
    anchor: bool,
    pump: f64,
}

impl ShipTable {
    pub fn into_ship(self) -> Result<SceneShip> {
        let Self { name, file, position, heading, drop, heel, speed, throttle, helm, sail, anchor, pump } = self;
        let berth = Berth::at(position)
            .heading(heading.to_radians())
            .dropped_from(drop)
            .heeled(heel.to_radians())
            .moving_at(speed);
        let controls = Controls { throttle, helm, sail, anchor, pump };
        let ship = SceneShip { name, file, berth, controls };
        ship.check()?;
        Ok(ship)
    }
}

impl From<&SceneShip> for ShipTable {
    fn from(ship: &SceneShip) -> Self {
        let SceneShip { name, file, berth, controls } = ship;
        let Controls { throttle, helm, sail, anchor, pump } = *controls;
        Self {
            name: name.clone(),
            file: file.clone(),
            position: berth.position_m,
            heading: rounded_degrees(berth.heading_rad),
            drop: berth.drop_m,
            heel: rounded_degrees(berth.heel_rad),
            speed: berth.speed_m_s,
            throttle,
            helm,
            sail,
            anchor,
            pump,
        }
    }
}

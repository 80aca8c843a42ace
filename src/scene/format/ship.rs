//! A scene file's `[[ship]]` tables.

use std::path::PathBuf;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::error::require;
use crate::import::BuiltInShip;
use crate::scene::SceneShip;
use crate::{Autopilot, Berth, Controls, Result};

/// A [`SceneShip`] as a file gives it, with the fields of its [`Berth`] and its [`Controls`] side by side.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ShipTable {
    name: String,
    file: Option<PathBuf>,
    built_in: Option<BuiltInShip>,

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
    // These are saved only when they are set, so that a scene which does not use them opens in older releases.
    thruster: Option<f64>,
    dive: Option<f64>,
    ballast: Option<f64>,

    autopilot: Option<AutopilotTable>,
}

/// An [`Autopilot`] as a file gives it, with its heading in degrees.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct AutopilotTable {
    heading: Option<f64>,
    speed: Option<f64>,
    depth: Option<f64>,
    waypoints: Vec<DVec2>,
    looped: bool,
}

impl ShipTable {
    pub fn into_ship(self) -> Result<SceneShip> {
        let Self { name, file, position, heading, drop, heel, speed, throttle, helm, sail, anchor, pump, .. } = self;
        require(file.is_none() || self.built_in.is_none(), "give only one of file and built_in")?;
        let berth = Berth::at(position)
            .heading(heading.to_radians())
            .dropped_from(drop)
            .heeled(heel.to_radians())
            .moving_at(speed);
        let [thruster, dive, ballast] = [self.thruster, self.dive, self.ballast].map(Option::unwrap_or_default);
        let controls = Controls { throttle, helm, sail, anchor, pump, thruster, dive, ballast };
        let autopilot = self.autopilot.map(|table| Autopilot {
            heading_rad: table.heading.map(f64::to_radians),
            speed_m_s: table.speed,
            depth_m: table.depth,
            waypoints_m: table.waypoints,
            is_looped: table.looped,
        });
        let ship = SceneShip { name, file, built_in: self.built_in.unwrap_or_default(), berth, controls, autopilot };
        ship.check()?;
        Ok(ship)
    }
}

impl From<&SceneShip> for ShipTable {
    fn from(ship: &SceneShip) -> Self {
        let SceneShip { name, file, built_in, berth, controls, autopilot } = ship;
        let Controls { throttle, helm, sail, anchor, pump, thruster, dive, ballast } = *controls;
        let [thruster, dive, ballast] = [thruster, dive, ballast].map(|control| (control != 0.0).then_some(control));
        Self {
            name: name.clone(),
            file: file.clone(),
            built_in: Some(*built_in).filter(|&ship| file.is_none() && ship != BuiltInShip::Brig),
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
            thruster,
            dive,
            ballast,
            autopilot: autopilot.as_ref().map(|autopilot| AutopilotTable {
                heading: autopilot.heading_rad.map(rounded_degrees),
                speed: autopilot.speed_m_s,
                depth: autopilot.depth_m,
                waypoints: autopilot.waypoints_m.clone(),
                looped: autopilot.is_looped,
            }),
        }
    }
}

//! The ships of a scene, and its `[[ship]]` tables.

use std::path::PathBuf;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::tables::degrees;
use crate::{Berth, Controls, Result};

/// One ship of a [`Scene`](crate::Scene).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SceneShip {
    /// For people, and for the camera to follow.
    pub name: String,
    /// Its ship file. With none it is the built-in brig.
    pub file: Option<PathBuf>,
    /// Where it starts.
    pub berth: Berth,
    /// Its first orders.
    pub controls: Controls,
}

impl SceneShip {
    pub(super) fn check(&self) -> Result<()> {
        self.berth.check().and_then(|()| self.controls.check())
    }
}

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
        let berth = Berth::at(position).heading(heading.to_radians()).dropped_from(drop).heeled(heel.to_radians());
        let ship = SceneShip {
            name,
            file,
            berth: berth.moving_at(speed),
            controls: Controls { throttle, helm, sail, anchor, pump },
        };
        ship.check().map(|()| ship)
    }
}

impl From<&SceneShip> for ShipTable {
    fn from(SceneShip { name, file, berth, controls }: &SceneShip) -> Self {
        let Controls { throttle, helm, sail, anchor, pump } = *controls;
        Self {
            name: name.clone(),
            file: file.clone(),
            position: berth.position_m,
            heading: degrees(berth.heading_rad),
            drop: berth.drop_m,
            heel: degrees(berth.heel_rad),
            speed: berth.speed_m_s,
            throttle,
            helm,
            sail,
            anchor,
            pump,
        }
    }
}

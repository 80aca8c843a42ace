//! The tables of a ship file that its crew uses: the stations that they work at, and the ladders that they climb.

use glam::DVec3;
use serde::Deserialize;

use super::placement::Placer;
use crate::{Ladder, Result, Station, StationKind};

/// A `[[station]]` table. Its position is where its user's feet are. With no `name`, the station takes its node's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StationTable {
    kind: StationKind,
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    /// The way that the user faces, in degrees from the bow.
    #[serde(default)]
    facing: f64,
    /// Where the wheel, gun or other tool is: ahead, up and right of the user's feet.
    tool: Option<DVec3>,
    /// How fast the station is worked (1/s).
    rate: Option<f64>,
}

impl StationTable {
    pub fn into_station(self, placer: &Placer) -> Result<Station> {
        let feet_m = placer.place(self.position, self.node.as_deref())?.position_m;
        let default = Station::new(self.kind, feet_m).facing(self.facing.to_radians());
        Ok(Station {
            name: self.name.or(self.node).unwrap_or_default(),
            tool_m: self.tool.unwrap_or(default.tool_m),
            rate_per_s: self.rate.unwrap_or(default.rate_per_s),
            ..default
        })
    }
}

/// A `[[ladder]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LadderTable {
    foot: DVec3,
    head: DVec3,
    /// The place on deck where a climber steps off.
    landing: DVec3,
}

impl LadderTable {
    pub fn into_ladder(self, placer: &Placer) -> Ladder {
        Ladder::new(placer.to_hull(self.foot), placer.to_hull(self.head), placer.to_hull(self.landing))
    }
}

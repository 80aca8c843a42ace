//! The tables of a ship file that concern its crew.

use glam::{DAffine3, DVec3};
use serde::Deserialize;

use super::fittings::Placer;
use crate::import::Model;
use crate::{Deck, Ladder, Result, Station, StationKind};

pub(super) fn of_model(model: &Model, hull_from_model: DAffine3) -> Result<Deck> {
    let is_mirrored = hull_from_model.matrix3.determinant() < 0.0;
    let outward = model.triangles().map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    Deck::new(outward.map(|corners| corners.map(|corner| hull_from_model.transform_point3(corner))))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StationTable {
    kind: StationKind,
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    #[serde(default)]
    facing: f64,
    tool: Option<DVec3>,
    rate: Option<f64>,
}

impl StationTable {
    pub fn into_station(self, placer: &Placer) -> Result<Station> {
        let feet_m = placer.place(self.position, self.node.as_deref())?.position_m;
        let usual = Station::new(self.kind, feet_m).facing(self.facing.to_radians());
        Ok(Station {
            name: self.name.or(self.node).unwrap_or_default(),
            tool_m: self.tool.unwrap_or(usual.tool_m),
            rate_per_s: self.rate.unwrap_or(usual.rate_per_s),
            ..usual
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LadderTable {
    foot: DVec3,
    head: DVec3,
    landing: DVec3,
}

impl LadderTable {
    pub fn into_ladder(self, placer: &Placer) -> Result<Ladder> {
        let aboard = |position| placer.place(Some(position), None).map(|place| place.position_m);
        Ok(Ladder::new(aboard(self.foot)?, aboard(self.head)?, aboard(self.landing)?))
    }
}

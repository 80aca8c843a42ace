//! The settings of stations. For a helm, sails, an anchor and pumps, the setting is the ship's own control.

use glam::DVec2;

use super::{CharacterId, World};
use crate::error::require;
use crate::{BodyId, Character, Controls, Error, ErrorKind, Motion, Result, StationKind};

/// A station, as its body and its index in that body's deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(super) struct StationId {
    pub body: BodyId,
    pub index: u8,
}

impl StationId {
    pub fn used_by(character: &Character) -> Option<Self> {
        let Motion::Working(index) = character.motion else { return None };
        Some(Self { body: character.base()?, index })
    }
}

impl World {
    /// Returns the setting of the station with this index in a body's deck.
    pub fn station(&self, body: BodyId, station: u8) -> Option<DVec2> {
        let id = StationId { body, index: station };
        let kind = self.station_kind(id)?;
        let from_controls = self.ship(body).and_then(|ship| setting_from_controls(kind, ship.controls()));
        let stored = || self.state.station_settings.get(&id).copied().unwrap_or_default();
        Some(from_controls.unwrap_or_else(stored))
    }

    /// Sets a station's setting, clamped to the range of its kind. Its user, if it has one, goes on from there.
    ///
    /// # Errors
    /// If there is no such station, or the setting is NaN.
    pub fn set_station(&mut self, body: BodyId, station: u8, setting: DVec2) -> Result<()> {
        require(setting.is_finite(), "a station's setting must be finite")?;
        let id = StationId { body, index: station };
        let Some(kind) = self.station_kind(id) else {
            return Err(Error::new(ErrorKind::UnknownId, "there is no such station; see the body's deck"));
        };
        let [min, max] = kind.range();
        let setting = setting.clamp(min, max);
        if let Some(user) = self.station_user(body, station).and_then(|user| self.state.characters.get_mut(&user)) {
            user.latest.setting = setting;
        }
        if let Some(ship) = self.ship_mut(body)
            && let Some(controls) = controls_with_setting(kind, ship.controls(), setting)
        {
            return ship.set_controls(controls);
        }
        self.state.station_settings.insert(id, setting);
        Ok(())
    }

    /// Returns the character who is using a station.
    pub fn station_user(&self, body: BodyId, station: u8) -> Option<CharacterId> {
        let wanted = Some(StationId { body, index: station });
        self.characters().find(|(_, character)| StationId::used_by(character) == wanted).map(|(id, _)| id)
    }

    /// A pump stops when it is left. Every other station keeps its setting.
    pub(super) fn leave_station(&mut self, id: StationId) -> Result<()> {
        if self.station_kind(id) == Some(StationKind::Pump) {
            self.set_station(id.body, id.index, DVec2::ZERO)?;
        }
        Ok(())
    }

    fn station_kind(&self, id: StationId) -> Option<StationKind> {
        let station = self.deck(id.body)?.stations().get(usize::from(id.index))?;
        Some(station.kind)
    }
}

/// A capstan's setting is 1 with the anchor weighed, and 0 with it dropped.
fn setting_from_controls(kind: StationKind, controls: Controls) -> Option<DVec2> {
    match kind {
        StationKind::Helm => Some(DVec2::new(controls.helm, controls.throttle)),
        StationKind::Sails => Some(DVec2::Y * controls.sail),
        StationKind::Anchor => Some(if controls.anchor { DVec2::ZERO } else { DVec2::Y }),
        StationKind::Pump => Some(DVec2::Y * controls.pump),
        StationKind::Cannon | StationKind::Custom => None,
    }
}

fn controls_with_setting(kind: StationKind, controls: Controls, setting: DVec2) -> Option<Controls> {
    match kind {
        StationKind::Helm => Some(controls.with_helm(setting.x).with_throttle(setting.y)),
        StationKind::Sails => Some(controls.with_sail(setting.y)),
        StationKind::Anchor => Some(controls.with_anchor(setting.y < 0.5)),
        StationKind::Pump => Some(controls.with_pump(setting.y)),
        StationKind::Cannon | StationKind::Custom => None,
    }
}

//! Stations' settings, which for a helm, sails, an anchor and pumps are the ship's own controls.

use glam::DVec2;

use super::{CharacterId, World};
use crate::error::require;
use crate::{BodyId, Controls, Error, Motion, Result, StationKind};

impl World {
    /// The setting of the station at this place in a deck's list.
    pub fn station(&self, body: BodyId, station: u8) -> Option<DVec2> {
        let kind = self.deck(body)?.stations().get(usize::from(station))?.kind;
        let own = || self.stations.get(&(body, station)).copied().unwrap_or_default();
        Some(self.ship(body).and_then(|ship| setting_of(kind, ship.controls())).unwrap_or_else(own))
    }

    /// Moves a station's setting, as far as its kind allows. Its user, if it has one, goes on from there.
    ///
    /// # Errors
    /// If there is no such station, or the setting is NaN.
    pub fn set_station(&mut self, body: BodyId, station: u8, setting: DVec2) -> Result<()> {
        require(setting.is_finite(), "a station's setting must be finite")?;
        let found = self.deck(body).and_then(|deck| deck.stations().get(usize::from(station)));
        let kind =
            found.ok_or_else(|| Error::Invalid("there is no such station; see the body's deck".to_owned()))?.kind;
        let setting = setting.clamp(kind.range()[0], kind.range()[1]);
        if let Some(user) = self.station_user(body, station).and_then(|id| self.crew.get_mut(&id)) {
            user.latest.setting = setting;
        }
        match self.ship_mut(body).and_then(|ship| Some((worked(kind, ship.controls(), setting)?, ship))) {
            Some((controls, ship)) => ship.set_controls(controls)?,
            None => _ = self.stations.insert((body, station), setting),
        }
        Ok(())
    }

    /// Who is working a station.
    pub fn station_user(&self, body: BodyId, station: u8) -> Option<CharacterId> {
        let mut crew = self.crew.iter();
        crew.find(|(_, it)| it.latest.motion == Motion::Working(station) && it.latest.base() == Some(body))
            .map(|it| *it.0)
    }

    /// Pumps stop when they are left.
    pub(super) fn leave_station(&mut self, body: BodyId, station: u8) -> Result<()> {
        let kind = self.deck(body).and_then(|deck| deck.stations().get(usize::from(station))).map(|it| it.kind);
        if kind == Some(StationKind::Pump) { self.set_station(body, station, DVec2::ZERO) } else { Ok(()) }
    }
}

fn setting_of(kind: StationKind, controls: Controls) -> Option<DVec2> {
    Some(match kind {
        StationKind::Helm => DVec2::new(controls.helm, controls.throttle),
        StationKind::Sails => DVec2::Y * controls.sail,
        StationKind::Anchor => DVec2::Y * f64::from(u8::from(!controls.anchor)),
        StationKind::Pump => DVec2::Y * controls.pump,
        StationKind::Cannon | StationKind::Custom => return None,
    })
}

fn worked(kind: StationKind, controls: Controls, setting: DVec2) -> Option<Controls> {
    Some(match kind {
        StationKind::Helm => controls.with_helm(setting.x).with_throttle(setting.y),
        StationKind::Sails => controls.with_sail(setting.y),
        StationKind::Anchor => controls.with_anchor(setting.y < 0.5),
        StationKind::Pump => controls.with_pump(setting.y),
        StationKind::Cannon | StationKind::Custom => return None,
    })
}

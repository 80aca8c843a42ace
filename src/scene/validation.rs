//! Checks a scene's settings without reading any file.
//!
//! A scene's fields are public, so every method that relies on them checks them first.

use super::{Mooring, Scene};
use crate::error::{check, require};
use crate::{Error, ErrorKind, Result, Transition};

// These limits bound the time and the memory that a file can ask for. A server also sends its scene to its clients.
const MAX_LAND_PARTS: usize = 64;
const MAX_SHIPS: usize = 1000;
const MAX_BODIES: usize = 10_000;
const MAX_MOORINGS: usize = 1000;

impl Scene {
    /// Fails with the first setting that is out of range or does not fit the others.
    pub(super) fn check(&self) -> Result<()> {
        self.check_sea()?;
        self.check_skies()?;
        self.check_land()?;
        self.camera.check()?;
        self.check_ships_and_bodies()?;
        self.check_moorings()?;
        self.check_followed_name()
    }

    fn check_sea(&self) -> Result<()> {
        self.sea.check()?;
        // A file has no way to store a shelter's weights, so one that was set here would be lost on saving.
        let is_open = self.sea.shelter.is_none() && self.sea.weather.iter().all(|change| change.shelter.is_none());
        require(
            self.sea.flow_map.is_none(),
            "a scene's sea holds no flow map; name an image of it as the scene's `flow`",
        )?;
        self.flow.iter().try_for_each(|flow| flow.check(&self.sea))?;
        require(is_open, "a scene's sea holds no shelter; name an image of it as the scene's own `shelter`")
    }

    fn check_skies(&self) -> Result<()> {
        self.sky.check()?;
        self.check_sky_transitions()?;
        for (_, sky) in &self.skies {
            sky.check()?;
        }
        Ok(())
    }

    pub(super) fn check_sky_transitions(&self) -> Result<()> {
        Transition::check_all(self.skies.iter().map(|&(transition, _)| transition))
    }

    fn check_land(&self) -> Result<()> {
        check_count("the number of parts of the land", self.land.len(), MAX_LAND_PARTS)?;
        for part in &self.land {
            part.check()?;
        }
        if let Some(map) = &self.shelter {
            map.check()?;
        }
        Ok(())
    }

    fn check_ships_and_bodies(&self) -> Result<()> {
        check_count("the number of bodies", self.bodies.len(), MAX_BODIES)?;
        check_count("the number of ships", self.ships.len(), MAX_SHIPS)?;
        for ship in &self.ships {
            ship.check()?;
        }
        for body in &self.bodies {
            body.floater()?;
        }
        Ok(())
    }

    fn check_moorings(&self) -> Result<()> {
        check_count("the number of moorings", self.moorings.len(), MAX_MOORINGS)?;
        for mooring in &self.moorings {
            mooring.check()?;
        }
        for mooring in &self.moorings {
            self.check_moored_name(mooring)?;
        }
        Ok(())
    }

    /// Passes if the mooring names exactly one ship or body.
    pub(super) fn check_moored_name(&self, mooring: &Mooring) -> Result<()> {
        self.check_name("a mooring's `body`", &mooring.body)
    }

    /// Passes if the camera follows nothing, or names exactly one ship or body.
    pub(super) fn check_followed_name(&self) -> Result<()> {
        match &self.follow {
            Some(name) => self.check_name("the camera's `follow`", name),
            None => Ok(()),
        }
    }

    /// Passes if exactly one ship or body has this name. `key` says where the name was given.
    fn check_name(&self, key: &str, name: &str) -> Result<()> {
        if self.index_of(name).is_some() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::UnknownId, format!("{key} is {name:?}; give the name of exactly one ship or body")))
    }
}

fn check_count(name: &'static str, count: usize, max: usize) -> Result<()> {
    check(name, count as f64, 0.0..=max as f64).map_err(|error| Error::new(ErrorKind::TooLarge, error.to_string()))
}

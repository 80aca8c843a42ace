//! One ship of a game, as everyone sees it.

use std::sync::Arc;

use glam::DVec3;

use super::furnish::furnished;
use super::paths::Paths;
use crate::import::ShipFile;
use crate::{
    BodyId, BodyState, Character, CharacterSettings, Controls, Deck, Launched, Motion, Result, Station, StationKind,
    World,
};

/// A ship.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vessel {
    /// Its body in the world.
    pub id: BodyId,
    /// What it was made from.
    pub file: Arc<ShipFile>,
    /// Its file's deck, with stations and ladders added if that had none.
    pub deck: Deck,
    /// At the latest tick.
    pub state: BodyState,
    /// The same.
    pub controls: Controls,
    /// Whether a line holds it.
    pub is_moored: bool,
    pub(super) paths: Arc<Paths>,
    was_manned: bool,
}

impl Vessel {
    /// Sisters share their paths.
    pub(super) fn all(
        Launched { world, ships, lines, .. }: &mut Launched,
        build: &CharacterSettings,
    ) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for (id, file) in ships.iter().cloned() {
            let (deck, paths) = match all.iter().find(|it| Arc::ptr_eq(&it.file, &file)) {
                Some(sister) => (sister.deck.clone(), sister.paths.clone()),
                None => {
                    let paths = Paths::on(&file.settings.deck, build);
                    (furnished(&file.settings, &paths)?, paths.into())
                }
            };
            world.set_deck(id, deck.clone())?;
            let (state, controls, is_moored) =
                (BodyState::default(), Controls::default(), lines.iter().any(|it| it.1 == id));
            all.push_mut(Self { id, file, deck, state, controls, is_moored, paths, was_manned: false })
                .follow(world, false)?;
        }
        Ok(all)
    }

    /// Takes up its body's state, and stops if its last hand has just left.
    pub(super) fn follow(&mut self, world: &mut World, is_manned: bool) -> Result<()> {
        self.state = world.state(self.id).unwrap_or(self.state);
        let is_abandoned = std::mem::replace(&mut self.was_manned, is_manned) && !is_manned;
        let Some(ship) = world.ship_mut(self.id) else { return Ok(()) };
        if is_abandoned {
            ship.set_controls(Controls::default().with_anchor(ship.controls().anchor))?;
        }
        self.controls = ship.controls();
        Ok(())
    }

    /// The station that a character is working aboard it.
    pub fn station_of(&self, character: &Character) -> Option<&Station> {
        let Motion::Working(index) = character.motion else { return None };
        self.deck.stations().get(usize::from(index)).filter(|_| character.base() == Some(self.id))
    }

    pub(super) fn is_driven_by(&self, character: &Character) -> bool {
        let is_drive = |it: &Station| matches!(it.kind, StationKind::Helm | StationKind::Sails);
        self.station_of(character).is_some_and(is_drive) && character.setting.y.abs() > 0.2
    }

    pub(super) fn is_upright(&self) -> bool {
        (self.state.world_from_body * DVec3::Y).y > 0.8
    }

    pub(super) fn length_m(&self) -> f64 {
        self.file.settings.hull.size_m().x
    }

    /// A place to stand, along its own axes.
    pub(super) fn somewhere_m(&self, random: &mut fastrand::Rng) -> DVec3 {
        self.paths.somewhere_m(random).unwrap_or(DVec3::Y * self.deck.bounds_m()[1].y)
    }
}

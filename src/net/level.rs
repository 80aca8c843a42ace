//! What never changes in a match, and so is loaded by each machine and never sent.

use std::sync::Arc;

use super::signature::LevelSignature;
use super::tides::Tides;
use super::wire::Welcome;
use crate::combat::CombatData;
use crate::error::require;
use crate::game::{Cruise, Game, GameSettings, Vessel};
use crate::world::BaseGeometry;
use crate::{BodyId, Controller, Result, Scene, SceneLand};

/// A game's ships, land and combat data. Clients in one process can share one, and then load nothing.
#[derive(Debug)]
pub struct Level {
    pub(super) data: Arc<CombatData>,
    pub(super) controller: Controller,
    /// Everything that can be stood on. The wire names a body by its place here.
    pub(super) solids: Vec<BaseGeometry>,
    pub(super) vessels: Vec<Vessel>,
    pub(super) tides: Arc<Tides>,
    /// As it was described when the tides were made.
    pub(super) scene: String,
    /// Tells it from other levels in this process, which may share it.
    pub(super) fingerprint: u32,
    /// Tells it from those of other machines and releases.
    pub(super) signature: LevelSignature,
}

impl Level {
    pub(super) fn of(game: &Game) -> Arc<Self> {
        let solids = game.base_geometries().to_vec();
        let mut hasher = crc32fast::Hasher::new();
        solids.iter().flat_map(BaseGeometry::fingerprint).for_each(|number| hasher.update(&number.to_le_bytes()));
        Arc::new(Self {
            data: game.arena().data().clone(),
            controller: game.controller().clone(),
            solids,
            vessels: game.vessels().to_vec(),
            tides: Tides::new(&game.site().sea),
            scene: describe(game).unwrap_or_default(),
            fingerprint: hasher.finalize(),
            signature: LevelSignature::of(game),
        })
    }

    pub(super) fn welcome(&self, game: &Game) -> Result<Welcome> {
        Ok(Welcome { scene: describe(game)?, ships: self.vessels.len() as u8, level: self.fingerprint })
    }

    pub(super) fn index_of(&self, id: BodyId) -> Option<usize> {
        self.solids.binary_search_by_key(&id, |it| it.id).ok()
    }
}

/// The text of a game's scene, with the names of its files left out.
pub(super) fn describe(game: &Game) -> Result<String> {
    let mut scene = Scene { panorama: None, ..game.scene().clone() };
    scene.files().for_each(|path| *path = "-".into());
    scene.to_toml()
}

/// A scene that has been described, with this machine's own files wherever it needs any. No path that was sent is opened.
pub(super) fn adopt(text: &str, own: &Scene) -> Result<Scene> {
    let mut scene = Scene { panorama: own.panorama.clone(), ..Scene::parse(text)? };
    for (index, ship) in scene.ships.iter_mut().enumerate().filter(|it| it.1.file.is_some()) {
        ship.file = own.ships.get(index).and_then(|it| it.file.clone());
        require(ship.file.is_some(), "this match has a ship of its own; give the same --ship or --scene")?;
    }
    if scene.land.iter().any(|it| *it != SceneLand::Island) || scene.shelter.is_some() {
        let has_as_much = scene.land.len() == own.land.len() && scene.shelter.is_some() == own.shelter.is_some();
        require(has_as_much, "this match has land of its own; give the same --scene")?;
        (scene.land, scene.shelter) = (own.land.clone(), own.shelter.clone());
    }
    Ok(scene)
}

/// A game with nobody in it, to mirror another.
pub(super) fn load(welcome: &Welcome, own: &Scene, data: &Arc<CombatData>) -> Result<Game> {
    let (scene, settings) = (adopt(&welcome.scene, own)?, GameSettings::default().with_ships(welcome.ships.into()));
    Game::with_rules(&scene, &scene.site()?, &settings.with_data(data.clone()), Cruise)
}

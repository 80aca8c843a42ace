//! The level: what never changes in a match, and so is loaded by each machine and never sent.
//!
//! A server sends only its scene's text. The sea follows from that alone. Ships and land that come from files are read
//! from the receiver's own copies, and a [signature](LevelSignature) checks that those are the same.

mod signature;

use std::sync::Arc;

pub(super) use signature::LevelSignature;

use super::history::WaterHistory;
use super::protocol::Welcome;
use crate::combat::CombatData;
use crate::error::require_or;
use crate::game::{Cruise, Game, GameSettings, Vessel};
use crate::world::BaseGeometry;
use crate::{BodyId, Controller, Error, ErrorKind, Result, Scene, SceneLand};

/// A match's static data: its ships, land and combat data. Clients in one process can share one, and then load nothing.
#[derive(Debug)]
#[doc(alias = "map")]
pub struct Level {
    pub(super) data: Arc<CombatData>,
    pub(super) controller: Controller,
    /// Everything that can be stood on, sorted by id. The wire names a body by its index here.
    pub(super) bases: Vec<BaseGeometry>,
    pub(super) vessels: Vec<Vessel>,
    pub(super) water: Arc<WaterHistory>,
    /// The text of the scene that `water` was made from.
    pub(super) scene_text: String,
    /// Tells it from other levels in this process, which may share it.
    pub(super) fingerprint: u32,
    /// Tells it from those of other machines and releases.
    pub(super) signature: LevelSignature,
}

impl Level {
    pub(super) fn of(game: &Game) -> Arc<Self> {
        let bases = game.base_geometries().to_vec();
        let mut hasher = crc32fast::Hasher::new();
        for figure in bases.iter().flat_map(BaseGeometry::fingerprint) {
            hasher.update(&figure.to_le_bytes());
        }
        Arc::new(Self {
            data: game.arena().data().clone(),
            controller: game.controller().clone(),
            bases,
            vessels: game.vessels().to_vec(),
            water: WaterHistory::new(&game.site().sea),
            scene_text: scene_text(game).unwrap_or_default(),
            fingerprint: hasher.finalize(),
            signature: LevelSignature::of(game),
        })
    }

    /// Describes the level, with the weather that the game has now.
    pub(super) fn welcome(&self, game: &Game) -> Result<Welcome> {
        let ship_count = self.vessels.len() as u8;
        Ok(Welcome { scene: scene_text(game)?, ship_count, level_fingerprint: self.fingerprint })
    }

    pub(super) fn index_of(&self, id: BodyId) -> Option<usize> {
        self.bases.binary_search_by_key(&id, |base| base.id).ok()
    }
}

/// The text of a game's scene, with the names of its files left out.
pub(super) fn scene_text(game: &Game) -> Result<String> {
    let mut scene = Scene { panorama: None, ..game.scene().clone() };
    for path in scene.files() {
        *path = "-".into();
    }
    scene.to_toml()
}

/// Parses a scene that was sent, and takes any files that it needs from the local scene. No path that was sent is opened.
pub(super) fn parse_with_local_files(text: &str, local: &Scene) -> Result<Scene> {
    let mut scene = Scene { panorama: local.panorama.clone(), source: local.source.clone(), ..Scene::parse(text)? };
    for (index, ship) in scene.ships.iter_mut().enumerate().filter(|(_, ship)| ship.file.is_some()) {
        ship.file = local.ships.get(index).and_then(|local_ship| local_ship.file.clone());
        let message = "this match has a ship of its own; give the same --ship or --scene";
        require_or(ship.file.is_some(), ErrorKind::Mismatch, message)?;
    }
    let needs_land_files = scene.land.iter().any(|part| *part != SceneLand::Island) || scene.shelter.is_some();
    if needs_land_files {
        let has_as_much = scene.land.len() == local.land.len() && scene.shelter.is_some() == local.shelter.is_some();
        require_or(has_as_much, ErrorKind::Mismatch, "this match has land of its own; give the same --scene")?;
        scene.land = local.land.clone();
        scene.shelter = local.shelter.clone();
    }
    if let Some(flow) = &mut scene.flow {
        let missing = || Error::new(ErrorKind::Mismatch, "this match has a flow map of its own; give the same --scene");
        flow.image = local.flow.as_ref().ok_or_else(missing)?.image.clone();
    }
    Ok(scene)
}

/// Loads a game with nobody in it, in which a client or a replay shows a match.
pub(super) fn load_game(welcome: &Welcome, local: &Scene, data: &Arc<CombatData>) -> Result<Game> {
    let scene = parse_with_local_files(&welcome.scene, local)?;
    let settings = GameSettings::default().with_ships(welcome.ship_count.into()).with_data(data.clone());
    Game::with_rules(&scene, &scene.site()?, &settings, Cruise)
}

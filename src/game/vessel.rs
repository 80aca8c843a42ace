//! One ship of a game, as everyone sees it.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::furnish::furnished;
use super::paths::Paths;
use super::{Player, PlayerId};
use crate::import::ShipFile;
use crate::{
    Berth, BodyId, BodyState, Character, CharacterSettings, Controls, Deck, Hole, Launched, Motion, Result, Station,
    StationKind, World,
};

/// How one of a ship's stations stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Post {
    /// Its [setting](StationKind).
    pub setting: DVec2,
    /// How much longer a cannon must be served before it can fire.
    pub loading_s: f64,
}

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
    /// One for each of its deck's stations.
    pub posts: Vec<Post>,
    /// Those that are open.
    pub holes: Vec<Hole>,
    /// The share of its compartments' room that is water.
    pub flooded: f64,
    /// Whether it is lost.
    pub is_sunk: bool,
    /// Whether this machine is not being shown it.
    pub is_hidden: bool,
    /// Whose it is.
    pub team: u8,
    /// Whether a line holds it.
    pub is_moored: bool,
    pub(super) paths: Arc<Paths>,
    /// Where it began.
    pub(super) berth: Berth,
    pub(super) foundering_s: f64,
    pub(super) holed_by: Option<PlayerId>,
    was_manned: bool,
}

impl Vessel {
    /// Sisters share their paths.
    pub(super) fn all(
        Launched { world, ships, lines, .. }: &mut Launched,
        build: &CharacterSettings,
        team_of: impl Fn(usize) -> u8,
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
            let mut vessel = Self {
                posts: vec![Post::default(); deck.stations().len()],
                state: BodyState::default(),
                controls: Controls::default(),
                holes: Vec::new(),
                flooded: 0.0,
                is_sunk: false,
                is_hidden: false,
                team: team_of(all.len()),
                is_moored: lines.iter().any(|it| it.1 == id),
                berth: Berth::default(),
                foundering_s: 0.0,
                holed_by: None,
                was_manned: false,
                id,
                file,
                deck,
                paths,
            };
            vessel.follow(world, false)?;
            vessel.berth = Berth::at(vessel.state.position_m.xz()).heading(vessel.heading_rad());
            all.push(vessel);
        }
        Ok(all)
    }

    /// Takes up its body's state, and heaves to if its last hand has just left, so that they can swim back.
    pub(super) fn follow(&mut self, world: &mut World, is_manned: bool) -> Result<()> {
        self.state = world.state(self.id).unwrap_or(self.state);
        let is_abandoned = std::mem::replace(&mut self.was_manned, is_manned) && !is_manned;
        let Some(ship) = world.ship_mut(self.id) else { return Ok(()) };
        if is_abandoned {
            ship.set_controls(Controls::default().with_anchor(ship.controls().anchor))?;
        }
        self.controls = ship.controls();
        self.holes.clear();
        self.holes.extend(ship.holes().map(|it| it.1));
        let floods_m3: DVec2 = ship.floods().map(|it| DVec2::new(it.water_m3, it.capacity_m3)).sum();
        self.flooded = floods_m3.x / floods_m3.y.max(1e-9);
        for (index, post) in (0..=u8::MAX).zip(&mut self.posts) {
            post.setting = world.station(self.id, index).unwrap_or_default();
        }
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

    /// Those of a kind that nobody but this player has.
    pub(super) fn free_stations<'a>(
        &'a self,
        kind: StationKind,
        me: &'a Player,
        players: &'a [Player],
    ) -> impl Iterator<Item = (u8, &'a Station)> + Clone {
        let has = move |it: &Player, index| {
            it.id != me.id && it.character.motion == Motion::Working(index) && it.character.base() == Some(self.id)
        };
        (0..=u8::MAX)
            .zip(self.deck.stations())
            .filter(move |it| it.1.kind == kind && !players.iter().any(|other| has(other, it.0)))
    }

    /// Whether anyone could be put aboard it just now.
    pub fn is_seaworthy(&self) -> bool {
        !self.is_sunk && self.foundering_s == 0.0 && (self.state.world_from_body * DVec3::Y).y > 0.75
    }

    /// The bearing of its bow.
    pub fn heading_rad(&self) -> f64 {
        (self.state.world_from_body * DVec3::X).xz().to_angle()
    }

    pub(super) fn length_m(&self) -> f64 {
        self.file.settings.hull.size_m().x
    }

    /// A place to stand, along its own axes.
    pub(super) fn somewhere_m(&self, random: &mut fastrand::Rng) -> DVec3 {
        self.paths.somewhere_m(random).unwrap_or(DVec3::Y * self.deck.bounds_m()[1].y)
    }
}

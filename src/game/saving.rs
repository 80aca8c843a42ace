//! Saves a standalone game and goes on from it. What the world does not hold is its snapshot's game data.
//!
//! That is MessagePack with named fields, so the names of these types' fields are a stored format.

use serde::{Deserialize, Serialize};

use super::roster::PlayerControl;
use super::{Game, MatchState, Player, PlayerId, Post, Tally, Vessel};
use crate::combat::{Arena, Ball, Fighter, Machine};
use crate::error::{require, require_or};
use crate::{BodyId, BodyState, Controls, Error, ErrorKind, Hole, Result, Scene, Site, World, WorldSnapshot};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    game_version: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    game_version: u32,
    /// Only its weather is used, since the rules may have changed that.
    scene: String,
    combat_data_fingerprint: u32,
    rules: Vec<u8>,
    state: MatchState,
    vessels: Vec<SavedVessel>,
    players: Vec<(Player, PlayerControl, Fighter)>,
    balls: Vec<Ball>,
    #[serde(with = "random_state")]
    random: fastrand::Rng,
    tally: Tally,
}

#[derive(Serialize, Deserialize)]
struct SavedVessel {
    id: BodyId,
    state: BodyState,
    controls: Controls,
    posts: Vec<Post>,
    holes: Vec<Hole>,
    flooded: f64,
    is_sunk: bool,
    team: u8,
    is_moored: bool,
    foundering_s: f64,
    holed_by: Option<PlayerId>,
    was_manned: bool,
}

impl Game {
    /// Saves the whole match between two ticks: its world, players, bots, score and cannonballs.
    ///
    /// # Errors
    /// If it is a server's game with people in it, or the rules are being called.
    pub fn save(&self) -> Result<WorldSnapshot> {
        require(
            self.controls.iter().all(|control| !control.is_remote),
            "a server's game cannot be saved; record a replay",
        )?;
        let rules = self
            .rules
            .as_ref()
            .ok_or_else(|| Error::Invalid("save the game between ticks, and not from its rules".into()))?;
        let with_fighter = |(player, control): (&Player, &PlayerControl)| {
            Some((player.clone(), control.clone(), self.arena.fighter(player.id.into())?.clone()))
        };
        let weather = Scene {
            sea: self.scene.sea.clone(),
            sky: self.scene.sky,
            skies: self.scene.skies.clone(),
            ..Scene::default()
        };
        let saved = SavedGame {
            game_version: VERSION,
            scene: weather.to_toml()?,
            combat_data_fingerprint: self.arena.data().fingerprint(),
            rules: rules.save(),
            state: self.state.clone(),
            vessels: self.vessels.iter().map(SavedVessel::of).collect(),
            players: self.players.iter().zip(&self.controls).filter_map(with_fighter).collect(),
            balls: self.balls.clone(),
            random: self.random.clone(),
            tally: self.tally,
        };
        Ok(self.world.snapshot().with_game_data(encode(&saved)))
    }

    /// Goes on from a saved match, exactly as that would have. This game must have been started with the same scene,
    /// number of ships, combat data and kind of rules. Its own players are replaced.
    ///
    /// # Errors
    /// [`Mismatch`](ErrorKind::Mismatch) if one of those differs, or the snapshot is not of a match. Nothing is then
    /// changed.
    #[doc(alias = "load", alias = "resume")]
    pub fn restore(&mut self, snapshot: &WorldSnapshot) -> Result<()> {
        let saved = decode(snapshot.game_data())?;
        let mut world = World::restore(snapshot);
        self.require_same_level(&saved, &world)?;
        let Scene { sea, sky, skies, .. } = Scene::parse(&saved.scene)?;
        let mut arena = Arena::new(self.arena.data().clone(), Machine::Standalone);
        for (index, (player, _, fighter)) in saved.players.iter().enumerate() {
            let is_sound = player.id.index() == index
                && player.home < self.vessels.len()
                && usize::from(player.team) < saved.state.scores.len()
                && (player.has_left || world.set_controller(player.character_id, &self.controller).is_ok());
            require_or(is_sound, ErrorKind::Malformed, "a player of the saved game is damaged; save it again")?;
            arena.add(Some(player.team))?;
            arena.restore(fighter)?;
        }
        self.rules.as_mut().map_or(Ok(()), |rules| rules.restore(&saved.rules))?;

        self.scene = Scene { sea, sky, skies, ..self.scene.clone() };
        self.site = Site { sea: world.sea().clone(), land: self.site.land.clone() };
        self.weather_changes += 1;
        (self.world, self.arena) = (world, arena);
        (self.state, self.balls, self.random, self.tally) = (saved.state, saved.balls, saved.random, saved.tally);
        (self.players, self.controls) = saved.players.into_iter().map(|(player, control, _)| (player, control)).unzip();
        for (vessel, saved) in self.vessels.iter_mut().zip(saved.vessels) {
            saved.restore(vessel);
        }
        self.events.clear();
        self.reported_event_count = 0;
        self.refresh_players()
    }

    fn require_same_level(&self, saved: &SavedGame, world: &World) -> Result<()> {
        let has_same_data = saved.combat_data_fingerprint == self.arena.data().fingerprint();
        require_or(
            has_same_data,
            ErrorKind::Mismatch,
            "the game was saved with other combat files; give the same --data",
        )?;
        let is_same_ship = |(own, saved_vessel): (&Vessel, &SavedVessel)| {
            own.id == saved_vessel.id
                && own.posts.len() == saved_vessel.posts.len()
                && usize::from(saved_vessel.team) < saved.state.scores.len()
                && world.deck(own.id).is_some_and(|deck| deck.triangles_m() == own.deck.triangles_m())
        };
        let count = saved.vessels.len();
        let is_same = count == self.vessels.len()
            && self.vessels.iter().zip(&saved.vessels).all(is_same_ship)
            && world.ground_ids().eq(self.world.ground_ids());
        let message = format!(
            "the game was saved with another scene or other ships; give the same --scene and --ship, and --ships {count}"
        );
        require_or(is_same, ErrorKind::Mismatch, &message)
    }
}

impl SavedVessel {
    fn of(vessel: &Vessel) -> Self {
        let Vessel {
            id,
            state,
            controls,
            posts,
            holes,
            flooded,
            is_sunk,
            team,
            is_moored,
            foundering_s,
            holed_by,
            was_manned,
            ..
        } = vessel.clone();
        Self {
            id,
            state,
            controls,
            posts,
            holes,
            flooded,
            is_sunk,
            team,
            is_moored,
            foundering_s,
            holed_by,
            was_manned,
        }
    }

    fn restore(self, vessel: &mut Vessel) {
        let Self {
            id,
            state,
            controls,
            posts,
            holes,
            flooded,
            is_sunk,
            team,
            is_moored,
            foundering_s,
            holed_by,
            was_manned,
        } = self;
        *vessel = Vessel {
            id,
            state,
            controls,
            posts,
            holes,
            flooded,
            is_sunk,
            team,
            is_moored,
            foundering_s,
            holed_by,
            was_manned,
            ..vessel.clone()
        };
    }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("MessagePack holds any of these types")
}

fn decode(bytes: &[u8]) -> Result<SavedGame> {
    let not_a_match =
        |_| Error::new(ErrorKind::Mismatch, "that world is not a saved battle; open it in the game that saved it");
    let Versioned { game_version } = rmp_serde::from_slice(bytes).map_err(not_a_match)?;
    require_or(game_version <= VERSION, ErrorKind::NewerVersion, "a newer release saved that game; upgrade deepswell")?;
    rmp_serde::from_slice(bytes).map_err(not_a_match)
}

pub(super) fn other_rules() -> Error {
    Error::new(ErrorKind::Mismatch, "the game was saved under other rules; give --peaceful only if it had that")
}

/// Stores a random number generator as the seed that goes on from where it is.
pub(super) mod random_state {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(random: &fastrand::Rng, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(random.get_seed())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<fastrand::Rng, D::Error> {
        u64::deserialize(deserializer).map(fastrand::Rng::with_seed)
    }
}

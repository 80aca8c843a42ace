//! The public state of one of a game's ships: what every machine in a match knows about it.
//!
//! The physics is in the world's [`Ship`](crate::Ship). A [`Vessel`] copies what players need from that after each
//! tick, and adds what only a game has: a team, the cannons' reload times, and whether the ship is lost.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::default_stations::deck_with_defaults;
use super::nav_grid::NavGrid;
use super::{Player, PlayerId};
use crate::import::ShipFile;
use crate::{
    Berth, BodyId, BodyState, Character, CharacterSettings, Controls, Deck, Hole, Launched, Motion, Result, Station,
    StationKind, World,
};

/// A throttle or sail setting beyond this share of its range counts as an order to get under way.
const DRIVE_THRESHOLD: f64 = 0.2;
/// Players can be put aboard while the cosine of the tilt is above this, which is a tilt of about 41°.
const SEAWORTHY_TILT_COS: f64 = 0.75;
/// This floor (m³) on a ship's floodable volume avoids dividing by zero for a ship with no compartments.
const MIN_CAPACITY_M3: f64 = 1e-9;

/// The present state of one of a ship's stations.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[doc(alias = "StationState")]
pub struct Post {
    /// The station's setting, whose meaning depends on its [kind](StationKind).
    pub setting: DVec2,
    /// For a cannon, how much longer (s) it must be manned before it can fire.
    pub loading_s: f64,
}

/// A ship in a game, with its team, its stations and its damage.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "GameShip")]
pub struct Vessel {
    /// The id of the ship's body in the world.
    pub id: BodyId,
    /// The ship file that it was made from.
    pub file: Arc<ShipFile>,
    /// The file's deck, with default stations and ladders if the file gave none.
    pub deck: Deck,
    /// The ship's pose and velocity after the latest tick.
    pub state: BodyState,
    /// The ship's controls after the latest tick.
    pub controls: Controls,
    /// The state of each of the deck's stations, in their order.
    pub posts: Vec<Post>,
    /// The holes in the hull that are still open.
    pub holes: Vec<Hole>,
    /// The share of the compartments' volume that is filled with water.
    pub flooded: f64,
    /// Whether the ship has sunk or capsized.
    pub is_sunk: bool,
    /// Whether the server is withholding this ship from this machine.
    pub is_hidden: bool,
    /// The team that owns the ship.
    pub team: u8,
    /// Whether a mooring line holds the ship.
    pub is_moored: bool,
    pub(super) nav_grid: Arc<NavGrid>,
    pub(super) start_berth: Berth,
    /// How long the ship has been capsized, swamped or under water without a break.
    pub(super) foundering_s: f64,
    /// The last player who holed the ship, and who is credited if it sinks.
    pub(super) holed_by: Option<PlayerId>,
    pub(super) was_manned: bool,
}

impl Vessel {
    /// Makes a vessel of each ship that was launched. Ships from one file share their deck and navigation grid.
    pub(super) fn from_launched(
        launched: &mut Launched,
        character: &CharacterSettings,
        team_of_ship: impl Fn(usize) -> u8,
    ) -> Result<Vec<Self>> {
        let mut vessels: Vec<Self> = Vec::new();
        for (id, file) in launched.ships.iter().cloned() {
            let (deck, nav_grid) = match vessels.iter().find(|vessel| Arc::ptr_eq(&vessel.file, &file)) {
                Some(sister) => (sister.deck.clone(), sister.nav_grid.clone()),
                None => {
                    let nav_grid = NavGrid::new(&file.settings.deck, character);
                    (deck_with_defaults(&file.settings, &nav_grid)?, Arc::new(nav_grid))
                }
            };
            launched.world.set_deck(id, deck.clone())?;
            let mut vessel = Self {
                posts: vec![Post::default(); deck.stations().len()],
                state: BodyState::default(),
                controls: Controls::default(),
                holes: Vec::new(),
                flooded: 0.0,
                is_sunk: false,
                is_hidden: false,
                team: team_of_ship(vessels.len()),
                is_moored: launched.lines.iter().any(|&(_, body)| body == id),
                start_berth: Berth::default(),
                foundering_s: 0.0,
                holed_by: None,
                was_manned: false,
                id,
                file,
                deck,
                nav_grid,
            };
            let is_manned = false;
            vessel.sync_from_world(&mut launched.world, is_manned)?;
            vessel.start_berth = Berth::at(vessel.position_m()).heading(vessel.heading_rad());
            vessels.push(vessel);
        }
        Ok(vessels)
    }

    /// Copies the ship's state from the world. If the last of its crew has just left, it also stops the engines and
    /// furls the sails, so that they can swim back.
    pub(super) fn sync_from_world(&mut self, world: &mut World, is_manned: bool) -> Result<()> {
        self.state = world.state(self.id).unwrap_or(self.state);
        let is_just_abandoned = self.was_manned && !is_manned;
        self.was_manned = is_manned;
        let Some(ship) = world.ship_mut(self.id) else { return Ok(()) };
        if is_just_abandoned {
            ship.set_controls(Controls::default().with_anchor(ship.controls().anchor))?;
        }
        self.controls = ship.controls();
        self.holes.clear();
        self.holes.extend(ship.holes().map(|(_, hole)| hole));

        let mut water_m3 = 0.0;
        let mut capacity_m3 = 0.0;
        for flood in ship.floods() {
            water_m3 += flood.water_m3;
            capacity_m3 += flood.capacity_m3;
        }
        self.flooded = water_m3 / f64::max(capacity_m3, MIN_CAPACITY_M3);

        for (station, post) in (0..=u8::MAX).zip(&mut self.posts) {
            post.setting = world.station(self.id, station).unwrap_or_default();
        }
        Ok(())
    }

    /// The station of this ship that a character is using, if there is one.
    pub fn station_of(&self, character: &Character) -> Option<&Station> {
        let Motion::Working(index) = character.motion else { return None };
        if character.base() != Some(self.id) {
            return None;
        }
        self.deck.stations().get(usize::from(index))
    }

    /// Whether a character is ordering power or sail on this ship.
    pub(super) fn is_driven_by(&self, character: &Character) -> bool {
        let Some(station) = self.station_of(character) else { return false };
        matches!(station.kind, StationKind::Helm | StationKind::Sails) && character.setting.y.abs() > DRIVE_THRESHOLD
    }

    /// The stations of one kind, each with its index.
    pub(super) fn stations(&self, kind: StationKind) -> impl Iterator<Item = (u8, &Station)> + Clone {
        (0..=u8::MAX).zip(self.deck.stations()).filter(move |(_, station)| station.kind == kind)
    }

    /// Whether no player but `me` is using a station.
    pub(super) fn is_station_free(&self, station: u8, me: &Player, players: &[Player]) -> bool {
        let mut others = players.iter().filter(|player| player.id != me.id).map(|player| &player.character);
        !others.any(|other| other.motion == Motion::Working(station) && other.base() == Some(self.id))
    }

    /// Whether the ship is afloat and upright enough for a player to be put aboard.
    pub fn is_seaworthy(&self) -> bool {
        !self.is_sunk && self.foundering_s == 0.0 && self.tilt_cos() > SEAWORTHY_TILT_COS
    }

    /// The bearing (rad) of the ship's bow.
    pub fn heading_rad(&self) -> f64 {
        (self.state.world_from_body * DVec3::X).xz().to_angle()
    }

    /// The cosine of the angle between the mast and the vertical.
    pub(super) fn tilt_cos(&self) -> f64 {
        (self.state.world_from_body * DVec3::Y).y
    }

    /// The ship's position on the sea, as world (x, z).
    pub(super) fn position_m(&self) -> DVec2 {
        self.state.position_m.xz()
    }

    pub(super) fn length_m(&self) -> f64 {
        self.file.settings.hull.size_m().x
    }

    /// A random place to stand, in the ship's frame. On a deck with no room it is above the ship's highest point.
    pub(super) fn random_place_m(&self, random: &mut fastrand::Rng) -> DVec3 {
        let [_, max_m] = self.deck.bounds_m();
        self.nav_grid.random_place_m(random).unwrap_or(DVec3::Y * max_m.y)
    }
}

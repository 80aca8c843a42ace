//! The world at each recent tick: as it was, on a server, and as it was seen, on a client.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::tides::Tides;
use super::{Level, Tick};
use crate::combat::{FighterId, Target};
use crate::game::ThingId;
use crate::hull::FloodSurface;
use crate::{Base, BodyId, BodyState, Character, Motion, Surroundings, WaterSample};

/// How far back (ticks) an order's view of the world is honoured.
pub(super) const REMEMBERED: Tick = 90;

#[derive(Default)]
pub(super) struct Moment {
    pub tick: Tick,
    /// One for each of the level's solids, unless it is hidden or gone.
    pub bodies: Vec<Option<BodyState>>,
    /// The flood water in each ship. Only a server knows it.
    pub floods: Vec<(BodyId, FloodSurface)>,
    /// Everyone alive, and where each is in the world.
    pub targets: Vec<Target>,
    pub places_m: Vec<DVec3>,
    pub things_m: Vec<(ThingId, DVec3)>,
}

impl Moment {
    pub fn add(&mut self, target: Target) {
        self.places_m.push(target.character.world_position_m());
        self.targets.push(target);
    }

    pub fn state(&self, level: &Level, id: BodyId) -> Option<BodyState> {
        *self.bodies.get(level.index_of(id)?)?
    }

    /// The same place on its base, with that base as it is at this moment.
    pub fn carry(&self, level: &Level, character: Character) -> Character {
        let state = character.base().and_then(|id| self.state(level, id));
        Character { frame: state.map_or(character.frame, |it| character.frame.carried_to(it)), ..character }
    }
}

pub(super) struct History {
    pub level: Arc<Level>,
    pub tides: Arc<Tides>,
    /// Never empty, and in order.
    moments: VecDeque<Moment>,
}

impl History {
    pub fn new(level: Arc<Level>) -> Self {
        Self { tides: level.tides.clone(), level, moments: [Moment::default()].into() }
    }

    /// An empty moment to fill, which takes over the oldest one's memory.
    pub fn begin(&mut self, tick: Tick) -> &mut Moment {
        let is_full = self.moments.len() > REMEMBERED as usize + 1 || self.latest().bodies.is_empty();
        let mut moment = self.moments.pop_front_if(|_| is_full).unwrap_or_default();
        moment.tick = tick;
        moment.bodies.clear();
        moment.floods.clear();
        moment.targets.clear();
        moment.places_m.clear();
        moment.things_m.clear();
        self.moments.push_back_mut(moment)
    }

    pub fn latest(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }

    pub fn latest_mut(&mut self) -> &mut Moment {
        let last = self.moments.len() - 1;
        &mut self.moments[last]
    }

    /// The latest that is no later than this, or else the oldest.
    pub fn at(&self, tick: Tick) -> &Moment {
        &self.moments[self.moments.partition_point(|it| it.tick <= tick).saturating_sub(1)]
    }

    pub fn past<'a>(&'a self, tick: Tick, me: Option<FighterId>, stations: &'a Stations) -> Past<'a> {
        Past { history: self, moment: self.at(tick), company: self.at(tick.saturating_sub(1)), me, stations }
    }
}

/// Gives a station's setting, unless someone else has it now.
pub(super) type Stations<'a> = dyn Fn(BodyId, u8) -> Option<DVec2> + 'a;

/// One moment, as a step or a shot sees it.
pub(super) struct Past<'a> {
    history: &'a History,
    pub moment: &'a Moment,
    /// People press on each other as they were a tick before.
    company: &'a Moment,
    me: Option<FighterId>,
    stations: &'a Stations<'a>,
}

impl Surroundings for Past<'_> {
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>)) {
        for (solid, state) in self.history.level.solids.iter().zip(&self.moment.bodies) {
            if let Some(state) = state
                .as_ref()
                .filter(|it| it.position_m.distance_squared(centre_m) < (radius_m + solid.bounding_radius_m).powi(2))
            {
                visit(solid.base(*state));
            }
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        let index = self.history.level.index_of(id)?;
        Some(self.history.level.solids[index].base((*self.moment.bodies.get(index)?)?))
    }

    fn water(&self, position_m: DVec2) -> Option<WaterSample> {
        Some(self.history.tides.sample(self.moment.tick, position_m))
    }

    fn flood_level_m(&self, ship: BodyId, point_m: DVec3) -> Option<f64> {
        let mut floods = self.moment.floods.iter().filter(|(id, _)| *id == ship);
        floods.find_map(|(_, surface)| surface.level_at_m(point_m))
    }

    fn gravity_m_s2(&self) -> f64 {
        self.history.tides.gravity_m_s2()
    }

    fn neighbours(&self, of: &Character, visit: &mut dyn FnMut(&Character)) {
        let (here_m, build) = (of.world_position_m(), self.history.level.controller.settings());
        let reach_m = build.height_m + 2.0 * build.radius_m + 1.0;
        for (other, place_m) in self.company.targets.iter().zip(&self.company.places_m) {
            if place_m.distance_squared(here_m) < reach_m * reach_m && Some(other.id) != self.me {
                visit(&other.character);
            }
        }
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let has_it = |it: &Target| it.character.motion == Motion::Working(station) && it.character.base() == Some(base);
        (self.stations)(base, station)
            .filter(|_| !self.company.targets.iter().any(|it| Some(it.id) != self.me && has_it(it)))
    }
}

//! The world rewound to one tick, as a character's step, a shot or a cannonball queries it.

use glam::{DVec2, DVec3};

use super::{History, HistoryFrame};
use crate::combat::{Ball, FighterId, Landing, Target};
use crate::net::{TICK_S, Tick};
use crate::{Base, BodyId, Character, Motion, Surroundings, WaterSample};

/// How much a neighbour may have moved since the frame in which it is looked up.
const NEIGHBOUR_MARGIN_M: f64 = 1.0;

/// Gives the present setting of a body's station, unless someone else is using it. Settings have no history.
pub(crate) type StationLookup<'a> = dyn Fn(BodyId, u8) -> Option<DVec2> + 'a;

pub(crate) struct RewoundWorld<'a> {
    history: &'a History,
    pub frame: &'a HistoryFrame,
    /// Characters push each other as they were a tick earlier, so that it does not matter who steps first.
    previous_frame: &'a HistoryFrame,
    /// Whose step this is for.
    player: Option<FighterId>,
    stations: &'a StationLookup<'a>,
}

impl History {
    /// The world at a tick, for one player's step.
    pub fn rewind_for<'a>(&'a self, player: FighterId, tick: Tick, stations: &'a StationLookup) -> RewoundWorld<'a> {
        RewoundWorld { player: Some(player), stations, ..self.rewind(tick) }
    }

    /// The world at a tick, for an onlooker who uses no station.
    pub fn rewind(&self, tick: Tick) -> RewoundWorld<'_> {
        let (frame, previous_frame) = (self.at(tick), self.at(tick.saturating_sub(1)));
        RewoundWorld { history: self, frame, previous_frame, player: None, stations: &|_, _| None }
    }

    /// Flies a cannonball for one tick through the world as it was, and gives its landing if it lands.
    pub fn fly_ball(&self, ball: &mut Ball, tick: Tick) -> Option<Landing> {
        let world = self.rewind(tick);
        ball.fly(&self.level.data, self.water.air_m_s(tick), &world, &world.frame.targets, TICK_S)
    }
}

impl Surroundings for RewoundWorld<'_> {
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>)) {
        for (geometry, state) in self.history.level.bases.iter().zip(&self.frame.bodies) {
            let Some(state) = state else { continue };
            let range_m = radius_m + geometry.bounding_radius_m;
            if state.position_m.distance_squared(centre_m) < range_m * range_m {
                visit(geometry.base(*state));
            }
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        let index = self.history.level.index_of(id)?;
        let state = (*self.frame.bodies.get(index)?)?;
        Some(self.history.level.bases[index].base(state))
    }

    fn water(&self, position_m: DVec2) -> Option<WaterSample> {
        let sea = self.history.water.sample(self.frame.tick, position_m);
        let wakes = self.history.wakes.surface_at(f64::from(self.frame.tick) * TICK_S, position_m);
        let tilt = sea.normal.y * wakes.slope();
        Some(WaterSample {
            height_m: sea.height_m + f64::from(wakes.head_m),
            normal: (sea.normal - DVec3::new(tilt.x, 0.0, tilt.y)).normalize(),
            velocity_m_s: sea.velocity_m_s + wakes.velocity_m_s.as_dvec3(),
        })
    }

    fn flood_level_m(&self, ship: BodyId, point_m: DVec3) -> Option<f64> {
        let mut floods = self.frame.floods.iter().filter(|(id, _)| *id == ship);
        floods.find_map(|(_, surface)| surface.level_at_m(point_m))
    }

    fn gravity_m_s2(&self) -> f64 {
        self.history.water.settings().gravity_m_s2
    }

    fn neighbours(&self, of: &Character, visit: &mut dyn FnMut(&Character)) {
        let own_position_m = of.world_position_m();
        let capsule = self.history.level.controller.settings();
        let range_m = capsule.height_m + 2.0 * capsule.radius_m + NEIGHBOUR_MARGIN_M;
        for (other, position_m) in self.previous_frame.targets.iter().zip(&self.previous_frame.target_positions_m) {
            if position_m.distance_squared(own_position_m) < range_m * range_m && Some(other.id) != self.player {
                visit(&other.character);
            }
        }
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let setting = (self.stations)(base, station)?;
        let is_other_user = |other: &Target| {
            let is_there = other.character.motion == Motion::Working(station) && other.character.base() == Some(base);
            is_there && Some(other.id) != self.player
        };
        if self.previous_frame.targets.iter().any(is_other_user) { None } else { Some(setting) }
    }
}

//! Players that the game plays for. A bot sees what a person could, and answers with an input as a person does.

mod drill;
mod duties;
mod fencing;
mod gunnery;
mod legs;
mod seamanship;

use glam::{DVec3, Vec3Swizzles};

use super::{Player, PlayerId, Vessel};
use crate::combat::{CombatData, Fighter, Input};
use crate::{BodyId, Character, Command, Motion, StationKind, Surroundings};
pub(crate) use drill::Drill;
use fencing::Fencer;
use legs::Legs;
use seamanship::Course;

/// How often (s) a bot makes up its mind.
const DECIDES_S: f64 = 0.5;

pub(crate) struct Sight<'a> {
    pub around: &'a dyn Surroundings,
    pub data: &'a CombatData,
    pub drill: &'a Drill,
    pub vessels: &'a [Vessel],
    pub players: &'a [Player],
    pub is_truce: bool,
    pub air_m_s: DVec3,
    pub time_s: f64,
    pub seconds: f64,
}

impl<'a> Sight<'a> {
    fn vessel(&self, id: Option<BodyId>) -> Option<&'a Vessel> {
        self.vessels.iter().find(|it| Some(it.id) == id)
    }

    /// The nearest ship of another team, and how far off (m) it is.
    fn enemy_of(&self, vessel: &Vessel) -> Option<(&'a Vessel, f64)> {
        let enemies =
            self.vessels.iter().filter(|it| !self.is_truce && it.team != vessel.team && !it.is_sunk && !it.is_hidden);
        enemies
            .map(|it| (it, it.state.position_m.xz().distance(vessel.state.position_m.xz())))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Errand {
    Rest,
    /// To a place of the deck, running or not.
    Stroll(DVec3, bool),
    /// At one of the deck's stations.
    Work(u8),
    Fight(PlayerId),
    /// With the pistol, from a place of the deck.
    Snipe(PlayerId, DVec3),
    Board(BodyId),
    /// The hole that is here.
    Patch(DVec3),
    Heal,
}

#[derive(Debug)]
pub(crate) struct Bot {
    random: fastrand::Rng,
    errand: Errand,
    /// How much longer it will rest or stroll.
    patience_s: f64,
    decides_in_s: f64,
    legs: Legs,
    course: Course,
    fencer: Fencer,
    /// Where on an enemy's side it means its next ball to go, as shares of that ship's length and freeboard.
    mark: glam::DVec2,
    had_interact: bool,
}

impl Bot {
    pub fn new(mut random: fastrand::Rng) -> Self {
        Self {
            errand: Errand::Rest,
            patience_s: 2.0 * random.f64(),
            decides_in_s: DECIDES_S * random.f64(),
            legs: Legs::default(),
            course: Course::default(),
            fencer: Fencer::default(),
            mark: glam::DVec2::ZERO,
            had_interact: false,
            random,
        }
    }

    pub fn think(&mut self, me: &Player, fighter: &Fighter, sight: &Sight) -> Input {
        self.patience_s -= sight.seconds;
        self.decides_in_s -= sight.seconds;
        let mut input = match (me.character.motion, sight.vessel(me.character.base())) {
            _ if me.seen.is_dead => {
                self.errand = Errand::Rest;
                Input::default()
            }
            (Motion::Climbing(ladder), Some(vessel)) => legs::climb(&me.character, vessel, ladder).into(),
            (_, Some(vessel)) => {
                if self.decides_in_s <= 0.0 {
                    self.decides_in_s = DECIDES_S;
                    self.errand = self.decide(me, fighter, vessel, sight);
                }
                self.act(&me.character, fighter, vessel, sight)
            }
            (_, None) => {
                let prize = if let Errand::Board(ship) = self.errand { Some(ship) } else { None };
                legs::make_for_a_ladder(&me.character, prize, sight)
                    .with_jump(me.character.motion == Motion::Falling)
                    .into()
            }
        };
        // A key has to come up before it counts again.
        input.command.interact &= !self.had_interact;
        self.had_interact = input.command.interact;
        input
    }

    fn act(&mut self, me: &Character, fighter: &Fighter, vessel: &Vessel, sight: &Sight) -> Input {
        let mut go = |goal_m: DVec3| self.legs.go(me, vessel, goal_m, sight.seconds).with_run(true);
        match (self.errand, vessel.station_of(me)) {
            (Errand::Work(wanted), Some(station)) if me.motion == Motion::Working(wanted) => match station.kind {
                StationKind::Cannon => self.lay_the_gun(me, vessel, wanted, sight),
                kind => Command::default().with_work(10.0 * (self.course.setting(kind, vessel) - me.setting)).into(),
            },
            (_, Some(_)) => Command::default().with_interact(true).into(),
            (Errand::Work(station), _) => {
                let feet_m = vessel.deck.stations().get(usize::from(station)).map_or(me.position_m, |it| it.position_m);
                go(feet_m).with_interact(feet_m.distance(me.position_m) < 0.45).into()
            }
            (Errand::Fight(foe), _) => {
                let Some(foe) = sight.players.get(foe.index()).filter(|it| it.is_up()) else {
                    return Input::default();
                };
                let closing = go(me.frame().to_body(foe.character.world_position_m()));
                self.fencer.fence(me, fighter, (foe, closing), sight, &mut self.random)
            }
            (Errand::Snipe(foe, place_m), _) => {
                let shot = sight
                    .players
                    .get(foe.index())
                    .and_then(|it| self.fencer.shoot(me, fighter, it, sight, &mut self.random));
                shot.unwrap_or_else(|| {
                    if place_m.distance(me.position_m) > 0.5 { go(place_m).into() } else { Input::default() }
                })
            }
            (Errand::Board(prize), _) => {
                self.legs.leap_for(me, vessel, sight.vessel(Some(prize)), sight.seconds).into()
            }
            (Errand::Patch(hole_m), _)
                if hole_m.xz().distance(me.position_m.xz()) > 0.85 * sight.data.cannon().patch_reach_m =>
            {
                go(hole_m.with_y(me.position_m.y)).into()
            }
            (Errand::Patch(_), _) => self.fencer.hold(sight.drill.patch, 3.0, sight.seconds),
            (Errand::Heal, _) => self.fencer.hold(sight.drill.heal, 2.2, sight.seconds),
            (Errand::Stroll(feet_m, is_running), _) if feet_m.distance(me.position_m) > 0.4 => {
                let command = go(feet_m).with_run(is_running);
                command.with_jump(command.jump || self.random.f64() < 0.05 * sight.seconds).into()
            }
            (Errand::Stroll(..), _) => {
                self.patience_s = 0.0;
                Input::default()
            }
            (Errand::Rest, _) => Input::default(),
        }
    }
}

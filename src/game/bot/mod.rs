//! Players that the game plays for. A bot sees what a person could, and answers with a command as a person does.

mod legs;
mod seamanship;

use glam::{DVec2, DVec3};

use super::{Player, Vessel};
use crate::{BodyId, Character, Command, Motion, Surroundings};
use legs::Legs;
use seamanship::Course;

/// How often (s) a bot makes up its mind.
const DECIDES_S: f64 = 0.5;

pub(super) struct Sight<'a> {
    pub around: &'a dyn Surroundings,
    pub vessels: &'a [Vessel],
    pub players: &'a [Player],
    pub air_m_s: DVec3,
    pub seconds: f64,
}

impl<'a> Sight<'a> {
    fn vessel(&self, id: Option<BodyId>) -> Option<&'a Vessel> {
        self.vessels.iter().find(|it| Some(it.id) == id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Errand {
    Rest,
    /// To a place of the deck, running or not.
    Stroll(DVec3, bool),
    /// At one of the deck's stations.
    Work(u8),
}

#[derive(Debug)]
pub(super) struct Bot {
    random: fastrand::Rng,
    errand: Errand,
    /// How much longer it will rest or stroll.
    patience_s: f64,
    decides_in_s: f64,
    legs: Legs,
    course: Course,
    last: Command,
}

impl Bot {
    pub fn new(mut random: fastrand::Rng) -> Self {
        Self {
            errand: Errand::Rest,
            patience_s: 2.0 * random.f64(),
            decides_in_s: DECIDES_S * random.f64(),
            legs: Legs::default(),
            course: Course::default(),
            last: Command::default(),
            random,
        }
    }

    pub fn think(&mut self, me: &Player, sight: &Sight) -> Command {
        self.patience_s -= sight.seconds;
        self.decides_in_s -= sight.seconds;
        let command = match (me.character.motion, sight.vessel(me.character.base())) {
            (Motion::Climbing(ladder), Some(vessel)) => legs::climb(&me.character, vessel, ladder),
            (_, Some(vessel)) => {
                if self.decides_in_s <= 0.0 {
                    self.decides_in_s = DECIDES_S;
                    self.decide(me, vessel, sight);
                }
                self.act(&me.character, vessel, sight)
            }
            (_, None) => legs::make_for_a_ladder(&me.character, sight),
        };
        // A key has to come up before it counts again.
        self.last = Command { jump: command.jump, interact: command.interact && !self.last.interact, ..command };
        self.last
    }

    fn decide(&mut self, me: &Player, vessel: &Vessel, sight: &Sight) {
        let duty = seamanship::is_skipper(me, vessel, sight).then(|| self.course.lay(vessel, sight, &mut self.random));
        self.errand = match (duty.flatten(), self.errand) {
            (Some(station), _) => Errand::Work(station),
            (None, Errand::Rest | Errand::Stroll(..)) if self.patience_s > 0.0 => self.errand,
            (None, Errand::Rest) => {
                self.patience_s = 20.0;
                Errand::Stroll(vessel.somewhere_m(&mut self.random), self.random.u8(..4) == 0)
            }
            (None, _) => {
                self.patience_s = 1.0 + 4.0 * self.random.f64();
                Errand::Rest
            }
        };
    }

    fn act(&mut self, me: &Character, vessel: &Vessel, sight: &Sight) -> Command {
        match (self.errand, me.motion) {
            (Errand::Work(wanted), Motion::Working(station)) if wanted == station => {
                let setting = vessel.station_of(me).map_or(me.setting, |it| self.course.setting(it.kind, vessel));
                Command::default().with_work(10.0 * (setting - me.setting))
            }
            (_, Motion::Working(_)) => Command::default().with_interact(true),
            (Errand::Work(station), _) => {
                let feet_m = vessel.deck.stations().get(usize::from(station)).map_or(me.position_m, |it| it.position_m);
                let is_there = feet_m.distance(me.position_m) < 0.45;
                self.legs.go(me, vessel, feet_m, sight.seconds).with_run(true).with_interact(is_there)
            }
            (Errand::Stroll(feet_m, is_running), _) if feet_m.distance(me.position_m) > 0.4 => {
                let command = self.legs.go(me, vessel, feet_m, sight.seconds).with_run(is_running);
                command.with_jump(command.jump || self.random.f64() < 0.05 * sight.seconds)
            }
            (Errand::Stroll(..), _) => {
                self.patience_s = 0.0;
                Command::walk(DVec2::ZERO)
            }
            (Errand::Rest, _) => Command::default(),
        }
    }
}

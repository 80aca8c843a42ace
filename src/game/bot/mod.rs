//! Bots: players whose inputs the game makes.
//!
//! A bot perceives only what a person could, and answers with an [`Input`] as a person does, so the same bot can play
//! on the authority or from a network client. Twice a second it chooses a [`Task`] from a list of priorities
//! (`decision`). On every tick it carries that task out, by `movement`, `sailing`, `gunnery` or `fighting`.

mod buttons;
mod decision;
mod fighting;
mod gunnery;
mod movement;
mod perception;
mod sailing;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Player, PlayerId, Vessel};
use crate::combat::{Fighter, Input};
use crate::{BodyId, Character, Command, Motion, StationKind};
use buttons::{ButtonTimer, Press};
use movement::PathFollower;
pub(crate) use perception::Perception;
use sailing::SailingPlan;

/// How often (s) a bot chooses its task.
const DECISION_INTERVAL_S: f64 = 0.5;
/// A new bot rests for a random time up to this long (s), so that a crew does not set off in step.
const MAX_FIRST_REST_S: f64 = 2.0;

/// A bot uses a station once it is this near (m).
const STATION_REACH_M: f64 = 0.45;
/// The proportional gain with which a bot moves a wheel or a rope toward the setting that it wants.
const STATION_GAIN: f64 = 10.0;
/// A sniper with no shot walks until it is this near (m) to its chosen place.
const SNIPING_TOLERANCE_M: f64 = 0.5;
/// A stroll ends this near (m) to its goal.
const STROLL_TOLERANCE_M: f64 = 0.4;
/// How often a strolling bot jumps for no reason, which exercises jumping on a moving deck.
const STROLL_JUMPS_PER_S: f64 = 0.05;
/// A bot patches from within this share of its reach, so that a roll does not take it out of reach.
const PATCH_REACH_SHARE: f64 = 0.85;
/// How long (s) a bot holds the button to patch a hole.
const PATCH_HOLD_S: f64 = 3.0;
/// How long (s) a bot holds the button to heal.
const HEAL_HOLD_S: f64 = 2.2;
/// How long (s) a bot releases either of those buttons before it presses again.
const HOLD_PAUSE_S: f64 = 0.1;

/// What a bot is doing. Places are in the frame of the ship that it is on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Task {
    Rest,
    Stroll {
        goal_m: DVec3,
        is_running: bool,
    },
    /// Go to the station with this index, and use it.
    UseStation(u8),
    /// Fight this player hand to hand.
    Fight(PlayerId),
    /// Shoot at a player with the pistol, and walk to the place while there is no clear shot.
    Snipe {
        enemy: PlayerId,
        place_m: DVec3,
    },
    /// Get aboard this ship.
    Board(BodyId),
    /// Patch the hole at this place.
    Patch(DVec3),
    Heal,
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bot {
    #[serde(with = "crate::game::saving::random_state")]
    random: fastrand::Rng,
    task: Task,
    /// How much longer the bot keeps to a rest, a stroll or a sniping place.
    task_remaining_s: f64,
    next_decision_s: f64,
    path: PathFollower,
    sailing: SailingPlan,
    buttons: ButtonTimer,
    /// Where on an enemy's side the next ball should go: x is a share of its length from amidships, and y a share of
    /// its freeboard.
    aim_point: DVec2,
    was_interacting: bool,
}

impl Bot {
    pub fn new(mut random: fastrand::Rng) -> Self {
        Self {
            task: Task::Rest,
            task_remaining_s: MAX_FIRST_REST_S * random.f64(),
            next_decision_s: DECISION_INTERVAL_S * random.f64(),
            path: PathFollower::default(),
            sailing: SailingPlan::default(),
            buttons: ButtonTimer::default(),
            aim_point: DVec2::ZERO,
            was_interacting: false,
            random,
        }
    }

    /// The bot's input for the next tick.
    pub fn think(&mut self, me: &Player, fighter: &Fighter, perception: &Perception) -> Input {
        self.task_remaining_s -= perception.tick_s;
        self.next_decision_s -= perception.tick_s;
        let mut input = if me.seen.is_dead {
            self.task = Task::Rest;
            Input::default()
        } else if let Some(vessel) = me.character.base().and_then(|base| perception.vessel(base)) {
            self.think_aboard(me, fighter, vessel, perception)
        } else {
            self.think_overboard(&me.character, perception)
        };
        // Interacting is a press and not a hold, so the button must come up before it counts again.
        input.command.interact &= !self.was_interacting;
        self.was_interacting = input.command.interact;
        input
    }

    fn think_aboard(&mut self, me: &Player, fighter: &Fighter, vessel: &Vessel, perception: &Perception) -> Input {
        if let Motion::Climbing(ladder) = me.character.motion {
            return movement::climb(&me.character, vessel, ladder).into();
        }
        if self.next_decision_s <= 0.0 {
            self.next_decision_s = DECISION_INTERVAL_S;
            self.task = self.choose_task(me, fighter, vessel, perception);
        }
        match (vessel.station_of(&me.character), self.task) {
            (Some(station), Task::UseStation(index)) if me.character.motion == Motion::Working(index) => {
                self.operate_station(&me.character, vessel, index, station.kind, perception)
            }
            // Any other task begins with letting go of the station.
            (Some(_), _) => Command::default().with_interact(true).into(),
            (None, _) => self.perform_task_on_foot(&me.character, fighter, vessel, perception),
        }
    }

    /// In the air, in the water or ashore, a bot makes for a ladder. It holds the jump button to get the whole jump.
    fn think_overboard(&self, me: &Character, perception: &Perception) -> Input {
        let ship_to_board = if let Task::Board(ship) = self.task { Some(ship) } else { None };
        movement::approach_ladder(me, ship_to_board, perception).with_jump(me.motion == Motion::Falling).into()
    }

    fn operate_station(
        &mut self,
        me: &Character,
        vessel: &Vessel,
        index: u8,
        kind: StationKind,
        perception: &Perception,
    ) -> Input {
        if kind == StationKind::Cannon {
            return self.aim_cannon(me, vessel, index, perception);
        }
        let error = self.sailing.wanted_setting(kind, vessel) - me.setting;
        Command::default().with_work(STATION_GAIN * error).into()
    }

    fn perform_task_on_foot(
        &mut self,
        me: &Character,
        fighter: &Fighter,
        vessel: &Vessel,
        perception: &Perception,
    ) -> Input {
        let tick_s = perception.tick_s;
        let mut run_to = |goal_m: DVec3| self.path.step_toward(me, vessel, goal_m, tick_s).with_run(true);
        match self.task {
            Task::Rest => Input::default(),
            Task::Stroll { goal_m, is_running } if goal_m.distance(me.position_m) > STROLL_TOLERANCE_M => {
                let command = run_to(goal_m).with_run(is_running);
                command.with_jump(command.jump || self.random.f64() < STROLL_JUMPS_PER_S * tick_s).into()
            }
            Task::Stroll { .. } => {
                self.task_remaining_s = 0.0;
                Input::default()
            }
            Task::UseStation(index) => {
                let station = vessel.deck.stations().get(usize::from(index));
                let goal_m = station.map_or(me.position_m, |station| station.position_m);
                run_to(goal_m).with_interact(goal_m.distance(me.position_m) < STATION_REACH_M).into()
            }
            Task::Fight(enemy) => match perception.players.get(enemy.index()) {
                Some(enemy) if enemy.is_up() => {
                    let approach = run_to(me.frame().to_body(enemy.character.world_position_m()));
                    self.fight(me, fighter, enemy, approach, perception)
                }
                _ => Input::default(),
            },
            Task::Snipe { enemy, place_m } => {
                let enemy = perception.players.get(enemy.index());
                if let Some(shot) = enemy.and_then(|enemy| self.shoot_pistol(me, fighter, enemy, perception)) {
                    shot
                } else if place_m.distance(me.position_m) > SNIPING_TOLERANCE_M {
                    self.path.step_toward(me, vessel, place_m, tick_s).with_run(true).into()
                } else {
                    Input::default()
                }
            }
            Task::Board(ship) => self.path.jump_toward_ship(me, vessel, perception.vessel(ship), tick_s).into(),
            Task::Patch(hole_m) => {
                let reach_m = PATCH_REACH_SHARE * perception.data.cannon().patch_reach_m;
                if hole_m.xz().distance(me.position_m.xz()) > reach_m {
                    run_to(hole_m.with_y(me.position_m.y)).into()
                } else {
                    self.hold_button(perception.ids.buttons.patch, PATCH_HOLD_S, tick_s)
                }
            }
            Task::Heal => self.hold_button(perception.ids.buttons.heal, HEAL_HOLD_S, tick_s),
        }
    }

    /// Stands still, and holds a button again and again.
    fn hold_button(&mut self, buttons: u32, hold_s: f64, tick_s: f64) -> Input {
        let held = self.buttons.tick(tick_s, || Press { buttons, hold_s, pause_s: HOLD_PAUSE_S });
        Input::default().holding(held)
    }
}

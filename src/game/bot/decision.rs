//! How a bot chooses its task, from a fixed list of priorities.
//!
//! The bots aboard a ship share its work without exchanging messages. Each finds its rank, which is its place among the
//! crew in the order of their ids, and the rank gives its role. The first is the skipper. In a crew of three or more
//! the last is the marine, who snipes and boards. The one before the marine repairs damage. The rest man the cannons.
//!
//! The distances and times here are tuned values.

use glam::{DVec3, Vec3Swizzles};

use super::sailing::{is_alongside, is_boarding_time};
use super::{Bot, Perception, Task, gunnery};
use crate::StationKind;
use crate::combat::Fighter;
use crate::game::{Player, Vessel};

/// Every bot fights a boarder who comes this near (m).
const SELF_DEFENCE_RANGE_M: f64 = 3.0;
/// A bot heals when its health is below this share of the most.
const LOW_HEALTH_SHARE: f64 = 0.45;
/// A pistol is worth firing within this range (m).
const PISTOL_RANGE_M: f64 = 55.0;
/// A sniper keeps to one place for this long (s).
const SNIPING_PLACE_S: f64 = 4.0;
/// In a battle, bots leave the helm to a person who stands this near (m) to it.
const HELM_CLAIM_RANGE_M: f64 = 2.5;
/// Repairs begin when this share of a ship's compartments is flooded.
const REPAIR_FLOODED_SHARE: f64 = 0.04;
/// In choosing which hole to patch, a metre of walking counts as this much (m) height.
const WALK_COST_M_PER_M: f64 = 0.1;
/// A bot gives up a stroll after this long (s).
const MAX_STROLL_S: f64 = 20.0;
/// One stroll in this many is a run.
const STROLLS_PER_RUN: u8 = 4;
const MIN_REST_S: f64 = 1.0;
const MAX_REST_S: f64 = 5.0;

/// A bot's place among the bots of its team who are aboard the same ship.
#[derive(Clone, Copy)]
struct Rank {
    /// The place, counted from 0.
    index: usize,
    crew_size: usize,
}

impl Rank {
    fn new(me: &Player, vessel: &Vessel, players: &[Player]) -> Self {
        let is_shipmate = |player: &&Player| is_aboard(player, vessel) && player.team == me.team;
        let crew = players.iter().filter(is_shipmate).filter(|player| player.is_bot || player.id == me.id);
        Self { index: crew.clone().take_while(|player| player.id != me.id).count(), crew_size: crew.count() }
    }

    fn is_skipper(self) -> bool {
        self.index == 0
    }

    /// The later half of a crew goes after boarders, while the earlier half stays at its work.
    fn repels_boarders(self) -> bool {
        2 * self.index + 1 >= self.crew_size
    }

    fn is_marine(self) -> bool {
        self.crew_size >= 3 && self.index + 1 == self.crew_size
    }

    /// In a crew of three, the marine also repairs damage.
    fn repairs_damage(self) -> bool {
        match self.crew_size {
            ..3 => false,
            3 => self.is_marine(),
            4.. => self.index + 2 == self.crew_size,
        }
    }
}

impl Bot {
    /// The most urgent task for a bot that is aboard `vessel`, which may be an enemy's.
    pub(super) fn choose_task(
        &mut self,
        me: &Player,
        fighter: &Fighter,
        vessel: &Vessel,
        perception: &Perception,
    ) -> Task {
        let rank = Rank::new(me, vessel, perception.players);
        let is_own_ship = vessel.team == me.team;

        if let Some(enemy) = nearest_enemy(me, perception, |enemy| is_aboard(enemy, vessel))
            && (range_m(me, enemy) < SELF_DEFENCE_RANGE_M || !is_own_ship || rank.repels_boarders())
        {
            return Task::Fight(enemy.id);
        }
        if rank.is_skipper() && is_own_ship && !vessel.is_moored && !is_commanded_by_a_person(vessel, perception) {
            self.sailing.update(vessel, perception, &mut self.random);
            if let Some(station) = self.sailing.most_urgent_station(vessel) {
                return Task::UseStation(station);
            }
        }
        if fighter.attribute(perception.ids.health) < LOW_HEALTH_SHARE * fighter.attribute(perception.ids.max_health) {
            return Task::Heal;
        }

        // The remaining tasks are those of a battle between ships.
        let enemy_ship = match perception.nearest_enemy_ship(vessel) {
            Some(enemy_ship) if is_own_ship => enemy_ship,
            _ => return self.choose_idle_task(vessel),
        };
        if rank.is_marine() && is_boarding_time(perception.time_s) && is_alongside(vessel, enemy_ship) {
            return Task::Board(enemy_ship.vessel.id);
        }
        if rank.repairs_damage()
            && let Some(task) = choose_repair(me, vessel, perception)
        {
            return task;
        }
        if rank.is_marine()
            && let Some(enemy) = nearest_enemy(me, perception, |enemy| range_m(me, enemy) < PISTOL_RANGE_M)
        {
            return Task::Snipe { enemy: enemy.id, place_m: self.choose_sniping_place_m(vessel) };
        }
        match gunnery::choose_cannon(me, rank.index, vessel, enemy_ship.vessel, perception) {
            Some(station) => Task::UseStation(station),
            None => self.choose_idle_task(vessel),
        }
    }

    fn choose_sniping_place_m(&mut self, vessel: &Vessel) -> DVec3 {
        if let Task::Snipe { place_m, .. } = self.task
            && self.task_remaining_s > 0.0
        {
            return place_m;
        }
        self.task_remaining_s = SNIPING_PLACE_S;
        vessel.random_place_m(&mut self.random)
    }

    /// With nothing to do, a bot rests and strolls by turns.
    fn choose_idle_task(&mut self, vessel: &Vessel) -> Task {
        match self.task {
            Task::Rest | Task::Stroll { .. } if self.task_remaining_s > 0.0 => self.task,
            Task::Rest => {
                self.task_remaining_s = MAX_STROLL_S;
                let goal_m = vessel.random_place_m(&mut self.random);
                Task::Stroll { goal_m, is_running: self.random.u8(..STROLLS_PER_RUN) == 0 }
            }
            _ => {
                self.task_remaining_s = MIN_REST_S + (MAX_REST_S - MIN_REST_S) * self.random.f64();
                Task::Rest
            }
        }
    }
}

fn is_aboard(player: &Player, vessel: &Vessel) -> bool {
    player.character.base() == Some(vessel.id) && player.is_up()
}

fn range_m(me: &Player, other: &Player) -> f64 {
    other.character.world_position_m().distance(me.character.world_position_m())
}

/// The nearest living enemy who meets a condition. There is none during a truce.
fn nearest_enemy<'a>(
    me: &Player,
    perception: &Perception<'a>,
    condition: impl Fn(&Player) -> bool,
) -> Option<&'a Player> {
    if perception.is_truce {
        return None;
    }
    let enemies = perception.players.iter().filter(|player| player.team != me.team && player.is_up());
    enemies.filter(|enemy| condition(enemy)).min_by(|a, b| range_m(me, a).total_cmp(&range_m(me, b)))
}

/// Whether bots should leave a ship's sailing to a person. In a truce a person commands their own ship from anywhere.
/// In a battle they command it only while they stand by its helm.
fn is_commanded_by_a_person(vessel: &Vessel, perception: &Perception) -> bool {
    let is_by_the_helm = |person: &Player| {
        let mut helms = vessel.stations(StationKind::Helm);
        is_aboard(person, vessel)
            && helms.any(|(_, helm)| person.character.position_m.distance(helm.position_m) < HELM_CLAIM_RANGE_M)
    };
    let is_their_home = |person: &Player| perception.vessels.get(person.home).is_some_and(|home| home.id == vessel.id);
    let mut people =
        perception.players.iter().filter(|player| !player.is_bot && player.team == vessel.team && player.is_up());
    people.any(|person| is_by_the_helm(person) || (perception.is_truce && is_their_home(person)))
}

/// On a flooding ship, a bot patches the holes from the lowest up, and then works a pump.
fn choose_repair(me: &Player, vessel: &Vessel, perception: &Perception) -> Option<Task> {
    if vessel.flooded <= REPAIR_FLOODED_SHARE {
        return None;
    }
    let cost_m = |hole_m: &DVec3| hole_m.y + WALK_COST_M_PER_M * hole_m.xz().distance(me.character.position_m.xz());
    let holes_m = vessel.holes.iter().map(|hole| hole.position_m);
    if let Some(hole_m) = holes_m.min_by(|a_m, b_m| cost_m(a_m).total_cmp(&cost_m(b_m))) {
        return Some(Task::Patch(hole_m));
    }
    let mut pumps = vessel.stations(StationKind::Pump).map(|(index, _)| index);
    pumps.find(|&pump| vessel.is_station_free(pump, me, perception.players)).map(Task::UseStation)
}

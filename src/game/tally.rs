//! Measures a game as it runs, from outside the character's step.

use glam::{DVec3, Vec3Swizzles};

use super::{Game, GameEvent};
use crate::combat::{Landing, Notice};
use crate::{BodyState, Character, Motion, Ray, Surroundings, World};

/// What has been measured of a [`Game`].
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many ticks it has run.
    pub ticks: u64,
    /// By everyone, over their bases.
    pub distance_walked_m: f64,
    /// The farthest that anyone has moved over their base in one spell with their footing and no input, push or hit.
    /// A spell begins half a second after the last of those, when they have had time to stop.
    pub idle_slide_max_cm: f64,
    /// How long those spells have lasted in all.
    pub idle_s: f64,
    /// How often anyone's middle has passed through a triangle of their base.
    pub fell_through: u64,
    /// How often anyone has gone into the water.
    pub overboard: u64,
    /// How often anyone has climbed a ladder to its top.
    pub ladders_climbed: u64,
    /// From pistols and cannons.
    pub shots: u64,
    /// The sum of the next three.
    pub hits: u64,
    /// Blows of a blade or a fist that hurt.
    pub melee_hits: u64,
    /// Pistol shots that hurt.
    pub pistol_hits: u64,
    /// Balls that struck another ship, or someone.
    pub cannon_hits: u64,
    /// Deaths that were credited to someone else.
    pub kills: u64,
    /// From any cause.
    pub deaths: u64,
    /// New lives, after a death or between rounds.
    pub respawns: u64,
    /// How often anyone has set foot on another team's ship.
    pub boardings: u64,
    /// How many ships have been lost.
    pub ships_sunk: u64,
}

#[derive(Debug, Default)]
pub(super) struct Watcher {
    undisturbed_s: f64,
    /// Where the spell began.
    stood_m: DVec3,
}

impl Watcher {
    pub fn watch(
        &mut self,
        before: &Character,
        after: &Character,
        is_left_alone: bool,
        world: &World,
        tally: &mut Tally,
    ) {
        const SETTLES_S: f64 = 0.5;
        let has_footing =
            [before, after].iter().all(|it| it.motion == Motion::Walking) && before.base() == after.base();
        if has_footing {
            tally.distance_walked_m += before.position_m.xz().distance(after.position_m.xz());
        }
        let is_idle = has_footing && !after.is_pushed && is_left_alone;
        self.undisturbed_s = if is_idle { self.undisturbed_s + world.tick_s() } else { 0.0 };
        if self.undisturbed_s > SETTLES_S {
            tally.idle_s += world.tick_s();
            tally.idle_slide_max_cm = tally.idle_slide_max_cm.max(100.0 * self.stood_m.distance(after.position_m));
        } else {
            self.stood_m = after.position_m;
        }
        let was_climbing = matches!(before.motion, Motion::Climbing(_));
        tally.fell_through += u64::from(!was_climbing && has_crossed(before, after, &world.surroundings()));
        tally.overboard += u64::from(after.motion == Motion::Swimming && before.motion != Motion::Swimming);
        tally.ladders_climbed += u64::from(was_climbing && after.motion == Motion::Walking);
    }
}

fn has_crossed(before: &Character, after: &Character, around: &dyn Surroundings) -> bool {
    let is_still = before.base() == after.base() && before.position_m == after.position_m;
    let Some(base) = before.base().filter(|_| !is_still).and_then(|id| around.base(id)) else { return false };
    let carried = Character { frame: before.frame.carried_to(base.state), ..*before };
    // One that leaves a heeled deck turns upright where it is, which is no move.
    let [from_m, to_m] = [&carried, after].map(|it| it.world_position_m() + 0.9 * carried.frame.up());
    !matches!(after.motion, Motion::Climbing(_)) && base.cast(Ray::between(from_m, to_m)).is_some()
}

impl Game {
    pub(super) fn count_the_tick(&mut self) {
        let (tally, drill) = (&mut self.tally, &self.drill);
        for event in &self.events {
            match *event {
                GameEvent::Fired(_) | GameEvent::Combat(Notice::Shot { .. }) => tally.shots += 1,
                GameEvent::Combat(Notice::Damaged { blow, .. }) => {
                    let is = |kind| u64::from(blow.kind.is_some_and(|it| it.is_within(kind)));
                    tally.melee_hits += is(drill.blade);
                    tally.pistol_hits += is(drill.shot);
                }
                GameEvent::Landed { ship: Some(_), .. } | GameEvent::Landed { landing: Landing::Crew(_), .. } => {
                    tally.cannon_hits += 1
                }
                GameEvent::Combat(Notice::Killed { victim, killer, .. }) => {
                    tally.deaths += 1;
                    self.players[victim.index()].deaths += 1;
                    if let Some(killer) =
                        killer.filter(|&it| it != victim).and_then(|it| self.players.get_mut(it.index()))
                    {
                        tally.kills += 1;
                        killer.kills += 1;
                    }
                }
                GameEvent::Respawned(_) => tally.respawns += 1,
                GameEvent::Boarded { .. } => tally.boardings += 1,
                GameEvent::Sank { .. } => tally.ships_sunk += 1,
                _ => {}
            }
        }
        tally.hits = tally.melee_hits + tally.pistol_hits + tally.cannon_hits;
        tally.ticks += 1;
    }

    /// A checksum of every bit of where every body, character and ball is and how it moves, and of every fighter.
    pub fn state_hash(&self) -> u32 {
        let bodies = self.world.bodies().filter_map(|id| self.world.state(id));
        let mut hasher = crc32fast::Hasher::new();
        let balls =
            self.balls.iter().map(|it| BodyState::at(it.position_m).with_velocities(it.velocity_m_s, DVec3::ZERO));
        for state in bodies.chain(self.players.iter().map(|it| it.character.pose())).chain(balls) {
            let vectors = [state.position_m, state.velocity_m_s, state.angular_velocity_rad_s];
            let numbers = vectors.into_iter().flat_map(|it| it.to_array()).chain(state.world_from_body.to_array());
            numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
        }
        for player in &self.players {
            hasher.update(format!("{:?} {}", self.arena.fighter(player.id.into()), player.score).as_bytes());
        }
        hasher.finalize()
    }
}

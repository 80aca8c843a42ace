//! Statistics of a running game.
//!
//! The movement figures are measured from outside the character controller, by comparing each character before and
//! after a tick. That makes them an independent check that nobody slides on a moving deck or falls through it.

use glam::{DVec3, Vec3Swizzles};

use super::{Game, GameEvent};
use crate::combat::{Blow, FighterId, Landing, Notice};
use crate::{Character, Motion, Ray, Surroundings, World};

/// A character is given this long (s) to stop before it counts as idle.
const SETTLING_S: f64 = 0.5;
/// The height (m) above the feet of the point that must never pass through the deck.
const BODY_CENTRE_HEIGHT_M: f64 = 0.9;

/// The statistics of a [`Game`] so far, summed over all of its players.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[doc(alias = "Statistics")]
pub struct Tally {
    /// The number of ticks that the game has run.
    pub ticks: u64,
    /// The distance that players have walked, measured relative to the deck or ground under them.
    pub distance_walked_m: f64,
    /// The farthest that a player has slid over the deck in one idle spell. A player is idle while standing with no
    /// input, push or hit, from half a second after the last of those.
    pub idle_slide_max_cm: f64,
    /// The total length of the idle spells.
    pub idle_s: f64,
    /// How often the middle of a player's body has passed through a triangle of their deck.
    pub fell_through: u64,
    /// How often a player has gone into the water.
    pub overboard: u64,
    /// How often a player has climbed a ladder to its top.
    pub ladders_climbed: u64,
    /// The number of shots from pistols and cannons.
    pub shots: u64,
    /// The sum of the melee, pistol and cannon hits.
    pub hits: u64,
    /// The number of blows with a blade or a fist that did damage.
    pub melee_hits: u64,
    /// The number of pistol shots that did damage.
    pub pistol_hits: u64,
    /// The number of cannonballs that struck a player or another ship.
    pub cannon_hits: u64,
    /// The number of deaths that were credited to another player.
    pub kills: u64,
    /// The number of deaths from any cause.
    pub deaths: u64,
    /// The number of respawns, after a death or between rounds.
    pub respawns: u64,
    /// How often a player has set foot on another team's ship.
    pub boardings: u64,
    /// The number of ships that have been lost.
    pub ships_sunk: u64,
}

/// Measures one player's movement, tick by tick.
#[derive(Debug, Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct MovementMonitor {
    /// How long the player has stood with no input, push or hit.
    undisturbed_s: f64,
    /// Where on the deck the present idle spell began.
    idle_start_m: DVec3,
}

impl MovementMonitor {
    /// Adds one tick's move to the tally.
    pub fn record(
        &mut self,
        before: &Character,
        after: &Character,
        has_no_input: bool,
        world: &World,
        tally: &mut Tally,
    ) {
        let has_kept_footing =
            before.motion == Motion::Walking && after.motion == Motion::Walking && before.base() == after.base();
        if has_kept_footing {
            tally.distance_walked_m += before.position_m.xz().distance(after.position_m.xz());
        }

        let is_undisturbed = has_kept_footing && !after.is_pushed && has_no_input;
        self.undisturbed_s = if is_undisturbed { self.undisturbed_s + world.tick_s() } else { 0.0 };
        if self.undisturbed_s > SETTLING_S {
            let slide_cm = 100.0 * self.idle_start_m.distance(after.position_m);
            tally.idle_s += world.tick_s();
            tally.idle_slide_max_cm = tally.idle_slide_max_cm.max(slide_cm);
        } else {
            self.idle_start_m = after.position_m;
        }

        // A climber passes through the rail by design.
        let was_climbing = matches!(before.motion, Motion::Climbing(_));
        let is_climbing = matches!(after.motion, Motion::Climbing(_));
        if !was_climbing && !is_climbing && has_passed_through_base(before, after, &world.surroundings()) {
            tally.fell_through += 1;
        }
        if after.motion == Motion::Swimming && before.motion != Motion::Swimming {
            tally.overboard += 1;
        }
        if was_climbing && after.motion == Motion::Walking {
            tally.ladders_climbed += 1;
        }
    }
}

/// Whether the middle of a character has crossed a triangle of the base that it was on, between two ticks.
fn has_passed_through_base(before: &Character, after: &Character, surroundings: &dyn Surroundings) -> bool {
    if before.base() == after.base() && before.position_m == after.position_m {
        return false;
    }
    let Some(base) = before.base().and_then(|id| surroundings.base(id)) else { return false };
    // The base has moved since, so the starting point is carried along with it.
    let start = Character { frame: before.frame.carried_to(base.state), ..*before };
    // Both ends use the same up direction, since turning upright on leaving a heeled deck is not a move.
    let to_centre_m = BODY_CENTRE_HEIGHT_M * start.frame.up();
    let path = Ray::between(start.world_position_m() + to_centre_m, after.world_position_m() + to_centre_m);
    base.cast(path).is_some()
}

impl Game {
    /// Counts this tick's events, in the tally and in each player's kills and deaths.
    pub(super) fn tally_events(&mut self) {
        for index in 0..self.events.len() {
            match self.events[index] {
                GameEvent::Fired(_) | GameEvent::Combat(Notice::Shot { .. }) => self.tally.shots += 1,
                GameEvent::Combat(Notice::Damaged { blow, .. }) => self.tally_damage(&blow),
                GameEvent::Combat(Notice::Killed { victim, killer, .. }) => self.tally_death(victim, killer),
                GameEvent::Landed { ship: Some(_), .. } | GameEvent::Landed { landing: Landing::Crew(_), .. } => {
                    self.tally.cannon_hits += 1;
                }
                GameEvent::Respawned(_) => self.tally.respawns += 1,
                GameEvent::Boarded { .. } => self.tally.boardings += 1,
                GameEvent::Sank { .. } => self.tally.ships_sunk += 1,
                _ => {}
            }
        }
        self.tally.hits = self.tally.melee_hits + self.tally.pistol_hits + self.tally.cannon_hits;
        self.tally.ticks += 1;
    }

    fn tally_damage(&mut self, blow: &Blow) {
        let Some(kind) = blow.kind else { return };
        if kind.is_within(self.ids.blade_damage) {
            self.tally.melee_hits += 1;
        }
        if kind.is_within(self.ids.shot_damage) {
            self.tally.pistol_hits += 1;
        }
    }

    fn tally_death(&mut self, victim: FighterId, killer: Option<FighterId>) {
        self.tally.deaths += 1;
        self.players[victim.index()].deaths += 1;
        if let Some(killer) = killer
            && killer != victim
            && let Some(killer) = self.players.get_mut(killer.index())
        {
            self.tally.kills += 1;
            killer.kills += 1;
        }
    }
}

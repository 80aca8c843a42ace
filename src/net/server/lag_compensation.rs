//! Lag compensation: the server judges a player's attacks in the world that the player saw.
//!
//! - Blades and shots are tested against the other players where they were at the input's tick.
//! - A cannonball starts from the muzzle as it was then, and is fast-forwarded to the present.
//! - A player who has been hit, but cannot yet know it, still lands the blow that they were swinging.

use super::Server;
use super::connection::ClientConnection;
use super::remote_player::RemotePlayer;
use crate::combat::{Arena, Ball, Blow, Fighter, Landing, Notice};
use crate::game::{GameEvent, Player, PlayerId, ThingId};
use crate::net::player_step::{PlayerState, StepContext, step_player};
use crate::net::protocol::InputCommand;
use crate::net::{Extension, Tick};
use crate::{BodyState, Result, Ship};

/// Targets are rewound by at most half a second, so that nobody is hit long after they took cover.
const MAX_REWIND_TICKS: Tick = 30;
/// A client's picture of others is rounded and interpolated, so a hit that it saw may miss by this much.
pub(super) const HIT_TOLERANCE_M: f64 = 0.04;

/// A player as they would be if they had not been hurt. It takes their inputs until they have seen the wound.
pub(super) struct PreDamageState<S> {
    state: PlayerState<S>,
    fighter: Fighter,
    /// Snapshots from this tick on tell of the wound.
    damaged_at: Tick,
    /// The last input that it takes, even if the client claims not to have heard.
    last_input_tick: Tick,
}

impl<E: Extension> RemotePlayer<E> {
    /// Applies an input to the player's pre-damage state, if they still have one, and gives the hits that it lands.
    pub fn step_pre_damage_state(
        &mut self,
        arena: &mut Arena,
        input: &InputCommand<E::Command>,
        context: &StepContext,
    ) -> Result<Vec<Blow>> {
        self.pre_damage.take_if(|kept| input.corrected_at >= kept.damaged_at || input.tick > kept.last_input_tick);
        let Some(kept) = &mut self.pre_damage else { return Ok(Vec::new()) };

        arena.import_fighter(&kept.fighter);
        step_player::<E>(&mut kept.state, arena, input, context)?;
        arena.forgive();
        if let Some(fighter) = arena.fighter(context.player) {
            kept.fighter.clone_from(fighter);
        }
        let hits = arena.take_notices().filter_map(|notice| match notice {
            Notice::Struck(hit) => Some(hit),
            _ => None,
        });
        Ok(hits.collect())
    }
}

impl<E: Extension> Server<E> {
    /// Adds the tick that has just ended to the history.
    pub(super) fn record_history(&mut self) {
        let (game, level) = (&self.game, self.history.level.clone());
        let frame = self.history.begin_frame(game.tally().ticks as Tick);
        for base in &level.bases {
            frame.bodies.push(if base.is_dynamic() { game.world().state(base.id) } else { Some(BodyState::default()) });
        }
        for vessel in game.vessels() {
            let surfaces = game.world().ship(vessel.id).into_iter().flat_map(Ship::flood_surfaces);
            frame.floods.extend(surfaces.map(|surface| (vessel.id, surface)));
        }
        for target in game.players().iter().filter_map(Player::target) {
            frame.add_target(target);
        }
        let player_pose = |id: PlayerId| Some(game.players().get(id.index())?.character.pose());
        for (id, thing) in (0..).map(ThingId).zip(&self.things) {
            let Some(thing) = thing else { continue };
            if let Some(pose) = thing.world_pose(|body| frame.body_state(&level, body), player_pose) {
                frame.thing_positions_m.push((id, pose.position_m));
            }
        }
    }

    /// The tick at which an input's attacks find their targets.
    pub(super) fn targets_tick_for(&self, input_tick: Tick) -> Tick {
        let now = self.current_tick();
        if self.settings.rewinds { input_tick.saturating_sub(1).max(now.saturating_sub(MAX_REWIND_TICKS)) } else { now }
    }

    /// Flies a ball from the muzzle that its gunner saw, through the world as it was, up to the present.
    pub(super) fn fast_forward_ball(&mut self, ball: Ball, fired_tick: Tick, targets_tick: Tick) -> Result<()> {
        let at_muzzle = Ball { fired: fired_tick, age_s: 0.0, ..ball };
        let mut ball = at_muzzle;
        for tick in targets_tick + 1..=self.current_tick() {
            let Some(mut landing) = self.history.fly_ball(&mut ball, tick) else { continue };
            // A ship that was hit has sailed on since, and takes the point of impact with it.
            if let Landing::Solid(hit) = &mut landing
                && let Some(body_then) = self.history.at(tick).body_state(self.level(), hit.body)
                && let Some(body_now) = self.game.world().state(hit.body)
            {
                hit.position_m = body_now.to_world(body_then.to_body(hit.position_m));
                ball.position_m = hit.position_m;
            }
            return self.game.add_remote_ball(at_muzzle, ball, Some(landing));
        }
        self.game.add_remote_ball(at_muzzle, ball, None)
    }

    /// Starts a pre-damage state for each player who was hurt in this tick, and has none.
    pub(super) fn keep_pre_damage_states(&mut self) {
        let now = self.current_tick();
        for event in self.game.events() {
            let GameEvent::Combat(Notice::Damaged { blow, .. }) = event else { continue };
            let mut players = self.connections.values_mut().filter_map(ClientConnection::player_mut);
            if let Some(victim) = players.find(|player| player.id == blow.victim.into())
                && victim.pre_damage.is_none()
                && let Some(fighter) = victim.fighter_before_hits.clone()
            {
                let last_input_tick = now.min(victim.inputs.last_applied_tick() + MAX_REWIND_TICKS);
                let state = victim.state.clone();
                victim.pre_damage = Some(PreDamageState { state, fighter, damaged_at: now, last_input_tick });
            }
        }
    }
}

//! Applies clients' inputs, each to the world as it was at the tick that its client was drawing.

use glam::Vec3Swizzles;

use super::Server;
use super::connection::ClientConnection;
use super::lag_compensation::HIT_TOLERANCE_M;
use super::remote_player::RemotePlayer;
use crate::combat::{Blow, Notice};
use crate::game::{GameEvent, PlayerId};
use crate::net::player_step::{StepContext, step_player};
use crate::net::protocol::InputCommand;
use crate::net::{Extension, Tick};
use crate::{Character, Motion, Result};

/// What came of one input.
pub(in crate::net) struct AppliedInput {
    pub player: PlayerId,
    pub tick: Tick,
    pub character: Character,
    pub hits: Vec<Blow>,
}

impl<E: Extension> Server<E> {
    pub(super) fn apply_inputs(&mut self, observer: &mut dyn FnMut(AppliedInput)) -> Result<()> {
        let mut connections = std::mem::take(&mut self.connections);
        let mut players = connections.values_mut().filter_map(ClientConnection::player_mut);
        let outcome = players.try_for_each(|player| self.apply_inputs_of(player, observer));
        self.connections = connections;
        outcome
    }

    fn apply_inputs_of(&mut self, player: &mut RemotePlayer<E>, observer: &mut dyn FnMut(AppliedInput)) -> Result<()> {
        player.adopt_changes_by_rules(&self.game);
        let now = self.current_tick();
        let mut has_stepped = false;
        for _ in 0..player.inputs.begin_tick(now) {
            let Some(input) = player.inputs.next_input(now) else { break };
            observer(self.apply_input(player, input)?);
            has_stepped = true;
        }
        player.fighter_before_hits = self.game.arena().fighter(player.id.into()).cloned();
        if !has_stepped {
            self.publish_character(player);
        }
        Ok(())
    }

    fn apply_input(&mut self, player: &mut RemotePlayer<E>, input: InputCommand<E::Command>) -> Result<AppliedInput> {
        // Hits that are waiting came from a cannonball or from the rules, and must not be taken for this input's.
        self.game.collect_combat_events();

        let tick = input.tick;
        let targets_tick = self.targets_tick_for(tick);
        let cannon_buttons = self.game.cannon_buttons();
        let character_id = self.game.players()[player.id.index()].character_id;
        let (arena, world, vessels) = self.game.parts();
        let stations = |body, station| {
            let is_free = world.station_user(body, station).is_none_or(|user| user == character_id);
            world.station(body, station).filter(|_| is_free)
        };
        let context = StepContext {
            player: player.id.into(),
            history: &self.history,
            controller: &self.controller,
            stations: &stations,
            vessels,
            targets: &self.history.at(targets_tick).targets,
            hit_tolerance_m: if input.saw_a_hit { HIT_TOLERANCE_M } else { 0.0 },
            cannon_buttons,
        };
        let pre_damage_hits = player.step_pre_damage_state(&mut self.pre_damage_arena, &input, &context)?;
        let ball = step_player::<E>(&mut player.state, arena, &input, &context)?;

        // If the wound did not stop the player, both of their states strike the same victim. That counts once.
        let mut hits = self.take_hits();
        for hit in pre_damage_hits {
            if hits.iter().all(|landed| landed.victim != hit.victim) {
                self.game.arena_mut().strike(hit);
            }
        }
        hits.extend(self.take_hits());

        player.inputs.mark_applied(input);
        self.publish_character(player);
        if let Some(ball) = ball {
            self.fast_forward_ball(ball, tick, targets_tick)?;
        }
        Ok(AppliedInput { player: player.id, tick, character: player.state.character, hits })
    }

    /// The hits since the arena's events were last collected.
    fn take_hits(&mut self) -> Vec<Blow> {
        let hits = self.game.collect_combat_events().iter().filter_map(|event| match event {
            GameEvent::Combat(Notice::Struck(hit)) => Some(*hit),
            _ => None,
        });
        hits.collect()
    }

    /// Puts a player's character into the world of the present: on its base as that is now, or on the present waves.
    fn publish_character(&mut self, player: &mut RemotePlayer<E>) {
        let mut character = self.history.latest().rebase(self.level(), player.state.character);
        if character.motion == Motion::Swimming {
            let height_m = |tick| self.history.water.sample(tick, character.position_m.xz()).height_m;
            let input_tick = self.history.at(player.inputs.last_applied_tick()).tick;
            character.position_m.y += height_m(self.current_tick() + 1) - height_m(input_tick);
        }
        player.published = character;
        self.game.set_remote_character(player.id, character, player.state.reload_s);
    }
}

//! Applies one input to one player. A client predicts with this code, and the server confirms with it.

use super::history::{History, StationLookup};
use super::protocol::InputCommand;
use super::{Extension, Mover, TICK_S};
use crate::combat::{Arena, Ball, FighterId, Target, Turn};
use crate::game::{Vessel, operate_cannon};
use crate::{Character, Controller, Motion, Result};

/// Everything that is predicted of a player, besides the fighter that an [`Arena`] holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PlayerState<S> {
    pub character: Character,
    /// The time until the cannon that the player is at can fire again.
    pub reload_s: f64,
    /// The [extension's state](Extension::State).
    pub custom: S,
}

/// What a step reads of the rest of the match.
pub(super) struct StepContext<'a> {
    pub player: FighterId,
    pub history: &'a History,
    pub controller: &'a Controller,
    pub stations: &'a StationLookup<'a>,
    pub vessels: &'a [Vessel],
    /// Who can be hit, and by how much a hit may miss them.
    pub targets: &'a [Target],
    pub hit_tolerance_m: f64,
    /// The input bits that fire a cannon.
    pub cannon_buttons: u32,
}

/// Runs the player's abilities, the extension, their cannon and their movement. Gives the ball, if they fire one.
///
/// The first three act in the world that the player saw as they gave the input. The movement ends a tick later.
pub(super) fn step_player<E: Extension>(
    state: &mut PlayerState<E::State>,
    arena: &mut Arena,
    input: &InputCommand<E::Command>,
    context: &StepContext,
) -> Result<Option<Ball>> {
    let StepContext { player, history, .. } = *context;
    let world_before = history.rewind_for(player, input.tick.saturating_sub(1), context.stations);
    let world_after = history.rewind_for(player, input.tick, context.stations);
    let mut character = world_before.frame.rebase(&history.level, state.character);

    let turn = Turn { leeway_m: context.hit_tolerance_m, ..Turn::new(input.input, &world_before, context.targets) };
    let mut command = arena.act(player, &turn, &mut character);
    let is_dead = arena.fighter(player).is_none_or(|fighter| fighter.is_dead(arena.data()));

    // If the extension leaves a NaN in the character, its change is dropped.
    let mut extended = character;
    let mut mover = Mover { character: &mut extended, command: &mut command, around: &world_before, is_dead };
    E::step(&mut state.custom, &input.custom, &mut mover);
    if extended.check().is_ok() {
        character = extended;
    }

    let vessel = context.vessels.iter().find(|vessel| Some(vessel.id) == character.base());
    let mut ball = None;
    if !is_dead && let Some(vessel) = vessel {
        let is_firing = input.input.buttons & context.cannon_buttons != 0;
        ball = operate_cannon(arena.data().cannon(), vessel, &character, &mut state.reload_s, is_firing, TICK_S);
    }

    state.character = context.controller.step(&character, &command, &world_after, TICK_S)?;
    if state.character.motion != character.motion {
        state.reload_s = station_reload_s(vessel, state.character.motion).unwrap_or(0.0);
    }
    Ok(ball.map(|ball| Ball { gunner: Some(player), ..ball }))
}

/// A player who takes a cannon takes over its reload.
fn station_reload_s(vessel: Option<&Vessel>, motion: Motion) -> Option<f64> {
    let Motion::Working(station) = motion else { return None };
    Some(vessel?.posts.get(usize::from(station))?.loading_s)
}

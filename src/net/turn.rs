//! One order carried out. This is the very code that a client predicts with and a server confirms with.

use super::history::{History, Stations};
use super::{Extension, Mover, TICK_S, Tick};
use crate::combat::{Arena, Ball, FighterId, Input, Target, Turn};
use crate::game::{Vessel, operate_cannon};
use crate::{Character, Controller, Motion, Result};

/// One tick's input, named by the tick that its player was seeing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Order<C> {
    pub tick: Tick,
    pub input: Input,
    pub own: C,
    /// The newest snapshot that had changed its player's fighter from what was predicted, as a wound does.
    pub corrected_at: Tick,
    /// Whether its player saw a blade or a shot hit someone on this tick.
    pub saw_a_hit: bool,
}

/// All that is predicted of a player, but for their fighter.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pawn<S> {
    pub character: Character,
    /// Of the cannon that they are at.
    pub loading_s: f64,
    pub own: S,
}

pub(super) struct Stage<'a> {
    pub history: &'a History,
    pub controller: &'a Controller,
    pub stations: &'a Stations<'a>,
    pub vessels: &'a [Vessel],
    /// Whom blows can hit, and by how much they may miss.
    pub targets: &'a [Target],
    pub leeway_m: f64,
    /// The buttons that fire a cannon.
    pub trigger: u32,
}

/// Gives the ball, if it fires one.
pub(super) fn play<E: Extension>(
    pawn: &mut Pawn<E::State>,
    (arena, id): (&mut Arena, FighterId),
    order: &Order<E::Command>,
    stage: &Stage,
) -> Result<Option<Ball>> {
    let [before, after] =
        [order.tick.saturating_sub(1), order.tick].map(|it| stage.history.past(it, Some(id), stage.stations));
    let mut character = before.moment.carry(&stage.history.level, pawn.character);
    let turn = Turn { leeway_m: stage.leeway_m, ..Turn::new(order.input, &before, stage.targets) };
    let mut command = arena.act(id, &turn, &mut character);
    let is_dead = arena.fighter(id).is_none_or(|it| it.is_dead(arena.data()));
    let untouched = character;
    E::step(
        &mut pawn.own,
        &order.own,
        &mut Mover { character: &mut character, command: &mut command, around: &before, is_dead },
    );
    let character = if character.check().is_ok() { character } else { untouched };

    let vessel = stage.vessels.iter().find(|it| Some(it.id) == character.base());
    let is_firing = order.input.buttons & stage.trigger != 0;
    let ball = vessel.filter(|_| !is_dead).and_then(|vessel| {
        operate_cannon(arena.data().cannon(), vessel, &character, &mut pawn.loading_s, is_firing, TICK_S)
    });
    pawn.character = stage.controller.step(&character, &command, &after, TICK_S)?;
    if pawn.character.motion != character.motion {
        let index = if let Motion::Working(index) = pawn.character.motion { Some(usize::from(index)) } else { None };
        pawn.loading_s = vessel.zip(index).and_then(|(it, index)| it.posts.get(index)).map_or(0.0, |it| it.loading_s);
    }
    Ok(ball.map(|it| Ball { gunner: Some(id), ..it }))
}

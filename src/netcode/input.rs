//! What a player controls, and the input that does it.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::Tick;
use super::records::{read_numbers, write_numbers};
use super::replication::TickInput;
use crate::hull::numbers::NumberVisitor;
use crate::{BodyId, CharacterId, Command, Controls, Result, World};

/// What a client controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "possession", alias = "avatar")]
pub enum Pawn {
    /// Nothing, as for a spectator.
    #[default]
    Nothing,
    /// A ship, which takes the input's controls.
    Boat(BodyId),
    /// A character, which takes the input's command. At a helm it steers the ship, which is predicted too.
    Character(CharacterId),
}

/// A player's input for one tick. Numbers are rounded to 1/3,840, and are clamped to their ranges.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerInput {
    /// For a [boat](Pawn::Boat).
    pub controls: Controls,
    /// For a [character](Pawn::Character). Whatever the pawn is, the server's game can read its buttons.
    pub command: Command,
}

impl From<Controls> for PlayerInput {
    fn from(controls: Controls) -> Self {
        Self { controls, ..Self::default() }
    }
}

impl From<Command> for PlayerInput {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

impl PlayerInput {
    fn visit_numbers(&mut self, visit: NumberVisitor) {
        self.controls.visit_numbers(visit);
        self.command.visit_numbers(visit);
    }

    pub(super) fn to_record(mut self) -> Vec<i64> {
        self.command = self.command.clamped();
        self.command.facing_rad = self.command.facing_rad.map(|bearing_rad| bearing_rad.rem_euclid(TAU));
        write_numbers(|visit| self.visit_numbers(visit))
    }

    /// Any record gives a valid input.
    pub(super) fn from_record(record: &[i64]) -> Self {
        let mut input = Self::default();
        read_numbers(record, |visit| input.visit_numbers(visit));
        input
    }
}

impl Pawn {
    /// A pawn that has been removed takes no input.
    pub(super) fn apply(self, input: PlayerInput, world: &mut World) -> Result<()> {
        match self {
            Self::Boat(id) => world.ship_mut(id).map_or(Ok(()), |ship| ship.set_controls(input.controls)),
            Self::Character(id) if world.character(id).is_some() => world.command(id, input.command),
            _ => Ok(()),
        }
    }

    /// Returns the ids of the pawn and of what it stands on.
    pub(super) fn ids(self, world: &World) -> [Option<u64>; 2] {
        match self {
            Self::Nothing => [None; 2],
            Self::Boat(id) => [Some(id.0), None],
            Self::Character(id) => [Some(id.0), world.character(id).and_then(|character| Some(character.base()?.0))],
        }
    }
}

/// An input, with the tick that it leads to.
#[derive(Clone, Copy, Default)]
pub(super) struct NumberedInput {
    pub tick: Tick,
    pub input: PlayerInput,
}

impl TickInput for NumberedInput {
    fn from_record(tick: Tick, record: &[i64]) -> Self {
        Self { tick, input: PlayerInput::from_record(record) }
    }

    fn tick(&self) -> Tick {
        self.tick
    }

    fn set_tick(&mut self, tick: Tick) {
        self.tick = tick;
    }
}

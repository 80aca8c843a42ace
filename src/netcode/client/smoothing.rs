//! Hides corrections. Whatever a replay moves is still drawn where it was, and the difference then fades.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};

use crate::{BodyId, BodyState, Character, CharacterId, World};

/// The time constant of the fade, which is a tuned value.
const FADE_S: f64 = 0.1;
/// A larger correction is a teleport, and is shown at once.
const MAX_SMOOTHED_M: f64 = 4.0;

/// From where something is to where it is drawn, as it was at one time.
#[derive(Clone, Copy)]
struct Offset {
    shift_m: DVec3,
    turn: DQuat,
}

#[derive(Default)]
pub(in crate::netcode) struct Smoothing {
    corrected_at_s: f64,
    bodies: BTreeMap<BodyId, Offset>,
    /// A character's shift is in the frame of the base that goes with it.
    characters: BTreeMap<CharacterId, (Option<BodyId>, DVec3)>,
}

/// Where everything was drawn before a replay.
pub(super) struct DrawnWorld {
    bodies: Vec<(BodyId, BodyState)>,
    characters: Vec<(CharacterId, Character)>,
}

impl Smoothing {
    pub fn body(&self, world: &World, id: BodyId, time_s: f64) -> Option<BodyState> {
        let mut state = world.state_at(id, time_s)?;
        if let Some(offset) = self.bodies.get(&id) {
            let remaining = self.remaining_at(time_s);
            state.position_m += offset.shift_m * remaining;
            state.world_from_body = DQuat::IDENTITY.slerp(offset.turn, remaining) * state.world_from_body;
        }
        Some(state)
    }

    pub fn character(&self, world: &World, id: CharacterId, time_s: f64) -> Option<Character> {
        let mut character = world.character_at(id, time_s)?;
        if let Some(base_state) = character.base().and_then(|base| self.body(world, base, time_s)) {
            character.frame = character.frame.carried_to(base_state);
        }
        if let Some((_, shift_m)) = self.characters.get(&id).filter(|(base, _)| *base == character.base()) {
            character.position_m += shift_m * self.remaining_at(time_s);
        }
        Some(character)
    }

    fn remaining_at(&self, time_s: f64) -> f64 {
        (-(time_s - self.corrected_at_s).max(0.0) / FADE_S).exp()
    }

    pub(super) fn before_replay(&self, world: &World) -> DrawnWorld {
        let time_s = world.time_s();
        DrawnWorld {
            bodies: world.bodies().filter_map(|id| Some((id, self.body(world, id, time_s)?))).collect(),
            characters: world
                .characters()
                .filter_map(|(id, _)| Some((id, self.character(world, id, time_s)?)))
                .collect(),
        }
    }

    /// Takes the new offsets, once the world is back at the same tick.
    pub(super) fn after_replay(&mut self, world: &World, drawn: DrawnWorld) {
        let body_offset = |(id, drawn): (BodyId, BodyState)| {
            let state = world.state(id)?;
            let turn = (drawn.world_from_body * state.world_from_body.inverse()).normalize();
            let shift_m = drawn.position_m - state.position_m;
            (shift_m.length() < MAX_SMOOTHED_M).then_some((id, Offset { shift_m, turn }))
        };
        let character_shift = |(id, drawn): (CharacterId, Character)| {
            let shift_m = drawn.position_m - world.character(id).filter(|now| now.base() == drawn.base())?.position_m;
            (shift_m.length() < MAX_SMOOTHED_M).then_some((id, (drawn.base(), shift_m)))
        };
        self.corrected_at_s = world.time_s();
        self.bodies = drawn.bodies.into_iter().filter_map(body_offset).collect();
        self.characters = drawn.characters.into_iter().filter_map(character_shift).collect();
    }
}

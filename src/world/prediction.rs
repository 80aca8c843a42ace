//! What client-side prediction needs of a world: to read and replace its moving parts, and to go back a few ticks.
//!
//! A body's motion is its pose and velocities. Whatever else changes from tick to tick is a list of numbers, which a
//! ship, a kinematic body, a character and a line each have.

use glam::DVec3;

use super::body::Dynamics;
use super::characters::SimulatedCharacter;
use super::snapshot::BodySnapshot;
use super::{CharacterId, LineId, World};
use crate::hull::Twist;
use crate::hull::numbers::NumberVisitor;
use crate::{BodyId, BodyState, Result, Rope, Water};

/// After a larger correction than this, a hull forgets how wet it was, or it would take the change for a slam.
const MAX_SMALL_CORRECTION_M: f64 = 0.05;

/// A world's moving parts at one tick. rapier's contacts are left out, since it finds them again.
pub(crate) struct Checkpoint {
    /// These are in order of their ids.
    bodies: Vec<BodySnapshot>,
    characters: Vec<(CharacterId, SimulatedCharacter)>,
    ropes: Vec<(LineId, Rope)>,
}

impl Checkpoint {
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        let index = self.bodies.binary_search_by_key(&id, |body| body.id).ok()?;
        Some(self.bodies[index].state())
    }
}

impl World {
    /// Returns the number of ticks since the clock was last set.
    pub(crate) fn ticks(&self) -> u64 {
        self.state.clock.ticks
    }

    /// Sets the clock to another tick, and exchanges the water for this one, which is moved to that time if need be.
    pub(crate) fn go_to_tick(&mut self, tick: u64, water: &mut Water) -> Result<()> {
        self.state.clock.ticks = tick;
        self.state.clock.frame_time_s = self.time_s();
        self.swap_water(water);
        self.water.set_time(self.time_s())
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            bodies: self.bodies().filter_map(|id| self.snapshot_body(id)).collect(),
            characters: self.state.characters.iter().map(|(&id, character)| (id, character.clone())).collect(),
            ropes: self.state.lines.iter().map(|(&id, line)| (id, line.value.rope)).collect(),
        }
    }

    /// Puts back whatever the checkpoint has and the world still has.
    pub(crate) fn return_to(&mut self, checkpoint: &Checkpoint) {
        for body in &checkpoint.bodies {
            // It fails only for a body that has been removed or replaced since.
            _ = self.roll_back(body);
        }
        for (id, saved) in &checkpoint.characters {
            if let Some(character) = self.state.characters.get_mut(id) {
                (character.latest, character.command) = (saved.latest, saved.command);
            }
        }
        for (id, rope) in &checkpoint.ropes {
            if let Some(line) = self.state.lines.get_mut(id) {
                line.value.rope = *rope;
            }
        }
    }

    /// Stops the world from deciding what only the server may: how autopilots steer, which lines part, and what
    /// wakes there are.
    pub(crate) fn leave_decisions_to_server(&mut self) -> Result<()> {
        self.set_makes_wakes(false);
        for line in self.state.lines.values_mut() {
            line.value.rope.breaking_n = f64::INFINITY;
        }
        for body in self.state.bodies.values_mut() {
            if let Dynamics::Ship(ship) = &mut body.dynamics {
                ship.set_autopilot(None)?;
            }
        }
        Ok(())
    }

    /// Replaces a body's motion, in such a way that it does not take the change for a blow.
    pub(crate) fn correct_motion(&mut self, id: BodyId, state: BodyState) {
        let Some(body) = self.state.bodies.get_mut(&id) else { return };
        let predicted = body.latest(&self.physics);
        let change = Twist::of(&state) - Twist::of(&predicted);
        match &mut body.dynamics {
            Dynamics::Ship(ship) => {
                let is_large = state.position_m.distance(predicted.position_m) > MAX_SMALL_CORRECTION_M;
                ship.allow_for_correction(change, is_large);
            }
            Dynamics::Floater(floater) => floater.state.disturbance.allow_for_correction(change),
            Dynamics::Kinematic(_) => {}
        }
        body.move_to(state, &mut self.physics);
        body.previous = state;
    }

    /// Returns the id of everything that has numbers, with where it is if it is anywhere.
    pub(crate) fn things_with_numbers(&self) -> impl Iterator<Item = (u64, Option<DVec3>)> {
        let bodies = self.state.bodies.iter().filter(|(_, body)| !matches!(body.dynamics, Dynamics::Floater(_)));
        let bodies = bodies.map(|(id, body)| (id.0, Some(body.previous.position_m)));
        let characters = self.characters().map(|(id, character)| (id.0, Some(character.world_position_m())));
        bodies.chain(characters).chain(self.state.lines.keys().map(|id| (id.0, None)))
    }

    /// Returns whether an id is of something that has been removed. One that is still to come has not.
    pub(crate) fn has_removed(&self, id: u64) -> bool {
        id <= self.state.last_id
            && !self.state.bodies.contains_key(&BodyId(id))
            && !self.state.characters.contains_key(&CharacterId(id))
            && !self.state.lines.contains_key(&LineId(id))
    }

    pub(crate) fn visit_numbers(&mut self, id: u64, visit: NumberVisitor) {
        if let Some(body) = self.state.bodies.get_mut(&BodyId(id)) {
            match &mut body.dynamics {
                Dynamics::Ship(ship) => ship.visit_numbers(visit),
                Dynamics::Kinematic(order) => super::kinematic::visit_numbers(order, visit),
                Dynamics::Floater(_) => {}
            }
        } else if let Some(character) = self.state.characters.get_mut(&CharacterId(id)) {
            character.latest.visit_numbers(visit);
            character.command.visit_numbers(visit);
        } else if let Some(line) = self.state.lines.get_mut(&LineId(id)) {
            visit(&mut line.value.rope.length_m, 0.01..=1e5);
            visit(&mut line.value.rope.stiffness_n_m, 1e-3..=1e15);
        }
    }

    /// Puts each character's frame on its base, after both have been corrected.
    pub(crate) fn carry_characters(&mut self) {
        for character in self.state.characters.values_mut() {
            let base = character.latest.base().and_then(|id| self.state.bodies.get(&id));
            let base_state = base.map(|body| body.latest(&self.physics)).unwrap_or_default();
            character.latest.frame = character.latest.frame.carried_to(base_state);
        }
    }
}

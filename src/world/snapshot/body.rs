//! A snapshot of one body in memory, which is what client-side prediction rolls back.

use serde::{Deserialize, Serialize};

use crate::hull::{FloaterState, ShipState};
use crate::world::World;
use crate::world::body::{Body, Dynamics};
use crate::world::host_forces::HostForces;
use crate::world::kinematic::KinematicMove;
use crate::{BodyId, BodyState, Error, Result};

/// All that one body carries from tick to tick: its motion and, for a ship, its controls, fittings, flood and anchor.
#[derive(Clone)]
pub struct BodySnapshot {
    pub(in crate::world) id: BodyId,
    pub(in crate::world) memory: BodyMemory,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct BodyMemory {
    pub latest: BodyState,
    previous: BodyState,
    host_forces: HostForces,
    dynamics: DynamicsState,
}

#[derive(Clone, Serialize, Deserialize)]
enum DynamicsState {
    Floater(FloaterState),
    Ship(Box<ShipState>),
    Kinematic(Option<KinematicMove>),
}

impl BodySnapshot {
    /// Returns the body's pose and velocity.
    pub fn state(&self) -> BodyState {
        self.memory.latest
    }
}

impl std::fmt::Debug for BodySnapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BodySnapshot").field("id", &self.id).field("state", &self.state()).finish_non_exhaustive()
    }
}

impl BodyMemory {
    pub fn of(body: &Body, latest: BodyState) -> Self {
        let dynamics = match &body.dynamics {
            Dynamics::Floater(floater) => DynamicsState::Floater(floater.state),
            Dynamics::Ship(ship) => DynamicsState::Ship(ship.state().clone().into()),
            Dynamics::Kinematic(order) => DynamicsState::Kinematic(*order),
        };
        Self { latest, previous: body.previous, host_forces: body.host_forces, dynamics }
    }

    /// Gives a body all this but its latest state, which rapier keeps.
    pub fn restore(&self, body: &mut Body) -> Result<()> {
        match (&mut body.dynamics, &self.dynamics) {
            (Dynamics::Floater(floater), DynamicsState::Floater(state)) => floater.state = *state,
            (Dynamics::Ship(ship), DynamicsState::Ship(state)) => ship.set_state(state)?,
            (Dynamics::Kinematic(order), DynamicsState::Kinematic(saved)) => *order = *saved,
            _ => return Err(Error::Invalid("that snapshot is of another kind of body".into())),
        }
        body.previous = self.previous;
        body.host_forces = self.host_forces;
        Ok(())
    }
}

impl World {
    /// Takes a snapshot of one body, or returns `None` if it has been removed.
    pub fn snapshot_body(&self, id: BodyId) -> Option<BodySnapshot> {
        let body = self.state.bodies.get(&id)?;
        Some(BodySnapshot { id, memory: BodyMemory::of(body, body.latest(&self.physics)) })
    }

    /// Puts one body back as it was, and leaves the clock and everything else alone.
    ///
    /// After [`set_time`](Self::set_time), a body that touches nothing then repeats its motion.
    ///
    /// # Errors
    /// If the body has been removed, or the snapshot is of another world's.
    #[doc(alias = "rewind")]
    pub fn roll_back(&mut self, snapshot: &BodySnapshot) -> Result<()> {
        let body = self.state.body_mut(snapshot.id)?;
        snapshot.memory.restore(body)?;
        body.place(snapshot.memory.latest, &mut self.physics);
        Ok(())
    }
}

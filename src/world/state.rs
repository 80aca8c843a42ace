//! What a world carries from one tick to the next, and what it only keeps to save work.

use std::collections::BTreeMap;

use glam::DVec2;
use rapier3d_f64::prelude::RigidBodyHandle;

use super::body::Body;
use super::cargo::CargoSearch;
use super::characters::SimulatedCharacter;
use super::clock::Clock;
use super::ground::Ground;
use super::line_solver::LineSolver;
use super::lines::Line;
use super::overlap_set::OverlapSet;
use super::ship_colliders::ConvexPiecesCache;
use super::stations::StationId;
use super::triggers::TriggerVolume;
use super::{CharacterId, LineId, TriggerId, unknown_body};
use crate::{BodyId, Result};

/// Everything that a world carries from one tick to the next, besides what rapier keeps.
///
/// It is plain data, and a clone shares the hulls and the meshes. The maps are ordered by id, so that every run visits
/// things in the same order and gives the same result.
#[derive(Clone, Default)]
pub(super) struct WorldState {
    pub clock: Clock,
    pub bodies: BTreeMap<BodyId, Body>,
    pub grounds: BTreeMap<BodyId, Ground>,
    pub characters: BTreeMap<CharacterId, SimulatedCharacter>,
    pub lines: BTreeMap<LineId, Line>,
    pub triggers: BTreeMap<TriggerId, TriggerVolume>,
    /// The settings of the stations that are not a ship's controls, once they have been moved.
    pub station_settings: BTreeMap<StationId, DVec2>,
    /// The pairs of bodies that pressed on each other in the latest tick.
    pub touching: OverlapSet<[BodyId; 2]>,
    /// The fixed body that stands for the world in a joint, once one has needed it.
    pub joint_anchor: Option<RigidBodyHandle>,
    last_id: u64,
}

impl WorldState {
    /// Returns a number that no body, character, line or trigger has had.
    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn body(&self, id: BodyId) -> Result<&Body> {
        self.bodies.get(&id).ok_or_else(unknown_body)
    }

    pub fn body_mut(&mut self, id: BodyId) -> Result<&mut Body> {
        self.bodies.get_mut(&id).ok_or_else(unknown_body)
    }
}

/// Shared shapes, and lists that are kept so that a steady tick allocates nothing. No result depends on them.
#[derive(Default)]
pub(super) struct Caches {
    pub convex_pieces: ConvexPiecesCache,
    pub cargo: CargoSearch,
    pub line_solver: LineSolver,
}

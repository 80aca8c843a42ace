//! What a world carries from one tick to the next, and what it only keeps to save work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;
use rapier3d_f64::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::cargo::CargoSearch;
use super::characters::SimulatedCharacter;
use super::clock::Clock;
use super::events::TickReport;
use super::fenders::FenderContact;
use super::ground::Ground;
use super::joints::JoinedBodies;
use super::line_solver::LineSolver;
use super::lines::Line;
use super::overlap_set::OverlapSet;
use super::ship_colliders::ConvexPiecesCache;
use super::stations::StationId;
use super::triggers::TriggerVolume;
use super::{CharacterId, Fender, FenderId, JointId, LineId, TriggerId, unknown_body};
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
    pub lines: BTreeMap<LineId, Revised<Line>>,
    pub joints: BTreeMap<JointId, Revised<JoinedBodies>>,
    pub fenders: BTreeMap<FenderId, Revised<Fender>>,
    pub triggers: BTreeMap<TriggerId, Revised<TriggerVolume>>,
    /// The settings of the stations that are not a ship's controls, once they have been moved.
    pub station_settings: BTreeMap<StationId, DVec2>,
    /// The pairs of bodies that pressed on each other in the latest tick.
    pub touching: OverlapSet<[BodyId; 2]>,
    /// The bodies that were at a speed limit in the latest tick.
    pub speed_limited: OverlapSet<BodyId>,
    /// The fixed body that stands for the world in a joint, once one has needed it.
    pub joint_anchor: Option<RigidBodyHandle>,
    /// The bodies and ground whose colliders are new or changed since the latest tick.
    pub changed_colliders: BTreeSet<BodyId>,
    pub latest_tick: TickReport,
    pub last_id: u64,
    pub makes_no_wakes: bool,
}

impl WorldState {
    /// Returns a number that nothing in the world has had.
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

    /// Returns the colliders of a body or a piece of ground.
    pub fn collider_handles<'a>(&'a self, id: BodyId, physics: &'a PhysicsWorld) -> &'a [ColliderHandle] {
        match (self.bodies.get(&id), self.grounds.get(&id)) {
            (Some(body), _) => physics.bodies[body.handle].colliders(),
            (None, Some(ground)) => std::slice::from_ref(&ground.handle),
            (None, None) => &[],
        }
    }
}

/// Tells one version of a thing's settings from every other in this process, so that a server can find what has changed.
/// The default is a new one. No result depends on its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Revision(u64);

impl Default for Revision {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A thing in the world, with the revision of its settings.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Revised<T> {
    pub value: T,
    #[serde(skip)]
    pub revision: Revision,
}

impl<T> Revised<T> {
    pub fn new(value: T) -> Self {
        Self { value, revision: Revision::default() }
    }
}

/// Shared shapes, and lists that are kept so that a steady tick allocates nothing. No result depends on them.
#[derive(Default)]
pub(super) struct Caches {
    pub convex_pieces: ConvexPiecesCache,
    pub cargo: CargoSearch,
    pub line_solver: LineSolver,
    pub fender_contacts: Vec<FenderContact>,
}

//! How often each record is sent to one client: its own pawn always, and the rest by how soon they could be met.

use glam::DVec3;

use crate::World;
use crate::netcode::Pawn;
use crate::netcode::records::{Entity, RecordKey};
use crate::netcode::replication::Interest;

/// These are tuned values. A priority of 1 or more is sent in every snapshot that has room.
const OWN_PRIORITY: f32 = 1000.0;
/// Something that stands still has a priority of 1 at this distance, and something that moves at this speed twice as far.
const NEAR_M: f64 = 25.0;
const MOVING_M_S: f64 = 1.5;
const MIN_PRIORITY: f64 = 0.05;
const MAX_PRIORITY: f64 = 8.0;

pub(super) struct Viewpoint {
    own_ids: [Option<u64>; 2],
    position_m: Option<DVec3>,
}

impl Viewpoint {
    pub fn of(pawn: Pawn, world: &World) -> Self {
        let position_m = match pawn {
            Pawn::Nothing => None,
            Pawn::Boat(id) => world.state(id).map(|state| state.position_m),
            Pawn::Character(id) => world.character(id).map(|character| character.world_position_m()),
        };
        Self { own_ids: pawn.ids(world), position_m }
    }
}

impl Interest<Entity> for Viewpoint {
    fn is_relevant(&self, _: &Entity) -> bool {
        true
    }

    fn priority(&self, entity: &Entity) -> f32 {
        if self.own_ids.contains(&Some(entity.key.id())) {
            return OWN_PRIORITY;
        }
        let distance_m =
            self.position_m.zip(entity.position_m).map_or(NEAR_M, |(own_m, other_m)| own_m.distance(other_m));
        // Numbers are sent only when they change, and a change of helm soon matters.
        let urgency = if matches!(entity.key, RecordKey::Numbers(_)) { 2.0 } else { 1.0 };
        let reach_m = NEAR_M * (urgency + entity.speed_m_s / MOVING_M_S);
        (reach_m / distance_m).clamp(MIN_PRIORITY, MAX_PRIORITY) as f32
    }
}

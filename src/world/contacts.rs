//! Static ground, and what struck what.

use glam::DVec3;
use rapier3d_f64::prelude::{ColliderBuilder, ContactPair, Group, InteractionGroups, PhysicsWorld, TriMeshFlags};

use super::{BodyId, World};
use crate::error::{check, check_position};
use crate::{Error, Result};

pub(super) const SHIP: Group = Group::GROUP_1;
pub(super) const SIMPLE: Group = Group::GROUP_2;
const GROUND: Group = Group::GROUP_3;

/// A collider of one kind, that meets only these kinds.
pub(super) fn meeting(collider: ColliderBuilder, kind: Group, meets: Group) -> ColliderBuilder {
    collider.collision_groups(InteractionGroups::all().with_memberships(kind).with_filter(meets))
}

/// Two bodies pressing on each other during one tick.
///
/// A blow lasts a few ticks, while the water that a hull carries along is stopped too. Add them up for the whole.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Either may be ground.
    pub bodies: [BodyId; 2],
    /// Where they touch, in the world.
    pub position_m: DVec3,
    /// What the first gave the second, square to the surfaces.
    pub impulse_n_s: DVec3,
}

impl World {
    /// Adds ground that never moves: up to 4 million triangles, in the world. It has no [state](Self::state), and can
    /// be [removed](Self::remove).
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    pub fn add_ground(&mut self, triangles_m: &[[DVec3; 3]]) -> Result<BodyId> {
        check("the ground's number of triangles", triangles_m.len() as f64, 1.0..=4e6)?;
        let corners_m = triangles_m.as_flattened();
        corners_m.iter().try_for_each(|corner_m| check_position("a corner of the ground (m)", &corner_m.to_array()))?;
        let indices = (0..triangles_m.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let collider = ColliderBuilder::trimesh_with_flags(
            corners_m.to_vec(),
            indices,
            TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
        )
        .map_err(|error| Error::Invalid(format!("the ground cannot be used ({error}); check its triangles")))?;
        let (id, collider) = (self.new_id(), meeting(collider, GROUND, Group::ALL));
        self.grounds.insert(id, self.physics.insert_collider(collider.user_data(id.0.into()), None));
        Ok(id)
    }

    /// Every contact that bore a load in the latest tick.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.physics.contact_pairs().filter_map(|pair| impact(pair, &self.physics))
    }
}

fn impact(pair: &ContactPair, physics: &PhysicsWorld) -> Option<Impact> {
    let id = |handle| Some(BodyId(physics.colliders.get(handle)?.user_data as u64));
    let (bodies, impulse_n_s) = ([id(pair.collider1)?, id(pair.collider2)?], pair.total_impulse());
    let contacts =
        pair.solver_manifolds().iter().flat_map(|it| it.data.solver_contacts.iter().map(move |at| (&it.data, at)));
    let (manifold, deepest) =
        contacts.min_by(|a, b| a.1.dist.total_cmp(&b.1.dist)).filter(|_| impulse_n_s != DVec3::ZERO)?;
    let (first_m, second_m) = manifold.solver_contact_world_points(deepest, &physics.bodies);
    Some(Impact { bodies, position_m: first_m.midpoint(second_m), impulse_n_s })
}

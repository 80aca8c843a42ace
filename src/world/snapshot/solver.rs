//! The solver part of a snapshot: rapier's bodies, contacts, warm-start impulses and the order in which it keeps them.
//!
//! rapier would write out each collider's shape, however many share it. So the shapes are swapped for a small ball, and
//! those that the portable part has rebuilt are put back on reading.

use std::collections::BTreeMap;

use rapier3d_f64::prelude::{
    ColliderHandle, ColliderSet, ImpulseJointHandle, PhysicsWorld, RigidBodyHandle, SharedShape,
};
use serde::{Deserialize, Serialize};

use super::file::{compress, decompress};
use crate::world::state::WorldState;
use crate::{BodyId, JointId};

/// A solver part is read only by the release that wrote it.
const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), ", solver 1");

#[derive(Serialize, Deserialize)]
struct SolverPart {
    bodies: BTreeMap<BodyId, RigidBodyHandle>,
    grounds: BTreeMap<BodyId, ColliderHandle>,
    joints: BTreeMap<JointId, Option<ImpulseJointHandle>>,
    joint_anchor: Option<RigidBodyHandle>,
    changed_colliders: Vec<BodyId>,
    physics: PhysicsWorld,
}

/// Clones all but the pipelines, which hold only scratch space.
pub(super) fn clone(physics: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: physics.gravity,
        integration_parameters: physics.integration_parameters,
        islands: physics.islands.clone(),
        broad_phase: physics.broad_phase.clone(),
        narrow_phase: physics.narrow_phase.clone(),
        bodies: physics.bodies.clone(),
        colliders: physics.colliders.clone(),
        impulse_joints: physics.impulse_joints.clone(),
        ..PhysicsWorld::new()
    }
}

pub(super) fn to_bytes(state: &WorldState, physics: &PhysicsWorld) -> Vec<u8> {
    let mut part = SolverPart {
        bodies: state.bodies.iter().map(|(&id, body)| (id, body.handle)).collect(),
        grounds: state.grounds.iter().map(|(&id, ground)| (id, ground.handle)).collect(),
        joints: state.joints.iter().map(|(&id, joint)| (id, joint.value.handle)).collect(),
        joint_anchor: state.joint_anchor,
        changed_colliders: state.changed_colliders.iter().copied().collect(),
        physics: clone(physics),
    };
    let placeholder = SharedShape::ball(1.0);
    for (handle, _) in physics.colliders.iter() {
        part.physics.colliders[handle].set_shape(placeholder.clone());
    }
    // With no solver part, a world still goes on approximately.
    postcard::to_allocvec(&(RELEASE, shapes_checksum(state, physics), part))
        .map_or(Vec::new(), |bytes| compress(&bytes))
}

/// Replaces the physics that the portable part has built with the saved one, if that fits it.
pub(super) fn restore(compressed: &[u8], state: &mut WorldState, physics: &mut PhysicsWorld) {
    let Some(mut part) = read(compressed, state, physics) else { return };
    let Some(colliders) = part.colliders_with_shapes(state, physics) else { return };
    part.physics.colliders = colliders;
    *physics = part.physics;

    for (body, handle) in state.bodies.values_mut().zip(part.bodies.into_values()) {
        body.handle = handle;
    }
    for (ground, handle) in state.grounds.values_mut().zip(part.grounds.into_values()) {
        ground.handle = handle;
    }
    for (joint, handle) in state.joints.values_mut().zip(part.joints.into_values()) {
        joint.value.handle = handle;
    }
    state.joint_anchor = part.joint_anchor;
    state.changed_colliders = part.changed_colliders.into_iter().collect();
}

fn read(compressed: &[u8], state: &WorldState, physics: &PhysicsWorld) -> Option<SolverPart> {
    let bytes = decompress(compressed).ok()?;
    let ((release, checksum), rest): ((&str, u32), _) = postcard::take_from_bytes(&bytes).ok()?;
    if release != RELEASE || checksum != shapes_checksum(state, physics) {
        return None;
    }
    let part: SolverPart = postcard::from_bytes(rest).ok()?;
    let has_same_things = part.bodies.keys().eq(state.bodies.keys())
        && part.grounds.keys().eq(state.grounds.keys())
        && part.joints.keys().eq(state.joints.keys());
    has_same_things.then_some(part)
}

impl SolverPart {
    fn colliders_with_shapes(&self, state: &WorldState, rebuilt: &PhysicsWorld) -> Option<ColliderSet> {
        let mut colliders = self.physics.colliders.clone();
        let mut settled = Vec::new();
        for &id in self.bodies.keys().chain(self.grounds.keys()) {
            let handles = match self.bodies.get(&id) {
                Some(&handle) => self.physics.bodies.get(handle)?.colliders(),
                None => std::slice::from_ref(&self.grounds[&id]),
            };
            for (&handle, &source) in handles.iter().zip(state.collider_handles(id, rebuilt)) {
                colliders.get_mut(handle)?.set_shape(rebuilt.colliders[source].shared_shape().clone());
            }
            if self.changed_colliders.binary_search(&id).is_err() {
                settled.extend_from_slice(handles);
            }
        }

        // Setting a shape marks a collider as changed, which would make rapier drop its contacts. Only a pass of
        // collision detection clears that mark, so a scratch copy is given one.
        let mut scratch = PhysicsWorld { colliders: colliders.clone(), ..clone(&self.physics) };
        for &id in &self.changed_colliders {
            // A body that has not had its first tick is not ready for that.
            if let Some(&handle) = self.bodies.get(&id) {
                scratch.remove_body(handle);
            }
        }
        scratch.detect_collisions(&(), &());
        for handle in settled {
            colliders[handle] = scratch.colliders.get(handle)?.clone();
        }
        Some(colliders)
    }
}

/// The saved contacts name triangles and pieces by their places, so they fit only the very same shapes.
fn shapes_checksum(state: &WorldState, physics: &PhysicsWorld) -> u32 {
    let mut of_shape = BTreeMap::new();
    let mut hasher = crc32fast::Hasher::new();
    for &id in state.bodies.keys().chain(state.grounds.keys()) {
        for &handle in state.collider_handles(id, physics) {
            let shape = physics.colliders[handle].shared_shape();
            let checksum =
                of_shape.entry(std::sync::Arc::as_ptr(&shape.0).addr()).or_insert_with(|| shape_checksum(shape));
            hasher.update(&checksum.to_le_bytes());
        }
    }
    hasher.finalize()
}

fn shape_checksum(shape: &SharedShape) -> u32 {
    let pieces = shape.as_compound().map_or(&[][..], |compound| compound.shapes());
    let bounds = shape.compute_local_aabb();
    let mut figures: Vec<u64> =
        [bounds.mins, bounds.maxs].iter().flat_map(|corner| corner.to_array()).map(f64::to_bits).collect();
    figures.extend(pieces.iter().map(|(_, piece)| u64::from(shape_checksum(piece))));
    figures.extend(shape.as_trimesh().map(|mesh| mesh.num_triangles() as u64));
    figures.extend(shape.as_convex_polyhedron().map(|polyhedron| polyhedron.faces().len() as u64));
    crc32fast::hash(bytemuck::cast_slice(&figures))
}

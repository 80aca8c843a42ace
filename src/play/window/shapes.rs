//! The primitives that the game's own models are built from, and the helpers that place their instances.

use std::f32::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use crate::BodyState;
use crate::render::{Instance, Mesh, MeshId};

pub const BRASS: Vec3 = Vec3::new(0.7, 0.48, 0.1);
pub const IRON: Vec3 = Vec3::new(0.035, 0.037, 0.04);
pub const OAK: Vec3 = Vec3::new(0.22, 0.12, 0.05);

/// An ellipsoid has this many bands from pole to pole.
const ELLIPSOID_BANDS: usize = 10;
/// A cylinder has an extra ring this far (m) from each end, so that smooth normals do not round off its sides.
const CYLINDER_RIM_M: f32 = 0.01;

/// Stretches a mesh along its axes.
pub fn scaled(mesh: Mesh, scale: [f64; 3]) -> Mesh {
    mesh.transformed(DAffine3::from_scale(scale.into()))
}

pub fn ellipsoid(radii_m: [f64; 3], centre_m: [f64; 3], colour: Vec3) -> Mesh {
    let profile: [[f32; 2]; ELLIPSOID_BANDS + 1] = std::array::from_fn(|ring| {
        let (radius, depth) = (PI * ring as f32 / ELLIPSOID_BANDS as f32).sin_cos();
        [radius, -depth]
    });
    let transform = DAffine3::from_scale_rotation_translation(radii_m.into(), DQuat::IDENTITY, centre_m.into());
    finished(Mesh::lathe(&profile, colour), colour).transformed(transform)
}

/// A closed cylinder between two points.
pub fn cylinder(start_m: [f64; 3], end_m: [f64; 3], radius_m: f32, colour: Vec3) -> Mesh {
    let (axis, length_m) = (DVec3::from(end_m) - DVec3::from(start_m)).normalize_and_length();
    let length_m = length_m as f32;
    let profile = [
        [0.0, 0.0],
        [radius_m, 0.0],
        [radius_m, CYLINDER_RIM_M],
        [radius_m, length_m - CYLINDER_RIM_M],
        [radius_m, length_m],
        [0.0, length_m],
    ];
    let transform = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, axis), start_m.into());
    finished(Mesh::lathe(&profile, colour), colour).transformed(transform)
}

/// Makes brass and iron shine.
fn finished(mesh: Mesh, colour: Vec3) -> Mesh {
    if colour == BRASS {
        mesh.with_finish(0.3, 1.0)
    } else if colour == IRON {
        mesh.with_finish(0.4, 0.0)
    } else {
        mesh
    }
}

/// Joins one or more meshes into one.
pub fn merge(parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    parts.into_iter().reduce(|whole, part| whole.joined(&part)).expect("a model has a part")
}

/// The rotation that turns +Y onto `up`, and +X as near to `forward` as it can then be.
pub fn look_rotation(up: DVec3, forward: DVec3) -> DQuat {
    let up = up.normalize_or(DVec3::Y);
    let right = forward.cross(up).normalize_or(up.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(up.cross(right), up, right)).normalize()
}

/// An instance of a mesh whose position and rotation are given in a parent's frame.
pub fn attached_instance(mesh: MeshId, parent: &BodyState, position_m: DVec3, parent_from_mesh: DQuat) -> Instance {
    let state = BodyState::at(parent.to_world(position_m)).with_rotation(parent.world_from_body * parent_from_mesh);
    Instance::new(mesh, state, DVec3::ONE)
}

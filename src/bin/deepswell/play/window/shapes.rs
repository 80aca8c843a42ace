//! The few shapes that the game's own models are made from.

use deepswell::BodyState;
use deepswell::glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use deepswell::render::{Instance, Mesh, MeshId};

pub const BRASS: Vec3 = Vec3::new(0.7, 0.48, 0.1);
pub const IRON: Vec3 = Vec3::new(0.035, 0.037, 0.04);
pub const OAK: Vec3 = Vec3::new(0.22, 0.12, 0.05);

/// Stretches a mesh, and then moves it.
pub fn placed(mesh: Mesh, scale: [f64; 3], at_m: [f64; 3]) -> Mesh {
    mesh.transformed(DAffine3::from_scale_rotation_translation(scale.into(), DQuat::IDENTITY, at_m.into()))
}

pub fn blob(radii_m: [f64; 3], at_m: [f64; 3], colour: Vec3) -> Mesh {
    let profile: [_; 7] =
        std::array::from_fn(|ring| (std::f32::consts::PI * ring as f32 / 6.0).sin_cos()).map(|(r, y)| [r, -y]);
    placed(Mesh::lathe(&profile, colour), radii_m, at_m)
}

pub fn rod(from_m: [f64; 3], to_m: [f64; 3], radius_m: f32, colour: Vec3) -> Mesh {
    let (way, length_m) = (DVec3::from(to_m) - DVec3::from(from_m)).normalize_and_length();
    let ends = [
        [0.0, 0.0],
        [radius_m, 0.0],
        [radius_m, 0.01],
        [radius_m, length_m as f32 - 0.01],
        [radius_m, length_m as f32],
        [0.0, length_m as f32],
    ];
    Mesh::lathe(&ends, colour)
        .transformed(DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, way), from_m.into()))
}

pub fn join(first: Mesh, others: impl IntoIterator<Item = Mesh>) -> Mesh {
    others.into_iter().fold(first, |whole, part| whole.joined(&part))
}

/// Turns +Y onto `up`, and +X as near to `forward` as it can then be.
pub fn upright(up: DVec3, forward: DVec3) -> DQuat {
    let up = up.normalize_or(DVec3::Y);
    let right = forward.cross(up).normalize_or(up.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(up.cross(right), up, right)).normalize()
}

/// A mesh at a point of a body, turned against it.
pub fn aboard(mesh: MeshId, body: &BodyState, at_m: DVec3, turn: DQuat) -> Instance {
    Instance::new(mesh, BodyState::at(body.to_world(at_m)).with_rotation(body.world_from_body * turn), DVec3::ONE)
}

//! Mesh instances: what a host asks to have drawn in one frame.

use glam::{DAffine3, DQuat, DVec3};

use super::Pose;
use crate::error::{check, require};
use crate::{BodyState, Result};

const MAX_SCALE: f64 = 1e6;
/// The straight segments that stand for one hanging line.
const LINE_SEGMENTS: u8 = 6;

/// A handle to a mesh that has been added to a [`Renderer`](super::Renderer).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(pub(super) usize);

/// One mesh to draw, with its transform.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// The mesh to draw.
    pub mesh: MeshId,
    /// Its position and rotation, and the velocity that decides its bow wave.
    pub state: BodyState,
    /// Its scale along its own axes. For the built-in meshes, this is the body's size (m).
    pub scale: DVec3,
    /// Its pose, from the mesh's own animations. With none it has the pose that its file gives.
    pub pose: Option<Pose>,
}

impl Instance {
    /// Places a mesh on a body.
    pub fn new(mesh: MeshId, state: BodyState, scale: DVec3) -> Self {
        Self { mesh, state, scale, pose: None }
    }

    /// Sets its pose.
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// Draws a rope `length_m` long that hangs between two points, as segments of [`Mesh::hawser`](super::Mesh::hawser).
    #[doc(alias = "rope", alias = "catenary")]
    pub fn line(rope: MeshId, [start_m, end_m]: [DVec3; 2], length_m: f64) -> impl Iterator<Item = Self> {
        // A shallow catenary is close to a parabola, whose length exceeds its span by 8·sag²/(3·span). The span is kept
        // over half the length, so that a rope still sags when its ends are close together.
        let span_m = start_m.distance(end_m);
        let sag_m = (3.0 / 8.0 * span_m.max(0.5 * length_m) * (length_m - span_m)).max(0.0).sqrt();
        let joint_m = move |joint: u8| {
            let share = f64::from(joint) / f64::from(LINE_SEGMENTS);
            start_m.lerp(end_m, share) - DVec3::Y * 4.0 * sag_m * share * (1.0 - share)
        };
        (0..LINE_SEGMENTS).map(move |segment| {
            let (from_m, to_m) = (joint_m(segment), joint_m(segment + 1));
            let rotation = DQuat::from_rotation_arc(DVec3::X, (to_m - from_m).normalize_or(DVec3::X));
            Self::new(rope, BodyState::at(from_m).with_rotation(rotation), DVec3::new(from_m.distance(to_m), 1.0, 1.0))
        })
    }

    pub(super) fn world_from_mesh(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.state.world_from_body, self.state.position_m)
    }

    pub(super) fn check(&self) -> Result<()> {
        check("an instance's scale", self.scale.length(), 0.0..=MAX_SCALE)?;
        require(!self.pose.is_some_and(|pose| pose.is_nan()), "an instance's pose has a NaN; give it a time")?;
        self.state.check()
    }
}

/// A bounding sphere whose centre is relative to the camera.
#[derive(Clone, Copy, Default)]
pub(super) struct BoundingSphere {
    pub centre_m: DVec3,
    pub radius_m: f64,
}

impl BoundingSphere {
    /// A tuned distance that is added to every sphere's, so that a small thing close by does not outrank a ship.
    const DISTANCE_BIAS_M: f64 = 30.0;

    /// Roughly how large the sphere looks. It decides which instances get shadows, bow waves and hull masks.
    pub fn prominence(&self) -> f64 {
        self.radius_m / (self.centre_m.length() + Self::DISTANCE_BIAS_M)
    }
}

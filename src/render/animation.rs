//! Handles to a mesh's animations, and the poses that an instance takes from them.

use crate::appearance::rig::Playhead;

/// One of a [`Mesh`](super::Mesh)'s animations, which moves its skins and its rigid parts.
///
/// ```no_run
/// use deepswell::render::{Instance, Mesh, MeshId};
/// use deepswell::{BodyState, glam::DVec3};
///
/// fn sailor(mesh: &Mesh, id: MeshId, time_s: f64, speed_share: f64) -> Option<Instance> {
///     let (idle, walk) = (mesh.animation("Idle")?, mesh.animation("Walk")?);
///     let pose = idle.looped(time_s).blended(walk.looped(time_s), speed_share);
///     Some(Instance::new(id, BodyState::default(), DVec3::ONE).with_pose(pose))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "clip", alias = "skinning")]
pub struct Animation {
    clip: usize,
    duration_s: f32,
}

impl Animation {
    pub(super) fn new(clip: usize, duration_s: f32) -> Self {
        Self { clip, duration_s }
    }

    /// The time of its last key.
    pub fn duration_s(self) -> f64 {
        self.duration_s.into()
    }

    /// Its pose at a time. It holds its first pose before it begins, and its last after it ends.
    pub fn at(self, time_s: f64) -> Pose {
        Pose { playheads: [Playhead { clip: self.clip, time_s: time_s as f32 }; 2], share: 0.0 }
    }

    /// Its pose at a time, as it plays over and over.
    pub fn looped(self, time_s: f64) -> Pose {
        self.at(time_s.rem_euclid(self.duration_s().max(f64::MIN_POSITIVE)))
    }
}

/// A moment of one [`Animation`], or a blend of two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(super) playheads: [Playhead; 2],
    pub(super) share: f32,
}

impl Pose {
    /// The pose that is `share` of the way from this one to another. Of a pose that is a blend already, it takes the first.
    #[doc(alias = "crossfade")]
    #[must_use]
    pub fn blended(self, other: Self, share: f64) -> Self {
        Self { playheads: [self.playheads[0], other.playheads[0]], share: share.clamp(0.0, 1.0) as f32 }
    }

    pub(super) fn is_nan(&self) -> bool {
        self.share.is_nan() || self.playheads.iter().any(|playhead| playhead.time_s.is_nan())
    }
}

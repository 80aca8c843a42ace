//! Joints between bodies, which are rapier's impulse joints.

use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::{
    GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyBuilder,
};

use serde::{Deserialize, Serialize};

use super::World;
use super::state::Revised;
use crate::error::{check_position, require};
use crate::{BodyId, BodyState, Error, Result};

/// A constraint between two bodies, named for the motion that it leaves free.
///
/// Axes are in the world, and limits count from the bodies' poses when they are joined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "constraint")]
pub enum Joint {
    /// No motion is free.
    Fixed,
    /// The bodies may turn any way about the point.
    Ball,
    /// The bodies may turn about an axis, between two angles (rad) if they are given.
    Hinge(DVec3, Option<[f64; 2]>),
    /// The bodies may slide along an axis, between two distances (m) if they are given.
    Slider(DVec3, Option<[f64; 2]>),
}

impl Joint {
    /// Returns the joint's unit axis in the world, and rapier's constraint, in whose frame that axis is +X.
    fn axis_and_constraint(self) -> Result<(DVec3, GenericJointBuilder)> {
        let (locked_axes, axis, limits) = match self {
            Self::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, DVec3::X, None),
            Self::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, DVec3::X, None),
            Self::Hinge(axis, limits) => (JointAxesMask::LOCKED_REVOLUTE_AXES, axis, limits),
            Self::Slider(axis, limits) => (JointAxesMask::LOCKED_PRISMATIC_AXES, axis, limits),
        };
        let Some(axis) = axis.try_normalize() else {
            return Err(Error::Invalid("a joint's axis has no direction; give it one".into()));
        };
        let mut constraint = GenericJointBuilder::new(locked_axes);
        if let Some([min, max]) = limits {
            require(min <= max && (max - min).is_finite(), "give a joint two finite limits, with the lower first")?;
            let free_axis = if matches!(self, Self::Hinge(..)) { JointAxis::AngX } else { JointAxis::LinX };
            constraint = constraint.limits(free_axis, [min, max]);
        }
        Ok((axis, constraint))
    }
}

/// The id of a joint in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JointId(pub(super) u64);

/// A joint in a world, with all that is needed to make it again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JoinedBodies {
    joint: Joint,
    body: BodyId,
    to: Option<BodyId>,
    /// The joint's frame in that of `to`, and in that of `body`.
    frames: [JointFrame; 2],
    #[serde(skip)]
    pub handle: Option<ImpulseJointHandle>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct JointFrame {
    position_m: DVec3,
    rotation: DQuat,
}

impl JoinedBodies {
    pub fn holds(&self, id: BodyId) -> bool {
        self.body == id || self.to == Some(id)
    }
}

impl World {
    /// Joins a body to another, or with none to the world, at a point of the world. The two no longer collide.
    ///
    /// # Errors
    /// If a body has been removed, both are the same, a number is not finite, or the limits are the wrong way round.
    pub fn join(&mut self, body: BodyId, to: Option<BodyId>, point_m: DVec3, joint: Joint) -> Result<JointId> {
        check_position("a joint's position (m)", &point_m.to_array())?;
        let (axis, _) = joint.axis_and_constraint()?;
        let world_from_joint = Pose::from_parts(point_m, DQuat::from_rotation_arc(DVec3::X, axis));
        let frames = [to, Some(body)].map(|id| {
            let state = id.and_then(|id| self.state(id)).unwrap_or_default();
            let body_from_joint =
                Pose::from_parts(state.position_m, state.world_from_body).inverse() * world_from_joint;
            JointFrame { position_m: body_from_joint.translation, rotation: body_from_joint.rotation }
        });
        let mut joined = JoinedBodies { joint, body, to, frames, handle: None };
        self.connect(&mut joined)?;
        let id = JointId(self.state.next_id());
        self.state.joints.insert(id, Revised::new(joined));
        Ok(id)
    }

    /// Makes rapier's joint, unless it has it already.
    pub(super) fn connect(&mut self, joined: &mut JoinedBodies) -> Result<()> {
        if joined.handle.is_some_and(|handle| self.physics.impulse_joints.contains(handle)) {
            return Ok(());
        }
        require(joined.to != Some(joined.body), "a body cannot be joined to itself; give another, or none")?;
        for frame in joined.frames {
            BodyState::at(frame.position_m).with_rotation(frame.rotation).check()?;
        }
        let (_, constraint) = joined.joint.axis_and_constraint()?;
        let second = self.state.body(joined.body)?.handle;
        let first = match joined.to {
            Some(id) => self.state.body(id)?.handle,
            None => *self.state.joint_anchor.get_or_insert_with(|| self.physics.insert_body(RigidBodyBuilder::fixed())),
        };
        let [first_frame, second_frame] = joined.frames.map(|frame| Pose::from_parts(frame.position_m, frame.rotation));
        let constraint = constraint.contacts_enabled(false).local_frame1(first_frame).local_frame2(second_frame);
        joined.handle = Some(self.physics.insert_impulse_joint(first, second, constraint));
        Ok(())
    }

    /// Removes a joint, and returns whether it was there.
    pub fn unjoin(&mut self, id: JointId) -> bool {
        let handle = self.state.joints.remove(&id).and_then(|joined| joined.value.handle);
        handle.and_then(|handle| self.physics.remove_impulse_joint(handle)).is_some()
    }
}

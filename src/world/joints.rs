//! Joints between bodies, which are rapier's impulse joints.

use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::{
    GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyBuilder, RigidBodyHandle,
};

use super::World;
use crate::error::{check_position, require};
use crate::{BodyId, Error, Result};

/// A constraint between two bodies, named for the motion that it leaves free.
///
/// Axes are in the world, and limits count from the bodies' poses when they are joined.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// The id of a joint in a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JointId(ImpulseJointHandle);

impl World {
    /// Joins a body to another, or with none to the world, at a point of the world. The two no longer collide.
    ///
    /// # Errors
    /// If a body has been removed, both are the same, a number is not finite, or the limits are the wrong way round.
    pub fn join(&mut self, body: BodyId, to: Option<BodyId>, point_m: DVec3, joint: Joint) -> Result<JointId> {
        check_position("a joint's position (m)", &point_m.to_array())?;
        require(to != Some(body), "a body cannot be joined to itself; give another, or none")?;
        let (axis, constraint) = joint.axis_and_constraint()?;
        let second = self.state.body(body)?.handle;
        let first = match to {
            Some(id) => self.state.body(id)?.handle,
            None => *self.state.joint_anchor.get_or_insert_with(|| self.physics.insert_body(RigidBodyBuilder::fixed())),
        };

        let world_from_joint = Pose::from_parts(point_m, DQuat::from_rotation_arc(DVec3::X, axis));
        let body_from_joint =
            |handle: RigidBodyHandle| self.physics.bodies[handle].position().inverse() * world_from_joint;
        let constraint = constraint
            .contacts_enabled(false)
            .local_frame1(body_from_joint(first))
            .local_frame2(body_from_joint(second));
        Ok(JointId(self.physics.insert_impulse_joint(first, second, constraint)))
    }

    /// Removes a joint, and returns whether it was there.
    pub fn unjoin(&mut self, id: JointId) -> bool {
        self.physics.remove_impulse_joint(id.0).is_some()
    }
}

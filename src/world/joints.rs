//! Rigid links between bodies.

use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::{
    GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyBuilder,
};

use super::{World, missing};
use crate::error::{check_position, require};
use crate::{BodyId, Error, Result};

/// How one body may still move against another. Axes are in the world, and limits count from how they lie when joined.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Joint {
    /// Not at all.
    Fixed,
    /// By turning any way.
    Ball,
    /// By turning about an axis, between two angles (rad) if they are given.
    Hinge(DVec3, Option<[f64; 2]>),
    /// By sliding along an axis, between two distances (m) if they are given.
    Slider(DVec3, Option<[f64; 2]>),
}

/// Names one joint of a [`World`].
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
        let (locked, axis, free) = match joint {
            Joint::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, DVec3::X, None),
            Joint::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, DVec3::X, None),
            Joint::Hinge(axis, limits) => {
                (JointAxesMask::LOCKED_REVOLUTE_AXES, axis, Some(JointAxis::AngX).zip(limits))
            }
            Joint::Slider(axis, limits) => {
                (JointAxesMask::LOCKED_PRISMATIC_AXES, axis, Some(JointAxis::LinX).zip(limits))
            }
        };
        let axis = axis
            .try_normalize()
            .ok_or_else(|| Error::Invalid("a joint's axis has no direction; give it one".into()))?;
        let is_sound = free.is_none_or(|(_, [least, most])| least <= most && (most - least).is_finite());
        require(is_sound, "give a joint two finite limits, with the lower first")?;
        let handle = |id| self.bodies.get(&id).map(|body| body.handle).ok_or_else(missing);
        let (second, first) = (handle(body)?, to.map(handle).transpose()?);
        let first = first
            .unwrap_or_else(|| *self.post.get_or_insert_with(|| self.physics.insert_body(RigidBodyBuilder::fixed())));

        let world_from_joint = Pose::from_parts(point_m, DQuat::from_rotation_arc(DVec3::X, axis));
        let [in_first, in_second] =
            [first, second].map(|it| self.physics.bodies[it].position().inverse() * world_from_joint);
        let link =
            GenericJointBuilder::new(locked).contacts_enabled(false).local_frame1(in_first).local_frame2(in_second);
        let link = free.map_or(link, |(axis, limits)| link.limits(axis, limits));
        Ok(JointId(self.physics.insert_impulse_joint(first, second, link)))
    }

    /// Breaks a joint, and says whether it was there.
    pub fn unjoin(&mut self, id: JointId) -> bool {
        self.physics.remove_impulse_joint(id.0).is_some()
    }
}

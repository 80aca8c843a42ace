//! Kinematic bodies, such as lifts and drawbridges. They go where they are told, and push whatever is in the way.

use glam::{DQuat, DVec3, DVec4};
use rapier3d_f64::prelude::PhysicsWorld;
use serde::{Deserialize, Serialize};

use super::body::{Body, Dynamics};
use super::design::BodyDesign;
use super::{Solid, World};
use crate::error::check;
use crate::{BodyId, BodyState, Error, Result};

/// Where a kinematic body is going.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct KinematicMove {
    position_m: DVec3,
    world_from_body: DQuat,
    /// It is zero for the tick after the arrival, on which the body stops.
    remaining_s: f64,
}

impl KinematicMove {
    pub fn check(&self) -> Result<()> {
        BodyState::at(self.position_m).with_rotation(self.world_from_body).check()?;
        check("the time for a move (s)", self.remaining_s, 0.0..=1e9)
    }
}

impl World {
    /// Adds a kinematic body, which no force moves. It keeps the velocities of its state, and turns about the solid's
    /// origin.
    ///
    /// # Errors
    /// If the state is out of range.
    #[doc(alias = "moving platform")]
    pub fn add_kinematic(&mut self, solid: &Solid, state: BodyState) -> Result<BodyId> {
        state.check()?;
        let parts = self.build(BodyDesign::Kinematic(solid.clone()))?;
        Ok(self.add_parts(parts, state))
    }

    /// Sends a kinematic body to a pose at a steady speed, by the shorter way round. It arrives after `seconds`, or after
    /// one tick if that is longer, and stops there.
    ///
    /// # Errors
    /// If the body is not kinematic or has been removed, or a number is out of range.
    pub fn move_kinematic(&mut self, id: BodyId, position_m: DVec3, rotation: DQuat, seconds: f64) -> Result<()> {
        let order = KinematicMove { position_m, world_from_body: rotation, remaining_s: seconds };
        order.check()?;
        let Dynamics::Kinematic(current) = &mut self.state.body_mut(id)?.dynamics else {
            return Err(Error::Invalid("that body is not kinematic; push it, or teleport it with set_state".into()));
        };
        *current = Some(KinematicMove { remaining_s: seconds.max(f64::MIN_POSITIVE), ..order });
        Ok(())
    }
}

impl Body {
    /// Gives a kinematic body that is on a move its velocities for this tick.
    pub(super) fn steer_kinematic(&mut self, tick_s: f64, physics: &mut PhysicsWorld) {
        let Dynamics::Kinematic(slot @ Some(_)) = &mut self.dynamics else { return };
        let rigid_body = &mut physics.bodies[self.handle];
        let (mut velocity_m_s, mut spin_rad_s) = (DVec3::ZERO, DVec3::ZERO);
        slot.take_if(|order| order.remaining_s == 0.0);
        if let Some(order) = slot {
            let seconds = order.remaining_s.max(tick_s);
            let turn = order.world_from_body * rigid_body.rotation().inverse();
            let shorter = DVec4::from(turn) * turn.w.signum();
            velocity_m_s = (order.position_m - rigid_body.translation()) / seconds;
            spin_rad_s = DQuat::from_vec4(shorter.normalize_or(DVec4::W)).to_scaled_axis() / seconds;
            order.remaining_s = seconds - tick_s;
        }
        rigid_body.set_linvel(velocity_m_s, true);
        rigid_body.set_angvel(spin_rad_s, true);
    }
}

#[cfg(feature = "netcode")]
pub(super) fn visit_numbers(order: &mut Option<KinematicMove>, visit: crate::hull::numbers::NumberVisitor) {
    use crate::hull::numbers::{EITHER_WAY, visit_optional, visit_point};
    visit_optional(order, visit, |order, visit| {
        visit(&mut order.remaining_s, 0.0..=1e9);
        visit_point(&mut order.position_m, visit);
        let mut components = order.world_from_body.to_array();
        components.iter_mut().for_each(|component| visit(component, EITHER_WAY));
        order.world_from_body = DQuat::from_array(components);
    });
}

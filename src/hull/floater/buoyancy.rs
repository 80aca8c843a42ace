//! Archimedes' force on a simple body, and the damping of its bobbing.
//!
//! A body with a shape is clipped exactly by the local surface, so it is as stable as that shape is at any attitude.
//! Probes that were placed by hand each push at their own point.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};

use super::surface::{LocalSurface, ProbeContact};
use crate::hull::shape::{Shape, share_under};
use crate::hull::solve::{Inertia, Twist};
use crate::hull::{Probe, Wrench};

/// A closed shape about the centre of mass.
#[derive(Clone, Debug)]
pub(super) struct Solid {
    pub shape: Arc<Shape>,
    /// What the body displaces, over what its faceted shape does.
    pub volume_ratio: f64,
}

/// One body in the water, for one tick.
pub(super) struct Buoyancy<'a> {
    pub solid: Option<&'a Solid>,
    pub probes: &'a [Probe],
    pub contacts: &'a [ProbeContact],
    pub surface: LocalSurface,
    pub world_from_body: DMat3,
    pub density_kg_m3: f64,
    pub gravity_m_s2: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Lift {
    pub wrench: Wrench,
    /// How fast the wrench falls off as the body rises and tilts.
    pub stiffness: Inertia,
}

impl Buoyancy<'_> {
    /// The lift once the body has moved through the water by a small `shift`, in metres and radians.
    pub fn lift(&self, shift: Twist) -> Lift {
        match self.solid {
            Some(solid) => self.lift_of_solid(solid, shift),
            None => self.lift_of_probes(shift),
        }
    }

    fn lift_of_solid(&self, solid: &Solid, shift: Twist) -> Lift {
        // The body stays where it is, and the plane moves the other way.
        let up = self.surface.normal;
        let (normal, gradient) = (up + up.cross(shift.angular_rad_s)).normalize_and_length();
        let depth_m = (self.surface.depth_m - up.dot(shift.linear_m_s)) / gradient;
        let level_from_world = DMat3::from_quat(DQuat::from_rotation_arc(normal, DVec3::Y));
        let wet = solid.shape.immersion(level_from_world * self.world_from_body, -depth_m);
        let world_from_level = level_from_world.transpose();
        let arm_m = |level_m: DVec3| world_from_level * (level_m + DVec3::Y * depth_m);

        let weight_n_m3 = self.density_kg_m3 * self.gravity_m_s2 * solid.volume_ratio * self.probes[0].strength;
        let mut wrench = Wrench::default();
        wrench.push(arm_m(wet.centre_m), up * (weight_n_m3 * wet.volume_m3));
        // A covered body's waterplane is only rounding.
        if wet.waterplane_area_m2 <= 1e-9 * wet.wetted_area_m2 {
            return Lift { wrench, stiffness: Inertia::ZERO };
        }

        let levers =
            DMat3::from_cols(world_from_level.x_axis.cross(up), world_from_level.z_axis.cross(up), DVec3::ZERO);
        let moments_m4 = levers * DMat3::from_mat2(wet.waterplane_moments_m4) * levers.transpose();
        let mut waterplane = Inertia::rigid(0.0, moments_m4);
        let flotation_m = DVec3::new(wet.flotation_m.x, 0.0, wet.flotation_m.y);
        waterplane.add_point_along(arm_m(flotation_m), up, wet.waterplane_area_m2);
        Lift { wrench, stiffness: waterplane * (weight_n_m3 / gradient) }
    }

    fn lift_of_probes(&self, shift: Twist) -> Lift {
        let up = self.surface.normal;
        let mut lift = Lift { wrench: Wrench::default(), stiffness: Inertia::ZERO };
        for (probe, contact) in self.probes.iter().zip(self.contacts) {
            let fill = share_under(contact.depth_m - shift.at(contact.arm_m).dot(up), contact.height_m);
            let full_lift_n = self.full_lift_n(probe);
            lift.wrench.push(contact.arm_m, up * (full_lift_n * fill));
            if 0.0 < fill && fill < 1.0 {
                lift.stiffness.add_point_along(contact.arm_m, up, full_lift_n / contact.height_m);
            }
        }
        lift
    }

    pub fn full_lift_n(&self, probe: &Probe) -> f64 {
        probe.strength * self.density_kg_m3 * self.gravity_m_s2 * probe.volume_m3
    }

    /// Linear damping of motion across the surface, which stands for the waves that a bobbing body makes.
    ///
    /// Critical damping is 2·√(stiffness·mass). With the displaced water for the mass, it is right for any load, and
    /// fades to nothing as the body leaves the water. A sunk body makes no waves, and has none.
    pub fn bobbing_damping(&self, lift: &Lift) -> Inertia {
        if self.solid.is_some() {
            let Probe { damping, strength, .. } = self.probes[0];
            let stiffness_n_m = lift.stiffness.diagonals().0.element_sum();
            let displaced_kg = lift.wrench.force_n.length() / self.gravity_m_s2;
            if stiffness_n_m <= 0.0 {
                return Inertia::ZERO;
            }
            return lift.stiffness * (2.0 * damping * (displaced_kg / stiffness_n_m).sqrt() / strength);
        }
        let cells_deep = self.contacts.iter().map(|contact| contact.cover_m() / contact.height_m);
        let nearness = (-2.0 * cells_deep.fold(f64::MAX, f64::min)).exp();
        let mut damping = Inertia::ZERO;
        for (probe, contact) in self.probes.iter().zip(self.contacts) {
            let full_mass_kg = self.density_kg_m3 * probe.volume_m3;
            let critical_kg_s = 2.0 * full_mass_kg * (self.gravity_m_s2 * contact.fill() / contact.height_m).sqrt();
            damping.add_point_along(contact.arm_m, self.surface.normal, probe.damping * critical_kg_s * nearness);
        }
        damping
    }
}

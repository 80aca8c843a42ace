//! Archimedes' force on a simple body, its hydrostatic stiffness, and the damping of its bobbing.
//!
//! A body with a shape is clipped exactly by the local surface, so it is as stable as that shape is at any attitude.
//! Probes that were placed by hand each push at their own point.

use glam::{DMat3, DQuat, DVec3};

use super::model::{BuoyantShape, FloaterModel};
use super::surface::{LocalSurface, ProbeContact};
use crate::hull::geometry::submerged_fraction;
use crate::hull::shape::MIN_WATERPLANE_FRACTION;
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};
use crate::hull::{Probe, Wrench};

/// One body in the water, on one tick. Everything is in world axes.
pub(super) struct Buoyancy<'a> {
    pub model: &'a FloaterModel,
    pub contacts: &'a [ProbeContact],
    pub surface: LocalSurface,
    pub world_from_body: DMat3,
    pub density_kg_m3: f64,
    pub gravity_m_s2: f64,
}

/// The buoyancy at one pose.
#[derive(Clone, Copy)]
pub(super) struct BuoyantForce {
    pub wrench: Wrench,
    /// How fast the wrench falls off as the body rises and tilts.
    pub stiffness: SpatialMatrix,
}

impl Buoyancy<'_> {
    /// Returns the buoyancy once the body has moved through the water by a small `shift`, in metres and radians.
    pub fn after_shift(&self, shift: Twist) -> BuoyantForce {
        match &self.model.shape {
            Some(shape) => self.of_shape(shape, shift),
            None => self.of_probes(shift),
        }
    }

    /// Returns the buoyancy (N) of a probe whose cell is covered.
    pub fn when_covered_n(&self, probe: &Probe) -> f64 {
        probe.strength * self.density_kg_m3 * self.gravity_m_s2 * probe.volume_m3
    }

    /// Returns linear damping of motion across the surface, which stands for the waves that a bobbing body radiates.
    ///
    /// Critical damping is 2·√(stiffness·mass). With the displaced water for the mass, it is right for any load, and
    /// fades to nothing as the body leaves the water. A sunk body makes no waves, and has none.
    pub fn bobbing_damping(&self, buoyancy: &BuoyantForce) -> SpatialMatrix {
        match &self.model.shape {
            Some(shape) => self.damping_of_shape(shape, buoyancy),
            None => self.damping_of_probes(),
        }
    }

    fn of_shape(&self, shape: &BuoyantShape, shift: Twist) -> BuoyantForce {
        // The body stays where it is, and the plane moves the other way.
        let up = self.surface.normal;
        let (normal, gradient) = (up + up.cross(shift.angular_rad_s)).normalize_and_length();
        let depth_m = (self.surface.depth_m - up.dot(shift.linear_m_s)) / gradient;

        // The shape is clipped in a frame in which that plane is level.
        let level_from_world = DMat3::from_quat(DQuat::from_rotation_arc(normal, DVec3::Y));
        let wet = shape.mesh.immersion(level_from_world * self.world_from_body, -depth_m);
        let world_from_level = level_from_world.transpose();
        let arm_m = |in_level_m: DVec3| world_from_level * (in_level_m + DVec3::Y * depth_m);

        let specific_weight_n_m3 = self.density_kg_m3 * self.gravity_m_s2 * shape.volume_ratio * shape.strength;
        let mut wrench = Wrench::ZERO;
        wrench.add_force_at(arm_m(wet.centre_m), up * (specific_weight_n_m3 * wet.volume_m3));
        if wet.waterplane_area_m2 <= MIN_WATERPLANE_FRACTION * wet.wetted_area_m2 {
            return BuoyantForce { wrench, stiffness: SpatialMatrix::ZERO };
        }

        // The stiffness is the waterplane's area at the centre of flotation, with its second moments about there.
        let levers =
            DMat3::from_cols(world_from_level.x_axis.cross(up), world_from_level.z_axis.cross(up), DVec3::ZERO);
        let moments_m4 = levers * DMat3::from_mat2(wet.waterplane_moments_m4) * levers.transpose();
        let mut waterplane = SpatialMatrix::rigid(0.0, moments_m4);
        let flotation_m = DVec3::new(wet.flotation_m.x, 0.0, wet.flotation_m.y);
        waterplane.add_point_along(arm_m(flotation_m), up, wet.waterplane_area_m2);
        BuoyantForce { wrench, stiffness: waterplane * (specific_weight_n_m3 / gradient) }
    }

    fn of_probes(&self, shift: Twist) -> BuoyantForce {
        let up = self.surface.normal;
        let mut total = BuoyantForce { wrench: Wrench::ZERO, stiffness: SpatialMatrix::ZERO };
        for (probe, contact) in self.model.probes.iter().zip(self.contacts) {
            let fill = submerged_fraction(contact.depth_m - shift.at(contact.arm_m).dot(up), contact.height_m);
            let covered_n = self.when_covered_n(probe);
            total.wrench.add_force_at(contact.arm_m, up * (covered_n * fill));
            if 0.0 < fill && fill < 1.0 {
                total.stiffness.add_point_along(contact.arm_m, up, covered_n / contact.height_m);
            }
        }
        total
    }

    fn damping_of_shape(&self, shape: &BuoyantShape, buoyancy: &BuoyantForce) -> SpatialMatrix {
        let heave_stiffness_n_m = buoyancy.stiffness.linear_diagonal().element_sum();
        if heave_stiffness_n_m <= 0.0 {
            return SpatialMatrix::ZERO;
        }
        let displaced_kg = buoyancy.wrench.force_n.length() / self.gravity_m_s2;
        buoyancy.stiffness * (2.0 * shape.damping * (displaced_kg / heave_stiffness_n_m).sqrt() / shape.strength)
    }

    fn damping_of_probes(&self) -> SpatialMatrix {
        let submergence_in_cells = self.contacts.iter().map(|contact| contact.submergence_m() / contact.height_m);
        let nearness_to_surface = (-2.0 * submergence_in_cells.fold(f64::MAX, f64::min)).exp();
        let mut damping = SpatialMatrix::ZERO;
        for (probe, contact) in self.model.probes.iter().zip(self.contacts) {
            let covered_kg = self.density_kg_m3 * probe.volume_m3;
            let critical_kg_s = 2.0 * covered_kg * (self.gravity_m_s2 * contact.fill() / contact.height_m).sqrt();
            let damping_kg_s = probe.damping * critical_kg_s * nearness_to_surface;
            damping.add_point_along(contact.arm_m, self.surface.normal, damping_kg_s);
        }
        damping
    }
}

//! Quadratic drag on a simple body, ½·ρ·C_d·A·v², in the water and in the air.
//!
//! The body has a drag area along each of its axes. Its probes divide those by volume, and each puts its wet part in
//! the water and the rest in the air.

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::model::FloaterModel;
use super::surface::ProbeContact;
use crate::hull::drag::{AIR_DENSITY_KG_M3, angular_damping};
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};
use crate::hull::{Probe, Wrench};

/// A cell's bottom is wholly wet once this fraction of the cell is under water.
const WET_BOTTOM_FILL: f64 = 1e-3;

/// A body's drag coefficient times its area, along each of its axes, when it is wholly in one fluid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DragAreas {
    pub water_m2: DVec3,
    pub air_m2: DVec3,
    /// The skin friction of its bottom, which is all there as soon as it is wet. It is most of a light raft's drag.
    pub friction_m2: f64,
}

impl DragAreas {
    /// Creates drag areas from coefficients that refer to the faces of the body's box.
    pub fn new(size_m: DVec3, in_water: DVec3, in_air: DVec3) -> Self {
        let faces_m2 = size_m.yzx() * size_m.zxy();
        Self { water_m2: faces_m2 * in_water, air_m2: faces_m2 * in_air, friction_m2: 0.0 }
    }

    pub fn of_box(size_m: DVec3) -> Self {
        /// A cube's drag coefficient. Those of planks and posts are near it.
        const CUBE: DVec3 = DVec3::splat(1.05);
        const FLAT_PLATE_FRICTION: f64 = 0.005;
        let largest_face_m2 = size_m.element_product() / size_m.min_element();
        Self { friction_m2: FLAT_PLATE_FRICTION * largest_face_m2, ..Self::new(size_m, CUBE, CUBE) }
    }

    /// Returns the drag areas of the box that has these probes' volume and the proportions of their spread.
    pub fn of_probes(probes: &[Probe]) -> Self {
        let weight = (probes.len() as f64).recip();
        let middle_m = probes.iter().map(|probe| probe.position_m).sum::<DVec3>() * weight;
        // A box's variance along a side is a twelfth of that side squared.
        let sides_squared_m2 =
            probes.iter().map(|probe| 12.0 * (probe.position_m - middle_m).powf(2.0) + probe.size_m.powf(2.0));
        let size_m = (sides_squared_m2.sum::<DVec3>() * weight).map(f64::sqrt);
        let volume_m3: f64 = probes.iter().map(|probe| probe.volume_m3).sum();
        Self::of_box(size_m * (volume_m3 / size_m.element_product()).cbrt())
    }
}

/// One body in the water and the air, on one tick.
pub(super) struct Drag<'a> {
    pub model: &'a FloaterModel,
    pub contacts: &'a [ProbeContact],
    pub world_from_body: DMat3,
    pub density_kg_m3: f64,
    pub air_m_s: DVec3,
}

/// The drag at one velocity, in world axes.
pub(super) struct DragForce {
    pub wrench: Wrench,
    /// About how fast the drag grows with the velocity.
    pub damping: SpatialMatrix,
}

impl Drag<'_> {
    pub fn at(&self, velocity: Twist) -> DragForce {
        // The sums are made in the body's own axes.
        let body_from_world = self.world_from_body.transpose();
        let (velocity, air_m_s) = (velocity.rotated(body_from_world), body_from_world * self.air_m_s);
        let (areas, spin_rad_s) = (&self.model.drag_areas, velocity.angular_rad_s);
        let half_per_volume = 0.5 / self.model.volume_m3.max(f64::MIN_POSITIVE);

        let (mut wrench, mut linear_kg_s, mut angular_kg_m2_s) = (Wrench::ZERO, DVec3::ZERO, DVec3::ZERO);
        for (probe, contact) in self.model.probes.iter().zip(self.contacts) {
            let probe_m_s = velocity.at(probe.position_m);
            let through_water_m_s = probe_m_s - body_from_world * contact.water_velocity_m_s;
            let through_air_m_s = probe_m_s - air_m_s;
            // The corners of a cell move as it spins, even if its middle does not.
            let cell_variance_m2 = probe.size_m * probe.size_m / 12.0;
            let spin_m2_s2 = (spin_rad_s * spin_rad_s).dot(cell_variance_m2.yzx() + cell_variance_m2.zxy());
            let rms_speed_m_s = |middle_m_s: DVec3| (middle_m_s.length_squared() + spin_m2_s2).sqrt();

            // These are the force over the velocity, along each axis.
            let (half_share, fill) = (probe.volume_m3 * half_per_volume, contact.fill());
            let wet_m2 = areas.water_m2 * fill + areas.friction_m2 * (fill / WET_BOTTOM_FILL).min(1.0);
            let water_kg_s = wet_m2 * (half_share * self.density_kg_m3 * rms_speed_m_s(through_water_m_s));
            let air_kg_s =
                areas.air_m2 * (half_share * (1.0 - fill) * AIR_DENSITY_KG_M3 * rms_speed_m_s(through_air_m_s));
            let damping_kg_s = water_kg_s + air_kg_s;

            wrench.add_force_at(probe.position_m, -water_kg_s * through_water_m_s - air_kg_s * through_air_m_s);
            wrench.torque_n_m -= angular_damping(damping_kg_s, cell_variance_m2) * spin_rad_s;
            linear_kg_s += damping_kg_s;
            angular_kg_m2_s += angular_damping(damping_kg_s, probe.position_m * probe.position_m + cell_variance_m2);
        }
        // The slope of a quadratic is twice its ratio to the speed.
        let damping = SpatialMatrix::diagonal(2.0 * linear_kg_s, 2.0 * angular_kg_m2_s);
        DragForce { wrench: wrench.rotated(self.world_from_body), damping: damping.rotated(self.world_from_body) }
    }
}

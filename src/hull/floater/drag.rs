//! Quadratic drag on a simple body, ½·ρ·C_d·A·v², in the water and in the air.
//!
//! The body has a drag area along each of its axes. Its probes share those by volume, and each puts its wet part in the
//! water and the rest in the air.

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::surface::ProbeContact;
use crate::hull::situation::AIR_DENSITY_KG_M3;
use crate::hull::solve::{Inertia, Twist};
use crate::hull::{Probe, Wrench};

/// A cell's bottom is wholly wet once it is this full.
const WETTING_FILL: f64 = 1e-3;

/// A body's drag coefficient times its area, along each of its axes, when it is wholly in one fluid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DragAreas {
    pub water_m2: DVec3,
    pub air_m2: DVec3,
    /// Skin friction on its bottom, which is all there as soon as it is wet. It is most of a light raft's drag.
    pub friction_m2: f64,
}

impl DragAreas {
    /// With coefficients that refer to the faces of the body's box.
    pub fn new(size_m: DVec3, in_water: DVec3, in_air: DVec3) -> Self {
        let faces_m2 = size_m.yzx() * size_m.zxy();
        Self { water_m2: faces_m2 * in_water, air_m2: faces_m2 * in_air, friction_m2: 0.0 }
    }

    /// A cube's coefficient is 1.05, and those of planks and posts are near it.
    pub fn of_box(size_m: DVec3) -> Self {
        const CUBE: DVec3 = DVec3::splat(1.05);
        const FLAT_PLATE_FRICTION: f64 = 0.005;
        let largest_face_m2 = size_m.element_product() / size_m.min_element();
        Self { friction_m2: FLAT_PLATE_FRICTION * largest_face_m2, ..Self::new(size_m, CUBE, CUBE) }
    }

    /// Of the box that has these probes' volume and the proportions of their spread.
    pub fn of_probes(probes: &[Probe]) -> Self {
        let share = (probes.len() as f64).recip();
        let middle_m = probes.iter().map(|probe| probe.position_m).sum::<DVec3>() * share;
        // A box's variance along a side is a twelfth of that side squared.
        let squares_m2 =
            probes.iter().map(|probe| 12.0 * (probe.position_m - middle_m).powf(2.0) + probe.size_m.powf(2.0));
        let size_m = (squares_m2.sum::<DVec3>() * share).map(f64::sqrt);
        let volume_m3: f64 = probes.iter().map(|probe| probe.volume_m3).sum();
        Self::of_box(size_m * (volume_m3 / size_m.element_product()).cbrt())
    }
}

/// One body's drag, for one tick.
pub(super) struct Drag<'a> {
    pub areas: DragAreas,
    /// Of all its probes.
    pub volume_m3: f64,
    pub probes: &'a [Probe],
    pub contacts: &'a [ProbeContact],
    pub world_from_body: DMat3,
    pub density_kg_m3: f64,
    pub air_m_s: DVec3,
}

impl Drag<'_> {
    /// The drag at this velocity, and about how fast it grows with the velocity.
    pub fn at(&self, velocity: Twist) -> (Wrench, Inertia) {
        let body_from_world = self.world_from_body.transpose();
        let own = velocity.turned(body_from_world);
        let air_m_s = body_from_world * self.air_m_s;
        let per_volume = 0.5 / self.volume_m3.max(f64::MIN_POSITIVE);
        let (mut wrench, mut linear_kg_s, mut angular) = (Wrench::default(), DVec3::ZERO, DVec3::ZERO);
        for (probe, contact) in self.probes.iter().zip(self.contacts) {
            let (share, fill, probe_m_s) = (probe.volume_m3 * per_volume, contact.fill(), own.at(probe.position_m));
            let through_water_m_s = probe_m_s - body_from_world * contact.water_m_s;
            let through_air_m_s = probe_m_s - air_m_s;
            // The corners of a cell move as it spins, even if its middle does not.
            let cell_m2 = probe.size_m * probe.size_m / 12.0;
            let spin_m2_s2 = (own.angular_rad_s * own.angular_rad_s).dot(cell_m2.yzx() + cell_m2.zxy());
            let speed_m_s = |through_m_s: DVec3| (through_m_s.length_squared() + spin_m2_s2).sqrt();
            let wet_m2 = self.areas.water_m2 * fill + self.areas.friction_m2 * (fill / WETTING_FILL).min(1.0);
            let water_kg_s = wet_m2 * (share * self.density_kg_m3 * speed_m_s(through_water_m_s));
            let air_kg_s = self.areas.air_m2 * (share * (1.0 - fill) * AIR_DENSITY_KG_M3 * speed_m_s(through_air_m_s));
            wrench.push(probe.position_m, -water_kg_s * through_water_m_s - air_kg_s * through_air_m_s);

            let rate_kg_s = water_kg_s + air_kg_s;
            let about_axes =
                |squares_m2: DVec3| rate_kg_s.yzx() * squares_m2.zxy() + rate_kg_s.zxy() * squares_m2.yzx();
            wrench.torque_n_m -= about_axes(cell_m2) * own.angular_rad_s;
            linear_kg_s += rate_kg_s;
            angular += about_axes(probe.position_m * probe.position_m + cell_m2);
        }
        // A quadratic grows twice as fast as its ratio to the speed.
        let growth = Inertia::diagonal(2.0 * linear_kg_s, 2.0 * angular);
        (wrench.turned(self.world_from_body), growth.turned(self.world_from_body))
    }
}

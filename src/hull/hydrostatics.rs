//! Hydrostatics: how a hull floats in still water, and how strongly it resists being heeled.
//!
//! The hull is held at a heel and left free to sink and trim, as for a curve of righting arms (a GZ curve). The
//! metacentric heights are GM = BM − BG, where BM is the waterplane's second moment over the displaced volume.

use glam::{DMat3, DVec2, DVec3};

use super::shape::{Immersion, Shape};

const MAX_TRIM_ITERATIONS: usize = 60;
const MAX_TRIM_STEP_RAD: f64 = 0.1;
/// A hull is in trim when its centre of buoyancy is within this fraction of its size of its centre of mass.
const TRIM_TOLERANCE: f64 = 1e-10;
/// A hull that is unstable in pitch is left balanced, if it is balanced to within its mesh's lopsidedness.
const UNSTABLE_TRIM_TOLERANCE: f64 = 1e-3;

/// The hydrostatics of a hull at rest, held at one heel and free to sink and trim.
///
/// Positions are from the centre of mass, in world axes with the bow toward +X.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hydrostatics {
    /// The volume of water that the hull displaces.
    pub volume_m3: f64,
    /// The depth of its lowest point below the surface.
    #[doc(alias = "draft")]
    pub draught_m: f64,
    /// The height of the centre of mass above the surface.
    pub height_m: f64,
    /// The angle of heel, which is positive with starboard down.
    pub heel_rad: f64,
    /// The angle of trim, which is positive with the bow up.
    pub trim_rad: f64,
    /// The centroid of the displaced water. Its z is the righting arm.
    pub centre_of_buoyancy_m: DVec3,
    /// The area that the surface cuts from it.
    pub waterplane_area_m2: f64,
    /// The waterplane's centroid, as (x, z).
    pub centre_of_flotation_m: DVec2,
    /// The area of its surface that is under water.
    pub wetted_area_m2: f64,
    /// The metacentric height for roll. If it is negative, the hull is unstable at this heel.
    pub gm_transverse_m: f64,
    /// The metacentric height for pitch.
    pub gm_longitudinal_m: f64,
}

fn attitude(heel_rad: f64, trim_rad: f64) -> DMat3 {
    DMat3::from_rotation_z(trim_rad) * DMat3::from_rotation_x(heel_rad)
}

impl Hydrostatics {
    /// Returns the righting arm (m), which is the lever of the buoyancy. A positive one rights a heel to starboard.
    #[doc(alias = "GZ")]
    pub fn righting_arm_m(&self) -> f64 {
        self.centre_of_buoyancy_m.z
    }

    /// Returns the hull's orientation: heel about its own length, and then trim about the world's Z.
    pub fn world_from_hull(&self) -> DMat3 {
        attitude(self.heel_rad, self.trim_rad)
    }

    /// Trims a shape by Newton's method, until its centre of buoyancy is neither ahead of nor astern of its origin,
    /// which is its centre of mass.
    pub(crate) fn settle(shape: &Shape, volume_m3: f64, heel_rad: f64) -> Self {
        let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
        let size_m = min_m.distance(max_m);
        let mut state = Self::held(shape, volume_m3, heel_rad, 0.0);
        for _ in 0..MAX_TRIM_ITERATIONS {
            let lever_m = state.centre_of_buoyancy_m.x;
            let tolerance = if state.gm_longitudinal_m > 0.0 { TRIM_TOLERANCE } else { UNSTABLE_TRIM_TOLERANCE };
            if lever_m.abs() < size_m * tolerance {
                break;
            }
            let step_rad = lever_m / state.gm_longitudinal_m.max(lever_m.abs() / MAX_TRIM_STEP_RAD);
            state = Self::held(shape, volume_m3, heel_rad, state.trim_rad + step_rad);
        }
        state
    }

    /// Floats a shape that is held at a heel and a trim, and is free only to sink.
    pub(crate) fn held(shape: &Shape, volume_m3: f64, heel_rad: f64, trim_rad: f64) -> Self {
        let world_from_hull = attitude(heel_rad, trim_rad);
        let height_m = shape.floating_height_m(world_from_hull, volume_m3);
        let Immersion { centre_m, wetted_area_m2, waterplane_area_m2, flotation_m, waterplane_moments_m4, .. } =
            shape.immersion(world_from_hull, height_m);
        let centre_of_buoyancy_m = centre_m - DVec3::Y * height_m;
        Self {
            volume_m3,
            draught_m: -height_m - shape.bounds_m(world_from_hull)[0].y,
            height_m,
            heel_rad,
            trim_rad,
            centre_of_buoyancy_m,
            waterplane_area_m2,
            centre_of_flotation_m: flotation_m,
            wetted_area_m2,
            gm_transverse_m: centre_of_buoyancy_m.y + waterplane_moments_m4.y_axis.y / volume_m3,
            gm_longitudinal_m: centre_of_buoyancy_m.y + waterplane_moments_m4.x_axis.x / volume_m3,
        }
    }
}

//! How a hull lies in still water, and how hard it resists being heeled.

use glam::{DMat3, DVec2, DVec3};

use super::shape::{Immersion, Shape};

/// A hull afloat at rest, held at one heel and free to sink and trim. Positions are from the centre of mass, in world
/// axes with the bow toward +X.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hydrostatics {
    /// The water that it displaces.
    pub volume_m3: f64,
    /// From the surface down to its lowest point.
    pub draught_m: f64,
    /// Of the centre of mass, above the surface.
    pub height_m: f64,
    /// Starboard down is positive.
    pub heel_rad: f64,
    /// Bow up is positive.
    pub trim_rad: f64,
    /// The centroid of the displaced water. Its z is the righting arm.
    pub centre_of_buoyancy_m: DVec3,
    /// The area that the surface cuts from it.
    pub waterplane_area_m2: f64,
    /// The waterplane's centroid, as (x, z).
    pub centre_of_flotation_m: DVec2,
    /// The area of its skin under water.
    pub wetted_area_m2: f64,
    /// The metacentre's height above the centre of mass, for roll. If it is negative the hull will not stay as it is.
    pub gm_transverse_m: f64,
    /// The same for pitch.
    pub gm_longitudinal_m: f64,
}

fn attitude(heel_rad: f64, trim_rad: f64) -> DMat3 {
    DMat3::from_rotation_z(trim_rad) * DMat3::from_rotation_x(heel_rad)
}

impl Hydrostatics {
    /// The lever (m) of the moment that the water puts on it. Positive rights a heel to starboard.
    pub fn righting_arm_m(&self) -> f64 {
        self.centre_of_buoyancy_m.z
    }

    /// How the hull is turned: heel about its own length, and then trim about the world's Z.
    pub fn world_from_hull(&self) -> DMat3 {
        attitude(self.heel_rad, self.trim_rad)
    }

    /// Trims a shape whose origin is its centre of mass until the centre of buoyancy is neither ahead of it nor astern.
    pub(crate) fn settle(shape: &Shape, volume_m3: f64, heel_rad: f64) -> Self {
        const LARGEST_STEP_RAD: f64 = 0.1;
        let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
        let size_m = least_m.distance(greatest_m);
        let mut state = Self::held(shape, volume_m3, heel_rad, 0.0);
        for _ in 0..60 {
            let lever_m = state.centre_of_buoyancy_m.x;
            // A hull that is unstable in pitch is left balanced, if it is balanced to within its mesh's lopsidedness.
            if lever_m.abs() < size_m * if state.gm_longitudinal_m > 0.0 { 1e-10 } else { 1e-3 } {
                break;
            }
            let step_rad = lever_m / state.gm_longitudinal_m.max(lever_m.abs() / LARGEST_STEP_RAD);
            state = Self::held(shape, volume_m3, heel_rad, state.trim_rad + step_rad);
        }
        state
    }

    /// Free only to sink.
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

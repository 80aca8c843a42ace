//! The surface at one position: the sums that the layers add to, and the height, normal and velocity that follow.

use glam::{DMat2, DVec2, DVec3, DVec4};

use super::background::Background;
use crate::sea::{MixedShelter, SHELTER_CLASSES};

/// Where the surface folds over itself, its normal is given this much of an upward part, so that outside is still up.
const MIN_NORMAL_Y: f64 = 1e-3;

/// The height, normal and velocity of the surface above or below one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// The height of the surface, which includes the still water's level.
    #[doc(alias = "elevation")]
    pub height_m: f64,
    /// The unit normal, which points out of the water.
    pub normal: DVec3,
    /// The velocity of the water at the surface. It is the current plus the orbital velocity of linear theory, whatever
    /// the chop. In the surf it has the rush of broken waves and of the swash too.
    #[doc(alias = "orbital velocity")]
    pub velocity_m_s: DVec3,
}

impl Default for WaterSample {
    /// Still water.
    fn default() -> Self {
        Self { height_m: 0.0, normal: DVec3::Y, velocity_m_s: DVec3::ZERO }
    }
}

/// What waves do to the surface at one rest position. Every field is a sum over the layers, and gradients are with
/// respect to the rest position.
#[derive(Clone, Copy)]
pub(super) struct WaveSurface {
    pub height_m: f64,
    pub height_gradient: DVec2,
    /// The columns are the derivatives of the horizontal displacement along x and along z.
    pub shift_gradient: DMat2,
    /// The orbital velocity, without the current.
    pub velocity_m_s: DVec3,
}

impl WaveSurface {
    pub const FLAT: Self =
        Self { height_m: 0.0, height_gradient: DVec2::ZERO, shift_gradient: DMat2::ZERO, velocity_m_s: DVec3::ZERO };

    #[inline(always)]
    pub fn sample(&self, background: &Background, position_m: DVec2) -> WaterSample {
        WaterSample {
            height_m: self.height_m + background.still.level_m,
            normal: surface_normal(self.height_gradient, self.shift_gradient),
            velocity_m_s: self.velocity_m_s + background.velocity_m_s(position_m),
        }
    }
}

impl std::ops::AddAssign for WaveSurface {
    #[inline(always)]
    fn add_assign(&mut self, layer: Self) {
        self.height_m += layer.height_m;
        self.height_gradient += layer.height_gradient;
        self.shift_gradient += layer.shift_gradient;
        self.velocity_m_s += layer.velocity_m_s;
    }
}

/// The unit normal of a displaced surface, which is the cross product of its two tangents.
pub(super) fn surface_normal(height_gradient: DVec2, shift_gradient: DMat2) -> DVec3 {
    let tangent_x = DVec3::new(1.0 + shift_gradient.x_axis.x, height_gradient.x, shift_gradient.x_axis.y);
    let tangent_z = DVec3::new(shift_gradient.y_axis.x, height_gradient.y, 1.0 + shift_gradient.y_axis.y);
    let normal = tangent_z.cross(tangent_x);
    normal.with_y(normal.y.max(MIN_NORMAL_Y)).normalize()
}

/// Tilts a normal by the slope that comes from the shelter's own change from place to place.
///
/// The surface is the shelter's weight times the open sea's displacement, so this is the product rule's second term.
/// `open_sea_m` is the displacement that each class of wave would give with no shelter.
pub(super) fn sheltered_normal(
    normal: DVec3,
    open_sea_m: [DVec3; SHELTER_CLASSES],
    shelter: &MixedShelter,
    position_m: DVec2,
) -> DVec3 {
    let Some(local) = shelter.at(position_m) else { return normal };
    let outward_m = DVec4::from(open_sea_m.map(|displacement_m| displacement_m.dot(normal)));
    let slope_x = local.slope_x_per_m.as_dvec4().dot(outward_m);
    let slope_z = local.slope_z_per_m.as_dvec4().dot(outward_m);
    (normal - DVec3::new(slope_x, 0.0, slope_z)).normalize()
}

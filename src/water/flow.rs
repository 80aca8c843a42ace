//! Wave kinematics under the surface: the sums that the layers add to, and the pressure and motion that follow.
//!
//! Linear theory holds only up to the still water level. Here depth is measured from the real surface, as in Wheeler
//! stretching, so the pressure is zero there on a crest and in a trough alike.

use glam::{DVec3, Vec3Swizzles};

use super::background::Background;
use super::is_in_the_world;
use crate::error::WORLD_REACH_M;

/// The pressure, velocity and acceleration of the water at one point.
///
/// Above the surface there is no pressure, and the motion is that of the surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "wave kinematics")]
pub struct Flow {
    /// How far the point is under the surface. It is negative in the air.
    pub depth_m: f64,
    /// The gauge pressure, which is the pressure above that of the air.
    pub pressure_pa: f64,
    /// The velocity of the waves and the current together.
    pub velocity_m_s: DVec3,
    /// The acceleration of the water that is passing the point.
    pub acceleration_m_s2: DVec3,
}

/// What waves do at one point under the surface. Every field is a sum over the layers.
#[derive(Clone, Copy, Default)]
pub(super) struct WaveFlow {
    /// The dynamic pressure, as the height of a column of water.
    pub head_m: f64,
    pub head_gradient: DVec3,
    /// The orbital velocity, without the current.
    pub velocity_m_s: DVec3,
}

impl std::ops::AddAssign for WaveFlow {
    #[inline(always)]
    fn add_assign(&mut self, layer: Self) {
        self.head_m += layer.head_m;
        self.head_gradient += layer.head_gradient;
        self.velocity_m_s += layer.velocity_m_s;
    }
}

impl Flow {
    /// Adds the hydrostatic pressure and the current to what the waves do, under a surface that is `height_m` above the
    /// still water.
    #[inline(always)]
    pub(super) fn new(background: &Background, point_m: DVec3, height_m: f64, waves: &WaveFlow) -> Self {
        if !(is_in_the_world(point_m.xz()) && point_m.y.abs() <= WORLD_REACH_M) {
            return Self::default();
        }
        let (settings, above_level_m) = (background.settings, point_m.y - background.still.level_m);
        let depth_m = height_m - above_level_m;
        let total_head_m = if depth_m > 0.0 { (waves.head_m - above_level_m).max(0.0) } else { 0.0 };
        Self {
            depth_m,
            pressure_pa: settings.density_kg_m3 * settings.gravity_m_s2 * total_head_m,
            velocity_m_s: waves.velocity_m_s + background.velocity_m_s(point_m.xz()),
            // This is Euler's equation, in which gravity cancels the hydrostatic part of the gradient.
            acceleration_m_s2: -settings.gravity_m_s2 * waves.head_gradient,
        }
    }
}

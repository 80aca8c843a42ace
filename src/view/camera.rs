//! The camera.

use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::Result;
use crate::error::{check, check_position};

/// A perspective camera that keeps the horizon level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub position_m: DVec3,
    /// The point in the middle of the picture.
    pub target_m: DVec3,
    /// The picture's height as an angle, from 1° to 150°.
    pub field_of_view_rad: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(DVec3::new(-30.0, 8.0, 0.0), DVec3::new(0.0, 3.0, 0.0))
    }
}

impl Camera {
    /// Nothing nearer than this (m) is drawn. There is no far limit.
    const NEAR_M: f64 = 0.1;

    /// A camera with a 45° field of view.
    pub fn new(position_m: DVec3, target_m: DVec3) -> Self {
        Self { position_m, target_m, field_of_view_rad: 45_f64.to_radians() }
    }

    /// The picture's right, its up and the way the camera looks, as columns. Looking straight down, north is up.
    pub fn axes(&self) -> DMat3 {
        let forward = (self.target_m - self.position_m).normalize_or(DVec3::X);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::Z);
        DMat3::from_cols(right, right.cross(forward), forward)
    }

    /// Projects a point given *relative to the camera*, for a picture `aspect` times as wide as it is high. Depth runs
    /// from 1 nearby to 0 at infinity.
    pub fn clip_from_relative(&self, aspect: f64) -> DMat4 {
        let zoom = 1.0 / (0.5 * self.field_of_view_rad).tan();
        let DMat3 { x_axis: right, y_axis: up, z_axis: forward } = self.axes();
        let (x, y) = ((right * zoom / aspect).extend(0.0), (up * zoom).extend(0.0));
        DMat4::from_cols(x, y, DVec4::W * Self::NEAR_M, forward.extend(0.0)).transpose()
    }

    /// Checks that a picture can be taken with it.
    ///
    /// # Errors
    /// If a number is out of range, or the camera is at its target.
    pub fn check(&self) -> Result<()> {
        check_position("the camera's position (m)", &self.position_m.to_array())?;
        check("the camera's height (m)", self.position_m.y, -1e4..=1e5)?;
        check("the camera's distance from its target (m)", self.position_m.distance(self.target_m), 1e-3..=1e9)?;
        check("the camera's field of view (degrees)", self.field_of_view_rad.to_degrees(), 1.0..=150.0)
    }
}

//! A look-at perspective camera, with a camera-relative, reversed-Z projection.
//!
//! The projection takes positions from which the camera's own has been subtracted in `f64`, so it loses no precision
//! far from the origin. Reversed depth allows a far plane at infinity.

use glam::{DMat3, DMat4, DVec2, DVec3};

use crate::Result;
use crate::error::{check, check_position};

/// A perspective camera that looks at a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position in the world.
    pub position_m: DVec3,
    /// The point in the middle of the picture.
    pub target_m: DVec3,
    /// The vertical field of view, from 1° to 150°.
    #[doc(alias = "fov")]
    pub field_of_view_rad: f64,
    /// The direction that the top of the picture leans toward. The default is +Y, which keeps the horizon level.
    pub up: DVec3,
    /// The distance of the near clipping plane, from 1 mm to 100 m. The default is 0.1 m.
    pub near_m: f64,
    /// The distance of the far clipping plane, which is infinite by default. The sea is still drawn beyond it, at the
    /// farthest depth.
    pub far_m: f64,
    /// How far the picture is moved, for an off-centre projection. Its width and its height are both 2, and y is up.
    #[doc(alias = "lens shift", alias = "asymmetric frustum")]
    pub shift: DVec2,
    /// A further shift for temporal anti-aliasing, which motion vectors leave out.
    pub jitter: DVec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(DVec3::new(-30.0, 8.0, 0.0), DVec3::new(0.0, 3.0, 0.0))
    }
}

impl Camera {
    /// Makes a camera with a 45° field of view.
    pub fn new(position_m: DVec3, target_m: DVec3) -> Self {
        Self {
            position_m,
            target_m,
            field_of_view_rad: 45_f64.to_radians(),
            up: DVec3::Y,
            near_m: 0.1,
            far_m: f64::INFINITY,
            shift: DVec2::ZERO,
            jitter: DVec2::ZERO,
        }
    }

    /// The camera's right, up and forward unit vectors, as columns. When it looks straight down, north is up.
    #[doc(alias = "basis")]
    pub fn axes(&self) -> DMat3 {
        let forward = (self.target_m - self.position_m).normalize_or(DVec3::X);
        let east = || DVec3::Z.reject_from_normalized(forward).normalize_or(DVec3::X);
        let right = forward.cross(self.up).try_normalize().unwrap_or_else(east);
        DMat3::from_cols(right, right.cross(forward), forward)
    }

    /// The view-projection matrix for positions *relative to the camera*, in a picture `aspect` times as wide as it is
    /// high. Depth is reversed: it runs from 1 at `near_m` to 0 at `far_m`.
    #[doc(alias = "view_projection")]
    pub fn clip_from_relative(&self, aspect: f64) -> DMat4 {
        let focal_length = 1.0 / (0.5 * self.field_of_view_rad).tan();
        let DMat3 { x_axis: right, y_axis: up, z_axis: forward } = self.axes();
        let near_over_far = self.near_m / self.far_m;
        let x_row = (right * focal_length / aspect + forward * (self.shift.x + self.jitter.x)).extend(0.0);
        let y_row = (up * focal_length + forward * (self.shift.y + self.jitter.y)).extend(0.0);
        let z_row = (forward * -near_over_far).extend(self.near_m) / (1.0 - near_over_far);
        let w_row = forward.extend(0.0);
        DMat4::from_cols(x_row, y_row, z_row, w_row).transpose()
    }

    /// Checks that a picture can be drawn from this camera.
    ///
    /// # Errors
    /// If a number is out of range, or the camera is at its target.
    pub fn check(&self) -> Result<()> {
        check_position("the camera's position (m)", &self.position_m.to_array())?;
        check("the camera's height (m)", self.position_m.y, -1e4..=1e5)?;
        check("the camera's distance from its target (m)", self.position_m.distance(self.target_m), 1e-3..=1e9)?;
        check("the length of the camera's up", self.up.length(), 1e-6..=1e9)?;
        check("the camera's shift", self.shift.length() + self.jitter.length(), 0.0..=100.0)?;
        check("the camera's near distance (m)", self.near_m, 1e-3..=100.0)?;
        check("the camera's far distance (m)", self.far_m, 2.0 * self.near_m..=f64::INFINITY)?;
        check("the camera's field of view (degrees)", self.field_of_view_rad.to_degrees(), 1.0..=150.0)
    }
}

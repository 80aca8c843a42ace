//! The camera.

use glam::{DMat3, DMat4, DVec3};

use crate::Result;
use crate::error::{check, check_position};

/// A perspective camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub position_m: DVec3,
    /// The point in the middle of the picture.
    pub target_m: DVec3,
    /// The picture's height as an angle, from 1° to 150°.
    pub field_of_view_rad: f64,
    /// What the top of the picture leans toward: +Y by default, which keeps the horizon level.
    pub up: DVec3,
    /// Nothing nearer is drawn: from 1 mm to 100 m, and 0.1 m by default.
    pub near_m: f64,
    /// Where depth ends, which by default it never does. The sea is drawn beyond it, at the farthest depth.
    pub far_m: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(DVec3::new(-30.0, 8.0, 0.0), DVec3::new(0.0, 3.0, 0.0))
    }
}

impl Camera {
    /// A camera with a 45° field of view.
    pub fn new(position_m: DVec3, target_m: DVec3) -> Self {
        Self {
            position_m,
            target_m,
            field_of_view_rad: 45_f64.to_radians(),
            up: DVec3::Y,
            near_m: 0.1,
            far_m: f64::INFINITY,
        }
    }

    /// The picture's right, its up and the way the camera looks, as columns. Looking straight down, north is up.
    pub fn axes(&self) -> DMat3 {
        let forward = (self.target_m - self.position_m).normalize_or(DVec3::X);
        let right = forward
            .cross(self.up)
            .try_normalize()
            .unwrap_or_else(|| DVec3::Z.reject_from_normalized(forward).normalize_or(DVec3::X));
        DMat3::from_cols(right, right.cross(forward), forward)
    }

    /// Projects a point given *relative to the camera*, for a picture `aspect` times as wide as it is high. Depth runs
    /// from 1 at `near_m` to 0 at `far_m`.
    pub fn clip_from_relative(&self, aspect: f64) -> DMat4 {
        let zoom = 1.0 / (0.5 * self.field_of_view_rad).tan();
        let DMat3 { x_axis: right, y_axis: up, z_axis: forward } = self.axes();
        let (x, y) = ((right * zoom / aspect).extend(0.0), (up * zoom).extend(0.0));
        let ratio = self.near_m / self.far_m;
        let z = (forward * -ratio).extend(self.near_m) / (1.0 - ratio);
        DMat4::from_cols(x, y, z, forward.extend(0.0)).transpose()
    }

    /// Checks that a picture can be taken with it.
    ///
    /// # Errors
    /// If a number is out of range, or the camera is at its target.
    pub fn check(&self) -> Result<()> {
        check_position("the camera's position (m)", &self.position_m.to_array())?;
        check("the camera's height (m)", self.position_m.y, -1e4..=1e5)?;
        check("the camera's distance from its target (m)", self.position_m.distance(self.target_m), 1e-3..=1e9)?;
        check("the length of the camera's up", self.up.length(), 1e-6..=1e9)?;
        check("the camera's near distance (m)", self.near_m, 1e-3..=100.0)?;
        check("the camera's far distance (m)", self.far_m, 2.0 * self.near_m..=f64::INFINITY)?;
        check("the camera's field of view (degrees)", self.field_of_view_rad.to_degrees(), 1.0..=150.0)
    }
}

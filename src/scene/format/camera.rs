//! A scene file's `[camera]` table.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::{Camera, Result};

/// A [`Camera`] as a file gives it. A key that is left out has the default camera's value.
#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CameraTable {
    position: DVec3,
    target: DVec3,
    /// The angle from the top of the picture to the bottom, in degrees.
    field_of_view: f64,
    /// The name of the ship or body to follow.
    pub follow: Option<String>,
}

impl Default for CameraTable {
    fn default() -> Self {
        Self::new(Camera::default(), None)
    }
}

impl CameraTable {
    pub fn new(camera: Camera, follow: Option<String>) -> Self {
        Self {
            position: camera.position_m,
            target: camera.target_m,
            field_of_view: rounded_degrees(camera.field_of_view_rad),
            follow,
        }
    }

    pub fn to_camera(&self) -> Result<Camera> {
        let mut camera = Camera::new(self.position, self.target);
        camera.field_of_view_rad = self.field_of_view.to_radians();
        camera.check()?;
        Ok(camera)
    }
}

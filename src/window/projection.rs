//! World-to-screen projection, for labels and debug lines that are drawn over the picture.

use egui::{Pos2, Rect, vec2};
use glam::DVec3;

use crate::Camera;

/// A point that is less than this far (m) in front of the camera is not projected.
const MIN_DEPTH_M: f64 = 0.3;

/// Where a point of the world lies in the interface.
#[derive(Clone, Copy)]
pub struct ScreenPoint {
    pub position: Pos2,
    /// How many of egui's points a metre spans at that depth.
    #[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only the game draws things to scale"))]
    pub points_per_m: f32,
}

/// Projects a point through `camera` onto `screen`. It gives `None` for a point behind the camera or very near it.
pub fn project(camera: &Camera, screen: Rect, point_m: DVec3) -> Option<ScreenPoint> {
    let clip = camera.clip_from_relative(screen.aspect_ratio().into()) * (point_m - camera.position_m).extend(1.0);
    let depth_m = clip.w;
    let focal_length = 0.5 * f64::from(screen.height()) / (0.5 * camera.field_of_view_rad).tan();
    // Clip space has +Y up, and the screen has it down.
    let from_centre = 0.5 * screen.size() * vec2(clip.x as f32, -clip.y as f32) / depth_m as f32;
    let position = screen.center() + from_centre;
    (depth_m > MIN_DEPTH_M).then_some(ScreenPoint { position, points_per_m: (focal_length / depth_m) as f32 })
}

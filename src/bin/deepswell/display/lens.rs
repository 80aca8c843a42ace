//! Where a point of the world lies in the interface that is drawn over its picture.

use deepswell::Camera;
use deepswell::glam::DVec3;
use egui::{Pos2, Rect, vec2};

/// With how many points a metre is there; or nothing, if it is behind the camera or very near it.
pub fn project(camera: &Camera, screen: Rect, point_m: DVec3) -> Option<(Pos2, f32)> {
    let clip = camera.clip_from_relative(screen.aspect_ratio().into()) * (point_m - camera.position_m).extend(1.0);
    let scale = 0.5 * f64::from(screen.height()) / (0.5 * camera.field_of_view_rad).tan() / clip.w;
    let from_the_middle = 0.5 * screen.size() * vec2(clip.x as f32, -clip.y as f32) / clip.w as f32;
    (clip.w > 0.3).then(|| (screen.center() + from_the_middle, scale as f32))
}

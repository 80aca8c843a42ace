//! Fits the sun's one shadow map to the scene, as an orthographic projection.
//!
//! On the open sea the map covers the most prominent mesh. Near a structure such as a harbour, it covers the ground in
//! front of the camera instead.

use glam::{DMat4, DVec3, DVec4};

use super::cdlod::next_power_of_two;
use super::instance::BoundingSphere;
use crate::Camera;

/// Round a mesh, the map reaches this many of its radii and this margin. Both are tuned values.
const MESH_REACH_IN_RADII: f64 = 1.7;
const MESH_MARGIN_M: f64 = 1.0;
/// Round the camera, the map reaches at least this far, and at least this many times the camera's height.
const MIN_CAMERA_REACH_M: f64 = 64.0;
const REACH_PER_CAMERA_HEIGHT: f64 = 3.0;
/// The map's centre is this share of its reach in front of the camera.
const LOOK_AHEAD_SHARE: f64 = 0.6;
/// The map moves in steps of one over this in clip space, which is a whole number of texels at every quality.
const SNAPS_PER_CLIP_UNIT: f64 = 128.0;
/// The map's depth range, as a multiple of its reach.
const DEPTH_RANGE_IN_REACHES: f64 = 8.0;

/// The shadow projection, for positions relative to the camera, that covers one mesh and what is near it.
pub(super) fn around_mesh(sphere: BoundingSphere, to_sun: DVec3) -> DMat4 {
    orthographic(sphere.centre_m, MESH_REACH_IN_RADII * sphere.radius_m + MESH_MARGIN_M, to_sun)
}

/// The shadow projection, for positions relative to the camera, that covers the ground in front of the camera.
pub(super) fn around_camera(camera: &Camera, to_sun: DVec3) -> DMat4 {
    let reach_m = next_power_of_two((REACH_PER_CAMERA_HEIGHT * camera.position_m.y.abs()).max(MIN_CAMERA_REACH_M));
    let forward = camera.axes().z_axis;
    let centre_m = (camera.position_m + LOOK_AHEAD_SHARE * reach_m * forward).with_y(0.0);
    snapped(orthographic(centre_m, reach_m, to_sun), camera)
}

/// The view from straight above, for ambient occlusion. It covers the focus mesh, or else what is near the camera.
pub(super) fn from_above(camera: &Camera, focus: BoundingSphere, is_ashore: bool) -> DMat4 {
    const MAX_REACH_M: f64 = 40.0;
    if focus.radius_m < MAX_REACH_M && !is_ashore {
        return orthographic(focus.centre_m, focus.radius_m + MESH_MARGIN_M, DVec3::Y);
    }
    let centre_m = camera.position_m + LOOK_AHEAD_SHARE * MAX_REACH_M * camera.axes().z_axis;
    snapped(orthographic(centre_m, MAX_REACH_M, DVec3::Y), camera)
}

/// Texel snapping stops the shadows' edges from crawling as the camera moves.
fn snapped(mut shadow_from_world: DMat4, camera: &Camera) -> DMat4 {
    shadow_from_world.w_axis = (shadow_from_world.w_axis * SNAPS_PER_CLIP_UNIT).round() / SNAPS_PER_CLIP_UNIT;
    shadow_from_world * DMat4::from_translation(camera.position_m)
}

/// The sun's view of what lies within `reach_m` of a point. Depth is reversed, so it falls with distance from the sun.
fn orthographic(centre_m: DVec3, reach_m: f64, to_sun: DVec3) -> DMat4 {
    let right = DVec3::Y.cross(to_sun).normalize_or(DVec3::X);
    let up = to_sun.cross(right);
    let row = |axis: DVec3, value_at_centre: f64| axis.extend(value_at_centre - axis.dot(centre_m));
    let depth_row = row(to_sun / (DEPTH_RANGE_IN_REACHES * reach_m), 0.5);
    DMat4::from_cols(row(right / reach_m, 0.0), row(up / reach_m, 0.0), depth_row, DVec4::W).transpose()
}

//! The uniform that every drawing stage shares.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec2, Vec3};

use super::Quality;
use super::grid::{Grid, PATCH_RANGE};
use crate::{Camera, Sky};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    clip_from_relative: [f32; 16],
    ray_from_clip: [[f32; 4]; 3],
    camera_m: Vec3,
    exposure: f32,
    sun_direction: Vec3,
    clouds: f32,
    sunlight: Vec3,
    sunshine: f32,
    grid_bounds_m: [f32; 4],
    anchor: IVec2,
    patch_quads: f32,
    patch_range: f32,
}

impl Frame {
    pub fn new(camera: &Camera, aspect: f64, sky: &Sky, grid: &Grid, quality: Quality) -> Self {
        let half_height = (0.5 * camera.field_of_view_rad).tan();
        let ray_from_clip = camera.axes().mul_diagonal_scale(DVec3::new(half_height * aspect, half_height, 1.0));
        let sun = sky.sun_direction();
        let overcast = ((sky.clouds - 0.55) / 0.4).clamp(0.0, 1.0);
        let [least_m, greatest_m] = grid.bounds_m.map(|corner_m| (corner_m - grid.anchor_m).as_vec2());
        Self {
            clip_from_relative: camera.clip_from_relative(aspect).as_mat4().to_cols_array(),
            ray_from_clip: [0, 1, 2].map(|column| ray_from_clip.col(column).as_vec3().extend(0.0).into()),
            camera_m: (camera.position_m - DVec3::new(grid.anchor_m.x, 0.0, grid.anchor_m.y)).as_vec3(),
            // As a photographer would, open up as the light fails.
            exposure: (5.2 * (1.0 + 0.5 * overcast) / (sun.y + 0.25).sqrt()) as f32,
            sun_direction: sun.as_vec3(),
            clouds: sky.clouds as f32,
            sunlight: sunlight(sun.y).as_vec3(),
            sunshine: (1.0 - overcast) as f32,
            grid_bounds_m: [least_m.x, least_m.y, greatest_m.x, greatest_m.y],
            anchor: grid.anchor_m.as_ivec2(),
            patch_quads: quality.patch_quads() as f32,
            patch_range: PATCH_RANGE as f32,
        }
    }
}

/// The share of red, green and blue that gets through the air of `render/atmosphere.wgsl`, from a sun this far up.
fn sunlight(up: f64) -> DVec3 {
    let depth = DVec3::new(0.046, 0.108, 0.265) + 0.035;
    // Balanced so that the noon sun is white.
    (-depth * (1.0 / (up + 0.025 * (-11.0 * up).exp()) - 1.0) * 0.6).exp()
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Frame, "Frame", crate::gpu::resources::wgsl!("render/frame");
        clip_from_relative, ray_from_clip, camera_m, exposure, sun_direction, clouds, sunlight, sunshine,
        grid_bounds_m, anchor, patch_quads, patch_range);
}

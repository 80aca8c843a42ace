//! The uniform that every stage of a picture shares. `render/frame.wgsl` says what each field is.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3, IVec2, UVec2, Vec2, Vec3};

use super::grid::{Grid, PATCH_RANGE};
use super::hulls::{HullUniform, MOST_HULLS};
use super::pipelines::Pipelines;
use super::sky_pass::Light;
use super::{DepthDirection, Targets};
use crate::Camera;
use crate::gpu::Ocean;

/// The sea washes up a beach once in this time (s).
const WASH_PERIOD_S: f64 = 8.0;

/// Where the anchor is in the patterns that lie along the wind. It is added up step by step, so that when the wind turns
/// they turn about the camera, and do not sweep past it.
#[derive(Default)]
pub(super) struct Windward {
    anchor_m: DVec2,
    place_m: DVec2,
}

impl Windward {
    /// Every pattern on the sea repeats a whole number of times in this length (m).
    const PERIOD_M: f64 = 2048.0;

    /// `drift_m` is how far the current has carried the water, and so the patterns, since the last step.
    pub fn follow(&mut self, anchor_m: DVec2, drift_m: DVec2, downwind_rad: f64) -> Vec2 {
        let step_m = anchor_m - std::mem::replace(&mut self.anchor_m, anchor_m) - drift_m;
        self.place_m = (self.place_m + DVec2::from_angle(-downwind_rad).rotate(step_m)) % Self::PERIOD_M;
        self.place_m.as_vec2()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    clip_from_relative: [f32; 16],
    pub shadow_from_relative: [f32; 16],
    ray_from_clip: [[f32; 4]; 3],
    camera_m: Vec3,
    exposure_gain: f32,
    pub sun_direction: Vec3,
    clouds: f32,
    sunlight: Vec3,
    gloom: f32,
    absorption: Vec3,
    visibility_m: f32,
    scattering: Vec3,
    panorama_turns: f32,
    grid_bounds_m: [f32; 4],
    anchor: IVec2,
    patch_quads: f32,
    patch_range: f32,
    downwind: Vec2,
    wind_m_s: f32,
    wave_reach_m: f32,
    pub windward_anchor_m: Vec2,
    size: Vec2,
    pub wake_middle_m: Vec2,
    pub wake_uv: Vec2,
    pub wake_span_m: f32,
    pub hull_count: u32,
    is_linear: u32,
    pub seconds: f32,
    gravity_m_s2: f32,
    wash_turns: f32,
    pub sky_first_row: u32,
    pub ground_top_m: f32,
    pub ground_uv: Vec2,
    pub ground_size_m: Vec2,
    pub far_ground_uv: Vec2,
    pub far_ground_size_m: Vec2,
    near_m: f32,
    farthest: f32,
    pub current_m_s: Vec2,
    wave_variances_m2: [f32; 4],
    pub largest_m: [f32; 4],
    pub hulls: [HullUniform; MOST_HULLS],
}

impl Frame {
    /// Without the parts that the passes fill in.
    pub fn new(
        camera: &Camera,
        size: UVec2,
        light: &Light,
        grid: &Grid,
        ocean: &Ocean,
        pipelines: &Pipelines,
        seconds: f64,
    ) -> Self {
        let (aspect, half_height) = (f64::from(size.x) / f64::from(size.y), (0.5 * camera.field_of_view_rad).tan());
        let ray_from_clip = camera.axes().mul_diagonal_scale(DVec3::new(half_height * aspect, half_height, 1.0));
        let [least_m, greatest_m] = grid.bounds_m.map(|corner_m| (corner_m - grid.anchor_m).as_vec2());
        let (sky, climate) = (&light.sky, ocean.climate());
        let (clip_from_relative, farthest) = projection(camera, aspect, pipelines.targets.direction);
        Self {
            clip_from_relative: clip_from_relative.as_mat4().to_cols_array(),
            near_m: camera.near_m as f32,
            farthest,
            ray_from_clip: [0, 1, 2].map(|column| ray_from_clip.col(column).as_vec3().extend(0.0).into()),
            camera_m: (camera.position_m - DVec3::new(grid.anchor_m.x, 0.0, grid.anchor_m.y)).as_vec3(),
            exposure_gain: sky.exposure_stops.exp2() as f32,
            sun_direction: sky.sun_direction().as_vec3(),
            clouds: sky.clouds as f32,
            sunlight: light.sunlight.as_vec3(),
            gloom: sky.gloom as f32,
            absorption: sky.water_absorption_per_m.as_vec3(),
            visibility_m: sky.visibility_m as f32,
            scattering: sky.water_scattering_per_m.as_vec3(),
            panorama_turns: light.panorama_turns.unwrap_or(-1.0) as f32,
            grid_bounds_m: [least_m.x, least_m.y, greatest_m.x, greatest_m.y],
            anchor: grid.anchor_m.as_ivec2(),
            patch_quads: pipelines.quality.patch_quads() as f32,
            patch_range: PATCH_RANGE as f32,
            downwind: DVec2::from_angle(climate.downwind_rad).as_vec2(),
            wind_m_s: climate.wind_m_s as f32,
            wave_reach_m: ocean.wave_reach_m() as f32,
            size: size.as_vec2(),
            is_linear: Targets::holds_radiance(pipelines.targets.colour).into(),
            seconds: seconds as f32,
            gravity_m_s2: ocean.gravity_m_s2 as f32,
            current_m_s: ocean.current_m_s.as_vec2(),
            wash_turns: (ocean.time_s() / WASH_PERIOD_S).rem_euclid(1.0) as f32,
            wave_variances_m2: climate.variance_m2.as_vec4().into(),
            ..Zeroable::zeroed()
        }
    }
}

/// With the farthest depth that the sea may have. That is a hair inside the range, to stay in front of the sky, unless
/// nothing can reach the range's end.
fn projection(camera: &Camera, aspect: f64, direction: DepthDirection) -> (DMat4, f32) {
    const HAIR: f32 = 4e-7;
    let mut rows = camera.clip_from_relative(aspect).transpose();
    if direction == DepthDirection::Reversed {
        return (rows.transpose(), if camera.far_m.is_finite() { HAIR } else { 0.0 });
    }
    rows.z_axis = rows.w_axis - rows.z_axis;
    (rows.transpose(), 1.0 - HAIR)
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Frame, "Frame", crate::gpu::resources::wgsl!("render/frame");
        clip_from_relative, shadow_from_relative, ray_from_clip, camera_m, exposure_gain, sun_direction, clouds,
        sunlight, gloom, absorption, visibility_m, scattering, panorama_turns, grid_bounds_m, anchor, patch_quads,
        patch_range, downwind, wind_m_s, wave_reach_m, windward_anchor_m, size, wake_middle_m, wake_uv,
        wake_span_m, hull_count, is_linear, seconds, gravity_m_s2, wash_turns, sky_first_row, ground_top_m, ground_uv,
        ground_size_m, far_ground_uv, far_ground_size_m,
        near_m, farthest, current_m_s, wave_variances_m2, largest_m, hulls);
}

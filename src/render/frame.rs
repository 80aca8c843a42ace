//! The per-frame uniform that every shader shares. `shaders/render/frame.wgsl` describes each field.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3, IVec2, UVec2, Vec2, Vec3};

use super::DepthDirection;
use super::cdlod::{Grid, PATCH_RANGE};
use super::hull_masks::{HullUniform, MAX_HULLS};
use super::lamp::{LampUniform, MAX_LAMPS};
use super::lighting::{Lighting, SkyState};
use super::pipelines::PipelineFactory;
use super::targets::is_hdr;
use super::wake_pass::WAKE_LEVELS;
use crate::Camera;
use crate::gpu::Ocean;

/// A time step so long that no spray outlasts it. A frame with this step starts it afresh.
pub(super) const RESET_TIME_STEP_S: f64 = 1e3;
/// `FLOW_PERIOD_S` in `render/foam.wgsl`.
const FLOW_PERIOD_S: f64 = 4.0;
/// How far inside the depth range the sea is kept, so that it stays in front of the sky.
const FAR_DEPTH_MARGIN: f32 = 4e-7;
/// The value of `panorama_turns` that tells the shaders there is no panorama.
const NO_PANORAMA: f64 = -1.0;

/// The twin of `Frame` in `render/frame.wgsl`. The passes fill in the public fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    clip_from_relative: [f32; 16],
    previous_clip_from_relative: [f32; 16],
    pub shadow_from_relative: [[f32; 16]; 2],
    ray_from_clip: [[f32; 4]; 3],
    camera_m: Vec3,
    exposure_gain: f32,
    pub sun_direction: Vec3,
    cloud_cover: f32,
    sun_irradiance: Vec3,
    gloom: f32,
    absorption_per_m: Vec3,
    visibility_m: f32,
    scattering_per_m: Vec3,
    panorama_turns: f32,
    grid_bounds_m: [f32; 4],
    anchor: IVec2,
    patch_quads: f32,
    patch_range: f32,
    downwind: Vec2,
    wind_m_s: f32,
    wave_reach_m: f32,
    pub wind_aligned_anchor_m: Vec2,
    viewport_size: Vec2,
    pub wake_levels: [[f32; 4]; WAKE_LEVELS],
    pub hull_count: u32,
    pub lamp_count: u32,
    is_hdr: u32,
    pub time_step_s: f32,
    gravity_m_s2: f32,
    flow_turns: f32,
    pub sky_first_row: u32,
    pub terrain_top_m: f32,
    pub terrain_uv: Vec2,
    pub terrain_size_m: Vec2,
    pub far_terrain_uv: Vec2,
    pub far_terrain_size_m: Vec2,
    near_m: f32,
    farthest_sea_depth: f32,
    pub current_m_s: Vec2,
    pub focus_mesh_centre_m: Vec3,
    pub focus_mesh_radius_m: f32,
    jitter: Vec2,
    pub has_backdrop: u32,
    inverse_far_per_m: f32,
    pub sky: SkyState,
    pub hulls: [HullUniform; MAX_HULLS],
    pub lamps: [LampUniform; MAX_LAMPS],
}

impl Frame {
    /// Fills in what follows from the camera, the sky and the ocean, and leaves the passes' own fields at zero.
    pub fn new(
        camera: &Camera,
        size: UVec2,
        lighting: &Lighting,
        grid: &Grid,
        ocean: &Ocean,
        pipelines: &PipelineFactory,
        time_step_s: f64,
    ) -> Self {
        let aspect = f64::from(size.x) / f64::from(size.y);
        let depth_direction = pipelines.targets.direction;
        let [grid_min_m, grid_max_m] = grid.bounds_m.map(|corner_m| (corner_m - grid.anchor_m).as_vec2());
        let (sky, climate) = (&lighting.sky, ocean.climate());
        Self {
            clip_from_relative: clip_from_relative(camera, aspect, depth_direction).as_mat4().to_cols_array(),
            ray_from_clip: ray_from_clip(camera, aspect),
            camera_m: (camera.position_m - DVec3::new(grid.anchor_m.x, 0.0, grid.anchor_m.y)).as_vec3(),
            near_m: camera.near_m as f32,
            farthest_sea_depth: farthest_sea_depth(camera, depth_direction),
            viewport_size: size.as_vec2(),
            is_hdr: is_hdr(pipelines.targets.colour).into(),

            exposure_gain: sky.exposure_stops.exp2() as f32,
            sun_direction: lighting.key_direction.as_vec3(),
            sky: lighting.state,
            jitter: camera.jitter.as_vec2(),
            inverse_far_per_m: camera.far_m.recip() as f32,
            sun_irradiance: lighting.key_irradiance.as_vec3(),
            cloud_cover: sky.clouds as f32,
            gloom: sky.gloom as f32,
            visibility_m: sky.visibility_m as f32,
            absorption_per_m: sky.water_absorption_per_m.as_vec3(),
            scattering_per_m: sky.water_scattering_per_m.as_vec3(),
            panorama_turns: lighting.panorama_turns.unwrap_or(NO_PANORAMA) as f32,

            anchor: grid.anchor_m.as_ivec2(),
            grid_bounds_m: [grid_min_m.x, grid_min_m.y, grid_max_m.x, grid_max_m.y],
            patch_quads: pipelines.quality.patch_quads() as f32,
            patch_range: PATCH_RANGE as f32,

            downwind: DVec2::from_angle(climate.downwind_rad).as_vec2(),
            wind_m_s: climate.wind_m_s as f32,
            wave_reach_m: ocean.open_reach_m() as f32,
            gravity_m_s2: ocean.gravity_m_s2 as f32,
            current_m_s: ocean.current_m_s.as_vec2(),
            time_step_s: time_step_s as f32,
            flow_turns: (ocean.time_s() / FLOW_PERIOD_S).rem_euclid(1.0) as f32,
            ..Zeroable::zeroed()
        }
    }

    /// Sets the projection of the last frame, for motion vectors.
    pub fn set_previous_camera(&mut self, previous: &Camera, camera: &Camera) {
        let aspect = f64::from(self.viewport_size.x / self.viewport_size.y);
        let projection = Camera { jitter: DVec2::ZERO, ..*previous }.clip_from_relative(aspect);
        let moved = DMat4::from_translation(camera.position_m - previous.position_m);
        self.previous_clip_from_relative = (projection * moved).as_mat4().to_cols_array();
    }

    /// How far the current has carried the water since the last frame.
    pub fn drift_m(&self) -> DVec2 {
        (self.current_m_s * self.time_step_s).as_dvec2()
    }
}

/// The view-projection matrix for positions relative to the camera, with depth running either way.
fn clip_from_relative(camera: &Camera, aspect: f64, direction: DepthDirection) -> DMat4 {
    let reversed = camera.clip_from_relative(aspect);
    if direction == DepthDirection::Reversed {
        return reversed;
    }
    // Forward depth is one minus reversed depth.
    let mut rows = reversed.transpose();
    rows.z_axis = rows.w_axis - rows.z_axis;
    rows.transpose()
}

/// The columns of the matrix that turns clip (x, y, 1) into a view ray, each padded as WGSL requires.
fn ray_from_clip(camera: &Camera, aspect: f64) -> [[f32; 4]; 3] {
    let half_height = (0.5 * camera.field_of_view_rad).tan();
    let matrix = camera.axes().mul_diagonal_scale(DVec3::new(half_height * aspect, half_height, 1.0));
    let middle = matrix * (-camera.shift - camera.jitter).extend(1.0);
    [matrix.x_axis, matrix.y_axis, middle].map(|column| column.as_vec3().extend(0.0).into())
}

/// The depth at which the sea is drawn where it lies beyond the far plane.
fn farthest_sea_depth(camera: &Camera, direction: DepthDirection) -> f32 {
    match direction {
        DepthDirection::Forward => 1.0 - FAR_DEPTH_MARGIN,
        DepthDirection::Reversed if camera.far_m.is_finite() => FAR_DEPTH_MARGIN,
        // With an infinite far plane, nothing reaches the end of the range.
        DepthDirection::Reversed => 0.0,
    }
}

/// The frame's anchor in coordinates along and across the wind, in which foam and gust patterns are laid out.
///
/// It is accumulated step by step. When the wind veers, the patterns then turn about the camera, instead of sweeping
/// past it as they would if they turned about the world's origin.
#[derive(Default)]
pub(super) struct WindAlignedAnchor {
    last_anchor_m: DVec2,
    position_m: DVec2,
}

impl WindAlignedAnchor {
    /// Every pattern on the sea repeats a whole number of times in this length.
    const PERIOD_M: f64 = 2048.0;

    /// Moves to a new anchor. `drift_m` is how far the current has carried the patterns since the last call.
    pub fn advance(&mut self, anchor_m: DVec2, drift_m: DVec2, downwind_rad: f64) -> Vec2 {
        let step_m = anchor_m - self.last_anchor_m - drift_m;
        self.last_anchor_m = anchor_m;
        self.position_m = (self.position_m + DVec2::from_angle(-downwind_rad).rotate(step_m)) % Self::PERIOD_M;
        self.position_m.as_vec2()
    }
}

#[test]
fn the_frame_has_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Frame, "Frame", crate::gpu::resources::wgsl!("render/frame");
        clip_from_relative, previous_clip_from_relative, shadow_from_relative, ray_from_clip, camera_m, exposure_gain, sun_direction, cloud_cover,
        sun_irradiance, gloom, absorption_per_m, visibility_m, scattering_per_m, panorama_turns, grid_bounds_m, anchor,
        patch_quads, patch_range, downwind, wind_m_s, wave_reach_m, wind_aligned_anchor_m, viewport_size, wake_levels,
        hull_count, lamp_count, is_hdr, time_step_s, gravity_m_s2, flow_turns, sky_first_row, terrain_top_m,
        terrain_uv, terrain_size_m, far_terrain_uv, far_terrain_size_m, near_m, farthest_sea_depth, current_m_s,
        focus_mesh_centre_m, focus_mesh_radius_m, jitter, has_backdrop, inverse_far_per_m, sky, hulls, lamps);
}

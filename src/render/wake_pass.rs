//! Draws the water's wakes and rings, and what they lack close to a hull: its bow wave, its stern wave and its spray.
//!
//! Summing the wakes for every vertex and pixel would be slow. So each frame they are summed into a clipmap, which is a
//! few maps round the camera, each three times as wide as the one before. Nothing is carried from frame to frame.

use glam::{DVec2, Vec3Swizzles, Vec4};
use wgpu::BindingResource::TextureView;

use super::bindings::FrameBindings;
use super::frame::Frame;
use super::hull_masks::MAX_HULLS;
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use crate::Camera;
use crate::gpu::mipmap::view;
use crate::gpu::resources::{
    Dispatch, Kernel, Slot, bind_group, buffer, group_layout, texture_array, texture_bytes, wgsl,
};
use crate::gpu::{Ocean, ShaderParts, sampling_kernel};

// `render/wake_map.wgsl` has the same two values.
pub(super) const WAKE_LEVELS: usize = 4;
const LEVEL_RATIO: f64 = 3.0;
/// Each level's centre lies ahead of the camera by up to this share of its side.
const LEAD: f64 = 0.26;
/// The side of a workgroup in `render/bake_wakes.wgsl`.
const WORKGROUP_SIDE: u32 = 8;
/// The size of `Waterline` in `render/waterline.wgsl`, and the numbers that follow from `render/spray_sheets.wgsl`.
const WATERLINE_BYTES: u64 = 1072;
const SHEET_VERTICES: u32 = 6 * 18 * 8;
const SHEETS_PER_HULL: u32 = 6;

const FIND_SOURCE: &str = wgsl!("render/frame", "render/hull_masks", "render/waterline", "render/find_waterlines");
const BAKE_SOURCE: &str = wgsl!("render/frame", "render/waterline", "render/near_field", "render/bake_wakes");

pub(super) struct WakePass {
    /// Height, two slopes and foam, with an array layer for each level.
    pub map: wgpu::TextureView,
    finest_texel_m: f64,
    waterlines: wgpu::Buffer,
    find_kernel: Kernel,
    /// It is made again whenever the hull masks' buffer is replaced.
    find_waterlines: Option<Dispatch>,
    bake: Dispatch,
    sheets: wgpu::RenderPipeline,
    sheets_group: wgpu::BindGroup,
    hull_count: u32,
    /// With no hull, wake or ring, the pass costs nothing.
    is_needed: bool,
}

impl WakePass {
    pub fn new(pipelines: &PipelineFactory, bindings: &FrameBindings) -> Self {
        let (device, size) = (&pipelines.device, pipelines.quality.wake_map_size());
        let levels = WAKE_LEVELS as u32;
        let map =
            view(&texture_array(device, "wakes", wgpu::TextureFormat::Rgba16Float, [size, size, levels], 1), 0, None);
        let waterlines = buffer(device, "waterlines", WATERLINE_BYTES * MAX_HULLS as u64, wgpu::BufferUsages::STORAGE);

        let find_source = &format!("const HULL_MASK_BINDING = 1;\n{FIND_SOURCE}");
        let (find_slots, bake_slots) =
            ([Slot::Uniform, Slot::Input, Slot::Output], [Slot::Uniform, Slot::Input, Slot::OutputMap]);
        let bake = sampling_kernel(device, "wakes", BAKE_SOURCE, &bake_slots, ShaderParts::ALL);
        let bake_resources = [bindings.frame.as_entire_binding(), waterlines.as_entire_binding(), TextureView(&map)];

        let sheets_layout = group_layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Input]);
        let source = wgsl!("render/waterline", "render/spray_sheets");
        let sheets = PipelineSpec { label: "spray sheets", output: Output::Blended, source, vertex_buffers: &[] };
        Self {
            find_kernel: sampling_kernel(device, "waterlines", find_source, &find_slots, ShaderParts::ALL),
            find_waterlines: None,
            bake: bake.dispatch(device, &bake_resources, [size / WORKGROUP_SIDE, size / WORKGROUP_SIDE, levels]),
            sheets: pipelines.create_with_layout(&sheets, &sheets_layout),
            sheets_group: bind_group(device, &sheets_layout, &[waterlines.as_entire_binding()]),
            finest_texel_m: pipelines.quality.wake_texel_m(),
            hull_count: 0,
            is_needed: false,
            map,
            waterlines,
        }
    }

    pub fn bind(&mut self, device: &wgpu::Device, bindings: &FrameBindings, hull_masks: &wgpu::Buffer) {
        let resources = [&bindings.frame, hull_masks, &self.waterlines].map(wgpu::Buffer::as_entire_binding);
        self.find_waterlines = Some(self.find_kernel.dispatch(device, &resources, [MAX_HULLS as u32, 1, 1]));
    }

    /// Places the levels. Their texels are fixed in the world, so that waves do not swim as the camera moves.
    pub fn prepare(&mut self, ocean: &Ocean, camera: &Camera, anchor_m: DVec2, frame: &mut Frame) {
        self.hull_count = frame.hull_count;
        self.is_needed = self.hull_count > 0 || ocean.has_wakes();
        if !self.is_needed {
            return;
        }
        let ahead = camera.axes().z_axis.xz();
        for (level, uniform) in (0..).zip(&mut frame.wake_levels) {
            let texel_m = self.finest_texel_m * LEVEL_RATIO.powi(level);
            let side_m = texel_m * f64::from(self.map.texture().width());
            let centre_m = ((camera.position_m.xz() + LEAD * side_m * ahead) / texel_m).round() * texel_m;
            *uniform = Vec4::from(((centre_m - anchor_m).as_vec2(), side_m as f32, texel_m as f32)).into();
        }
    }

    pub fn bake(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        if let Some(find_waterlines) = self.find_waterlines.as_ref().filter(|_| self.is_needed) {
            find_waterlines.record_sampling(encoder, "waterlines", ocean.bind_group());
            self.bake.record_sampling(encoder, "wakes", ocean.bind_group());
        }
    }

    /// Draws a sheet of spray from each side of each hull. The shader collapses those of the slow ones.
    pub fn draw_sheets(&self, pass: &mut wgpu::RenderPass) {
        if self.hull_count > 0 {
            pass.set_pipeline(&self.sheets);
            pass.set_bind_group(2, &self.sheets_group, &[]);
            pass.draw(0..SHEET_VERTICES, 0..SHEETS_PER_HULL * self.hull_count);
        }
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(self.map.texture()) + self.waterlines.size()
    }
}

#[test]
fn the_waterlines_buffer_fits_its_wgsl_struct() {
    let (bytes, _) = crate::gpu::twins::wgsl_layout(wgsl!("render/frame", "render/waterline"), "Waterline");
    assert_eq!(bytes as u64, WATERLINE_BYTES);
}

//! Puts a host's own picture into the water views, so that the sea mirrors it and shows it through the surface.
//!
//! Each of its pixels is a point in the world, by its depth. That point is drawn where it would appear, as a mesh's
//! vertex is. This is pixel-projected reflection (Cichocki 2017), and it has only what the camera sees.

use glam::UVec2;
use wgpu::BindingResource::TextureView;
use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

use super::pipelines::{Output, PipelineFactory, PipelineSpec, View};
use crate::Result;
use crate::error::require;
use crate::gpu::resources::{bind_group, wgsl};

pub(super) struct Backdrop {
    samples: u32,
    layout: wgpu::BindGroupLayout,
    /// For the reflection and the refraction. They are compiled for the next frame.
    pipelines: Option<[wgpu::RenderPipeline; 2]>,
    group: Option<(wgpu::BindGroup, UVec2)>,
}

impl Backdrop {
    pub fn new(pipelines: &PipelineFactory) -> Self {
        let samples = pipelines.targets.samples;
        let entry = |binding, sample_type, multisampled| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX,
            ty: wgpu::BindingType::Texture {
                sample_type,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled,
            },
            count: None,
        };
        let entries = &[
            entry(0, TextureSampleType::Float { filterable: false }, false),
            entry(1, TextureSampleType::Depth, samples > 1),
        ];
        let layout =
            pipelines.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        Self { samples, layout, pipelines: None, group: None }
    }

    pub fn set(&mut self, device: &wgpu::Device, textures: Option<[&wgpu::Texture; 2]>) -> Result<()> {
        self.group = None;
        let Some([colour, depth]) = textures else { return Ok(()) };
        let is_readable = |texture: &wgpu::Texture| {
            texture.usage().contains(TextureUsages::TEXTURE_BINDING) && texture.depth_or_array_layers() == 1
        };
        require(
            is_readable(colour) && is_readable(depth),
            "a backdrop cannot be read; give its two textures the TEXTURE_BINDING usage, and one layer",
        )?;
        let is_colour =
            |format: TextureFormat| matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        require(
            colour.size() == depth.size()
                && colour.sample_count() == 1
                && depth.sample_count() == self.samples
                && is_colour(colour.format())
                && depth.format().has_depth_aspect(),
            "a backdrop does not fit; give the resolved colour and then the depth of the pass that the sea is drawn in",
        )?;
        let depth_view = depth
            .create_view(&wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() });
        let resources = [TextureView(&colour.create_view(&Default::default())), TextureView(&depth_view)];
        self.group = Some((bind_group(device, &self.layout, &resources), UVec2::new(colour.width(), colour.height())));
        Ok(())
    }

    pub fn recompile(&mut self) {
        self.pipelines = None;
    }

    /// Returns whether there is one.
    pub fn prepare(&mut self, pipelines: &PipelineFactory) -> bool {
        let compile = |view: View| {
            let depth =
                if self.samples > 1 { wgsl!("render/host_depth_multisampled") } else { wgsl!("render/host_depth") };
            let source =
                &format!("const VIEW = {};\n{depth}{}", view as u32, wgsl!("render/water_views", "render/backdrop"));
            let spec = PipelineSpec { label: "backdrop", output: Output::WaterViewPoints, source, vertex_buffers: &[] };
            pipelines.create_with_layout(&spec, &self.layout)
        };
        if self.group.is_some() && self.pipelines.is_none() {
            self.pipelines = Some([View::Reflection, View::Refraction].map(compile));
        }
        self.group.is_some()
    }

    /// The water views are half size, so every other column is enough.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: View) {
        if let (Some((group, size)), Some([reflection, refraction])) = (&self.group, &self.pipelines) {
            pass.set_pipeline(if view == View::Reflection { reflection } else { refraction });
            pass.set_bind_group(2, group, &[]);
            pass.draw(0..size.x.div_ceil(2) * size.y, 0..1);
        }
    }
}

//! The targets of the sea's deferred shading: its G-buffer, a depth buffer, and the shaded pixels.

use glam::UVec2;
use wgpu::BindingResource::TextureView;

use super::DepthDirection;
use super::pipelines::{ColourTarget, DEPTH_FORMAT, G_BUFFER_FORMAT, HDR_FORMAT, PipelineFactory, begin_cleared_pass};
use super::textures::attachment;
use crate::gpu::mipmap::view;
use crate::gpu::resources::{bind_group, texture_bytes};

pub(super) struct SurfaceTargets {
    g_buffer: wgpu::TextureView,
    depth: wgpu::TextureView,
    depth_direction: DepthDirection,
    shaded: wgpu::TextureView,
    /// What `render/surface_deferred.wgsl` reads: the water views and the G-buffer.
    pub shading_group: wgpu::BindGroup,
    /// What `render/surface_composite.wgsl` reads.
    pub shaded_group: wgpu::BindGroup,
}

impl SurfaceTargets {
    pub fn new(pipelines: &PipelineFactory, size: UVec2, water_views: &wgpu::TextureView) -> Self {
        let device = &pipelines.device;
        let g_buffer = attachment(device, G_BUFFER_FORMAT, size, 1);
        let shaded = attachment(device, HDR_FORMAT, size, 1);
        let shading_inputs = [TextureView(water_views), TextureView(&g_buffer)];
        let shaded_array = view(shaded.texture(), 0, None);
        Self {
            shading_group: bind_group(device, &pipelines.surface_shading_layout, &shading_inputs),
            shaded_group: bind_group(device, &pipelines.texture_layout, &[TextureView(&shaded_array)]),
            depth: attachment(device, DEPTH_FORMAT, size, 1),
            depth_direction: pipelines.targets.direction,
            g_buffer,
            shaded,
        }
    }

    pub fn begin_geometry_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let target = ColourTarget { view: &self.g_buffer, resolve_target: None };
        begin_cleared_pass(encoder, "sea geometry", Some(target), &self.depth, self.depth_direction)
    }

    /// This pass keeps the geometry pass's depth, by which it skips the pixels that have no sea.
    pub fn begin_shading_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: &self.shaded, depth_slice: None, resolve_target: None, ops };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sea shading"),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }

    pub fn bytes(&self) -> u64 {
        [&self.g_buffer, &self.depth, &self.shaded].into_iter().map(|view| texture_bytes(view.texture())).sum()
    }
}

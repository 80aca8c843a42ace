//! The colour and depth targets that a picture is drawn on, and the pipelines that suit them.

use glam::UVec2;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::Quality;
use crate::gpu::resources::{buffer, module};

const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Makes the pipeline of each drawing stage.
pub(super) struct Stages<'a> {
    pub device: &'a wgpu::Device,
    pub layout: wgpu::PipelineLayout,
    pub quality: Quality,
}

impl Stages<'_> {
    pub fn pipeline(
        &self,
        label: &str,
        source: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
    ) -> wgpu::RenderPipeline {
        let module = &module(self.device, label, source);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.quality.samples(), ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(COLOUR.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A vertex buffer that is refilled every frame, and grows when it must.
pub(super) struct InstanceBuffer(pub wgpu::Buffer);

impl InstanceBuffer {
    pub fn new(device: &wgpu::Device, bytes: u64) -> Self {
        Self(buffer(device, "instances", bytes, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST))
    }

    pub fn fill<T: bytemuck::Pod>(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, items: &[T]) {
        if size_of_val(items) as u64 > self.0.size() {
            *self = Self::new(device, 2 * size_of_val(items) as u64);
        }
        queue.write_buffer(&self.0, 0, bytemuck::cast_slice(items));
    }
}

struct Targets {
    size: UVec2,
    colour: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Targets {
    fn new(device: &wgpu::Device, size: UVec2, samples: u32) -> Self {
        let target = |format, sample_count, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("canvas"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
        };
        Self {
            size,
            colour: target(COLOUR, 1, wgpu::TextureUsages::TEXTURE_BINDING),
            multisampled: (samples > 1).then(|| target(COLOUR, samples, wgpu::TextureUsages::empty())),
            depth: target(DEPTH, samples, wgpu::TextureUsages::empty()),
        }
    }
}

pub(super) struct Canvas {
    quality: Quality,
    targets: Targets,
    blitter: TextureBlitter,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let blitter = TextureBlitterBuilder::new(device, format).sample_type(wgpu::FilterMode::Linear).build();
        Self { quality, targets: Targets::new(device, UVec2::ONE, quality.samples()), blitter }
    }

    /// Starts a picture that will be shown at `size`.
    pub fn begin<'a>(
        &mut self,
        device: &wgpu::Device,
        encoder: &'a mut wgpu::CommandEncoder,
        size: UVec2,
    ) -> wgpu::RenderPass<'a> {
        let scale = (f64::from(self.quality.most_pixels()) / size.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (size.as_dvec2() * scale).ceil().as_uvec2();
        if size != self.targets.size {
            self.targets = Targets::new(device, size, self.quality.samples());
        }
        let Targets { colour, multisampled, depth, .. } = &self.targets;
        let store = if multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("picture"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(colour),
                depth_slice: None,
                resolve_target: multisampled.as_ref().and(Some(colour)),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Copies the picture to the host's target, scaled to fit.
    pub fn present(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        self.blitter.copy(device, encoder, &self.targets.colour, target);
    }
}

//! Makes the pipeline of each drawing stage, and begins the passes that they draw in.

use super::bindings::SLOTS;
use super::{DepthDirection, Quality, Targets};
use crate::gpu::Ocean;
use crate::gpu::resources::{Slot, buffer, group_layout, module, pipeline_layout, wgsl};

pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const RADIANCE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// What a stage draws on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Onto {
    Picture,
    /// Blended over the picture, leaving its depth.
    Over,
    Mirror,
    Shadows,
    /// The shadow map, through a fragment stage that may discard by the texture in group 1.
    CutoutShadows,
}

pub(super) struct Pipelines {
    pub device: wgpu::Device,
    pub quality: Quality,
    /// The picture's. It is developed before its samples are merged, which keeps bright edges smooth.
    pub targets: Targets,
    pub frame_layout: wgpu::BindGroupLayout,
    /// Group 2: one texture array, which differs from stage to stage.
    pub map_layout: wgpu::BindGroupLayout,
    pub shadow_layout: wgpu::BindGroupLayout,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, targets: Targets, quality: Quality) -> Self {
        let layout = |slots| group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, slots);
        Self {
            device: device.clone(),
            quality,
            targets,
            frame_layout: layout(&SLOTS),
            map_layout: layout(&[Slot::Map]),
            shadow_layout: layout(&[Slot::Uniform]),
        }
    }

    /// `source` comes after the functions that every stage may use.
    pub fn make(
        &self,
        label: &str,
        onto: Onto,
        source: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
    ) -> wgpu::RenderPipeline {
        self.make_with(label, onto, source, buffers, &self.map_layout)
    }

    /// The same, with another layout for group 2.
    pub fn make_with(
        &self,
        label: &str,
        onto: Onto,
        source: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
        own: &wgpu::BindGroupLayout,
    ) -> wgpu::RenderPipeline {
        let shared = wgsl!(
            "render/frame",
            "render/patterns",
            "render/ground",
            "render/lighting",
            "render/optics",
            "render/sunbeams",
            "render/wakes",
            "render/hulls"
        );
        let module =
            &module(&self.device, label, &format!("const OUTLINE_BINDING = 8;\n{}{shared}{source}", Ocean::wgsl(1)));
        let groups = [&self.frame_layout, &Ocean::bind_group_layout(&self.device), own];
        let layout = match onto {
            Onto::Shadows => pipeline_layout(&self.device, &[&self.shadow_layout]),
            Onto::CutoutShadows => pipeline_layout(&self.device, &[&self.shadow_layout, own]),
            _ => pipeline_layout(&self.device, &groups),
        };
        let Targets { colour, depth, direction, samples: count, .. } = match onto {
            Onto::Picture | Onto::Over => self.targets,
            Onto::Mirror => Targets::new(RADIANCE, DEPTH).with_direction(self.targets.direction),
            Onto::Shadows | Onto::CutoutShadows => Targets::new(RADIANCE, DEPTH),
        };
        let blend = (onto == Onto::Over).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let colour_target = [Some(wgpu::ColorTargetState { blend, ..colour.into() })];
        let targets = if onto == Onto::CutoutShadows { &[][..] } else { &colour_target };
        let fragment =
            wgpu::FragmentState { module, entry_point: None, compilation_options: Default::default(), targets };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&layout),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: depth,
                depth_write_enabled: Some(onto != Onto::Over),
                depth_compare: Some(direction.compare()),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: (onto != Onto::Shadows).then_some(fragment),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Begins a pass on cleared targets. `colour` is a target, and where to merge its samples.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colour: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
    (depth, direction): (&wgpu::TextureView, DepthDirection),
    groups: &[&wgpu::BindGroup],
) -> wgpu::RenderPass<'a> {
    let attachment = colour.map(|(view, resolve_target)| {
        let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
    });
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Clear(direction.farthest()), store: wgpu::StoreOp::Store });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: attachment.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    });
    (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
    pass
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

//! Draws the meshes' depth as the sun sees it, for shadows, and from straight above, for ambient occlusion.

use super::DepthDirection;
use super::bindings::FrameBindings;
use super::frame::Frame;
use super::mesh_pass::MeshPass;
use super::mesh_pipelines::Stage;
use super::pipelines::{PipelineFactory, begin_cleared_pass};
use crate::gpu::resources::{bind_group, uniform};

/// One layer of the shadow map.
struct Layer {
    target: wgpu::TextureView,
    projection: wgpu::Buffer,
    group: Option<wgpu::BindGroup>,
}

pub(super) struct ShadowPass {
    layers: Vec<Layer>,
}

impl ShadowPass {
    pub fn new(pipelines: &PipelineFactory, bindings: &FrameBindings) -> Self {
        let layer = |base_array_layer| Layer {
            target: bindings.shadow_map.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            }),
            projection: uniform::<[f32; 16]>(&pipelines.device, "shadow projection"),
            group: None,
        };
        Self { layers: (0..bindings.shadow_map.texture().depth_or_array_layers()).map(layer).collect() }
    }

    /// Makes the bind groups, which must be done again when the joints' buffer is replaced.
    pub fn bind(&mut self, pipelines: &PipelineFactory, bindings: &FrameBindings) {
        for layer in &mut self.layers {
            let resources = [&layer.projection, &bindings.joints.buffer].map(wgpu::Buffer::as_entire_binding);
            layer.group = Some(bind_group(&pipelines.device, &pipelines.shadow_layout, &resources));
        }
    }

    pub fn prepare(&self, queue: &wgpu::Queue, frame: &Frame) {
        for (layer, projection) in self.layers.iter().zip(&frame.shadow_from_relative) {
            queue.write_buffer(&layer.projection, 0, bytemuck::bytes_of(projection));
        }
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, meshes: &MeshPass) {
        for layer in &self.layers {
            let mut pass = begin_cleared_pass(encoder, "shadows", None, &layer.target, DepthDirection::Reversed);
            pass.set_bind_group(0, layer.group.as_ref(), &[]);
            meshes.draw(&mut pass, Stage::Shadow);
        }
    }
}

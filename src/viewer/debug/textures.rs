//! The debug view of the ocean's textures.
//!
//! They hold signed floats in array layers, which egui cannot show. So one layer and mip level is scaled into colours
//! and drawn on a small texture that it can.

use crate::gpu::resources::buffer_of;
use glam::{UVec2, Vec3};

use crate::gpu::{Ocean, OceanMap};
use crate::window::{Overlay, begin_pass_over, create_render_target};
use crate::{Mode, Sea};

const PREVIEW_SIDE: u32 = 256;
const PREVIEW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// One standard deviation of a cascade's values moves a colour by this much from mid-grey.
const CONTRAST: f32 = 0.2;
/// The smallest standard deviation that is scaled by, so that an empty cascade divides nothing by zero.
const MIN_DEVIATION: f64 = 1e-6;

/// The uniform of `map_view.wgsl`. The colour is texel · gain + bias.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct PreviewUniform {
    gain: Vec3,
    layer: f32,
    bias: Vec3,
    mip_level: f32,
}

pub struct TextureInspector {
    map: OceanMap,
    layer: u32,
    mip_level: u32,
    pipeline: wgpu::RenderPipeline,
    preview: wgpu::TextureView,
    preview_id: egui::TextureId,
}

impl TextureInspector {
    pub fn new(device: &wgpu::Device, overlay: &mut Overlay) -> Self {
        let size = UVec2::splat(PREVIEW_SIDE);
        let preview = create_render_target(device, size, PREVIEW_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        let preview_id = overlay.renderer.register_native_texture(device, &preview, wgpu::FilterMode::Linear);
        Self {
            map: OceanMap::Displacement,
            layer: 0,
            mip_level: 0,
            pipeline: create_pipeline(device),
            preview,
            preview_id,
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, ocean: &Ocean) {
        ui.horizontal_wrapped(|ui| {
            for map in [OceanMap::Displacement, OceanMap::Normal, OceanMap::Jacobian, OceanMap::Foam] {
                ui.selectable_value(&mut self.map, map, format!("{map:?}"));
            }
        });
        let texture = ocean.texture(self.map);
        let layer_label = if self.map == OceanMap::Foam { "map" } else { "cascade" };
        ui.add(egui::Slider::new(&mut self.layer, 0..=texture.depth_or_array_layers() - 1).text(layer_label));
        ui.add(egui::Slider::new(&mut self.mip_level, 0..=texture.mip_level_count() - 1).text("mip level"));
        ui.image((self.preview_id, egui::Vec2::splat(PREVIEW_SIDE as f32)));
        ui.small(match self.map {
            OceanMap::Displacement => "Red, green and blue are x, y and z.",
            OceanMap::Normal => "Red and green are the slopes along x and z.",
            OceanMap::Jacobian => "Stretch along x and z, and shear.",
            _ => "Red is foam cover, and green is breaking.",
        });
    }

    /// Draws the chosen texture on the preview.
    pub fn record(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean, sea: &Sea) {
        let uniform = buffer_of(device, "map view", &[self.uniform(sea)], wgpu::BufferUsages::UNIFORM);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let map = ocean.texture(self.map).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&map) },
            ],
        });

        let mut pass = begin_pass_over(encoder, &self.preview);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        // One triangle covers the whole target.
        pass.draw(0..3, 0..1);
    }

    /// Scales each cascade by its own standard deviation, so that ripples show as clearly as swell.
    fn uniform(&self, sea: &Sea) -> PreviewUniform {
        let modes = sea.cascades().get(self.layer as usize).map_or(&[][..], |cascade| cascade.modes());
        let height_variance_m2: f64 = modes.iter().map(Mode::variance_m2).sum();
        let slope_variance: f64 =
            modes.iter().map(|mode| mode.variance_m2() * mode.wavevector_rad_m.length_squared()).sum();
        let gain_for = |variance: f64| CONTRAST / variance.sqrt().max(MIN_DEVIATION) as f32;
        let (height_gain, slope_gain) = (gain_for(height_variance_m2), gain_for(slope_variance));

        let (gain, bias) = match self.map {
            OceanMap::Displacement => (Vec3::splat(height_gain), Vec3::splat(0.5)),
            OceanMap::Normal => (Vec3::new(slope_gain, slope_gain, 0.0), Vec3::new(0.5, 0.5, 1.0)),
            OceanMap::Jacobian => (Vec3::splat(slope_gain), Vec3::splat(0.5)),
            _ => (Vec3::new(1.5, 1.0, 0.0), Vec3::new(0.0, 0.0, 0.15)),
        };
        PreviewUniform { gain, layer: self.layer as f32, bias, mip_level: self.mip_level as f32 }
    }
}

fn create_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/render/map_view.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("map view"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(PREVIEW_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

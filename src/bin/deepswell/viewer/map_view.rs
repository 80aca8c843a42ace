//! The debug view of the ocean's textures.

use deepswell::Mode;
use deepswell::glam::{UVec2, Vec3};
use deepswell::gpu::{Gpu, OceanMap};
use deepswell::wgpu::{self, util::DeviceExt};

use super::stage::Stage;
use crate::display::overlay::{Overlay, draw_over};

const SIDE: u32 = 256;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct MapView {
    map: OceanMap,
    layer: u32,
    level: u32,
    pipeline: wgpu::RenderPipeline,
    target: wgpu::TextureView,
    id: egui::TextureId,
}

impl MapView {
    pub fn new(Gpu { device, .. }: &Gpu, overlay: &mut Overlay) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../../../shaders/render/map_view.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("map view"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let target =
            super::screenshot::target(device, UVec2::splat(SIDE), FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        let id = overlay.renderer.register_native_texture(device, &target, wgpu::FilterMode::Linear);
        Self { map: OceanMap::Displacement, layer: 0, level: 0, pipeline, target, id }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, stage: &Stage) {
        ui.horizontal_wrapped(|ui| {
            for map in [OceanMap::Displacement, OceanMap::Normal, OceanMap::Jacobian, OceanMap::Foam] {
                ui.selectable_value(&mut self.map, map, format!("{map:?}"));
            }
        });
        let texture = stage.picture.ocean.texture(self.map);
        let layer = if self.map == OceanMap::Foam { "map" } else { "cascade" };
        ui.add(egui::Slider::new(&mut self.layer, 0..=texture.depth_or_array_layers() - 1).text(layer));
        ui.add(egui::Slider::new(&mut self.level, 0..=texture.mip_level_count() - 1).text("mip level"));
        ui.image((self.id, egui::Vec2::splat(SIDE as f32)));
        ui.small(match self.map {
            OceanMap::Displacement => "Red, green and blue are x, y and z.",
            OceanMap::Normal => "Red and green are the slopes along x and z.",
            OceanMap::Jacobian => "Stretch along x and z, and shear.",
            _ => "Red is foam cover, and green is breaking.",
        });
    }

    pub fn record(&self, Gpu { device, .. }: &Gpu, encoder: &mut wgpu::CommandEncoder, stage: &Stage) {
        let modes = stage.site.sea.cascades().get(self.layer as usize).map_or(&[][..], |cascade| cascade.modes());
        let fitted = |weight: fn(&Mode) -> f64| {
            0.2 / modes.iter().map(|mode| mode.variance_m2() * weight(mode)).sum::<f64>().sqrt().max(1e-6) as f32
        };
        let slope = fitted(|mode| mode.wavevector_rad_m.length_squared());
        let (gain, bias) = match self.map {
            OceanMap::Displacement => (Vec3::splat(fitted(|_| 1.0)), Vec3::splat(0.5)),
            OceanMap::Normal => (Vec3::new(slope, slope, 0.0), Vec3::new(0.5, 0.5, 1.0)),
            OceanMap::Jacobian => (Vec3::splat(slope), Vec3::splat(0.5)),
            _ => (Vec3::new(1.5, 1.0, 0.0), Vec3::new(0.0, 0.0, 0.15)),
        };
        let shown = [gain.extend(self.layer as f32), bias.extend(self.level as f32)];
        let (contents, usage) = (bytemuck::bytes_of(&shown), wgpu::BufferUsages::UNIFORM);
        let shown = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let map = stage
            .picture
            .ocean
            .texture(self.map)
            .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let entries = &[
            wgpu::BindGroupEntry { binding: 0, resource: shown.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&map) },
        ];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries,
        });

        let mut pass = draw_over(encoder, &self.target);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

//! Bakes the sky into a map when it changes, and draws it.

use super::canvas::Stages;
use crate::Sky;
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Dispatch, Kernel, record, wgsl};

pub(super) struct SkyPass {
    pub settings: Sky,
    pub map: Mipmapped,
    is_baked: bool,
    bake: Dispatch,
    pipeline: wgpu::RenderPipeline,
}

impl SkyPass {
    pub fn new(stages: &Stages, mipmapper: &Mipmapper, frame: &wgpu::Buffer) -> Self {
        let (device, width) = (stages.device, stages.quality.sky_map_width());
        let map = mipmapper.texture(device, "sky", [width, width / 4, 1]);
        let model = wgsl!("render/frame", "render/noise", "render/atmosphere");
        let bake = Kernel::new(device, "sky", &format!("{model}{}", wgsl!("render/bake_sky")));
        let resources = [frame.as_entire_binding(), wgpu::BindingResource::TextureView(&map.top)];
        let sharp = stages.quality.has_sharp_clouds();
        let source = format!("const SHARP_CLOUDS = {sharp};\n{model}{}", wgsl!("render/lighting", "render/sky"));
        Self {
            settings: Sky::default(),
            is_baked: false,
            bake: bake.dispatch(device, &resources, [width / 8, width / 32, 1]),
            pipeline: stages.pipeline("sky", &source, &[]),
            map,
        }
    }

    pub fn set(&mut self, settings: Sky) {
        self.is_baked &= settings == self.settings;
        self.settings = settings;
    }

    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if !std::mem::replace(&mut self.is_baked, true) {
            record(encoder, "sky", [&self.bake].into_iter().chain(&self.map.shrink));
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
    }
}

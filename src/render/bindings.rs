//! The resources that several passes share, and the group in which every drawing stage finds them.

use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};

use super::Quality;
use super::frame::Frame;
use super::ground::Ground;
use super::pipelines::{DEPTH, Pipelines};
use super::textures::{attachment, volume};
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Slot, bind_group, buffer, sampler, texture_bytes, uniform};

pub(super) const PATTERN_SIZE: u32 = 512;
pub(super) const BILLOW_SIZE: u32 = 64;
pub(super) const SLOTS: [Slot; 13] = {
    use Slot::{Comparison, DepthMap, Input, Map, Sampler, Uniform, Volume};
    [Uniform, Sampler, Map, Map, Volume, Uniform, DepthMap, Comparison, Input, Map, Map, Map, Map]
};

#[derive(Clone)]
pub(super) struct Bindings {
    pub frame: wgpu::Buffer,
    pub trilinear: wgpu::Sampler,
    pub patterns: Mipmapped,
    pub billows: wgpu::TextureView,
    pub sky: Mipmapped,
    pub lens: wgpu::Buffer,
    pub shadows: wgpu::TextureView,
    comparison: wgpu::Sampler,
}

impl Bindings {
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, quality: Quality) -> Self {
        let (width, linear) = (quality.sky_map_width(), wgpu::FilterMode::Linear);
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            frame: uniform::<Frame>(device, "frame"),
            trilinear: sampler(device),
            patterns: mipmapper.texture(device, "patterns", [PATTERN_SIZE, PATTERN_SIZE, 1]),
            billows: volume(device, BILLOW_SIZE),
            sky: mipmapper.texture(device, "sky", [width, width / 4, 1]),
            lens: buffer(device, "lens", 48, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM),
            shadows: attachment(device, DEPTH, UVec2::splat(quality.shadow_size()), 1),
            comparison: device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
        }
    }

    pub fn group(
        &self,
        pipelines: &Pipelines,
        panorama: &wgpu::TextureView,
        outlines: &wgpu::Buffer,
        wake: &wgpu::TextureView,
        ground: &Ground,
    ) -> wgpu::BindGroup {
        let resources = [
            self.frame.as_entire_binding(),
            Sampler(&self.trilinear),
            TextureView(&self.patterns.whole),
            TextureView(panorama),
            TextureView(&self.billows),
            self.lens.as_entire_binding(),
            TextureView(&self.shadows),
            Sampler(&self.comparison),
            outlines.as_entire_binding(),
            TextureView(wake),
            TextureView(&self.sky.whole),
            TextureView(&ground.map.whole),
            TextureView(&ground.shade),
        ];
        bind_group(&pipelines.device, &pipelines.frame_layout, &resources)
    }

    pub fn bytes(&self) -> u64 {
        [&self.patterns.texture, self.billows.texture(), &self.sky.texture, self.shadows.texture()]
            .map(texture_bytes)
            .iter()
            .sum()
    }
}

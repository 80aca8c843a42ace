//! The resources that several passes share, and bind group 0, in which every drawing shader finds them.
//!
//! Group 1 is always the ocean's, and group 2 belongs to the pipeline that is drawing.

use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};

use super::Quality;
use super::frame::Frame;
use super::pipelines::{DEPTH_FORMAT, InstanceBuffer, PipelineFactory};
use super::textures;
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Slot, bind_group, buffer, sampler, texture_bytes, uniform};

/// The sides (texels) of the tiling noise textures: the 2D patterns, and the 3D noise for clouds.
pub(super) const PATTERN_MAP_SIZE: u32 = 512;
pub(super) const CLOUD_NOISE_SIZE: u32 = 64;
/// The size of `Metering` in `render/frame.wgsl`, which only shaders read and write.
const METERING_BYTES: u64 = 48;

/// The layout of bind group 0, with each binding's number and its name in WGSL.
pub(super) const FRAME_LAYOUT: [Slot; 14] = [
    Slot::Uniform,    // 0: frame
    Slot::Sampler,    // 1: trilinear
    Slot::Map,        // 2: pattern_map
    Slot::Map,        // 3: panorama_map
    Slot::Volume,     // 4: cloud_noise_map
    Slot::Uniform,    // 5: metering
    Slot::DepthMap,   // 6: shadow_map
    Slot::Comparison, // 7: shadow_sampler
    Slot::Input,      // 8: hull_masks
    Slot::Map,        // 9: wake_map
    Slot::Map,        // 10: sky_map
    Slot::Map,        // 11: terrain_map
    Slot::Map,        // 12: terrain_shadow_map
    Slot::Input,      // 13: joints
];
/// The number of the hull masks' binding in that layout.
pub(super) const HULL_MASK_BINDING: u32 = 8;
/// The number of the joints' binding there, and in the shadow pipelines' layout.
pub(super) const JOINT_BINDING: u32 = 13;
pub(super) const SHADOW_JOINT_BINDING: u32 = 1;

/// The shared resources that last as long as the renderer.
pub(super) struct FrameBindings {
    /// The [`Frame`] uniform.
    pub frame: wgpu::Buffer,
    pub trilinear: wgpu::Sampler,
    pub pattern_map: Mipmapped,
    pub cloud_noise_map: wgpu::TextureView,
    /// The sky as an environment map, for reflections and ambient light.
    pub sky_map: Mipmapped,
    /// What `render/metering.wgsl` measures for each frame.
    pub metering: wgpu::Buffer,
    /// Its second layer, if it has one, is the view from above for ambient occlusion.
    pub shadow_map: wgpu::TextureView,
    pub joints: InstanceBuffer,
    shadow_sampler: wgpu::Sampler,
}

/// The shared resources that belong to one pass or another, and that may be replaced as the scene changes.
pub(super) struct SceneBindings<'a> {
    pub panorama_map: &'a wgpu::TextureView,
    pub hull_masks: &'a wgpu::Buffer,
    pub wake_map: &'a wgpu::TextureView,
    pub terrain_map: &'a wgpu::TextureView,
    pub terrain_shadow_map: &'a wgpu::TextureView,
}

impl FrameBindings {
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, quality: Quality) -> Self {
        // The sky map spans a whole turn across, and a quarter of a turn from the horizon to the zenith.
        let sky_width = quality.sky_map_width();
        let mut shadow_map = textures::descriptor(
            DEPTH_FORMAT,
            UVec2::splat(quality.shadow_map_size()),
            wgpu::TextureUsages::RENDER_ATTACHMENT,
        );
        shadow_map.size.depth_or_array_layers = if quality.occlusion_taps() > 0 { 2 } else { 1 };
        let metering_usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        Self {
            frame: uniform::<Frame>(device, "frame"),
            trilinear: sampler(device),
            pattern_map: mipmapper.texture(device, "patterns", [PATTERN_MAP_SIZE, PATTERN_MAP_SIZE, 1]),
            cloud_noise_map: textures::volume(device, CLOUD_NOISE_SIZE),
            sky_map: mipmapper.texture(device, "sky", [sky_width, sky_width / 4, 1]),
            metering: buffer(device, "metering", METERING_BYTES, metering_usage),
            shadow_map: view(&device.create_texture(&shadow_map), 0, None),
            joints: InstanceBuffer::new(device),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                // The shadow map has reversed depth.
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// Makes bind group 0, in the order of [`FRAME_LAYOUT`].
    pub fn bind_group(&self, pipelines: &PipelineFactory, scene: &SceneBindings) -> wgpu::BindGroup {
        let resources = [
            self.frame.as_entire_binding(),
            Sampler(&self.trilinear),
            TextureView(&self.pattern_map.whole),
            TextureView(scene.panorama_map),
            TextureView(&self.cloud_noise_map),
            self.metering.as_entire_binding(),
            TextureView(&self.shadow_map),
            Sampler(&self.shadow_sampler),
            scene.hull_masks.as_entire_binding(),
            TextureView(scene.wake_map),
            TextureView(&self.sky_map.whole),
            TextureView(scene.terrain_map),
            TextureView(scene.terrain_shadow_map),
            self.joints.buffer.as_entire_binding(),
        ];
        bind_group(&pipelines.device, &pipelines.frame_layout, &resources)
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(&self.pattern_map.texture)
            + texture_bytes(self.cloud_noise_map.texture())
            + texture_bytes(&self.sky_map.texture)
            + texture_bytes(self.shadow_map.texture())
    }
}

#[test]
fn the_metering_buffer_fits_its_wgsl_struct() {
    let (bytes, _) = crate::gpu::twins::wgsl_layout(crate::gpu::resources::wgsl!("render/frame"), "Metering");
    assert_eq!(bytes as u64, METERING_BYTES);
}

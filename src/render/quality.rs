//! The quality presets, and the resolution that each gives to each part of the picture.

use crate::gpu::OceanSettings;

/// The most pixels that a software adapter draws at low quality. The picture is scaled up to fit a larger target.
const MAX_SOFTWARE_PIXELS: u32 = 640 * 360;

/// A graphics quality preset. The waves are the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For weak GPUs: a coarse mesh and one sample a pixel. A software adapter draws at most 640 × 360 pixels' worth.
    Low,
    /// For integrated GPUs: four samples a pixel, a sea that is shaded once a pixel, and clouds that come from the
    /// baked sky map.
    Medium,
    /// For discrete GPUs: a fine mesh, four samples a pixel, and clouds that are ray-marched for each pixel.
    #[default]
    High,
}

impl Quality {
    /// Chooses the level that suits a kind of adapter.
    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::Cpu => Self::Low,
            wgpu::DeviceType::DiscreteGpu => Self::High,
            _ => Self::Medium,
        }
    }

    /// Settings for an [`Ocean`](crate::gpu::Ocean) whose cost matches this level.
    pub fn ocean_settings(self) -> OceanSettings {
        OceanSettings {
            size: self.choose(128, 256, 256),
            foam_size: self.choose(128, 256, 512),
            anisotropy: self.choose(2, 4, 8),
            ..OceanSettings::default()
        }
    }

    /// The quads along the side of one patch of the sea's mesh.
    pub(super) fn patch_quads(self) -> u32 {
        self.choose(8, 16, 32)
    }

    /// The samples in each pixel, for multisample anti-aliasing.
    pub(super) fn samples(self) -> u32 {
        self.choose(1, 4, 4)
    }

    /// Whether the sea is shaded once a pixel, through a G-buffer. Low quality's mesh is too coarse to gain from that, and
    /// high quality keeps the smoother distance that shading every triangle gives.
    pub(super) fn defers_sea_shading(self) -> bool {
        self.choose(false, true, false)
    }

    pub(super) fn max_pixels(self, device: &wgpu::Device) -> u32 {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        if self == Self::Low && is_software { MAX_SOFTWARE_PIXELS } else { u32::MAX }
    }

    /// Whether the visible sky is ray-marched for each pixel, instead of being read from the sky map.
    pub(super) fn has_per_pixel_clouds(self) -> bool {
        self.choose(false, false, true)
    }

    /// High quality needs a smaller map than medium, since it uses the map only for reflections and lighting.
    pub(super) fn sky_map_width(self) -> u32 {
        self.choose(1024, 2048, 1024)
    }

    /// The most steps that a ray takes through the clouds.
    pub(super) fn cloud_steps(self) -> u32 {
        self.choose(64, 96, 96)
    }

    pub(super) fn shadow_map_size(self) -> u32 {
        self.choose(512, 1024, 2048)
    }

    /// A material's textures are scaled down to this side.
    pub(super) fn max_material_side(self) -> u32 {
        self.choose(1024, 2048, 4096)
    }

    /// A software adapter filters very slowly, and so does without.
    pub(super) fn material_anisotropy(self, device: &wgpu::Device) -> u16 {
        if device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { self.choose(1, 4, 8) }
    }

    /// The points round each pixel of a mesh at which ambient occlusion is looked for.
    pub(super) fn occlusion_taps(self) -> u32 {
        self.choose(0, 8, 20)
    }

    pub(super) fn wake_map_size(self) -> u32 {
        self.choose(128, 256, 512)
    }

    /// The texel of the finest level of the wakes' clipmap.
    pub(super) fn wake_texel_m(self) -> f64 {
        self.choose(0.4, 0.25, 0.16)
    }

    pub(super) fn rain_drops(self) -> u32 {
        self.choose(8000, 40_000, 80_000)
    }

    /// The spray particles that breaking crests can have in the air at once.
    pub(super) fn crest_particles(self) -> u32 {
        self.choose(1024, 4096, 16_384)
    }

    /// The side of the largest texture whose size does not follow the picture's.
    pub(super) fn longest_texture_side(self) -> u32 {
        self.sky_map_width().max(self.shadow_map_size())
    }

    fn choose<T>(self, low: T, medium: T, high: T) -> T {
        match self {
            Self::Low => low,
            Self::Medium => medium,
            Self::High => high,
        }
    }
}

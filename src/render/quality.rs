//! What each level of quality spends.

use crate::gpu::OceanSettings;

/// How much a picture may cost. The waves are the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For weak GPUs: a coarse mesh and one sample a pixel. A software adapter draws at most 640 × 360 pixels' worth.
    Low,
    /// For integrated GPUs.
    Medium,
    /// A fine mesh, four samples a pixel, and sharp clouds.
    #[default]
    High,
}

impl Quality {
    /// The level that suits a kind of adapter.
    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::Cpu => Self::Low,
            wgpu::DeviceType::DiscreteGpu => Self::High,
            _ => Self::Medium,
        }
    }

    /// Ocean settings of a cost to match.
    pub fn ocean_settings(self) -> OceanSettings {
        let (size, foam_size, anisotropy) = self.pick([(128, 128, 2), (256, 256, 4), (256, 512, 8)]);
        OceanSettings { size, foam_size, anisotropy, ..OceanSettings::default() }
    }

    /// Quads along a patch of the surface's grid.
    pub(super) fn patch_quads(self) -> u32 {
        self.pick([8, 16, 32])
    }

    pub(super) fn samples(self) -> u32 {
        self.pick([1, 4, 4])
    }

    pub(super) fn most_pixels(self, device: &wgpu::Device) -> u32 {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        if self == Self::Low && is_software { 640 * 360 } else { u32::MAX }
    }

    pub(super) fn has_sharp_clouds(self) -> bool {
        self.pick([false, false, true])
    }

    pub(super) fn sky_map_width(self) -> u32 {
        self.pick([1024, 2048, 1024])
    }

    /// The most steps that a ray takes through the clouds.
    pub(super) fn cloud_steps(self) -> u32 {
        self.pick([64, 96, 96])
    }

    pub(super) fn shadow_size(self) -> u32 {
        self.pick([512, 1024, 2048])
    }

    pub(super) fn wake_size(self) -> u32 {
        self.pick([128, 256, 512])
    }

    pub(super) fn crest_puffs(self) -> u32 {
        self.pick([1024, 4096, 16_384])
    }

    fn pick<T: Copy>(self, by_level: [T; 3]) -> T {
        by_level[self as usize]
    }
}

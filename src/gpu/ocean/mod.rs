//! The sea as textures.

mod fixed;
mod foam;
mod harmonics;
mod sampling;
mod shelter;
mod waves;

use glam::DVec2;

pub(crate) use fixed::anchored;
use foam::Foam;
use sampling::Sampling;
pub(crate) use sampling::sampling_kernel;
use waves::{WaveKernels, Waves};

use super::FftKernel;
use super::mipmap::Mipmapper;
use super::resources::{check_limit, check_size, record, texture_bytes, wgsl};
use crate::error::{check, check_position, check_time};
use crate::sea::{Shares, Weather};
use crate::{Result, Sea};

/// How finely an [`Ocean`] samples its sea. None of this changes the waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OceanSettings {
    /// The side of each cascade's maps: a power of two from 128 to 1024, and 256 by default. A larger size gives
    /// smoother normals and adds ripples shorter than 10 cm.
    pub size: u32,
    /// The FFT that fills them.
    pub kernel: FftKernel,
    /// The side of the foam maps: a power of two from 64 to 2048, and 512 by default. Foam lingers within twice this
    /// many metres of the focus.
    pub foam_size: u32,
    /// The most taps that a normal seen at a grazing angle may take, from 1 to 16. The default is 4.
    pub anisotropy: u16,
}

impl Default for OceanSettings {
    fn default() -> Self {
        Self { size: 256, kernel: FftKernel::default(), foam_size: 512, anisotropy: 4 }
    }
}

impl OceanSettings {
    /// The same settings with another FFT size.
    #[must_use]
    pub fn with_size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// The same settings with another FFT kernel.
    #[must_use]
    pub fn with_kernel(self, kernel: FftKernel) -> Self {
        Self { kernel, ..self }
    }

    fn check(&self, limits: &wgpu::Limits) -> Result<()> {
        check_size("the ocean's FFT size", self.size, 128..=1024)?;
        check_size("the foam's size", self.foam_size, 64..=2048)?;
        check("anisotropy", self.anisotropy.into(), 1.0..=16.0)?;
        // The tallest texture has a row for each of the last cascade's bins, and under 100 for each other cascade.
        let side = self.foam_size.max(self.size).max(self.size * 3 / 4 + 700);
        check_limit(self.size, "texels along a texture", side.into(), limits.max_texture_dimension_2d.into())
    }
}

/// One of an [`Ocean`]'s textures. Each is a mip-mapped `Rgba16Float` array.
///
/// The first three have a layer for each of the [`Sea::cascades`], and add up over the layers. Their texture
/// coordinates are the undisplaced position along the tile's two axes, over its length. Their vectors are in world
/// axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OceanMap {
    /// x, y and z (m), as the coefficients of a cubic B-spline; and then what half precision rounded off y.
    Displacement,
    /// The slopes ∂y/∂x and ∂y/∂z, then their squares. Unlike unit normals they can be added and averaged, and a mip
    /// level keeps the variance of what it averages away.
    Normal,
    /// The sideways displacement's ∂x/∂x, ∂z/∂z and ∂x/∂z, then the Jacobian of this cascade alone.
    Jacobian,
    /// Foam cover, breaking, and the Jacobian of the summed cascades. Its three layers have texels of 0.25, 1 and 4 m
    /// around the focus, and wrap round.
    Foam,
}

/// A sea's displacement, normal and foam textures, kept up to date on the GPU.
///
/// Updates write to buffers through the queue, so submit each one before recording the next.
///
/// ```
/// use deepswell::gpu::{Ocean, OceanSettings};
/// use deepswell::{Sea, glam::DVec2, wgpu};
///
/// fn run(device: &wgpu::Device, queue: &wgpu::Queue, sea: &Sea) -> deepswell::Result<()> {
///     let mut ocean = Ocean::new(device, queue, sea, OceanSettings::default())?;
///     for frame in 0..600 {
///         let mut encoder = device.create_command_encoder(&Default::default());
///         ocean.update(&mut encoder, f64::from(frame) / 60.0, DVec2::ZERO)?;
///         // Draw here, with `ocean.bind_group()` and the functions of `Ocean::wgsl`.
///         queue.submit([encoder.finish()]);
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Ocean {
    device: wgpu::Device,
    queue: wgpu::Queue,
    settings: OceanSettings,
    time_s: f64,
    weather: Weather,
    /// The mix of the weather's stages that has been uploaded.
    shares: Shares,
    pub(crate) gravity_m_s2: f64,
    pub(crate) current_m_s: DVec2,
    mipmapper: Mipmapper,
    kernels: WaveKernels,
    waves: Waves,
    foam: Foam,
    sampling: Sampling,
}

impl Ocean {
    /// Compiles the passes and uploads the sea. The textures are flat until the first update.
    ///
    /// # Errors
    /// If a setting is out of range, or too large for the device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, sea: &Sea, settings: OceanSettings) -> Result<Self> {
        settings.check(&device.limits())?;
        let mipmapper = Mipmapper::new(device);
        let kernels = WaveKernels::new(device, settings)?;
        let cascades = sea.cascades_with_ripples(harmonics::last_bin(settings.size));
        let waves = Waves::new(device, queue, &kernels, &mipmapper, &cascades, sea.chop());
        let foam = Foam::new(device, &mipmapper, settings.foam_size);
        let sampling = Sampling::new(device, queue, settings, sea, &cascades, &waves, &foam);
        let mut ocean = Self {
            device: device.clone(),
            queue: queue.clone(),
            settings,
            time_s: 0.0,
            weather: sea.weather.clone(),
            shares: Shares::default(),
            gravity_m_s2: sea.settings().gravity_m_s2,
            current_m_s: sea.settings().current_m_s,
            mipmapper,
            kernels,
            waves,
            foam,
            sampling,
        };
        ocean.follow_the_weather();
        Ok(ocean)
    }

    /// Changes to another sea, keeping the foam. The textures and the bind group are new, and flat until the next
    /// update.
    pub fn set_sea(&mut self, sea: &Sea) {
        (self.weather, self.shares) = (sea.weather.clone(), Shares::default());
        self.gravity_m_s2 = sea.settings().gravity_m_s2;
        self.current_m_s = sea.settings().current_m_s;
        let (device, queue) = (&self.device, &self.queue);
        let cascades = sea.cascades_with_ripples(harmonics::last_bin(self.settings.size));
        self.waves = Waves::new(device, queue, &self.kernels, &self.mipmapper, &cascades, sea.chop());
        self.sampling = Sampling::new(device, queue, self.settings, sea, &cascades, &self.waves, &self.foam);
        self.follow_the_weather();
    }

    fn follow_the_weather(&mut self) {
        let shares = self.weather.shares(self.time_s);
        if std::mem::replace(&mut self.shares, shares) != shares {
            self.waves.harmonics.mix(&self.queue, &shares, self.weather.chop(&shares));
            self.sampling.mix(&self.weather, &shares);
            self.sampling.follow(&self.queue, &self.foam);
        }
    }

    /// For the renderer's foam and spray.
    #[cfg(feature = "render")]
    pub(crate) fn climate(&self) -> crate::sea::Climate {
        self.weather.climate(&self.shares)
    }

    /// Brings every texture to `time_s`, with foam around `focus_m`: the camera's world (x, z).
    ///
    /// # Errors
    /// If the time or the focus is NaN or out of range.
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, time_s: f64, focus_m: DVec2) -> Result<()> {
        self.update_waves(encoder, time_s)?;
        self.update_foam(encoder, focus_m)?;
        self.update_mips(encoder);
        Ok(())
    }

    /// The first step of [`update`](Self::update), and all that a [`HeightReadback`](super::HeightReadback) needs:
    /// evolves the spectrum, transforms it, and writes the top level of the displacement, normal and Jacobian maps.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn update_waves(&mut self, encoder: &mut wgpu::CommandEncoder, time_s: f64) -> Result<()> {
        check_time(time_s)?;
        self.time_s = time_s;
        self.follow_the_weather();
        self.waves.update(&self.queue, encoder, time_s);
        Ok(())
    }

    /// The second step of [`update`](Self::update): ages the foam to the waves' time. Foam starts afresh if time has
    /// gone backward.
    ///
    /// # Errors
    /// If the focus is NaN or more than a million kilometres out.
    pub fn update_foam(&mut self, encoder: &mut wgpu::CommandEncoder, focus_m: DVec2) -> Result<()> {
        check_position("the focus (m)", &focus_m.to_array())?;
        self.foam.advance(&self.queue, self.time_s, focus_m, self.current_m_s);
        self.sampling.follow(&self.queue, &self.foam);
        self.foam.step.record_sampling(encoder, "ocean foam", &self.sampling.group_without_foam);
        Ok(())
    }

    /// The last step of [`update`](Self::update): fills every texture's smaller levels.
    pub fn update_mips(&mut self, encoder: &mut wgpu::CommandEncoder) {
        record(encoder, "ocean mips", self.waves.maps.iter().chain([&self.foam.map]).flat_map(|map| &map.shrink));
    }

    /// The time (s) of the last update.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> OceanSettings {
        self.settings
    }

    /// One of the textures.
    pub fn texture(&self, map: OceanMap) -> &wgpu::Texture {
        let [displacement, normal, jacobian] = &self.waves.maps;
        match map {
            OceanMap::Displacement => &displacement.texture,
            OceanMap::Normal => &normal.texture,
            OceanMap::Jacobian => &jacobian.texture,
            OceanMap::Foam => &self.foam.map.texture,
        }
    }

    /// How far (m) the waves can move the surface, up or sideways: the margin to leave when culling a mesh.
    pub fn wave_reach_m(&self) -> f64 {
        self.sampling.wave_reach_m
    }

    /// The GPU memory (bytes) in all its textures and buffers.
    pub fn memory_bytes(&self) -> u64 {
        self.waves.bytes + self.foam.bytes() + texture_bytes(self.sampling.shelters.view.texture())
    }

    /// WGSL for a shader to include, which declares the bindings as group `group`, and `ocean_displacement`,
    /// `ocean_source`, `ocean_height`, `ocean_surface`, `ocean_foam` and `ocean_shelter`.
    pub fn wgsl(group: u32) -> String {
        format!("const OCEAN_GROUP = {group};\n{}", wgsl!("ocean/sample", "ocean/shelter"))
    }

    /// The layout of that group, for every shader stage. It is the same for every ocean.
    pub fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        sampling::layout(device)
    }

    /// What to bind as that group.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.sampling.group
    }
}

//! Tessendorf's FFT ocean on the GPU: a sea's displacement, normal, Jacobian and foam textures.
//!
//! Each frame, compute passes evolve the sea's harmonics to the present time, run inverse FFTs, age the foam and build
//! mip levels. Any shader can then read the result through the WGSL functions of [`Ocean::wgsl`]. Those functions are a
//! twin of `water/`, with the same layers, the same B-spline and the same inversion, so what is drawn is what floats.
//!
//! | File | Its job | In `shaders/ocean/` |
//! |---|---|---|
//! | `harmonics` | Uploads the spectrum and the time | `bands`, `spectrum` |
//! | `wave_maps` | Runs the FFTs | `fused_columns`, `fused_rows`; `evolve`, `assemble`; `write_maps` |
//! | `foam` | Keeps the foam round the camera | `foam` |
//! | `shelter` | Uploads the shelter | `shelter` |
//! | `memory` | Uploads the surf and the flow map | `grid`, `surf_trains`, `surf` |
//! | `wakes` | Packs the wakes and rings | `wake`, `wake_foam` |
//! | `sampling` | Makes the bind group that shaders read | `bindings`, `spectral`, `layers`, `sample` |
//! | `fixed_point` | Keeps precision far from the origin and from time zero | |

mod fixed_point;
mod foam;
mod harmonics;
mod memory;
mod sampling;
mod settings;
mod shelter;
mod wakes;
mod wave_maps;

use glam::DVec2;

pub(crate) use fixed_point::anchored;
use foam::FoamMaps;
use sampling::SamplingBindings;
pub(crate) use sampling::{ShaderParts, sampling_kernel};
pub use settings::OceanSettings;
use wakes::Wakes;
use wave_maps::{WaveKernels, WaveMaps};

use super::limits;
use super::loss::check_not_lost;
use super::mipmap::{Mipmapped, Mipmapper, fill_levels};
use super::resources::{Dispatch, compute_pass, record, wgsl};
use crate::error::{check_position, check_time};
use crate::sea::{Shares, Weather};
use crate::{Result, Sea, Water};

/// One of an [`Ocean`]'s textures. Each is a mip-mapped `Rgba16Float` array.
///
/// The first three have an array layer for each of the [`Sea::cascades`], and their layers add up. Their texture
/// coordinates are the rest position along the tile's two axes, over the tile's length. Their vectors are in world
/// axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OceanMap {
    /// The displacement (m) along x, y and z, as the coefficients of a cubic B-spline. The fourth channel is what half
    /// precision rounded off y.
    Displacement,
    /// The slopes ∂y/∂x and ∂y/∂z, and then their squares. Unlike unit normals they can be added and averaged, and a
    /// mip level keeps the variance of what it averages away.
    #[doc(alias = "slope map")]
    Normal,
    /// The horizontal displacement's ∂x/∂x, ∂z/∂z and ∂x/∂z, and then the Jacobian of this cascade alone.
    Jacobian,
    /// The foam's cover, how hard the water is breaking, and the Jacobian of the summed cascades. Its three layers are
    /// a clipmap round the focus, with texels of 0.25, 1 and 4 m, and they wrap round.
    #[doc(alias = "whitecaps")]
    Foam,
}

/// An FFT ocean on the GPU, which keeps a sea's displacement, normal and foam textures up to date.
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
#[doc(alias = "Tessendorf", alias = "FFT ocean")]
pub struct Ocean {
    device: wgpu::Device,
    queue: wgpu::Queue,
    settings: OceanSettings,
    time_s: f64,
    weather: Weather,
    /// The mix of the weather's stages that has been uploaded. The empty default means that none has.
    shares: Shares,
    pub(crate) gravity_m_s2: f64,
    pub(crate) current_m_s: DVec2,
    mipmapper: Mipmapper,
    kernels: WaveKernels,
    waves: WaveMaps,
    foam: FoamMaps,
    wakes: Wakes,
    sampling: SamplingBindings,
}

impl Ocean {
    /// Compiles the passes and uploads the sea. The textures are flat until the first update.
    ///
    /// # Errors
    /// If a setting is out of range, or the device is lost or has too low a limit.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, sea: &Sea, settings: OceanSettings) -> Result<Self> {
        settings.check(&device.limits())?;
        check_not_lost(device)?;
        limits::check_ocean(&device.limits(), settings.kernel)?;
        let mipmapper = Mipmapper::new(device);
        let kernels = WaveKernels::new(device, settings)?;
        let cascades = sea.cascades_with_ripples(settings.last_bin());
        let waves = WaveMaps::new(device, queue, &kernels, &mipmapper, &cascades, sea.chop());
        let foam = FoamMaps::new(device, &mipmapper, settings.foam_size, has_maps(sea));
        let sampling = SamplingBindings::new(device, queue, settings, sea, &cascades, &waves, &foam);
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
            wakes: Wakes::default(),
            sampling,
        };
        ocean.upload_weather();
        check_not_lost(device)?;
        Ok(ocean)
    }

    /// Changes to another sea, keeping the foam. The textures and the bind group are new, and flat until the next
    /// update. If the device is lost this does nothing, and that update gives the error.
    pub fn set_sea(&mut self, sea: &Sea) {
        if check_not_lost(&self.device).is_err() {
            return;
        }
        self.weather = sea.weather.clone();
        self.shares = Shares::default();
        self.gravity_m_s2 = sea.settings().gravity_m_s2;
        self.current_m_s = sea.settings().current_m_s;
        let (device, queue) = (&self.device, &self.queue);
        self.foam.specialise(device, has_maps(sea));
        let cascades = sea.cascades_with_ripples(self.settings.last_bin());
        self.waves = WaveMaps::new(device, queue, &self.kernels, &self.mipmapper, &cascades, sea.chop());
        self.sampling = SamplingBindings::new(device, queue, self.settings, sea, &cascades, &self.waves, &self.foam);
        self.upload_weather();
    }

    /// Takes the wakes and rings of a water, which the next update adds to the surface. Call it on every frame.
    ///
    /// Of more than 48 wakes or 96 rings, it takes those that look largest from `focus_m`.
    pub fn set_wakes(&mut self, water: &Water, focus_m: DVec2) {
        self.wakes.set(water.wake_field(), focus_m);
    }

    /// Uploads the weather of the present time, if it has changed.
    fn upload_weather(&mut self) {
        let shares = self.weather.shares(self.time_s);
        if shares != self.shares {
            self.shares = shares;
            self.waves.harmonics.set_weather(&self.queue, &shares, self.weather.chop(&shares));
            self.sampling.set_weather(&self.weather, &shares);
            self.sampling.upload(&self.queue, &self.foam);
        }
    }

    /// The wind and the wave energy at the present time, for the renderer's foam and spray.
    #[cfg(feature = "render")]
    pub(crate) fn climate(&self) -> crate::sea::Climate {
        self.weather.climate(&self.shares)
    }

    /// The strongest wind (m/s) that its weather ever has.
    #[cfg(feature = "render")]
    pub(crate) fn strongest_wind_m_s(&self) -> f64 {
        self.weather.stages().map(|stage| self.weather.climate(&Shares::only(stage)).wind_m_s).fold(0.0, f64::max)
    }

    /// Records one compute pass that brings every texture to `time_s`. Foam is kept round `focus_m`, which is usually
    /// the camera's world (x, z).
    ///
    /// # Errors
    /// If the time or the focus is NaN or out of range, or the device is lost.
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, time_s: f64, focus_m: DVec2) -> Result<()> {
        self.upload_time(time_s)?;
        self.upload_foam_step(focus_m)?;
        let mut pass = compute_pass(encoder, "ocean");
        pass.set_bind_group(1, &self.sampling.groups.without_foam, &[]);
        for dispatch in self.update_dispatches() {
            dispatch.record(&mut pass);
        }
        Ok(())
    }

    /// Evolves the spectrum, transforms it, and writes the top level of the displacement, normal and Jacobian maps.
    ///
    /// This is the first step of [`update`](Self::update), and all that a [`HeightReadback`](super::HeightReadback)
    /// needs.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero, or the device is lost.
    pub fn update_waves(&mut self, encoder: &mut wgpu::CommandEncoder, time_s: f64) -> Result<()> {
        self.upload_time(time_s)?;
        self.sampling.upload(&self.queue, &self.foam);
        record(encoder, "ocean waves", &self.waves.dispatches);
        Ok(())
    }

    /// Ages the foam to the waves' time. The foam starts afresh if time has gone backward.
    ///
    /// This is the second step of [`update`](Self::update).
    ///
    /// # Errors
    /// If the focus is NaN or more than a million kilometres out.
    pub fn update_foam(&mut self, encoder: &mut wgpu::CommandEncoder, focus_m: DVec2) -> Result<()> {
        self.upload_foam_step(focus_m)?;
        self.foam.dispatch.record_sampling(encoder, "ocean foam", &self.sampling.groups.without_foam);
        Ok(())
    }

    /// Fills every texture's smaller mip levels.
    ///
    /// This is the last step of [`update`](Self::update).
    pub fn update_mips(&mut self, encoder: &mut wgpu::CommandEncoder) {
        fill_levels(encoder, "ocean mips", self.maps());
    }

    fn upload_time(&mut self, time_s: f64) -> Result<()> {
        check_time(time_s)?;
        self.time_s = time_s;
        self.upload_weather();
        self.waves.harmonics.set_time(&self.queue, time_s)?;
        self.sampling.set_time(&self.device, &self.queue, &self.weather, time_s, &self.waves, &self.foam)?;
        self.sampling.set_wakes(&self.queue, &mut self.wakes, time_s);
        Ok(())
    }

    fn upload_foam_step(&mut self, focus_m: DVec2) -> Result<()> {
        check_position("the focus (m)", &focus_m.to_array())?;
        self.foam.advance(self.time_s, focus_m, self.current_m_s, self.sampling.flow_map.is_some());
        self.sampling.upload(&self.queue, &self.foam);
        Ok(())
    }

    fn update_dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        let mips = self.maps().into_iter().flat_map(|map| &map.shrink);
        self.waves.dispatches.iter().chain([&self.foam.dispatch]).chain(mips)
    }

    fn maps(&self) -> [&Mipmapped; 4] {
        [&self.waves.displacement, &self.waves.normal, &self.waves.jacobian, &self.foam.map]
    }

    /// The time (s) of the last update.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// The settings that this ocean was made with.
    pub fn settings(&self) -> OceanSettings {
        self.settings
    }

    /// One of the ocean's textures.
    pub fn texture(&self, map: OceanMap) -> &wgpu::Texture {
        match map {
            OceanMap::Displacement => &self.waves.displacement.texture,
            OceanMap::Normal => &self.waves.normal.texture,
            OceanMap::Jacobian => &self.waves.jacobian.texture,
            OceanMap::Foam => &self.foam.map.texture,
        }
    }

    /// How far (m) the waves can move the surface, up or sideways. Leave this margin when culling a mesh.
    #[doc(alias = "max displacement")]
    pub fn wave_reach_m(&self) -> f64 {
        self.sampling.open_reach_m.max(self.sampling.surf_reach_m) + self.wakes.reach_m()
    }

    /// That reach in the open sea, which does not change from one bake to the next.
    #[cfg(feature = "render")]
    pub(crate) fn open_reach_m(&self) -> f64 {
        self.sampling.open_reach_m
    }

    #[cfg(feature = "render")]
    pub(crate) fn has_maps(&self) -> bool {
        self.foam.has_maps
    }

    #[cfg(feature = "render")]
    pub(crate) fn has_wakes(&self) -> bool {
        self.sampling.has_wakes()
    }

    /// The height (m) of the still water at the last update, from which the waves reach.
    pub fn level_m(&self) -> f64 {
        self.weather.level.at(self.time_s).level_m
    }

    #[cfg(feature = "render")]
    pub(crate) fn mean_level_m(&self) -> f64 {
        self.weather.level.mean_m
    }

    /// The GPU memory (bytes) in all this ocean's textures and buffers.
    pub fn memory_bytes(&self) -> u64 {
        self.waves.memory_bytes + self.foam.memory_bytes() + self.sampling.memory_bytes()
    }

    /// The WGSL source that a shader includes to sample the ocean.
    ///
    /// It declares the bindings as the bind group `group`, and the functions `ocean_displacement`, `ocean_source`,
    /// `ocean_height`, `ocean_surface`, `ocean_foam`, `ocean_surf`, `ocean_flow` and `ocean_shelter`.
    pub fn wgsl(group: u32) -> String {
        Self::specialised_wgsl(group, ShaderParts::ALL)
    }

    pub(crate) fn specialised_wgsl(group: u32, ShaderParts { has_maps, has_wakes }: ShaderParts) -> String {
        let functions = wgsl!(
            "ocean/bindings",
            "ocean/grid",
            "ocean/shelter",
            "ocean/spectral",
            "ocean/surf_trains",
            "ocean/surf",
            "ocean/wake",
            "ocean/wake_foam",
            "ocean/layers",
            "ocean/sample"
        );
        let parts = format!("const OCEAN_HAS_MAPS = {has_maps};\nconst OCEAN_HAS_WAKES = {has_wakes};\n");
        format!("const OCEAN_GROUP = {group};\n{parts}{functions}")
    }

    /// The layout of the bind group that [`wgsl`](Self::wgsl) declares. It is visible to every shader stage, and is the
    /// same for every ocean.
    pub fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        sampling::layout(device)
    }

    /// The bind group that [`wgsl`](Self::wgsl) declares, holding this ocean's textures.
    ///
    /// Ask for it after each update, which replaces it when a sea with a shelter or a flow map needs other maps.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.sampling.groups.whole
    }
}

fn has_maps(sea: &Sea) -> bool {
    sea.settings().shelter.is_some() || sea.settings().flow_map.is_some()
}

#[cfg(feature = "backends")]
#[test]
fn an_update_is_eleven_dispatches_by_default_and_never_more_than_fourteen() {
    let gpu = super::Gpu::open().unwrap();
    let sea = Sea::new(&crate::SeaSettings::default()).unwrap();
    let count = |settings| Ocean::new(&gpu.device, &gpu.queue, &sea, settings).unwrap().update_dispatches().count();
    assert_eq!(count(OceanSettings::default()), 11);
    assert_eq!(count(OceanSettings { size: 1024, foam_size: 2048, ..OceanSettings::default() }), 14);
}

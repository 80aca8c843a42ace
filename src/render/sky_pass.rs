//! Bakes the sky into an environment map, meters its light for auto-exposure, and draws it behind everything else.
//!
//! Ray-marching the clouds is slow, so a sky that changes gradually is baked a strip at a time, over several frames.
//! `shaders/render/atmosphere.wgsl` and `clouds.wgsl` describe the model.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, UVec2};
use half::f16;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::{CLOUD_NOISE_SIZE, FrameBindings, PATTERN_MAP_SIZE};
use super::panorama::{Panorama, PanoramaSun};
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use super::textures;
use crate::Sky;
use crate::gpu::resources::{Dispatch, Kernel, Slot, record, wgsl};
use crate::gpu::{Ocean, ShaderParts, sampling_kernel};

/// The side of a workgroup in the shaders that bake 2D maps, and in the one that bakes the clouds' 3D noise.
const WORKGROUP_SIDE: u32 = 8;
const VOLUME_WORKGROUP_SIDE: u32 = 4;

/// The sky as it is drawn, which differs from its settings when there is a panorama.
pub(super) struct Lighting {
    pub sky: Sky,
    /// The sun's irradiance at sea level under a clear sky. In space it is 1.
    pub sun_irradiance: DVec3,
    /// How far the panorama is turned, if there is one.
    pub panorama_turns: Option<f64>,
}

pub(super) struct SkyPass {
    device: wgpu::Device,
    settings: Sky,
    /// One black texel while there is no panorama.
    pub panorama_map: wgpu::TextureView,
    panorama_sun: Option<PanoramaSun>,
    /// These run once, in the first frame.
    bake_noise: Option<[Dispatch; 2]>,
    bake_sky: Kernel,
    schedule: BakeSchedule,
    metering: Dispatch,
    pipeline: wgpu::RenderPipeline,
}

impl SkyPass {
    pub fn new(pipelines: &PipelineFactory, queue: &wgpu::Queue, bindings: &FrameBindings) -> Self {
        let device = &pipelines.device;
        let bake_source =
            sky_model(pipelines) + wgsl!("render/frame", "render/common", "render/patterns", "render/bake_sky");
        Self {
            device: device.clone(),
            settings: Sky::default(),
            panorama_map: upload_panorama(device, queue, None),
            panorama_sun: None,
            bake_noise: Some(noise_bakes(device, bindings)),
            bake_sky: Kernel::new(device, "sky", &bake_source),
            schedule: BakeSchedule::new(),
            metering: metering_dispatch(pipelines, bindings),
            pipeline: sky_pipeline(pipelines),
        }
    }

    pub fn recompile(&mut self, pipelines: &PipelineFactory, bindings: &FrameBindings) {
        self.metering = metering_dispatch(pipelines, bindings);
        self.pipeline = sky_pipeline(pipelines);
    }

    pub fn set(&mut self, settings: Sky) {
        let change = visible_change(&self.settings, &settings);
        self.settings = settings;
        if change > 0.0 {
            self.schedule.invalidate(change);
        }
    }

    pub fn set_panorama(&mut self, queue: &wgpu::Queue, panorama: Option<&Panorama>) {
        self.panorama_map = upload_panorama(&self.device, queue, panorama);
        self.panorama_sun = panorama.map(|panorama| panorama.sun);
        self.schedule.invalidate(BakeSchedule::TOTAL_CHANGE);
    }

    pub fn lighting(&self) -> Lighting {
        let sky = self.settings;
        match self.panorama_sun {
            None => Lighting { sky, sun_irradiance: sun_transmittance(&sky), panorama_turns: None },
            Some(sun) => Lighting {
                sky: Sky { sun_elevation_rad: sun.elevation_rad, ..sky },
                sun_irradiance: sun.irradiance,
                panorama_turns: Some((sky.sun_bearing_rad / TAU - sun.bearing_turns).rem_euclid(1.0)),
            },
        }
    }

    /// The row of the sky map at which the next bake begins.
    pub fn first_stale_row(&self, bindings: &FrameBindings) -> u32 {
        self.schedule.oldest_strip * bindings.sky_map.texture.height() / BakeSchedule::STRIPS
    }

    /// Bakes the noise textures if this is the first frame, and the strips of the sky map that are due.
    pub fn bake(&mut self, encoder: &mut wgpu::CommandEncoder, bindings: &FrameBindings) {
        if let Some(bake_noise) = self.bake_noise.take() {
            record(encoder, "noise", bake_noise.iter().chain(&bindings.pattern_map.shrink));
        }
        let Some(strips) = self.schedule.take_due_strips() else { return };
        let sky_map = &bindings.sky_map;
        let resources = [
            bindings.frame.as_entire_binding(),
            Sampler(&bindings.trilinear),
            TextureView(&bindings.pattern_map.whole),
            TextureView(&self.panorama_map),
            TextureView(&bindings.cloud_noise_map),
            TextureView(&sky_map.top),
        ];
        let rows = sky_map.texture.height() / BakeSchedule::STRIPS * strips;
        let workgroups = [sky_map.texture.width() / WORKGROUP_SIDE, rows / WORKGROUP_SIDE, 1];
        let bake = self.bake_sky.dispatch(&self.device, &resources, workgroups);
        record(encoder, "sky", [&bake].into_iter().chain(&sky_map.shrink));
    }

    /// Measures the sky map's light, sets the exposure, and finds the water's surface at the camera.
    pub fn meter_light(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        self.metering.record_sampling(encoder, "metering", ocean.bind_group());
    }

    /// Draws one triangle that covers the screen, at the farthest depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
    }
}

/// Spreads the baking of the sky map over frames. Strips are baked in rotation, and faster when the sky changes faster.
struct BakeSchedule {
    stale_strips: u32,
    oldest_strip: u32,
    /// The sum of [`visible_change`] since the last bake.
    pending_change: f64,
}

impl BakeSchedule {
    const STRIPS: u32 = 16;
    /// A frame bakes one stale strip, and one more for each time that the sky has changed by this much.
    const CHANGE_PER_STRIP: f64 = 0.001;
    /// A change so large that the whole map is baked at once.
    const TOTAL_CHANGE: f64 = 1.0;

    fn new() -> Self {
        Self { stale_strips: Self::STRIPS, oldest_strip: 0, pending_change: Self::TOTAL_CHANGE }
    }

    fn invalidate(&mut self, change: f64) {
        self.stale_strips = Self::STRIPS;
        self.pending_change += change;
    }

    /// Returns how many strips to bake in this frame, from the oldest on, and counts them as baked.
    fn take_due_strips(&mut self) -> Option<u32> {
        if self.stale_strips == 0 {
            return None;
        }
        let wanted = 1.0 + std::mem::take(&mut self.pending_change) / Self::CHANGE_PER_STRIP;
        let strips = wanted.min(self.stale_strips.into()) as u32;
        self.stale_strips -= strips;
        self.oldest_strip = (self.oldest_strip + strips) % Self::STRIPS;
        Some(strips)
    }
}

/// How different two skies look, where 1 is about as much as the sun moving by a radian. The weights are tuned values.
fn visible_change(before: &Sky, after: &Sky) -> f64 {
    after.sun_direction().distance(before.sun_direction())
        + (after.clouds - before.clouds).abs()
        + 0.5 * (after.gloom - before.gloom).abs()
        + 0.1 * (after.visibility_m / before.visibility_m).ln().abs()
}

fn upload_panorama(device: &wgpu::Device, queue: &wgpu::Queue, panorama: Option<&Panorama>) -> wgpu::TextureView {
    match panorama {
        Some(panorama) => textures::from_radiance(device, queue, panorama.size, &panorama.texels),
        None => textures::from_radiance(device, queue, UVec2::ONE, &[[f16::ZERO; 4]]),
    }
}

/// The dispatches that fill the 2D pattern map and the clouds' 3D noise.
fn noise_bakes(device: &wgpu::Device, bindings: &FrameBindings) -> [Dispatch; 2] {
    let patterns = Kernel::new(device, "patterns", wgsl!("render/noise", "render/bake_patterns"));
    let cloud_noise = Kernel::new(device, "cloud noise", wgsl!("render/noise", "render/bake_cloud_noise"));
    let pattern_groups = PATTERN_MAP_SIZE / WORKGROUP_SIDE;
    let cloud_groups = CLOUD_NOISE_SIZE / VOLUME_WORKGROUP_SIDE;
    [
        patterns.dispatch(device, &[TextureView(&bindings.pattern_map.top)], [pattern_groups, pattern_groups, 1]),
        cloud_noise.dispatch(device, &[TextureView(&bindings.cloud_noise_map)], [cloud_groups; 3]),
    ]
}

fn sky_model(pipelines: &PipelineFactory) -> String {
    format!(
        "const CLOUD_STEPS = {};\nconst HAS_PER_PIXEL_CLOUDS = {};\n{}",
        pipelines.quality.cloud_steps(),
        pipelines.quality.has_per_pixel_clouds(),
        wgsl!("render/atmosphere", "render/clouds"),
    )
}

fn sky_pipeline(pipelines: &PipelineFactory) -> wgpu::RenderPipeline {
    let source = &(sky_model(pipelines) + wgsl!("render/full_screen", "render/sky"));
    pipelines.create(&PipelineSpec { label: "sky", output: Output::Opaque, source, vertex_buffers: &[] })
}

fn metering_dispatch(pipelines: &PipelineFactory, bindings: &FrameBindings) -> Dispatch {
    let device = &pipelines.device;
    let source = wgsl!("render/frame", "render/common", "render/metering");
    let kernel = sampling_kernel(
        device,
        "metering",
        source,
        &[Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Output],
        ShaderParts { has_wakes: true, ..pipelines.parts() },
    );
    let resources = [
        bindings.frame.as_entire_binding(),
        Sampler(&bindings.trilinear),
        TextureView(&bindings.sky_map.whole),
        bindings.metering.as_entire_binding(),
    ];
    kernel.dispatch(device, &resources, [1; 3])
}

/// The share of red, green and blue sunlight that reaches sea level, by the Beer–Lambert law. This is the CPU twin of
/// `sun_transmittance` in `render/atmosphere.wgsl`, which explains the constants.
fn sun_transmittance(sky: &Sky) -> DVec3 {
    const EARTH_RADIUS_KM: f64 = 6360.0;
    const AIR_OPTICAL_DEPTH: DVec3 = DVec3::new(0.046, 0.108, 0.265);
    const OZONE_OPTICAL_DEPTH: DVec3 = DVec3::new(0.0098, 0.0282, 0.0013);
    const AIR_SCALE_HEIGHT_KM: f64 = 8.0;
    const HAZE_SCALE_HEIGHT_KM: f64 = 1.2;
    const OZONE_HEIGHT_KM: f64 = 25.0;

    let sin_elevation = sky.sun_elevation_rad.sin();
    let air_mass = |scale_height_km: f64| {
        let at_horizon = (FRAC_PI_2 * EARTH_RADIUS_KM / scale_height_km).sqrt();
        at_horizon / ((at_horizon - 1.0) * sin_elevation + 1.0)
    };
    let haze_optical_depth = 0.02 + 1e3 / sky.visibility_m.max(8e3);
    let air = AIR_OPTICAL_DEPTH * air_mass(AIR_SCALE_HEIGHT_KM);
    let ozone = OZONE_OPTICAL_DEPTH / (sin_elevation * sin_elevation + 2.0 * OZONE_HEIGHT_KM / EARTH_RADIUS_KM).sqrt();
    let haze = haze_optical_depth * air_mass(HAZE_SCALE_HEIGHT_KM);
    (-air - ozone - haze).exp()
}

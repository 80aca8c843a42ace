//! Bakes the sky into an environment map, meters its light for auto-exposure, and draws it behind everything else.
//!
//! `shaders/render/atmosphere.wgsl` and `clouds.wgsl` describe the model.

use std::f64::consts::TAU;

use glam::{DVec2, UVec2, Vec3Swizzles};
use half::f16;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::{CLOUD_NOISE_SIZE, FrameBindings, PATTERN_MAP_SIZE};
use super::lighting::Lighting;
use super::panorama::{Panorama, PanoramaSun};
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use super::sky_schedule::{BakeSchedule, STRIPS, TOTAL_CHANGE, visible_change};
use super::textures;
use crate::gpu::resources::{Dispatch, Kernel, Slot, record, wgsl};
use crate::gpu::{Ocean, ShaderParts, sampling_kernel};
use crate::{Camera, Sky};

/// The side of a workgroup in the shaders that bake 2D maps, and in the one that bakes the clouds' 3D noise.
const WORKGROUP_SIDE: u32 = 8;
const VOLUME_WORKGROUP_SIDE: u32 = 4;

/// The clouds drift at this many times the wind at sea, and their pattern repeats after this distance.
const CLOUD_SPEED_OVER_WIND: f64 = 1.4;
const CLOUD_PERIOD_KM: f64 = 56.0;

pub(super) struct SkyPass {
    device: wgpu::Device,
    pub settings: Sky,
    /// The sky of the last frame, and how far the wind had carried its clouds.
    shown: Sky,
    drift_m: DVec2,
    drift_velocity_m_s: DVec2,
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
        let bake_source = sky_model(pipelines)
            + wgsl!("render/frame", "render/common", "render/patterns", "render/cloud_cover", "render/bake_sky");
        Self {
            device: device.clone(),
            settings: Sky::default(),
            shown: Sky::default(),
            drift_m: DVec2::ZERO,
            drift_velocity_m_s: DVec2::ZERO,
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

    pub fn set_panorama(&mut self, queue: &wgpu::Queue, panorama: Option<&Panorama>) {
        self.panorama_map = upload_panorama(&self.device, queue, panorama);
        self.panorama_sun = panorama.map(|panorama| panorama.sun);
        self.schedule.invalidate(TOTAL_CHANGE);
    }

    /// Moves the sky on to the ocean's time. With no step from the last frame, the clouds are where a steady wind puts them.
    pub fn advance(&mut self, ocean: &Ocean, camera: &Camera, time_step_s: Option<f64>) -> Lighting {
        let (sky, climate) = (self.settings.at(ocean.time_s()), ocean.climate());
        let velocity_m_s = DVec2::from_angle(climate.downwind_rad) * CLOUD_SPEED_OVER_WIND * climate.wind_m_s;
        // A wind that has changed in no time belongs to another sea.
        let has_wind_changed = std::mem::replace(&mut self.drift_velocity_m_s, velocity_m_s) != velocity_m_s;
        let time_step_s = time_step_s.filter(|&step_s| step_s > 0.0 || !has_wind_changed);
        if time_step_s.is_none() {
            self.schedule.invalidate(TOTAL_CHANGE);
        }
        self.drift_m = time_step_s.map_or(velocity_m_s * ocean.time_s(), |step_s| self.drift_m + velocity_m_s * step_s);
        let is_clear = self.panorama_sun.is_some() || (sky.clouds == 0.0 && sky.rain_mm_h == 0.0);
        let offset_km = if is_clear { DVec2::ZERO } else { (camera.position_m.xz() - self.drift_m) / 1e3 };
        self.schedule.invalidate(visible_change(&std::mem::replace(&mut self.shown, sky), &sky));

        let mut lighting = match self.panorama_sun {
            None => Lighting::new(sky, climate.wind_m_s),
            Some(sun) => Lighting {
                key_irradiance: sun.irradiance,
                panorama_turns: Some((sky.sun_bearing_rad / TAU - sun.bearing_turns).rem_euclid(1.0)),
                ..Lighting::new(Sky { sun_elevation_rad: sun.elevation_rad, ..sky }, climate.wind_m_s)
            },
        };
        lighting.state.cloud_offset_km = (offset_km % CLOUD_PERIOD_KM).as_vec2();
        lighting.state.strip_lags_km =
            self.schedule.advance(offset_km).map(|lag_km| [lag_km.x as f32, lag_km.y as f32, 0.0, 0.0]);
        lighting
    }

    /// The row of the sky map at which the next bake begins.
    pub fn first_stale_row(&self, bindings: &FrameBindings) -> u32 {
        self.schedule.first_strip * bindings.sky_map.texture.height() / STRIPS
    }

    /// Bakes the noise textures if this is the first frame, and the strips of the sky map that are due.
    pub fn bake(&mut self, encoder: &mut wgpu::CommandEncoder, bindings: &FrameBindings) {
        if let Some(bake_noise) = self.bake_noise.take() {
            record(encoder, "noise", bake_noise.iter().chain(&bindings.pattern_map.shrink));
        }
        // Recording a frame again, to time it, bakes only what every frame does.
        let is_again = std::mem::replace(&mut self.schedule.is_baked, true);
        let strips = if is_again { self.schedule.due_strips.min(1) } else { self.schedule.due_strips };
        if strips == 0 {
            return;
        }
        let sky_map = &bindings.sky_map;
        let resources = [
            bindings.frame.as_entire_binding(),
            Sampler(&bindings.trilinear),
            TextureView(&bindings.pattern_map.whole),
            TextureView(&self.panorama_map),
            TextureView(&bindings.cloud_noise_map),
            TextureView(&sky_map.top),
        ];
        let rows = sky_map.texture.height() / STRIPS * strips;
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
    let source =
        &(sky_model(pipelines) + wgsl!("render/noise", "render/full_screen", "render/night_sky", "render/sky"));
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

//! Bakes the sky into a map when it changes, measures its light, and draws it.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, UVec2};
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::{BILLOW_SIZE, Bindings, PATTERN_SIZE};
use super::panorama::{Panorama, PanoramaSun};
use super::pipelines::{Onto, Pipelines, RADIANCE};
use super::textures::uploaded;
use crate::Sky;
use crate::gpu::resources::{Dispatch, Kernel, Slot, record, wgsl};
use crate::gpu::{Ocean, sampling_kernel};

/// A sky that changes slowly is baked a strip at a time: one more in each picture for this much change.
const STRIPS: u32 = 16;
const CHANGE_PER_STRIP: f64 = 0.001;

/// The sky as it is drawn.
pub(super) struct Light {
    pub sky: Sky,
    pub sunlight: DVec3,
    pub panorama_turns: Option<f64>,
}

pub(super) struct SkyPass {
    device: wgpu::Device,
    settings: Sky,
    pub panorama: wgpu::TextureView,
    panorama_sun: Option<PanoramaSun>,
    /// Until the first picture.
    bake_patterns: Option<[Dispatch; 2]>,
    bake: Kernel,
    /// How many strips of the map are out of date, the oldest of them, and how much has changed since one was baked.
    stale: u32,
    oldest: u32,
    change: f64,
    lens: Dispatch,
    pipeline: wgpu::RenderPipeline,
}

fn no_panorama(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    uploaded(device, queue, RADIANCE, (UVec2::ONE, 1), &[0; 8])
}

impl SkyPass {
    pub fn new(pipelines: &Pipelines, queue: &wgpu::Queue, bindings: &Bindings) -> Self {
        let (device, quality) = (&pipelines.device, pipelines.quality);
        let prelude = format!(
            "const CLOUD_STEPS = {}; const SHARP_CLOUDS = {};\n",
            quality.cloud_steps(),
            quality.has_sharp_clouds()
        );
        let model = prelude + wgsl!("render/atmosphere", "render/clouds");
        let patterns = Kernel::new(device, "patterns", wgsl!("render/noise", "render/bake_patterns"));
        let billows = Kernel::new(device, "billows", wgsl!("render/noise", "render/bake_billows"));
        let lens = sampling_kernel(
            device,
            "lens",
            wgsl!("render/frame", "render/lens"),
            &[Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Output],
        );
        let (frame, measured) = (bindings.frame.as_entire_binding(), bindings.lens.as_entire_binding());
        Self {
            device: device.clone(),
            settings: Sky::default(),
            panorama: no_panorama(device, queue),
            panorama_sun: None,
            bake_patterns: Some([
                patterns.dispatch(
                    device,
                    &[TextureView(&bindings.patterns.top)],
                    [PATTERN_SIZE / 8, PATTERN_SIZE / 8, 1],
                ),
                billows.dispatch(device, &[TextureView(&bindings.billows)], [BILLOW_SIZE / 4; 3]),
            ]),
            bake: Kernel::new(
                device,
                "sky",
                &(model.clone() + wgsl!("render/frame", "render/patterns", "render/bake_sky")),
            ),
            stale: STRIPS,
            oldest: 0,
            change: 1.0,
            lens: lens.dispatch(
                device,
                &[frame, Sampler(&bindings.trilinear), TextureView(&bindings.sky.whole), measured],
                [1; 3],
            ),
            pipeline: pipelines.make("sky", Onto::Picture, &(model + wgsl!("render/sky")), &[]),
        }
    }

    pub fn set(&mut self, settings: Sky) {
        let before = std::mem::replace(&mut self.settings, settings);
        let change = settings.sun_direction().distance(before.sun_direction())
            + (settings.clouds - before.clouds).abs()
            + 0.5 * (settings.gloom - before.gloom).abs()
            + 0.1 * (settings.visibility_m / before.visibility_m).ln().abs();
        if change > 0.0 {
            (self.stale, self.change) = (STRIPS, self.change + change);
        }
    }

    pub fn first_row(&self, bindings: &Bindings) -> u32 {
        self.oldest * bindings.sky.texture.height() / STRIPS
    }

    pub fn set_panorama(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, panorama: Option<&Panorama>) {
        let upload = |it: &Panorama| uploaded(device, queue, RADIANCE, (it.size, 1), bytemuck::cast_slice(&it.texels));
        self.panorama = panorama.map_or_else(|| no_panorama(device, queue), upload);
        (self.panorama_sun, self.stale, self.change) = (panorama.map(|it| it.sun), STRIPS, 1.0);
    }

    pub fn light(&self) -> Light {
        let sky = self.settings;
        match self.panorama_sun {
            None => Light { sky, sunlight: sunlight(&sky), panorama_turns: None },
            Some(sun) => Light {
                sky: Sky { sun_elevation_rad: sun.elevation_rad, ..sky },
                sunlight: sun.irradiance,
                panorama_turns: Some((sky.sun_bearing_rad / TAU - sun.bearing_turns).rem_euclid(1.0)),
            },
        }
    }

    pub fn measure(&mut self, encoder: &mut wgpu::CommandEncoder, bindings: &Bindings, ocean: &Ocean) {
        if let Some(bake) = self.bake_patterns.take() {
            record(encoder, "patterns", bake.iter().chain(&bindings.patterns.shrink));
        }
        if self.stale > 0 {
            let strips = (1.0 + std::mem::take(&mut self.change) / CHANGE_PER_STRIP).min(self.stale.into()) as u32;
            (self.stale, self.oldest) = (self.stale - strips, (self.oldest + strips) % STRIPS);
            let maps =
                [&bindings.patterns.whole, &self.panorama, &bindings.billows, &bindings.sky.top].map(TextureView);
            let resources = [&[bindings.frame.as_entire_binding(), Sampler(&bindings.trilinear)][..], &maps].concat();
            let bake = self.bake.dispatch(
                &self.device,
                &resources,
                [bindings.sky.texture.width() / 8, bindings.sky.texture.height() / 8 / STRIPS * strips, 1],
            );
            record(encoder, "sky", [&bake].into_iter().chain(&bindings.sky.shrink));
        }
        self.lens.record_sampling(encoder, "lens", ocean.bind_group());
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
    }
}

/// The share of red, green and blue that gets down through the air of `render/atmosphere.wgsl`.
fn sunlight(sky: &Sky) -> DVec3 {
    const EARTH_RADIUS_KM: f64 = 6360.0;
    let up = sky.sun_elevation_rad.sin();
    let air_mass = |height_km: f64| {
        let grazing = (FRAC_PI_2 * EARTH_RADIUS_KM / height_km).sqrt();
        grazing / ((grazing - 1.0) * up + 1.0)
    };
    let ozone = DVec3::new(0.0098, 0.0282, 0.0013) / (up * up + 50.0 / EARTH_RADIUS_KM).sqrt();
    let haze = (0.02 + 1e3 / sky.visibility_m.max(8e3)) * air_mass(1.2);
    (-DVec3::new(0.046, 0.108, 0.265) * air_mass(8.0) - ozone - haze).exp()
}

//! A scene's sea on the GPU, and the renderer that draws it with whatever is on it.

use anyhow::Result;
use deepswell::glam::Vec3Swizzles;
use deepswell::gpu::{Gpu, Ocean};
use deepswell::render::{self, Instance, Panorama, Quality, Renderer};
use deepswell::{Camera, Scene, Site, wgpu};

/// The steps of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Waves,
    Foam,
    Mips,
    /// Readies the picture, and records nothing.
    Prepare,
    Render(render::Pass),
}

impl Pass {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Waves, Self::Foam, Self::Mips, Self::Prepare]
            .into_iter()
            .chain(render::Pass::ALL.iter().copied().map(Self::Render))
    }

    pub fn timed() -> impl Iterator<Item = Self> {
        Self::all().filter(|&pass| pass != Self::Prepare)
    }

    pub fn name(self) -> String {
        if let Self::Render(pass) = self { format!("{pass:?}") } else { format!("{self:?}") }.to_lowercase()
    }
}

/// How a picture is drawn.
pub struct Look {
    pub format: wgpu::TextureFormat,
    pub quality: Quality,
    pub size: Option<u32>,
}

pub struct Picture {
    pub ocean: Ocean,
    pub renderer: Renderer,
    pub instances: Vec<Instance>,
}

impl Picture {
    pub fn new(gpu: &Gpu, scene: &Scene, site: &Site, look: &Look) -> Result<Self> {
        let settings = look.quality.ocean_settings();
        let ocean =
            Ocean::new(&gpu.device, &gpu.queue, &site.sea, settings.with_size(look.size.unwrap_or(settings.size)))?;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, look.format, look.quality)?;
        renderer.set_panorama(scene.panorama.as_ref().map(Panorama::load).transpose()?.as_ref());
        renderer.set_land(&site.land)?;
        Ok(Self { ocean, renderer, instances: Vec::new() })
    }

    /// Records one step of a frame, through the scene's camera and under its sky.
    pub fn record(
        &mut self,
        pass: Pass,
        (scene, time_s): (&Scene, f64),
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let camera: &Camera = &scene.camera;
        match pass {
            Pass::Waves => self.ocean.update_waves(encoder, time_s)?,
            Pass::Foam => self.ocean.update_foam(encoder, camera.position_m.xz())?,
            Pass::Mips => self.ocean.update_mips(encoder),
            Pass::Prepare => {
                self.renderer.set_sky(scene.sky_at(time_s))?;
                self.renderer.prepare(target, &self.ocean, camera, &self.instances)?;
            }
            Pass::Render(pass) => self.renderer.record(pass, encoder, target, &self.ocean),
        }
        Ok(())
    }
}

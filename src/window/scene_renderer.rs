//! Draws a scene: the ocean's textures are updated, and then the renderer's passes run on them.
//!
//! A frame is recorded one [`FramePass`] at a time, so that each pass can be timed, and so that a screenshot can run
//! only the passes that carry state from frame to frame.

use glam::{UVec2, Vec3Swizzles};

use crate::gpu::{Gpu, Ocean};
use crate::render::{self, Instance, Panorama, Quality, Renderer};
use crate::{Result, Scene, Site};

/// One step of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FramePass {
    Waves,
    Foam,
    Mips,
    /// Uploads the camera, the sky and the instances. It records no commands.
    Prepare,
    Render(render::Pass),
}

impl FramePass {
    /// Every step, in the order that a frame takes them.
    pub fn all() -> impl Iterator<Item = Self> {
        let render_passes = render::Pass::ALL.iter().copied().map(Self::Render);
        [Self::Waves, Self::Foam, Self::Mips, Self::Prepare].into_iter().chain(render_passes)
    }

    /// The steps that give the GPU work.
    pub fn timed() -> impl Iterator<Item = Self> {
        Self::all().filter(|&pass| pass != Self::Prepare)
    }

    /// The name in a table of timings.
    pub fn name(self) -> String {
        match self {
            Self::Render(pass) => format!("{pass:?}").to_lowercase(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }
}

/// What a scene is drawn on, and how well.
pub struct RenderOptions {
    pub format: wgpu::TextureFormat,
    pub quality: Quality,
    /// Overrides the quality's own FFT size.
    pub fft_size: Option<u32>,
}

/// A scene's sea on the GPU, and the renderer that draws it with whatever is on it.
pub struct SceneRenderer {
    pub ocean: Ocean,
    pub renderer: Renderer,
    /// The meshes to draw in the next frame.
    pub instances: Vec<Instance>,
}

impl SceneRenderer {
    pub fn new(gpu: &Gpu, scene: &Scene, site: &Site, options: &RenderOptions) -> Result<Self> {
        let ocean_settings = options.quality.ocean_settings();
        let ocean_settings = ocean_settings.with_size(options.fft_size.unwrap_or(ocean_settings.size));
        let ocean = Ocean::new(&gpu.device, &gpu.queue, &site.sea, ocean_settings)?;

        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, options.format, options.quality)?;
        let panorama = scene.panorama.as_ref().map(|path| Panorama::load_from(&scene.source, path)).transpose()?;
        renderer.set_panorama(panorama.as_ref());
        // Each sky is set once now, so that no frame waits for the shaders of a later one.
        for &(_, sky) in &scene.skies {
            renderer.set_sky(sky)?;
        }
        renderer.set_sky(scene.sky)?;
        renderer.set_land(&site.land)?;
        Ok(Self { ocean, renderer, instances: Vec::new() })
    }

    /// Tells `log` of whatever its models have that cannot be drawn.
    pub fn report_warnings(&mut self, log: fn(&str)) {
        for warning in self.renderer.take_warnings() {
            log(&format!("warning: a model is not drawn whole: {warning}"));
        }
    }

    /// Records one step of the frame at `time_s`, through the scene's camera and under its sky.
    pub fn record(
        &mut self,
        pass: FramePass,
        scene: &Scene,
        time_s: f64,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        match pass {
            FramePass::Waves => self.ocean.update_waves(encoder, time_s)?,
            FramePass::Foam => self.ocean.update_foam(encoder, scene.camera.position_m.xz())?,
            FramePass::Mips => self.ocean.update_mips(encoder),
            FramePass::Prepare => {
                self.renderer.set_sky(scene.sky_at(time_s))?;
                self.renderer.prepare(target, &self.ocean, &scene.camera, &self.instances)?;
            }
            FramePass::Render(pass) => self.renderer.record(pass, encoder, target, &self.ocean),
        }
        Ok(())
    }
}

/// Creates a texture to draw on, which can also be used as `other_usage` says.
pub fn create_render_target(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    other_usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("target"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | other_usage,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}

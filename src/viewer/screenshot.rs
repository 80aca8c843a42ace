//! One picture of a scene, drawn offscreen. This is the only part of the viewer that waits for the GPU.
//!
//! The waves are a function of time, but foam and spray build up from frame to frame. So the passes that carry
//! them are first run over the seconds before the picture, as a particle system is pre-warmed.

use std::io::Cursor;

use super::DisplaySettings;
use super::live_scene::LiveScene;
use crate::gpu::{Gpu, Ocean};
use crate::render::{Pass, Renderer};
use crate::window::{FramePass, RenderOptions, create_render_target};
use crate::{Error, ErrorKind, Result, Scene};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Bodies are launched at time zero, unless that would have them float for longer than this (s) before the picture.
const MAX_FLOATING_S: f64 = 60.0;
/// How long (s) before the picture the foam and the spray begin.
const FOAM_WARM_UP_S: f64 = 6.0;
const COARSE_STEP_S: f64 = 0.2;
/// The last stretch (s) is taken in fine steps, for the spray.
const FINE_WARM_UP_S: f64 = 1.0;
const FINE_STEP_S: f64 = 1.0 / 24.0;
/// The allowance (s) for rounding as the steps are subtracted.
const TIME_TOLERANCE_S: f64 = 1e-6;

/// The name of the picture's pass when it is drawn with flat shading.
const FLAT_PICTURE: &str = "picture-flat";

/// A picture of a scene that has been drawn with no window.
///
/// ```no_run
/// use deepswell::viewer::{DisplaySettings, Screenshot};
///
/// let gpu = deepswell::gpu::Gpu::open()?;
/// let screenshot = Screenshot::draw(&gpu, deepswell::Scene::demo(), 10.0, &DisplaySettings::default())?;
/// std::fs::write("demo.png", screenshot.to_png()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Screenshot {
    gpu: Gpu,
    live: LiveScene,
    target: wgpu::TextureView,
}

impl Screenshot {
    /// Draws the scene as it is at `time_s`, and waits until that is done.
    ///
    /// Its ships and bodies are launched at time zero, or a minute before the picture if that is negative or later than
    /// a minute. They leave their wakes and foam on the way.
    ///
    /// # Errors
    /// If the scene, the time or a setting is invalid, a file that the scene names cannot be used, or the device is lost.
    pub fn draw(gpu: &Gpu, scene: Scene, time_s: f64, settings: &DisplaySettings) -> Result<Self> {
        settings.check()?;
        let quality = settings.quality.unwrap_or_default();
        let options = RenderOptions { format: FORMAT, quality, fft_size: settings.fft_size };
        let launch_s = if (0.0..=MAX_FLOATING_S).contains(&time_s) { 0.0 } else { time_s - MAX_FLOATING_S };
        let live = LiveScene::new(gpu, scene, launch_s, &options, settings.log)?;
        let target = create_render_target(&gpu.device, settings.resolution, FORMAT, wgpu::TextureUsages::COPY_SRC);

        let mut screenshot = Self { gpu: gpu.clone(), live, target };
        screenshot.warm_up(time_s)?;
        screenshot.live.advance_to(time_s)?;
        screenshot.run_passes(FramePass::all())?;
        Ok(screenshot)
    }

    /// Reads the picture back from the GPU, and encodes it as an 8-bit sRGB PNG file.
    ///
    /// # Errors
    /// [`Gpu`](ErrorKind::Gpu) if the device is lost.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let texture = self.target.texture();
        let rgba = self.gpu.read_texture(texture, 0)?;
        let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut file = Cursor::new(Vec::new());
        let (width, height) = (texture.width(), texture.height());
        image::write_buffer_with_format(
            &mut file,
            &rgb,
            width,
            height,
            image::ColorType::Rgb8,
            image::ImageFormat::Png,
        )
        .map_err(|error| Error::Invalid(format!("the picture cannot be encoded ({error}); try a smaller one")))?;
        Ok(file.into_inner())
    }

    /// The names of a frame's passes in their order, and last `picture-flat`, which is the picture with flat shading.
    pub fn pass_names() -> impl Iterator<Item = String> {
        FramePass::timed().map(FramePass::name).chain([FLAT_PICTURE.to_owned()])
    }

    /// Records one of the [`pass_names`](Self::pass_names) again, so that it can be timed. This may spoil the picture.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) if no pass has that name.
    pub fn record_pass(&mut self, name: &str, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let is_flat = name == FLAT_PICTURE;
        let pass = if is_flat {
            FramePass::Render(Pass::Picture)
        } else {
            let unknown = || Error::new(ErrorKind::UnknownId, format!("there is no pass {name:?}; see pass_names"));
            FramePass::timed().find(|pass| pass.name() == name).ok_or_else(unknown)?
        };
        self.live.graphics.renderer.set_flat(is_flat);
        // The frame is not prepared again, so the spray goes on taking its step of time.
        self.live.record(pass, encoder, &self.target)
    }

    /// The renderer that drew the picture.
    pub fn renderer(&self) -> &Renderer {
        &self.live.graphics.renderer
    }

    /// The ocean's textures at the picture's time.
    pub fn ocean(&self) -> &Ocean {
        &self.live.graphics.ocean
    }

    /// Runs the passes that carry state from frame to frame, up to but not including `time_s`.
    fn warm_up(&mut self, time_s: f64) -> Result<()> {
        use FramePass::{Foam, Prepare, Render, Waves};
        const PASSES: [FramePass; 4] = [Waves, Foam, Prepare, Render(Pass::Spray)];

        let mut remaining_s = FOAM_WARM_UP_S;
        while remaining_s > TIME_TOLERANCE_S {
            self.live.advance_to(time_s - remaining_s)?;
            self.run_passes(PASSES.into_iter())?;
            remaining_s -= if remaining_s > FINE_WARM_UP_S + TIME_TOLERANCE_S { COARSE_STEP_S } else { FINE_STEP_S };
        }
        Ok(())
    }

    fn run_passes(&mut self, mut passes: impl Iterator<Item = FramePass>) -> Result<()> {
        self.gpu.run(|encoder| passes.try_for_each(|pass| self.live.record(pass, encoder, &self.target)))?
    }
}

//! The window's surface, through resizing, minimising and loss.

use std::sync::Arc;

use anyhow::{Context, Result};
use deepswell::gpu::Gpu;
use deepswell::render::Quality;
use deepswell::wgpu::{self, CurrentSurfaceTexture as Acquired};
use winit::window::Window;

use super::DisplayFlags;
use super::picture::Look;
use crate::flags::Flags;

pub struct Screen {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    /// The format that the surface is drawn through, which is sRGB.
    pub format: wgpu::TextureFormat,
    instance: wgpu::Instance,
    /// `None` from its loss until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    pub fn new(window: Window, flags: &Flags) -> Result<Self> {
        let (window, instance) = (Arc::new(window), Gpu::instance());
        // With no driver there can be no surface either, and the missing adapter is the error to give.
        let surface = instance.create_surface(Arc::clone(&window));
        let gpu = crate::graphics::open(flags, &instance, surface.as_ref().ok())?;
        let surface = surface?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the adapter cannot draw in a window")?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let format = config.format.add_srgb_suffix();
        config.view_formats.extend((format != config.format).then_some(format));
        Ok(Self { gpu, window, format, instance, surface: Some(surface), config, is_configured: false })
    }

    /// How to draw on it, and a notice if that is less well than the user might expect.
    pub fn look(&self, display: &DisplayFlags, flags: &Flags) -> (Look, Option<String>) {
        let adapter = self.gpu.adapter.get_info();
        let notice = (self.gpu.is_software() && display.quality().is_none()).then(|| {
            format!("{} is a software adapter, so quality is lowered. --quality high restores it.", adapter.name)
        });
        notice.iter().for_each(|notice| crate::output::note(notice));
        let quality = display.quality().unwrap_or(Quality::for_adapter(&adapter));
        (Look { format: self.format, quality, size: flags.size }, notice)
    }

    /// Lets go of the surface. The next frame makes another.
    pub fn lose_surface(&mut self) {
        (self.surface, self.is_configured) = (None, false);
    }

    /// The next frame to draw on, or `None` if there is none just now.
    pub fn acquire(&mut self) -> Result<Option<(wgpu::SurfaceTexture, wgpu::TextureView)>> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.min(most), size.height.min(most));
        if size.0 == 0 || size.1 == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(Arc::clone(&self.window))?),
        };
        if !self.is_configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            surface.configure(&self.gpu.device, &self.config);
        }
        let acquired = surface.get_current_texture();
        self.is_configured = !matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => {
                let view = frame
                    .texture
                    .create_view(&wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() });
                return Ok(Some((frame, view)));
            }
            Acquired::Lost | Acquired::Validation => self.lose_surface(),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
        }
        Ok(None)
    }
}

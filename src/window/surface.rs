//! A window's graphics device and its surface (the swapchain), kept usable through resizing, minimising and loss.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use super::{DisplaySettings, RenderOptions};
use crate::gpu::Gpu;
use crate::render::Quality;
use crate::{Error, Result};

/// A window, and everything that is needed to draw in it.
pub struct WindowSurface {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    /// The format of the views that are drawn on, which is always sRGB.
    pub format: wgpu::TextureFormat,
    instance: wgpu::Instance,
    /// `None` from the surface's loss until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl WindowSurface {
    /// Opens the fastest adapter that can draw in the window and whose name contains `adapter_name`.
    pub async fn open(window: Window, adapter_name: Option<String>) -> Result<Self> {
        let window = Arc::new(window);
        let instance = Gpu::instance();
        // With no driver there can be no surface either, and the missing adapter is the more useful error.
        let surface = instance.create_surface(Arc::clone(&window));
        let gpu = Gpu::request(&instance, adapter_name.as_deref(), surface.as_ref().ok()).await?;
        let surface = surface.map_err(no_surface)?;

        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| Error::Gpu("the adapter cannot draw in a window; choose another".to_owned()))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // A browser's canvas offers no sRGB format, but can be drawn on through an sRGB view.
        let format = config.format.add_srgb_suffix();
        if format != config.format {
            config.view_formats.push(format);
        }

        gpu.keep_all_errors();
        Ok(Self { gpu, window, format, instance, surface: Some(surface), config, is_configured: false })
    }

    /// How to draw a scene on this surface.
    pub fn render_options(&self, settings: &DisplaySettings) -> RenderOptions {
        let quality = settings.quality.unwrap_or_else(|| Quality::for_adapter(&self.gpu.adapter.get_info()));
        RenderOptions { format: self.format, quality, fft_size: settings.fft_size }
    }

    /// A notice for the user, if the picture will be worse than they might expect.
    pub fn quality_notice(&self, settings: &DisplaySettings) -> Option<String> {
        let is_lowered = self.gpu.is_software() && settings.quality.is_none();
        is_lowered.then(|| {
            let adapter_name = self.gpu.adapter.get_info().name;
            format!(
                "{adapter_name} is a software adapter, so quality is lowered. To choose it, give the deepswell command \
                 --quality, or set `display.quality` in your own program."
            )
        })
    }

    /// Drops the surface. The next frame makes another.
    pub fn release(&mut self) {
        self.surface = None;
        self.is_configured = false;
    }

    /// The next texture to present and a view to draw on it through, or `None` if there is none just now.
    pub fn acquire(&mut self) -> Result<Option<(wgpu::SurfaceTexture, wgpu::TextureView)>> {
        let max_side = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let (width, height) = (size.width.min(max_side), size.height.min(max_side));
        if width == 0 || height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }

        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(Arc::clone(&self.window)).map_err(no_surface)?),
        };
        if !self.is_configured || width != self.config.width || height != self.config.height {
            self.config.width = width;
            self.config.height = height;
            surface.configure(&self.gpu.device, &self.config);
        }
        // wgpu panics if a surface that could not be configured is asked for a texture.
        self.gpu.check()?;

        let acquired = surface.get_current_texture();
        self.is_configured =
            !matches!(acquired, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        self.gpu.check()?;
        match acquired {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                let descriptor = wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
                let view = texture.texture.create_view(&descriptor);
                Ok(Some((texture, view)))
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.release();
                Ok(None)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Outdated => {
                Ok(None)
            }
        }
    }
}

fn no_surface(error: wgpu::CreateSurfaceError) -> Error {
    Error::Gpu(format!("the window cannot be drawn in ({error}); update the graphics driver"))
}

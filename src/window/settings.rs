//! The settings that every window and screenshot takes.

use std::io::Write;

use glam::UVec2;

use crate::Result;
use crate::error::check;
use crate::render::Quality;

/// The longest side (pixels) of a picture, which is the largest texture that WebGPU guarantees.
const MAX_SIDE_PIXELS: f64 = 8192.0;

/// How large and how well a window or a screenshot is drawn, and where its messages go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisplaySettings {
    /// The width and height, each from 1 to 8,192. They are in logical pixels for a window. The default is 1280 × 720.
    pub resolution: UVec2,
    /// The quality of the picture. By default a window suits it to the adapter, and a screenshot is of high quality.
    pub quality: Option<Quality>,
    /// The size of the ocean's FFT, in place of the quality's own: 128, 256, 512 or 1024.
    pub fft_size: Option<u32>,
    /// A part of the name of the graphics adapter that a window should use. The default is the fastest adapter.
    pub adapter: Option<String>,
    /// Receives each notice and warning, as one line. The default writes them to standard error.
    pub log: fn(&str),
}

impl Default for DisplaySettings {
    fn default() -> Self {
        Self { resolution: UVec2::new(1280, 720), quality: None, fft_size: None, adapter: None, log: log_to_stderr }
    }
}

impl DisplaySettings {
    pub(crate) fn check(&self) -> Result<()> {
        check("the picture's width (pixels)", self.resolution.x.into(), 1.0..=MAX_SIDE_PIXELS)?;
        check("the picture's height (pixels)", self.resolution.y.into(), 1.0..=MAX_SIDE_PIXELS)
    }
}

fn log_to_stderr(line: &str) {
    // If standard error is closed, there is nobody to tell.
    _ = writeln!(std::io::stderr(), "{line}");
}

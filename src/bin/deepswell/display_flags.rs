//! The flags that say how a window or a screenshot is drawn.

use std::path::PathBuf;

use deepswell::glam::UVec2;
use deepswell::render::Quality;
use deepswell::viewer::DisplaySettings;

use crate::flags::Flags;

const MAX_SIDE_PIXELS: u32 = 8192;

#[derive(clap::Args, Default, PartialEq)]
pub struct DisplayFlags {
    /// The size of the picture or the window [default: 1280x720]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = parse_resolution)]
    resolution: Option<UVec2>,
    /// [default: to suit the adapter in a window, high in a picture]
    #[arg(long, ignore_case = true)]
    quality: Option<QualityName>,
    /// Light the scene with your own equirectangular .hdr or .exr panorama
    #[arg(long, value_name = "FILE")]
    pub panorama: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum QualityName {
    Low,
    Medium,
    High,
}

impl DisplayFlags {
    pub fn settings(&self, flags: &Flags) -> DisplaySettings {
        let mut settings = DisplaySettings::default();
        settings.resolution = self.resolution.unwrap_or(settings.resolution);
        settings.quality = self.quality.map(|name| match name {
            QualityName::Low => Quality::Low,
            QualityName::Medium => Quality::Medium,
            QualityName::High => Quality::High,
        });
        settings.fft_size = flags.size;
        settings.adapter = flags.adapter.clone();
        settings.log = crate::output::note;
        settings
    }
}

fn parse_resolution(text: &str) -> Result<UVec2, &'static str> {
    const REMEDY: &str = "give a width and a height from 1 to 8192, such as 1280x720";
    let parse_side =
        |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE_PIXELS).contains(side)).ok_or(REMEDY);
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(REMEDY)?;
    Ok(UVec2::new(parse_side(width)?, parse_side(height)?))
}

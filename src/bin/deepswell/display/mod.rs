//! What the viewer and the game share: a window, its interface, and the picture of a world.

pub mod app;
pub mod fleet;
pub mod lens;
pub mod overlay;
pub mod picture;
pub mod screen;

use std::path::PathBuf;

use deepswell::glam::UVec2;
use deepswell::render::Quality;

#[derive(clap::Args, Default, PartialEq)]
pub struct DisplayFlags {
    /// The size of the picture or the window [default: 1280x720]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = resolution)]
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

fn resolution(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    sides.ok_or("give a width and a height from 1 to 8192, such as 1280x720")
}

impl DisplayFlags {
    pub fn resolution(&self) -> UVec2 {
        self.resolution.unwrap_or(UVec2::new(1280, 720))
    }

    pub fn quality(&self) -> Option<Quality> {
        self.quality.map(|name| match name {
            QualityName::Low => Quality::Low,
            QualityName::Medium => Quality::Medium,
            QualityName::High => Quality::High,
        })
    }
}

//! `deepswell view`: the ocean in a window, or in a picture.

mod controls;
mod fleet;
mod float_view;
mod forecast;
mod helm;
mod inspector;
mod map_view;
mod overlay;
mod own_ship;
mod panel;
mod pass_timer;
mod screen;
mod screenshot;
mod sea_editor;
mod stage;
mod timings;
mod window;

use std::path::PathBuf;

use anyhow::Result;
use deepswell::glam::UVec2;
use deepswell::render::Quality;

use crate::flags::Flags;
use crate::hull_flags::HullFlags;
use crate::output::file_ending_in;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Save a picture instead of opening a window; needs no display
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in("png"))]
    screenshot: Option<PathBuf>,
    /// Print what each pass of a frame costs, as CSV, instead of opening a window
    #[arg(long, conflicts_with = "screenshot")]
    timings: bool,
    /// The size of the picture or the window [default: 1280x720]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = resolution)]
    resolution: Option<UVec2>,
    /// The sea's time [default: 0 in a window, 10 in a picture]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    time: Option<f64>,
    /// [default: to suit the adapter in a window, high in a picture]
    #[arg(long, ignore_case = true)]
    quality: Option<QualityName>,
    /// Light the scene with your own equirectangular .hdr or .exr panorama
    #[arg(long, value_name = "FILE")]
    panorama: Option<PathBuf>,
    /// Sail your own ship: a ship file, or a model with the hull flags
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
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

impl Arguments {
    fn resolution(&self) -> UVec2 {
        self.resolution.unwrap_or(UVec2::new(1280, 720))
    }

    fn quality(&self) -> Option<Quality> {
        self.quality.map(|name| match name {
            QualityName::Low => Quality::Low,
            QualityName::Medium => Quality::Medium,
            QualityName::High => Quality::High,
        })
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let mut scene = flags.scene()?;
    scene.panorama = arguments.panorama.clone().or(scene.panorama);
    anyhow::ensure!(
        arguments.ship.is_some() || arguments.hull == HullFlags::default(),
        "the hull flags need a model; give --ship FILE"
    );
    let put_in = |path: &PathBuf| own_ship::put_in(&mut scene, path, &arguments.hull, flags.scene.is_none());
    let _draft = arguments.ship.as_ref().map(put_in).transpose()?;
    match &arguments.screenshot {
        Some(path) => screenshot::save(path, scene, arguments, flags),
        None if arguments.timings => timings::print(scene, arguments, flags),
        None => window::open(scene, arguments, flags),
    }
}

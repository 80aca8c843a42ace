//! `deepswell view`: the ocean in a window, or in a picture.

mod controls;
mod float_view;
mod forecast;
mod helm;
mod inspector;
mod map_view;
mod panel;
mod pass_timer;
mod screenshot;
mod sea_editor;
mod stage;
mod timings;
mod tuning;
mod window;

use std::path::PathBuf;

use anyhow::Result;

use crate::display::DisplayFlags;
use crate::flags::Flags;
use crate::output::file_ending_in;
use crate::own_ship::OwnShip;

#[derive(clap::Args, Default, PartialEq)]
pub struct Arguments {
    /// Save a picture instead of opening a window; needs no display
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in("png"))]
    screenshot: Option<PathBuf>,
    /// Print what each pass of a frame costs, as CSV, instead of opening a window
    #[arg(long, conflicts_with = "screenshot")]
    timings: bool,
    /// The sea's time [default: 0 in a window, 10 in a picture]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    time: Option<f64>,
    #[command(flatten)]
    display: DisplayFlags,
    #[command(flatten)]
    own: OwnShip,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (mut scene, _draft) = arguments.own.scene(flags)?;
    scene.panorama = arguments.display.panorama.clone().or(scene.panorama);
    match &arguments.screenshot {
        Some(path) => screenshot::save(path, scene, arguments, flags),
        None if arguments.timings => timings::print(scene, arguments, flags),
        None => window::open(scene, arguments, flags),
    }
}

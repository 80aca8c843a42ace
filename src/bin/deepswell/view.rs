//! `deepswell view`: the ocean in a window, in a screenshot, or as a table of what each pass of a frame costs.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use deepswell::Scene;
use deepswell::gpu::Gpu;
use deepswell::viewer::{DisplaySettings, Screenshot, Viewer};

use crate::bench::timing;
use crate::display_flags::DisplayFlags;
use crate::flags::Flags;
use crate::hull_flags::is_ship_file;
use crate::output::{self, file_ending_in, note};
use crate::own_ship::OwnShip;

/// The default time (s) of a screenshot, by when the bodies have settled.
pub const DEFAULT_SCREENSHOT_TIME_S: f64 = 10.0;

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
    /// Go on from a world that F6 saved, in the scene that it had
    #[arg(long, value_name = "FILE", conflicts_with_all = ["screenshot", "timings", "time", "ship"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    display: DisplayFlags,
    #[command(flatten)]
    own_ship: OwnShip,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    if let Some(path) = &arguments.resume {
        let mut viewer = Viewer::resume(path)?;
        viewer.display = arguments.display.settings(flags);
        return Ok(viewer.run()?);
    }
    let (mut scene, _temporary_folder) = arguments.own_ship.scene(flags)?;
    scene.panorama = arguments.display.panorama.clone().or(scene.panorama);
    let display = arguments.display.settings(flags);
    if arguments.screenshot.is_none() && !arguments.timings {
        return open_window(scene, display, arguments, flags);
    }

    let gpu = crate::graphics::open_headless(flags)?;
    let mut screenshot = Screenshot::draw(&gpu, scene, arguments.time.unwrap_or(DEFAULT_SCREENSHOT_TIME_S), &display)?;
    match &arguments.screenshot {
        Some(path) => save(&screenshot, path),
        None => print_timings(&gpu, &mut screenshot, &display),
    }
}

fn open_window(scene: Scene, display: DisplaySettings, arguments: &Arguments, flags: &Flags) -> Result<()> {
    let mut viewer = Viewer::new(scene);
    viewer.display = display;
    viewer.chases = arguments.own_ship.ship.is_some();
    viewer.start_time_s = arguments.time.unwrap_or(viewer.start_time_s);
    viewer.save_path = flags.scene.clone().filter(|path| path.is_file()).unwrap_or(viewer.save_path);
    // A bare model has only a temporary ship file.
    viewer.can_save = arguments.own_ship.ship.as_deref().is_none_or(is_ship_file);
    Ok(viewer.run()?)
}

fn save(screenshot: &Screenshot, path: &Path) -> Result<()> {
    output::save(path, &screenshot.to_png()?)?;
    note(&format!("Wrote {}", path.display()));
    Ok(())
}

fn print_timings(gpu: &Gpu, screenshot: &mut Screenshot, display: &DisplaySettings) -> Result<()> {
    let (adapter, quality, size) =
        (gpu.adapter.get_info().name, display.quality.unwrap_or_default(), display.resolution);
    note(&format!("{adapter}, {quality:?} quality at {} × {}: {}", size.x, size.y, timing::METHOD));
    let renderer_mb = screenshot.renderer().memory_bytes() as f64 / 1e6;
    let ocean_mb = screenshot.ocean().memory_bytes() as f64 / 1e6;
    note(&format!("memory: {renderer_mb:.0} MB for the renderer, and {ocean_mb:.0} MB for the ocean"));

    let mut out = std::io::stdout().lock();
    writeln!(out, "pass,ms")?;
    for name in Screenshot::pass_names() {
        let times = timing::passes(gpu, timing::THOROUGH, |encoder| Ok(screenshot.record_pass(&name, encoder)?))?;
        writeln!(out, "{name},{:.4}", times.median_ms)?;
    }
    Ok(())
}

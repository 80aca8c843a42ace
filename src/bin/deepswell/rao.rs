//! `deepswell rao`: writes a hull's response amplitude operators as CSV, with a row for each wavelength.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use deepswell::{RaoConditions, ResponseAmplitudeOperator};

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, MESH_HELP};
use crate::output::{file_ending_in, warn};
use crate::plot::{self, Axis, Line};

const MAX_HEADING_DEG: f64 = 720.0;
const MAX_WAVELENGTHS: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    mesh: PathBuf,
    /// The way the waves travel: 180 is head seas, and 90 is from starboard
    #[arg(long, allow_hyphen_values = true, value_name = "DEG")]
    heading: f64,
    /// From 0.1 to 20000 m each
    #[arg(long, required = true, allow_hyphen_values = true, value_delimiter = ',', value_name = "M,M,...", value_parser = parse_wavelength)]
    wavelengths: Vec<f64>,
    /// The ship's speed ahead
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "M/S")]
    speed: f64,
    /// Also plot them
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

/// The response at one wavelength.
struct Row {
    wavelength_m: f64,
    response: ResponseAmplitudeOperator,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let heading_deg = arguments.heading;
    ensure!(
        heading_deg.abs() <= MAX_HEADING_DEG,
        "--heading is {heading_deg}; give a number from -{MAX_HEADING_DEG} to {MAX_HEADING_DEG}"
    );
    ensure!(arguments.wavelengths.len() <= MAX_WAVELENGTHS, "that is over {MAX_WAVELENGTHS} wavelengths; give fewer");
    let water = flags.scene()?.sea;
    let ship = arguments.hull.load(&arguments.mesh, &water)?.settings;

    let mut out = std::io::stdout().lock();
    let mut rows = Vec::new();
    for &wavelength_m in &arguments.wavelengths {
        let conditions = RaoConditions::new(wavelength_m, heading_deg.to_radians()).with_speed(arguments.speed);
        let response = ResponseAmplitudeOperator::measure(&ship, &water, conditions)?;
        if !response.is_settled {
            warn(&format!("the motion in {wavelength_m} m waves did not settle; add some --roll-damping"));
        }
        // The header waits for the first result, so that a hull that is refused leaves no output.
        if rows.is_empty() {
            writeln!(out, "wavelength,heave,pitch,roll")?;
        }
        writeln!(out, "{wavelength_m},{:.4},{:.4},{:.4}", response.heave, response.pitch, response.roll)?;
        rows.push(Row { wavelength_m, response });
    }
    if let Some(path) = &arguments.plot {
        save_plot(path, heading_deg, rows)?;
    }
    Ok(())
}

fn save_plot(path: &Path, heading_deg: f64, mut rows: Vec<Row>) -> Result<()> {
    rows.sort_by(|first, second| first.wavelength_m.total_cmp(&second.wavelength_m));
    let line = |name: &str, motion: fn(&ResponseAmplitudeOperator) -> f64| {
        Line::new(name, rows.iter().map(|row| (row.wavelength_m, motion(&row.response))).collect())
    };
    let lines = [
        line("heave (m/m)", |response| response.heave),
        line("pitch (rad/rad)", |response| response.pitch),
        line("roll (rad/rad)", |response| response.roll),
    ];
    let title = format!("Response at a heading of {heading_deg}°");
    plot::save(path, &title, Axis::linear("wavelength (m)"), Axis::linear("response"), &lines)
}

fn parse_wavelength(text: &str) -> Result<f64, &'static str> {
    let wavelength_m = text.trim().parse().ok().filter(|wavelength_m| (0.1..=2e4).contains(wavelength_m));
    wavelength_m.ok_or("give lengths from 0.1 to 20000, with commas between")
}

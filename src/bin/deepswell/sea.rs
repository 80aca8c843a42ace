//! `deepswell sea`: prints the sea's significant wave height and periods, and plots its spectrum.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use deepswell::{Sea, SeaStatistics};

use crate::flags::Flags;
use crate::output::file_ending_in;
use crate::plot::{self, Axis, Line};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The time to give them for, where the weather changes
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "S")]
    time: f64,
    /// Also plot the spectrum
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(arguments.time.is_finite(), "--time is {}; give a number", arguments.time);
    let sea = flags.sea()?.at(arguments.time);
    let statistics = sea.statistics();
    if let Some(path) = &arguments.plot {
        save_plot(path, &sea, &statistics)?;
    }

    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", to_json(&sea, &statistics))?;
    } else {
        write_table(&mut out, &sea, &statistics)?;
    }
    Ok(())
}

fn to_json(sea: &Sea, statistics: &SeaStatistics) -> serde_json::Value {
    let row =
        |(frequency_hz, density_m2_hz)| serde_json::json!({ "frequency": frequency_hz, "density": density_m2_hz });
    let spectrum: Vec<_> = spectrum_curve(sea, statistics).into_iter().map(row).collect();
    serde_json::json!({
        "hs": statistics.hs_m,
        "tp": statistics.tp_s,
        "tm01": statistics.tm01_s,
        "tm02": statistics.tm02_s,
        "wind": sea.wind_m_s(),
        "modes": sea.modes().count(),
        "cascades": sea.cascades().len(),
        "chop": sea.chop(),
        "spectrum": spectrum,
    })
}

fn write_table(out: &mut impl Write, sea: &Sea, statistics: &SeaStatistics) -> io::Result<()> {
    let wanted_chop = sea.settings().chop;
    let chop_remark = if sea.chop() < wanted_chop {
        format!("lowered from {wanted_chop}, at which a sea this steep would fold")
    } else {
        "sideways displacement".to_owned()
    };
    writeln!(out, "hs    {:8.3} m    significant height", statistics.hs_m)?;
    writeln!(out, "tp    {:8.3} s    peak period", statistics.tp_s)?;
    writeln!(out, "tm01  {:8.3} s    mean period", statistics.tm01_s)?;
    writeln!(out, "tm02  {:8.3} s    zero-crossing period", statistics.tm02_s)?;
    writeln!(out, "wind  {:8.3} m/s  given, or implied by the waves", sea.wind_m_s())?;
    writeln!(out, "chop  {:8.3}      {chop_remark}", sea.chop())?;
    writeln!(out, "modes {:8}      in {} cascades", sea.modes().count(), sea.cascades().len())
}

fn save_plot(path: &Path, sea: &Sea, statistics: &SeaStatistics) -> Result<()> {
    let title = format!("Hs {:.2} m, Tp {:.2} s", statistics.hs_m, statistics.tp_s);
    let line = Line::new("the simulated modes", spectrum_curve(sea, statistics));
    plot::save(path, &title, Axis::linear("frequency (Hz)"), Axis::linear("variance density (m²/Hz)"), &[line])
}

/// The variance density (m²/Hz) against frequency (Hz), in even steps of which one ends exactly on the peak.
pub fn spectrum_curve(sea: &Sea, statistics: &SeaStatistics) -> Vec<(f64, f64)> {
    const STEPS: u32 = 240;
    /// The curve ends at about this multiple of the mean frequency, past which little energy is left.
    const SPAN_IN_MEAN_FREQUENCIES: f64 = 3.0;

    if statistics.hs_m == 0.0 {
        return vec![(0.0, 0.0), (1.0, 0.0)];
    }
    let steps_to_peak = (f64::from(STEPS) / SPAN_IN_MEAN_FREQUENCIES * statistics.tm01_s / statistics.tp_s).ceil();
    let frequencies_hz = (0..=STEPS).map(|step| f64::from(step) / steps_to_peak / statistics.tp_s);
    frequencies_hz.map(|frequency_hz| (frequency_hz, sea.density_m2_hz(frequency_hz))).collect()
}

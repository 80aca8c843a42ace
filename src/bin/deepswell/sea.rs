//! `deepswell sea`: the sea's figures, and a plot of its spectrum.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use deepswell::{Sea, SeaStatistics};

use crate::flags::Flags;
use crate::output::file_ending_in;
use crate::plot::{self, Axis};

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
    anyhow::ensure!(arguments.time.is_finite(), "--time is {}; give a number", arguments.time);
    let sea = flags.sea()?.at(arguments.time);
    let statistics = sea.statistics();
    let SeaStatistics { hs_m: hs, tp_s: tp, tm01_s: tm01, tm02_s: tm02, .. } = statistics;
    if let Some(path) = &arguments.plot {
        let [x_axis, y_axis] = [Axis::linear("frequency (Hz)"), Axis::linear("variance density (m²/Hz)")];
        let line = plot::Line::new("the simulated modes", spectrum_curve(&sea, &statistics));
        plot::save(path, &format!("Hs {hs:.2} m, Tp {tp:.2} s"), x_axis, y_axis, &[line])?;
    }

    let (wind, modes, cascades) = (sea.wind_m_s(), sea.modes().count(), sea.cascades().len());
    let mut out = std::io::stdout().lock();
    if arguments.json {
        let figures = serde_json::json!({
            "hs": hs, "tp": tp, "tm01": tm01, "tm02": tm02, "wind": wind, "modes": modes, "cascades": cascades,
            "chop": sea.chop(),
        });
        writeln!(out, "{figures}")?;
    } else {
        writeln!(out, "hs    {hs:8.3} m    significant height")?;
        writeln!(out, "tp    {tp:8.3} s    peak period")?;
        writeln!(out, "tm01  {tm01:8.3} s    mean period")?;
        writeln!(out, "tm02  {tm02:8.3} s    zero-crossing period")?;
        writeln!(out, "wind  {wind:8.3} m/s  given, or implied by the waves")?;
        writeln!(out, "chop  {:8.3}      {}", sea.chop(), chop_remark(&sea))?;
        writeln!(out, "modes {modes:8}      in {cascades} cascades")?;
    }
    Ok(())
}

fn chop_remark(sea: &Sea) -> String {
    match sea.settings().chop {
        wanted if sea.chop() < wanted => format!("lowered from {wanted}, at which a sea this steep would fold"),
        _ => "sideways displacement".to_owned(),
    }
}

/// Variance density (m²/Hz) against frequency (Hz), out to where little is left. One point falls on the peak.
pub fn spectrum_curve(sea: &Sea, statistics: &SeaStatistics) -> Vec<(f64, f64)> {
    const POINTS: u32 = 240;
    if statistics.hs_m == 0.0 {
        return vec![(0.0, 0.0), (1.0, 0.0)];
    }
    let steps_to_peak = (f64::from(POINTS) / 3.0 * statistics.tm01_s / statistics.tp_s).ceil();
    let frequencies_hz = (0..=POINTS).map(|step| f64::from(step) / steps_to_peak / statistics.tp_s);
    frequencies_hz.map(|hz| (hz, sea.density_m2_hz(hz))).collect()
}

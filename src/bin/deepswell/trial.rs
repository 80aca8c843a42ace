//! `deepswell trial`: runs a ship's builder's trials, and prints or plots them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use deepswell::{PolarPoint, ResistancePoint, SeaTrials};
use serde_json::{Value, json};

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, MESH_HELP};
use crate::output::{file_ending_in, note};
use crate::plot::{self, Axis, Line, Plot};

const KNOTS_PER_M_S: f64 = 3600.0 / 1852.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    ship: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also plot the results
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let water = flags.scene()?.sea;
    let loaded = arguments.hull.load(&arguments.ship, &water)?;
    if loaded.model.is_some() {
        note("a bare model is only towed; to drive it, make a ship file with `deepswell hull MODEL --save SHIP.toml`");
    }
    let trials = SeaTrials::run(&loaded.settings, &water)?;
    let length_m = loaded.settings.hull.size_m().x;
    if let Some(path) = &arguments.plot {
        save_plot(path, &trials)?;
    }
    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", to_json(&trials, length_m))?;
    } else {
        write_tables(&mut out, &trials, length_m)?;
    }
    Ok(())
}

fn to_json(trials: &SeaTrials, length_m: f64) -> Value {
    let resistance = trials.resistance.iter().map(|point| {
        json!({
            "speed": point.speed_m_s,
            "froude": point.froude,
            "resistance": point.resistance_n,
            "power": point.power_w,
            "trim": point.trim_rad.to_degrees(),
            "rise": point.rise_m,
        })
    });
    let turning_circle = trials.turning_circle.as_ref().map(|turn| {
        json!({
            "advance": turn.advance_m,
            "transfer": turn.transfer_m,
            "tactical_diameter": turn.tactical_diameter_m,
            "steady_diameter": turn.steady_diameter_m,
            "speed": turn.steady_speed_m_s,
            "heel": turn.heel_rad.to_degrees(),
        })
    });
    let zig_zags = trials.zig_zags.iter().map(|zig_zag| {
        json!({ "angle": zig_zag.angle_rad.to_degrees().round(), "overshoots": zig_zag.overshoots_rad.map(f64::to_degrees) })
    });
    let polar = trials.polar.iter().map(|point| {
        json!({
            "wind": point.wind_m_s,
            "angle": point.wind_angle_rad.to_degrees().round(),
            "speed": point.speed_m_s,
            "heel": point.heel_rad.to_degrees(),
            "leeway": point.leeway_rad.to_degrees(),
            "sail": point.canvas,
        })
    });
    json!({
        "length": length_m,
        "resistance": Value::from_iter(resistance),
        "top_speed": trials.top_speed_m_s,
        "turning_circle": turning_circle,
        "zig_zags": Value::from_iter(zig_zags),
        "crash_stop": trials.crash_stop.map(|stop| json!({ "track_reach": stop.track_reach_m, "time": stop.time_s })),
        "polar": Value::from_iter(polar),
    })
}

fn write_tables(out: &mut impl Write, trials: &SeaTrials, length_m: f64) -> io::Result<()> {
    writeln!(out, "speed (m/s)   knots  Froude  resistance (kN)  power (kW)  trim (°)  rise (m)")?;
    for &ResistancePoint { speed_m_s, froude, resistance_n, power_w, trim_rad, rise_m, .. } in &trials.resistance {
        let (knots, kn, kw, trim_deg) =
            (speed_m_s * KNOTS_PER_M_S, resistance_n / 1e3, power_w / 1e3, trim_rad.to_degrees());
        writeln!(out, "{speed_m_s:11.2} {knots:7.1} {froude:7.2} {kn:16.3} {kw:11.2} {trim_deg:9.2} {rise_m:9.3}")?;
    }

    let distance = |distance_m: f64| format!("{distance_m:.1} m, {:.2} lengths", distance_m / length_m);
    if let Some(speed_m_s) = trials.top_speed_m_s {
        writeln!(out, "\ntop speed          {speed_m_s:.2} m/s, {:.1} knots", speed_m_s * KNOTS_PER_M_S)?;
        if let Some(turn) = &trials.turning_circle {
            let lean = if turn.heel_rad > 0.0 { "inward" } else { "outward" };
            writeln!(out, "advance            {}", distance(turn.advance_m))?;
            writeln!(out, "transfer           {}", distance(turn.transfer_m))?;
            writeln!(out, "tactical diameter  {}", distance(turn.tactical_diameter_m))?;
            writeln!(out, "steady diameter    {}", distance(turn.steady_diameter_m))?;
            writeln!(
                out,
                "in that turn       {:.2} m/s, heeled {:.1}° {lean}",
                turn.steady_speed_m_s,
                turn.heel_rad.abs().to_degrees()
            )?;
        } else {
            writeln!(out, "turning circle     it does not get round; give it a rudder, or a larger one")?;
        }
        for zig_zag in &trials.zig_zags {
            let [first_deg, second_deg] = zig_zag.overshoots_rad.map(f64::to_degrees);
            writeln!(
                out,
                "{:.0}° zig-zag        overshoots of {first_deg:.1}° and {second_deg:.1}°",
                zig_zag.angle_rad.to_degrees()
            )?;
        }
        if let Some(stop) = trials.crash_stop {
            writeln!(out, "crash stop         {}, in {:.1} s", distance(stop.track_reach_m), stop.time_s)?;
        }
    }

    if !trials.polar.is_empty() {
        writeln!(out, "\nwind (m/s)  angle (°)  speed (m/s)   knots  heel (°)  leeway (°)  sail")?;
    }
    for &PolarPoint { wind_m_s, wind_angle_rad, speed_m_s, heel_rad, leeway_rad, canvas, .. } in &trials.polar {
        let [angle, heel, leeway] = [wind_angle_rad, heel_rad, leeway_rad].map(f64::to_degrees);
        let knots = speed_m_s * KNOTS_PER_M_S;
        writeln!(
            out,
            "{wind_m_s:10.0} {angle:10.0} {speed_m_s:12.2} {knots:7.1} {heel:9.1} {leeway:11.1} {canvas:5.2}"
        )?;
    }
    Ok(())
}

fn save_plot(path: &Path, trials: &SeaTrials) -> Result<()> {
    let against_speed = |name: &str, value: fn(&ResistancePoint) -> f64| {
        vec![Line::new(name, trials.resistance.iter().map(|point| (point.speed_m_s, value(point))).collect())]
    };
    let track = trials.turning_circle.iter().map(|turn| {
        Line::new("hard to starboard", turn.track_m.iter().map(|point_m| (point_m.y, point_m.x)).collect())
    });
    let zig_zags = trials.zig_zags.iter().map(|zig_zag| {
        let points = zig_zag.headings.iter().map(|point| (point.x, point.y.to_degrees()));
        Line::new(format!("{:.0}°", zig_zag.angle_rad.to_degrees()), points.collect())
    });
    let polar = trials.polar.chunk_by(|first, second| first.wind_m_s == second.wind_m_s).map(|points| {
        let speeds = points.iter().map(|point| (point.wind_angle_rad.to_degrees(), point.speed_m_s));
        Line::new(format!("{} m/s of wind", points[0].wind_m_s), speeds.collect())
    });
    let figures = [
        (["Resistance", "speed (m/s)", "kN"], against_speed("towed", |point| point.resistance_n / 1e3)),
        (["Trim", "speed (m/s)", "degrees, bow up"], against_speed("towed", |point| point.trim_rad.to_degrees())),
        (["Effective power", "speed (m/s)", "kW"], against_speed("towed", |point| point.power_w / 1e3)),
        (["Turning circle", "to starboard (m)", "ahead (m)"], track.collect()),
        (["Zig-zag", "time (s)", "heading (degrees)"], zig_zags.collect()),
        (["Under sail", "true wind angle (degrees)", "speed (m/s)"], polar.collect()),
    ];
    let plots = figures.iter().filter(|(_, lines)| !lines.is_empty()).map(|([title, x_title, y_title], lines)| Plot {
        title,
        x_axis: Axis::linear(x_title),
        y_axis: Axis::linear(y_title),
        lines,
    });
    plot::save_all(path, &plots.collect::<Vec<_>>())
}

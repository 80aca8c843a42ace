//! `deepswell hull`: reports a ship model's hydrostatics, its curve of static stability and its natural periods.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use deepswell::Hull;
use deepswell::import::Prepared;

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, Loaded, LoadedModel, MESH_HELP, describe_size, has_extension, is_ship_file};
use crate::output::{file_ending_in, note};
use crate::plot::{self, Axis, Line};

/// The step between the heel angles of the GZ curve, which runs from 0° to 180°.
const HEEL_STEP_DEG: usize = 5;
/// The table shows only every third of those angles, so that it fits a terminal.
const TABLE_HEEL_STRIDE: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    mesh: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also plot the righting arm
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
    /// Write a first ship file, with the prepared hull beside it; or only the hull, if the name ends in .hull
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let loaded = arguments.hull.load_with_warnings_only(&arguments.mesh, &flags.scene()?.sea)?;
    if let Some(path) = &arguments.save {
        save(path, arguments, &loaded)?;
    }
    let gz_curve = gz_curve(&loaded.prepared.hull)?;
    if let Some(path) = &arguments.plot {
        let line = Line::new("free to trim", gz_curve.clone());
        plot::save(path, "Stability", Axis::linear("heel (degrees)"), Axis::linear("righting arm (m)"), &[line])?;
    }

    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", to_json(&loaded, &gz_curve))?;
    } else {
        write_table(&mut out, &loaded, &gz_curve)?;
    }
    Ok(())
}

/// Writes the hull alone, or a first ship file with the hull beside it, as the path's extension asks.
fn save(path: &Path, arguments: &Arguments, loaded: &Loaded) -> Result<()> {
    if has_extension(path, "hull") {
        return Ok(loaded.prepared.hull.save(path)?);
    }
    ensure!(is_ship_file(path), "{}: end the name in .toml, or in .hull for the hull alone", path.display());
    let model =
        loaded.model.as_ref().context("that is a ship file already; to store its hull, end the name in .hull")?;
    let hull_path = model.ship_file_writer(&arguments.mesh, &arguments.hull, &loaded.settings).save(path)?;
    note(&format!(
        "Saved, with its hull in {}. Sail it with: deepswell view --ship {}",
        hull_path.display(),
        path.display()
    ));
    Ok(())
}

/// The righting arm GZ (m) against the angle of heel (degrees), with the hull free to trim.
fn gz_curve(hull: &Hull) -> Result<Vec<(f64, f64)>> {
    let mut curve = Vec::new();
    for heel_deg in (0..=180).step_by(HEEL_STEP_DEG).map(f64::from) {
        curve.push((heel_deg, hull.heeled(heel_deg.to_radians())?.righting_arm_m()));
    }
    Ok(curve)
}

/// One number that both forms of the report have.
struct Figure {
    name: &'static str,
    /// A motion in which the hull is unstable has no natural period.
    value: Option<f64>,
    unit: &'static str,
}

fn figures(hull: &Hull) -> [Figure; 11] {
    let upright = hull.hydrostatics();
    let periods = hull.natural_periods();
    let figure = |name, value, unit| Figure { name, value, unit };
    [
        figure("mass", Some(hull.mass().mass_kg), "kg"),
        figure("volume", Some(upright.volume_m3), "m³"),
        figure("draught", Some(upright.draught_m), "m"),
        figure("trim", Some(upright.trim_rad.to_degrees()), "° bow up"),
        figure("waterplane_area", Some(upright.waterplane_area_m2), "m²"),
        figure("wetted_area", Some(upright.wetted_area_m2), "m²"),
        figure("gm_transverse", Some(upright.gm_transverse_m), "m"),
        figure("gm_longitudinal", Some(upright.gm_longitudinal_m), "m"),
        figure("period_heave", periods.heave_s, "s"),
        figure("period_pitch", periods.pitch_s, "s"),
        figure("period_roll", periods.roll_s, "s"),
    ]
}

fn to_json(loaded: &Loaded, gz_curve: &[(f64, f64)]) -> serde_json::Value {
    let Prepared { hull, centre_of_mass_m, repairs, assumptions, warnings, .. } = &loaded.prepared;
    let size_m = loaded.model.as_ref().map_or(hull.size_m(), |model| model.axes.size_m);
    let mut object = serde_json::json!({
        "com": centre_of_mass_m,
        "panels": hull.panels().len(),
        "gz": gz_curve,
        "repairs": repairs,
        "assumptions": assumptions,
        "warnings": warnings,
        "length": size_m.x,
        "beam": size_m.z,
        "height": size_m.y,
        "axes_certain": loaded.model.as_ref().is_none_or(|model| model.axes.is_certain()),
    });
    if let Some(LoadedModel { axes, hull_settings, .. }) = &loaded.model {
        object["up"] = axes.up.to_string().into();
        object["bow"] = axes.bow.to_string().into();
        object["scale"] = hull_settings.scale.into();
    }
    for Figure { name, value, .. } in figures(hull) {
        object[name] = value.into();
    }
    object
}

fn write_table(out: &mut impl Write, loaded: &Loaded, gz_curve: &[(f64, f64)]) -> io::Result<()> {
    let Prepared { hull, repairs, assumptions, .. } = &loaded.prepared;
    if let Some(LoadedModel { axes, .. }) = &loaded.model {
        let doubt = if axes.is_certain() { "" } else { " (not certain)" };
        writeln!(out, "{:<16}up {}, bow {}{doubt}", "axes", axes.up, axes.bow)?;
        writeln!(out, "{:<16}{}", "model", describe_size(axes.size_m))?;
    }
    writeln!(out, "{:<16}{}", "hull", describe_size(hull.size_m()))?;
    for Figure { name, value, unit } in figures(hull) {
        match value {
            Some(value) => writeln!(out, "{name:<16}{value:14.3} {unit}")?,
            None => writeln!(out, "{name:<16}none: it is unstable")?,
        }
    }

    let shown_points = || gz_curve.iter().step_by(TABLE_HEEL_STRIDE);
    let heel_cells: String = shown_points().map(|(heel_deg, _)| format!("{heel_deg:7}")).collect();
    let arm_cells: String = shown_points().map(|(_, arm_m)| format!("{arm_m:7.3}")).collect();
    writeln!(out, "heel (°){heel_cells}")?;
    writeln!(out, "gz (m)  {arm_cells}")?;

    for repair in repairs {
        writeln!(out, "repair: {repair}")?;
    }
    for assumption in assumptions {
        writeln!(out, "assumed: {assumption}")?;
    }
    Ok(())
}

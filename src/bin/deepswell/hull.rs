//! `deepswell hull`: how a ship model floats.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use deepswell::import::Prepared;
use deepswell::{Hydrostatics, NaturalPeriods};

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, Loaded, LoadedModel, MESH_HELP, describe_size, has_extension, is_ship_file};
use crate::output::{file_ending_in, note};
use crate::plot;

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

fn save(path: &Path, arguments: &Arguments, loaded: &Loaded) -> Result<()> {
    if has_extension(path, "hull") {
        return Ok(loaded.prepared.hull.save(path)?);
    }
    ensure!(is_ship_file(path), "{}: end the name in .toml, or in .hull for the hull alone", path.display());
    let model =
        loaded.model.as_ref().context("that is a ship file already; to store its hull, end the name in .hull")?;
    let hull_path = model.draft(&arguments.mesh, &arguments.hull, &loaded.settings).save(path)?;
    note(&format!(
        "Saved, with its hull in {}. Sail it with: deepswell view --ship {}",
        hull_path.display(),
        path.display()
    ));
    Ok(())
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let loaded = arguments.hull.load_with_warnings_only(&arguments.mesh, &flags.scene()?.sea)?;
    arguments.save.iter().try_for_each(|path| save(path, arguments, &loaded))?;
    let Prepared { hull, centre_of_mass_m, repairs, assumptions, warnings, .. } = loaded.prepared;
    let righting_arm = |degrees: f64| Ok((degrees, hull.heeled(degrees.to_radians())?.righting_arm_m()));
    let gz = (0..=180).step_by(5).map(f64::from).map(righting_arm).collect::<Result<Vec<_>>>()?;
    if let Some(path) = &arguments.plot {
        let [x_axis, y_axis] = [plot::Axis::linear("heel (degrees)"), plot::Axis::linear("righting arm (m)")];
        plot::save(path, "Stability", x_axis, y_axis, &[plot::Line::new("free to trim", gz.clone())])?;
    }

    let upright: Hydrostatics = hull.hydrostatics();
    let NaturalPeriods { heave_s, pitch_s, roll_s, .. } = hull.natural_periods();
    let figures = [
        ("mass", Some(hull.mass().mass_kg), "kg"),
        ("volume", Some(upright.volume_m3), "m³"),
        ("draught", Some(upright.draught_m), "m"),
        ("trim", Some(upright.trim_rad.to_degrees()), "° bow up"),
        ("waterplane_area", Some(upright.waterplane_area_m2), "m²"),
        ("wetted_area", Some(upright.wetted_area_m2), "m²"),
        ("gm_transverse", Some(upright.gm_transverse_m), "m"),
        ("gm_longitudinal", Some(upright.gm_longitudinal_m), "m"),
        ("period_heave", heave_s, "s"),
        ("period_pitch", pitch_s, "s"),
        ("period_roll", roll_s, "s"),
    ];
    let size_m = loaded.model.as_ref().map_or(hull.size_m(), |model| model.axes.size_m);
    let mut out = std::io::stdout().lock();
    if arguments.json {
        let mut object = serde_json::json!({
            "com": centre_of_mass_m, "panels": hull.panels().len(), "gz": gz,
            "repairs": repairs, "assumptions": assumptions, "warnings": warnings,
            "length": size_m.x, "beam": size_m.z, "height": size_m.y,
            "axes_certain": loaded.model.as_ref().is_none_or(|model| model.axes.is_certain()),
        });
        if let Some(LoadedModel { axes, hull_settings, .. }) = &loaded.model {
            object["up"] = axes.up.to_string().into();
            object["bow"] = axes.bow.to_string().into();
            object["scale"] = hull_settings.scale.into();
        }
        figures.iter().for_each(|&(name, value, _)| object[name] = value.into());
        return Ok(writeln!(out, "{object}")?);
    }
    if let Some(LoadedModel { axes, .. }) = &loaded.model {
        let doubt = if axes.is_certain() { "" } else { " (not certain)" };
        writeln!(out, "{:<16}up {}, bow {}{doubt}", "axes", axes.up, axes.bow)?;
        writeln!(out, "{:<16}{}", "model", describe_size(size_m))?;
    }
    writeln!(out, "{:<16}{}", "hull", describe_size(hull.size_m()))?;
    for (name, value, unit) in figures {
        writeln!(
            out,
            "{name:<16}{}",
            value.map_or("none: it is unstable".to_owned(), |value| format!("{value:14.3} {unit}"))
        )?;
    }
    let cells = |cell: fn(&(f64, f64)) -> String| gz.iter().step_by(3).map(cell).collect::<String>();
    writeln!(out, "heel (°){}", cells(|(heel_deg, _)| format!("{heel_deg:7}")))?;
    writeln!(out, "gz (m)  {}", cells(|(_, arm_m)| format!("{arm_m:7.3}")))?;
    repairs.iter().try_for_each(|repair| writeln!(out, "repair: {repair}"))?;
    Ok(assumptions.iter().try_for_each(|assumption| writeln!(out, "assumed: {assumption}"))?)
}

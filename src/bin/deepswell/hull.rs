//! `deepswell hull`: how a ship model floats.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use deepswell::import::{Axis, HullSettings, Loading, Model, Prepared};
use deepswell::{Hydrostatics, NaturalPeriods};

use crate::flags::{Flags, three_numbers};
use crate::output::{file_ending_in, note};
use crate::plot;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    hull: HullFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also plot the righting arm
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
}

#[derive(clap::Args)]
struct HullFlags {
    /// An OBJ, STL, glTF or GLB file. It need not be watertight
    mesh: PathBuf,
    /// Which way is up in the file
    #[arg(long, allow_hyphen_values = true, ignore_case = true, default_value = "+y", value_name = "AXIS")]
    up: Axis,
    /// Which way the bow points in the file
    #[arg(long, allow_hyphen_values = true, ignore_case = true, default_value = "+x", value_name = "AXIS")]
    bow: Axis,
    /// Metres to one of the file's units
    #[arg(long, allow_hyphen_values = true, default_value_t = 1.0, value_name = "S")]
    scale: f64,
    /// [default: enough to put 40% of the hull under water]
    #[arg(long, allow_hyphen_values = true, value_name = "KG", conflicts_with = "waterline")]
    mass: Option<f64>,
    /// The surface's coordinate along the up axis's letter, after scaling; instead of --mass
    #[arg(long, allow_hyphen_values = true, value_name = "H")]
    waterline: Option<f64>,
    /// The centre of mass, in the file's axes after scaling [default: where it floats level and stable]
    #[arg(long, allow_hyphen_values = true, value_name = "X,Y,Z", value_parser = three_numbers)]
    com: Option<[f64; 3]>,
    /// The radii of gyration in metres [default: an ordinary ship's]
    #[arg(long, allow_hyphen_values = true, value_name = "ROLL,PITCH,YAW", value_parser = three_numbers)]
    gyration: Option<[f64; 3]>,
    /// Use only this glTF node or OBJ object; may be repeated
    #[arg(long, value_name = "NAME")]
    node: Vec<String>,
    /// The most triangles in the closed hull, from 100 to 2000 [default: 600]
    #[arg(long, allow_hyphen_values = true, value_name = "N")]
    panels: Option<u32>,
}

impl HullFlags {
    fn prepare(&self, flags: &Flags) -> Result<Prepared> {
        let water = flags.scene()?.0.sea;
        let loading = self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or_default();
        let mut settings = HullSettings::new(loading).with_axes(self.up, self.bow);
        (settings.scale, settings.panels) = (self.scale, self.panels.unwrap_or(settings.panels));
        (settings.centre_of_mass_m, settings.gyration_m) = (self.com.map(Into::into), self.gyration);
        (settings.density_kg_m3, settings.gravity_m_s2) = (water.density_kg_m3, water.gravity_m_s2);

        let model = Model::load(&self.mesh)?;
        let chosen = if self.node.is_empty() { Ok(model) } else { model.only(&self.node) };
        let prepared = chosen.and_then(|model| model.prepare(&settings)).context(self.mesh.display().to_string())?;
        prepared.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
        Ok(prepared)
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let Prepared { hull, centre_of_mass_m, repairs, assumptions, warnings, .. } = arguments.hull.prepare(flags)?;
    let righting_arm = |degrees: f64| Ok((degrees, hull.heeled(degrees.to_radians())?.righting_arm_m()));
    let gz = (0..=180).step_by(5).map(f64::from).map(righting_arm).collect::<Result<Vec<_>>>()?;
    if let Some(path) = &arguments.plot {
        let axes = [plot::Axis::plain("heel (degrees)"), plot::Axis::plain("righting arm (m)")];
        plot::save(path, "Stability", axes, &[("free to trim".to_owned(), gz.clone())])?;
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
    let mut out = std::io::stdout().lock();
    if arguments.json {
        let mut object = serde_json::json!({
            "com": centre_of_mass_m, "panels": hull.panels().len(), "gz": gz,
            "repairs": repairs, "assumptions": assumptions, "warnings": warnings,
        });
        figures.iter().for_each(|&(name, value, _)| object[name] = value.into());
        return Ok(writeln!(out, "{object}")?);
    }
    for (name, value, unit) in figures {
        writeln!(
            out,
            "{name:<16}{}",
            value.map_or("none: it is unstable".to_owned(), |value| format!("{value:14.3} {unit}"))
        )?;
    }
    let cells = |cell: fn(&(f64, f64)) -> String| gz.iter().step_by(3).map(cell).collect::<String>();
    writeln!(out, "heel (°){}\ngz (m)  {}", cells(|it| format!("{:7}", it.0)), cells(|it| format!("{:7.3}", it.1)))?;
    repairs.iter().try_for_each(|repair| writeln!(out, "repair: {repair}"))?;
    Ok(assumptions.iter().try_for_each(|assumption| writeln!(out, "assumed: {assumption}"))?)
}

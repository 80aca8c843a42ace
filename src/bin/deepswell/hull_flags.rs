//! The flags that turn a model, or a ship file, into a ship.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use deepswell::import::{Axis, HullSettings, Loading, Model, Prepared, ShipFile, Step};
use deepswell::{SeaSettings, Ship, ShipSettings};

use crate::flags::three_numbers;
use crate::output::note;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The hull")]
pub struct HullFlags {
    /// Which way is up in the file: +x, -x, +y, -y, +z or -z [default: +y]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = axis)]
    up: Option<Axis>,
    /// Which way the bow points in the file [default: +x]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = axis)]
    bow: Option<Axis>,
    /// Metres to one of the file's units [default: 1]
    #[arg(long, allow_hyphen_values = true, value_name = "S")]
    scale: Option<f64>,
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
    /// Roll damping beyond that of the waves it makes, as a share of critical [default: 0.05]
    #[arg(long, allow_hyphen_values = true, value_name = "FRACTION")]
    roll_damping: Option<f64>,
    /// Use only this glTF node or OBJ object; may be repeated
    #[arg(long, value_name = "NAME")]
    pub node: Vec<String>,
    /// The most triangles in the closed hull, from 100 to 2000 [default: 600]
    #[arg(long, allow_hyphen_values = true, value_name = "N")]
    panels: Option<u32>,
}

/// As a ship file spells it.
fn axis(text: &str) -> Result<Axis, &'static str> {
    serde_json::from_value(text.into()).or(Err("give +x, -x, +y, -y, +z or -z"))
}

pub const MESH_HELP: &str = "An OBJ, STL, glTF or GLB file, which need not be watertight; or a ship file";

pub struct Loaded {
    pub settings: ShipSettings,
    pub prepared: Prepared,
    /// Unless it came from a ship file.
    pub model: Option<(Model, HullSettings)>,
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn is_ship_file(path: &Path) -> bool {
    has_extension(path, "toml") || has_extension(path, "ship")
}

pub fn warn_of(prepared: &Prepared) {
    prepared.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
}

/// Names each step on standard error, if the model is large or the wait has grown long.
fn progress(is_large: bool) -> impl FnMut(Step) {
    let start = Instant::now();
    move |step| {
        if is_large || start.elapsed() > Duration::from_secs(3) {
            note(match step {
                Step::Surveying => "preparing the hull, 1 of 3: looking for holes",
                Step::Remeshing => "preparing the hull, 2 of 3: closing and panelling it",
                _ => "preparing the hull, 3 of 3: solving for the water round it",
            });
        }
    }
}

impl HullFlags {
    pub fn load(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let mut loaded = if is_ship_file(path) { self.load_ship_file(path)? } else { self.prepare(path, water)? };
        loaded.settings.roll_damping = self.roll_damping.unwrap_or(loaded.settings.roll_damping);
        Ship::new(&loaded.settings)?;
        warn_of(&loaded.prepared);
        Ok(loaded)
    }

    fn load_ship_file(&self, path: &Path) -> Result<Loaded> {
        let is_bare = *self == Self { roll_damping: self.roll_damping, ..Self::default() };
        ensure!(is_bare, "a ship file describes its own hull; leave the hull flags out, or change its [hull] table");
        let ShipFile { settings, prepared, .. } = ShipFile::load_with_progress(path, progress(false))?;
        Ok(Loaded { settings, prepared, model: None })
    }

    fn prepare(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let loading = self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or_default();
        let mut axes = HullSettings::new(loading);
        (axes.up, axes.bow) = (self.up.unwrap_or(axes.up), self.bow.unwrap_or(axes.bow));
        (axes.scale, axes.panels) = (self.scale.unwrap_or(axes.scale), self.panels.unwrap_or(axes.panels));
        (axes.centre_of_mass_m, axes.gyration_m) = (self.com.map(Into::into), self.gyration);
        (axes.density_kg_m3, axes.gravity_m_s2) = (water.density_kg_m3, water.gravity_m_s2);

        let model = Model::load(path)?;
        let progress = progress(model.triangle_count() > 100_000);
        let prepared = model.clone().only(&self.node).and_then(|it| it.prepare_with_progress(&axes, progress));
        let prepared = prepared.context(path.display().to_string())?;
        Ok(Loaded { settings: ShipSettings::new(prepared.hull.clone()), prepared, model: Some((model, axes)) })
    }
}

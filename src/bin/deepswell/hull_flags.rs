//! The flags that turn a model, or a ship file, into a ship.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use deepswell::glam::DVec3;
use deepswell::import::{Axis, Draft, FoundAxes, HullSettings, Loading, Model, Prepared, ShipFile, Step};
use deepswell::{SeaSettings, Ship, ShipSettings};

use crate::flags::three_numbers;
use crate::output::note;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The hull")]
pub struct HullFlags {
    /// Which way is up in the file: +x, -x, +y, -y, +z or -z [default: found from the shape]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = axis)]
    up: Option<Axis>,
    /// Which way the bow points in the file [default: found from the shape]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = axis)]
    bow: Option<Axis>,
    /// Metres to one of the file's units [default: 1]
    #[arg(long, allow_hyphen_values = true, value_name = "S")]
    scale: Option<f64>,
    /// Scale the model to this length in metres, from its foremost point to its aftmost; instead of --scale
    #[arg(long, allow_hyphen_values = true, value_name = "M", conflicts_with = "scale", value_parser = length)]
    length: Option<f64>,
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
    /// Use only this glTF or FBX node, or this OBJ object; may be repeated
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

fn length(text: &str) -> Result<f64, &'static str> {
    let length_m = text.parse().ok().filter(|length_m| (0.01..=10_000.0).contains(length_m));
    length_m.ok_or("give a length in metres, from 0.01 to 10000")
}

/// A model of another length (m) is more likely to be in other units than to be that large or small.
const ORDINARY_LENGTHS_M: RangeInclusive<f64> = 0.3..=100.0;

pub const MESH_HELP: &str = "An OBJ, STL, glTF, GLB or FBX file, which need not be watertight; or a ship file";

pub struct Loaded {
    pub settings: ShipSettings,
    pub prepared: Prepared,
    /// Unless it came from a ship file.
    pub model: Option<LoadedModel>,
}

pub struct LoadedModel {
    /// With all its nodes.
    pub whole: Model,
    pub hull_settings: HullSettings,
    pub axes: FoundAxes,
}

impl LoadedModel {
    /// A first ship file for it. `path` is the model's file.
    pub fn draft<'a>(&'a self, path: &'a Path, flags: &'a HullFlags, ship: &'a ShipSettings) -> Draft<'a> {
        Draft::new(path, &self.whole, &flags.node, &self.hull_settings, ship)
    }
}

/// A length, height and beam in words.
pub fn describe_size(size_m: DVec3) -> String {
    format!("{:.2} m long, {:.2} m wide and {:.2} m high", size_m.x, size_m.z, size_m.y)
}

/// A line for each axis that the shape left open, with the flags to try.
fn doubts(axes: &FoundAxes) -> Vec<String> {
    let doubt = |name: &str, taken: Axis, others: &[Axis]| {
        let flags: Vec<String> = others.iter().map(|other| format!("--{name} {other}")).collect();
        let remedy = format!("give --{name} {taken} if that is right, or try {}", flags.join(" or "));
        (!others.is_empty()).then(|| format!("the shape does not settle the {name} axis, so it is {taken}; {remedy}"))
    };
    [doubt("up", axes.up, &axes.other_ups), doubt("bow", axes.bow, &axes.other_bows)].into_iter().flatten().collect()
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
    /// Loads a model or a ship file, and says on standard error which axes were chosen for a model.
    pub fn load(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let loaded = self.load_with_warnings_only(path, water)?;
        if let Some(LoadedModel { axes, .. }) = &loaded.model
            && (self.up.is_none() || self.bow.is_none())
        {
            let size = describe_size(axes.size_m);
            note(&format!("{}: up is {} and the bow is {}; it is {size}", path.display(), axes.up, axes.bow));
        }
        Ok(loaded)
    }

    /// For a command that reports the axes itself.
    pub fn load_with_warnings_only(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let mut loaded = if is_ship_file(path) { self.load_ship_file(path)? } else { self.prepare(path, water)? };
        loaded.settings.roll_damping = self.roll_damping.unwrap_or(loaded.settings.roll_damping);
        Ship::new(&loaded.settings)?;
        warn_of(&loaded.prepared);
        for doubt in loaded.model.iter().flat_map(|model| doubts(&model.axes)) {
            note(&format!("warning: {doubt}"));
            loaded.prepared.assumptions.push(doubt);
        }
        Ok(loaded)
    }

    fn load_ship_file(&self, path: &Path) -> Result<Loaded> {
        let is_bare = *self == Self { roll_damping: self.roll_damping, ..Self::default() };
        ensure!(is_bare, "a ship file describes its own hull; leave the hull flags out, or change its [hull] table");
        let ShipFile { settings, prepared, .. } = ShipFile::load_with_progress(path, progress(false))?;
        Ok(Loaded { settings, prepared, model: None })
    }

    fn prepare(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let (whole, in_file) = (Model::load(path)?, || path.display().to_string());
        let model = whole.clone().only(&self.node).with_context(in_file)?;
        let mut scale = self.scale.unwrap_or(1.0);
        let mut axes = model.find_axes(self.up, self.bow, scale);
        // A model with no length is flat, which preparing it will say.
        if let Some(length_m) = self.length.filter(|_| axes.size_m.x > 0.0) {
            scale = length_m / axes.size_m.x;
            axes.size_m *= scale;
        }

        let loading = self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or_default();
        let mut hull_settings = HullSettings::new(loading).with_axes(axes.up, axes.bow);
        hull_settings.scale = scale;
        hull_settings.panels = self.panels.unwrap_or(hull_settings.panels);
        hull_settings.centre_of_mass_m = self.com.map(Into::into);
        hull_settings.gyration_m = self.gyration;
        hull_settings.density_kg_m3 = water.density_kg_m3;
        hull_settings.gravity_m_s2 = water.gravity_m_s2;

        let progress = progress(model.triangle_count() > 100_000);
        let mut prepared = model.prepare_with_progress(&hull_settings, progress).with_context(in_file)?;
        if self.scale.is_none() && self.length.is_none() && !ORDINARY_LENGTHS_M.contains(&axes.size_m.x) {
            prepared.warnings.push(format!(
                "it is {:.3} m long, if the file is in metres; if not, give its real length with --length M, \
                 or the metres to a unit with --scale S",
                axes.size_m.x
            ));
        }
        let settings = ShipSettings::new(prepared.hull.clone());
        Ok(Loaded { settings, prepared, model: Some(LoadedModel { whole, hull_settings, axes }) })
    }
}

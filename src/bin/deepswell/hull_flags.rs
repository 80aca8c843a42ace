//! The flags that turn a model or a ship file into a ship, and the notes and warnings that go with loading it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use deepswell::glam::DVec3;
use deepswell::import::{
    Axis, BuiltInShip, FoundAxes, HullSettings, Loading, Model, Prepared, ShipFile, ShipFileWriter, Step,
};
use deepswell::{SeaSettings, Ship, ShipSettings};

use crate::flags::parse_three_numbers;
use crate::output::{note, warn_of_each};

/// The help for a command's `MESH` argument.
pub const MESH_HELP: &str =
    "An OBJ, STL, glTF, GLB or FBX file, which need not be watertight; a ship file; or brig, speedboat, tug or sloop";

/// A model of any other length is more likely to be in other units than to be that large or small.
const ORDINARY_LENGTHS_M: RangeInclusive<f64> = 0.3..=100.0;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The hull")]
pub struct HullFlags {
    /// Which way is up in the file: +x, -x, +y, -y, +z or -z [default: found from the shape]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = parse_axis)]
    up: Option<Axis>,
    /// Which way the bow points in the file [default: found from the shape]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS", value_parser = parse_axis)]
    bow: Option<Axis>,
    /// Metres to one of the file's units [default: 1]
    #[arg(long, allow_hyphen_values = true, value_name = "S")]
    scale: Option<f64>,
    /// Scale the model to this length in metres, from its foremost point to its aftmost; instead of --scale
    #[arg(long, allow_hyphen_values = true, value_name = "M", conflicts_with = "scale", value_parser = parse_length)]
    length: Option<f64>,
    /// [default: enough to put 40% of the hull under water]
    #[arg(long, allow_hyphen_values = true, value_name = "KG", conflicts_with = "waterline")]
    mass: Option<f64>,
    /// The surface's coordinate along the up axis's letter, after scaling; instead of --mass
    #[arg(long, allow_hyphen_values = true, value_name = "H")]
    waterline: Option<f64>,
    /// Make it weigh just what it displaces when wholly under, as a submarine does
    #[arg(long, conflicts_with_all = ["mass", "waterline"])]
    neutral: bool,
    /// The centre of mass, in the file's axes after scaling [default: where it floats level and stable]
    #[arg(long, allow_hyphen_values = true, value_name = "X,Y,Z", value_parser = parse_three_numbers)]
    com: Option<[f64; 3]>,
    /// The radii of gyration in metres [default: an ordinary ship's]
    #[arg(long, allow_hyphen_values = true, value_name = "ROLL,PITCH,YAW", value_parser = parse_three_numbers)]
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

/// A ship that was loaded from a model or from a ship file.
pub struct Loaded {
    pub settings: ShipSettings,
    pub prepared: Prepared,
    /// The model that the hull was made from, or `None` if the ship came from a ship file.
    pub model: Option<LoadedModel>,
}

/// A model, with the settings that made a hull of it.
pub struct LoadedModel {
    /// The model with all its nodes, whichever `--node` chose.
    pub whole: Model,
    pub hull_settings: HullSettings,
    pub axes: FoundAxes,
}

impl LoadedModel {
    /// The writer of a first ship file for this model. `path` is the model's file.
    pub fn ship_file_writer<'a>(
        &'a self,
        path: &'a Path,
        flags: &'a HullFlags,
        ship: &'a ShipSettings,
    ) -> ShipFileWriter<'a> {
        ShipFileWriter::new(path, &self.whole, &flags.node, &self.hull_settings, ship)
    }
}

impl HullFlags {
    /// Loads a model or a ship file, prints its warnings, and says which axes were found for a model.
    pub fn load(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let loaded = self.load_with_warnings_only(path, water)?;
        if let Some(model) = &loaded.model
            && (self.up.is_none() || self.bow.is_none())
        {
            note_axes(path, &model.axes);
        }
        Ok(loaded)
    }

    /// Loads a model or a ship file and prints its warnings, for a command that reports the axes itself.
    pub fn load_with_warnings_only(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let mut loaded = if is_ship_file(path) { self.load_ship_file(path)? } else { self.load_model(path, water)? };
        if let Some(roll_damping) = self.roll_damping {
            loaded.settings.roll_damping = roll_damping;
        }
        // Making a ship checks its settings.
        Ship::new(&loaded.settings)?;

        warn_of_each(&loaded.prepared.warnings);
        if let Some(model) = &loaded.model {
            let warnings = axis_warnings(&model.axes);
            warn_of_each(&warnings);
            loaded.prepared.assumptions.extend(warnings);
        }
        Ok(loaded)
    }

    fn load_ship_file(&self, path: &Path) -> Result<Loaded> {
        let only_roll_damping = Self { roll_damping: self.roll_damping, ..Self::default() };
        ensure!(
            *self == only_roll_damping,
            "a ship file describes its own hull; leave the hull flags out, or change its [hull] table"
        );
        let progress = ProgressNotes::new();
        let ShipFile { settings, prepared, .. } = match built_in_ship(path) {
            Some(ship) => ShipFile::built_in(ship),
            None => ShipFile::load_with_progress(path, |step| progress.note_if_slow(step))?,
        };
        Ok(Loaded { settings, prepared, model: None })
    }

    fn load_model(&self, path: &Path, water: &SeaSettings) -> Result<Loaded> {
        let file_name = || path.display().to_string();
        let whole = Model::load(path)?;
        let model = whole.clone().only(&self.node).with_context(file_name)?;

        let mut scale = self.scale.unwrap_or(1.0);
        let mut axes = model.find_axes(self.up, self.bow, scale);
        // A model with no length is flat, which preparing it will report.
        if let Some(length_m) = self.length.filter(|_| axes.size_m.x > 0.0) {
            scale = length_m / axes.size_m.x;
            axes.size_m *= scale;
        }
        let hull_settings = self.hull_settings(&axes, scale, water);

        let mut progress = ProgressNotes::new();
        let mut prepared = model
            .prepare_with_progress(&hull_settings, |step| progress.begin(step, model.triangle_count()))
            .with_context(file_name)?;
        if self.scale.is_none() && self.length.is_none() {
            prepared.warnings.extend(unit_warning(&axes));
        }
        let settings = ShipSettings::new(prepared.hull.clone());
        Ok(Loaded { settings, prepared, model: Some(LoadedModel { whole, hull_settings, axes }) })
    }

    fn hull_settings(&self, axes: &FoundAxes, scale: f64, water: &SeaSettings) -> HullSettings {
        let unloaded = if self.neutral { Loading::Neutral } else { Loading::Usual };
        let loading = self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or(unloaded);
        let mut settings = HullSettings::new(loading).with_axes(axes.up, axes.bow);
        settings.scale = scale;
        settings.panels = self.panels.unwrap_or(settings.panels);
        settings.centre_of_mass_m = self.com.map(DVec3::from);
        settings.gyration_m = self.gyration;
        settings.density_kg_m3 = water.density_kg_m3;
        settings.gravity_m_s2 = water.gravity_m_s2;
        settings
    }
}

/// Names each step of preparing a hull on standard error, if the model is large or the wait has grown long.
pub struct ProgressNotes {
    start: Instant,
}

impl ProgressNotes {
    /// The longest wait that is passed in silence.
    const MAX_SILENT_WAIT: Duration = Duration::from_secs(3);
    /// A model with more triangles than this has every step named.
    const MAX_SILENT_TRIANGLES: usize = 100_000;

    pub fn new() -> Self {
        Self { start: Instant::now() }
    }

    /// Notes a step for a model of this size. The first step of each model starts the clock again.
    pub fn begin(&mut self, step: Step, triangle_count: usize) {
        if step == Step::Surveying {
            self.start = Instant::now();
        }
        if triangle_count > Self::MAX_SILENT_TRIANGLES {
            note_step(step);
        } else {
            self.note_if_slow(step);
        }
    }

    fn note_if_slow(&self, step: Step) {
        if self.start.elapsed() > Self::MAX_SILENT_WAIT {
            note_step(step);
        }
    }
}

fn note_step(step: Step) {
    note(match step {
        Step::Surveying => "preparing the hull, 1 of 3: looking for holes",
        Step::Remeshing => "preparing the hull, 2 of 3: closing and panelling it",
        _ => "preparing the hull, 3 of 3: solving for the water round it",
    });
}

/// Says which axes were found for a model, and how large it is along them.
pub fn note_axes(path: &Path, axes: &FoundAxes) {
    let size = describe_size(axes.size_m);
    note(&format!("{}: up is {} and the bow is {}; it is {size}", path.display(), axes.up, axes.bow));
}

/// A warning for each axis that the model's shape left in doubt, with the flags to try.
pub fn axis_warnings(axes: &FoundAxes) -> Vec<String> {
    let mut warnings = Vec::new();
    for (name, chosen, others) in [("up", axes.up, &axes.other_ups), ("bow", axes.bow, &axes.other_bows)] {
        if others.is_empty() {
            continue;
        }
        let other_flags: Vec<String> = others.iter().map(|other| format!("--{name} {other}")).collect();
        let remedy = format!("give --{name} {chosen} if that is right, or try {}", other_flags.join(" or "));
        warnings.push(format!("the shape does not settle the {name} axis, so it is {chosen}; {remedy}"));
    }
    warnings
}

/// A warning for an unscaled model whose length suggests that its units are not metres.
pub fn unit_warning(axes: &FoundAxes) -> Option<String> {
    let length_m = axes.size_m.x;
    (!ORDINARY_LENGTHS_M.contains(&length_m)).then(|| {
        format!(
            "it is {length_m:.3} m long, if the file is in metres; if not, give its real length with --length M, \
             or the metres to a unit with --scale S"
        )
    })
}

/// A length, a height and a beam in words.
pub fn describe_size(size_m: DVec3) -> String {
    format!("{:.2} m long, {:.2} m wide and {:.2} m high", size_m.x, size_m.z, size_m.y)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn is_ship_file(path: &Path) -> bool {
    has_extension(path, "toml") || has_extension(path, "ship") || built_in_ship(path).is_some()
}

/// The built-in ship that a bare name stands for.
pub fn built_in_ship(path: &Path) -> Option<BuiltInShip> {
    BuiltInShip::named(path.to_str()?)
}

/// Parses an axis through serde, so that a flag spells it as a ship file does.
fn parse_axis(text: &str) -> Result<Axis, &'static str> {
    serde_json::from_value(text.into()).or(Err("give +x, -x, +y, -y, +z or -z"))
}

fn parse_length(text: &str) -> Result<f64, &'static str> {
    let length_m = text.parse().ok().filter(|length_m| (0.01..=10_000.0).contains(length_m));
    length_m.ok_or("give a length in metres, from 0.01 to 10000")
}

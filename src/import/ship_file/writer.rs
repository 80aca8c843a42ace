//! Writes a first ship file for a model, and stores the prepared hull beside it.
//!
//! The file is meant to be edited by hand, so its text is put together here table by table, with comments and rounded
//! numbers. [`DefaultFittings`] sizes the fittings.

use std::path::{Path, PathBuf};

use toml::Value;

use super::VERSION;
use super::default_fittings::DefaultFittings;
use crate::import::{HullSettings, Loading, Model};
use crate::{Error, Result, ShipSettings, text};

/// A ship file may have this many fittings of one kind.
const MAX_FITTINGS_OF_A_KIND: usize = 64;

const HANDLING_TABLE: &str = "
# Physics is the default. Any of these overrides it.
[handling]
# wave_response = 1.0
# damping = { surge = 0.0, sway = 0.0, heave = 0.0, roll = 0.0, pitch = 0.0, yaw = 0.0 }
# self_righting = 0.0
# heel_limit = 30.0
# flood_rate = 1.0
# top_speed = 8.0
# turn_rate = 10.0
";

/// The keys of one TOML table, in the order in which they are written.
pub(super) type Keys = Vec<(&'static str, Value)>;

/// Writes a first [`ShipFile`](super::ShipFile) for a model, as `deepswell hull --save` does.
///
/// The ship gets an engine that suits its kind, steering, a skeg, an anchor and compartments, all sized to its hull. Any nodes called
/// `propeller`, `rudder`, `keel`, `sail`, `probe` or `compartment` place fittings of that kind instead.
///
/// ```no_run
/// use deepswell::ShipSettings;
/// use deepswell::import::{HullSettings, Loading, Model, ShipFileWriter};
///
/// let model = Model::load("sloop.glb")?;
/// let nodes = ["Hull".to_owned()];
/// let settings = HullSettings::new(Loading::Waterline(0.9));
/// let ship = ShipSettings::new(model.clone().only(&nodes)?.prepare(&settings)?.hull);
/// ShipFileWriter::new("sloop.glb".as_ref(), &model, &nodes, &settings, &ship).save("sloop.toml")?;
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "template", alias = "scaffold")]
pub struct ShipFileWriter<'a> {
    mesh_path: &'a Path,
    model: &'a Model,
    nodes: &'a [String],
    hull_settings: &'a HullSettings,
    ship: &'a ShipSettings,
}

impl<'a> ShipFileWriter<'a> {
    /// A writer for the whole `model` that was read from `mesh_path`.
    ///
    /// The hull of `ship` must have been prepared with `hull_settings` from [`model.only(nodes)`](Model::only), even if
    /// `nodes` is empty. Only the hull and the roll damping are taken from `ship`.
    pub fn new(
        mesh_path: &'a Path,
        model: &'a Model,
        nodes: &'a [String],
        hull_settings: &'a HullSettings,
        ship: &'a ShipSettings,
    ) -> Self {
        Self { mesh_path, model, nodes, hull_settings, ship }
    }

    /// Writes the ship file, stores the prepared hull beside it, and returns the stored hull's path.
    ///
    /// No file is ever replaced. The hull has the ship file's name with `.hull`, or with `-2.hull` and so on if that
    /// name holds something else.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) if the ship file exists already, since it may hold someone's work, or if
    /// its name ends in `.hull`. [`Io`](crate::ErrorKind::Io) if either file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let refuse = |reason: &str| Err(Error::Invalid(reason.to_owned()).in_file(path));
        if path.exists() {
            return refuse("it exists already; delete it, or give another name");
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hull")) {
            return refuse("that name is for a prepared hull; end it in .toml");
        }

        let hull_bytes = self.ship.hull.to_bytes();
        let hull_path = choose_hull_path(path, &hull_bytes);
        let is_hull_new = is_unused(&hull_path);
        if is_hull_new {
            text::write(&hull_path, &hull_bytes)?;
        }
        if let Err(error) = text::write(path, self.text(path, &hull_path).as_bytes()) {
            if is_hull_new {
                // A failure to tidy up is ignored, since the error that matters is the ship file's.
                _ = std::fs::remove_file(&hull_path);
            }
            return Err(error);
        }
        Ok(hull_path)
    }

    fn text(&self, path: &Path, hull_path: &Path) -> String {
        let name = Value::from(&*path.file_stem().unwrap_or_default().to_string_lossy());
        let defaults = DefaultFittings::new(&self.ship.hull, self.hull_settings);
        let modelled_engines = self.model.node_names_beginning_with("propeller").len();
        let has_outboard = defaults.has_outboard() && modelled_engines == 0;
        let engines = if has_outboard {
            format_table("[[outboard]]", &defaults.propeller())
        } else {
            self.fitting_tables("propeller", &[defaults.power(modelled_engines)], vec![defaults.propeller()])
        };
        [
            format!("# Positions are in the model's own axes, in metres.\nversion = {VERSION}\nname = {name}\n"),
            format_table("[hull]", &self.hull_keys(path, hull_path)),
            engines,
            self.fitting_tables("rudder", &[], if has_outboard { Vec::new() } else { vec![defaults.rudder()] }),
            self.fitting_tables("keel", &[], defaults.skegs()),
            if defaults.is_submarine() { format_table("[[plane]]", &defaults.stern_planes()) } else { String::new() },
            self.fitting_tables("sail", &[], Vec::new()),
            self.fitting_tables("probe", &[], Vec::new()),
            self.fitting_tables("compartment", &[defaults.pump()], defaults.compartments()),
            format_table("[anchor]", &defaults.anchor()),
            HANDLING_TABLE.to_owned(),
        ]
        .concat()
    }

    fn hull_keys(&self, path: &Path, hull_path: &Path) -> Keys {
        let settings = self.hull_settings;
        let default = HullSettings::default();
        let mut keys: Keys = vec![
            ("mesh", text::path_from(path, self.mesh_path).into()),
            ("prepared", text::path_from(path, hull_path).into()),
        ];
        if !self.nodes.is_empty() {
            keys.push(("nodes", self.nodes.to_vec().into()));
        }
        keys.push(("up", settings.up.to_string().into()));
        keys.push(("bow", settings.bow.to_string().into()));
        keys.push(("scale", settings.scale.into()));
        match settings.loading {
            Loading::Usual => {}
            Loading::Neutral => keys.push(("neutral", true.into())),
            Loading::Mass(mass_kg) => keys.push(("mass", mass_kg.into())),
            Loading::Waterline(level_m) => keys.push(("waterline", level_m.into())),
        }
        if let Some(centre_m) = settings.centre_of_mass_m {
            keys.push(("com", centre_m.to_array().to_vec().into()));
        }
        if let Some(radii_m) = settings.gyration_m {
            keys.push(("gyration", radii_m.to_vec().into()));
        }
        keys.push(("panels", settings.panels.into()));
        if settings.density_kg_m3 != default.density_kg_m3 {
            keys.push(("density", settings.density_kg_m3.into()));
        }
        if settings.gravity_m_s2 != default.gravity_m_s2 {
            keys.push(("gravity", settings.gravity_m_s2.into()));
        }
        keys.push(("roll_damping", self.ship.roll_damping.into()));
        keys
    }

    /// The tables for one kind of fitting.
    ///
    /// Each node that is named for the kind gets a table, with `extra_keys` for what a node's box cannot tell. A model
    /// with no such node gets the `default_tables`.
    fn fitting_tables(&self, kind: &str, extra_keys: &[(&'static str, Value)], default_tables: Vec<Keys>) -> String {
        let names = self.model.node_names_beginning_with(kind);
        let placed_by_node = |name: &str| [&[("node", Value::from(name))], extra_keys].concat();
        let tables = if names.is_empty() {
            default_tables
        } else {
            names.into_iter().take(MAX_FITTINGS_OF_A_KIND).map(placed_by_node).collect()
        };
        tables.iter().map(|keys| format_table(&format!("[[{kind}]]"), keys)).collect()
    }
}

fn format_table(header: &str, keys: &Keys) -> String {
    let lines: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    format!("\n{header}\n{lines}")
}

/// The first name beside a ship file that is unused, or that holds this very hull already.
fn choose_hull_path(ship_path: &Path, hull_bytes: &[u8]) -> PathBuf {
    let holds_this_hull = |path: &Path| path.is_file() && text::read_bytes(path).is_ok_and(|bytes| bytes == hull_bytes);
    let mut hull_path = ship_path.with_extension("hull");
    let mut number = 1;
    while !is_unused(&hull_path) && !holds_this_hull(&hull_path) {
        number += 1;
        let mut name = ship_path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}.hull"));
        hull_path.set_file_name(name);
    }
    hull_path
}

/// Whether nothing has this path, not even a broken link.
fn is_unused(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

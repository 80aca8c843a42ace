//! Writes a first ship file for a model, with fittings sized to its hull.

use std::path::{Path, PathBuf};

use glam::{DMat3, DVec3};
use toml::Value;

use super::tables::VERSION;
use crate::error::require;
use crate::hull::box_around;
use crate::import::{HullSettings, Loading, Model};
use crate::{Result, ShipSettings, text};

const HANDLING: &str = "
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

/// What a first ship file is made from.
#[derive(Clone, Copy, Debug)]
pub struct Draft<'a> {
    mesh: &'a Path,
    model: &'a Model,
    nodes: &'a [String],
    axes: &'a HullSettings,
    ship: &'a ShipSettings,
}

/// To four figures.
fn number(value: f64) -> Value {
    Value::Float(format!("{value:.3e}").parse::<f64>().unwrap_or(value) + 0.0)
}

fn vector(value_m: DVec3) -> Value {
    value_m.to_array().map(|it| (it * 1e3).round() / 1e3 + 0.0).to_vec().into()
}

fn table<'a>(header: &str, keys: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    format!("\n{header}\n{}", keys.into_iter().map(|(key, value)| format!("{key} = {value}\n")).collect::<String>())
}

/// Nothing has the name, not even a broken link.
fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// The first name beside a ship file that is free, or that holds this very hull already.
fn place_for_hull(ship_file: &Path, hull_bytes: &[u8]) -> PathBuf {
    let holds_it = |path: &Path| path.is_file() && text::read_bytes(path).is_ok_and(|bytes| bytes == hull_bytes);
    let (mut place, mut number) = (ship_file.with_extension("hull"), 1);
    while !is_free(&place) && !holds_it(&place) {
        number += 1;
        let mut name = ship_file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}.hull"));
        place.set_file_name(name);
    }
    place
}

impl<'a> Draft<'a> {
    /// For the `model` in the file `mesh`, whose `nodes` were prepared with these `axes` to give the `ship`'s hull.
    pub fn new(
        mesh: &'a Path,
        model: &'a Model,
        nodes: &'a [String],
        axes: &'a HullSettings,
        ship: &'a ShipSettings,
    ) -> Self {
        Self { mesh, model, nodes, axes, ship }
    }

    /// Writes the ship file, and beside it the prepared hull, whose path is returned. That has the same name with
    /// `.hull`, or with `-2.hull` and so on if another file has the name. No file is ever replaced.
    ///
    /// # Errors
    /// If the ship file exists already, since it may hold someone's work, or either file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let is_hull_name = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hull"));
        require(!path.exists(), "it exists already; delete it, or give another name")
            .and_then(|()| require(!is_hull_name, "that name is for a prepared hull; end it in .toml"))
            .map_err(|error| text::in_file(path, &error))?;

        let hull_bytes = self.ship.hull.to_bytes();
        let stored = place_for_hull(path, &hull_bytes);
        let is_new = is_free(&stored);
        if is_new {
            text::write(&stored, &hull_bytes)?;
        }
        let name = Value::from(&*path.file_stem().unwrap_or_default().to_string_lossy());
        let head = format!("# Positions are in the model's own axes, in metres.\nversion = {VERSION}\nname = {name}\n");
        let ship_text = [head, self.hull(path, &stored), self.fittings(), HANDLING.to_owned()].concat();
        let written = text::write(path, ship_text.as_bytes());
        if written.is_err() && is_new {
            // The error that matters is the ship file's.
            _ = std::fs::remove_file(&stored);
        }
        written.map(|()| stored)
    }

    fn hull(&self, path: &Path, stored: &Path) -> String {
        let (axes, usual) = (self.axes, HullSettings::default());
        let [mesh, stored] = [self.mesh, stored].map(|it| Value::from(text::path_from(path, it)));
        let keys = [
            ("mesh", Some(mesh)),
            ("prepared", Some(stored)),
            ("nodes", (!self.nodes.is_empty()).then(|| self.nodes.to_vec().into())),
            ("up", Value::try_from(axes.up).ok()),
            ("bow", Value::try_from(axes.bow).ok()),
            ("scale", Some(axes.scale.into())),
            ("mass", if let Loading::Mass(mass_kg) = axes.loading { Some(mass_kg.into()) } else { None }),
            ("waterline", if let Loading::Waterline(level_m) = axes.loading { Some(level_m.into()) } else { None }),
            ("com", axes.centre_of_mass_m.map(|it| it.to_array().to_vec().into())),
            ("gyration", axes.gyration_m.map(|it| it.to_vec().into())),
            ("panels", Some(axes.panels.into())),
            ("density", (axes.density_kg_m3 != usual.density_kg_m3).then(|| axes.density_kg_m3.into())),
            ("gravity", (axes.gravity_m_s2 != usual.gravity_m_s2).then(|| axes.gravity_m_s2.into())),
            ("roll_damping", Some(self.ship.roll_damping.into())),
        ];
        table("[hull]", keys.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }

    /// Nodes named for a fitting place it. With none, the ship gets an ordinary one.
    fn fittings(&self) -> String {
        let (afloat, gravity_m_s2) = (&self.ship.hull.afloat, self.axes.gravity_m_s2);
        let (upright, size_m) = (afloat.upright, self.ship.hull.size_m());
        let file_from_hull = self.axes.hull_from_file().transpose();
        let at = |point_m: DVec3| ("position", vector(file_from_hull * (point_m + afloat.origin_m)));
        let [least_m, greatest_m] = afloat.shape.bounds_m(DMat3::IDENTITY);
        let middle_m = least_m.midpoint(greatest_m);
        let wet_m = box_around(afloat.shape.wetted(DMat3::IDENTITY, upright.height_m).flat_map(|it| it.1));
        let deep_m = upright.draught_m.max(0.03 * size_m.x).min(0.15 * size_m.x);
        let astern = |share: f64| {
            at(middle_m.with_x(wet_m[0].x.max(least_m.x) + share * deep_m).with_y(-upright.height_m - 0.6 * deep_m))
        };
        // Enough to push 1.5% of its weight at a Froude number of 0.3, when half the power is lost.
        let weight_n = afloat.mass.mass_kg * gravity_m_s2;
        let power = ("power", number(0.03 * weight_n * 0.3 * (gravity_m_s2 * size_m.x).sqrt()));
        let pump = ("pump", number(1e-3 * upright.volume_m3));
        let room = |(name, side): (&str, f64)| {
            let size = ("size", vector((file_from_hull * size_m.with_x(size_m.x / 3.0)).abs()));
            vec![("name", name.into()), at(middle_m + DVec3::X * side * size_m.x / 3.0), size, pump.clone()]
        };

        let propeller = vec![astern(0.8), ("diameter", number(0.7 * deep_m)), power.clone()];
        let rudder = vec![astern(0.2), ("area", number(0.035 * size_m.x * deep_m)), ("span", number(deep_m))];
        let kinds = [
            ("propeller", Some(power), vec![propeller]),
            ("rudder", None, vec![rudder]),
            ("keel", None, Vec::new()),
            ("sail", None, Vec::new()),
            ("probe", None, Vec::new()),
            ("compartment", Some(pump.clone()), [("fore", 1.0), ("middle", 0.0), ("aft", -1.0)].map(room).to_vec()),
        ];
        let mut text = String::new();
        for (kind, more, ordinary) in kinds {
            let names = self.model.nodes_called(kind).take(64);
            let placed: Vec<_> =
                names.map(|name| [("node", name.into())].into_iter().chain(more.clone()).collect()).collect();
            text.extend(
                if placed.is_empty() { ordinary } else { placed }
                    .into_iter()
                    .map(|keys| table(&format!("[[{kind}]]"), keys)),
            );
        }
        let hawse = at(middle_m.with_x(greatest_m.x).with_y(-upright.height_m));
        text + &table("[anchor]", [hawse, ("cable", number(3.0 * size_m.x)), ("holding", number(0.05 * weight_n))])
    }
}

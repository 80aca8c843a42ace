//! The top level of a ship file, and the order in which its tables become a [`ShipFile`].
//!
//! The hull comes first, because its centre of mass is the origin of everything else. The other meshes follow, and then
//! the fittings, which may be placed by those meshes' nodes.
//!
//! A new kind of fitting needs a table in [`fittings`](super::fittings), a field in [`ShipTable`], and a line in
//! [`ShipTable::add_fittings`].

use glam::DAffine3;
use serde::Deserialize;
use toml::Spanned;

use super::ShipFile;
use super::drives::DriveTable;
use super::fittings::{AnchorTable, CompartmentTable, FinTable, ProbeTable, SailTable};
use super::handling::HandlingTable;
use super::hull_table::HullTable;
use super::loads::{CargoTable, TankTable, WinchTable};
use super::meshes::{MeshLoader, MeshTable};
use super::placement::Placer;
use super::stations::{LadderTable, StationTable};
use crate::import::Step;
use crate::import::file_source::Folder;
use crate::text::located;
use crate::{Drive, Result, Ship, ShipSettings};

/// A whole ship file. A `Vec` is a table that may be repeated, such as `[[sail]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShipTable {
    /// The version has been checked already. The field only makes its key a known one.
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    name: String,
    hull: Spanned<HullTable>,
    render: Option<Spanned<MeshTable>>,
    collision: Option<Spanned<MeshTable>>,
    deck: Option<Spanned<MeshTable>>,
    #[serde(default)]
    station: Vec<Spanned<StationTable>>,
    #[serde(default)]
    ladder: Vec<Spanned<LadderTable>>,
    #[serde(default)]
    propeller: Vec<Spanned<DriveTable>>,
    #[serde(default)]
    outboard: Vec<Spanned<DriveTable>>,
    #[serde(default)]
    pod: Vec<Spanned<DriveTable>>,
    #[serde(default)]
    waterjet: Vec<Spanned<DriveTable>>,
    #[serde(default)]
    thruster: Vec<Spanned<DriveTable>>,
    #[serde(default)]
    rudder: Vec<Spanned<FinTable>>,
    #[serde(default)]
    keel: Vec<Spanned<FinTable>>,
    #[serde(default)]
    sail: Vec<Spanned<SailTable>>,
    #[serde(default)]
    plane: Vec<Spanned<FinTable>>,
    #[serde(default)]
    tank: Vec<Spanned<TankTable>>,
    #[serde(default)]
    cargo: Vec<Spanned<CargoTable>>,
    #[serde(default)]
    winch: Vec<Spanned<WinchTable>>,
    anchor: Option<Spanned<AnchorTable>>,
    #[serde(default)]
    compartment: Vec<Spanned<CompartmentTable>>,
    #[serde(default)]
    probe: Vec<Spanned<ProbeTable>>,
    handling: Option<Spanned<HandlingTable>>,
}

impl ShipTable {
    /// Loads the files that the tables name, and converts each table. `text` is the file's own, for line numbers.
    pub fn into_ship_file(mut self, text: &str, folder: &Folder, progress: &mut dyn FnMut(Step)) -> Result<ShipFile> {
        let name = std::mem::take(&mut self.name);
        let hull_table = self.hull.get_ref();
        let hull = located(text, self.hull.clone(), |table| table.load(folder, progress))?;
        let hull_from_model = DAffine3::from_mat3_translation(
            hull.settings.hull_from_file() * hull.settings.scale,
            -hull.prepared.hull.loading.origin_m,
        );
        let mut settings = ShipSettings::new(hull.prepared.hull.clone());
        settings.roll_damping = hull_table.roll_damping.unwrap_or(settings.roll_damping);

        let meshes = MeshLoader { folder, hull_table, hull_model: hull.model.as_ref(), hull_from_model };
        if let Some(table) = self.collision.take() {
            settings.collision_m = located(text, table, |table| meshes.collision_pieces(&table))?;
        }
        let render_mesh = match self.render.take() {
            Some(table) => located(text, table, |table| meshes.render_mesh(table))?,
            None => meshes.default_render_mesh(),
        };
        let deck = match self.deck.take() {
            Some(table) => located(text, table, |table| meshes.deck(&table, &render_mesh))?,
            None => meshes.default_deck(&render_mesh)?.unwrap_or(settings.deck),
        };
        settings.deck = deck.inside(&settings.hull);

        let models = hull.model.iter().chain(&render_mesh.own_model).collect();
        let placer = Placer { text, models, hull_from_model, hull_settings: hull.settings };
        self.add_fittings(&placer, &mut settings)?;

        // Making a ship checks what no single table can, such as that each compartment lies within the hull.
        Ship::new(&settings)?;
        let mut prepared = hull.prepared;
        prepared.warnings.extend(settings.warnings());
        Ok(ShipFile { name, settings, prepared, look: render_mesh.look, hull_from_model })
    }

    fn add_fittings(self, placer: &Placer, settings: &mut ShipSettings) -> Result<()> {
        let drives = [
            (Drive::Shaft, self.propeller),
            (Drive::Outboard, self.outboard),
            (Drive::Pod, self.pod),
            (Drive::Waterjet, self.waterjet),
            (Drive::Tunnel, self.thruster),
        ];
        for (drive, tables) in drives {
            for table in tables {
                settings.propellers.push(located(placer.text, table, |table| table.into_propeller(drive, placer))?);
            }
        }
        settings.fins = placer.convert_all(self.rudder, FinTable::into_rudder)?;
        settings.fins.extend(placer.convert_all(self.keel, FinTable::into_keel)?);
        settings.fins.extend(placer.convert_all(self.plane, FinTable::into_plane)?);
        settings.tanks = placer.convert_all(self.tank, TankTable::into_tank)?;
        settings.cargo = placer.convert_all(self.cargo, CargoTable::into_cargo)?;
        settings.winches = placer.convert_all(self.winch, WinchTable::into_winch)?;
        settings.sails = placer.convert_all(self.sail, SailTable::into_sail)?;
        if let Some(table) = self.anchor {
            settings.anchor = Some(located(placer.text, table, |table| table.into_anchor(placer))?);
        }
        settings.compartments = placer.convert_all(self.compartment, CompartmentTable::into_compartment)?;
        settings.probes = placer.convert_all(self.probe, ProbeTable::into_probe)?;
        if let Some(table) = self.handling {
            settings.handling = located(placer.text, table, HandlingTable::into_handling)?;
        }
        for table in self.station {
            let add_station = |table: StationTable| settings.deck.clone().with_station(table.into_station(placer)?);
            settings.deck = located(placer.text, table, add_station)?;
        }
        for table in self.ladder {
            let add_ladder = |table: LadderTable| settings.deck.clone().with_ladder(table.into_ladder(placer));
            settings.deck = located(placer.text, table, add_ladder)?;
        }
        Ok(())
    }
}

//! The top level of a ship file, and the tables that name its meshes.

use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3};
use serde::Deserialize;
use toml::Spanned;

use super::deck::{self, LadderTable, StationTable};
use super::fittings::{
    AnchorTable, CompartmentTable, FinTable, HandlingTable, Placer, ProbeTable, PropellerTable, SailTable,
};
use super::{Look, ShipFile};
use crate::error::require;
use crate::import::{Axis, HullSettings, Loading, Model, Prepared, Step};
use crate::text::{beside, located};
use crate::{Error, Hull, Result, Ship, ShipSettings};

pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShipTable {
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
    propeller: Vec<Spanned<PropellerTable>>,
    #[serde(default)]
    rudder: Vec<Spanned<FinTable>>,
    #[serde(default)]
    keel: Vec<Spanned<FinTable>>,
    #[serde(default)]
    sail: Vec<Spanned<SailTable>>,
    anchor: Option<Spanned<AnchorTable>>,
    #[serde(default)]
    compartment: Vec<Spanned<CompartmentTable>>,
    #[serde(default)]
    probe: Vec<Spanned<ProbeTable>>,
    handling: Option<Spanned<HandlingTable>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum BuiltIn {
    Brig,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct HullTable {
    mesh: Option<PathBuf>,
    built_in: Option<BuiltIn>,
    prepared: Option<PathBuf>,
    #[serde(default)]
    nodes: Vec<String>,
    up: Option<Axis>,
    bow: Option<Axis>,
    scale: Option<f64>,
    mass: Option<f64>,
    waterline: Option<f64>,
    com: Option<DVec3>,
    gyration: Option<[f64; 3]>,
    panels: Option<u32>,
    density: Option<f64>,
    gravity: Option<f64>,
    roll_damping: Option<f64>,
}

/// With no mesh of its own, it uses the hull's. `[deck]` takes `[render]`'s before that.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshTable {
    mesh: Option<PathBuf>,
    #[serde(default)]
    nodes: Vec<String>,
}

impl ShipTable {
    pub fn into_file(self, text: &str, folder: &Path, progress: &mut dyn FnMut(Step)) -> Result<ShipFile> {
        let hull = self.hull.get_ref().clone();
        let (axes, model, prepared) = located(text, self.hull, |table| {
            let (axes, model) = (table.settings()?, table.model(folder)?);
            let prepared = table.prepare(model.as_ref(), &axes, folder, progress)?;
            Ok((axes, model, prepared))
        })?;
        let hull_from_model =
            DAffine3::from_mat3_translation(axes.hull_from_file() * axes.scale, -prepared.hull.afloat.origin_m);
        let own_model =
            |table: &MeshTable| table.mesh.as_ref().map(|path| Model::load(beside(folder, path))).transpose();
        let no_mesh = || Error::Invalid("there is no mesh here or in [hull]; name one".to_owned());

        let mut settings = ShipSettings::new(prepared.hull.clone());
        settings.roll_damping = hull.roll_damping.unwrap_or(settings.roll_damping);
        if let Some(table) = self.collision {
            settings.collision_m = located(text, table, |table| {
                let model = own_model(&table)?.or_else(|| model.clone()).ok_or_else(no_mesh)?;
                model.only(&table.nodes)?.convex_pieces(hull_from_model)
            })?;
        }
        let whole = |path: &PathBuf| Look::Model { path: beside(folder, path), nodes: Vec::new() };
        let (mut look, mut drawn) = (hull.mesh.as_ref().map(whole).or(hull.built_in.map(|_| Look::Brig)), None);
        if let Some(table) = self.render {
            (look, drawn) = located(text, table, |table| {
                let (path, own) = (
                    beside(folder, table.mesh.as_ref().or(hull.mesh.as_ref()).ok_or_else(no_mesh)?),
                    own_model(&table)?,
                );
                own.as_ref().or(model.as_ref()).map(|it| it.clone().only(&table.nodes)).transpose()?;
                Ok((Some(Look::Model { path, nodes: table.nodes }), own))
            })?;
        }

        let look = look.unwrap_or(Look::Panels);
        let walked = |own: Option<Model>, nodes: &[String]| {
            let model = own.or_else(|| model.clone()).ok_or_else(no_mesh)?;
            deck::of_model(&model.only(nodes)?, hull_from_model)
        };
        settings.deck = match (self.deck, &look) {
            (Some(table), _) => {
                located(text, table, |table| walked(own_model(&table)?.or_else(|| drawn.clone()), &table.nodes))?
            }
            (None, Look::Model { nodes, .. }) => walked(drawn.clone(), nodes)?,
            (None, Look::Brig) => crate::brig::deck::deck(hull_from_model)?,
            (None, Look::Panels) => settings.deck,
        }
        .inside(&settings.hull);

        let placer = Placer { text, models: [model.as_ref(), drawn.as_ref()], hull_from_model, axes };
        settings.propellers = placer.each(self.propeller, PropellerTable::into_propeller)?;
        settings.fins = placer.each(self.rudder, FinTable::into_rudder)?;
        settings.fins.extend(placer.each(self.keel, FinTable::into_keel)?);
        settings.sails = placer.each(self.sail, SailTable::into_sail)?;
        settings.anchor = placer.each(self.anchor, AnchorTable::into_anchor)?.pop();
        settings.compartments = placer.each(self.compartment, CompartmentTable::into_compartment)?;
        settings.probes = placer.each(self.probe, ProbeTable::into_probe)?;
        settings.handling = placer.each(self.handling, |table, _| table.into_handling())?.pop().unwrap_or_default();
        for table in self.station {
            settings.deck = located(text, table, |it| settings.deck.clone().with_station(it.into_station(&placer)?))?;
        }
        for table in self.ladder {
            settings.deck = located(text, table, |it| settings.deck.clone().with_ladder(it.into_ladder(&placer)?))?;
        }
        Ship::new(&settings)?;
        Ok(ShipFile { name: self.name, settings, prepared, look, hull_from_model })
    }
}

impl HullTable {
    fn settings(&self) -> Result<HullSettings> {
        require(self.mass.is_none() || self.waterline.is_none(), "give only one of mass and waterline")?;
        let usual = HullSettings::default();
        let settings = HullSettings {
            up: self.up.unwrap_or(usual.up),
            bow: self.bow.unwrap_or(usual.bow),
            scale: self.scale.unwrap_or(usual.scale),
            loading: self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or_default(),
            centre_of_mass_m: self.com,
            gyration_m: self.gyration,
            panels: self.panels.unwrap_or(usual.panels),
            density_kg_m3: self.density.unwrap_or(usual.density_kg_m3),
            gravity_m_s2: self.gravity.unwrap_or(usual.gravity_m_s2),
        };
        settings.check().map(|()| settings)
    }

    fn model(&self, folder: &Path) -> Result<Option<Model>> {
        match (&self.mesh, self.built_in) {
            (Some(path), None) => Model::load(beside(folder, path)).map(Some),
            (None, Some(BuiltIn::Brig)) => Model::from_triangles(crate::brig::hull()).map(Some),
            (None, None) => Ok(None),
            (Some(_), Some(_)) => Err(Error::Invalid("give only one of mesh and built_in".to_owned())),
        }
    }

    fn prepare(
        &self,
        model: Option<&Model>,
        settings: &HullSettings,
        folder: &Path,
        progress: &mut dyn FnMut(Step),
    ) -> Result<Prepared> {
        let stored = self.prepared.as_ref().map(|path| Hull::load(beside(folder, path)));
        let Some(model) = model else {
            let hull = stored
                .ok_or_else(|| Error::Invalid("there is no hull; give a mesh, such as mesh = \"ship.glb\"".into()))?;
            return Ok(Prepared::of(hull?, settings));
        };
        let model = model.clone().only(&self.nodes)?;
        let fault = match stored {
            Some(Ok(hull)) if hull.source == model.fingerprint(settings) => return Ok(Prepared::of(hull, settings)),
            Some(Ok(_)) => Some("the mesh or [hull] has changed since the hull was stored".to_owned()),
            Some(Err(error)) => Some(error.to_string()),
            None => None,
        };
        let mut prepared = model.prepare_with_progress(settings, progress)?;
        if let Some((fault, path)) = fault.zip(self.prepared.as_ref()) {
            let command = format!("deepswell hull SHIP.toml --save {}", beside(folder, path).display());
            prepared.warnings.push(format!("{fault}, so it was prepared afresh; to store it, run `{command}`"));
        }
        Ok(prepared)
    }
}

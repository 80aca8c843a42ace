//! The `[hull]` table of a ship file, which names a model, the settings to prepare it with, and perhaps a stored hull.
//!
//! The stored hull is a cache. It is used if its fingerprint matches the model and the settings, and otherwise the hull
//! is prepared afresh with a warning. With no model, the stored hull is used as it is, so a server needs no model.

use std::path::PathBuf;

use glam::DVec3;
use serde::Deserialize;

use crate::error::require;
use crate::import::file_source::Folder;
use crate::import::{Axis, BuiltInShip, HullSettings, Loading, Model, Prepared, Step};
use crate::{Error, ErrorKind, Hull, Result};

/// The keys from `up` to `gravity` are the fields of [`HullSettings`], and have its defaults.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HullTable {
    pub mesh: Option<PathBuf>,
    pub built_in: Option<BuiltInShip>,
    /// The file of the stored hull.
    prepared: Option<PathBuf>,
    /// The nodes of the model that make up the hull.
    #[serde(default)]
    nodes: Vec<String>,
    up: Option<Axis>,
    bow: Option<Axis>,
    scale: Option<f64>,
    mass: Option<f64>,
    waterline: Option<f64>,
    /// Whether it weighs just what it displaces when it is wholly under.
    #[serde(default)]
    neutral: bool,
    /// The centre of mass.
    com: Option<DVec3>,
    gyration: Option<[f64; 3]>,
    panels: Option<u32>,
    density: Option<f64>,
    gravity: Option<f64>,
    pub roll_damping: Option<f64>,
}

/// What a `[hull]` table gives.
pub(super) struct LoadedHull {
    pub settings: HullSettings,
    /// The whole model, with the nodes that are not part of the hull. It is `None` if there is only a stored hull.
    pub model: Option<Model>,
    pub prepared: Prepared,
}

impl HullTable {
    pub fn load(&self, folder: &Folder, progress: &mut dyn FnMut(Step)) -> Result<LoadedHull> {
        let settings = self.settings()?;
        let model = self.load_model(folder)?;
        let prepared = match &model {
            Some(model) => self.reuse_or_prepare(&model.clone().only(&self.nodes)?, &settings, folder, progress)?,
            None => Prepared::from_hull(self.load_stored_hull_alone(folder)?, &settings),
        };
        Ok(LoadedHull { settings, model, prepared })
    }

    fn settings(&self) -> Result<HullSettings> {
        require(self.mass.is_none() || self.waterline.is_none(), "give only one of mass and waterline")?;
        let is_loaded = self.mass.is_some() || self.waterline.is_some();
        require(!(self.neutral && is_loaded), "a neutral hull has its own mass; leave out mass and waterline")?;
        let unloaded = if self.neutral { Loading::Neutral } else { Loading::Usual };
        let default = HullSettings::default();
        let settings = HullSettings {
            up: self.up.unwrap_or(default.up),
            bow: self.bow.unwrap_or(default.bow),
            scale: self.scale.unwrap_or(default.scale),
            loading: self.mass.map(Loading::Mass).or(self.waterline.map(Loading::Waterline)).unwrap_or(unloaded),
            centre_of_mass_m: self.com,
            gyration_m: self.gyration,
            panels: self.panels.unwrap_or(default.panels),
            density_kg_m3: self.density.unwrap_or(default.density_kg_m3),
            gravity_m_s2: self.gravity.unwrap_or(default.gravity_m_s2),
        };
        settings.check()?;
        Ok(settings)
    }

    fn load_model(&self, folder: &Folder) -> Result<Option<Model>> {
        match (&self.mesh, self.built_in) {
            (Some(mesh), None) => Model::load_from(&folder.source, folder.resolve(mesh)).map(Some),
            (None, Some(ship)) => Model::from_triangles(ship.hull()).map(Some),
            (None, None) => Ok(None),
            (Some(_), Some(_)) => Err(Error::Invalid("give only one of mesh and built_in".to_owned())),
        }
    }

    fn load_stored_hull_alone(&self, folder: &Folder) -> Result<Hull> {
        let Some(stored) = &self.prepared else {
            return Err(Error::new(ErrorKind::Malformed, "there is no hull; give a mesh, such as mesh = \"ship.glb\""));
        };
        Hull::load_from(&folder.source, &folder.resolve(stored))
    }

    /// Uses the stored hull if it was made from this model with these settings, and otherwise prepares a new one.
    fn reuse_or_prepare(
        &self,
        model: &Model,
        settings: &HullSettings,
        folder: &Folder,
        progress: &mut dyn FnMut(Step),
    ) -> Result<Prepared> {
        let Some(stored) = &self.prepared else { return model.prepare_with_progress(settings, progress) };
        let stored_path = folder.resolve(stored);
        let reason = match Hull::load_from(&folder.source, &stored_path) {
            Ok(hull) if hull.source == model.fingerprint(settings) => return Ok(Prepared::from_hull(hull, settings)),
            Ok(_) => "the mesh or [hull] has changed since the hull was stored".to_owned(),
            Err(error) => error.to_string(),
        };

        let mut prepared = model.prepare_with_progress(settings, progress)?;
        let command = format!("deepswell hull SHIP.toml --save {}", stored_path.display());
        prepared.warnings.push(format!("{reason}, so it was prepared afresh; to store it, run `{command}`"));
        Ok(prepared)
    }
}

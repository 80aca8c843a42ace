//! The large things that bodies share: meshes, hulls and solids. Each is written once, and referred to by a number.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::hull::{LoadingCondition, checked_triangles};
use crate::world::solid::{Outline, SharedSolid};
use crate::{Error, Hull, Hydrostatics, Result, Solid};

pub(super) type AssetId = u64;
type Triangles = [[DVec3; 3]];

/// The assets that the reader does not have yet, and those that it can forget.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct AssetChanges {
    meshes: Vec<(AssetId, Vec<[DVec3; 3]>)>,
    hulls: Vec<(AssetId, SavedHull)>,
    solids: Vec<(AssetId, Outline)>,
    forgotten: Vec<AssetId>,
}

#[derive(Serialize, Deserialize)]
struct SavedHull {
    stored: Vec<u8>,
    upright: Hydrostatics,
}

/// The writer's list of the assets that the reader has.
#[derive(Default)]
pub(super) struct WrittenAssets {
    meshes: Numbering<Triangles>,
    hulls: Numbering<LoadingCondition>,
    solids: Numbering<SharedSolid>,
    count: AssetId,
    pending: AssetChanges,
}

/// Assets by their addresses. The weak pointer keeps an address from being used again while it is listed.
struct Numbering<T: ?Sized>(HashMap<usize, (AssetId, Weak<T>)>);

impl<T: ?Sized> Default for Numbering<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: ?Sized> Numbering<T> {
    /// Returns an asset's number. `write` is called if that is new.
    fn number(&mut self, asset: &Arc<T>, count: &mut AssetId, write: impl FnOnce(AssetId)) -> AssetId {
        let (id, _) = self.0.entry(Arc::as_ptr(asset).addr()).or_insert_with(|| {
            *count += 1;
            write(*count);
            (*count, Arc::downgrade(asset))
        });
        *id
    }

    fn forget_dropped(&mut self) -> impl Iterator<Item = AssetId> {
        self.0.extract_if(|_, (_, asset)| asset.strong_count() == 0).map(|(_, (id, _))| id)
    }
}

impl WrittenAssets {
    pub fn mesh(&mut self, triangles_m: &Arc<Triangles>) -> AssetId {
        self.meshes.number(triangles_m, &mut self.count, |id| self.pending.meshes.push((id, triangles_m.to_vec())))
    }

    pub fn hull(&mut self, hull: &Hull) -> AssetId {
        let save = || SavedHull { stored: hull.to_bytes(), upright: hull.hydrostatics() };
        self.hulls.number(&hull.loading, &mut self.count, |id| self.pending.hulls.push((id, save())))
    }

    pub fn solid(&mut self, solid: &Solid) -> AssetId {
        self.solids.number(&solid.0, &mut self.count, |id| self.pending.solids.push((id, solid.0.outline.clone())))
    }

    pub fn take_changes(&mut self) -> AssetChanges {
        let dropped =
            self.meshes.forget_dropped().chain(self.hulls.forget_dropped()).chain(self.solids.forget_dropped());
        self.pending.forgotten.extend(dropped);
        std::mem::take(&mut self.pending)
    }
}

/// The reader's assets.
#[derive(Default)]
pub(crate) struct LoadedAssets {
    meshes: BTreeMap<AssetId, Arc<Triangles>>,
    hulls: BTreeMap<AssetId, Hull>,
    solids: BTreeMap<AssetId, Solid>,
}

impl LoadedAssets {
    pub(super) fn apply(&mut self, changes: AssetChanges) -> Result<()> {
        for id in changes.forgotten {
            self.meshes.remove(&id);
            self.hulls.remove(&id);
            self.solids.remove(&id);
        }
        for (id, triangles_m) in changes.meshes {
            self.meshes.insert(id, checked_triangles(["a number of triangles", "a corner (m)"], triangles_m)?);
        }
        for (id, SavedHull { stored, upright }) in changes.hulls {
            self.hulls.insert(id, Hull::from_stored(&stored, Some(upright))?);
        }
        for (id, outline) in changes.solids {
            self.solids.insert(id, Solid::of_outline(outline)?);
        }
        Ok(())
    }

    pub(super) fn mesh(&self, id: AssetId) -> Result<Arc<Triangles>> {
        find(&self.meshes, id)
    }

    pub(super) fn hull(&self, id: AssetId) -> Result<Hull> {
        find(&self.hulls, id)
    }

    pub(super) fn solid(&self, id: AssetId) -> Result<Solid> {
        find(&self.solids, id)
    }
}

fn find<T: Clone>(assets: &BTreeMap<AssetId, T>, id: AssetId) -> Result<T> {
    assets.get(&id).cloned().ok_or_else(|| Error::Invalid(format!("shape {id} is missing")))
}

//! The `[render]`, `[collision]` and `[deck]` tables of a ship file, which each name a mesh and some of its nodes.
//!
//! A table that names no mesh uses the hull's, except that `[deck]` tries the mesh of `[render]` first.

use std::path::PathBuf;

use glam::{DAffine3, DVec3};
use serde::Deserialize;

use super::hull_table::HullTable;
use super::{BuiltInShip, Look};
use crate::import::Model;
use crate::import::file_source::Folder;
use crate::{Deck, Error, ErrorKind, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MeshTable {
    mesh: Option<PathBuf>,
    /// The nodes to use, as [`Model::only`] takes them.
    #[serde(default)]
    nodes: Vec<String>,
}

/// What a ship is drawn as.
pub(super) struct RenderMesh {
    pub look: Look,
    /// The model, if `[render]` names a file of its own.
    pub own_model: Option<Model>,
}

/// Loads the meshes of one ship file, once its hull is known.
pub(super) struct MeshLoader<'a> {
    pub folder: &'a Folder,
    pub hull_table: &'a HullTable,
    pub hull_model: Option<&'a Model>,
    pub hull_from_model: DAffine3,
}

impl MeshLoader<'_> {
    /// The corners of each convex piece that `[collision]` gives, in the hull's frame.
    pub fn collision_pieces(&self, table: &MeshTable) -> Result<Vec<Vec<DVec3>>> {
        let model = self.or_hull_model(self.load_own_model(table)?)?;
        model.only(&table.nodes)?.convex_pieces(self.hull_from_model)
    }

    /// The mesh that `[render]` gives.
    pub fn render_mesh(&self, table: MeshTable) -> Result<RenderMesh> {
        let mesh = table.mesh.as_ref().or(self.hull_table.mesh.as_ref()).ok_or_else(no_mesh)?;
        let path = self.folder.resolve(mesh);
        let own_model = self.load_own_model(&table)?;
        // The renderer selects the nodes later. Trying them now lets a wrong name be reported with its line.
        if let Some(model) = own_model.as_ref().or(self.hull_model) {
            model.clone().only(&table.nodes)?;
        }
        Ok(RenderMesh { look: Look::Model { path, nodes: table.nodes }, own_model })
    }

    /// With no `[render]`, the ship is drawn as the whole of the hull's model.
    pub fn default_render_mesh(&self) -> RenderMesh {
        let look = match (&self.hull_table.mesh, self.hull_table.built_in) {
            (Some(mesh), _) => Look::Model { path: self.folder.resolve(mesh), nodes: Vec::new() },
            (None, Some(BuiltInShip::Brig)) => Look::Brig,
            (None, Some(boat)) => Look::Boat(boat),
            (None, None) => Look::Panels,
        };
        RenderMesh { look, own_model: None }
    }

    /// The walkable mesh that `[deck]` gives.
    pub fn deck(&self, table: &MeshTable, render_mesh: &RenderMesh) -> Result<Deck> {
        let model = self.load_own_model(table)?.or_else(|| render_mesh.own_model.clone());
        self.deck_of_model(model, &table.nodes)
    }

    /// With no `[deck]`, the crew walks on what is drawn. The result is `None` if that is only the hull's panels.
    pub fn default_deck(&self, render_mesh: &RenderMesh) -> Result<Option<Deck>> {
        match &render_mesh.look {
            Look::Model { nodes, .. } => self.deck_of_model(render_mesh.own_model.clone(), nodes).map(Some),
            Look::Brig => crate::brig::deck::deck(self.hull_from_model).map(Some),
            Look::Boat(boat) => {
                let in_hull_frame =
                    |corners: [DVec3; 3]| corners.map(|corner| self.hull_from_model.transform_point3(corner));
                boat.loft().map(|loft| Deck::new(loft.walkable().into_iter().map(in_hull_frame))).transpose()
            }
            Look::Panels => Ok(None),
        }
    }

    fn deck_of_model(&self, own_model: Option<Model>, nodes: &[String]) -> Result<Deck> {
        let model = self.or_hull_model(own_model)?.only(nodes)?;
        // A negative scale turns every face inside out, so its winding is reversed to make it face outward again.
        let is_mirrored = self.hull_from_model.matrix3.determinant() < 0.0;
        let outward = model.triangles().map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        Deck::new(outward.map(|corners| corners.map(|corner| self.hull_from_model.transform_point3(corner))))
    }

    fn load_own_model(&self, table: &MeshTable) -> Result<Option<Model>> {
        let Some(mesh) = &table.mesh else { return Ok(None) };
        Model::load_from(&self.folder.source, self.folder.resolve(mesh)).map(Some)
    }

    fn or_hull_model(&self, own_model: Option<Model>) -> Result<Model> {
        own_model.or_else(|| self.hull_model.cloned()).ok_or_else(no_mesh)
    }
}

fn no_mesh() -> Error {
    Error::new(ErrorKind::Malformed, "there is no mesh here or in [hull]; name one")
}

//! A model's triangles as its file has them: unwelded, wound any way, and in named parts.

use std::path::Path;

use glam::{DMat3, DVec3};

use super::{HullSettings, read};
use crate::error::{check_position, require};
use crate::hull::box_around;
use crate::{Error, Result};

pub(super) type Triangle = [DVec3; 3];

/// The least and greatest corner of the box around some triangles.
pub(super) fn bounds(triangles: &[Triangle]) -> [DVec3; 2] {
    box_around(triangles.as_flattened().iter().copied())
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its own name, and those of the nodes above it.
    pub names: Vec<String>,
    pub triangles: Vec<Triangle>,
}

/// The triangles of a model. They need not be watertight.
#[derive(Clone, Debug)]
pub struct Model {
    parts: Vec<Part>,
}

impl Model {
    /// Reads an OBJ, STL, glTF or GLB file, of at most 512 MB and 4 million triangles.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or too large, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read::parts(path)
            .and_then(Self::of)
            .map_err(|error| Error::File { path: path.to_owned(), reason: error.to_string() })
    }

    /// A model from triangles in memory.
    ///
    /// # Errors
    /// If there are none or more than 4 million, or a corner is NaN.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        Self::of(vec![Part {
            names: Vec::new(),
            triangles: triangles.into_iter().take(read::MOST_TRIANGLES + 1).collect(),
        }])
    }

    fn of(parts: Vec<Part>) -> Result<Self> {
        let count = parts.iter().map(|part| part.triangles.len()).sum();
        read::check_count(count)?;
        require(count > 0, "it has no triangles; export the hull as a mesh with faces")?;
        let finite = parts.iter().all(|part| part.triangles.as_flattened().iter().all(|corner| corner.is_finite()));
        require(finite, "a vertex is NaN or infinite; delete it, or export the model again")?;
        Ok(Self { parts })
    }

    /// Only the glTF nodes, with their children, or the OBJ objects and groups that have these names.
    ///
    /// # Errors
    /// If no triangles have one of the names. The message lists the names that there are.
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        let known: std::collections::BTreeSet<&str> =
            self.parts.iter().flat_map(|it| &it.names).map(String::as_str).collect();
        if let Some(name) = names.iter().map(AsRef::as_ref).find(|name| !known.contains(name)) {
            let some: Vec<_> = known.into_iter().take(40).collect();
            return Err(Error::Invalid(format!("the model has no node {name:?}; choose among {some:?}")));
        }
        self.parts.retain(|part| part.names.iter().any(|own| names.iter().any(|name| name.as_ref() == own)));
        Self::of(self.parts)
    }

    /// Every triangle, in metres with the bow toward +X and +Y up.
    pub(super) fn in_hull_axes(&self, settings: &HullSettings) -> Result<Vec<Triangle>> {
        let transform: DMat3 = settings.hull_from_file() * settings.scale;
        let all = self.parts.iter().flat_map(|part| &part.triangles);
        let triangles: Vec<Triangle> = all.map(|triangle| triangle.map(|corner| transform * corner)).collect();
        for corner_m in bounds(&triangles) {
            check_position("a vertex, after scaling (m)", &corner_m.to_array())?;
        }
        Ok(triangles)
    }
}

//! A model's triangles as its file has them: unwelded, wound any way, and in named parts.

use std::path::Path;

use glam::{DMat3, DVec3};

use super::{HullSettings, Loading, read};
use crate::error::{check_position, require};
use crate::hull::box_around;
use crate::{Result, text};

pub(crate) type Triangle = [DVec3; 3];

/// The least and greatest corner of the box around some triangles.
pub(super) fn bounds(triangles: &[Triangle]) -> [DVec3; 2] {
    box_around(triangles.as_flattened().iter().copied())
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// Its own name, and those of the nodes above it.
    pub names: Vec<String>,
    pub triangles: Vec<Triangle>,
    /// For a node with no mesh, the box that it marks.
    pub empty_box: Option<[DVec3; 2]>,
    #[cfg(feature = "render")]
    pub paint: read::Paint,
}

/// The triangles of a model. They need not be watertight.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) parts: Vec<Part>,
}

impl Model {
    /// Reads an OBJ, STL, glTF or GLB file, of at most 512 MB and 4 million triangles.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or too large, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read::parts(path).and_then(Self::of).map_err(|error| text::in_file(path, &error))
    }

    /// A model from triangles in memory.
    ///
    /// # Errors
    /// If there are none or more than 4 million, or a corner is NaN.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        Self::of(vec![Part {
            triangles: triangles.into_iter().take(read::MOST_TRIANGLES + 1).collect(),
            ..Part::default()
        }])
    }

    pub(super) fn of(parts: Vec<Part>) -> Result<Self> {
        let count = parts.iter().map(|part| part.triangles.len()).sum();
        read::check_count(count)?;
        require(count > 0, "it has no triangles; export the hull as a mesh with faces")?;
        let finite = parts.iter().all(|part| part.triangles.as_flattened().iter().all(|corner| corner.is_finite()));
        require(finite, "a vertex is NaN or infinite; delete it, or export the model again")?;
        Ok(Self { parts })
    }

    /// Its triangles, as its file has them.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.parts.iter().flat_map(|part| &part.triangles).copied()
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    /// A number that changes whenever the hull prepared with these settings would. Stored hulls rely on it.
    pub(super) fn fingerprint(&self, settings: &HullSettings) -> u32 {
        let loading = match settings.loading {
            Loading::Usual => [0.0, 0.0],
            Loading::Mass(mass_kg) => [1.0, mass_kg],
            Loading::Waterline(level_m) => [2.0, level_m],
        };
        let centre_m = settings.centre_of_mass_m.unwrap_or(DVec3::INFINITY);
        let vectors =
            [settings.up.vector(), settings.bow.vector(), centre_m, settings.gyration_m.unwrap_or_default().into()];
        let numbers = [settings.scale, settings.panels.into(), settings.density_kg_m3, settings.gravity_m_s2];
        let corners = self.parts.iter().flat_map(|part| part.triangles.as_flattened());
        let mut hasher = crc32fast::Hasher::new();
        for number in corners.chain(&vectors).flat_map(DVec3::to_array).chain(numbers).chain(loading) {
            hasher.update(&(number as f32).to_le_bytes());
        }
        hasher.finalize()
    }

    /// Every triangle, in metres with the bow toward +X and +Y up.
    pub(super) fn in_hull_axes(&self, settings: &HullSettings) -> Result<Vec<Triangle>> {
        let transform: DMat3 = settings.hull_from_file() * settings.scale;
        let triangles: Vec<Triangle> =
            self.triangles().map(|triangle| triangle.map(|corner| transform * corner)).collect();
        for corner_m in bounds(&triangles) {
            check_position("a vertex, after scaling (m)", &corner_m.to_array())?;
        }
        Ok(triangles)
    }
}

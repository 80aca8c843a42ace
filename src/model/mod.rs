//! A model's triangles as its file has them: unwelded, wound any way, and in named parts.

#[cfg(feature = "render")]
pub(crate) mod paint;

use glam::DVec3;

use crate::Result;
use crate::error::require;
use crate::hull::box_around;

pub(crate) type Triangle = [DVec3; 3];

pub(crate) const MOST_TRIANGLES: usize = 4_000_000;

pub(crate) fn check_count(triangles: usize) -> Result<()> {
    require(triangles <= MOST_TRIANGLES, "it has over 4 million triangles; decimate it, or export only the hull")
}

/// The least and greatest corner of the box around some triangles.
pub(crate) fn bounds(triangles: &[Triangle]) -> [DVec3; 2] {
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
    pub paint: paint::Paint,
}

/// The triangles of a model. They need not be watertight.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) parts: Vec<Part>,
    /// Whether its format says that +Y is up, as glTF and FBX do.
    #[cfg(feature = "import")]
    pub(crate) is_y_up_by_format: bool,
}

impl Model {
    /// A model from triangles in memory.
    ///
    /// # Errors
    /// If there are none or more than 4 million, or a corner is NaN.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        Self::of(vec![Part { triangles: triangles.into_iter().take(MOST_TRIANGLES + 1).collect(), ..Part::default() }])
    }

    pub(crate) fn of(parts: Vec<Part>) -> Result<Self> {
        let count = parts.iter().map(|part| part.triangles.len()).sum();
        check_count(count)?;
        require(count > 0, "it has no triangles; export the hull as a mesh with faces")?;
        let finite = parts.iter().all(|part| part.triangles.as_flattened().iter().all(|corner| corner.is_finite()));
        require(finite, "a vertex is NaN or infinite; delete it, or export the model again")?;
        Ok(Self {
            parts,
            #[cfg(feature = "import")]
            is_y_up_by_format: false,
        })
    }

    /// Its triangles, as its file has them.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.parts.iter().flat_map(|part| &part.triangles).copied()
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}

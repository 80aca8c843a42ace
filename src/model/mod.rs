//! A model as plain data: a triangle soup in named parts, as its file has it.
//!
//! The triangles share no vertices and may be wound either way. The readers in `import` make a model, and both the hull
//! preparation and the renderer read it, so this module depends on neither.

#[cfg(feature = "render")]
pub(crate) mod paint;

use glam::DVec3;

use crate::error::require_or;
use crate::hull::box_around;
use crate::{ErrorKind, Result};

pub(crate) type Triangle = [DVec3; 3];

pub(crate) const MAX_TRIANGLES: usize = 4_000_000;

/// Passes if a model may have this many triangles.
pub(crate) fn check_triangle_count(count: usize) -> Result<()> {
    let remedy = "it has over 4 million triangles; decimate it, or export only the hull";
    require_or(count <= MAX_TRIANGLES, ErrorKind::TooLarge, remedy)
}

/// The minimum and maximum corners of the bounding box of some triangles.
pub(crate) fn bounds(triangles: &[Triangle]) -> [DVec3; 2] {
    box_around(triangles.as_flattened().iter().copied())
}

/// The triangles of one node that share a material, in the file's own axes and units.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// The names of the nodes above this one, and then its own.
    pub names: Vec<String>,
    pub triangles: Vec<Triangle>,
    /// For a node with no mesh, the minimum and maximum corners of the box that it marks.
    pub empty_box: Option<[DVec3; 2]>,
    #[cfg(feature = "render")]
    pub paint: paint::Paint,
}

/// A triangle mesh from a model file or from memory. It need not be watertight, welded or consistently wound.
#[derive(Clone, Debug)]
#[doc(alias = "mesh", alias = "triangle soup")]
pub struct Model {
    pub(crate) parts: Vec<Part>,
    /// Whether the file's format says that +Y is up, as glTF and FBX do.
    pub(crate) is_y_up_by_format: bool,
    #[cfg(feature = "render")]
    pub(crate) rig: Option<std::sync::Arc<crate::appearance::rig::Rig>>,
    /// What its file asks for that cannot be drawn.
    #[cfg(feature = "render")]
    pub(crate) warnings: std::collections::BTreeSet<String>,
}

impl Model {
    /// Makes a model from triangles in memory.
    ///
    /// # Errors
    /// [`Malformed`](ErrorKind::Malformed) if there are no triangles or a corner is NaN, and
    /// [`TooLarge`](ErrorKind::TooLarge) if there are more than 4 million.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        // One more than the limit is enough to fail the check, even if the iterator never ends.
        let triangles = triangles.into_iter().take(MAX_TRIANGLES + 1).collect();
        Self::from_parts(vec![Part { triangles, ..Part::default() }])
    }

    pub(crate) fn from_parts(parts: Vec<Part>) -> Result<Self> {
        let model = Self {
            parts,
            is_y_up_by_format: false,
            #[cfg(feature = "render")]
            rig: None,
            #[cfg(feature = "render")]
            warnings: Default::default(),
        };
        let count = model.triangle_count();
        check_triangle_count(count)?;
        require_or(count > 0, ErrorKind::Malformed, "it has no triangles; export the hull as a mesh with faces")?;
        let is_finite = model.triangles().flatten().all(DVec3::is_finite);
        let remedy = "a vertex is NaN or infinite; delete it, or export the model again";
        require_or(is_finite, ErrorKind::Malformed, remedy)?;
        Ok(model)
    }

    /// The model's triangles, in its file's own axes and units.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.parts.iter().flat_map(|part| &part.triangles).copied()
    }

    /// The number of triangles in the model.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}

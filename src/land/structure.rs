//! A static mesh that stands in the world, such as a rock, a quay or a jetty.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Result;
use crate::hull::{box_around, checked_triangles};
#[cfg(feature = "import")]
use crate::model::Model;

/// A static mesh, which bodies collide with and which by default stops waves.
#[derive(Clone)]
#[doc(alias = "static mesh", alias = "breakwater")]
pub struct Structure {
    pub(crate) triangles_m: Arc<[[DVec3; 3]]>,
    pub(super) stops_waves: bool,
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
    pub(crate) look: Look,
}

/// What the renderer draws for a structure.
#[derive(Clone)]
#[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
pub(crate) enum Look {
    /// The structure's own triangles, in one colour.
    Plain,
    /// The built-in island's jetty and buildings.
    Harbour,
    /// A model, and the transform from its own axes to the world.
    #[cfg(feature = "import")]
    Model(Arc<Model>, glam::DAffine3),
}

impl Structure {
    /// Makes a structure from up to 4 million triangles in world coordinates, each anticlockwise as seen from outside.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if there are no triangles or too many, or a corner is NaN.
    pub fn new(triangles_m: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        let names = ["a structure's number of triangles", "a corner of a structure (m)"];
        let triangles_m = checked_triangles(names, triangles_m)?;
        Ok(Self { triangles_m, stops_waves: true, look: Look::Plain })
    }

    /// Places a model in the world as a structure. It is drawn with its own colours and textures.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) if the transform mirrors or flattens the model, and
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if it puts a corner out of range.
    #[cfg(feature = "import")]
    pub fn from_model(model: Model, world_from_model: glam::DAffine3) -> Result<Self> {
        let keeps_winding = world_from_model.matrix3.determinant() > 0.0;
        crate::error::require(keeps_winding, "a structure's scale must be more than zero")?;
        let in_world = |triangle: [DVec3; 3]| triangle.map(|corner| world_from_model.transform_point3(corner));
        let plain = Self::new(model.triangles().map(in_world))?;
        Ok(Self { look: Look::Model(Arc::new(model), world_from_model), ..plain })
    }

    /// Lets waves pass through the structure, as they do under a jetty on piles. Bodies still collide with it.
    #[must_use]
    #[doc(alias = "permeable")]
    pub fn open_to_waves(self) -> Self {
        Self { stops_waves: false, ..self }
    }

    /// The structure's triangles, in world coordinates.
    pub fn triangles_m(&self) -> &[[DVec3; 3]] {
        &self.triangles_m
    }

    /// The minimum and maximum corners of the structure's bounding box.
    pub(crate) fn bounds_m(&self) -> [DVec3; 2] {
        box_around(self.triangles_m.as_flattened().iter().copied())
    }

    /// The structure's minimum and maximum (x, z).
    pub(super) fn footprint_m(&self) -> [DVec2; 2] {
        self.bounds_m().map(|corner_m| corner_m.xz())
    }
}

impl fmt::Debug for Structure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Structure").field("triangles", &self.triangles_m.len()).finish_non_exhaustive()
    }
}

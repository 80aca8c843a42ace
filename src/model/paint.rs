//! The material and the vertex attributes of one part of a model, which only the renderer needs.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use crate::Result;
use crate::appearance::material::Material;
use crate::appearance::rig::BoundVertex;

/// How one part is shaded. Each list has an entry for every corner of every triangle, or is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paint {
    /// The base colour factor, in linear RGB with alpha. It is `None` if the file gives no colour at all.
    pub colour: Option<Vec4>,
    /// The vertex colours.
    pub colours: Vec<Vec4>,
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates, whose origin is an image's top left corner.
    pub uvs: [Vec<Vec2>; 2],
    /// Only a model that has animations has these.
    pub bound_vertices: Vec<BoundVertex>,
    pub material: Arc<Material<Arc<Image>>>,
}

/// A texture's encoded file, which is loaded only if the model is drawn. A server therefore needs no textures.
pub(crate) struct Image {
    /// The image's index in the model's file. Parts with one index share a texture.
    pub index: usize,
    load: Box<dyn Fn() -> Result<Vec<u8>> + Send + Sync + RefUnwindSafe>,
}

impl Image {
    pub fn new(index: usize, load: impl Fn() -> Result<Vec<u8>> + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { index, load: Box::new(load) }
    }

    /// Loads the bytes of the image's PNG, JPEG or WebP file.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        (self.load)()
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Image").field("index", &self.index).finish_non_exhaustive()
    }
}

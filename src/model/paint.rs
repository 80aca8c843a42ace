//! How a part of a model is coloured.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

/// Each list has an entry for every corner of every triangle, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paint {
    /// Linear, with alpha.
    pub colour: Option<Vec4>,
    pub colours: Vec<Vec4>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub image: Option<Arc<Image>>,
    pub alpha_mode: AlphaMode,
}

/// What the product of a colour's, a vertex's and a texture's alpha means, as glTF's `alphaMode` has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// Where it is below the cutoff there is a hole.
    Mask { cutoff: f32 },
    /// How much the surface hides of what lies behind it.
    Blend,
}

/// It is fetched and decoded only if it is drawn.
#[derive(Debug)]
pub(crate) struct Image {
    pub index: usize,
    pub source: Source,
}

#[derive(Debug)]
pub(crate) enum Source {
    Within(Option<Vec<u8>>),
    Named {
        uri: String,
        folder: PathBuf,
    },
    /// In a format that only this glTF extension allows, and that cannot be decoded.
    Unsupported {
        extension: String,
    },
}

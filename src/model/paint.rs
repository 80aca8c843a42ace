//! How a part of a model is coloured.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

/// Each list has an entry for every corner of every triangle, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paint {
    /// Linear.
    pub colour: Option<Vec3>,
    pub colours: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub image: Option<Arc<Image>>,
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
    Named { uri: String, folder: PathBuf },
}

//! Fetches the bytes of a model's texture when it is drawn.

use super::{damaged, gltf};
use crate::model::paint::{Image, Source};
use crate::{Error, Result};

impl Image {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match &self.source {
            Source::Within(bytes) => bytes.clone().ok_or_else(|| damaged("an image is missing")),
            Source::Named { uri, folder } => gltf::fetch(uri, folder),
            Source::Unsupported { extension } => Err(Error::Invalid(format!(
                "its textures need the glTF extension {extension}, which deepswell lacks; \
                 export it again with PNG or JPEG textures"
            ))),
        }
    }
}

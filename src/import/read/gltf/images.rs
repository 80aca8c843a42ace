//! Finds the image of a glTF texture. It is not loaded until the model is drawn.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::Texture;

use super::document::{Document, load_uri};
use crate::import::file_source::Folder;
use crate::import::read::damaged;
use crate::model::paint::Image;
use crate::{Error, ErrorKind};

/// The one extension for a texture's image whose format can be decoded, with the `gltf-compression` feature.
const WEBP: &str = "EXT_texture_webp";

pub(super) struct Images<'a> {
    document: &'a Document,
    folder: &'a Folder,
    /// The images that are in use, by their index in the file.
    images: HashMap<usize, Arc<Image>>,
}

impl<'a> Images<'a> {
    pub fn new(document: &'a Document, folder: &'a Folder) -> Self {
        Self { document, folder, images: HashMap::new() }
    }

    pub fn image(&mut self, texture: &Texture) -> Option<Arc<Image>> {
        let document = self.document;
        // A texture with no `source` of its own may have one in an extension.
        let (index, extension) = match document.root.get(texture.source) {
            Some(_) => (texture.source.value(), None),
            None => texture.extensions.as_ref()?.others.iter().find_map(|(name, extension)| {
                Some((usize::try_from(extension["source"].as_u64()?).ok()?, Some(name)))
            })?,
        };
        let image = document.root.images.get(index)?;
        let unsupported_extension = extension.filter(|&name| !(name == WEBP && cfg!(feature = "gltf-compression")));
        let new_image = || match (unsupported_extension, &image.uri) {
            (Some(extension), _) => unsupported_image(index, extension),
            (None, Some(uri)) => linked_image(index, uri.clone(), self.folder.clone()),
            (None, None) => embedded_image(index, image.buffer_view.and_then(|view| document.view_bytes(view).ok())),
        };
        Some(self.images.entry(index).or_insert_with(|| Arc::new(new_image())).clone())
    }
}

/// An image in another file or in a data URI.
fn linked_image(index: usize, uri: String, folder: Folder) -> Image {
    Image::new(index, move || load_uri(&uri, &folder))
}

/// An image in a buffer view. It has no bytes if the view is damaged.
fn embedded_image(index: usize, bytes: Option<&[u8]>) -> Image {
    let bytes = bytes.map(<[u8]>::to_vec);
    Image::new(index, move || bytes.clone().ok_or_else(|| damaged("an image is missing")))
}

/// An image in a format that only a glTF extension allows, and that cannot be decoded.
fn unsupported_image(index: usize, extension: &str) -> Image {
    let message = format!(
        "its textures need the glTF extension {}, which deepswell lacks; export it again with PNG or JPEG textures",
        extension.escape_debug()
    );
    Image::new(index, move || Err(Error::new(ErrorKind::Unsupported, message.clone())))
}

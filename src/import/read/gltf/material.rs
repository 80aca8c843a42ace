//! Reads a glTF primitive's material and vertex attributes.
//!
//! A hull needs none of them, so whatever is wrong here is passed over, or left to be found when the model is drawn.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DMat3, DMat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Texture, material, texture};

use super::document::{Document, load_uri};
use super::primitive::Primitive;
use crate::import::file_source::Folder;
use crate::import::read::damaged;
use crate::model::paint::{AlphaMode, Image, Paint};
use crate::{Error, ErrorKind};

/// The one extension for a texture's image whose format can be decoded, with the `gltf-compression` feature.
const WEBP: &str = "EXT_texture_webp";

/// Reads the materials of one file. Primitives that use the same image share it.
pub(super) struct MaterialReader<'a> {
    document: &'a Document,
    folder: &'a Folder,
    /// The images that are in use, by their index in the file.
    images: HashMap<usize, Arc<Image>>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(document: &'a Document, folder: &'a Folder) -> Self {
        Self { document, folder, images: HashMap::new() }
    }

    /// Reads a primitive's material, and its attributes at each of the vertex indices in `corners`.
    pub fn read(
        &mut self,
        primitive: &Primitive,
        corners: &[usize],
        file_from_vertex: impl Fn(usize) -> DMat4,
    ) -> Paint {
        let material = primitive.json.material.and_then(|index| self.document.root.get(index));
        let (factor, texture) = material.map_or((Vec4::ONE, None), base_colour);
        let (uv_set, texture_from_uv) = texture.map_or((0, Affine2::IDENTITY), uv_mapping);

        let colour = |_, numbers: &[f32]| Vec3::from_slice(numbers).extend(numbers.get(3).copied().unwrap_or(1.0));
        let normal = |vertex, numbers: &[f32]| {
            DMat3::from_mat4(file_from_vertex(vertex)).inverse().transpose().as_mat3() * Vec3::from_slice(numbers)
        };
        let uv = |_, numbers: &[f32]| texture_from_uv.transform_point2(Vec2::from_slice(numbers));
        let colours = at_corners(primitive, Semantic::Colors(0), &[3, 4], corners, colour);
        Paint {
            colour: (material.is_some() || !colours.is_empty()).then_some(factor),
            colours,
            normals: at_corners(primitive, Semantic::Normals, &[3], corners, normal),
            uvs: at_corners(primitive, Semantic::TexCoords(uv_set), &[2], corners, uv),
            image: texture.and_then(|texture| self.image(texture.index)),
            alpha_mode: material.map_or(AlphaMode::Opaque, alpha_mode),
        }
    }

    fn image(&mut self, texture: Index<Texture>) -> Option<Arc<Image>> {
        let document = self.document;
        let texture = document.root.get(texture)?;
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

/// An attribute's value at each corner, or nothing if it is missing or damaged.
fn at_corners<T>(
    primitive: &Primitive,
    semantic: Semantic,
    widths: &[usize],
    corners: &[usize],
    value: impl Fn(usize, &[f32]) -> T,
) -> Vec<T> {
    let Ok(Some(elements)) = primitive.attribute(semantic, widths) else { return Vec::new() };
    corners.iter().map(|&vertex| value(vertex, elements.get(vertex))).collect()
}

/// The base colour's factor and texture. Older files give them as the diffuse colour of the specular-glossiness model.
fn base_colour(material: &Material) -> (Vec4, Option<&texture::Info>) {
    let metallic_roughness = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(specular_glossiness) => {
            (specular_glossiness.diffuse_factor.0.into(), specular_glossiness.diffuse_texture.as_ref())
        }
        None => (metallic_roughness.base_color_factor.0.into(), metallic_roughness.base_color_texture.as_ref()),
    }
}

/// The set of coordinates that a texture uses, and their `KHR_texture_transform`, which also undoes quantisation.
fn uv_mapping(texture: &texture::Info) -> (u32, Affine2) {
    let Some(transform) = texture.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref())
    else {
        return (texture.tex_coord, Affine2::IDENTITY);
    };
    // The rotation is anticlockwise in an image, whose v runs downward.
    let angle_rad = -transform.rotation.0;
    let texture_from_uv =
        Affine2::from_scale_angle_translation(transform.scale.0.into(), angle_rad, transform.offset.0.into());
    (transform.tex_coord.unwrap_or(texture.tex_coord), texture_from_uv)
}

fn alpha_mode(material: &Material) -> AlphaMode {
    match material.alpha_mode {
        Valid(material::AlphaMode::Mask) => AlphaMode::Mask { cutoff: material.alpha_cutoff.unwrap_or_default().0 },
        Valid(material::AlphaMode::Blend) => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    }
}

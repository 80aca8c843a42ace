//! Reads a glTF primitive's paint. A hull needs none of it, so whatever is wrong here is passed over, or left to be
//! found when the model is drawn.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, DMat3, DMat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Texture, material, texture};

use super::document::Document;
use super::primitive::Primitive;
use crate::model::paint::{AlphaMode, Image, Paint, Source};

/// The one extension for a texture's image whose format can be decoded, with the `gltf-compression` feature.
const WEBP: &str = "EXT_texture_webp";

pub(super) struct Painter<'a> {
    document: &'a Document,
    folder: &'a Path,
    /// By the image's index.
    images: HashMap<usize, Arc<Image>>,
}

impl<'a> Painter<'a> {
    pub fn new(document: &'a Document, folder: &'a Path) -> Self {
        Self { document, folder, images: HashMap::new() }
    }

    /// `corners` are the vertices of the primitive's triangles.
    pub fn paint(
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
        let (document, folder) = (self.document, self.folder);
        let texture = document.root.get(texture)?;
        // A texture with no `source` of its own may have one in an extension.
        let (index, extension) = match document.root.get(texture.source) {
            Some(_) => (texture.source.value(), None),
            None => texture.extensions.as_ref()?.others.iter().find_map(|(name, extension)| {
                Some((usize::try_from(extension["source"].as_u64()?).ok()?, Some(name)))
            })?,
        };
        let image = document.root.images.get(index)?;
        let lacking = extension.filter(|&name| !(name == WEBP && cfg!(feature = "gltf-compression")));
        let read = || {
            let source = match (lacking, &image.uri) {
                (Some(extension), _) => Source::Unsupported { extension: extension.escape_debug().collect() },
                (None, Some(uri)) => Source::Named { uri: uri.clone(), folder: folder.to_owned() },
                (None, None) => {
                    Source::Within(image.buffer_view.and_then(|view| Some(document.view_bytes(view).ok()?.to_vec())))
                }
            };
            Arc::new(Image { index, source })
        };
        Some(self.images.entry(index).or_insert_with(read).clone())
    }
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

/// Older files give it as the diffuse colour of the specular-glossiness model.
fn base_colour(material: &Material) -> (Vec4, Option<&texture::Info>) {
    let usual = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0.into(), older.diffuse_texture.as_ref()),
        None => (usual.base_color_factor.0.into(), usual.base_color_texture.as_ref()),
    }
}

/// The set of coordinates that a texture uses, and their `KHR_texture_transform`, which also undoes quantisation.
fn uv_mapping(texture: &texture::Info) -> (u32, Affine2) {
    let Some(transform) = texture.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref())
    else {
        return (texture.tex_coord, Affine2::IDENTITY);
    };
    // The rotation is anticlockwise in an image, whose v runs downward.
    let (scale, angle_rad, offset) = (transform.scale.0.into(), -transform.rotation.0, transform.offset.0.into());
    (transform.tex_coord.unwrap_or(texture.tex_coord), Affine2::from_scale_angle_translation(scale, angle_rad, offset))
}

fn alpha_mode(material: &Material) -> AlphaMode {
    match material.alpha_mode {
        Valid(material::AlphaMode::Mask) => AlphaMode::Mask { cutoff: material.alpha_cutoff.unwrap_or_default().0 },
        Valid(material::AlphaMode::Blend) => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    }
}

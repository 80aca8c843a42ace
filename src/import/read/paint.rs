//! Reads a glTF primitive's paint. A hull needs none of it, so whatever is wrong here is passed over, or left to be
//! found when the model is drawn.

use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, DMat4, Vec2, Vec3};
use gltf::Semantic;
use gltf::accessor::{DataType, Dimensions};

use super::damaged;
use super::gltf::{check_accessor, fetch};
use crate::Result;
use crate::model::paint::{Image, Paint, Source};

impl Image {
    pub(super) fn new(
        index: usize,
        json: &gltf::json::Image,
        document: &gltf::Document,
        buffers: &[Vec<u8>],
        folder: &Path,
    ) -> Self {
        let within = |view: gltf::buffer::View| {
            Some(buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())?.to_vec())
        };
        let source = match &json.uri {
            Some(uri) => Source::Named { uri: uri.clone(), folder: folder.to_owned() },
            None => Source::Within(json.buffer_view.and_then(|it| document.views().nth(it.value())).and_then(within)),
        };
        Self { index, source }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        match &self.source {
            Source::Within(bytes) => bytes.clone().ok_or_else(|| damaged("an image is missing")),
            Source::Named { uri, folder } => fetch(uri, folder),
        }
    }
}

impl Paint {
    /// `corners` are the vertices of the primitive's triangles, and `image` finds a texture's image.
    pub(super) fn of(
        primitive: &gltf::Primitive,
        buffers: &[Vec<u8>],
        corners: &[u32],
        file_from_node: DMat4,
        image: impl FnOnce(usize) -> Option<Arc<Image>>,
    ) -> Self {
        fn spread<T: Copy>(values: Option<impl Iterator<Item = T>>, corners: &[u32]) -> Vec<T> {
            let values: Vec<T> = values.into_iter().flatten().collect();
            corners.iter().map(|&it| values.get(it as usize).copied()).collect::<Option<_>>().unwrap_or_default()
        }
        let (reader, material) = (
            primitive.reader(|it| buffers.get(it.index()).map(Vec::as_slice)),
            primitive.material().pbr_metallic_roughness(),
        );
        let has = |semantic, dimensions, types: &[_]| {
            primitive.get(&semantic).is_some_and(|it| check_accessor(&it, dimensions, types).is_ok())
        };
        let (any, set) = (
            [DataType::F32, DataType::U8, DataType::U16],
            material.base_color_texture().map_or(0, |it| it.tex_coord()),
        );
        let has_colours = [Dimensions::Vec3, Dimensions::Vec4].into_iter().any(|it| has(Semantic::Colors(0), it, &any));
        let colours = has_colours.then(|| reader.read_colors(0)).flatten().map(|it| it.into_rgb_f32().map(Vec3::from));
        let for_normals = DMat3::from_mat4(file_from_node).inverse().transpose().as_mat3();
        let normals = has(Semantic::Normals, Dimensions::Vec3, &any[..1]).then(|| reader.read_normals()).flatten();
        let uvs = has(Semantic::TexCoords(set), Dimensions::Vec2, &any).then(|| reader.read_tex_coords(set)).flatten();
        Self {
            colour: (has_colours || primitive.material().index().is_some())
                .then(|| Vec3::from_slice(&material.base_color_factor())),
            colours: spread(colours, corners),
            normals: spread(normals.map(|all| all.map(|it| for_normals * Vec3::from(it))), corners),
            uvs: spread(uvs.map(|it| it.into_f32().map(Vec2::from)), corners),
            image: material.base_color_texture().and_then(|it| image(it.texture().index())),
        }
    }
}

//! Reads an FBX mesh's normals, colours and base-colour texture.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4};

use super::contents;
use super::fbx::vector;
use crate::model::paint::{AlphaMode, Image, Paint, Source};

pub(super) struct Painter<'a> {
    folder: &'a Path,
    /// By the index of a texture's file.
    images: HashMap<u32, Option<Arc<Image>>>,
}

impl<'a> Painter<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, images: HashMap::new() }
    }

    pub fn paint(
        &mut self,
        mesh: &ufbx::Mesh,
        material: Option<&ufbx::Ref<ufbx::Material>>,
        corners: &[usize],
        file_from_mesh: DMat4,
    ) -> Paint {
        let base_colour = material.map(|material| &material.pbr.base_color);
        let texture = base_colour.and_then(|map| map.texture.as_ref()?.file_textures.first());
        let image = texture.and_then(|texture| self.image(texture));
        // In FBX a texture takes the place of the material's colour, and does not multiply it.
        let colour = match base_colour.filter(|map| map.has_value && image.is_none()) {
            Some(map) => Some(rgba(map.value_vec4).with_w(1.0)),
            None => (image.is_some() || mesh.vertex_color.exists).then_some(Vec4::ONE),
        };

        let for_normals = DMat3::from_mat4(file_from_mesh).inverse().transpose();
        let normal = |&corner: &usize| -> Vec3 { (for_normals * vector(mesh.skinned_normal[corner])).as_vec3() };
        let uv = |&corner: &usize| {
            let mut uv = DVec3::new(mesh.vertex_uv[corner].x, mesh.vertex_uv[corner].y, 0.0);
            if let Some(texture) = texture.filter(|texture| texture.has_uv_transform) {
                uv = vector(ufbx::transform_position(&texture.uv_to_texture, ufbx::Vec3 { x: uv.x, y: uv.y, z: 0.0 }));
            }
            // FBX counts up from an image's bottom row.
            DVec2::new(uv.x, 1.0 - uv.y).as_vec2()
        };
        let corners_if = |exists: bool| if exists { corners } else { &[] }.iter();
        Paint {
            colour,
            colours: corners_if(mesh.vertex_color.exists).map(|&corner| rgba(mesh.vertex_color[corner])).collect(),
            normals: corners_if(mesh.skinned_normal.exists).map(normal).collect(),
            uvs: corners_if(mesh.vertex_uv.exists).map(uv).collect(),
            image,
            alpha_mode: AlphaMode::Opaque,
        }
    }

    /// FBX files mostly name textures by their paths on the author's machine. One that is neither in the file nor near
    /// it, or is neither PNG nor JPEG, is left out, and the material's colour is drawn.
    fn image(&mut self, texture: &ufbx::Texture) -> Option<Arc<Image>> {
        let folder = self.folder;
        let read = || {
            let relative_path = texture.relative_filename.replace('\\', "/");
            let name = relative_path.rsplit('/').next()?;
            let places =
                [relative_path.clone(), name.to_owned(), format!("textures/{name}"), format!("../textures/{name}")];
            let embedded = (!texture.content.is_empty()).then(|| texture.content.to_vec());
            let bytes = embedded.or_else(|| places.iter().find_map(|place| contents(&folder.join(place)).ok()))?;
            let format = image::guess_format(&bytes).ok()?;
            let image = Image { index: texture.file_index as usize, source: Source::Within(Some(bytes)) };
            format.reading_enabled().then(|| Arc::new(image))
        };
        self.images.entry(texture.file_index).or_insert_with(read).clone()
    }
}

fn rgba(ufbx::Vec4 { x, y, z, w }: ufbx::Vec4) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}

//! Reads an FBX mesh's material and vertex attributes: its normals, its colours and its base colour texture.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4};

use super::MAX_NAME_CHARACTERS;
use super::fbx::vector;
use crate::appearance::material::{Factors, Material};
use crate::import::file_source::Folder;
use crate::model::paint::{Image, Paint};

/// Reads the materials of one file, and loads each of its textures once.
pub(super) struct MaterialReader<'a> {
    folder: &'a Folder,
    /// The images that have been looked for, by the index of their file.
    images: HashMap<u32, Option<Arc<Image>>>,
    pub warnings: BTreeSet<String>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, images: HashMap::new(), warnings: BTreeSet::new() }
    }

    /// Reads the material, and the attributes at each of `corners`.
    pub fn read(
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

        let factors = material.map_or_else(Factors::default, |material| factors(&material.pbr));
        let normal_matrix = DMat3::from_mat4(file_from_mesh).inverse().transpose();
        let normal = |&corner: &usize| -> Vec3 { (normal_matrix * vector(mesh.skinned_normal[corner])).as_vec3() };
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
            uvs: [corners_if(mesh.vertex_uv.exists).map(uv).collect(), Vec::new()],
            bound_vertices: Vec::new(),
            material: Arc::new(Material { factors, ..Material::default() }.with_base_colour_map(image)),
        }
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<Arc<Image>> {
        let image = self.images.entry(texture.file_index).or_insert_with(|| load_image(texture, self.folder));
        if image.is_none() {
            let name: String = texture.relative_filename.escape_debug().take(MAX_NAME_CHARACTERS).collect();
            self.warnings
                .insert(format!("its texture {name} is missing, or is not a PNG or JPEG; put one beside the model"));
        }
        image.clone()
    }
}

fn factors(pbr: &ufbx::MaterialPbrMaps) -> Factors {
    let share = |map: &ufbx::MaterialMap| {
        map.has_value.then_some(map.value_vec4.x as f32).filter(|share| (0.0..=1.0).contains(share))
    };
    let matt = Factors::default();
    Factors {
        metallic: share(&pbr.metalness).unwrap_or(0.0),
        roughness: share(&pbr.roughness).unwrap_or(matt.roughness),
        ..matt
    }
}

/// Loads a texture's image. One that cannot be found or decoded is left out, and the material's colour is drawn.
fn load_image(texture: &ufbx::Texture, folder: &Folder) -> Option<Arc<Image>> {
    let bytes = if texture.content.is_empty() { find_nearby(texture, folder)? } else { texture.content.to_vec() };
    let format = image::guess_format(&bytes).ok()?;
    format.reading_enabled().then(|| Arc::new(Image::new(texture.file_index as usize, move || Ok(bytes.clone()))))
}

/// FBX files mostly name a texture by its path on the author's machine, so it is looked for in the usual places too.
fn find_nearby(texture: &ufbx::Texture, folder: &Folder) -> Option<Vec<u8>> {
    let relative_path = texture.relative_filename.replace('\\', "/");
    let name = relative_path.rsplit('/').next()?;
    let candidates = [relative_path.as_str(), name, &format!("textures/{name}"), &format!("../textures/{name}")];
    candidates.into_iter().find_map(|candidate| folder.read_asset(candidate).ok())
}

fn rgba(ufbx::Vec4 { x, y, z, w }: ufbx::Vec4) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}

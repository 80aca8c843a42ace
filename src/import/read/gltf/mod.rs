//! Reads glTF 2.0 and GLB, in the pose that the file's nodes, skins and morph weights give.
//!
//! The gltf crate parses the container and the JSON. Its validation and its readers refuse sound files and trust
//! damaged ones, so every index is checked here as it is followed.

mod accessor;
#[cfg(feature = "render")]
mod animation;
#[cfg(feature = "gltf-compression")]
mod compression;
mod document;
mod extensions;
#[cfg(feature = "render")]
mod images;
#[cfg(feature = "render")]
mod material;
mod nodes;
mod primitive;
mod skin;

use glam::DMat4;

use document::Document;
use nodes::SceneNode;
use primitive::Primitive;
use skin::Skins;

use super::SceneParts;
use crate::Result;
use crate::import::file_source::Folder;
use crate::model::{Model, Part};

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Model> {
    let document = Document::parse(bytes, folder)?;
    let mut parts = SceneParts::default();
    let mut skins = Skins::new(&document)?;
    #[cfg(feature = "render")]
    let (mut materials, mut rig) =
        (material::MaterialReader::new(&document, folder), animation::RigReader::new(&document));
    for scene_node in nodes::in_default_scene(&document)? {
        let SceneNode { node, file_from_node, ref names, .. } = scene_node;
        let Some(mesh) = node.mesh else {
            if node.name.is_some() {
                parts.push_empty_node(names.clone(), file_from_node)?;
            }
            continue;
        };
        let mesh = document.get(mesh, "mesh")?;
        let morph_weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let instances = nodes::instances(&document, node)?;
        for primitive in &mesh.primitives {
            let primitive = Primitive::read(&document, primitive, morph_weights)?;
            let skin = skins.binding(node, &primitive)?;
            for &node_from_instance in &instances {
                let file_from_mesh = file_from_node * node_from_instance;
                // The specification places a skinned mesh by its joints alone, and ignores its node's transform.
                let file_from_vertex = |vertex: usize| skin.as_ref().map_or(file_from_mesh, |skin| skin.matrix(vertex));
                let corners = outward_corners(&primitive, file_from_vertex);
                let position = |vertex: usize| file_from_vertex(vertex).transform_point3(primitive.position(vertex));
                parts.push(Part {
                    names: names.clone(),
                    triangles: corners.iter().map(|triangle| triangle.map(position)).collect(),
                    empty_box: None,
                    #[cfg(feature = "render")]
                    paint: crate::model::paint::Paint {
                        bound_vertices: rig.bind(
                            (scene_node.index, node),
                            node_from_instance,
                            skin.as_ref(),
                            &primitive,
                            corners.as_flattened(),
                        ),
                        ..materials.read(&primitive, corners.as_flattened(), file_from_vertex)
                    },
                })?;
            }
        }
    }
    let model = parts.into_model()?;
    #[cfg(feature = "render")]
    let model = {
        let (rig, warnings) = rig.finish();
        Model { rig: rig.map(Into::into), warnings: &warnings | &materials.warnings, ..model }
    };
    Ok(model)
}

/// The vertex indices of each triangle, wound to face outward. In glTF a mirrored node's faces are wound the other way.
fn outward_corners(primitive: &Primitive, file_from_vertex: impl Fn(usize) -> DMat4) -> Vec<[usize; 3]> {
    let first_vertex = primitive.triangles.as_flattened().first();
    let is_mirrored = first_vertex.is_some_and(|&vertex| file_from_vertex(vertex).determinant() < 0.0);
    primitive.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect()
}

//! FBX, binary or text, parsed by ufbx. The scene is converted to metres with +Y up, as glTF has it.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DMat4, DVec3, DVec4};

use super::{DEEPEST_NODE, MOST_BYTES, SceneParts, damaged, polygon, with_name, without_mark};
use crate::model::{Model, Part, check_count};
use crate::{Error, Result};

/// A compressed array can claim any size, so the parser's memory is capped.
const MOST_MEMORY_BYTES: usize = 4 * MOST_BYTES as usize;

#[cfg_attr(not(feature = "render"), expect(unused_variables, reason = "only textures are in other files"))]
pub(super) fn model(bytes: &[u8], folder: &Path) -> Result<Model> {
    let scene = parse(without_mark(bytes))?;
    let mut parts = SceneParts::default();
    #[cfg(feature = "render")]
    let mut painter = super::fbx_paint::Painter::new(folder);
    let mut waiting: Vec<(&ufbx::Node, Vec<String>)> = vec![(&scene.root_node, Vec::new())];
    while let Some((node, names_above)) = waiting.pop() {
        let names = with_name(&names_above, &node.element.name);
        waiting.extend(node.children.iter().map(|child| (&**child, names.clone())));
        let Some(mesh) = &node.mesh else {
            if names.len() > names_above.len() {
                parts.push_empty_node(names, matrix(&node.node_to_world))?;
            }
            continue;
        };
        // A skinned mesh's vertices have been placed by its bones already.
        let file_from_mesh = if mesh.skinned_is_local { matrix(&node.geometry_to_world) } else { DMat4::IDENTITY };
        let position = |corner: usize| file_from_mesh.transform_point3(vector(mesh.skinned_position[corner]));
        let is_mirrored = matrix(&node.geometry_to_world).determinant() < 0.0;
        for (material, mut triangles) in triangles_by_material(mesh)? {
            if is_mirrored {
                triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
            parts.push(Part {
                names: names.clone(),
                triangles: triangles.iter().map(|corners| corners.map(position)).collect(),
                empty_box: None,
                #[cfg(feature = "render")]
                paint: painter.paint(mesh, node.materials.get(material), triangles.as_flattened(), file_from_mesh),
            })?;
        }
    }
    parts.into_model()
}

fn parse(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let capped = || ufbx::AllocatorOpts { memory_limit: MOST_MEMORY_BYTES, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ignore_animation: true,
        evaluate_skinning: true,
        use_blender_pbr_material: true,
        node_depth_limit: DEEPEST_NODE as u32,
        temp_allocator: capped(),
        result_allocator: capped(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ufbx::ErrorType::MemoryLimit => Error::Invalid("it needs over 2 GB to read; export only the hull".into()),
        ufbx::ErrorType::NodeDepthLimit => Error::Invalid("its nodes are over 100 deep; flatten them".into()),
        ufbx::ErrorType::UnsupportedVersion => {
            Error::Invalid("its version of FBX is not known; export it as FBX 7, or as .glb".into())
        }
        _ => damaged(&error.description),
    })
}

/// Each triangle is three of the mesh's face corners, which index its positions, normals and the rest.
fn triangles_by_material(mesh: &ufbx::Mesh) -> Result<BTreeMap<usize, Vec<[usize; 3]>>> {
    check_count(mesh.num_triangles)?;
    let mut by_material = BTreeMap::<usize, Vec<_>>::new();
    for (index, face) in mesh.faces.iter().enumerate() {
        let first = face.index_begin as usize;
        let corners = first..first + face.num_indices as usize;
        let outline: Vec<DVec3> = corners.map(|corner| vector(mesh.vertex_position[corner])).collect();
        let triangles =
            polygon::triangulate(&outline)?.into_iter().map(|triangle| triangle.map(|corner| first + corner));
        let material = mesh.face_material.get(index).map_or(0, |&material| material as usize);
        by_material.entry(material).or_default().extend(triangles);
    }
    Ok(by_material)
}

pub(super) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols(
        DVec4::new(m.m00, m.m10, m.m20, 0.0),
        DVec4::new(m.m01, m.m11, m.m21, 0.0),
        DVec4::new(m.m02, m.m12, m.m22, 0.0),
        DVec4::new(m.m03, m.m13, m.m23, 1.0),
    )
}

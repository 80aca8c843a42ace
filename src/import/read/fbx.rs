//! Reads FBX, as binary or text, with the ufbx library. The scene is converted to metres with +Y up, as in glTF.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3, DVec4};

use super::{MAX_NODE_DEPTH, SceneParts, damaged, node_names, polygon, without_byte_order_mark};
use crate::import::file_source::{Folder, MAX_ASSET_BYTES};
use crate::model::{Model, Part, check_triangle_count};
use crate::{Error, ErrorKind, Result};

/// A compressed array can claim any size, so the parser's memory is capped.
const MAX_MEMORY_BYTES: usize = 4 * MAX_ASSET_BYTES as usize;

#[cfg_attr(not(feature = "render"), expect(unused_variables, reason = "only textures are in other files"))]
pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Model> {
    let scene = parse(without_byte_order_mark(bytes))?;
    let mut parts = SceneParts::default();
    #[cfg(feature = "render")]
    let mut materials = super::fbx_material::MaterialReader::new(folder);
    let mut stack: Vec<(&ufbx::Node, Vec<String>)> = vec![(&scene.root_node, Vec::new())];
    while let Some((node, names_above)) = stack.pop() {
        let names = node_names(&names_above, &node.element.name);
        stack.extend(node.children.iter().map(|child| (&**child, names.clone())));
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
                for corners in &mut triangles {
                    corners.swap(1, 2);
                }
            }
            parts.push(Part {
                names: names.clone(),
                triangles: triangles.iter().map(|corners| corners.map(position)).collect(),
                empty_box: None,
                #[cfg(feature = "render")]
                paint: materials.read(mesh, node.materials.get(material), triangles.as_flattened(), file_from_mesh),
            })?;
        }
    }
    let model = parts.into_model()?;
    #[cfg(feature = "render")]
    let model = Model { warnings: materials.warnings, ..model };
    Ok(model)
}

fn parse(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let capped = || ufbx::AllocatorOpts { memory_limit: MAX_MEMORY_BYTES, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ignore_animation: true,
        evaluate_skinning: true,
        use_blender_pbr_material: true,
        node_depth_limit: MAX_NODE_DEPTH as u32,
        temp_allocator: capped(),
        result_allocator: capped(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ufbx::ErrorType::MemoryLimit => {
            Error::new(ErrorKind::TooLarge, "it needs over 2 GB to read; export only the hull")
        }
        ufbx::ErrorType::NodeDepthLimit => Error::new(ErrorKind::TooLarge, "its nodes are over 100 deep; flatten them"),
        ufbx::ErrorType::UnsupportedVersion => {
            Error::new(ErrorKind::Unsupported, "its version of FBX is not known; export it as FBX 7, or as .glb")
        }
        _ => damaged(&error.description),
    })
}

/// Triangulates a mesh's faces, and groups the triangles by the index of their material.
///
/// A triangle is three indices of face corners, by which the mesh's positions, normals and other attributes are read.
fn triangles_by_material(mesh: &ufbx::Mesh) -> Result<BTreeMap<usize, Vec<[usize; 3]>>> {
    check_triangle_count(mesh.num_triangles)?;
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

fn matrix(matrix: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols(
        DVec4::new(matrix.m00, matrix.m10, matrix.m20, 0.0),
        DVec4::new(matrix.m01, matrix.m11, matrix.m21, 0.0),
        DVec4::new(matrix.m02, matrix.m12, matrix.m22, 0.0),
        DVec4::new(matrix.m03, matrix.m13, matrix.m23, 1.0),
    )
}

//! glTF 2.0 and GLB. The gltf crate trusts a file in places, and those are checked here first.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DMat3, DMat4, DVec3, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;

use super::{contents, damaged, without_mark};
use crate::error::require;
#[cfg(feature = "render")]
use crate::model::paint::{Image, Paint};
use crate::model::{Part, Triangle, check_count};
use crate::{Error, Result};

/// Extensions that change how triangles are stored. Any other can be ignored.
const COMPRESSIONS: [&str; 3] = ["draco", "meshopt", "quantization"];
const DEEPEST_NODE: usize = 100;

pub(super) fn parts(bytes: &[u8], folder: &Path) -> Result<Vec<Part>> {
    let is_short_glb = bytes.starts_with(b"glTF") && bytes.get(8..12).is_none_or(|it| it[1..] == [0; 3] && it[0] < 12);
    if is_short_glb {
        return Err(damaged("its header is wrong"));
    }
    let gltf::Gltf { document, mut blob } =
        gltf::Gltf::from_slice_without_validation(without_mark(bytes)).map_err(damaged)?;
    let document = validated(document.into_json())?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => blob.take().ok_or_else(|| damaged("its binary chunk is missing")),
        gltf::buffer::Source::Uri(uri) => fetch(uri, folder),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<Vec<_>>>()?;

    let scene = document.default_scene().or_else(|| document.scenes().next());
    let roots = scene.ok_or_else(|| damaged("it has no scene"))?.nodes();
    let mut waiting: Vec<_> = roots.map(|node| (node, DMat4::IDENTITY, Vec::new())).collect();
    let (mut parts, mut count, mut seen) = (Vec::new(), 0, vec![false; document.nodes().len()]);
    #[cfg(feature = "render")]
    let mut images = std::collections::HashMap::new();
    while let Some((node, file_from_parent, mut names)) = waiting.pop() {
        if std::mem::replace(&mut seen[node.index()], true) || names.len() > DEEPEST_NODE {
            return Err(damaged("its nodes are not a tree, or are over 100 deep"));
        }
        let file_from_node = file_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        names.push(node.name().unwrap_or_default().chars().take(200).collect::<String>());
        let named = || names.iter().filter(|name| !name.is_empty()).cloned().collect();
        if node.mesh().is_none() && node.name().is_some() {
            let (middle, half) =
                (file_from_node.w_axis.truncate(), DMat3::from_mat4(file_from_node).abs() * DVec3::ONE);
            check_parts(&parts)?;
            parts.push(Part { names: named(), empty_box: Some([middle - half, middle + half]), ..Part::default() });
        }
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let (vertices, corners) = triangles(&primitive, &buffers, file_from_node)?;
            let triangles: Vec<Triangle> = corners.iter().map(|it| it.map(|index| vertices[index as usize])).collect();
            count += triangles.len();
            check_count(count).and(check_parts(&parts))?;
            parts.push(Part {
                names: named(),
                triangles,
                empty_box: None,
                #[cfg(feature = "render")]
                paint: Paint::of(&primitive, &buffers, corners.as_flattened(), file_from_node, |texture| {
                    let index = document.as_json().textures.get(texture)?.source.value();
                    let json = document.as_json().images.get(index)?;
                    let read = || Image::new(index, json, &document, &buffers, folder).into();
                    Some(std::sync::Arc::clone(images.entry(index).or_insert_with(read)))
                }),
            });
        }
        waiting.extend(node.children().map(|child| (child, file_from_node, names.clone())));
    }
    Ok(parts)
}

fn check_parts(so_far: &[Part]) -> Result<()> {
    require(so_far.len() < 40_000, "it has over 40,000 nodes and meshes; join them, or export only the hull")
}

fn validated(mut root: gltf::json::Root) -> Result<gltf::Document> {
    let is_compressed = root.extensions_required.drain(..).any(|name| COMPRESSIONS.iter().any(|it| name.contains(it)));
    require(!is_compressed, "its meshes are compressed; export it without Draco, meshopt or quantization")?;
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(damaged("a mesh names an accessor that is not there"));
    }
    require(root.buffers.len() <= 64, "it has over 64 buffers; export it as one .glb")?;
    gltf::Document::from_json(root).map_err(damaged)
}

pub(super) fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        return BASE64_STANDARD.decode(encoded).map_err(damaged);
    }
    let name = String::from_utf8_lossy(&urlencoding::decode_binary(uri.as_bytes())).replace('\\', "/");
    contents(&folder.join(&name)).map_err(|error| {
        Error::Invalid(format!("its file {name:?} must lie beside it, or export it as one .glb; as it is, {error}"))
    })
}

pub(super) fn check_accessor(accessor: &gltf::Accessor, dimensions: Dimensions, types: &[DataType]) -> Result<()> {
    const MOST: usize = 1 << 30;
    require(accessor.sparse().is_none(), "a mesh has a sparse accessor; apply its shape keys and export it again")?;
    check_count(accessor.count() / 3)?;
    let fits = |view: gltf::buffer::View| {
        view.stride().is_none_or(|stride| stride >= accessor.size()) && view.offset().max(view.length()) < MOST
    };
    let is_right = accessor.dimensions() == dimensions && types.contains(&accessor.data_type());
    let is_sound = accessor.count() > 0 && accessor.offset() < MOST && accessor.view().is_some_and(fits);
    if is_right && is_sound { Ok(()) } else { Err(damaged(format_args!("accessor {} is wrong", accessor.index()))) }
}

/// The vertices, and each triangle's indices among them.
fn triangles(
    primitive: &gltf::Primitive,
    buffers: &[Vec<u8>],
    file_from_node: DMat4,
) -> Result<(Vec<DVec3>, Vec<[u32; 3]>)> {
    let Some(positions) = primitive.get(&gltf::Semantic::Positions) else { return Ok(Default::default()) };
    check_accessor(&positions, Dimensions::Vec3, &[DataType::F32])?;
    let short = || damaged("a buffer is shorter than its mesh");
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let place = |position| file_from_node.transform_point3(Vec3::from(position).as_dvec3());
    let vertices: Vec<_> = reader.read_positions().ok_or_else(short)?.map(place).collect();
    let mut corners: Vec<u32> = (0..vertices.len() as u32).collect();
    if let Some(indices) = primitive.indices() {
        check_accessor(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
        corners = reader.read_indices().ok_or_else(short)?.into_u32().collect();
    }
    if corners.iter().any(|&index| index as usize >= vertices.len()) {
        return Err(damaged("an index is out of range"));
    }
    let mut triangles = match primitive.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let strip = corners.array_windows().enumerate();
            strip.map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => corners.windows(2).skip(1).map(|it| [corners[0], it[0], it[1]]).collect(),
        _ => Vec::new(),
    };
    // In glTF, the faces of a mirrored node are wound the other way.
    if file_from_node.determinant() < 0.0 {
        triangles.iter_mut().for_each(|it| it.swap(1, 2));
    }
    Ok((vertices, triangles))
}

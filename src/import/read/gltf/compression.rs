//! Decodes meshopt buffer views and Draco primitives, with the draco-gltf crate's codecs.

use std::collections::HashMap;
use std::rc::Rc;

use draco_gltf::{DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, MeshoptFilter, MeshoptMode, meshopt};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, mesh};
use serde::Deserialize;

use super::accessor::{Elements, Encoding};
use super::document::{Document, short_buffer};
use super::extensions::{DRACO, MESHOPT};
use super::primitive::Decompressed;
use crate::error::require_or;
use crate::import::file_source::MAX_ASSET_BYTES;
use crate::import::read::damaged;
use crate::model::{MAX_TRIANGLES, check_triangle_count};
use crate::{ErrorKind, Result};

/// The meshopt extension of one buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

/// The contents of each compressed view, by its index.
pub(super) fn decode_meshopt_views(document: &Document) -> Result<HashMap<usize, Vec<u8>>> {
    let mut views = HashMap::new();
    let mut total_bytes = 0_u64;
    for (index, view) in document.root.buffer_views.iter().enumerate() {
        let extension = MESHOPT.iter().find_map(|&name| view.extensions.as_ref()?.others.get(name));
        let Some(extension) = extension else { continue };
        let view = MeshoptView::deserialize(extension).map_err(damaged)?;
        let size = view.count.saturating_mul(view.byte_stride);
        total_bytes = total_bytes.saturating_add(size as u64);
        let remedy = "it is over 512 MB once it is decompressed; export less of it";
        require_or(total_bytes <= MAX_ASSET_BYTES, ErrorKind::TooLarge, remedy)?;

        let source = document.buffer_range(view.buffer, view.byte_offset, view.byte_length).ok_or_else(short_buffer)?;
        let mode = MeshoptMode::from_name(&view.mode).map_err(damaged)?;
        let filter = MeshoptFilter::from_name(view.filter.as_deref().unwrap_or("NONE")).map_err(damaged)?;
        let mut bytes = vec![0; size];
        meshopt::decode_buffer_view(&mut bytes, source, mode, filter, view.count, view.byte_stride).map_err(damaged)?;
        views.insert(index, bytes);
    }
    Ok(views)
}

/// Decodes a Draco primitive.
///
/// The result is `None` if the primitive is not compressed, or also has an exact copy for readers that lack Draco.
pub(super) fn decode_draco(document: &Document, primitive: &mesh::Primitive) -> Result<Option<Decompressed>> {
    let Some(extension) = primitive.extensions.as_ref().and_then(|extensions| extensions.others.get(DRACO)) else {
        return Ok(None);
    };
    let positions = primitive.attributes.get(&Valid(mesh::Semantic::Positions));
    let has_exact_copy = positions.and_then(|&index| document.root.get(index)?.buffer_view).is_some();
    if has_exact_copy && !document.root.extensions_required.iter().any(|name| name == DRACO) {
        return Ok(None);
    }

    let extension = JsonValue::parse(extension.to_string().as_bytes()).map_err(damaged)?;
    let extension = DracoPrimitiveExtension::from_json(&extension).map_err(damaged)?;
    let stream = document.view_bytes(Index::new(extension.buffer_view().try_into().map_err(damaged)?))?;
    let limits = draco_core::DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES as u64)
        .with_max_decoded_bytes(MAX_ASSET_BYTES);
    let decoded = extension.decode(stream, &DracoPrimitiveContract::new().with_limits(limits));
    if decoded.as_ref().is_err_and(draco_gltf::Error::is_decode_limit_exceeded) {
        // The decoder does not say how large the mesh is, so this gives the usual error for too many triangles.
        check_triangle_count(usize::MAX)?;
    }
    let geometry = decoded.map_err(damaged)?;

    let mut decompressed = Decompressed::default();
    for (semantic, &accessor) in &primitive.attributes {
        let Valid(semantic) = semantic else { continue };
        let name = semantic.to_string();
        let Some(attribute) = geometry.attributes().iter().find(|attribute| attribute.semantic() == name) else {
            continue;
        };
        // The accessor, and not the stream, says whether integers are fractions.
        let is_normalized = document.get(accessor, "accessor")?.normalized;
        let encoding = Encoding { component: component_type(attribute.component_type())?, is_normalized };
        let elements =
            Elements { numbers: encoding.decode(attribute.bytes()).collect(), width: attribute.components().into() };
        document.accessors.count_numbers(elements.numbers.len())?;
        decompressed.attributes.insert(semantic.clone(), Rc::new(elements));
    }
    if let Some(indices) = geometry.indices() {
        let encoding = Encoding { component: component_type(indices.component_type())?, is_normalized: false };
        decompressed.indices =
            Some(Rc::new(Elements { numbers: encoding.decode(indices.bytes()).collect(), width: 1 }));
    }
    Ok(Some(decompressed))
}

fn component_type(decoded: draco_gltf::ComponentType) -> Result<ComponentType> {
    use ComponentType::{F32, I8, I16, U8, U16, U32};
    let known = [I8, U8, I16, U16, U32, F32].into_iter().find(|known| known.as_gl_enum() == decoded.to_gltf());
    known.ok_or_else(|| damaged("a Draco attribute is of a type that glTF lacks"))
}

//! A glTF file's JSON and buffers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use serde_json::Value;

use super::accessor::AccessorCache;
use super::extensions;
use crate::error::require;
use crate::import::read::{contents, damaged, without_mark};
use crate::{Error, Result};

const GLB_HEADER_BYTES: u32 = 12;
const MOST_BUFFERS: usize = 64;

pub(super) struct Document {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
    /// The contents of the views that were compressed, by their indices.
    pub decompressed_views: HashMap<usize, Vec<u8>>,
    pub accessors: AccessorCache,
}

impl Document {
    pub fn parse(bytes: &[u8], folder: &Path) -> Result<Self> {
        let gltf::Glb { json, mut bin, .. } = unpack(without_mark(bytes))?;
        let root = parse_json(&json)?;
        require(root.buffers.len() <= MOST_BUFFERS, "it has over 64 buffers; export it as one .glb")?;
        let read_buffer = |buffer: &json::Buffer| match &buffer.uri {
            Some(uri) => fetch(uri, folder),
            None if is_meshopt_fallback(buffer) => Ok(Vec::new()),
            None => bin.take().map(Cow::into_owned).ok_or_else(|| damaged("its binary chunk is missing")),
        };
        let buffers = root.buffers.iter().map(read_buffer).collect::<Result<_>>()?;
        let document = Self { root, buffers, decompressed_views: HashMap::new(), accessors: AccessorCache::default() };
        #[cfg(feature = "gltf-compression")]
        let document = Self { decompressed_views: super::compression::decode_meshopt_views(&document)?, ..document };
        Ok(document)
    }

    /// `kind` is what to call it in a message.
    pub fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| damaged(format_args!("{kind} {} is not there", index.value())))
    }

    /// `None` unless the buffer holds all of that range.
    pub fn buffer_range(&self, buffer: usize, offset: u64, length: u64) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?)
    }

    pub fn view_bytes(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get(index, "buffer view")?;
        let decompressed = self.decompressed_views.get(&index.value()).map(Vec::as_slice);
        let offset = view.byte_offset.unwrap_or_default().0;
        let stored = || self.buffer_range(view.buffer.value(), offset, view.byte_length.0);
        decompressed.or_else(stored).ok_or_else(short_buffer)
    }
}

pub(super) fn short_buffer() -> Error {
    damaged("a buffer is shorter than its mesh")
}

/// Splits a GLB into its chunks. Any other file is all JSON.
fn unpack(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    let Some(after_magic) = bytes.strip_prefix(b"glTF") else {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        return Ok(gltf::Glb { header, json: bytes.into(), bin: None });
    };
    let &[version, length, ..] = after_magic.as_chunks().0 else { return Err(damaged("its header is wrong")) };
    check_version(&u32::from_le_bytes(version).to_string())?;
    if u32::from_le_bytes(length) < GLB_HEADER_BYTES {
        return Err(damaged("its header is wrong"));
    }
    gltf::Glb::from_slice(bytes).map_err(damaged)
}

/// Any 2.x can be read as 2.0.
fn check_version(version: &str) -> Result<()> {
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let version: String = format!("{major}.{minor}").escape_debug().take(20).collect();
    require(major == "2", &format!("it is glTF {version}, and only version 2 is read; export it again as glTF 2.0"))
}

fn parse_json(text: &[u8]) -> Result<Root> {
    let mut file: serde_json::Map<String, Value> = serde_json::from_slice(text).map_err(damaged)?;
    // The version and the extensions come first, since they explain whatever else looks wrong.
    match file.get("asset").map(|asset| &asset["version"]) {
        Some(Value::String(version)) => check_version(version)?,
        Some(Value::Number(version)) => check_version(&version.to_string())?,
        // Version 1.0 need not say so, but it alone keeps its meshes in a dictionary.
        _ if file.get("meshes").is_some_and(Value::is_object) => check_version("1.0")?,
        _ => {}
    }
    let required = file.get("extensionsRequired").and_then(Value::as_array);
    required.into_iter().flatten().filter_map(Value::as_str).try_for_each(extensions::check_required)?;

    // The gltf crate refuses an empty scene, and some sound forms of what is not used here.
    for unused in ["animations", "cameras", "samplers", "extensions"] {
        file.remove(unused);
    }
    let scenes = file.get_mut("scenes").and_then(Value::as_array_mut);
    for scene in scenes.into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    file.values_mut().for_each(restore_integers);
    Root::from_slice(&serde_json::to_vec(&file).map_err(damaged)?).map_err(|error| {
        // Its line and column are those of the rewritten text, and would mislead.
        damaged(error.to_string().split(" at line ").next().unwrap_or_default())
    })
}

/// The specification lets an integer be written as `8.0` or `1e3`.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(members) => members.values_mut().for_each(restore_integers),
        Value::Number(number) => {
            let is_whole = |float: &f64| float.is_sign_positive() && f64::from(*float as u32) == *float;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}

/// Such a buffer only gives compressed views somewhere to point.
fn is_meshopt_fallback(buffer: &json::Buffer) -> bool {
    let own = buffer.extensions.as_ref();
    own.is_some_and(|own| extensions::MESHOPT.iter().any(|&name| own.others.contains_key(name)))
}

/// The bytes of a data URI, or of a file in `folder`.
pub(in crate::import::read) fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        return BASE64_STANDARD.decode(encoded).map_err(damaged);
    }
    let name = String::from_utf8_lossy(&urlencoding::decode_binary(uri.as_bytes())).replace('\\', "/");
    contents(&folder.join(&name)).map_err(|error| {
        Error::Invalid(format!("its file {name:?} must lie beside it, or export it as one .glb; as it is, {error}"))
    })
}

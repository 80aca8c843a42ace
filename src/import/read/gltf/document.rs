//! Parses a glTF file's JSON and loads its buffers.
//!
//! The JSON is first read as plain values, and put into the strict form that the gltf crate accepts.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use serde_json::Value;

use super::accessor::AccessorCache;
use super::extensions;
use crate::error::require_or;
use crate::import::file_source::Folder;
use crate::import::read::{damaged, without_byte_order_mark};
use crate::{Error, ErrorKind, Result};

const GLB_HEADER_BYTES: u32 = 12;
const MAX_BUFFERS: usize = 64;
/// The most characters of a version that an error message quotes.
const MAX_VERSION_CHARACTERS: usize = 20;

type JsonObject = serde_json::Map<String, Value>;

/// A parsed glTF file, with the contents of its buffers.
pub(super) struct Document {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
    /// The contents of the views that were compressed, by their indices.
    pub decompressed_views: HashMap<usize, Vec<u8>>,
    pub accessors: AccessorCache,
}

impl Document {
    pub fn parse(bytes: &[u8], folder: &Folder) -> Result<Self> {
        let gltf::Glb { json, mut bin, .. } = split_chunks(without_byte_order_mark(bytes))?;
        let root = parse_json(&json)?;
        require_or(
            root.buffers.len() <= MAX_BUFFERS,
            ErrorKind::TooLarge,
            "it has over 64 buffers; export it as one .glb",
        )?;
        let read_buffer = |buffer: &json::Buffer| match &buffer.uri {
            Some(uri) => load_uri(uri, folder),
            None if is_meshopt_fallback(buffer) => Ok(Vec::new()),
            None => bin.take().map(Cow::into_owned).ok_or_else(|| damaged("its binary chunk is missing")),
        };
        let buffers = root.buffers.iter().map(read_buffer).collect::<Result<_>>()?;
        let document = Self { root, buffers, decompressed_views: HashMap::new(), accessors: AccessorCache::default() };
        #[cfg(feature = "gltf-compression")]
        let document = Self { decompressed_views: super::compression::decode_meshopt_views(&document)?, ..document };
        Ok(document)
    }

    /// Follows an index. `kind` is what an error message calls the object.
    pub fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| damaged(format_args!("{kind} {} is not there", index.value())))
    }

    /// A range of a buffer, or `None` unless the buffer holds all of it.
    pub fn buffer_range(&self, buffer: usize, offset: u64, length: u64) -> Option<&[u8]> {
        let offset = usize::try_from(offset).ok()?;
        let length = usize::try_from(length).ok()?;
        self.buffers.get(buffer)?.get(offset..)?.get(..length)
    }

    /// The bytes of a buffer view, after any decompression.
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
fn split_chunks(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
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

/// Passes for any version 2.x, since all of them can be read as 2.0.
fn check_version(version: &str) -> Result<()> {
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let version: String = format!("{major}.{minor}").escape_debug().take(MAX_VERSION_CHARACTERS).collect();
    let remedy = format!("it is glTF {version}, and only version 2 is read; export it again as glTF 2.0");
    require_or(major == "2", ErrorKind::Unsupported, &remedy)
}

fn parse_json(text: &[u8]) -> Result<Root> {
    let mut file: JsonObject = serde_json::from_slice(text).map_err(damaged)?;
    // The version and the extensions come first, since they explain whatever else looks wrong.
    check_version_and_extensions(&file)?;
    make_strict(&mut file);
    Root::from_slice(&serde_json::to_vec(&file).map_err(damaged)?).map_err(|error| {
        // The error's line and column are those of the rewritten text, and would mislead.
        damaged(error.to_string().split(" at line ").next().unwrap_or_default())
    })
}

fn check_version_and_extensions(file: &JsonObject) -> Result<()> {
    match file.get("asset").map(|asset| &asset["version"]) {
        Some(Value::String(version)) => check_version(version)?,
        Some(Value::Number(version)) => check_version(&version.to_string())?,
        // Version 1.0 need not say so, but it alone keeps its meshes in a dictionary.
        _ if file.get("meshes").is_some_and(Value::is_object) => check_version("1.0")?,
        _ => {}
    }
    let required = file.get("extensionsRequired").and_then(Value::as_array);
    for name in required.into_iter().flatten().filter_map(Value::as_str) {
        extensions::check_required(name)?;
    }
    Ok(())
}

/// Rewrites what is valid glTF but is refused by the gltf crate: empty scenes, integers that are written as floats, and
/// some forms of the sections that are not used here.
fn make_strict(file: &mut JsonObject) {
    for unused in ["cameras", "extensions"] {
        file.remove(unused);
    }
    let scenes = file.get_mut("scenes").and_then(Value::as_array_mut);
    for scene in scenes.into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for value in file.values_mut() {
        restore_integers(value);
    }
    replace_unreadable::<json::texture::Sampler>(file.get_mut("samplers"), &serde_json::json!({}));
    // These stand-ins cannot be played, so the reader of animations warns of them.
    let channel = |path: &str| serde_json::json!({"sampler": 0, "target": {"node": 0, "path": path}});
    for animation in file.get_mut("animations").and_then(Value::as_array_mut).into_iter().flatten() {
        replace_unreadable::<json::animation::Channel>(animation.get_mut("channels"), &channel("weights"));
    }
    replace_unreadable::<json::Animation>(
        file.get_mut("animations"),
        &serde_json::json!({"channels": [channel("scale")], "samplers": []}),
    );
}

/// Replaces each item of a list that the gltf crate would refuse, since none of them shapes the model.
fn replace_unreadable<T: serde::de::DeserializeOwned>(list: Option<&mut Value>, stand_in: &Value) {
    match list {
        Some(Value::Array(items)) => {
            for item in items.iter_mut().filter(|item| T::deserialize(&**item).is_err()) {
                item.clone_from(stand_in);
            }
        }
        Some(other) => *other = serde_json::json!([]),
        None => {}
    }
}

/// Turns every whole number into an integer, since the specification lets one be written as `8.0` or `1e3`.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                restore_integers(item);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                restore_integers(member);
            }
        }
        Value::Number(number) => {
            let is_whole = |float: &f64| float.is_sign_positive() && f64::from(*float as u32) == *float;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}

/// Whether a buffer has no bytes of its own, and only gives compressed views something to point at.
fn is_meshopt_fallback(buffer: &json::Buffer) -> bool {
    let Some(buffer_extensions) = &buffer.extensions else { return false };
    extensions::MESHOPT.iter().any(|&name| buffer_extensions.others.contains_key(name))
}

/// The bytes of a data URI, or of a file in `folder`.
pub(super) fn load_uri(uri: &str, folder: &Folder) -> Result<Vec<u8>> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        return BASE64_STANDARD.decode(encoded).map_err(damaged);
    }
    let name = String::from_utf8_lossy(&urlencoding::decode_binary(uri.as_bytes())).replace('\\', "/");
    folder.read_asset(&name).map_err(|error| {
        let message = format!("its file {name:?} must lie beside it, or export it as one .glb; as it is, {error}");
        Error::new(error.kind(), message)
    })
}

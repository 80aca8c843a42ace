//! Decides whether a model can be read with the glTF extensions that it requires.

use crate::import::read::MAX_NAME_CHARACTERS;
use crate::{Error, ErrorKind, Result};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const QUANTIZATION: &str = "KHR_mesh_quantization";

/// The families of extensions that change only how a model looks or moves, and leave its shape as it is.
const APPEARANCE_PREFIXES: [&str; 11] = [
    "KHR_materials_",
    "EXT_materials_",
    "ADOBE_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_animation_",
    "KHR_xmp",
];

/// Passes if a required extension is one that is read, or one that does not change the shape.
pub(super) fn check_required(name: &str) -> Result<()> {
    let is_compression = name == DRACO || MESHOPT.contains(&name);
    let is_only_appearance = APPEARANCE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let is_read = [INSTANCING, QUANTIZATION].contains(&name) || (is_compression && cfg!(feature = "gltf-compression"));
    if is_read || is_only_appearance {
        return Ok(());
    }
    let name: String = name.escape_debug().take(MAX_NAME_CHARACTERS).collect();
    let remedy = if is_compression {
        "turn on deepswell's `gltf-compression` feature, or export it uncompressed"
    } else {
        "export it without that extension"
    };
    let message = format!("it requires the glTF extension {name}, which this deepswell lacks; {remedy}");
    Err(Error::new(ErrorKind::Unsupported, message))
}

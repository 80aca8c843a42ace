//! Which glTF extensions a file may require.

use crate::{Error, Result};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const QUANTIZATION: &str = "KHR_mesh_quantization";

/// The families of extensions that change only how a model looks or moves, and leave its shape as it is.
const SHAPELESS_PREFIXES: [&str; 11] = [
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

pub(super) fn check_required(name: &str) -> Result<()> {
    let is_compression = name == DRACO || MESHOPT.contains(&name);
    let is_shapeless = SHAPELESS_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let is_read = [INSTANCING, QUANTIZATION].contains(&name) || (is_compression && cfg!(feature = "gltf-compression"));
    if is_read || is_shapeless {
        return Ok(());
    }
    let name: String = name.escape_debug().take(super::super::LONGEST_NAME).collect();
    let remedy = match is_compression {
        true => "turn on deepswell's `gltf-compression` feature, or export it uncompressed",
        false => "export it without that extension",
    };
    Err(Error::Invalid(format!("it requires the glTF extension {name}, which this deepswell lacks; {remedy}")))
}

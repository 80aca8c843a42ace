//! Every shader file is valid WGSL that needs nothing beyond core WebGPU, with or without an adapter to run it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// The constants that Rust puts in front of one stage or another.
const PRELUDE: &str = "
    const SIZE = 2048u; const TEAMS = 1u; const EXCHANGE_ROUNDS = 2u;
    const IS_FORWARD = false; const IS_COLUMN_PASS = true; const OCEAN_GROUP = 1;
    const HAS_PER_PIXEL_CLOUDS = true; const CLOUD_STEPS = 8; const VIEW = 0; const IS_REFLECTION = false;
    const HAS_LAND = true; const WAKE_SIZE = 64u; const HULL_MASK_BINDING = 8;";

/// Groups of files that many stages build on. A group may name those after it.
const GROUPS: [(&str, &str); 4] = [
    (
        "DRAWING",
        "OCEAN FRAME render/patterns render/terrain_maps render/lighting render/tone_mapping render/water_optics \
         render/caustics render/wake_map render/hull_masks",
    ),
    ("OCEAN", "ocean/bindings ocean/shelter ocean/spectral ocean/layers ocean/sample"),
    ("FRAME", "render/frame render/common"),
    ("LINE", "fft/radix fft/line"),
];

/// Each stage, after the files that it builds on.
const STAGES: &[&str] = &[
    "mipmap",
    "fft/butterfly",
    "LINE fft/store_line fft/fused_folded",
    "LINE fft/store_line fft/fused_rows",
    "LINE fft/store_line fft/fused_columns",
    "LINE fft/store_line ocean/bands ocean/spectrum ocean/fused_columns",
    "LINE ocean/bands ocean/write_maps ocean/fused_rows",
    "fft/radix ocean/bands ocean/spectrum ocean/evolve",
    "ocean/write_maps ocean/assemble",
    "OCEAN ocean/foam",
    "OCEAN ocean/readback",
    "render/noise render/bake_patterns",
    "render/noise render/bake_cloud_noise",
    "FRAME render/patterns render/atmosphere render/clouds render/bake_sky",
    "FRAME render/bake_terrain_shadow",
    "OCEAN FRAME render/metering",
    "OCEAN FRAME render/hull_masks render/wake_common render/wake_forcing",
    "FRAME render/wake_common render/wake_propagate",
    "FRAME render/wake_common render/wake_write",
    "OCEAN FRAME render/noise render/spray_step",
    "DRAWING render/cdlod render/surface_vertex render/foam render/terrain_material render/surf \
     render/surface_reflection render/surface_refraction render/surface",
    "DRAWING render/cdlod render/surface_vertex render/surface_unlit",
    "DRAWING render/mesh_vertex render/mesh",
    "DRAWING render/mesh_vertex render/shadow",
    "DRAWING render/atmosphere render/clouds render/sky",
    "DRAWING render/noise render/spray",
    "DRAWING render/cdlod render/terrain_material render/surf render/terrain",
    "render/map_view",
];

fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn every_shader_is_valid() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let mut unchecked: BTreeSet<PathBuf> = files_under(&root).into_iter().collect();
    for stage in STAGES {
        let mut names = (*stage).to_owned();
        for (group, members) in GROUPS {
            names = names.replace(group, members);
        }
        let mut source = PRELUDE.to_owned();
        for name in names.split(' ') {
            let path = root.join(name).with_extension("wgsl");
            source += &std::fs::read_to_string(&path).unwrap();
            unchecked.remove(&path);
        }
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{stage}: {}", error.emit_to_string(&source)));
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{stage}: {}", error.emit_to_string(&source)));
    }
    assert!(unchecked.is_empty(), "in no stage: {unchecked:?}");
}

//! Every shader file is valid WGSL that needs nothing beyond core WebGPU, with or without an adapter to run it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const PRELUDE: &str =
    "const SIZE = 2048u; const TEAMS = 1u; const ROUNDS = 2u; const FORWARD = false; const ACROSS = true;
                       const OCEAN_GROUP = 1; const SHARP_CLOUDS = true; const CLOUD_STEPS = 8; const VIEW = 0;
                       const IS_MIRRORED = false; const HAS_LAND = true;
                       const WAKE_SIZE = 64u; const OUTLINE_BINDING = 8;";

/// What every drawing stage builds on.
const DRAWING: &str = "ocean/sample ocean/shelter render/frame render/patterns render/ground render/lighting \
                       render/optics render/sunbeams render/wakes render/hulls";

/// Each stage, after the files that it builds on.
const STAGES: &[&str] = &[
    "mipmap",
    "fft/butterfly",
    "fft/radix fft/line fft/store_line fft/fused_folded",
    "fft/radix fft/line fft/store_line fft/fused_rows",
    "fft/radix fft/line fft/store_line fft/fused_columns",
    "fft/radix fft/line fft/store_line ocean/bands ocean/spectrum ocean/fused_columns",
    "fft/radix fft/line ocean/bands ocean/write_maps ocean/fused_rows",
    "fft/radix ocean/bands ocean/spectrum ocean/evolve",
    "ocean/write_maps ocean/assemble",
    "ocean/sample ocean/shelter ocean/foam",
    "ocean/sample ocean/shelter ocean/readback",
    "render/noise render/bake_patterns",
    "render/noise render/bake_billows",
    "render/frame render/patterns render/atmosphere render/clouds render/bake_sky",
    "ocean/sample ocean/shelter render/frame render/lens",
    "ocean/sample ocean/shelter render/frame render/hulls render/wake_common render/wake_stir",
    "render/frame render/wake_common render/wake_turn",
    "render/frame render/wake_common render/wake_write",
    "ocean/sample ocean/shelter render/frame render/noise render/spray_step",
    "DRAWING render/patch render/surface_grid render/foam_lace render/shore render/surface",
    "DRAWING render/patch render/surface_grid render/surface_flat",
    "DRAWING render/mesh_vertex render/mesh",
    "DRAWING render/mesh_vertex render/shadow",
    "DRAWING render/atmosphere render/clouds render/sky",
    "DRAWING render/noise render/spray",
    "DRAWING render/patch render/shore render/land",
    "render/frame render/bake_shade",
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
        let mut source = PRELUDE.to_owned();
        for path in stage.replace("DRAWING", DRAWING).split(' ').map(|name| root.join(name).with_extension("wgsl")) {
            source += &std::fs::read_to_string(&path).unwrap();
            unchecked.remove(&path);
        }
        let module =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|it| panic!("{}", it.emit_to_string(&source)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{stage}: {}", error.emit_to_string(&source)));
    }
    assert!(unchecked.is_empty(), "in no stage: {unchecked:?}");
}

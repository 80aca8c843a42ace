//! Every shader file is valid WGSL that needs nothing beyond core WebGPU, with or without an adapter to run it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// That file describes its own format.
const STAGES: &str = include_str!("shader_stages.txt");

fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The files and constants of a line, with each group replaced by its own.
fn expand<'a>(line: &'a str, groups: &HashMap<&str, &'a str>) -> Vec<&'a str> {
    let members = |word| groups.get(word).map_or(vec![word], |group| expand(group, groups));
    line.split_whitespace().flat_map(members).collect()
}

#[test]
fn every_shader_is_valid() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let mut unchecked: BTreeSet<PathBuf> = files_under(&root).into_iter().collect();
    let lines = STAGES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let groups: HashMap<&str, &str> = lines.clone().filter_map(|line| line.split_once(':')).collect();
    for stage in lines.filter(|line| !line.contains(':')) {
        let mut source = String::new();
        for word in expand(stage, &groups) {
            if word.contains('=') {
                source += &format!("const {word};\n");
            } else {
                let path = root.join(word).with_extension("wgsl");
                source += &std::fs::read_to_string(&path).unwrap();
                unchecked.remove(&path);
            }
        }
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{stage}: {}", error.emit_to_string(&source)));
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{stage}: {}", error.emit_to_string(&source)));
    }
    assert!(unchecked.is_empty(), "in no stage: {unchecked:?}");
}

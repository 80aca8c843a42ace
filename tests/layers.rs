//! The order of the library's layers: a module may use only the modules that come before it.
//!
//! The order is read from the table in `docs/architecture.md`, so that the manual and the code cannot drift apart. The
//! source is scanned as text for paths that begin with `crate::`, or that climb to the root by `super::`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A server is built from these, so none of them may use the GPU.
const HEADLESS_LAYERS: [&str; 5] = ["world", "netcode", "scene", "game", "net"];
const GPU_LAYERS: [&str; 2] = ["gpu", "render"];
/// The viewer must build for a browser, without the game or its sockets.
const NOT_FOR_THE_VIEWER: [&str; 4] = ["combat", "game", "net", "netcode"];

/// The modules in the manual's table of layers, lowest first.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let (_, section) = page.split_once("## Layers").unwrap();
    let rows = section.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| row.strip_prefix("| `")).map(|row| first_identifier(row).to_owned()).collect()
}

fn first_identifier(text: &str) -> &str {
    let text = text.trim_start();
    let end = text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len());
    &text[..end]
}

/// The first segment of a path, or of each path in a group: `{a::B, c::{D, E}}` gives `a` and `c`.
fn first_segments(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else { return vec![first_identifier(path)] };
    let mut segments = vec![first_identifier(group)];
    let mut depth = 0;
    for (index, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => segments.push(first_identifier(&group[index + 1..])),
            _ => {}
        }
    }
    segments.retain(|segment| !segment.is_empty());
    segments
}

/// A file's code without its comments and its unit tests, which may use any layer.
fn production_code(source: &str) -> String {
    let lines: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let starts_tests = |pair: &[&str]| {
        let is_test_module = pair[0].starts_with("#[cfg(") && pair[0].contains("test") && pair[1] == "mod tests {";
        is_test_module || pair[0] == "#[test]"
    };
    let end = lines.windows(2).position(starts_tests).unwrap_or(lines.len());
    lines[..end].join("\n")
}

/// The names at the crate's root that some code uses. `depth` is how many modules below the root the code is.
fn root_names_used(code: &str, depth: usize) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for prefix in ["crate::".to_owned(), "super::".repeat(depth)] {
        for (index, _) in code.match_indices(&prefix) {
            names.extend(first_segments(&code[index + prefix.len()..]));
        }
    }
    names
}

/// The module that each name re-exported by `lib.rs` comes from.
fn module_of_each_export() -> HashMap<String, String> {
    let lib = production_code(&fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap());
    let mut modules = HashMap::new();
    for statement in lib.split("pub use ").skip(1) {
        let (statement, _) = statement.split_once(';').unwrap();
        if let Some((module, names)) = statement.split_once("::") {
            for name in first_segments(names) {
                modules.insert(name.to_owned(), module.to_owned());
            }
        }
    }
    modules
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// One file's use of another layer.
struct Dependency {
    file: PathBuf,
    from_layer: String,
    to_layer: String,
}

fn dependencies() -> Vec<Dependency> {
    let (layers, exports) = (layers(), module_of_each_export());
    let src = Path::new(ROOT).join("src");
    let mut dependencies = Vec::new();
    for path in rust_files(&src) {
        let file = path.strip_prefix(&src).unwrap();
        let layer = first_identifier(file.to_str().unwrap());
        if layer == "lib" || layer == "bin" || file.ends_with("tests.rs") {
            continue;
        }
        assert!(layers.iter().any(|listed| listed == layer), "add `{layer}` to the layers in docs/architecture.md");

        let depth = file.components().count() - usize::from(file.ends_with("mod.rs"));
        let code = production_code(&fs::read_to_string(&path).unwrap());
        for name in root_names_used(&code, depth) {
            let module = exports.get(name).map_or(name, String::as_str);
            if module != layer && layers.iter().any(|listed| listed == module) {
                let (from_layer, to_layer) = (layer.to_owned(), module.to_owned());
                dependencies.push(Dependency { file: file.to_owned(), from_layer, to_layer });
            }
        }
    }
    dependencies
}

#[track_caller]
fn assert_none_is(is_forbidden: impl Fn(&str, &str) -> bool) {
    let mut violations = BTreeSet::new();
    for Dependency { file, from_layer, to_layer } in dependencies() {
        if is_forbidden(&from_layer, &to_layer) {
            violations.insert(format!("src/{} uses `{to_layer}`", file.display()));
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn each_layer_uses_only_the_layers_before_it() {
    let layers = layers();
    let rank = |layer: &str| layers.iter().position(|listed| listed == layer);
    assert_none_is(|from, to| rank(to) > rank(from));
}

#[test]
fn a_server_uses_no_gpu_and_the_viewer_no_game() {
    assert_none_is(|from, to| HEADLESS_LAYERS.contains(&from) && GPU_LAYERS.contains(&to));
    assert_none_is(|from, to| from == "netcode" && ["combat", "import"].contains(&to));
    assert_none_is(|from, to| from == "viewer" && NOT_FOR_THE_VIEWER.contains(&to));
}

#[test]
fn the_scan_finds_every_form_of_path_and_the_real_dependencies() {
    let source = "use crate::{A, b::{C, D},\n e};\n// crate::comment\nfn f() { super::super::g::h(); super::own() }\n\
                  #[cfg(test)]\nmod tests {\n use crate::tested;\n}";
    assert_eq!(root_names_used(&production_code(source), 2), BTreeSet::from(["A", "b", "e", "g"]));
    assert!(dependencies().iter().any(|found| found.from_layer == "hull" && found.to_layer == "water"));
}

#[test]
fn nothing_is_hidden_from_the_documentation() {
    for path in rust_files(&Path::new(ROOT).join("src")) {
        let source = fs::read_to_string(&path).unwrap();
        assert!(!source.contains("doc(hidden)"), "{}: make it private, or properly public", path.display());
    }
}

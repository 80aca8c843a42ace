//! Finds Windows paths that were pasted between double quotes, where TOML reads a backslash as the start of an escape.
//!
//! Such a path goes wrong in one of two ways. `"C:\data"` is a syntax error whose message says nothing of paths.
//! `"boats\new.obj"` is valid TOML, but holds a line break, and would be reported as a missing file.

use toml::de::{DeTable, DeValue};

pub(super) const REMEDY: &str = "a backslash between double quotes begins an escape; write a path with forward \
                                 slashes, as in \"boats/new.obj\", or put it between single quotes";

/// The keys of scenes and ship files whose values are paths.
const PATH_KEYS: [&str; 8] = ["file", "heightfield", "image", "mesh", "model", "panorama", "prepared", "texture"];

/// How the parser's messages begin for `"C:\data"`, `"C:\Users"`, `"C:\U00110000"` and `"boats\"`.
const ESCAPE_ERRORS: [&str; 4] =
    ["missing escaped value", "too few unicode value digits", "invalid value", "invalid basic string"];

/// Whether a backslash is the cause of the syntax error with this message, on the line with this text.
pub(super) fn is_cause_of(message: &str, line: &str) -> bool {
    line.contains('\\') && ESCAPE_ERRORS.iter().any(|start| message.starts_with(start))
}

/// The byte offset of the first path in which a backslash has made a valid escape.
pub(super) fn first_escaped_path(text: &str, table: &DeTable) -> Option<usize> {
    let offsets = table.iter().filter_map(|(key, value)| match value.get_ref() {
        DeValue::String(path) if PATH_KEYS.contains(&key.get_ref().as_ref()) => {
            has_accidental_escape(&text[value.span()], path).then_some(value.span().start)
        }
        DeValue::Table(inner) => first_escaped_path(text, inner),
        DeValue::Array(items) => items.iter().find_map(|item| first_escaped_path(text, item.get_ref().as_table()?)),
        _ => None,
    });
    offsets.min()
}

/// Whether a path, given as it was `written` and as it was `parsed`, has an escape that nobody would mean.
///
/// `\\`, `\"` and `\u00e5` are left alone, since programs that write TOML use them in real paths.
fn has_accidental_escape(written: &str, parsed: &str) -> bool {
    let has_hex_escape = written.starts_with('"') && written.replace(r"\\", "").contains(r"\x");
    has_hex_escape || parsed.contains(|character: char| character.is_ascii_control())
}

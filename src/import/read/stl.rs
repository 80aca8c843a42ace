//! Reads STL, as text or binary, with the stl_io crate.
//!
//! Exporters bend the format in ways that the parser refuses, so the bytes are first put into a strict form.

use std::io::Cursor;

use glam::Vec3;

use super::{damaged, normalised_text, require_decimal_points};
use crate::Result;
use crate::model::{Model, Part, check_triangle_count};

/// A binary file begins with a comment of this length, and then its number of triangles as a `u32`.
const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = COMMENT_BYTES + 4;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn read(mut bytes: Vec<u8>) -> Result<Model> {
    if let Some(count) = binary_triangle_count(&bytes) {
        if (bytes.len() - HEADER_BYTES) / TRIANGLE_BYTES < count {
            return Err(damaged(format_args!("it claims {count} triangles in {} bytes", bytes.len())));
        }
        check_triangle_count(count)?;
        // The parser would take a comment that begins with "solid" for the start of a text file.
        bytes[0] = 0;
    } else {
        let text = join_solids(&normalised_text(&bytes).to_ascii_lowercase());
        require_decimal_points(&text, "vertex")?;
        bytes = text.into_bytes();
    }

    let mut triangles = Vec::new();
    for facet in stl_io::create_stl_reader(&mut Cursor::new(bytes)).map_err(damaged)? {
        triangles.push(facet.map_err(damaged)?.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3()));
    }
    Model::from_parts(vec![Part { triangles, ..Part::default() }])
}

/// The number of triangles that a binary file claims, or `None` for a text file.
fn binary_triangle_count(bytes: &[u8]) -> Option<usize> {
    let header = bytes.first_chunk::<HEADER_BYTES>()?;
    // Many binary files begin with "solid" as text files do, but only they have a zero byte in their count.
    let is_binary = header.iter().any(|&byte| byte == 0 || byte == 0xff);
    let count = u32::from_le_bytes(*header.last_chunk()?);
    is_binary.then_some(count as usize)
}

/// Joins a text file's solids into one, since the parser stops after the first.
///
/// The normals are replaced, because they are not needed and are often NaN.
fn join_solids(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut joined = vec!["solid hull"];
    for line in lines.clone() {
        if line.starts_with("facet") {
            joined.push("facet normal 0 0 0");
        } else if !line.starts_with("solid") && !line.starts_with("endsolid") {
            joined.push(line);
        }
    }
    // A file that was cut short keeps its missing end, so that the parser reports it.
    joined.extend(lines.clone().next_back().filter(|line| line.starts_with("endsolid")));
    joined.join("\n")
}

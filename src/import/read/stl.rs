//! STL, as text or binary.

use std::io::Cursor;

use glam::Vec3;

use super::{damaged, require_decimal_points, text};
use crate::Result;
use crate::model::{Part, Triangle, check_count};

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn parts(mut bytes: Vec<u8>) -> Result<Vec<Part>> {
    // Many binary files begin with "solid" too, but only they have a zero in their count of triangles.
    let count = bytes.get(HEADER_BYTES - 4..HEADER_BYTES).map(bytemuck::pod_read_unaligned).map(u32::from_le_bytes);
    let is_binary = bytes.iter().take(HEADER_BYTES).any(|&byte| byte == 0 || byte == 0xff);
    match count.map(|count| count as usize).filter(|_| is_binary) {
        Some(count) if (bytes.len() - HEADER_BYTES) / TRIANGLE_BYTES < count => {
            return Err(damaged(format_args!("it claims {count} triangles in {} bytes", bytes.len())));
        }
        Some(count) => {
            check_count(count)?;
            bytes[0] = 0;
        }
        None => {
            let text = one_solid(&text(&bytes).to_ascii_lowercase());
            require_decimal_points(&text, "vertex")?;
            bytes = text.into_bytes();
        }
    }
    let corners = |triangle: stl_io::Triangle| triangle.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3());
    let triangles = stl_io::create_stl_reader(&mut Cursor::new(bytes))
        .and_then(|triangles| triangles.map(|triangle| triangle.map(corners)).collect::<Result<Vec<Triangle>, _>>());
    Ok(vec![Part { triangles: triangles.map_err(damaged)?, ..Part::default() }])
}

/// Joins a text file's solids, since the parser stops after the first. Normals, which are often NaN, are not needed.
fn one_solid(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let end = lines.clone().next_back().filter(|line| line.starts_with("endsolid"));
    let facets = lines.filter(|line| !line.starts_with("solid") && !line.starts_with("endsolid"));
    let facets = facets.map(|line| if line.starts_with("facet") { "facet normal 0 0 0" } else { line });
    ["solid hull"].into_iter().chain(facets).chain(end).collect::<Vec<_>>().join("\n")
}

//! Wavefront OBJ.

use std::iter::{once, successors};

use glam::Vec3;

use super::{damaged, require_decimal_points, text};
use crate::Result;
use crate::model::Part;

pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part>> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_lines: true, ignore_points: true, ..Default::default() };
    let text = geometry(&text(bytes));
    require_decimal_points(&text, "v")?;
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default())).map_err(damaged)?;
    let part = |tobj::Model { mesh, name }| {
        let corner = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]).as_dvec3();
        Part {
            names: vec![name],
            triangles: mesh.indices.as_chunks().0.iter().map(|it| it.map(corner)).collect(),
            ..Part::default()
        }
    };
    Ok(models.into_iter().map(part).collect())
}

/// Only names, positions and faces, each on one plain line. The parser knows nothing of lines that go on after a
/// backslash, of comments after numbers or of a vertex's alpha, and overflows on a bad index of a normal.
fn geometry(text: &str) -> String {
    let (mut lines, mut kept) = (text.lines().map(str::trim), String::new());
    while let Some(line) = lines.next() {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let whole = successors(Some(rest), |it| it.ends_with('\\').then(|| lines.next()).flatten());
        let words = whole.flat_map(|it| it.trim_end_matches('\\').split_whitespace());
        let numbers = words.take_while(|it| !it.starts_with('#')).flat_map(|it| [" ", it]);
        match keyword {
            "o" | "g" | "O" | "G" => kept.extend(["o ", rest]),
            "v" | "V" => kept.extend(once("v").chain(numbers.take(2 * 3))),
            "f" | "F" => kept.extend(once("f").chain(numbers)),
            _ => continue,
        }
        kept.push('\n');
    }
    kept
}

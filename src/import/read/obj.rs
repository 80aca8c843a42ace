//! Wavefront OBJ, parsed by tobj.

use std::fmt::Write;
use std::iter::{once, successors};

use glam::{DVec3, Vec3};

use super::{damaged, polygon, require_decimal_points, text, with_name};
use crate::Result;
use crate::model::{Part, Triangle, check_count};

/// The name of faces that are in no object or group.
const UNNAMED: &str = "unnamed_object";

pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part>> {
    let Geometry { text, names } = Geometry::of(&text(bytes));
    require_decimal_points(&text, "v")?;
    let options = tobj::LoadOptions { ignore_lines: true, ignore_points: true, ..Default::default() };
    let (objects, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default())).map_err(damaged)?;
    let part = |object: tobj::Model| {
        let own_names = object.name.parse().ok().map(|index: usize| &names[index]).filter(|names| !names.is_empty());
        let names = own_names.cloned().unwrap_or_else(|| vec![UNNAMED.to_owned()]);
        Ok(Part { names, triangles: triangles(&object.mesh)?, ..Part::default() })
    };
    objects.into_iter().map(part).collect()
}

fn triangles(mesh: &tobj::Mesh) -> Result<Vec<Triangle>> {
    let position = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]).as_dvec3();
    if mesh.face_arities.is_empty() {
        return Ok(mesh.indices.as_chunks().0.iter().map(|face| face.map(position)).collect());
    }
    let (mut indices, mut triangles) = (mesh.indices.iter().copied(), Vec::new());
    for &corner_count in &mesh.face_arities {
        let face: Vec<DVec3> = indices.by_ref().take(corner_count as usize).map(position).collect();
        triangles.extend(polygon::triangulate(&face)?.into_iter().map(|corners| corners.map(|corner| face[corner])));
        check_count(triangles.len())?;
    }
    Ok(triangles)
}

/// Only a file's positions and faces, each on one plain line. The parser knows nothing of lines that go on after a
/// backslash, of comments after numbers or of a vertex's alpha, and overflows on a bad index of a normal.
struct Geometry {
    text: String,
    /// The parser keeps one name for a part, so `text` calls each part by its index in this list. An entry holds the
    /// object's name and then the group's.
    names: Vec<Vec<String>>,
}

impl Geometry {
    fn of(file: &str) -> Self {
        let mut geometry = Self { text: String::new(), names: Vec::new() };
        let (mut lines, mut object) = (file.lines().map(str::trim), Vec::new());
        while let Some(line) = lines.next() {
            let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            let whole_line = successors(Some(rest), |piece| piece.ends_with('\\').then(|| lines.next()).flatten());
            let words = whole_line.flat_map(|piece| piece.trim_end_matches('\\').split_whitespace());
            let numbers = words.take_while(|word| !word.starts_with('#')).flat_map(|word| [" ", word]);
            match keyword {
                "o" | "O" => {
                    object = with_name(&[], rest.trim());
                    geometry.start_part(object.clone());
                }
                "g" | "G" => geometry.start_part(with_name(&object, rest.trim())),
                "v" | "V" => geometry.text.extend(once("v").chain(numbers.take(2 * 3))),
                "f" | "F" => geometry.text.extend(once("f").chain(numbers)),
                _ => continue,
            }
            geometry.text.push('\n');
        }
        geometry
    }

    fn start_part(&mut self, names: Vec<String>) {
        // Writing to a string cannot fail.
        _ = write!(self.text, "o {}", self.names.len());
        self.names.push(names);
    }
}

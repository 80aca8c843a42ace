//! Reads Wavefront OBJ with the tobj crate.
//!
//! Only positions, faces, objects and groups are read. A material library (`.mtl`) is never opened.

use std::fmt::Write;
use std::iter::{once, successors};

use glam::{DVec3, Vec3};

use super::{damaged, node_names, normalised_text, polygon, require_decimal_points};
use crate::Result;
use crate::model::{Model, Part, Triangle, check_triangle_count};

/// The name of faces that are in no object or group.
const UNNAMED: &str = "unnamed_object";

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let geometry = Geometry::extract(&normalised_text(bytes));
    require_decimal_points(&geometry.text, "v")?;
    let options = tobj::LoadOptions { ignore_lines: true, ignore_points: true, ..Default::default() };
    let no_materials = |_: &std::path::Path| Ok(Default::default());
    let (objects, _) = tobj::load_obj_buf(&mut geometry.text.as_bytes(), &options, no_materials).map_err(damaged)?;

    let mut parts = Vec::new();
    for object in objects {
        parts.push(Part { names: geometry.names_of(&object), triangles: triangles(&object.mesh)?, ..Part::default() });
    }
    Model::from_parts(parts)
}

fn triangles(mesh: &tobj::Mesh) -> Result<Vec<Triangle>> {
    let position = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]).as_dvec3();
    // The parser lists no numbers of corners if every face is a triangle.
    if mesh.face_arities.is_empty() {
        let (faces, _) = mesh.indices.as_chunks();
        return Ok(faces.iter().map(|face| face.map(position)).collect());
    }
    let mut indices = mesh.indices.iter().copied();
    let mut triangles = Vec::new();
    for &corner_count in &mesh.face_arities {
        let face: Vec<DVec3> = indices.by_ref().take(corner_count as usize).map(position).collect();
        triangles.extend(polygon::triangulate(&face)?.into_iter().map(|corners| corners.map(|corner| face[corner])));
        check_triangle_count(triangles.len())?;
    }
    Ok(triangles)
}

/// A file reduced to its positions and faces, each on one plain line.
///
/// The parser needs this. It knows nothing of lines that go on after a backslash, of comments after numbers or of a
/// vertex's alpha, and it overflows on a bad index of a normal.
struct Geometry {
    text: String,
    /// The parser keeps one name for a part, so `text` calls each part by its index in this list. An entry holds the
    /// object's name and then the group's.
    names: Vec<Vec<String>>,
}

impl Geometry {
    fn extract(file: &str) -> Self {
        let mut geometry = Self { text: String::new(), names: Vec::new() };
        let mut lines = file.lines().map(str::trim);
        let mut object_names = Vec::new();
        while let Some(line) = lines.next() {
            let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            // These iterators are lazy, so only a vertex or a face consumes the lines that continue it.
            let pieces = successors(Some(rest), |piece| piece.ends_with('\\').then(|| lines.next()).flatten());
            let words = pieces.flat_map(|piece| piece.trim_end_matches('\\').split_whitespace());
            let numbers = words.take_while(|word| !word.starts_with('#'));
            match keyword {
                "o" | "O" => {
                    object_names = node_names(&[], rest.trim());
                    geometry.start_part(object_names.clone());
                }
                "g" | "G" => geometry.start_part(node_names(&object_names, rest.trim())),
                "v" | "V" => geometry.push_line("v", numbers.take(3)),
                "f" | "F" => geometry.push_line("f", numbers),
                _ => {}
            }
        }
        geometry
    }

    fn push_line<'a>(&mut self, keyword: &'a str, numbers: impl Iterator<Item = &'a str>) {
        self.text.extend(once(keyword).chain(numbers.flat_map(|number| [" ", number])));
        self.text.push('\n');
    }

    fn start_part(&mut self, names: Vec<String>) {
        // Writing to a string cannot fail.
        _ = writeln!(self.text, "o {}", self.names.len());
        self.names.push(names);
    }

    /// The names that the file gave to one of the parser's objects.
    fn names_of(&self, object: &tobj::Model) -> Vec<String> {
        match object.name.parse::<usize>() {
            Ok(index) if !self.names[index].is_empty() => self.names[index].clone(),
            _ => vec![UNNAMED.to_owned()],
        }
    }
}

//! Wavefront OBJ.

use glam::Vec3;

use super::{damaged, require_decimal_points, text};
use crate::Result;
use crate::import::model::Part;

pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part>> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_lines: true, ignore_points: true, ..Default::default() };
    let text = plain(&text(bytes));
    require_decimal_points(&text, "v")?;
    // Materials mean nothing to a hull, so their file need not be there.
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

/// Without what the parser does not know: lines that go on after a backslash, as Rhino writes them, and comments after
/// numbers. A name may hold a `#`, and a comment may end in a Windows path.
fn plain(text: &str) -> String {
    let (mut plain, mut goes_on) = (String::with_capacity(text.len()), false);
    for line in text.lines().map(str::trim) {
        let is_numbers = goes_on || line.starts_with(['v', 'f']);
        let line = line.split_once('#').filter(|_| is_numbers).map_or(line, |(numbers, _)| numbers);
        let unfinished = line.strip_suffix('\\').filter(|_| is_numbers);
        goes_on = unfinished.is_some();
        plain.extend([unfinished.unwrap_or(line), if goes_on { " " } else { "\n" }]);
    }
    plain
}

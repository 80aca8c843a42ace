//! Wavefront OBJ.

use glam::Vec3;

use super::{damaged, text};
use crate::Result;
use crate::import::model::Part;

pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part>> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_lines: true, ignore_points: true, ..Default::default() };
    // Materials mean nothing to a hull, so their file need not be there.
    let (models, _) =
        tobj::load_obj_buf(&mut text(bytes).as_bytes(), &options, |_| Ok(Default::default())).map_err(damaged)?;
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

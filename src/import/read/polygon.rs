//! Triangulates a polygon: as a fan where that covers it once, and otherwise by ear clipping.

use glam::DVec3;

use crate::error::require_or;
use crate::{ErrorKind, Result};

/// Ear clipping takes quadratic time or worse on a tangled polygon, so its size is limited.
const MAX_CONCAVE_CORNERS: usize = 10_000;
/// The fraction of a polygon's area that may face backward in a fan. Rounding bends a straight edge by about this much.
const FOLD_TOLERANCE: f64 = 1e-4;

/// The corners of each triangle, as indices into the polygon's. The triangles are wound as the polygon is.
pub(super) fn triangulate(polygon: &[DVec3]) -> Result<Vec<[usize; 3]>> {
    let fan: Vec<[usize; 3]> = (2..polygon.len()).map(|last| [0, last - 1, last]).collect();
    // The sum is Newell's normal, which is right for a concave polygon too.
    let whole_area: DVec3 = fan.iter().map(|&triangle| doubled_area(polygon, triangle)).sum();
    let Some(normal) = whole_area.try_normalize() else { return Ok(fan) };
    let backward_area: f64 = fan.iter().map(|&triangle| (-doubled_area(polygon, triangle).dot(normal)).max(0.0)).sum();
    if backward_area <= FOLD_TOLERANCE * whole_area.length() { Ok(fan) } else { clip_ears(polygon, normal) }
}

fn clip_ears(polygon: &[DVec3], normal: DVec3) -> Result<Vec<[usize; 3]>> {
    let remedy = "a concave face has over 10,000 corners; triangulate the model, and export it again";
    require_or(polygon.len() <= MAX_CONCAVE_CORNERS, ErrorKind::TooLarge, remedy)?;

    let (u_axis, v_axis) = normal.any_orthonormal_pair();
    let in_plane = polygon.iter().map(|&corner| [u_axis, v_axis].map(|axis| axis.dot(corner - polygon[0])));
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(in_plane, &[], &mut indices);

    let facing_forward = |&[a, b, c]: &[usize; 3]| {
        if doubled_area(polygon, [a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    let (triangles, _) = indices.as_chunks();
    Ok(triangles.iter().map(facing_forward).collect())
}

/// A vector along a triangle's normal, whose length is twice its area.
fn doubled_area(polygon: &[DVec3], [a, b, c]: [usize; 3]) -> DVec3 {
    (polygon[b] - polygon[a]).cross(polygon[c] - polygon[a])
}

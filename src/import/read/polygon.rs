//! Cuts a polygon into triangles: as a fan where that covers it once, and otherwise by ear clipping.

use glam::DVec3;

use crate::Result;
use crate::error::require;

/// Ear clipping takes quadratic time or worse on a tangled polygon.
const MOST_CONCAVE_CORNERS: usize = 10_000;
/// The share of a polygon's area that may face backward in a fan. Rounding bends a straight edge by about this much.
const FOLD_TOLERANCE: f64 = 1e-4;

/// Each triangle's corners, as indices into the polygon's, wound as the polygon is.
pub(super) fn triangulate(polygon: &[DVec3]) -> Result<Vec<[usize; 3]>> {
    let fan: Vec<[usize; 3]> = (2..polygon.len()).map(|last| [0, last - 1, last]).collect();
    let area_of = |&[a, b, c]: &[usize; 3]| (polygon[b] - polygon[a]).cross(polygon[c] - polygon[a]);
    // This is Newell's normal, which is right for a concave polygon too.
    let whole_area: DVec3 = fan.iter().map(area_of).sum();
    let Some(normal) = whole_area.try_normalize() else { return Ok(fan) };
    let folded_area: f64 = fan.iter().map(|triangle| (-area_of(triangle).dot(normal)).max(0.0)).sum();
    if folded_area <= FOLD_TOLERANCE * whole_area.length() {
        return Ok(fan);
    }

    let remedy = "a concave face has over 10,000 corners; triangulate the model, and export it again";
    require(polygon.len() <= MOST_CONCAVE_CORNERS, remedy)?;
    let (u, v) = normal.any_orthonormal_pair();
    let flattened = polygon.iter().map(|&corner| [u, v].map(|axis| axis.dot(corner - polygon[0])));
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flattened, &[], &mut corners);
    let facing_forward = |&[a, b, c]: &[usize; 3]| match area_of(&[a, b, c]).dot(normal) < 0.0 {
        true => [a, c, b],
        false => [a, b, c],
    };
    Ok(corners.as_chunks().0.iter().map(facing_forward).collect())
}

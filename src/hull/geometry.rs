//! Small functions on triangles, points and boxes.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Result;
use crate::error::{check, check_position};

const MAX_TRIANGLES: usize = 4_000_000;

/// Returns a triangle's normal, scaled to be as long as its area.
pub(crate) fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    0.5 * (b - a).cross(c - a)
}

/// Returns the midpoints of a triangle's edges. The mean over them is an exact quadrature for any quadratic.
pub(super) fn edge_midpoints([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    [a.midpoint(b), b.midpoint(c), c.midpoint(a)]
}

/// Returns the minimum and the maximum corner of the axis-aligned bounding box of some points.
pub(crate) fn box_around(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Returns whether a point is in an axis-aligned box or on its surface.
pub(super) fn box_contains([min, max]: [DVec3; 2], point: DVec3) -> bool {
    point.cmpge(min).all() && point.cmple(max).all()
}

/// Returns the height at which the vertical line through (x, z) meets a triangle, if it does.
pub(crate) fn height_above(corners_m: [DVec3; 3], line_m: DVec2) -> Option<f64> {
    let [a, b, c] = corners_m.map(|corner_m| corner_m.xz() - line_m);
    let barycentric = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (-2.0 * area_vector(corners_m).y);
    let heights_m = DVec3::from(corners_m.map(|corner_m| corner_m.y));
    barycentric.cmpgt(DVec3::ZERO).all().then(|| barycentric.dot(heights_m))
}

/// Clips a triangle to where a linear `depth` is positive. The result is up to two triangles with the same winding.
pub(super) fn submerged_part<F: Fn(DVec3) -> f64>(
    mut corners: [DVec3; 3],
    depth: F,
) -> impl Iterator<Item = [DVec3; 3]> + use<F> {
    let is_wet = corners.map(|corner| depth(corner) > 0.0);
    let is_alone = |index: usize| is_wet[index] != is_wet[(index + 1) % 3] && is_wet[index] != is_wet[(index + 2) % 3];
    let Some(lone) = (0..3).find(|&index| is_alone(index)) else {
        return [is_wet[0].then_some(corners), None].into_iter().flatten();
    };
    // The surface cuts the two edges that leave the corner which is alone on its side.
    corners.rotate_left(lone);
    let [a, b, c] = corners;
    let [ab, ac] = [b, c].map(|end| a.lerp(end, depth(a) / (depth(a) - depth(end))));
    let parts = if is_wet[lone] { [Some([a, ab, ac]), None] } else { [Some([ab, b, c]), Some([ab, c, ac])] };
    parts.into_iter().flatten()
}

/// Returns the fraction of an upright prism that is under water, when its middle is `depth_m` below the surface.
pub(super) fn submerged_fraction(depth_m: f64, height_m: f64) -> f64 {
    (0.5 + depth_m / height_m).clamp(0.0, 1.0)
}

/// Collects from one to [`MAX_TRIANGLES`] triangles, whose corners are all within the world. The two names are what
/// an error calls their number and one of their corners.
pub(crate) fn checked_triangles(
    [count_name, corner_name]: [&'static str; 2],
    triangles_m: impl IntoIterator<Item = [DVec3; 3]>,
) -> Result<Arc<[[DVec3; 3]]>> {
    let triangles_m: Arc<[_]> = triangles_m.into_iter().take(MAX_TRIANGLES + 1).collect();
    check(count_name, triangles_m.len() as f64, 1.0..=MAX_TRIANGLES as f64)?;
    for corner_m in triangles_m.as_flattened() {
        check_position(corner_name, &corner_m.to_array())?;
    }
    Ok(triangles_m)
}

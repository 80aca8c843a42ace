//! Where a character rests between faces that are each too steep to stand on: a V, a gully or a pit.
//!
//! Each face that the body touches is a plane that its feet must stay above. Two of them meet in a crease, which is a
//! floor if it is level enough to walk along. Three of them meet in a point.

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::nearby::Overlap;

/// Faces whose normals lean up by less than this between them are walls, and bear nothing.
const LEAST_SUPPORT: f64 = 0.02;

/// The greatest rise (m) from where the `faces` were measured to a place where some of them hold a character up, with
/// the owner of one of those faces. That place is at most `reach_m` aside, and a crease's slope is at most `steepest`.
pub(super) fn rise_to_rest_m(faces: &[Overlap], reach_m: f64, steepest: f64) -> Option<(f64, u16)> {
    let mut highest: Option<(f64, u16)> = None;
    let mut offer = |shift_m: Option<DVec3>, owner: u16| {
        let rise_m = shift_m.filter(|shift_m| shift_m.xz().length() <= reach_m).map(|shift_m| shift_m.y);
        if let Some(rise_m) = rise_m.filter(|&rise_m| highest.is_none_or(|(best_m, _)| rise_m > best_m)) {
            highest = Some((rise_m, owner));
        }
    };
    for (i, first) in faces.iter().enumerate() {
        for (j, second) in faces.iter().enumerate().skip(i + 1) {
            offer(shift_to_crease_m(first, second, steepest), first.owner);
            for third in &faces[j + 1..] {
                offer(shift_to_corner_m([first, second, third]), first.owner);
            }
        }
    }
    highest
}

/// Square to the crease as seen from above.
fn shift_to_crease_m(first: &Overlap, second: &Overlap, steepest: f64) -> Option<DVec3> {
    let crease = first.normal.cross(second.normal);
    let along = crease.with_y(0.0).try_normalize()?;
    let across = along.cross(DVec3::Y);
    let are_opposed = first.normal.dot(across) * second.normal.dot(across) < 0.0;
    let is_walkable = crease.y.abs() <= steepest * crease.xz().length();
    let can_bear = first.normal.y + second.normal.y > LEAST_SUPPORT;
    (are_opposed && is_walkable && can_bear).then(|| {
        let normals = DMat3::from_cols(first.normal, second.normal, along);
        normals.transpose().inverse() * DVec3::new(first.depth_m, second.depth_m, 0.0)
    })
}

/// Three faces bear a weight if pushes along their normals, none of them negative, can add up to it.
fn shift_to_corner_m(faces: [&Overlap; 3]) -> Option<DVec3> {
    let normals = DMat3::from_cols(faces[0].normal, faces[1].normal, faces[2].normal);
    let inverse = normals.try_inverse().filter(|_| normals.determinant().abs() > LEAST_SUPPORT)?;
    let pushes = inverse * DVec3::Y;
    pushes.cmpgt(DVec3::ZERO).all().then(|| inverse.transpose() * DVec3::from(faces.map(|face| face.depth_m)))
}

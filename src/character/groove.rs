//! Finds where a character rests between faces that are each too steep to stand on: a V, a gully or a pit.
//!
//! Each face that the character touches is a plane that it must stay in front of. A shift `s` brings the character
//! into exact contact with a plane of normal `n` and penetration depth `d` when n · s = d. Two planes meet in a crease,
//! which is a floor if it is level enough to walk along. Three planes meet in a corner. Either case is a 3 × 3 linear
//! system for `s`.

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::facet::Penetration;

/// Two faces whose normals' upward parts add up to less than this are walls, and hold nothing up.
const MIN_SUPPORT: f64 = 0.02;

/// Three normals whose determinant is smaller than this lie nearly in one plane, so their faces form no corner.
const MIN_CORNER_DETERMINANT: f64 = 0.02;

/// A place where steep faces hold a character up.
#[derive(Clone, Copy)]
pub(super) struct RestingPlace {
    /// The height of the place above the position at which the penetrations were measured.
    pub rise_m: f64,
    /// The body of one of the faces, as an index into the collision cache.
    pub body: u16,
}

/// Tries every pair and triple of faces, and returns the highest resting place that is at most `reach_m` to the side.
///
/// `max_slope` is the rise over the run of the steepest crease that can be walked along.
pub(super) fn highest_resting_place(faces: &[Penetration], reach_m: f64, max_slope: f64) -> Option<RestingPlace> {
    let mut highest: Option<RestingPlace> = None;
    let mut consider = |shift_m: DVec3, body: u16| {
        if shift_m.xz().length() <= reach_m && highest.is_none_or(|best| shift_m.y > best.rise_m) {
            highest = Some(RestingPlace { rise_m: shift_m.y, body });
        }
    };
    for (i, first) in faces.iter().enumerate() {
        for (j, second) in faces.iter().enumerate().skip(i + 1) {
            if let Some(shift_m) = shift_to_crease_m(first, second, max_slope) {
                consider(shift_m, first.body);
            }
            for third in &faces[j + 1..] {
                if let Some(shift_m) = shift_to_corner_m(first, second, third) {
                    consider(shift_m, first.body);
                }
            }
        }
    }
    highest
}

/// The shift into the crease between two faces, if that crease can be stood on. In plan, it is square to the crease.
fn shift_to_crease_m(first: &Penetration, second: &Penetration, max_slope: f64) -> Option<DVec3> {
    let crease = first.normal.cross(second.normal);
    let along = crease.with_y(0.0).try_normalize()?;
    let across = along.cross(DVec3::Y);
    let face_each_other = first.normal.dot(across) * second.normal.dot(across) < 0.0;
    let is_walkable = crease.y.abs() <= max_slope * crease.xz().length();
    let gives_support = first.normal.y + second.normal.y > MIN_SUPPORT;
    if !(face_each_other && is_walkable && gives_support) {
        return None;
    }
    // The third equation, along · s = 0, keeps the character from moving along the crease.
    let equations = DMat3::from_cols(first.normal, second.normal, along).transpose();
    Some(equations.inverse() * DVec3::new(first.depth_m, second.depth_m, 0.0))
}

/// The shift into the corner between three faces, if they can hold up a weight.
///
/// A face can only push, so the upward force must be a sum of the three normals with positive factors.
fn shift_to_corner_m(first: &Penetration, second: &Penetration, third: &Penetration) -> Option<DVec3> {
    let normals = DMat3::from_cols(first.normal, second.normal, third.normal);
    let inverse = normals.try_inverse()?;
    let is_corner = normals.determinant().abs() > MIN_CORNER_DETERMINANT;
    let contact_forces = inverse * DVec3::Y;
    if !(is_corner && contact_forces.cmpgt(DVec3::ZERO).all()) {
        return None;
    }
    Some(inverse.transpose() * DVec3::new(first.depth_m, second.depth_m, third.depth_m))
}

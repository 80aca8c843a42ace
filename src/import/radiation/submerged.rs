//! The added mass of a hull that is far under the surface, where it makes no waves.
//!
//! The equation is that of [`panels`](super::panels) with G = 1/r, over the whole hull. It is solved for translation
//! along each axis.

use std::f64::consts::TAU;

use nalgebra::DMatrix;

use super::elimination;
use super::green::rankine_integrals;
use super::panels::Panel;
use crate::hull::Shape;

/// A thickness is at least this fraction of the square root of the hull's area, and at most the whole of that.
const MIN_THICKNESS_FRACTION: f64 = 1e-3;

/// The thickness of the layer of water that each triangle carries along, when the hull moves along that triangle's
/// normal.
pub(super) fn added_mass_thicknesses_m(shape: &Shape) -> Vec<f64> {
    let corners_m = shape.triangles.iter().map(|&triangle| shape.corners(triangle));
    let panels: Vec<Panel> = corners_m.enumerate().map(|(index, corners_m)| Panel::new(index, corners_m)).collect();

    let mut matrix = DMatrix::identity(panels.len(), panels.len()) * TAU;
    let mut right_sides = DMatrix::zeros(panels.len(), 3);
    for source in panels.iter().filter(|panel| panel.area_m2 > 0.0) {
        for field in &panels {
            let integrals = rankine_integrals(source.corners_m, field.centre_m);
            if field.triangle != source.triangle {
                matrix[(field.triangle, source.triangle)] -= integrals.solid_angle;
            }
            for axis in 0..3 {
                right_sides[(field.triangle, axis)] += integrals.potential * source.normal[axis];
            }
        }
    }
    let potentials = elimination::solve(matrix, right_sides).unwrap_or_else(|| DMatrix::zeros(panels.len(), 3));

    let hull_size_m = panels.iter().map(|panel| panel.area_m2).sum::<f64>().sqrt();
    let thickness_m = |panel: &Panel| {
        let along_normal_m: f64 = (0..3).map(|axis| potentials[(panel.triangle, axis)] * panel.normal[axis]).sum();
        along_normal_m.max(MIN_THICKNESS_FRACTION * hull_size_m).min(hull_size_m)
    };
    panels.iter().map(thickness_m).collect()
}

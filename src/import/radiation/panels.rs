//! The radiation problem on a hull's wetted panels: what the water does when the hull swings in still water.
//!
//! Green's theorem gives one equation at the middle of each panel, for a potential φ that is constant over each:
//! 2π·φ − ∫ φ·∂G/∂n dS = −∫ G·∂φ/∂n dS, where ∂φ/∂n is the hull's own velocity along its outward normal.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3Swizzles};
use nalgebra::{DMatrix, Matrix6};
use num_complex::Complex64;

use super::green::{rankine, wave_term};
use crate::hull::{Afloat, Shape, area_vector};

struct Panel {
    /// The hull's triangle that it is the wet part of.
    triangle: usize,
    corners_m: [DVec3; 3],
    centre_m: DVec3,
    normal: DVec3,
    area_m2: f64,
}

impl Panel {
    fn new((triangle, corners_m): (usize, [DVec3; 3])) -> Self {
        let (normal, area_m2) = area_vector(corners_m).normalize_and_length();
        Self { triangle, corners_m, centre_m: corners_m.iter().sum::<DVec3>() / 3.0, normal, area_m2 }
    }
}

pub(super) struct Panels {
    panels: Vec<Panel>,
    /// Each panel's normal velocity for unit surge, heave, sway, roll, yaw and pitch: the order of x, y and z.
    motions: DMatrix<Complex64>,
    /// The integrals of 1/r + 1/r′, of its normal derivative, and of 1/r′ alone. They do not depend on the frequency.
    rankine: DMatrix<[f64; 3]>,
}

impl Panels {
    pub fn of(Afloat { shape, upright, .. }: &Afloat) -> Self {
        let wetted = shape.wetted(upright.world_from_hull(), upright.height_m).map(Panel::new);
        let panels: Vec<Panel> = wetted.filter(|panel| panel.area_m2 > 1e-6 * upright.wetted_area_m2).collect();

        let motions = DMatrix::from_fn(panels.len(), 6, |index, motion| {
            let Panel { centre_m, normal, .. } = panels[index];
            [normal, (centre_m - DVec3::Y * upright.height_m).cross(normal)][motion / 3][motion % 3].into()
        });
        let rankine = DMatrix::from_fn(panels.len(), panels.len(), |at, source| {
            let (point_m, corners_m) = (panels[at].centre_m, panels[source].corners_m);
            let (direct, image) = (rankine(corners_m, point_m), rankine(corners_m, point_m.with_y(-point_m.y)));
            // A panel's own solid angle is the 2π of the equation.
            [direct.0 + image.0, image.1 + if at == source { 0.0 } else { direct.1 }, image.0]
        });
        Self { panels, motions, rankine }
    }

    pub fn len(&self) -> usize {
        self.panels.len()
    }

    /// Each panel's potential for each motion, in waves of wavenumber `k` (rad/m). `None` if the system is singular.
    pub fn potentials(&self, k: f64) -> Option<DMatrix<Complex64>> {
        let count = self.panels.len();
        let (mut single, mut double) = (DMatrix::zeros(count, count), DMatrix::zeros(count, count));
        for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let (a_m, b_m) = (self.panels[i].centre_m, self.panels[j].centre_m);
            let (away, apart_m) = (b_m - a_m).xz().normalize_and_length();
            // A panel's own image may be very near, and the term's logarithm is then taken as its mean over the panel.
            let apart_m = if i == j { 0.3 * self.panels[i].area_m2.sqrt() } else { apart_m };
            let (wave, slope) = wave_term(k * apart_m, -k * (a_m.y + b_m.y));
            for (at, source, away) in [(i, j, away), (j, i, -away)] {
                let Panel { normal, area_m2, .. } = self.panels[source];
                let ([potential, flux, image], gain) = (self.rankine[(at, source)], 2.0 * k * area_m2);
                single[(at, source)] = potential + gain * wave;
                let wave_flux =
                    gain * k * (slope * away.dot(normal.xz()) + wave * normal.y) + 2.0 * k * image * normal.y;
                double[(at, source)] = if at == source { TAU } else { 0.0 } - flux - wave_flux;
            }
        }
        double.lu().solve(&-(single * &self.motions)).filter(|it| it.iter().all(|potential| potential.is_finite()))
    }

    /// The added mass over the water's density.
    pub fn added_volume(&self, potentials: &DMatrix<Complex64>) -> Matrix6<f64> {
        let added = Matrix6::from_fn(|force, motion| {
            let push = |(index, panel): (usize, &Panel)| {
                potentials[(index, motion)].re * self.motions[(index, force)].re * panel.area_m2
            };
            -self.panels.iter().enumerate().map(push).sum::<f64>()
        });
        0.5 * (added + added.transpose())
    }

    /// The mean of one motion's potential over the wet part of each of the hull's triangles.
    pub fn by_triangle(&self, potentials: &DMatrix<Complex64>, motion: usize, triangles: usize) -> Vec<Complex64> {
        let mut sums = vec![(Complex64::ZERO, f64::MIN_POSITIVE); triangles];
        for (panel, potential) in self.panels.iter().zip(potentials.column(motion)) {
            let (sum, area_m2) = sums[panel.triangle];
            sums[panel.triangle] = (sum + potential * panel.area_m2, area_m2 + panel.area_m2);
        }
        sums.into_iter().map(|(sum, area_m2)| sum / area_m2).collect()
    }
}

/// The depth (m) of the water that each triangle carries along when the whole shape is far under the surface. It is the
/// same equation with G = 1/r, for motion along the triangle's own normal.
pub(super) fn sunk_thicknesses_m(shape: &Shape) -> Vec<f64> {
    let panels: Vec<Panel> = shape.triangles.iter().map(|&it| shape.corners(it)).enumerate().map(Panel::new).collect();
    let (mut double, mut driven) =
        (DMatrix::identity(panels.len(), panels.len()) * TAU, DMatrix::zeros(panels.len(), 3));
    for source in panels.iter().filter(|panel| panel.area_m2 > 0.0) {
        for at in &panels {
            let (potential, flux) = rankine(source.corners_m, at.centre_m);
            double[(at.triangle, source.triangle)] -= if at.triangle == source.triangle { 0.0 } else { flux };
            (0..3).for_each(|axis| driven[(at.triangle, axis)] += potential * source.normal[axis]);
        }
    }
    let carried = double.lu().solve(&driven).unwrap_or(driven * 0.0);
    let whole_m = panels.iter().map(|panel| panel.area_m2).sum::<f64>().sqrt();
    let thickness_m =
        |panel: &Panel| (0..3).map(|axis| carried[(panel.triangle, axis)] * panel.normal[axis]).sum::<f64>();
    panels.iter().map(|panel| thickness_m(panel).max(1e-3 * whole_m).min(whole_m)).collect()
}

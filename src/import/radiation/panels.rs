//! The radiation problem on a hull's wetted panels: what the water does when the hull swings in still water.
//!
//! Green's theorem gives one equation at the middle of each panel, for a potential φ that is constant over each:
//! 2π·φ − ∫ φ·∂G/∂n dS = −∫ G·∂φ/∂n dS, where ∂φ/∂n is the hull's own velocity along its outward normal.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3Swizzles};
use nalgebra::{DMatrix, Matrix6};
use num_complex::Complex64;

use super::green::{rankine, wave_term};
use crate::Hull;
use crate::hull::area_vector;

struct Panel {
    corners_m: [DVec3; 3],
    centre_m: DVec3,
    normal: DVec3,
    area_m2: f64,
}

pub(super) struct Panels {
    panels: Vec<Panel>,
    /// Each panel's normal velocity for unit surge, heave, sway, roll, yaw and pitch: the order of x, y and z.
    motions: DMatrix<Complex64>,
    /// The integrals of 1/r + 1/r′, of its normal derivative, and of 1/r′ alone. They do not depend on the frequency.
    rankine: DMatrix<[f64; 3]>,
}

impl Panels {
    pub fn of(hull: &Hull) -> Self {
        let upright = &hull.upright;
        let panel = |corners_m: [DVec3; 3]| {
            let (normal, area_m2) = area_vector(corners_m).normalize_and_length();
            Panel { corners_m, centre_m: corners_m.iter().sum::<DVec3>() / 3.0, normal, area_m2 }
        };
        let wetted = hull.shape.wetted(upright.world_from_hull(), upright.height_m).map(panel);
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

    /// The added mass over the water's density, for waves of wavenumber `k` (rad/m). `None` if the system is singular.
    pub fn added_volume(&self, k: f64) -> Option<Matrix6<f64>> {
        let count = self.panels.len();
        let (mut single, mut double) = (DMatrix::zeros(count, count), DMatrix::zeros(count, count));
        for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let (a_m, b_m) = (self.panels[i].centre_m, self.panels[j].centre_m);
            let (away, apart_m) = (b_m - a_m).xz().normalize_and_length();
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
        let potentials = double.lu().solve(&-(single * &self.motions))?;
        let added = Matrix6::from_fn(|force, motion| {
            let push = |(index, panel): (usize, &Panel)| {
                potentials[(index, motion)].re * self.motions[(index, force)].re * panel.area_m2
            };
            -self.panels.iter().enumerate().map(push).sum::<f64>()
        });
        Some(0.5 * (added + added.transpose()))
    }
}

//! Solves for the velocity potential on a hull's wetted panels, as the hull oscillates at one frequency in still water.
//!
//! Green's theorem gives one equation at the centre of each panel, for a potential φ that is constant over each:
//!
//! 2π·φ − ∫ φ·∂G/∂n dS = −∫ G·∂φ/∂n dS
//!
//! ∂φ/∂n is known, since it is the hull's own velocity along its outward normal. In each matrix here, the row is the
//! *field* panel at which an equation holds, and the column is the *source* panel that is integrated over.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3Swizzles};
use nalgebra::{DMatrix, Matrix6};
use num_complex::Complex64;

use super::green::{rankine_integrals, wave_term};
use super::{MODE_COUNT, elimination};
use crate::hull::{LoadingCondition, area_vector};

/// A sliver with no more than this fraction of the wetted area is left out.
const MIN_AREA_FRACTION: f64 = 1e-6;
/// The wave term has a logarithm that is large near a panel's own image. Its mean over the panel is taken as its value
/// at this distance from the centre, in square roots of the area.
const SELF_DISTANCE: f64 = 0.3;

/// The complex potential on each panel (a row), for unit velocity in each mode (a column).
pub(super) type Potentials = DMatrix<Complex64>;

pub(super) struct Panel {
    /// The index of the hull's triangle that the panel was cut from.
    pub triangle: usize,
    pub corners_m: [DVec3; 3],
    pub centre_m: DVec3,
    pub normal: DVec3,
    pub area_m2: f64,
}

impl Panel {
    pub fn new(triangle: usize, corners_m: [DVec3; 3]) -> Self {
        let (normal, area_m2) = area_vector(corners_m).normalize_and_length();
        Self { triangle, corners_m, centre_m: corners_m.iter().sum::<DVec3>() / 3.0, normal, area_m2 }
    }
}

/// The integrals over a source panel that do not depend on the frequency.
#[derive(Clone, Copy, Debug, PartialEq)]
struct StaticInfluence {
    /// The integral of 1/r + 1/r′.
    potential: f64,
    /// The integral of that sum's normal derivative.
    solid_angle: f64,
    /// The integral of 1/r′ alone.
    image_potential: f64,
}

/// The part of a hull that is under still water, in world axes with the surface at y = 0.
pub(super) struct WettedPanels {
    panels: Vec<Panel>,
    /// Each panel's normal velocity for unit velocity in each mode, which is its generalised normal.
    normal_velocities: DMatrix<Complex64>,
    static_influences: DMatrix<StaticInfluence>,
}

impl WettedPanels {
    pub fn new(LoadingCondition { shape, upright, .. }: &LoadingCondition) -> Self {
        let panels: Vec<Panel> = shape
            .wetted(upright.world_from_hull(), upright.height_m)
            .map(|(triangle, corners_m)| Panel::new(triangle, corners_m))
            .filter(|panel| panel.area_m2 > MIN_AREA_FRACTION * upright.wetted_area_m2)
            .collect();

        let centre_of_mass_m = DVec3::Y * upright.height_m;
        let normal_velocities = DMatrix::from_fn(panels.len(), MODE_COUNT, |index, mode| {
            let Panel { centre_m, normal, .. } = panels[index];
            let velocity = if mode < 3 { normal[mode] } else { (centre_m - centre_of_mass_m).cross(normal)[mode - 3] };
            velocity.into()
        });
        let static_influences = DMatrix::from_fn(panels.len(), panels.len(), |field, source| {
            let point_m = panels[field].centre_m;
            let direct = rankine_integrals(panels[source].corners_m, point_m);
            let image = rankine_integrals(panels[source].corners_m, point_m.with_y(-point_m.y));
            StaticInfluence {
                potential: direct.potential + image.potential,
                // A panel's own solid angle is the 2π of the equation.
                solid_angle: image.solid_angle + if field == source { 0.0 } else { direct.solid_angle },
                image_potential: image.potential,
            }
        });
        Self { panels, normal_velocities, static_influences }
    }

    pub fn len(&self) -> usize {
        self.panels.len()
    }

    /// Solves the equations at the frequency whose waves have wavenumber `k` (rad/m). It fails if they are singular.
    pub fn solve(&self, k: f64) -> Option<Potentials> {
        let count = self.panels.len();
        // These are the single-layer matrix, of ∫ G dS, and the whole left side with its double layer, of ∫ ∂G/∂n dS.
        let mut single_layer = DMatrix::zeros(count, count);
        let mut left_side = DMatrix::zeros(count, count);
        // The wave term is the costly part. It is symmetric in the two panels, so it is found once for each pair.
        for (i, first) in self.panels.iter().enumerate() {
            for (j, second) in self.panels[..=i].iter().enumerate() {
                let (direction, distance_m) = (second.centre_m - first.centre_m).xz().normalize_and_length();
                let distance_m = if i == j { SELF_DISTANCE * first.area_m2.sqrt() } else { distance_m };
                let wave = wave_term(k * distance_m, -k * (first.centre_m.y + second.centre_m.y));

                for (field, source, toward_source) in [(i, j, direction), (j, i, -direction)] {
                    let Panel { normal, area_m2, .. } = self.panels[source];
                    let influence = self.static_influences[(field, source)];
                    let wave_weight = 2.0 * k * area_m2;
                    single_layer[(field, source)] = influence.potential + wave_weight * wave.value;

                    let along_normal = wave.x_derivative * toward_source.dot(normal.xz()) + wave.value * normal.y;
                    let wave_flux = wave_weight * k * along_normal + 2.0 * k * influence.image_potential * normal.y;
                    let diagonal = if field == source { TAU } else { 0.0 };
                    left_side[(field, source)] = diagonal - influence.solid_angle - wave_flux;
                }
            }
        }
        let potentials = elimination::solve(left_side, -(single_layer * &self.normal_velocities))?;
        potentials.iter().all(|potential| potential.is_finite()).then_some(potentials)
    }

    /// The 6 × 6 added mass matrix, over the water's density. It is made symmetric, as it is in theory.
    pub fn added_mass_per_density(&self, potentials: &Potentials) -> Matrix6<f64> {
        let added = Matrix6::from_fn(|force_mode, motion_mode| {
            let on_panel = |(index, panel): (usize, &Panel)| {
                potentials[(index, motion_mode)].re * self.normal_velocities[(index, force_mode)].re * panel.area_m2
            };
            -self.panels.iter().enumerate().map(on_panel).sum::<f64>()
        });
        0.5 * (added + added.transpose())
    }

    /// The mean of one mode's potential over the wet part of each of the hull's triangles. A dry triangle has zero.
    pub fn mean_by_triangle(&self, potentials: &Potentials, mode: usize, triangle_count: usize) -> Vec<Complex64> {
        let mut integrals = vec![Complex64::ZERO; triangle_count];
        let mut areas_m2 = vec![f64::MIN_POSITIVE; triangle_count];
        for (panel, potential) in self.panels.iter().zip(potentials.column(mode)) {
            integrals[panel.triangle] += potential * panel.area_m2;
            areas_m2[panel.triangle] += panel.area_m2;
        }
        integrals.into_iter().zip(areas_m2).map(|(integral, area_m2)| integral / area_m2).collect()
    }
}

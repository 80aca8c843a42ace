//! Divides a hull's added mass and radiation damping among its panels.
//!
//! The pressure on a panel is proportional to the potential there. The potential's real part is in phase with the
//! hull's acceleration, and gives added mass. Its imaginary part is in phase with the velocity, and gives damping.
//!
//! A time step needs coefficients that do not depend on the frequency, so each mode's are taken where they matter most:
//! at heave's natural frequency for heave, at pitch's for pitch and surge, and at roll's for roll, sway and yaw.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::{FREQUENCY_RATIO, MODE_COUNT, Solver, submerged};
use crate::NaturalPeriods;
use crate::hull::PanelCoefficients;

/// One triangle's coefficients for each mode, in world axes.
#[derive(Clone, Copy, Default)]
struct WorldCoefficients {
    added_mass: [f64; MODE_COUNT],
    damping: [f64; MODE_COUNT],
}

impl Solver<'_> {
    /// The coefficients of each of the hull's triangles, in the hull's axes.
    pub fn panel_coefficients(&mut self, periods: NaturalPeriods) -> Vec<PanelCoefficients> {
        let shape = &self.condition.shape;
        let mut in_world = vec![WorldCoefficients::default(); shape.triangles.len()];
        for (mode, omega_rad_s) in self.mode_frequencies_rad_s(periods).into_iter().enumerate() {
            self.add_mode(mode, omega_rad_s, &mut in_world);
        }

        let hull_from_world = self.condition.upright.world_from_hull().transpose();
        let mut coefficients = Vec::with_capacity(in_world.len());
        for (triangle, thickness_m) in in_world.into_iter().zip(submerged::added_mass_thicknesses_m(shape)) {
            coefficients.push(PanelCoefficients {
                added_m: rotate_modes(hull_from_world, triangle.added_mass),
                damping_m_s: rotate_modes(hull_from_world, triangle.damping),
                thickness_m: thickness_m as f32,
            });
        }
        if shape.is_symmetric_about_its_origin() {
            make_symmetric(&mut coefficients);
        }
        coefficients
    }

    /// The frequency at which each mode's coefficients are taken. An unstable mode has no period, and gets a typical
    /// one.
    fn mode_frequencies_rad_s(&self, periods: NaturalPeriods) -> [f64; MODE_COUNT] {
        let gravity_m_s2 = self.settings.gravity_m_s2;
        let [min_m, max_m] = self.condition.shape.bounds_m(DMat3::IDENTITY);
        let DVec3 { y: depth_m, z: beam_m, .. } = max_m - min_m;
        let heave = periods.heave_s.map_or((gravity_m_s2 / depth_m).sqrt(), |period_s| TAU / period_s);
        let pitch = periods.pitch_s.map_or(heave, |period_s| TAU / period_s);
        let roll = periods.roll_rad_s(gravity_m_s2, beam_m);
        [pitch, heave, roll, roll, roll, pitch]
    }

    /// Fills in one mode's coefficients, by interpolating between the solutions on either side of its frequency.
    fn add_mode(&mut self, mode: usize, omega_rad_s: f64, triangles: &mut [WorldCoefficients]) {
        let exact_index = omega_rad_s.log(FREQUENCY_RATIO);
        let upper_weight = exact_index.rem_euclid(1.0);
        let lower_index = exact_index.floor();
        for (index, weight) in [(lower_index, 1.0 - upper_weight), (lower_index + 1.0, upper_weight)] {
            let Some(potentials) = self.potentials(index as i32) else { continue };
            let means = self.panels.mean_by_triangle(&potentials, mode, triangles.len());
            for (triangle, potential) in triangles.iter_mut().zip(means) {
                triangle.added_mass[mode] -= weight * potential.re;
                triangle.damping[mode] -= weight * potential.im * omega_rad_s;
            }
        }
    }
}

/// Rotates the three translations and the three rotations, each as a vector.
fn rotate_modes(rotation: DMat3, modes: [f64; MODE_COUNT]) -> [f32; MODE_COUNT] {
    let linear = (rotation * DVec3::from_slice(&modes[..3])).as_vec3();
    let angular = (rotation * DVec3::from_slice(&modes[3..])).as_vec3();
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

/// Averages each triangle of a symmetric hull with its mirror image, which is the next triangle.
///
/// The surface cuts the two into different wetted panels, so their solutions differ a little.
fn make_symmetric(coefficients: &mut [PanelCoefficients]) {
    let (pairs, _) = coefficients.as_chunks_mut();
    for [starboard, port] in pairs {
        *starboard = mean(*starboard, mirror_image(*port));
        *port = mirror_image(*starboard);
    }
}

/// The coefficients of the panel across the mirror plane, whose sway, roll and yaw are the other way.
fn mirror_image(panel: PanelCoefficients) -> PanelCoefficients {
    let mirror = |[surge, heave, sway, roll, yaw, pitch]: [f32; MODE_COUNT]| [surge, heave, -sway, -roll, -yaw, pitch];
    PanelCoefficients { added_m: mirror(panel.added_m), damping_m_s: mirror(panel.damping_m_s), ..panel }
}

fn mean(first: PanelCoefficients, second: PanelCoefficients) -> PanelCoefficients {
    PanelCoefficients {
        added_m: std::array::from_fn(|mode| first.added_m[mode].midpoint(second.added_m[mode])),
        damping_m_s: std::array::from_fn(|mode| first.damping_m_s[mode].midpoint(second.damping_m_s[mode])),
        thickness_m: first.thickness_m.midpoint(second.thickness_m),
    }
}

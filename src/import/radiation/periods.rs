//! Finds a hull's natural periods in heave, pitch and roll.
//!
//! A mode resonates where ω²·(M + A(ω)) = C, in which M is the hull's own inertia, A its added mass and C its
//! hydrostatic stiffness. The added mass depends on ω, so the equation is solved by a search over the frequencies.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Matrix6};

use super::{FREQUENCY_RATIO, HEAVE, PITCH, ROLL, SURGE, SWAY, Solver, YAW};
use crate::NaturalPeriods;

/// The modes that have no restoring force.
const UNRESTRAINED_MODES: [usize; 3] = [SURGE, SWAY, YAW];
/// Added mass lowers a natural frequency, so the search starts at this fraction of the frequency without it.
const FIRST_GUESS_FRACTION: f64 = 0.65;
const MAX_SEARCH_STEPS: usize = 80;

impl Solver<'_> {
    pub fn natural_periods(&mut self) -> NaturalPeriods {
        let upright = &self.condition.upright;
        let specific_weight_n_m3 = self.settings.density_kg_m3 * self.settings.gravity_m_s2;
        let weight_n = specific_weight_n_m3 * upright.volume_m3;
        NaturalPeriods {
            heave_s: self.natural_period_s(HEAVE, specific_weight_n_m3 * upright.waterplane_area_m2),
            pitch_s: self.natural_period_s(PITCH, weight_n * upright.gm_longitudinal_m),
            roll_s: self.natural_period_s(ROLL, weight_n * upright.gm_transverse_m),
        }
    }

    /// The natural period of one mode, or `None` if the mode is unstable. The stiffness is in N/m or in N·m/rad.
    fn natural_period_s(&mut self, mode: usize, stiffness: f64) -> Option<f64> {
        let rigid_body = self.rigid_body_inertia();
        let dry_omega_squared = stiffness / rigid_body[(mode, mode)];
        let dry_omega_rad_s = (dry_omega_squared > 0.0).then(|| dry_omega_squared.sqrt())?;
        let inertia_at = |frequency_index| {
            let potentials = self.potentials(frequency_index)?;
            let added_mass = self.panels.added_mass_per_density(&potentials) * self.settings.density_kg_m3;
            effective_inertia(rigid_body + added_mass, mode)
        };
        lowest_resonance_rad_s(stiffness, dry_omega_rad_s, inertia_at).map(|omega_rad_s| TAU / omega_rad_s)
    }

    /// The hull's own mass matrix, in world axes as it floats at rest.
    fn rigid_body_inertia(&self) -> Matrix6<f64> {
        let mass = self.condition.mass;
        let world_from_hull = self.condition.upright.world_from_hull();
        let inertia_kg_m2 = world_from_hull * mass.inertia_kg_m2 * world_from_hull.transpose();
        let mut matrix = Matrix6::identity() * mass.mass_kg;
        let rotational = Matrix3::from_column_slice(&inertia_kg_m2.to_cols_array());
        matrix.fixed_view_mut::<3, 3>(ROLL, ROLL).copy_from(&rotational);
        matrix
    }
}

/// The lowest ω at which ω²·inertia(ω) = stiffness.
///
/// The search steps through the frequencies until it brackets the root. A fixed-point iteration would fail on a
/// catamaran, whose added mass swings wildly as waves resonate between its hulls.
fn lowest_resonance_rad_s(
    stiffness: f64,
    dry_omega_rad_s: f64,
    mut inertia_at: impl FnMut(i32) -> Option<f64>,
) -> Option<f64> {
    // The residual is negative below the resonance, and positive above it.
    let mut residual_at = |index: i32| {
        let inertia = inertia_at(index)?.max(0.0);
        Some(FREQUENCY_RATIO.powi(index) * (inertia / stiffness).sqrt() - 1.0)
    };
    let mut index = (FIRST_GUESS_FRACTION * dry_omega_rad_s).log(FREQUENCY_RATIO).floor() as i32;
    for _ in 0..MAX_SEARCH_STEPS {
        let below = residual_at(index)?;
        if below > 0.0 {
            index -= 1;
            continue;
        }
        let above = residual_at(index + 1)?;
        if above > 0.0 {
            // The root is interpolated linearly between the two frequencies.
            return Some(FREQUENCY_RATIO.powi(index) * (1.0 + (FREQUENCY_RATIO - 1.0) * below / (below - above)));
        }
        index += 1;
    }
    None
}

/// The inertia of one mode when the hull is free to surge, sway and yaw with it, which is a Schur complement.
fn effective_inertia(inertia: Matrix6<f64>, mode: usize) -> Option<f64> {
    let unrestrained_rows = inertia.select_rows(&UNRESTRAINED_MODES);
    let coupling = unrestrained_rows.column(mode).into_owned();
    let recoil = unrestrained_rows.select_columns(&UNRESTRAINED_MODES).lu().solve(&coupling)?;
    Some(inertia[(mode, mode)] - coupling.dot(&recoil))
}

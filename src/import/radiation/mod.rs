//! The radiation problem, solved by a boundary element method (BEM, or panel method) in the frequency domain.
//!
//! A hull that oscillates in still water carries water along, which is its *added mass*, and makes waves, which is its
//! *radiation damping*. Both depend on the frequency. [`panels`] solves for the flow at one frequency, with the Green's
//! function of [`green`]. [`periods`] searches the frequencies for the natural periods, and [`coefficients`] turns the
//! flow at those periods into what each panel needs in a time step. [`submerged`] covers a hull that has sunk.
//!
//! The six modes of motion are in the order of the axes: surge, heave and sway along x, y and z, and then roll, yaw and
//! pitch about them.

mod coefficients;
mod elimination;
mod green;
mod panels;
mod periods;
mod submerged;

use std::collections::HashMap;
use std::f64::consts::TAU;

use panels::{Potentials, WettedPanels};

use super::HullSettings;
use crate::NaturalPeriods;
use crate::hull::{LoadingCondition, PanelCoefficients};

const SURGE: usize = 0;
const HEAVE: usize = 1;
const SWAY: usize = 2;
const ROLL: usize = 3;
const YAW: usize = 4;
const PITCH: usize = 5;
const MODE_COUNT: usize = 6;

/// The flow is solved only at angular frequencies (rad/s) that are whole powers of this ratio, so that the searches for
/// the three periods share their solutions. A *frequency index* is such a power.
const FREQUENCY_RATIO: f64 = 1.15;
/// Shorter waves than this many panels cannot be resolved, and by then the added mass has nearly stopped changing.
const MIN_WAVELENGTH_PANELS: f64 = 4.0;

/// What a hull keeps of the solve.
pub(super) struct Solution {
    pub periods: NaturalPeriods,
    /// The coefficients of each of the hull's triangles.
    pub coefficients: Vec<PanelCoefficients>,
}

/// Solves the radiation problem for a hull as it floats at rest.
pub(super) fn solve(condition: &LoadingCondition, settings: &HullSettings) -> Solution {
    let mut solver = Solver { condition, settings, panels: WettedPanels::new(condition), cache: HashMap::new() };
    let periods = solver.natural_periods();
    Solution { periods, coefficients: solver.panel_coefficients(periods) }
}

struct Solver<'a> {
    condition: &'a LoadingCondition,
    settings: &'a HullSettings,
    panels: WettedPanels,
    /// The solutions so far, by the bits of their wavenumber.
    cache: HashMap<u64, Option<Potentials>>,
}

impl Solver<'_> {
    /// The potentials at one frequency, or `None` if the equations are singular there.
    fn potentials(&mut self, frequency_index: i32) -> Option<Potentials> {
        let panel_side_m = (2.0 * self.condition.upright.wetted_area_m2 / self.panels.len() as f64).sqrt();
        let max_wavenumber_rad_m = TAU / (MIN_WAVELENGTH_PANELS * panel_side_m);
        // In deep water the wavenumber is ω²/g.
        let omega_squared = FREQUENCY_RATIO.powi(2 * frequency_index);
        let wavenumber_rad_m = (omega_squared / self.settings.gravity_m_s2).min(max_wavenumber_rad_m);
        self.cache.entry(wavenumber_rad_m.to_bits()).or_insert_with(|| self.panels.solve(wavenumber_rad_m)).clone()
    }
}

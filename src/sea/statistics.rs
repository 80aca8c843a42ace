//! Figures that sum a sea up, computed from its modes.

use std::f64::consts::TAU;

use super::Sea;

/// Wave height and periods, as seen from the water: a current does not change them. On a flat sea all are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SeaStatistics {
    /// Significant height, 4·√m₀. For a regular wave that is √2 times its height from trough to crest.
    pub hs_m: f64,
    /// The period at which the variance density peaks.
    pub tp_s: f64,
    /// Mean period, m₀/m₁.
    pub tm01_s: f64,
    /// Mean zero-crossing period, √(m₀/m₂).
    pub tm02_s: f64,
}

impl SeaStatistics {
    pub(super) fn of(sea: &Sea) -> Self {
        let moment = |n| sea.modes().map(|mode| mode.variance_m2() * mode.intrinsic_hz.powi(n)).sum::<f64>();
        let [m0, m1, m2] = [0, 1, 2].map(moment);
        if m0 <= 0.0 {
            return Self::default();
        }
        Self { hs_m: 4.0 * m0.sqrt(), tp_s: 1.0 / peak_hz(sea), tm01_s: m0 / m1, tm02_s: (m0 / m2).sqrt() }
    }
}

/// The density is smoothed over this share of the frequency, which hides the grid of bins.
const SMOOTHING: f64 = 0.06;

/// One mode's variance as a bell curve over frequency.
struct Bell {
    centre_hz: f64,
    width_hz: f64,
    top_m2_hz: f64,
}

impl Bell {
    fn at(&self, frequency_hz: f64) -> f64 {
        let widths = (frequency_hz - self.centre_hz) / self.width_hz;
        if widths.abs() > 5.0 { 0.0 } else { self.top_m2_hz * (-0.5 * widths * widths).exp() }
    }
}

fn bells(sea: &Sea) -> impl Iterator<Item = Bell> {
    let dispersion = sea.settings().dispersion();
    sea.cascades().iter().flat_map(move |cascade| {
        cascade.modes().iter().map(move |mode| {
            let bin_hz = dispersion.group_speed(mode.wavevector_rad_m.length()) / cascade.tile().length_m;
            // Sharing energy among bins has already blurred it by a variance of a sixth of a bin squared. Topping that
            // up to the same blur everywhere leaves no false peak where a fine cascade meets a coarse one.
            let top_up_hz2 = (SMOOTHING * mode.intrinsic_hz).powi(2) - bin_hz * bin_hz / 6.0;
            let is_a_line = cascade.modes().len() == 1;
            let width_hz = if is_a_line { 0.005 * bin_hz } else { top_up_hz2.max(bin_hz * bin_hz / 6.0).sqrt() };
            Bell { centre_hz: mode.intrinsic_hz, width_hz, top_m2_hz: mode.variance_m2() / (width_hz * TAU.sqrt()) }
        })
    })
}

pub(super) fn density_m2_hz(sea: &Sea, frequency_hz: f64) -> f64 {
    bells(sea).map(|bell| bell.at(frequency_hz)).sum()
}

/// Searches outward from the tallest single bell, in steps of 0.25% and by up to a factor of 4.5.
fn peak_hz(sea: &Sea) -> f64 {
    let mut bells: Vec<Bell> = bells(sea).collect();
    bells.sort_by(|a, b| b.top_m2_hz.total_cmp(&a.top_m2_hz));
    let (start_hz, top) = (bells[0].centre_hz, bells[0].top_m2_hz);
    bells.retain(|bell| bell.top_m2_hz > 1e-4 * top);
    let candidates = (-600..=600).map(|step| start_hz * 1.0025_f64.powi(step));
    let densities = candidates.map(|hz| (hz, bells.iter().map(|bell| bell.at(hz)).sum::<f64>()));
    densities.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(start_hz, |(hz, _)| hz)
}

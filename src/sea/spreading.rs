//! How a wave system's energy is shared among directions.

use std::f64::consts::FRAC_PI_2;

/// The spread of wave directions about their mean bearing. θ is the angle from that bearing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Spreading {
    /// sech²(βθ), as measured by Donelan, Hamilton and Hui (1985) and extended to short waves by Banner (1990):
    /// narrow at the peak and broad for ripples.
    DonelanBanner,
    /// cos^2s(θ/2) at every frequency (Longuet-Higgins).
    Cos2s {
        /// From 0 (all directions alike) to 1,000. About 10 for a wind sea, and 25 to 75 for swell.
        s: f64,
    },
    /// cos²θ, with nothing travelling upwind.
    CosSquared,
    /// No spread, as far as the tiles' grids allow. A tile turned to the bearing holds it exactly.
    LongCrested,
}

impl Spreading {
    /// The weight of each angle θ (rad, 0 to π) for waves at `ratio` times the peak frequency. It is 1 at θ = 0; the
    /// caller normalises it.
    pub(super) fn at(self, ratio: f64) -> impl Fn(f64) -> f64 {
        let beta = donelan_banner_beta(ratio);
        move |theta| match self {
            Self::DonelanBanner => (beta * theta).cosh().powi(-2),
            Self::Cos2s { s } => (0.5 * theta).cos().abs().powf(2.0 * s),
            Self::CosSquared if theta < FRAC_PI_2 => theta.cos().powi(2),
            Self::LongCrested if theta == 0.0 => 1.0,
            Self::CosSquared | Self::LongCrested => 0.0,
        }
    }
}

fn donelan_banner_beta(ratio: f64) -> f64 {
    if ratio < 0.95 {
        2.61 * ratio.max(0.56).powf(1.3)
    } else if ratio < 1.6 {
        2.28 * ratio.powf(-1.3)
    } else {
        10_f64.powf(-0.4 + 0.8393 * (ratio * ratio).powf(-0.567))
    }
}

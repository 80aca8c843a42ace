//! Directional spreading functions, which say how a wave system's energy is shared among directions.

use std::f64::consts::FRAC_PI_2;

/// The directional spreading of waves about their mean bearing. θ is the angle from that bearing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "directional spreading")]
pub enum Spreading {
    /// The spreading sech²(βθ), which Donelan, Hamilton and Hui (1985) measured and Banner (1990) extended to short
    /// waves. It is narrow at the peak and broad for ripples.
    DonelanBanner,
    /// Longuet-Higgins' spreading cos^2s(θ/2), with one width at every frequency.
    Cos2s {
        /// The exponent, from 0 (all directions alike) to 1,000. It is about 10 for a wind sea, and 25 to 75 for swell.
        s: f64,
    },
    /// The spreading cos²θ, with nothing travelling upwind.
    CosSquared,
    /// All waves travel one way, as nearly as the tiles' grids allow. A tile that is turned to the bearing holds them
    /// exactly.
    #[doc(alias = "unidirectional")]
    LongCrested,
}

impl Spreading {
    /// The weight of each angle θ (rad, 0 to π) for waves at `over_peak` times the peak frequency. The weight is 1 at
    /// θ = 0, and the caller normalises it.
    pub(super) fn at(self, over_peak: f64) -> impl Fn(f64) -> f64 {
        let beta = donelan_banner_beta(over_peak);
        move |theta| match self {
            Self::DonelanBanner => (beta * theta).cosh().powi(-2),
            Self::Cos2s { s } => (0.5 * theta).cos().abs().powf(2.0 * s),
            Self::CosSquared if theta < FRAC_PI_2 => theta.cos().powi(2),
            Self::LongCrested if theta == 0.0 => 1.0,
            Self::CosSquared | Self::LongCrested => 0.0,
        }
    }
}

/// The published fits of β at `over_peak` times the peak frequency. The first two are Donelan, Hamilton and Hui's, and
/// the last is Banner's.
fn donelan_banner_beta(over_peak: f64) -> f64 {
    if over_peak < 0.95 {
        2.61 * over_peak.max(0.56).powf(1.3)
    } else if over_peak < 1.6 {
        2.28 * over_peak.powf(-1.3)
    } else {
        10_f64.powf(-0.4 + 0.8393 * (over_peak * over_peak).powf(-0.567))
    }
}

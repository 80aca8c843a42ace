//! A low-rank model of how one cascade's waves decay with depth.
//!
//! Each wave decays at its own rate, so an exact answer would need a map for every depth. But across one cascade the
//! decay is a smooth function of frequency, which a few orthogonal polynomials fit by least squares:
//!
//! decay(ω, depth) ≈ Σ weightₙ(depth) · polynomialₙ(ω)
//!
//! So there is one map for each *term* n, whose waves are scaled by that polynomial, and a table gives the weights at
//! any depth. The polynomials go up to quadratics and so hold ω², which makes the fit exact at the surface.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::sea::{Cascade, Dispersion, Shares};

/// The number of polynomials, which is also the number of coefficients in each.
pub(super) const TERMS: usize = 3;

/// The table divides all depths into this many intervals, and has one more row than that.
const INTERVALS: usize = 256;

/// For the fit, the modes are gathered into this many bands of frequency.
const BANDS: usize = 48;

/// A polynomial's coefficients, from the constant up.
type Polynomial = [f64; TERMS];

/// The weights at one depth. They are one array of eight floats, so that interpolating them is a vector operation.
#[derive(Clone, Copy)]
pub(super) struct DepthWeights([f32; DepthWeights::LEN]);

impl DepthWeights {
    /// The first half has each term's weight and then the mean head. The second half has their upward gradients.
    const MEAN_HEAD: usize = TERMS;
    const GRADIENTS: usize = TERMS + 1;
    const LEN: usize = 2 * Self::GRADIENTS;

    /// How much of one term's map to take.
    #[inline(always)]
    pub fn term(&self, term: usize) -> f32 {
        self.0[term]
    }

    /// How fast that weight grows upward.
    #[inline(always)]
    pub fn term_gradient_per_m(&self, term: usize) -> f32 {
        self.0[Self::GRADIENTS + term]
    }

    /// The steady part of the pressure head.
    #[inline(always)]
    pub fn mean_head_m(&self) -> f32 {
        self.0[Self::MEAN_HEAD]
    }

    /// How fast that head grows upward.
    #[inline(always)]
    pub fn mean_head_gradient(&self) -> f32 {
        self.0[Self::GRADIENTS + Self::MEAN_HEAD]
    }
}

/// The mean head (x, in metres) and its upward gradient (y), at one depth in one stage of the weather.
#[derive(Clone, Copy, Default)]
struct MeanHead {
    without_chop: DVec2,
    per_chop: DVec2,
}

#[derive(Clone)]
pub(super) struct DepthProfile {
    /// The polynomials' variable is a wave's angular frequency less this.
    pub mean_omega_rad_s: f32,
    /// Each polynomial's coefficients, from the constant up.
    pub polynomials: [[f32; TERMS]; TERMS],
    /// The depth of the table's middle row. The first row is at the surface, and the last is infinitely deep.
    middle_depth_m: f32,
    table: Vec<DepthWeights>,
    /// For each row of the table, the mean head in each stage of the weather.
    mean_heads: Vec<Vec<MeanHead>>,
}

impl DepthProfile {
    /// Fits the profile. Its mean heads are zero until [`set_weather`](Self::set_weather) is called.
    pub fn new(cascade: &Cascade, dispersion: Dispersion) -> Self {
        let fit = Fit::new(cascade, dispersion);
        let polynomials = fit.orthonormal_polynomials();
        let middle_depth_m = fit.mean(|band| band.k_rad_m).recip();

        let (mut table, mut mean_heads) = (Vec::with_capacity(INTERVALS + 1), Vec::with_capacity(INTERVALS + 1));
        for row in 0..=INTERVALS {
            let depth_m = middle_depth_m * row as f64 / (INTERVALS - row) as f64;
            let mut weights = [0.0; DepthWeights::LEN];
            let mut by_stage = vec![MeanHead::default(); cascade.stages().len()];
            for band in &fit.bands {
                let decay = dispersion.pressure_decay(band.k_rad_m, depth_m);
                // The polynomials are orthonormal, so each one's weight is its inner product with the decay.
                for (term, polynomial) in polynomials.iter().enumerate() {
                    let weighted = band.weight * fit.evaluate(polynomial, band);
                    weights[term] += weighted * decay.head;
                    weights[DepthWeights::GRADIENTS + term] += weighted * decay.head_gradient_per_m;
                }
                for (mean_head, variance_m2) in by_stage.iter_mut().zip(&band.variances_m2) {
                    mean_head.without_chop += variance_m2 * decay.mean;
                    mean_head.per_chop += variance_m2 * decay.mean_per_chop;
                }
            }
            table.push(DepthWeights(weights.map(|weight| weight as f32)));
            mean_heads.push(by_stage);
        }
        Self {
            mean_omega_rad_s: fit.mean_omega_rad_s as f32,
            polynomials: polynomials.map(|polynomial| polynomial.map(|coefficient| coefficient as f32)),
            middle_depth_m: middle_depth_m as f32,
            table,
            mean_heads,
        }
    }

    /// Takes the mean heads of a mix of the weather's stages.
    pub fn set_weather(&mut self, shares: &Shares, chop: f64) {
        for (DepthWeights(row), by_stage) in self.table.iter_mut().zip(&self.mean_heads) {
            let mean_head = shares.mix(|stage| by_stage[stage].without_chop + chop * by_stage[stage].per_chop);
            row[DepthWeights::MEAN_HEAD] = mean_head.x as f32;
            row[DepthWeights::GRADIENTS + DepthWeights::MEAN_HEAD] = mean_head.y as f32;
        }
    }

    /// Interpolates the table at a depth.
    #[inline(always)]
    pub fn at(&self, depth_m: f32) -> DepthWeights {
        let exact_row = INTERVALS as f32 * depth_m / (depth_m + self.middle_depth_m);
        let row = (exact_row as usize).min(INTERVALS - 1);
        let fraction = exact_row - row as f32;
        let (DepthWeights(above), DepthWeights(below)) = (&self.table[row], &self.table[row + 1]);
        DepthWeights(std::array::from_fn(|index| above[index] + fraction * (below[index] - above[index])))
    }
}

/// Waves of nearly one frequency.
#[derive(Clone, Default)]
struct FrequencyBand {
    /// The variance in each stage of the weather.
    variances_m2: Vec<f64>,
    k_rad_m: f64,
    omega_rad_s: f64,
    /// The band's share of the variance of velocity, by which the fit is weighted.
    weight: f64,
}

/// The weighted frequencies over which the polynomials are fitted.
struct Fit {
    bands: Vec<FrequencyBand>,
    mean_omega_rad_s: f64,
}

impl Fit {
    fn new(cascade: &Cascade, dispersion: Dispersion) -> Self {
        let max_hz = cascade.modes().iter().map(|mode| mode.intrinsic_hz).fold(0.0, f64::max);
        let empty = FrequencyBand { variances_m2: vec![0.0; cascade.stages().len()], ..FrequencyBand::default() };
        let mut bands = vec![empty; BANDS + 1];
        for stage in cascade.stages() {
            for (mode, variance_m2) in cascade.modes_in_stage(stage) {
                let band = &mut bands[(BANDS as f64 * mode.intrinsic_hz / max_hz) as usize];
                let weight = variance_m2 * mode.intrinsic_hz.powi(2);
                band.variances_m2[stage] += variance_m2;
                band.omega_rad_s += weight * TAU * mode.intrinsic_hz;
                band.weight += weight;
            }
        }
        bands.retain(|band| band.weight > 0.0);

        let total_weight: f64 = bands.iter().map(|band| band.weight).sum();
        for band in &mut bands {
            band.omega_rad_s /= band.weight;
            band.k_rad_m = dispersion.wavenumber(band.omega_rad_s);
            band.weight /= total_weight;
        }
        let mean_omega_rad_s = bands.iter().map(|band| band.weight * band.omega_rad_s).sum();
        Self { bands, mean_omega_rad_s }
    }

    /// The weighted mean of a value over the bands.
    fn mean(&self, value: impl Fn(&FrequencyBand) -> f64) -> f64 {
        self.bands.iter().map(|band| band.weight * value(band)).sum()
    }

    /// A polynomial's value at a band's frequency, by Horner's rule.
    fn evaluate(&self, polynomial: &Polynomial, band: &FrequencyBand) -> f64 {
        let offset_rad_s = band.omega_rad_s - self.mean_omega_rad_s;
        polynomial.iter().rev().fold(0.0, |sum, coefficient| sum * offset_rad_s + coefficient)
    }

    /// Applies the Gram-Schmidt process to the powers of frequency. A polynomial is left as zero if the cascade has too
    /// few frequencies to need it, as a lone wave has.
    fn orthonormal_polynomials(&self) -> [Polynomial; TERMS] {
        /// Frequencies that lie within about this share of their mean count as one.
        const MIN_RELATIVE_SPREAD: f64 = 1e-2;
        let mut polynomials = [[0.0; TERMS]; TERMS];
        for degree in 0..TERMS {
            let mut next: Polynomial = [0.0; TERMS];
            next[degree] = 1.0;
            for earlier in &polynomials[..degree] {
                let projection = self.mean(|band| self.evaluate(&next, band) * self.evaluate(earlier, band));
                next = std::array::from_fn(|power| next[power] - projection * earlier[power]);
            }
            let norm = self.mean(|band| self.evaluate(&next, band).powi(2)).sqrt();
            let min_norm = 0.5 * (MIN_RELATIVE_SPREAD * self.mean_omega_rad_s).powi(degree as i32);
            if norm > min_norm {
                polynomials[degree] = next.map(|coefficient| coefficient / norm);
            }
        }
        polynomials
    }
}

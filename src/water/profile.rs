//! How one cascade's waves die away with depth.
//!
//! Each wave has its own rate, so a map for every depth would be needed. But across one cascade the rate is a smooth
//! function of frequency, which a few polynomials fit. So there is one map, a *slice*, for each polynomial, and a table
//! says how much of each to take at any depth. Quadratics hold ω², which makes the fit exact at the surface.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::sea::{Cascade, Dispersion, Shares};

pub(super) const SLICES: usize = 3;
const ROWS: usize = 256;
const BANDS: usize = 48;

/// How much of each slice to take, and then the mean head (m); after those, the same four's gradients upward.
pub(super) type Mix = [f32; 2 * (SLICES + 1)];

/// Waves of nearly one length.
#[derive(Clone, Default)]
struct Band {
    /// In each stage of the weather.
    variances_m2: Vec<f64>,
    k_rad_m: f64,
    omega_rad_s: f64,
    /// Its share of the variance of velocity, by which the fit is weighted.
    weight: f64,
}

#[derive(Clone)]
pub(super) struct Profile {
    /// The polynomials are in the frequency's distance from this.
    pub middle_rad_s: f32,
    /// Their coefficients, from the constant up. They are orthonormal, and zero where a lone wave leaves none to find.
    pub polynomials: [[f32; SLICES]; SLICES],
    /// The depth of the table's middle row. The last is infinitely deep.
    scale_m: f32,
    table: Vec<Mix>,
    /// Each row's mean head and its gradient, in each stage of the weather: with no chop, and then for each unit of it.
    means: Vec<Vec<[DVec2; 2]>>,
}

impl Profile {
    pub fn new(cascade: &Cascade, dispersion: Dispersion) -> Self {
        let bands = bands(cascade, dispersion);
        let mean = |of: &dyn Fn(&Band) -> f64| bands.iter().map(|band| band.weight * of(band)).sum::<f64>();
        let (middle_rad_s, scale_m) = (mean(&|it| it.omega_rad_s), mean(&|it| it.k_rad_m).recip());
        let at = |polynomial: &[f64; SLICES], band: &Band| {
            polynomial.iter().rev().fold(0.0, |sum, term| sum * (band.omega_rad_s - middle_rad_s) + term)
        };

        // Gram and Schmidt's process, on the powers.
        let mut polynomials = [[0.0; SLICES]; SLICES];
        for degree in 0..SLICES {
            let mut next: [f64; SLICES] = std::array::from_fn(|power| f64::from(power == degree));
            for earlier in &polynomials[..degree] {
                let overlap = mean(&|band| at(&next, band) * at(earlier, band));
                next = std::array::from_fn(|power| next[power] - overlap * earlier[power]);
            }
            let size = mean(&|band| at(&next, band).powi(2)).sqrt();
            if size > (1e-2 * middle_rad_s).powi(degree as i32) * 0.5 {
                polynomials[degree] = next.map(|term| term / size);
            }
        }

        let row = |index: usize| {
            let depth_m = scale_m * index as f64 / (ROWS - index) as f64;
            let (mut mix, mut means) = ([0.0; 2 * (SLICES + 1)], vec![[DVec2::ZERO; 2]; cascade.stages().len()]);
            for band in &bands {
                let decay = dispersion.decay(band.k_rad_m, depth_m);
                for (slice, polynomial) in polynomials.iter().enumerate() {
                    mix[slice] += band.weight * at(polynomial, band) * decay.head;
                    mix[SLICES + 1 + slice] += band.weight * at(polynomial, band) * decay.head_gradient_per_m;
                }
                for ([mean, per_chop], variance_m2) in means.iter_mut().zip(&band.variances_m2) {
                    *mean += variance_m2 * decay.mean;
                    *per_chop += variance_m2 * decay.mean_per_chop;
                }
            }
            (mix.map(|it| it as f32), means)
        };
        let (table, means) = (0..=ROWS).map(row).unzip();
        Self {
            middle_rad_s: middle_rad_s as f32,
            polynomials: polynomials.map(|polynomial| polynomial.map(|term| term as f32)),
            scale_m: scale_m as f32,
            table,
            means,
        }
    }

    pub fn mix_stages(&mut self, shares: &Shares, chop: f64) {
        for (row, means) in self.table.iter_mut().zip(&self.means) {
            let mean = shares.mix(|stage| means[stage][0] + chop * means[stage][1]);
            [row[SLICES], row[2 * SLICES + 1]] = mean.as_vec2().into();
        }
    }

    #[inline(always)]
    pub fn mix(&self, depth_m: f32) -> Mix {
        let place = ROWS as f32 * depth_m / (depth_m + self.scale_m);
        let row = (place as usize).min(ROWS - 1);
        let (above, below, share) = (&self.table[row], &self.table[row + 1], place - row as f32);
        std::array::from_fn(|column| above[column] + share * (below[column] - above[column]))
    }
}

fn bands(cascade: &Cascade, dispersion: Dispersion) -> Vec<Band> {
    let highest_hz = cascade.modes().iter().map(|mode| mode.intrinsic_hz).fold(0.0, f64::max);
    let empty = Band { variances_m2: vec![0.0; cascade.stages().len()], ..Band::default() };
    let mut bands = vec![empty; BANDS + 1];
    for stage in cascade.stages() {
        for (mode, variance_m2) in cascade.in_stage(stage) {
            let band = &mut bands[(BANDS as f64 * mode.intrinsic_hz / highest_hz) as usize];
            let weight = variance_m2 * mode.intrinsic_hz.powi(2);
            band.variances_m2[stage] += variance_m2;
            band.omega_rad_s += weight * TAU * mode.intrinsic_hz;
            band.weight += weight;
        }
    }
    bands.retain(|band| band.weight > 0.0);
    let total: f64 = bands.iter().map(|band| band.weight).sum();
    for band in &mut bands {
        band.omega_rad_s /= band.weight;
        band.k_rad_m = dispersion.wavenumber(band.omega_rad_s);
        band.weight /= total;
    }
    bands
}

//! How one cascade's waves die away with depth.
//!
//! Each wave has its own rate, so a map for every depth would be needed. But across one cascade the rate is a smooth
//! function of frequency, which a few polynomials fit. So there is one map, a *slice*, for each polynomial, and a table
//! says how much of each to take at any depth. Quadratics hold ω², which makes the fit exact at the surface.

use std::f64::consts::TAU;

use crate::sea::{Cascade, Dispersion, Mode};

pub(super) const SLICES: usize = 3;
const ROWS: usize = 256;
const BANDS: usize = 48;

/// How much of each slice to take, and then the mean head (m); after those, the same four's gradients upward.
pub(super) type Mix = [f32; 2 * (SLICES + 1)];

/// Waves of nearly one length.
#[derive(Clone, Copy, Default)]
struct Band {
    variance_m2: f64,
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
}

impl Profile {
    pub fn new(cascade: &Cascade, dispersion: Dispersion, chop: f64) -> Self {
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
            let mut mix = [0.0; 2 * (SLICES + 1)];
            for band in &bands {
                let decay = dispersion.decay(band.k_rad_m, depth_m, chop);
                for (slice, polynomial) in polynomials.iter().enumerate() {
                    mix[slice] += band.weight * at(polynomial, band) * decay.head;
                    mix[SLICES + 1 + slice] += band.weight * at(polynomial, band) * decay.head_gradient_per_m;
                }
                mix[SLICES] += band.variance_m2 * decay.mean_per_m;
                mix[2 * SLICES + 1] += band.variance_m2 * decay.mean_gradient_per_m2;
            }
            mix.map(|it| it as f32)
        };
        Self {
            middle_rad_s: middle_rad_s as f32,
            polynomials: polynomials.map(|polynomial| polynomial.map(|term| term as f32)),
            scale_m: scale_m as f32,
            table: (0..=ROWS).map(row).collect(),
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
    let highest_hz = cascade.modes().iter().map(|mode| mode.frequency_hz).fold(0.0, f64::max);
    let total: f64 = cascade.modes().iter().map(weight).sum();
    let mut bands = vec![Band::default(); BANDS + 1];
    for mode in cascade.modes() {
        let band = &mut bands[(BANDS as f64 * mode.frequency_hz / highest_hz) as usize];
        band.variance_m2 += mode.variance_m2();
        band.omega_rad_s += weight(mode) / total * TAU * mode.frequency_hz;
        band.weight += weight(mode) / total;
    }
    bands.retain(|band| band.weight > 0.0);
    for band in &mut bands {
        band.omega_rad_s /= band.weight;
        band.k_rad_m = dispersion.wavenumber(band.omega_rad_s);
    }
    bands
}

fn weight(mode: &Mode) -> f64 {
    mode.variance_m2() * mode.frequency_hz.powi(2)
}

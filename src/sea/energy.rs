//! Integrates continuous spectra into the bins of each tile.
//!
//! The spectrum is cut into thin rings of wavenumber and each ring into small arcs, and each arc's variance is shared
//! among the four bins around it. No energy is lost or invented, however sharp the peak or narrow the spreading, and
//! the result changes smoothly with every setting.

use std::f64::consts::{PI, SQRT_2, TAU};
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::spectrum::Density;
use super::{Dispersion, LAST_BIN, Measured, SeaSettings, Tile, Waves};

/// A tile takes over from the longer one before it at this bin.
const FIRST_BIN: f64 = 6.0;

/// The most RMS height (m) that the ripples past [`LAST_BIN`] may have. Only the GPU has them, so they are part of its
/// error. An ordinary sea's are under half as high.
const HIGHEST_RIPPLES_M: f64 = 0.003;

/// The variance (m²) in each bin of one tile.
pub(super) struct Bins {
    tile: Tile,
    dispersion: Dispersion,
    reach: i32,
    pub variance_m2: Vec<f64>,
}

impl Bins {
    fn new(tile: Tile, dispersion: Dispersion, reach: i32) -> Self {
        Self { tile, dispersion, reach, variance_m2: vec![0.0; (2 * reach as usize + 1).pow(2)] }
    }

    /// Each bin, in the order of the variances.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        let along = -self.reach..=self.reach;
        along.clone().flat_map(move |y| along.clone().map(move |x| IVec2::new(x, y)))
    }

    fn add(&mut self, at: DVec2, variance_m2: f64) {
        let side = 2 * self.reach as usize + 1;
        let shifted = at + f64::from(self.reach);
        let corner = shifted.as_usizevec2();
        let DVec2 { x, y } = shifted - corner.as_dvec2();
        let shares = [(0, (1.0 - x) * (1.0 - y)), (1, x * (1.0 - y)), (side, (1.0 - x) * y), (side + 1, x * y)];
        for (step, share) in shares {
            self.variance_m2[corner.y * side + corner.x + step] += share * variance_m2;
        }
    }

    /// Spreads `variance_m2` round a circle, about the direction `mean` (along the tile's axes). `spread` gives the
    /// weights at an angle to either side.
    fn add_ring(&mut self, radius: f64, mean: DVec2, spread: impl Fn(f64) -> DVec2, variance_m2: f64) {
        // Any nearer the centre, a share would fall on bin (0, 0), which is no wave.
        let radius = radius.max(SQRT_2);
        let arcs = (TAU * radius).max(100.0) as u32;
        let arc_rad = PI / f64::from(arcs);
        let mut weights: Vec<DVec2> = (0..=arcs).map(|i| spread(f64::from(i) * arc_rad)).collect();
        // Both halves of the circle visit its two ends.
        weights[0] *= 0.5;
        weights[arcs as usize] *= 0.5;
        let scale = variance_m2 / weights.iter().sum::<DVec2>().element_sum();
        for (side, turn) in [arc_rad, -arc_rad].map(DVec2::from_angle).into_iter().enumerate() {
            let mut at = mean * radius;
            for weight in &weights {
                self.add(at, weight[side] * scale);
                at = turn.rotate(at);
            }
        }
    }

    /// Adds the energy between two wavenumbers (rad/m). `at` gives the density and the spread at an angular frequency.
    fn add_band<F: Fn(f64) -> DVec2>(&mut self, band: Range<f64>, direction: DVec2, at: impl Fn(f64) -> (f64, F)) {
        let (bin_k, dispersion) = (TAU / self.tile.length_m, self.dispersion);
        let mean = self.tile.world_from_axes().transpose() * direction;
        let omega = |k| dispersion.angular_frequency(k);
        let mut inner = band.start;
        while inner < band.end {
            let outer = band.end.min(inner + (0.5 * bin_k).min(0.02 * inner));
            let middle = 0.5 * (inner + outer);
            let (density, spread) = at(omega(middle));
            self.add_ring(middle / bin_k, mean, spread, density * (omega(outer) - omega(inner)));
            inner = outer;
        }
    }

    /// Adds `share` of one system's energy between two wavenumbers.
    fn add_waves(&mut self, waves: &Waves, density: &Density, band: Range<f64>, share: f64) {
        if share > 0.0 {
            let band = band.start.max(self.dispersion.wavenumber(density.lowest_rad_s()))..band.end;
            let at = |omega| (share * density.at(omega), even(waves.spreading().at(omega / density.peak_rad_s)));
            self.add_band(band, waves.direction(), at);
        }
    }

    /// The same for a measured spectrum. `waves` gives the bearing and the spreading where that does not.
    fn add_measured(&mut self, measured: &Measured, waves: &Waves, band: Range<f64>) {
        let dispersion = self.dispersion;
        let within = |span: Range<f64>| {
            band.start.max(dispersion.wavenumber(span.start))..band.end.min(dispersion.wavenumber(span.end))
        };
        let peak = measured.bands.iter().max_by(|a, b| a.density_m2_hz.total_cmp(&b.density_m2_hz));
        let usual = |omega: f64| even(waves.spreading().at(omega / (TAU * peak.map_or(1.0, |it| it.frequency_hz))));
        for (index, density) in measured.bands.iter().map(|it| it.density_m2_hz / TAU).enumerate() {
            let band = within(measured.span_rad_s(index));
            if let Some(directions) = measured.directions(index) {
                let spread = directions.spread();
                let both_sides = |theta| DVec2::new(spread(theta), spread(-theta));
                self.add_band(band, -DVec2::from_angle(directions.from_rad), |_| (density, both_sides));
            } else {
                self.add_band(band, waves.direction(), |omega| (density, usual(omega)));
            }
        }
        if measured.has_tail {
            let band = within(measured.span_rad_s(measured.bands.len() - 1).end..1e3);
            let (tail, downwind) = (measured.tail(dispersion.gravity_m_s2), measured.downwind());
            self.add_band(band, downwind.unwrap_or(waves.direction()), |omega| (tail(omega), usual(omega)));
        }
    }

    /// Adds the waves between the sea's own shortest and `last_bin`, lowered if they are too high.
    fn add_ripples(&mut self, sea: &SeaSettings, last_bin: u32) {
        let band = end_at_bin(self.tile, LAST_BIN)..end_at_bin(self.tile, last_bin);
        let mut ripples = Self::new(self.tile, self.dispersion, self.reach);
        for waves in sea.systems() {
            if let Some(density) = Density::of(waves, self.dispersion) {
                ripples.add_waves(waves, &density, band.clone(), 1.0);
            }
        }
        if let Some(measured) = &sea.measured {
            ripples.add_measured(measured, &sea.waves, band);
        }
        let kept = (HIGHEST_RIPPLES_M.powi(2) / ripples.variance_m2.iter().sum::<f64>()).min(1.0);
        for (variance_m2, ripple_m2) in self.variance_m2.iter_mut().zip(ripples.variance_m2) {
            *variance_m2 += kept * ripple_m2;
        }
    }
}

fn even(spread: impl Fn(f64) -> f64) -> impl Fn(f64) -> DVec2 {
    move |theta| DVec2::splat(spread(theta))
}

/// The bins of each of the sea's tiles. The shortest tile reaches `last_bin`.
pub(super) fn integrate(settings: &SeaSettings, last_bin: u32) -> Vec<Bins> {
    let tiles = &settings.tiles;
    let dispersion = settings.dispersion();
    let band_end = |i: usize| match tiles.get(i + 1) {
        Some(next) => FIRST_BIN * TAU / next.length_m,
        None => end_at_bin(tiles[i], LAST_BIN),
    };
    let reach = |i: usize| {
        let end = if i + 1 < tiles.len() { band_end(i) } else { end_at_bin(tiles[i], last_bin) };
        (end * tiles[i].length_m / TAU).ceil() as i32 + 1
    };
    let mut bins: Vec<Bins> = (0..tiles.len()).map(|i| Bins::new(tiles[i], dispersion, reach(i))).collect();

    for waves in settings.systems() {
        let Some(density) = Density::of(waves, dispersion) else { continue };
        let peak_k = dispersion.wavenumber(density.peak_rad_s);
        let (mut band_start, mut handed_down) = (0.0, 1.0);
        for (i, bins) in bins.iter_mut().enumerate() {
            let needed = tiles.get(i + 1).map_or(1.0, |next| need_for_a_longer_tile(peak_k * next.length_m / TAU));
            bins.add_waves(waves, &density, 0.0..band_start, needed * handed_down);
            bins.add_waves(waves, &density, band_start..band_end(i), needed);
            (band_start, handed_down) = (band_end(i), 1.0 - needed);
        }
    }
    if let Some(measured) = &settings.measured {
        for (i, bins) in bins.iter_mut().enumerate() {
            bins.add_measured(measured, &settings.waves, i.checked_sub(1).map_or(0.0, band_end)..band_end(i));
        }
    }
    if let Some(shortest) = bins.last_mut().filter(|_| last_bin > LAST_BIN) {
        shortest.add_ripples(settings, last_bin);
    }
    bins
}

/// The greatest wavenumber (rad/m) whose energy falls on no bin past `last_bin`.
fn end_at_bin(tile: Tile, last_bin: u32) -> f64 {
    f64::from(last_bin - 1) * TAU / tile.length_m
}

/// How much of its band the tile before this one must keep, when a system peaks at `peak_bin` of this one.
///
/// With the peak far enough out, this tile resolves all of the system, so the longer tile hands its band down, stays
/// empty and costs nothing. The change is gradual, so that waves do not jump as the peak moves.
fn need_for_a_longer_tile(peak_bin: f64) -> f64 {
    const RESOLVED: f64 = 8.0;
    const TOO_COARSE: f64 = 5.0;
    ((RESOLVED - peak_bin) / (RESOLVED - TOO_COARSE)).clamp(0.0, 1.0)
}

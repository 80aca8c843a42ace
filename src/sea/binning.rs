//! Integrates continuous spectra into the bins of each tile.
//!
//! The usual way is to sample the spectrum once at each bin's centre, which misses a sharp peak or a narrow spreading.
//! Here the spectrum is cut into thin rings of wavenumber, and each ring into short arcs. Each arc's variance is then
//! shared bilinearly among the four bins around it. No energy is lost or invented, and the result changes smoothly with
//! every setting.
//!
//! Each tile takes one band of wavenumbers, so that no wave is counted twice.

use std::f64::consts::{PI, SQRT_2, TAU};
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::spectrum::SpectralDensity;
use super::{Dispersion, LAST_BIN, Measured, SeaSettings, Tile, Waves};

/// A tile takes over from the longer tile before it at this bin.
const FIRST_BIN: f64 = 6.0;

/// A ring is no thicker than this share of a bin, nor than this share of its own radius.
const MAX_RING_WIDTH_BINS: f64 = 0.5;
const MAX_RING_WIDTH_SHARE: f64 = 0.02;

/// Each half of a ring is cut into at least this many arcs.
const MIN_ARCS: f64 = 100.0;

/// The greatest RMS height (m) that the ripples past [`LAST_BIN`] may have. Only the GPU has them, so they are part of
/// its error. The ripples of an ordinary sea are under half as high.
const MAX_RIPPLE_HEIGHT_M: f64 = 0.003;

/// A measured spectrum's tail ends at this angular frequency (rad/s), if the tiles have not ended before.
const MAX_TAIL_RAD_S: f64 = 1e3;

/// The variance in each bin of one tile.
pub(super) struct Bins {
    tile: Tile,
    dispersion: Dispersion,
    /// The bins run from −`max_bin` to `max_bin` along each axis.
    max_bin: i32,
    /// Each bin's variance, row by row.
    pub variances_m2: Vec<f64>,
}

/// A directional spectrum at one frequency.
struct RingSpectrum<Spread> {
    /// The variance density (m²·s/rad), summed over all directions.
    density: f64,
    /// For an angle θ from 0 to π, the weights at +θ (as x) and at −θ (as y) from the mean direction.
    spread: Spread,
}

/// Fills the bins of each of a steady sea's tiles. The shortest tile reaches `last_bin`.
pub(super) fn integrate(settings: &SeaSettings, last_bin: u32) -> Vec<Bins> {
    let (tiles, dispersion) = (&settings.tiles, settings.dispersion());
    let empty_bins = |(index, &tile): (usize, &Tile)| {
        let end_bin = band_end_rad_m(tiles, index, last_bin) * tile.length_m / TAU;
        Bins::new(tile, dispersion, end_bin.ceil() as i32 + 1)
    };
    let mut all_bins: Vec<Bins> = tiles.iter().enumerate().map(empty_bins).collect();

    for waves in settings.systems() {
        let Some(density) = SpectralDensity::of(waves, dispersion) else { continue };
        let peak_rad_m = dispersion.wavenumber(density.peak_rad_s);
        // This is the share of all longer waves that the longer tiles have left to the present one.
        let mut inherited = 1.0;
        for (index, bins) in all_bins.iter_mut().enumerate() {
            let band = band_rad_m(tiles, index);
            let kept = match tiles.get(index + 1) {
                Some(next) => share_kept_by_longer_tile(peak_rad_m * next.length_m / TAU),
                None => 1.0,
            };
            bins.add_waves(waves, &density, 0.0..band.start, kept * inherited);
            bins.add_waves(waves, &density, band, kept);
            inherited = 1.0 - kept;
        }
    }
    if let Some(measured) = &settings.measured {
        for (index, bins) in all_bins.iter_mut().enumerate() {
            bins.add_measured(measured, &settings.waves, band_rad_m(tiles, index));
        }
    }
    if last_bin > LAST_BIN
        && let Some(shortest) = all_bins.last_mut()
    {
        shortest.add_ripples(settings, last_bin);
    }
    all_bins
}

/// The wavenumbers (rad/m) that belong to one tile, without the ripples that are only drawn.
fn band_rad_m(tiles: &[Tile], index: usize) -> Range<f64> {
    let start = if index == 0 { 0.0 } else { band_end_rad_m(tiles, index - 1, LAST_BIN) };
    start..band_end_rad_m(tiles, index, LAST_BIN)
}

/// The wavenumber (rad/m) at which one tile's band ends, if the shortest tile reaches `last_bin`.
fn band_end_rad_m(tiles: &[Tile], index: usize, last_bin: u32) -> f64 {
    match tiles.get(index + 1) {
        Some(next) => FIRST_BIN * TAU / next.length_m,
        None => max_wavenumber(tiles[index], last_bin),
    }
}

/// The greatest wavenumber (rad/m) whose energy falls on no bin past `last_bin`.
fn max_wavenumber(tile: Tile, last_bin: u32) -> f64 {
    f64::from(last_bin - 1) * TAU / tile.length_m
}

/// The share of its band that a tile must keep, when a wave system peaks at `peak_bin` of the next shorter tile.
///
/// If the peak is far enough out, the shorter tile resolves the whole system. The longer tile then passes its band on,
/// stays empty and costs nothing. The change is gradual, so that waves do not jump as the peak moves.
fn share_kept_by_longer_tile(peak_bin: f64) -> f64 {
    const RESOLVED_BIN: f64 = 8.0;
    const UNRESOLVED_BIN: f64 = 5.0;
    ((RESOLVED_BIN - peak_bin) / (RESOLVED_BIN - UNRESOLVED_BIN)).clamp(0.0, 1.0)
}

/// Gives a spreading function the same weight on both sides of the mean direction.
fn symmetric(spread: impl Fn(f64) -> f64) -> impl Fn(f64) -> DVec2 {
    move |theta| DVec2::splat(spread(theta))
}

impl Bins {
    fn new(tile: Tile, dispersion: Dispersion, max_bin: i32) -> Self {
        let side = 2 * max_bin as usize + 1;
        Self { tile, dispersion, max_bin, variances_m2: vec![0.0; side * side] }
    }

    /// Each bin, in the order of the variances.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        let max_bin = self.max_bin;
        (-max_bin..=max_bin).flat_map(move |y| (-max_bin..=max_bin).map(move |x| IVec2::new(x, y)))
    }

    /// Adds `share` of one wave system's energy between two wavenumbers.
    fn add_waves(&mut self, waves: &Waves, density: &SpectralDensity, band_rad_m: Range<f64>, share: f64) {
        if share > 0.0 {
            let start_rad_m = band_rad_m.start.max(self.dispersion.wavenumber(density.lowest_rad_s()));
            self.add_band(start_rad_m..band_rad_m.end, waves.direction(), |omega| RingSpectrum {
                density: share * density.at(omega),
                spread: symmetric(waves.spreading().at(omega / density.peak_rad_s)),
            });
        }
    }

    /// Adds a measured spectrum's energy between two wavenumbers. Where the measurement has no directions, the wind
    /// sea gives the bearing and the spreading.
    fn add_measured(&mut self, measured: &Measured, wind_sea: &Waves, band_rad_m: Range<f64>) {
        let dispersion = self.dispersion;
        let overlap_rad_m = |span_rad_s: Range<f64>| {
            let start = band_rad_m.start.max(dispersion.wavenumber(span_rad_s.start));
            let end = band_rad_m.end.min(dispersion.wavenumber(span_rad_s.end));
            start..end
        };
        let peak_rad_s = measured.peak_rad_s();
        let wind_sea_spread = |omega: f64| symmetric(wind_sea.spreading().at(omega / peak_rad_s));

        for (index, band) in measured.bands.iter().enumerate() {
            let density = band.density_m2_hz / TAU;
            let overlap = overlap_rad_m(measured.span_rad_s(index));
            if let Some(directions) = measured.nearest_directions(index) {
                let weight = directions.spread();
                let spread = |theta: f64| DVec2::new(weight(theta), weight(-theta));
                self.add_band(overlap, -DVec2::from_angle(directions.from_rad), |_| RingSpectrum { density, spread });
            } else {
                let spectrum_at = |omega| RingSpectrum { density, spread: wind_sea_spread(omega) };
                self.add_band(overlap, wind_sea.direction(), spectrum_at);
            }
        }
        if measured.has_tail {
            let start_rad_s = measured.span_rad_s(measured.bands.len() - 1).end;
            let direction = measured.downwind().unwrap_or(wind_sea.direction());
            let tail = measured.tail(dispersion.gravity_m_s2);
            let spectrum_at = |omega| RingSpectrum { density: tail(omega), spread: wind_sea_spread(omega) };
            self.add_band(overlap_rad_m(start_rad_s..MAX_TAIL_RAD_S), direction, spectrum_at);
        }
    }

    /// Adds the waves between the sea's own shortest and `last_bin`, scaled down if they are too high.
    fn add_ripples(&mut self, settings: &SeaSettings, last_bin: u32) {
        let band_rad_m = max_wavenumber(self.tile, LAST_BIN)..max_wavenumber(self.tile, last_bin);
        let mut ripples = Self::new(self.tile, self.dispersion, self.max_bin);
        for waves in settings.systems() {
            if let Some(density) = SpectralDensity::of(waves, self.dispersion) {
                ripples.add_waves(waves, &density, band_rad_m.clone(), 1.0);
            }
        }
        if let Some(measured) = &settings.measured {
            ripples.add_measured(measured, &settings.waves, band_rad_m);
        }
        let total_m2: f64 = ripples.variances_m2.iter().sum();
        let scale = (MAX_RIPPLE_HEIGHT_M.powi(2) / total_m2).min(1.0);
        for (variance_m2, ripple_m2) in self.variances_m2.iter_mut().zip(ripples.variances_m2) {
            *variance_m2 += scale * ripple_m2;
        }
    }

    /// Adds the energy between two wavenumbers, ring by ring. `spectrum_at` takes an angular frequency (rad/s).
    fn add_band<Spread: Fn(f64) -> DVec2>(
        &mut self,
        band_rad_m: Range<f64>,
        direction_in_world: DVec2,
        spectrum_at: impl Fn(f64) -> RingSpectrum<Spread>,
    ) {
        let dispersion = self.dispersion;
        let omega = |k| dispersion.angular_frequency(k);
        let bin_rad_m = TAU / self.tile.length_m;
        let direction_in_tile = self.tile.world_from_axes().transpose() * direction_in_world;

        let mut inner_k = band_rad_m.start;
        while inner_k < band_rad_m.end {
            let width = (MAX_RING_WIDTH_BINS * bin_rad_m).min(MAX_RING_WIDTH_SHARE * inner_k);
            let outer_k = band_rad_m.end.min(inner_k + width);
            let middle_k = 0.5 * (inner_k + outer_k);
            let RingSpectrum { density, spread } = spectrum_at(omega(middle_k));
            let variance_m2 = density * (omega(outer_k) - omega(inner_k));
            self.add_ring(middle_k / bin_rad_m, direction_in_tile, spread, variance_m2);
            inner_k = outer_k;
        }
    }

    /// Spreads a variance round a circle of bins, arc by arc.
    fn add_ring(&mut self, radius_bins: f64, direction: DVec2, spread: impl Fn(f64) -> DVec2, variance_m2: f64) {
        // Any nearer the centre, a share would fall on bin (0, 0), which is not a wave.
        let radius_bins = radius_bins.max(SQRT_2);
        let arcs = (TAU * radius_bins).max(MIN_ARCS) as u32;
        let arc_rad = PI / f64::from(arcs);
        let mut weights: Vec<DVec2> = (0..=arcs).map(|arc| spread(f64::from(arc) * arc_rad)).collect();
        // Both halves of the circle visit its two ends.
        weights[0] *= 0.5;
        weights[arcs as usize] *= 0.5;
        let variance_per_weight_m2 = variance_m2 / weights.iter().sum::<DVec2>().element_sum();

        for (half, step_rad) in [arc_rad, -arc_rad].into_iter().enumerate() {
            let rotation = DVec2::from_angle(step_rad);
            let mut point_bins = direction * radius_bins;
            for weight in &weights {
                self.add_point(point_bins, weight[half] * variance_per_weight_m2);
                point_bins = rotation.rotate(point_bins);
            }
        }
    }

    /// Shares a variance bilinearly among the four bins around a point.
    fn add_point(&mut self, point_bins: DVec2, variance_m2: f64) {
        let side = 2 * self.max_bin as usize + 1;
        let from_first_bin = point_bins + f64::from(self.max_bin);
        let corner = from_first_bin.as_usizevec2();
        let DVec2 { x, y } = from_first_bin - corner.as_dvec2();
        let index = corner.y * side + corner.x;
        self.variances_m2[index] += (1.0 - x) * (1.0 - y) * variance_m2;
        self.variances_m2[index + 1] += x * (1.0 - y) * variance_m2;
        self.variances_m2[index + side] += (1.0 - x) * y * variance_m2;
        self.variances_m2[index + side + 1] += x * y * variance_m2;
    }
}

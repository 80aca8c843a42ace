//! A spectrum as a wave buoy gives it: a density, and perhaps directions, in each band of frequency.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use num_complex::Complex64;

use crate::Result;
use crate::error::{check, check_bearing, require};

/// A measured spectrum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// From 2 to 1,000, from the lowest frequency up. Each reaches halfway to its neighbours.
    pub bands: Vec<Band>,
    /// Whether to add the short waves that a buoy cannot feel. A sea looks bare without them.
    pub has_tail: bool,
}

/// One band of a [`Measured`] spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// Its middle, from 0.005 to 10.
    pub frequency_hz: f64,
    /// From 0 to 10,000.
    pub density_m2_hz: f64,
    /// With `None`, it takes those of the nearest band that has any.
    pub directions: Option<Directions>,
}

/// The first two Fourier terms of a band's spread over bearings, as NDBC reports them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Directions {
    /// The mean bearing that the waves come from, α₁.
    pub from_rad: f64,
    /// How closely they keep to it, from 0 to 1.
    pub r1: f64,
    /// The principal bearing, α₂.
    pub axis_rad: f64,
    /// How closely they keep to that or its opposite, from 0 to 1.
    pub r2: f64,
}

impl Band {
    /// A band with no directions.
    pub fn new(frequency_hz: f64, density_m2_hz: f64) -> Self {
        Self { frequency_hz, density_m2_hz, directions: None }
    }
}

impl Directions {
    /// A bell-shaped spread about one bearing.
    pub fn new(from_rad: f64, r1: f64) -> Self {
        Self { from_rad, r1, axis_rad: from_rad, r2: r1.powi(4) }
    }

    /// The weight of each angle from the mean bearing, by maximum entropy (Lygre and Krogstad 1986). Unlike the plain
    /// Fourier series it is never negative. Rounded data can ask for an impossible spread, and gets the nearest.
    pub(super) fn spread(self) -> impl Fn(f64) -> f64 {
        const SHARPEST: f64 = 0.97;
        let (c1, c2) = (self.r1.min(SHARPEST), Complex64::from_polar(self.r2, 2.0 * (self.axis_rad - self.from_rad)));
        let second = (c2 - c1 * c1) / (1.0 - c1 * c1);
        let second = second * (0.85 / second.norm()).min(1.0);
        let first = c1 - second * c1;
        move |theta| {
            let turn = Complex64::cis(-theta);
            (1.0 - turn * (first + second * turn)).norm_sqr().recip()
        }
    }
}

impl Measured {
    /// These bands, with no tail.
    pub fn new(bands: Vec<Band>) -> Self {
        Self { bands, has_tail: false }
    }

    /// Whether any band has directions.
    pub fn is_directional(&self) -> bool {
        self.bands.iter().any(|band| band.directions.is_some())
    }

    /// The angular frequencies (rad/s) that a band covers.
    pub(super) fn span_rad_s(&self, index: usize) -> Range<f64> {
        let gap_hz = |lower: usize| self.bands[lower + 1].frequency_hz - self.bands[lower].frequency_hz;
        let (below_hz, above_hz) = (gap_hz(index.max(1) - 1), gap_hz(index.min(self.bands.len() - 2)));
        let middle_hz = self.bands[index].frequency_hz;
        TAU * (middle_hz - 0.5 * below_hz).max(0.1 * middle_hz)..TAU * (middle_hz + 0.5 * above_hz)
    }

    pub(super) fn directions(&self, index: usize) -> Option<Directions> {
        let known = self.bands.iter().enumerate().filter_map(|(other, band)| Some((other, band.directions?)));
        known.min_by_key(|it| it.0.abs_diff(index)).map(|it| it.1)
    }

    /// The bands that the local wind keeps up: from 0.2 to 0.4 Hz, or else the last.
    fn wind_bands(&self) -> &[Band] {
        let [first, end] = [0.2, 0.4].map(|hz| self.bands.partition_point(|band| band.frequency_hz <= hz));
        if first < end { &self.bands[first..end] } else { &self.bands[self.bands.len() - 1..] }
    }

    /// The mean of S(ω)·ω⁴ over those bands, where it is level.
    fn equilibrium(&self) -> f64 {
        let levels = self.wind_bands().iter().map(|it| it.density_m2_hz / TAU * (TAU * it.frequency_hz).powi(4));
        levels.sum::<f64>() / self.wind_bands().len() as f64
    }

    /// That level is 0.12·g times the friction velocity (Thomson et al. 2013), which is about a 26th of the wind.
    pub(super) fn wind_m_s(&self, gravity_m_s2: f64) -> f64 {
        (26.0 * self.equilibrium() / (0.12 * gravity_m_s2)).min(40.0)
    }

    /// The way that those bands travel, if they say.
    pub(super) fn downwind(&self) -> Option<DVec2> {
        let known = self.wind_bands().iter().filter_map(|band| band.directions);
        let mean = known.map(|it| DVec2::from_angle(it.from_rad) * it.r1).sum::<DVec2>().try_normalize();
        mean.or_else(|| Some(DVec2::from_angle(self.directions(self.bands.len())?.from_rad))).map(|from| -from)
    }

    /// The density (m²·s/rad) past the last band: ω⁻⁴, until it meets Phillips' saturated ω⁻⁵.
    pub(super) fn tail(&self, gravity_m_s2: f64) -> impl Fn(f64) -> f64 {
        let level = self.equilibrium();
        move |omega| level.min(0.0081 * gravity_m_s2 * gravity_m_s2 / omega) / omega.powi(4)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("a measured spectrum's number of bands", self.bands.len() as f64, 2.0..=1000.0)?;
        for band in &self.bands {
            check("a band's frequency (Hz)", band.frequency_hz, 0.005..=10.0)?;
            check("a band's density (m²/Hz)", band.density_m2_hz, 0.0..=1e4)?;
            for (bearing_rad, r) in band.directions.iter().flat_map(|it| [(it.from_rad, it.r1), (it.axis_rad, it.r2)]) {
                check_bearing("a band's bearing (degrees)", bearing_rad)?;
                check("a band's r1 or r2", r, 0.0..=1.0)?;
            }
        }
        let rises = self.bands.is_sorted_by(|a, b| a.frequency_hz < b.frequency_hz);
        require(rises, "a measured spectrum's frequencies must rise from band to band; sort them")
    }
}

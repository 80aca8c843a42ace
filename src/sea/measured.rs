//! A spectrum as a wave buoy reports it: a density, and perhaps directions, in each band of frequency.
//!
//! A buoy gives only the first two Fourier terms of each band's directional spread. The maximum entropy method (Lygre
//! and Krogstad 1986) turns them into a whole distribution. The wind speed is inferred from the level of the spectrum's
//! equilibrium range (Thomson et al. 2013).

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use num_complex::Complex64;

use super::spectrum::PHILLIPS_CONSTANT;
use crate::Result;
use crate::error::{check, check_bearing, require};

/// The equilibrium range, in which the local wind keeps the waves up and S(ω)·ω⁴ is level.
const EQUILIBRIUM_RANGE_HZ: Range<f64> = 0.2..0.4;
/// That level, in units of gravity times the wind's friction velocity.
const EQUILIBRIUM_LEVEL: f64 = 0.12;
/// The wind 10 m up is about this many times its friction velocity.
const WIND_OVER_FRICTION_VELOCITY: f64 = 26.0;
const MAX_INFERRED_WIND_M_S: f64 = 40.0;

/// A measured wave spectrum, such as a buoy's.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "buoy spectrum")]
pub struct Measured {
    /// From 2 to 1,000 bands, from the lowest frequency up. Each reaches halfway to its neighbours.
    pub bands: Vec<Band>,
    /// Whether to add the short waves that a buoy cannot feel. A sea looks bare without them.
    pub has_tail: bool,
}

/// One frequency band of a [`Measured`] spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Band {
    /// The band's centre frequency, from 0.005 to 10.
    pub frequency_hz: f64,
    /// The spectral density, from 0 to 10,000.
    pub density_m2_hz: f64,
    /// The directional spread. With `None`, the band takes that of the nearest band that has one.
    pub directions: Option<Directions>,
}

/// The first two Fourier terms of a band's directional spread, as NDBC reports them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "directional moments")]
pub struct Directions {
    /// The mean bearing that the waves come from, α₁.
    pub from_rad: f64,
    /// How closely the waves keep to the mean bearing, from 0 to 1.
    pub r1: f64,
    /// The principal bearing, α₂.
    pub axis_rad: f64,
    /// How closely the waves keep to the principal bearing or its opposite, from 0 to 1.
    pub r2: f64,
}

impl Band {
    /// Makes a band with no directions.
    pub fn new(frequency_hz: f64, density_m2_hz: f64) -> Self {
        Self { frequency_hz, density_m2_hz, directions: None }
    }

    fn check(&self) -> Result<()> {
        check("a band's frequency (Hz)", self.frequency_hz, 0.005..=10.0)?;
        check("a band's density (m²/Hz)", self.density_m2_hz, 0.0..=1e4)?;
        let Some(Directions { from_rad, r1, axis_rad, r2 }) = self.directions else { return Ok(()) };
        for (bearing_rad, r) in [(from_rad, r1), (axis_rad, r2)] {
            check_bearing("a band's bearing (degrees)", bearing_rad)?;
            check("a band's r1 or r2", r, 0.0..=1.0)?;
        }
        Ok(())
    }
}

impl Directions {
    /// Makes a bell-shaped spread about one bearing.
    pub fn new(from_rad: f64, r1: f64) -> Self {
        Self { from_rad, r1, axis_rad: from_rad, r2: r1.powi(4) }
    }

    /// The weight of each angle (rad) from the mean bearing, by the maximum entropy method. Unlike the plain Fourier
    /// series, it is never negative.
    pub(super) fn spread(self) -> impl Fn(f64) -> f64 {
        // Rounded data can ask for an impossible spread. These tuned limits give it the nearest possible one.
        const MAX_R1: f64 = 0.97;
        const MAX_PHI2: f64 = 0.85;
        // The names are Lygre and Krogstad's. Angles are measured from the mean bearing, which makes c1 real.
        let c1 = self.r1.min(MAX_R1);
        let c2 = Complex64::from_polar(self.r2, 2.0 * (self.axis_rad - self.from_rad));
        let phi2 = (c2 - c1 * c1) / (1.0 - c1 * c1);
        let phi2 = phi2 * (MAX_PHI2 / phi2.norm()).min(1.0);
        let phi1 = c1 - phi2 * c1;
        move |theta| {
            let rotation = Complex64::cis(-theta);
            (1.0 - rotation * (phi1 + phi2 * rotation)).norm_sqr().recip()
        }
    }
}

impl Measured {
    /// Makes a spectrum of these bands, with no tail.
    pub fn new(bands: Vec<Band>) -> Self {
        Self { bands, has_tail: false }
    }

    /// Whether any band has directions.
    pub fn is_directional(&self) -> bool {
        self.bands.iter().any(|band| band.directions.is_some())
    }

    /// The angular frequencies (rad/s) that a band covers.
    pub(super) fn span_rad_s(&self, index: usize) -> Range<f64> {
        /// A band starts no lower than this share of its centre, so that it never reaches zero frequency.
        const MIN_START_SHARE: f64 = 0.1;
        let gap_above_hz = |lower: usize| self.bands[lower + 1].frequency_hz - self.bands[lower].frequency_hz;
        // The first and the last band have one neighbour, and use its gap on both sides.
        let below_hz = gap_above_hz(index.saturating_sub(1));
        let above_hz = gap_above_hz(index.min(self.bands.len() - 2));
        let centre_hz = self.bands[index].frequency_hz;
        let start_hz = (centre_hz - 0.5 * below_hz).max(MIN_START_SHARE * centre_hz);
        let end_hz = centre_hz + 0.5 * above_hz;
        TAU * start_hz..TAU * end_hz
    }

    /// The directions of the band nearest to `index` that has any.
    pub(super) fn nearest_directions(&self, index: usize) -> Option<Directions> {
        let directional = self.bands.iter().enumerate().filter(|(_, band)| band.directions.is_some());
        let (_, nearest) = directional.min_by_key(|(other, _)| other.abs_diff(index))?;
        nearest.directions
    }

    /// The angular frequency (rad/s) of the band with the greatest density.
    pub(super) fn peak_rad_s(&self) -> f64 {
        let peak = self.bands.iter().max_by(|a, b| a.density_m2_hz.total_cmp(&b.density_m2_hz));
        TAU * peak.map_or(1.0, |band| band.frequency_hz)
    }

    /// The bands in the equilibrium range, or the last band if there are none.
    fn equilibrium_bands(&self) -> &[Band] {
        let bands_up_to = |frequency_hz| self.bands.partition_point(|band| band.frequency_hz <= frequency_hz);
        let in_range = &self.bands[bands_up_to(EQUILIBRIUM_RANGE_HZ.start)..bands_up_to(EQUILIBRIUM_RANGE_HZ.end)];
        if in_range.is_empty() { &self.bands[self.bands.len() - 1..] } else { in_range }
    }

    /// The mean of S(ω)·ω⁴ over the equilibrium range.
    fn equilibrium_level(&self) -> f64 {
        let bands = self.equilibrium_bands();
        let levels = bands.iter().map(|band| band.density_m2_hz / TAU * (TAU * band.frequency_hz).powi(4));
        levels.sum::<f64>() / bands.len() as f64
    }

    /// The wind speed (m/s) that keeps the equilibrium range at its measured level.
    pub(super) fn wind_m_s(&self, gravity_m_s2: f64) -> f64 {
        let wind_m_s = WIND_OVER_FRICTION_VELOCITY * self.equilibrium_level() / (EQUILIBRIUM_LEVEL * gravity_m_s2);
        wind_m_s.min(MAX_INFERRED_WIND_M_S)
    }

    /// The unit vector (x, z) along which the waves of the equilibrium range travel, or else the shortest waves whose
    /// direction is known.
    pub(super) fn downwind(&self) -> Option<DVec2> {
        let known = self.equilibrium_bands().iter().filter_map(|band| band.directions);
        let sum: DVec2 = known.map(|directions| DVec2::from_angle(directions.from_rad) * directions.r1).sum();
        let upwind = match sum.try_normalize() {
            Some(mean) => mean,
            None => DVec2::from_angle(self.nearest_directions(self.bands.len())?.from_rad),
        };
        Some(-upwind)
    }

    /// The density (m²·s/rad) at angular frequencies past the last band. It falls as ω⁻⁴ until it meets Phillips'
    /// saturation range, which falls as ω⁻⁵.
    pub(super) fn tail(&self, gravity_m_s2: f64) -> impl Fn(f64) -> f64 {
        let level = self.equilibrium_level();
        move |omega| level.min(PHILLIPS_CONSTANT * gravity_m_s2 * gravity_m_s2 / omega) / omega.powi(4)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("a measured spectrum's number of bands", self.bands.len() as f64, 2.0..=1000.0)?;
        for band in &self.bands {
            band.check()?;
        }
        let is_rising = self.bands.is_sorted_by(|a, b| a.frequency_hz < b.frequency_hz);
        require(is_rising, "a measured spectrum's frequencies must rise from band to band; sort them")
    }
}

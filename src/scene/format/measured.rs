//! A scene file's `[sea.measured]` table, which holds a spectrum that a wave buoy recorded.

use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::{Band, Directions, Error, ErrorKind, Measured, Result};

/// A [`Measured`] spectrum as a file gives it.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MeasuredTable {
    /// Whether to add the short waves that a buoy cannot feel.
    #[serde(default)]
    tail: bool,
    /// Each band is `[frequency, density]`, in Hz and m²/Hz. A directional band goes on with `alpha1, r1, alpha2, r2`,
    /// which are NDBC's names for its mean and principal directions and for how closely the waves keep to each.
    bands: Vec<Vec<f64>>,
}

impl MeasuredTable {
    pub fn to_measured(&self) -> Result<Measured> {
        let bands = self.bands.iter().map(|numbers| band_from_numbers(numbers)).collect::<Result<_>>()?;
        Ok(Measured { bands, has_tail: self.tail })
    }
}

impl From<&Measured> for MeasuredTable {
    fn from(measured: &Measured) -> Self {
        Self { tail: measured.has_tail, bands: measured.bands.iter().map(numbers_from_band).collect() }
    }
}

fn band_from_numbers(numbers: &[f64]) -> Result<Band> {
    match *numbers {
        [frequency_hz, density_m2_hz] => Ok(Band::new(frequency_hz, density_m2_hz)),
        [frequency_hz, density_m2_hz, alpha1_deg, r1, alpha2_deg, r2] => {
            let directions =
                Directions { from_rad: alpha1_deg.to_radians(), r1, axis_rad: alpha2_deg.to_radians(), r2 };
            Ok(Band { frequency_hz, density_m2_hz, directions: Some(directions) })
        }
        _ => {
            Err(Error::new(ErrorKind::Malformed, "a band is [frequency, density], or those and alpha1, r1, alpha2, r2"))
        }
    }
}

fn numbers_from_band(band: &Band) -> Vec<f64> {
    let mut numbers = vec![band.frequency_hz, band.density_m2_hz];
    if let Some(Directions { from_rad, r1, axis_rad, r2 }) = band.directions {
        numbers.extend([rounded_degrees(from_rad), r1, rounded_degrees(axis_rad), r2]);
    }
    numbers
}

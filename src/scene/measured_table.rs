//! A scene file's `[sea.measured]` table.

use serde::{Deserialize, Serialize};

use super::tables::degrees;
use crate::{Band, Directions, Error, Measured, Result};

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MeasuredTable {
    #[serde(default)]
    tail: bool,
    bands: Vec<Vec<f64>>,
}

impl MeasuredTable {
    pub fn to_measured(&self) -> Result<Measured> {
        let band = |numbers: &Vec<f64>| match numbers[..] {
            [frequency_hz, density] => Ok(Band::new(frequency_hz, density)),
            [frequency_hz, density_m2_hz, alpha1, r1, alpha2, r2] => {
                let directions = Directions { from_rad: alpha1.to_radians(), r1, axis_rad: alpha2.to_radians(), r2 };
                Ok(Band { frequency_hz, density_m2_hz, directions: Some(directions) })
            }
            _ => Err(Error::Invalid("a band is [frequency, density], or those and alpha1, r1, alpha2, r2".to_owned())),
        };
        Ok(Measured { bands: self.bands.iter().map(band).collect::<Result<_>>()?, has_tail: self.tail })
    }
}

impl From<&Measured> for MeasuredTable {
    fn from(measured: &Measured) -> Self {
        let numbers = |band: &Band| {
            let directions =
                band.directions.iter().flat_map(|it| [degrees(it.from_rad), it.r1, degrees(it.axis_rad), it.r2]);
            [band.frequency_hz, band.density_m2_hz].into_iter().chain(directions).collect()
        };
        Self { tail: measured.has_tail, bands: measured.bands.iter().map(numbers).collect() }
    }
}

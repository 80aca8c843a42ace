//! The distribution of a measurement, in bins 1% apart, so that an hour takes no more memory than a minute.

use std::collections::BTreeMap;

use crate::Result;
use crate::error::require;

const BINS_PER_E_FOLD: f64 = 100.0;
/// Smaller values, and zero, share a bin.
const SMALLEST: f64 = 1e-9;

/// With no samples it has no figures.
#[derive(Default)]
pub(super) struct Histogram {
    bins: BTreeMap<i32, u64>,
    count: u64,
    sum: f64,
    greatest: f64,
}

impl Histogram {
    /// A NaN would pass unseen through every comparison, and so is an error.
    pub fn add(&mut self, value: f64) -> Result<()> {
        require(value.is_finite(), "the soak measured a NaN or an infinity; report this with its flags")?;
        let bin = (value.max(SMALLEST).ln() * BINS_PER_E_FOLD).ceil() as i32;
        *self.bins.entry(bin).or_default() += 1;
        self.count += 1;
        self.sum += value;
        self.greatest = self.greatest.max(value);
        Ok(())
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    pub fn max(&self) -> Option<f64> {
        (self.count > 0).then_some(self.greatest)
    }

    /// The value that this share of the samples does not exceed, rounded up to its bin.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let mut passed = 0;
        for (&bin, &count) in &self.bins {
            passed += count;
            if passed as f64 >= share * self.count as f64 {
                return Some((f64::from(bin) / BINS_PER_E_FOLD).exp().min(self.greatest));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_samples_give_no_figure_a_nan_is_an_error_and_one_outlier_is_the_maximum() {
        let mut histogram = Histogram::default();
        assert!(histogram.add(f64::NAN).is_err());
        assert_eq!([histogram.mean(), histogram.max(), histogram.quantile(0.99)], [None; 3]);
        for _ in 0..999 {
            histogram.add(1.0).unwrap();
        }
        histogram.add(500.0).unwrap();
        assert_eq!([histogram.quantile(0.99), histogram.max()], [Some(1.0), Some(500.0)]);
    }
}

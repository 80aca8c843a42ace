//! Times the GPU's ocean, and compares its heights with the CPU's.

use anyhow::Result;
use deepswell::glam::DVec2;
use deepswell::gpu::{Gpu, Ocean, OceanSettings};
use deepswell::{ExactWater, Sea};

use super::sampling::{Plan, Times};
use super::timing;
use crate::sample;

const TIME_S: f64 = 10.0;
const FRAME_S: f64 = 1.0 / 60.0;
const CHECKED_POINTS: usize = 200;
const CHECKED_SPAN_M: f64 = 2000.0;

/// How much of an update is timed.
#[derive(Clone, Copy)]
pub enum Part {
    /// `Ocean::update_waves`: evolving the spectrum, the FFTs, and the top level of three maps.
    Waves,
    /// `Ocean::update`, which adds the foam and every mip level.
    Whole,
}

pub fn new_ocean(gpu: &Gpu, sea: &Sea, settings: OceanSettings) -> Result<Ocean> {
    Ok(Ocean::new(&gpu.device, &gpu.queue, sea, settings)?)
}

pub fn time(gpu: &Gpu, plan: Plan, ocean: &mut Ocean, part: Part) -> Result<Times> {
    timing::passes(gpu, plan, |encoder| {
        let time_s = ocean.time_s() + FRAME_S;
        match part {
            Part::Waves => ocean.update_waves(encoder, time_s)?,
            Part::Whole => ocean.update(encoder, time_s, DVec2::ZERO)?,
        }
        Ok(())
    })
}

/// The direct sum's heights at scattered points.
pub struct Reference {
    positions_m: Vec<DVec2>,
    heights_m: Vec<f64>,
}

/// How far the GPU's heights are from a [`Reference`].
pub struct HeightError {
    pub rms_m: f64,
    pub max_m: f64,
    /// The RMS error over the RMS height.
    pub relative: f64,
}

impl Reference {
    pub fn new(sea: &Sea) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(1);
        let positions_m: Vec<DVec2> =
            (0..CHECKED_POINTS).map(|_| DVec2::new(random.f64(), random.f64()) * CHECKED_SPAN_M).collect();
        let exact = ExactWater::new(sea, TIME_S)?;
        let heights_m = positions_m.iter().map(|&position_m| exact.height_m(position_m)).collect();
        Ok(Self { positions_m, heights_m })
    }

    pub fn error_of(&self, gpu: &Gpu, ocean: &mut Ocean) -> Result<HeightError> {
        let answers = sample::read_back(gpu, ocean, &mut sample::new_readback(gpu)?, TIME_S, &self.positions_m)?;
        let differences = answers.iter().zip(&self.heights_m);
        let errors_m: Vec<f64> = differences.map(|(answer, height_m)| (answer.height_m - height_m).abs()).collect();
        let rms_m = rms(&errors_m);
        // A flat sea has no height at all.
        let relative = rms_m / rms(&self.heights_m).max(f64::MIN_POSITIVE);
        Ok(HeightError { rms_m, max_m: errors_m.into_iter().fold(0.0, f64::max), relative })
    }
}

fn rms(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

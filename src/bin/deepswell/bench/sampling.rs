//! The timing method of every benchmark: warm up, take many samples, and report their median.
//!
//! One sample repeats the work until it is long enough to time. Workloads that are to be compared take their samples in
//! turn, so that a busy spell of the machine slows them all alike and their ratios stay true.
//!
//! The `cargo bench` harness in `benches/harness` compiles this file too, so it uses only the standard library.

use std::time::{Duration, Instant};

/// The untimed runs that warm a workload up, each of which improves the estimate of how many repeats fill a sample.
const WARM_UP_RUNS: usize = 3;
/// The fewest samples that have a meaningful median.
const MIN_SAMPLES: usize = 3;

/// How thoroughly to sample.
#[derive(Clone, Copy)]
pub struct Plan {
    /// How long one sample should last.
    pub sample_duration: Duration,
    /// How many samples to take of a workload that stays within its time budget.
    pub max_samples: usize,
    /// A slow workload stops after this long, once it has [`MIN_SAMPLES`].
    pub time_budget: Duration,
    /// The limit on the repeats in one sample, which bounds the size of a GPU workload's submission.
    pub max_repeats: u32,
}

impl Plan {
    pub const fn new(sample_duration: Duration, max_samples: usize) -> Self {
        Self { sample_duration, max_samples, time_budget: Duration::from_secs(4), max_repeats: 1000 }
    }
}

/// The statistics of the time that one repeat of a workload takes.
#[derive(Clone, Copy)]
pub struct Times {
    pub median_ms: f64,
    /// The 95th percentile.
    pub p95_ms: f64,
    /// How many samples the figures come from.
    pub samples: usize,
}

/// Times each workload, and gives the results in the same order.
///
/// A workload does its work the given number of times, and says how long that took. It reads the clock itself, so that
/// it can leave out its preparation.
pub fn measure<E>(plan: Plan, workloads: &mut [impl FnMut(u32) -> Result<Duration, E>]) -> Result<Vec<Times>, E> {
    let mut all_series = Vec::new();
    for workload in workloads.iter_mut() {
        all_series.push(Series::warm_up(plan, workload)?);
    }
    for _ in 0..plan.max_samples {
        for (series, workload) in all_series.iter_mut().zip(workloads.iter_mut()) {
            if !series.is_out_of_time(plan) {
                series.take_sample(workload)?;
            }
        }
    }
    Ok(all_series.into_iter().map(Series::into_times).collect())
}

/// The samples of one workload so far.
struct Series {
    repeats_per_sample: u32,
    samples_ms: Vec<f64>,
    time_spent: Duration,
}

impl Series {
    fn warm_up<E>(plan: Plan, workload: &mut impl FnMut(u32) -> Result<Duration, E>) -> Result<Self, E> {
        let mut repeats = 1;
        for run in 0..WARM_UP_RUNS {
            let taken = workload(repeats)?;
            let repeats_to_fill_a_sample = f64::from(repeats) * plan.sample_duration.div_duration_f64(taken);
            repeats = repeats_to_fill_a_sample.clamp(1.0, plan.max_repeats.into()) as u32;
            // The first run may have compiled shaders, so its time does not say that the workload is slow.
            if run > 0 && taken > plan.time_budget {
                break;
            }
        }
        Ok(Self { repeats_per_sample: repeats, samples_ms: Vec::new(), time_spent: Duration::ZERO })
    }

    fn is_out_of_time(&self, plan: Plan) -> bool {
        self.samples_ms.len() >= MIN_SAMPLES && self.time_spent >= plan.time_budget
    }

    fn take_sample<E>(&mut self, workload: &mut impl FnMut(u32) -> Result<Duration, E>) -> Result<(), E> {
        let start = Instant::now();
        let taken = workload(self.repeats_per_sample)?;
        self.time_spent += start.elapsed();
        self.samples_ms.push(taken.as_secs_f64() * 1e3 / f64::from(self.repeats_per_sample));
        Ok(())
    }

    fn into_times(mut self) -> Times {
        self.samples_ms.sort_by(f64::total_cmp);
        let samples = self.samples_ms.len();
        let p95_index = (samples * 95).div_ceil(100) - 1;
        Times { median_ms: self.samples_ms[samples / 2], p95_ms: self.samples_ms[p95_index], samples }
    }
}

//! How a case is timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use deepswell::gpu::Gpu;
use deepswell::wgpu;

pub const METHOD: &str = "wall clock from submit to completion, after warming up; each sample repeats for about 50 ms";
const SAMPLE: Duration = Duration::from_millis(50);
const MOST_SAMPLES: usize = 31;
/// A slow case stops after this long, once it has the fewest samples.
const PATIENCE: Duration = Duration::from_secs(4);
const FEWEST_SAMPLES: usize = 3;

#[derive(Clone, Copy)]
pub struct Times {
    pub median_ms: f64,
    pub p95_ms: f64,
    pub samples: usize,
}

/// Times `run`, which does its work the given number of times and says how long that took.
pub fn measure(mut run: impl FnMut(u32) -> Result<Duration>) -> Result<Times> {
    let mut repeats = 1;
    for _ in 0..3 {
        let taken = run(repeats)?;
        repeats = (f64::from(repeats) * SAMPLE.div_duration_f64(taken)).clamp(1.0, 1000.0) as u32;
        if taken > PATIENCE {
            break;
        }
    }
    let (start, mut times_ms) = (Instant::now(), Vec::new());
    while times_ms.len() < FEWEST_SAMPLES || (times_ms.len() < MOST_SAMPLES && start.elapsed() < PATIENCE) {
        times_ms.push(run(repeats)?.as_secs_f64() * 1e3 / f64::from(repeats));
    }
    times_ms.sort_by(f64::total_cmp);
    let samples = times_ms.len();
    Ok(Times { median_ms: times_ms[samples / 2], p95_ms: times_ms[(samples * 95).div_ceil(100) - 1], samples })
}

/// Times commands on the device. Recording them is not counted.
pub fn on_device(gpu: &Gpu, mut record: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<Times> {
    measure(|repeats| {
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        (0..repeats).try_for_each(|_| record(&mut encoder))?;
        let commands = encoder.finish();
        let start = Instant::now();
        gpu.queue.submit([commands]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start.elapsed())
    })
}

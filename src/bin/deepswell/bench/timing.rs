//! Times work on the graphics device, and work on the CPU that is compared with it.

use std::time::{Duration, Instant};

use anyhow::Result;
use deepswell::gpu::Gpu;
use deepswell::wgpu;

use super::sampling::{self, Plan, Times};

/// The method in words, for the heading of a report.
pub const METHOD: &str = "wall clock from submit to completion, after warming up; each sample repeats for about 50 ms";

/// Samples are long, so that the fixed cost of a submission is a small part of each.
const PLAN: Plan = Plan { sample_duration: Duration::from_millis(50), max_samples: 31 };

/// Times the commands that `record` encodes. Recording them is not counted.
pub fn on_device(gpu: &Gpu, mut record: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<Times> {
    measure_one(|repeats| {
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        for _ in 0..repeats {
            record(&mut encoder)?;
        }
        let commands = encoder.finish();

        let start = Instant::now();
        gpu.queue.submit([commands]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start.elapsed())
    })
}

/// Times `work` on the calling thread.
pub fn on_cpu(mut work: impl FnMut()) -> Result<Times> {
    measure_one(|repeats| {
        let start = Instant::now();
        for _ in 0..repeats {
            work();
        }
        Ok(start.elapsed())
    })
}

fn measure_one(workload: impl FnMut(u32) -> Result<Duration>) -> Result<Times> {
    Ok(sampling::measure(PLAN, &mut [workload])?[0])
}

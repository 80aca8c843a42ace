//! Times work on the graphics device, and work on the CPU that is compared with it.

use std::time::{Duration, Instant};

use anyhow::Result;
use deepswell::gpu::Gpu;
use deepswell::wgpu;

use super::sampling::{self, Plan, Times};

/// The method in words, for the heading of a report.
pub const METHOD: &str = "wall clock from submit to completion, after warming up; each sample repeats the work";

/// Samples are long, so that the fixed cost of a submission is a small part of each.
pub const THOROUGH: Plan = Plan::new(Duration::from_millis(50), 31);
/// For a report of a hundred figures in a minute.
pub const QUICK: Plan = Plan { time_budget: Duration::from_millis(100), ..Plan::new(Duration::from_millis(20), 9) };

/// wgpu makes two command buffers for each pass, and Metal loses the device when 4,096 are unfinished. This many
/// repeats leave room for 15 passes in each.
const MAX_REPEATS_OF_PASSES: u32 = 128;

/// Times the passes that `record` encodes. Recording them is not counted.
pub fn passes(gpu: &Gpu, plan: Plan, mut record: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<Times> {
    let plan = Plan { max_repeats: MAX_REPEATS_OF_PASSES, ..plan };
    submissions(gpu, plan, |encoder, repeats| (0..repeats).try_for_each(|_| record(encoder)))
}

/// Times the dispatches that `record` encodes. All their repeats share one pass, so there can be many.
pub fn dispatches(gpu: &Gpu, plan: Plan, record: impl Fn(&mut wgpu::ComputePass)) -> Result<Times> {
    submissions(gpu, plan, |encoder, repeats| {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for _ in 0..repeats {
            record(&mut pass);
        }
        Ok(())
    })
}

fn submissions(
    gpu: &Gpu,
    plan: Plan,
    mut record: impl FnMut(&mut wgpu::CommandEncoder, u32) -> Result<()>,
) -> Result<Times> {
    measure_one(plan, |repeats| {
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        record(&mut encoder, repeats)?;
        let commands = encoder.finish();

        let start = Instant::now();
        gpu.queue.submit([commands]);
        gpu.wait()?;
        Ok(start.elapsed())
    })
}

/// Times `work` on the calling thread.
pub fn on_cpu(plan: Plan, mut work: impl FnMut()) -> Result<Times> {
    measure_one(plan, |repeats| {
        let start = Instant::now();
        for _ in 0..repeats {
            work();
        }
        Ok(start.elapsed())
    })
}

fn measure_one(plan: Plan, workload: impl FnMut(u32) -> Result<Duration>) -> Result<Times> {
    Ok(sampling::measure(plan, &mut [workload])?[0])
}

//! The kernels that `deepswell bench` measures.
//!
//! Each transform is first checked on random input against an `f64` reference. It is then timed on zeros, because
//! repeating an unscaled transform in place would overflow any other input.

use std::fmt;
use std::hint::black_box;

use anyhow::Result;
use clap::ValueEnum;
use deepswell::Sea;
use deepswell::glam::DVec2;
use deepswell::gpu::{Fft, FftKernel, FftSettings, Gpu, Ocean, OceanSettings};
use deepswell::wgpu::{self, util::DeviceExt};
use num_complex::{Complex, Complex32, Complex64};

use super::sampling::Times;
use super::timing;
use crate::flags::OCEAN_SIZES;
use crate::sample;

/// A cascade has eight real fields, and one complex transform carries two of them.
const TRANSFORMS_PER_CASCADE: usize = 4;
/// The transforms that are timed together, which are as many as a sea of four cascades needs.
pub const BATCH: usize = 4 * TRANSFORMS_PER_CASCADE;
/// The limit on the random input, which is one grid of the largest size.
const MAX_CHECKED_CELLS: usize = 2048 * 2048;

// The variants have no doc comments, which clap would add to `--help`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kernel {
    Fused,
    Butterfly,
    Rustfft,
    OceanStep,
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.pad(value.get_name()))
    }
}

/// What was measured of one kernel at one size.
#[derive(Clone, Copy)]
pub struct Measurement {
    /// How many 2D transforms the times are for.
    pub batch: usize,
    pub times: Times,
    pub memory_bytes: u64,
    /// The relative RMS error against the reference.
    pub error: f64,
}

/// Measures a kernel, or gives `None` if it does not run at this size.
pub fn measure(gpu: &Gpu, sea: &Sea, kernel: Kernel, size: u32) -> Result<Option<Measurement>> {
    let measurement = match kernel {
        Kernel::Fused => measure_gpu_fft(gpu, FftSettings::new(size))?,
        Kernel::Butterfly => measure_gpu_fft(gpu, FftSettings::new(size).with_kernel(FftKernel::Butterfly))?,
        Kernel::Rustfft => measure_cpu_fft(size as usize)?,
        Kernel::OceanStep if OCEAN_SIZES.contains(&size) => measure_ocean_step(gpu, sea, size)?,
        Kernel::OceanStep => return Ok(None),
    };
    Ok(Some(measurement))
}

fn measure_gpu_fft(gpu: &Gpu, settings: FftSettings) -> Result<Measurement> {
    let fft = Fft::new(&gpu.device, settings)?;
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let error = error_on_noise(settings.size as usize, |cells| {
        let contents = bytemuck::cast_slice(cells);
        let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
        gpu.run(|encoder| fft.bind(&buffer).map(|batch| batch.record(encoder)))??;
        Ok(bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffer)?))
    })?;

    // The largest batches do not fit in one buffer, so they are split into equal parts.
    let batch_bytes = BATCH as u64 * settings.grid_bytes();
    let part_bytes = batch_bytes.min(1 << gpu.device.limits().max_buffer_size.ilog2());
    let descriptor = wgpu::BufferDescriptor { label: None, size: part_bytes, usage, mapped_at_creation: false };
    let mut parts = Vec::new();
    for _ in 0..batch_bytes / part_bytes {
        parts.push(fft.bind(&gpu.device.create_buffer(&descriptor))?);
    }

    let times = timing::on_device(gpu, |encoder| {
        for part in &parts {
            part.record(encoder);
        }
        Ok(())
    })?;
    let working_bytes: u64 = parts.iter().map(|part| part.working_bytes()).sum();
    Ok(Measurement { batch: BATCH, times, memory_bytes: batch_bytes + working_bytes, error })
}

fn measure_cpu_fft(size: usize) -> Result<Measurement> {
    let mut transform = cpu_inverse_fft(size);
    let error = error_on_noise(size, |cells| {
        let mut cells = cells.to_vec();
        transform(&mut cells);
        Ok(cells)
    })?;

    let mut cells = vec![Complex32::ZERO; BATCH * size * size];
    let times = timing::on_cpu(|| transform(black_box(&mut cells)))?;
    // The transpose needs one grid besides the batch.
    let memory_bytes = ((BATCH + 1) * size * size * size_of::<Complex32>()) as u64;
    Ok(Measurement { batch: BATCH, times, memory_bytes, error })
}

/// Times an update of the ocean's waves, and checks its heights against the direct sum.
fn measure_ocean_step(gpu: &Gpu, sea: &Sea, size: u32) -> Result<Measurement> {
    const TIME_S: f64 = 10.0;
    const CHECKED_POINTS: usize = 200;
    const CHECKED_SPAN_M: f64 = 2000.0;

    let mut random = fastrand::Rng::with_seed(1);
    let positions_m: Vec<DVec2> =
        (0..CHECKED_POINTS).map(|_| DVec2::new(random.f64(), random.f64()) * CHECKED_SPAN_M).collect();
    let heights_by = |mut evaluator: sample::Evaluator| -> Result<Vec<Complex64>> {
        Ok(evaluator(TIME_S, &positions_m)?.iter().map(|answer| answer.height_m.into()).collect())
    };
    let found = heights_by(sample::gpu(gpu.clone(), sea, Some(size))?)?;
    let expected = heights_by(sample::exact(sea))?;
    let error = relative_rms_error(found, &expected);

    let mut ocean = Ocean::new(&gpu.device, &gpu.queue, sea, OceanSettings::default().with_size(size))?;
    let times = timing::on_device(gpu, |encoder| Ok(ocean.update_waves(encoder, TIME_S)?))?;
    let batch = TRANSFORMS_PER_CASCADE * sea.cascades().len();
    Ok(Measurement { batch, times, memory_bytes: ocean.memory_bytes(), error })
}

/// Makes an in-place inverse 2D FFT of any number of grids, by the row-column method.
fn cpu_inverse_fft<T: rustfft::FftNum + Default>(size: usize) -> impl FnMut(&mut [Complex<T>]) {
    let fft = rustfft::FftPlanner::new().plan_fft_inverse(size);
    let mut transposed = vec![Complex::default(); size * size];
    let mut scratch = vec![Complex::default(); fft.get_inplace_scratch_len()];
    move |cells| {
        for grid in cells.chunks_exact_mut(size * size) {
            fft.process_with_scratch(grid, &mut scratch);
            transpose::transpose(grid, &mut transposed, size, size);
            fft.process_with_scratch(&mut transposed, &mut scratch);
            transpose::transpose(&transposed, grid, size, size);
        }
    }
}

/// The relative RMS error of an `f32` transform on white noise, against the `f64` transform of the same input.
fn error_on_noise(size: usize, transform: impl FnOnce(&[Complex32]) -> Result<Vec<Complex32>>) -> Result<f64> {
    let widen = |cell: &Complex32| Complex64::new(cell.re.into(), cell.im.into());
    let mut random = fastrand::Rng::with_seed(1);
    let cell_count = (BATCH * size * size).min(MAX_CHECKED_CELLS);
    let noise: Vec<Complex32> =
        (0..cell_count).map(|_| Complex32::new(random.f32() - 0.5, random.f32() - 0.5)).collect();

    let mut expected: Vec<Complex64> = noise.iter().map(widen).collect();
    cpu_inverse_fft(size)(&mut expected);
    let found = transform(&noise)?;
    Ok(relative_rms_error(found.iter().map(widen), &expected))
}

fn relative_rms_error(found: impl IntoIterator<Item = Complex64>, expected: &[Complex64]) -> f64 {
    let mut squared_error = 0.0;
    let mut squared_signal = 0.0;
    for (found, expected) in found.into_iter().zip(expected) {
        squared_error += (found - expected).norm_sqr();
        squared_signal += expected.norm_sqr();
    }
    // A flat sea has no signal at all.
    (squared_error / f64::max(squared_signal, f64::MIN_POSITIVE)).sqrt()
}

//! Times bare FFTs, on the GPU and on the CPU.
//!
//! Each transform is first checked on random input against an `f64` reference. It is then timed on zeros, because
//! repeating an unscaled transform in place would overflow any other input.

use std::hint::black_box;

use anyhow::Result;
use deepswell::gpu::{Fft, FftSettings, Gpu};
use deepswell::wgpu;
use num_complex::{Complex, Complex32, Complex64};

use super::sampling::{Plan, Times};
use super::timing;

/// A cascade has eight real fields, and one complex transform carries two of them.
pub const TRANSFORMS_PER_CASCADE: usize = 4;
/// The transforms that are timed together, which are as many as a sea of four cascades needs.
pub const BATCH: usize = 4 * TRANSFORMS_PER_CASCADE;
/// The limit on the random input, which is one grid of the largest size.
const MAX_CHECKED_CELLS: usize = 2048 * 2048;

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

/// Measures a batch of transforms, whose number is a power of two.
pub fn on_gpu(gpu: &Gpu, plan: Plan, settings: FftSettings, batch: usize) -> Result<Measurement> {
    use wgpu::BufferUsages as Usages;
    let fft = Fft::new(&gpu.device, settings)?;
    let new_buffer = |size| {
        let usage = Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    };
    let error = error_on_noise(settings.size as usize, batch, |cells| {
        let buffer = new_buffer(size_of_val(cells) as u64);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(cells));
        let bound = fft.bind(&buffer)?;
        gpu.run(|encoder| bound.record(encoder))?;
        Ok(bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffer)?))
    })?;

    // The largest batches do not fit in one buffer, so they are split into equal parts.
    let batch_bytes = batch as u64 * settings.grid_bytes();
    let part_bytes = batch_bytes.min(1 << gpu.device.limits().max_buffer_size.ilog2());
    let mut parts = Vec::new();
    for _ in 0..batch_bytes / part_bytes {
        parts.push(fft.bind(&new_buffer(part_bytes))?);
    }

    let times = timing::dispatches(gpu, plan, |pass| {
        for part in &parts {
            part.record_in_pass(pass);
        }
    })?;
    let working_bytes: u64 = parts.iter().map(|part| part.working_bytes()).sum();
    Ok(Measurement { batch, times, memory_bytes: batch_bytes + working_bytes, error })
}

/// Measures a batch of rustfft's transforms on one core.
pub fn on_cpu(plan: Plan, size: usize) -> Result<Measurement> {
    let mut transform = cpu_inverse_fft(size);
    let error = error_on_noise(size, BATCH, |cells| {
        let mut cells = cells.to_vec();
        transform(&mut cells);
        Ok(cells)
    })?;

    let mut cells = vec![Complex32::ZERO; BATCH * size * size];
    let times = timing::on_cpu(plan, || transform(black_box(&mut cells)))?;
    // The transpose needs one grid besides the batch.
    let memory_bytes = ((BATCH + 1) * size * size * size_of::<Complex32>()) as u64;
    Ok(Measurement { batch: BATCH, times, memory_bytes, error })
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
fn error_on_noise(
    size: usize,
    batch: usize,
    transform: impl FnOnce(&[Complex32]) -> Result<Vec<Complex32>>,
) -> Result<f64> {
    let widen = |cell: &Complex32| Complex64::new(cell.re.into(), cell.im.into());
    let mut random = fastrand::Rng::with_seed(1);
    let cell_count = (batch * size * size).min(MAX_CHECKED_CELLS);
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
    f64::sqrt(squared_error / squared_signal)
}

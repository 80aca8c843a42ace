//! What the benchmark measures. Each case is first checked on noise, and then timed on zeros, which repeated unscaled
//! transforms cannot overflow.

use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use deepswell::Sea;
use deepswell::glam::DVec2;
use deepswell::gpu::{Fft, FftKernel, FftSettings, Gpu, Ocean, OceanSettings};
use deepswell::wgpu::{self, util::DeviceExt};
use num_complex::{Complex, Complex32, Complex64};

use super::timing::{self, Times};
use crate::flags::OCEAN_SIZES;
use crate::sample;

/// Four cascades of eight real fields.
pub const BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kernel {
    Fused,
    Butterfly,
    Rustfft,
    OceanStep,
}

impl std::fmt::Display for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub kernel: Kernel,
    pub size: u32,
    pub batch: usize,
    pub times: Times,
    pub bytes: u64,
    pub error: f64,
}

/// `None` for a size that the ocean does not run at.
pub fn measure(gpu: &Gpu, sea: &Sea, kernel: Kernel, size: u32) -> Result<Option<Row>> {
    let (times, bytes, error) = match kernel {
        Kernel::Fused => on_the_gpu(gpu, FftSettings::new(size))?,
        Kernel::Butterfly => on_the_gpu(gpu, FftSettings::new(size).with_kernel(FftKernel::Butterfly))?,
        Kernel::Rustfft => on_the_cpu(size as usize)?,
        Kernel::OceanStep if OCEAN_SIZES.contains(&size) => ocean_step(gpu, sea, size)?,
        Kernel::OceanStep => return Ok(None),
    };
    let batch = if kernel == Kernel::OceanStep { 4 * sea.cascades().len() } else { BATCH };
    Ok(Some(Row { kernel, size, batch, times, bytes, error }))
}

fn on_the_gpu(gpu: &Gpu, settings: FftSettings) -> Result<(Times, u64, f64)> {
    let fft = Fft::new(&gpu.device, settings)?;
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let error = error_on_noise(settings.size as usize, |cells| {
        let contents = bytemuck::cast_slice(cells);
        let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
        gpu.run(|encoder| fft.bind(&buffer).map(|batch| batch.record(encoder)))??;
        Ok(bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffer)?))
    })?;

    // The largest batches are more than one buffer can hold.
    let batch_bytes = BATCH as u64 * settings.grid_bytes();
    let size = batch_bytes.min(1 << gpu.device.limits().max_buffer_size.ilog2());
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let parts = (0..batch_bytes / size)
        .map(|_| fft.bind(&gpu.device.create_buffer(&descriptor)))
        .collect::<Result<Vec<_>, _>>()?;
    let times = timing::on_device(gpu, |encoder| {
        parts.iter().for_each(|part| part.record(encoder));
        Ok(())
    })?;
    Ok((times, batch_bytes + parts.iter().map(|part| part.working_bytes()).sum::<u64>(), error))
}

fn on_the_cpu(size: usize) -> Result<(Times, u64, f64)> {
    let mut transform = cpu_transform(size);
    let error = error_on_noise(size, |cells| {
        let mut cells = cells.to_vec();
        transform(&mut cells);
        Ok(cells)
    })?;
    let mut cells = vec![Complex32::ZERO; BATCH * size * size];
    let times = timing::measure(|repeats| {
        let start = Instant::now();
        (0..repeats).for_each(|_| transform(std::hint::black_box(&mut cells)));
        Ok(start.elapsed())
    })?;
    Ok((times, ((BATCH + 1) * size * size * size_of::<Complex32>()) as u64, error))
}

fn ocean_step(gpu: &Gpu, sea: &Sea, size: u32) -> Result<(Times, u64, f64)> {
    const TIME_S: f64 = 10.0;
    let mut random = fastrand::Rng::with_seed(1);
    let positions_m: Vec<DVec2> = (0..200).map(|_| DVec2::new(random.f64(), random.f64()) * 2000.0).collect();
    let found = sample::gpu(gpu.clone(), sea, Some(size))?(TIME_S, &positions_m)?;
    let expected = sample::exact(sea)(TIME_S, &positions_m)?;
    let error = relative_rms(found.iter().zip(&expected).map(|(a, b)| (a.height_m.into(), b.height_m.into())));

    let mut ocean = Ocean::new(&gpu.device, &gpu.queue, sea, OceanSettings::default().with_size(size))?;
    let times = timing::on_device(gpu, |encoder| Ok(ocean.update_waves(encoder, TIME_S)?))?;
    Ok((times, ocean.memory_bytes(), error))
}

/// Inverse 2D transforms of any number of grids, in place.
fn cpu_transform<T: rustfft::FftNum + Default>(size: usize) -> impl FnMut(&mut [Complex<T>]) {
    let fft = rustfft::FftPlanner::new().plan_fft_inverse(size);
    let mut turned = vec![Complex::default(); size * size];
    let mut scratch = vec![Complex::default(); fft.get_inplace_scratch_len()];
    move |cells| {
        for grid in cells.chunks_exact_mut(size * size) {
            fft.process_with_scratch(grid, &mut scratch);
            transpose::transpose(grid, &mut turned, size, size);
            fft.process_with_scratch(&mut turned, &mut scratch);
            transpose::transpose(&turned, grid, size, size);
        }
    }
}

fn error_on_noise(size: usize, transform: impl FnOnce(&[Complex32]) -> Result<Vec<Complex32>>) -> Result<f64> {
    let widened = |cell: &Complex32| Complex64::new(cell.re.into(), cell.im.into());
    let mut random = fastrand::Rng::with_seed(1);
    let cells = (BATCH * size * size).min(2048 * 2048);
    let noise: Vec<Complex32> = (0..cells).map(|_| Complex32::new(random.f32() - 0.5, random.f32() - 0.5)).collect();
    let mut expected: Vec<Complex64> = noise.iter().map(widened).collect();
    cpu_transform(size)(&mut expected);
    Ok(relative_rms(transform(&noise)?.iter().map(widened).zip(expected)))
}

/// Of (found, expected) pairs.
fn relative_rms(pairs: impl Iterator<Item = (Complex64, Complex64)>) -> f64 {
    let (error, size) =
        pairs.fold((0.0, 0.0), |(error, size), (a, b)| (error + (a - b).norm_sqr(), size + b.norm_sqr()));
    (error / f64::max(size, f64::MIN_POSITIVE)).sqrt()
}

//! Every GPU kernel computes the discrete Fourier transform.

use std::f64::consts::TAU;

use deepswell::gpu::{Fft, FftDirection, FftKernel, FftSettings, Gpu};
use deepswell::wgpu::{self, util::DeviceExt};
use num_complex::{Complex32, Complex64};

use crate::common::{gpu, gpu_with_limits};

const KERNELS: [FftKernel; 3] = [FftKernel::FusedRadix4, FftKernel::FusedRadix16, FftKernel::Butterfly];

fn noise(count: usize) -> Vec<Complex32> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..count).map(|_| Complex32::new(random.f32() - 0.5, random.f32() - 0.5)).collect()
}

fn widened(cell: &Complex32) -> Complex64 {
    Complex64::new(cell.re.into(), cell.im.into())
}

fn on(gpu: &Gpu, settings: FftSettings, cells: &[Complex32]) -> Vec<Complex32> {
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let contents = bytemuck::cast_slice(cells);
    let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let batch = Fft::new(&gpu.device, settings).unwrap().bind(&buffer).unwrap();
    gpu.run(|encoder| batch.record(encoder)).unwrap();
    bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffer).unwrap())
}

fn relative_error(found: &[Complex32], expected: &[Complex64]) -> f64 {
    let error: f64 = found.iter().zip(expected).map(|(found, expected)| (widened(found) - expected).norm_sqr()).sum();
    (error / expected.iter().map(Complex64::norm_sqr).sum::<f64>()).sqrt()
}

#[test]
fn every_size_is_within_a_millionth_of_a_double_precision_transform() {
    for size in (4..=11).map(|power| 1_usize << power) {
        let cells = noise(size * size * if size <= 256 { 3 } else { 1 });
        let fft = rustfft::FftPlanner::new().plan_fft_inverse(size);
        let mut expected: Vec<Complex64> = cells.iter().map(widened).collect();
        for _ in 0..2 {
            fft.process(&mut expected);
            let transposed = |i: usize| expected[i - i % (size * size) + i % size * size + i / size % size];
            expected = (0..expected.len()).map(transposed).collect();
        }
        // Radix 4 takes a thread for every four elements, which at the largest size is more than some adapters have.
        let max_threads = gpu().device.limits().max_compute_invocations_per_workgroup as usize;
        for kernel in KERNELS.into_iter().filter(|&kernel| kernel != FftKernel::FusedRadix4 || size / 4 <= max_threads)
        {
            let error =
                relative_error(&on(gpu(), FftSettings::new(size as u32).with_kernel(kernel), &cells), &expected);
            println!("{kernel:?} {size}: {error:.1e}");
            assert!(error < 1e-6, "{kernel:?} at {size}: {error}");
        }
    }
}

#[test]
fn each_direction_is_its_defining_sum() {
    const SIZE: usize = 32;
    let cells = noise(SIZE * SIZE);
    for (direction, sign) in [(FftDirection::Inverse, 1.0), (FftDirection::Forward, -1.0)] {
        let term = |i: usize, j: usize| {
            let turns = (i % SIZE * (j % SIZE) + i / SIZE * (j / SIZE)) as f64 / SIZE as f64;
            widened(&cells[j]) * Complex64::cis(sign * TAU * turns)
        };
        let expected: Vec<Complex64> = (0..cells.len()).map(|i| (0..cells.len()).map(|j| term(i, j)).sum()).collect();
        for kernel in KERNELS {
            let found = on(gpu(), FftSettings::new(SIZE as u32).with_kernel(kernel).with_direction(direction), &cells);
            assert!(relative_error(&found, &expected) < 1e-6, "{kernel:?}, {direction:?}");
        }
    }
}

#[test]
fn the_forward_transform_undoes_the_inverse() {
    use FftKernel::{FusedRadix4, FusedRadix16};
    for (size, kernel) in [(16, FusedRadix16), (512, FusedRadix16), (1024, FusedRadix16), (128, FusedRadix4)] {
        let (cells, inverse) = (noise(2 * size * size), FftSettings::new(size as u32).with_kernel(kernel));
        let back = on(gpu(), inverse.with_direction(FftDirection::Forward), &on(gpu(), inverse, &cells));
        let expected: Vec<Complex64> = cells.iter().map(|cell| widened(cell) * (size * size) as f64).collect();
        assert!(relative_error(&back, &expected) < 1e-6, "{size}");
    }
}

#[test]
fn a_device_with_the_least_workgroup_memory_gives_the_same_transform() {
    let small = gpu_with_limits(wgpu::Limits::default());
    for (size, kernel) in
        [(1024, FftKernel::FusedRadix4), (1024, FftKernel::FusedRadix16), (2048, FftKernel::FusedRadix16)]
    {
        let (cells, settings) = (noise(size * size), FftSettings::new(size as u32).with_kernel(kernel));
        let expected: Vec<Complex64> = on(gpu(), settings, &cells).iter().map(widened).collect();
        assert!(relative_error(&on(&small, settings, &cells), &expected) < 2e-7, "{size}");
    }
}

#[test]
fn a_batch_larger_than_one_binding_is_split_and_a_grid_larger_is_refused() {
    let small =
        gpu_with_limits(wgpu::Limits { max_storage_buffer_binding_size: 2 * 64 * 64 * 8, ..wgpu::Limits::default() });
    let cells = noise(5 * 64 * 64);
    for settings in KERNELS.map(|kernel| FftSettings::new(64).with_kernel(kernel)) {
        assert_eq!(on(&small, settings, &cells), on(gpu(), settings, &cells));
    }
    let error = Fft::new(&small.device, FftSettings::new(128)).unwrap_err().to_string();
    assert!(error.contains("too large for this adapter"), "{error}");
}

#[test]
fn bad_sizes_and_buffers_are_refused() {
    for size in [0, 8, 100, 4096, u32::MAX] {
        assert!(Fft::new(&gpu().device, FftSettings::new(size)).unwrap_err().to_string().contains("power of two"));
    }
    let fft = Fft::new(&gpu().device, FftSettings::new(16)).unwrap();
    for (size, usage) in
        [(0, wgpu::BufferUsages::STORAGE), (3000, wgpu::BufferUsages::STORAGE), (2048, wgpu::BufferUsages::VERTEX)]
    {
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        assert!(fft.bind(&gpu().device.create_buffer(&descriptor)).is_err());
    }
}

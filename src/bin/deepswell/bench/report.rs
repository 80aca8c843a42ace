//! `deepswell bench --report`: one page about this adapter, to paste into a bug report.
//!
//! It takes about a minute on any adapter. A kernel that the adapter cannot run is noted, and the report goes on. Each
//! line is printed as soon as it is measured, so a driver that crashes still leaves the lines before.

use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use deepswell::Sea;
use deepswell::gpu::{FftKernel, FftSettings, Gpu, OceanSettings};

use super::kernels::name_of;
use super::ocean::{self, HeightError, Part, Reference};
use super::timing::QUICK;
use super::transforms::{self, BATCH};
use crate::flags::{Flags, OCEAN_SIZES};

const SHAPES: [FftKernel; 2] = [FftKernel::FusedRadix4, FftKernel::FusedRadix16];
const KERNELS: [FftKernel; 3] = [SHAPES[0], SHAPES[1], FftKernel::Butterfly];

/// The promise of the manual, and ten times the rounding error of a transform in `f32`.
const MAX_RMS_HEIGHT_ERROR_M: f64 = 0.01;
const MAX_TRANSFORM_ERROR: f64 = 2e-6;
/// Once a whole batch has taken this long, the larger sizes are timed on a single grid.
const MAX_BATCH_MS: f64 = 30.0;

pub fn print(gpu: &Gpu, sea: &Sea, sizes: &[u32], flags: &Flags) -> Result<()> {
    writeln!(
        stdout(),
        "deepswell {} on {} {}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    )?;
    writeln!(stdout(), "{}", super::adapter_lines(gpu, FftKernel::Fused))?;
    print_limits(gpu)?;
    let is_ocean_right = print_oceans(gpu, sea, sizes)?;
    let are_transforms_right = print_transforms(gpu, sizes)?;
    print_frame(gpu, flags)?;
    ensure!(
        is_ocean_right && are_transforms_right,
        "this adapter gives wrong results; update its driver, and report this page"
    );
    writeln!(stdout(), "\nEvery result is within its limit.")?;
    Ok(())
}

fn print_limits(gpu: &Gpu) -> Result<()> {
    let limits = gpu.device.limits();
    writeln!(
        stdout(),
        "Limits:  {} invocations and {} bytes in a workgroup; textures of {}",
        limits.max_compute_invocations_per_workgroup,
        limits.max_compute_workgroup_storage_size,
        limits.max_texture_dimension_2d,
    )?;
    Ok(())
}

/// Returns whether every shape keeps the promise.
fn print_oceans(gpu: &Gpu, sea: &Sea, sizes: &[u32]) -> Result<bool> {
    writeln!(stdout(), "\nThe ocean: the error of its heights against the CPU's direct sum, and its time")?;
    writeln!(stdout(), " size  shape       RMS mm    max mm   ocean-step ms   ocean-update ms")?;
    let reference = Reference::new(sea)?;
    let mut is_right = true;
    for &size in sizes.iter().filter(|size| OCEAN_SIZES.contains(size)) {
        for kernel in SHAPES {
            write!(stdout(), "{size:>5}  {:<9}", name_of(kernel))?;
            match ocean::new_ocean(gpu, sea, OceanSettings::default().with_size(size).with_kernel(kernel)) {
                Ok(mut ocean) => {
                    let HeightError { rms_m, max_m, .. } = reference.error_of(gpu, &mut ocean)?;
                    is_right &= rms_m <= MAX_RMS_HEIGHT_ERROR_M;
                    let step_ms = ocean::time(gpu, QUICK, &mut ocean, Part::Waves)?.median_ms;
                    let update_ms = ocean::time(gpu, QUICK, &mut ocean, Part::Whole)?.median_ms;
                    writeln!(stdout(), "{:>9.2}{:>10.2}{step_ms:>16.4}{update_ms:>18.4}", 1e3 * rms_m, 1e3 * max_m)?;
                }
                Err(error) => writeln!(stdout(), "not run: {error}")?,
            }
        }
    }
    Ok(is_right)
}

/// Returns whether every kernel is as exact as `f32` allows.
fn print_transforms(gpu: &Gpu, sizes: &[u32]) -> Result<bool> {
    writeln!(stdout(), "\nThe FFT: ms for {BATCH} inverse 2D transforms, and the relative RMS error against f64")?;
    writeln!(stdout(), " size{}", KERNELS.map(|kernel| format!("{:>13}     error", name_of(kernel))).concat())?;
    let mut batches = [BATCH; KERNELS.len()];
    let mut notes = Vec::new();
    let mut is_right = true;
    for &size in sizes {
        let mut line = format!("{size:>5}");
        for (kernel, batch) in KERNELS.into_iter().zip(&mut batches) {
            match transforms::on_gpu(gpu, QUICK, FftSettings::new(size).with_kernel(kernel), *batch) {
                Ok(measured) => {
                    is_right &= measured.error <= MAX_TRANSFORM_ERROR;
                    let batch_ms = measured.times.median_ms * (BATCH / *batch) as f64;
                    let mark = if *batch < BATCH { '*' } else { ' ' };
                    line += &format!("{batch_ms:>13.4}{mark}{:>9.1e}", measured.error);
                    if *batch < BATCH {
                        notes
                            .push(format!("* is {BATCH} times the time of one transform, since this adapter is slow."));
                    } else if batch_ms > MAX_BATCH_MS {
                        *batch = 1;
                    }
                }
                Err(error) => {
                    line += &format!("{:>13}{:>10}", "not run", "");
                    notes.push(format!("{} was not run: {error}", name_of(kernel)));
                }
            }
        }
        writeln!(stdout(), "{}", line.trim_end())?;
    }
    notes.sort();
    notes.dedup();
    for note in notes {
        writeln!(stdout(), "{note}")?;
    }
    Ok(is_right)
}

#[cfg(feature = "viewer")]
fn print_frame(gpu: &Gpu, flags: &Flags) -> Result<()> {
    use deepswell::glam::UVec2;
    use deepswell::render::Quality;
    use deepswell::viewer::{DisplaySettings, Screenshot};

    let quality = Quality::for_adapter(&gpu.adapter.get_info());
    let mut display = DisplaySettings::default();
    display.quality = Some(quality);
    if quality == Quality::High {
        display.resolution = UVec2::new(2560, 1440);
    }
    let UVec2 { x: width, y: height } = display.resolution;
    writeln!(stdout(), "\nA frame at {quality:?} quality and {width} × {height}: ms for each pass")?;
    let mut screenshot = Screenshot::draw(gpu, flags.scene()?, crate::view::DEFAULT_SCREENSHOT_TIME_S, &display)?;
    for name in Screenshot::pass_names() {
        let times = super::timing::passes(gpu, QUICK, |encoder| Ok(screenshot.record_pass(&name, encoder)?))?;
        writeln!(stdout(), "  {name:<13}{:>11.4}", times.median_ms)?;
    }
    Ok(())
}

#[cfg(not(feature = "viewer"))]
fn print_frame(_: &Gpu, _: &Flags) -> Result<()> {
    Ok(writeln!(stdout(), "\nThis build has no renderer, so no frame was timed.")?)
}

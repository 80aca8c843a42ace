//! The kernels that `deepswell bench` can be asked for, and the shapes of the fused one.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use deepswell::Sea;
use deepswell::gpu::{FftKernel, FftSettings, Gpu, OceanSettings};

use super::ocean::{self, Part, Reference};
use super::timing::THOROUGH;
use super::transforms::{self, BATCH, Measurement, TRANSFORMS_PER_CASCADE};
use crate::flags::OCEAN_SIZES;

// The variants have no doc comments, which clap would add to `--help`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kernel {
    Fused,
    Butterfly,
    Rustfft,
    OceanStep,
    OceanUpdate,
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.pad(value.get_name()))
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shape {
    Auto,
    Radix4,
    Radix16,
}

impl Shape {
    pub fn fused_kernel(self) -> FftKernel {
        match self {
            Self::Auto => FftKernel::Fused,
            Self::Radix4 => FftKernel::FusedRadix4,
            Self::Radix16 => FftKernel::FusedRadix16,
        }
    }
}

/// The name of a kernel in a heading, which for a shape is its value of `--shape`.
pub fn name_of(kernel: FftKernel) -> &'static str {
    match kernel {
        FftKernel::FusedRadix4 => "radix4",
        FftKernel::FusedRadix16 => "radix16",
        FftKernel::Butterfly => "butterfly",
        _ => "fused",
    }
}

/// Measures a kernel, or gives `None` if it does not run at this size.
pub fn measure(gpu: &Gpu, sea: &Sea, kernel: Kernel, shape: Shape, size: u32) -> Result<Option<Measurement>> {
    let on_gpu = |kernel| transforms::on_gpu(gpu, THOROUGH, FftSettings::new(size).with_kernel(kernel), BATCH);
    let ocean_settings = OceanSettings::default().with_size(size).with_kernel(shape.fused_kernel());
    let measurement = match kernel {
        Kernel::Fused => on_gpu(shape.fused_kernel())?,
        Kernel::Butterfly => on_gpu(FftKernel::Butterfly)?,
        Kernel::Rustfft => transforms::on_cpu(THOROUGH, size as usize)?,
        Kernel::OceanStep | Kernel::OceanUpdate if !OCEAN_SIZES.contains(&size) => return Ok(None),
        Kernel::OceanStep => measure_ocean(gpu, sea, ocean_settings, Part::Waves)?,
        Kernel::OceanUpdate => measure_ocean(gpu, sea, ocean_settings, Part::Whole)?,
    };
    Ok(Some(measurement))
}

fn measure_ocean(gpu: &Gpu, sea: &Sea, settings: OceanSettings, part: Part) -> Result<Measurement> {
    let mut ocean = ocean::new_ocean(gpu, sea, settings)?;
    let error = Reference::new(sea)?.error_of(gpu, &mut ocean)?.relative;
    let times = ocean::time(gpu, THOROUGH, &mut ocean, part)?;
    let batch = TRANSFORMS_PER_CASCADE * sea.cascades().len();
    Ok(Measurement { batch, times, memory_bytes: ocean.memory_bytes(), error })
}

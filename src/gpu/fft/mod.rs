//! A batched 2D complex FFT on the GPU.

mod butterfly;
mod fused;

use std::num::NonZeroU64;

use butterfly::Butterfly;
use fused::Fused;
pub(crate) use fused::LineShape;

use super::resources::{Dispatch, check_limit, check_size, record};
use crate::Result;
use crate::error::require;

/// How the transform is computed. The results agree to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FftKernel {
    /// Two passes, each doing whole lines in radix-16 steps held in registers. It works in place.
    #[default]
    Fused,
    /// The textbook way: one pass for each radix-2 stage, through a lookup table, back and forth between two buffers.
    Butterfly,
}

/// The sign of the exponent. Neither direction scales its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FftDirection {
    /// From a spectrum to a field: Σ X(k)·e^(+2πi·k·x/N).
    #[default]
    Inverse,
    /// From a field to a spectrum: Σ x(n)·e^(−2πi·k·n/N).
    Forward,
}

/// The description of an [`Fft`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FftSettings {
    /// The side of each square grid: a power of two from 16 to 2048.
    pub size: u32,
    /// How it is computed.
    pub kernel: FftKernel,
    /// Which way it goes.
    pub direction: FftDirection,
}

impl FftSettings {
    /// The fused inverse transform of this size.
    pub fn new(size: u32) -> Self {
        Self { size, kernel: FftKernel::default(), direction: FftDirection::default() }
    }

    /// The same transform by another kernel.
    #[must_use]
    pub fn with_kernel(self, kernel: FftKernel) -> Self {
        Self { kernel, ..self }
    }

    /// The same transform in another direction.
    #[must_use]
    pub fn with_direction(self, direction: FftDirection) -> Self {
        Self { direction, ..self }
    }

    /// The bytes in one grid.
    pub fn grid_bytes(&self) -> u64 {
        8 * u64::from(self.size).pow(2)
    }

    /// Checks the settings without a device.
    ///
    /// # Errors
    /// If the size is not a power of two from 16 to 2048.
    pub fn check(&self) -> Result<()> {
        check_size("the FFT size", self.size, 16..=2048)
    }
}

/// The pipelines for 2D transforms of one size.
///
/// ```
/// use deepswell::gpu::{Fft, FftSettings};
/// use deepswell::wgpu;
///
/// fn run(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, grids: &wgpu::Buffer) -> deepswell::Result<()> {
///     let batch = Fft::new(device, FftSettings::new(256))?.bind(grids)?; // Once.
///     batch.record(encoder); // Every frame.
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Fft {
    device: wgpu::Device,
    settings: FftSettings,
    plan: Plan,
}

#[derive(Debug)]
enum Plan {
    Fused(Fused),
    Butterfly(Butterfly),
}

impl Fft {
    /// Compiles the kernel.
    ///
    /// # Errors
    /// If the size is not a power of two from 16 to 2048, or is too large for the device.
    pub fn new(device: &wgpu::Device, settings: FftSettings) -> Result<Self> {
        settings.check()?;
        let limit = device.limits().max_storage_buffer_binding_size;
        check_limit(settings.size, "bytes in one storage binding", settings.grid_bytes(), limit)?;
        let plan = match settings.kernel {
            FftKernel::Fused => Plan::Fused(Fused::new(device, settings)?),
            FftKernel::Butterfly => Plan::Butterfly(Butterfly::new(device, settings)),
        };
        Ok(Self { device: device.clone(), settings, plan })
    }

    /// Readies the transform of every grid in a storage buffer, in place.
    ///
    /// A grid is rows of (re, im) `f32` pairs, with frequency zero first. A buffer larger than one storage binding is
    /// done in parts.
    ///
    /// # Errors
    /// If the buffer lacks the `STORAGE` usage, or does not hold a whole number of grids.
    pub fn bind(&self, grids: &wgpu::Buffer) -> Result<FftBatch> {
        let grid_bytes = self.settings.grid_bytes();
        require(grids.usage().contains(wgpu::BufferUsages::STORAGE), "the FFT's buffer needs the STORAGE usage")?;
        require(
            grids.size() > 0 && grids.size().is_multiple_of(grid_bytes),
            "the FFT's buffer must hold one or more whole grids, of size² × 8 bytes each",
        )?;
        let limits = self.device.limits();
        let most = (limits.max_storage_buffer_binding_size / grid_bytes)
            .min(limits.max_compute_workgroups_per_dimension.into());
        let part_bytes = grids.size().min(most * grid_bytes);
        let parts = (0..grids.size()).step_by(part_bytes as usize).map(|offset| {
            let bytes = part_bytes.min(grids.size() - offset);
            let binding = wgpu::BufferBinding { buffer: grids, offset, size: NonZeroU64::new(bytes) };
            Part { cells: wgpu::BindingResource::Buffer(binding), grids: (bytes / grid_bytes) as u32 }
        });
        Ok(match &self.plan {
            Plan::Fused(fused) => fused.bind(&self.device, parts),
            Plan::Butterfly(butterfly) => butterfly.bind(&self.device, parts, part_bytes),
        })
    }
}

/// e^(2πi·n/order), rounded once from `f64`.
fn root_of_unity(n: u32, order: u32) -> glam::Vec2 {
    glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(n % order) / f64::from(order)).as_vec2()
}

/// As many grids of a buffer as one dispatch can take.
struct Part<'a> {
    cells: wgpu::BindingResource<'a>,
    grids: u32,
}

/// An [`Fft`] bound to a buffer.
#[derive(Debug)]
pub struct FftBatch {
    pub(super) dispatches: Vec<Dispatch>,
    working_bytes: u64,
}

impl FftBatch {
    /// Records the transform as one compute pass.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        record(encoder, "fft", &self.dispatches);
    }

    /// The GPU memory that it uses besides the buffer itself.
    pub fn working_bytes(&self) -> u64 {
        self.working_bytes
    }
}

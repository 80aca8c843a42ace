//! A batched, in-place 2D complex FFT on the GPU.
//!
//! A 2D transform is a 1D transform of every row and then of every column. There are two kernels: `fused` is the fast
//! one, a Stockham FFT in workgroup memory, and `butterfly` is the textbook radix-2 Cooley–Tukey FFT.

mod butterfly;
mod fused;
mod line_shape;

use std::num::NonZeroU64;

use butterfly::ButterflyPlan;
use fused::FusedPlan;
pub(crate) use line_shape::{LineShape, Radix};

use super::limits::{self, check_limit};
use super::loss::check_not_lost;
use super::resources::{Dispatch, check_size, record};
use crate::Result;
use crate::error::require;

const MIN_SIZE: u32 = 16;
const MAX_SIZE: u32 = 2048;
/// A complex number is two `f32`s.
const ELEMENT_BYTES: u64 = 8;

/// The algorithm that computes an FFT. The results agree to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FftKernel {
    /// A Stockham FFT in two dispatches, each of which transforms whole lines in registers and workgroup memory. It
    /// needs no scratch buffer. Its shape is [chosen](Self::resolved) to suit the adapter.
    #[doc(alias = "Stockham")]
    #[default]
    Fused,
    /// The textbook Cooley–Tukey FFT: one dispatch for each radix-2 stage, through a lookup table, back and forth
    /// between two buffers.
    #[doc(alias = "Cooley-Tukey")]
    Butterfly,
    /// The fused kernel in radix-4 steps, which is its shape on real GPUs: many threads, with few registers each. At
    /// size 2048 it needs 512 invocations and 32 KiB in a workgroup, which is more than WebGPU's default limits.
    FusedRadix4,
    /// The fused kernel in radix-16 steps, which is its shape on software adapters: the fewest accesses to memory.
    FusedRadix16,
}

impl FftKernel {
    /// The kernel that runs on this device at this size. [`Fused`](Self::Fused) becomes one of its two shapes.
    #[must_use]
    pub fn resolved(self, device: &wgpu::Device, size: u32) -> Self {
        match (self, Radix::of(self, size, device)) {
            (Self::Butterfly, _) => self,
            (_, Radix::Four) => Self::FusedRadix4,
            (_, Radix::Sixteen) => Self::FusedRadix16,
        }
    }
}

/// The direction of an FFT, which is the sign of its exponent. Neither direction scales its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FftDirection {
    /// From a spectrum to a field: Σ X(k)·e^(+2πi·k·x/N).
    #[default]
    Inverse,
    /// From a field to a spectrum: Σ x(n)·e^(−2πi·k·n/N).
    Forward,
}

/// The size, kernel and direction of an [`Fft`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FftSettings {
    /// The side of each square grid: a power of two from 16 to 2048.
    pub size: u32,
    /// The algorithm that computes the transform.
    pub kernel: FftKernel,
    /// Whether the transform is forward or inverse.
    pub direction: FftDirection,
}

impl FftSettings {
    /// Describes an inverse transform of this size, by the fused kernel.
    pub fn new(size: u32) -> Self {
        Self { size, kernel: FftKernel::default(), direction: FftDirection::default() }
    }

    /// Sets the kernel.
    #[must_use]
    pub fn with_kernel(self, kernel: FftKernel) -> Self {
        Self { kernel, ..self }
    }

    /// Sets the direction.
    #[must_use]
    pub fn with_direction(self, direction: FftDirection) -> Self {
        Self { direction, ..self }
    }

    /// The bytes in one grid.
    pub fn grid_bytes(&self) -> u64 {
        ELEMENT_BYTES * u64::from(self.size).pow(2)
    }

    /// Checks the settings without a device.
    ///
    /// # Errors
    /// If the size is not a power of two from 16 to 2048.
    pub fn check(&self) -> Result<()> {
        check_size("the FFT size", self.size, MIN_SIZE..=MAX_SIZE)
    }
}

/// An FFT plan: the compiled pipelines for 2D transforms of one size.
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
    Fused(FusedPlan),
    Butterfly(ButterflyPlan),
}

impl Fft {
    /// Compiles the kernel.
    ///
    /// # Errors
    /// If the size is not a power of two from 16 to 2048, or the device is lost or has too low a limit.
    pub fn new(device: &wgpu::Device, settings: FftSettings) -> Result<Self> {
        settings.check()?;
        check_not_lost(device)?;
        limits::check_fft(&device.limits(), settings.kernel)?;
        let limit = device.limits().max_storage_buffer_binding_size;
        check_limit(settings.size, "max_storage_buffer_binding_size", settings.grid_bytes(), limit)?;
        let plan = match settings.kernel {
            FftKernel::Butterfly => Plan::Butterfly(ButterflyPlan::new(device, settings)),
            _ => Plan::Fused(FusedPlan::new(device, settings)?),
        };
        Ok(Self { device: device.clone(), settings, plan })
    }

    /// Prepares the in-place transform of every grid in a storage buffer.
    ///
    /// A grid is rows of (re, im) `f32` pairs, with frequency zero first. A buffer larger than one storage binding is
    /// transformed in chunks.
    ///
    /// # Errors
    /// If the buffer lacks the `STORAGE` usage, or does not hold a whole number of grids, or the device is lost.
    pub fn bind(&self, grids: &wgpu::Buffer) -> Result<FftBatch> {
        let grid_bytes = self.settings.grid_bytes();
        require(grids.usage().contains(wgpu::BufferUsages::STORAGE), "the FFT's buffer needs the STORAGE usage")?;
        require(
            grids.size() > 0 && grids.size().is_multiple_of(grid_bytes),
            "the FFT's buffer must hold one or more whole grids, of size² × 8 bytes each",
        )?;
        check_not_lost(&self.device)?;
        let limits = self.device.limits();
        let max_grids = (limits.max_storage_buffer_binding_size / grid_bytes)
            .min(limits.max_compute_workgroups_per_dimension.into());
        let chunk_bytes = grids.size().min(max_grids * grid_bytes);
        let chunks = (0..grids.size()).step_by(chunk_bytes as usize).map(|offset| {
            let bytes = chunk_bytes.min(grids.size() - offset);
            let binding = wgpu::BufferBinding { buffer: grids, offset, size: NonZeroU64::new(bytes) };
            Chunk { binding: wgpu::BindingResource::Buffer(binding), grid_count: (bytes / grid_bytes) as u32 }
        });
        Ok(match &self.plan {
            Plan::Fused(fused) => fused.bind(&self.device, chunks),
            Plan::Butterfly(butterfly) => butterfly.bind(&self.device, chunks, chunk_bytes),
        })
    }
}

/// The twiddle factor e^(2πi·n/order), rounded once from `f64`.
fn root_of_unity(n: u32, order: u32) -> glam::Vec2 {
    glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(n % order) / f64::from(order)).as_vec2()
}

/// As many grids of a buffer as one dispatch can take.
struct Chunk<'a> {
    binding: wgpu::BindingResource<'a>,
    grid_count: u32,
}

/// An [`Fft`] that is bound to a buffer of grids, and ready to be recorded.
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

    /// Records the transform in a compute pass of the host's. It changes the pass's pipeline and its bind group 0.
    pub fn record_in_pass(&self, pass: &mut wgpu::ComputePass) {
        for dispatch in &self.dispatches {
            dispatch.record(pass);
        }
    }

    /// The GPU memory in the tables and scratch space that the transform uses, besides the buffer itself.
    pub fn working_bytes(&self) -> u64 {
        self.working_bytes
    }
}

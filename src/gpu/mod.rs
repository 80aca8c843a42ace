//! Modes become textures, on the host's wgpu device and in the host's command encoder.
//!
//! Everything here works within WebGPU's default limits and needs no optional feature.

#[cfg(feature = "backends")]
mod device;
mod fft;
pub(crate) mod mipmap;
mod ocean;
mod readback;
pub(crate) mod resources;
#[cfg(test)]
pub(crate) mod twins;

#[cfg(feature = "backends")]
pub use device::Gpu;
pub use fft::{Fft, FftBatch, FftDirection, FftKernel, FftSettings};
#[cfg(feature = "render")]
pub(crate) use ocean::sampling_kernel;
pub use ocean::{Ocean, OceanMap, OceanSettings};
pub use readback::{HeightReadback, Heights};

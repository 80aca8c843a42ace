//! The sea on the GPU: a batched FFT, the ocean's textures, and ways to read results back.
//!
//! Every type takes the host's wgpu device and records into the host's command encoder. Everything works within
//! WebGPU's default limits and needs no optional feature. Only the `Gpu` helper ever waits for the GPU, and each of its
//! blocking calls has a non-blocking form, as a browser requires.

#[cfg(feature = "backends")]
mod device;
mod fft;
mod height_readback;
pub(crate) mod limits;
pub(crate) mod loss;
pub(crate) mod mipmap;
mod ocean;
mod readback;
pub(crate) mod resources;
#[cfg(test)]
pub(crate) mod twins;

#[cfg(feature = "backends")]
pub use device::Gpu;
pub use fft::{Fft, FftBatch, FftDirection, FftKernel, FftSettings};
pub use height_readback::{HeightReadback, Heights};
pub use ocean::{Ocean, OceanMap, OceanSettings};
#[cfg(feature = "render")]
pub(crate) use ocean::{ShaderParts, sampling_kernel};
pub use readback::Readback;

//! The settings of an [`Ocean`](super::Ocean), and their checks against the device's limits.

use crate::Result;
use crate::error::check;
use crate::gpu::FftKernel;
use crate::gpu::limits::check_limit;
use crate::gpu::resources::check_size;

/// The resolution and quality of an [`Ocean`](super::Ocean)'s textures. None of these settings changes the waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OceanSettings {
    /// The FFT size, which is the side of each cascade's maps. It is a power of two from 128 to 1024, and 256 by
    /// default. A larger size gives smoother normals and adds ripples shorter than 10 cm.
    pub size: u32,
    /// The FFT algorithm that fills the maps.
    pub kernel: FftKernel,
    /// The side of the foam maps. It is a power of two from 64 to 2048, and 512 by default. Foam lingers within twice
    /// this many metres of the focus.
    pub foam_size: u32,
    /// The level of anisotropic filtering, from 1 to 16. It is the most taps that a normal seen at a grazing angle may
    /// take. The default is 4.
    pub anisotropy: u16,
}

impl Default for OceanSettings {
    fn default() -> Self {
        Self { size: 256, kernel: FftKernel::default(), foam_size: 512, anisotropy: 4 }
    }
}

impl OceanSettings {
    /// Sets the FFT size.
    #[must_use]
    pub fn with_size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// Sets the FFT algorithm.
    #[must_use]
    pub fn with_kernel(self, kernel: FftKernel) -> Self {
        Self { kernel, ..self }
    }

    /// The highest bin that the maps hold. Nearer their Nyquist limit of half the size, bilinear normals would look
    /// square.
    pub(super) fn last_bin(&self) -> u32 {
        self.size * 3 / 8
    }

    pub(super) fn check(&self, limits: &wgpu::Limits) -> Result<()> {
        /// Each of the seven other cascades has under 100 rows of harmonics.
        const MAX_ROWS_OF_OTHER_CASCADES: u32 = 700;
        check_size("the ocean's FFT size", self.size, 128..=1024)?;
        check_size("the foam's size", self.foam_size, 64..=2048)?;
        check("anisotropy", self.anisotropy.into(), 1.0..=16.0)?;
        let harmonic_rows = 2 * self.last_bin() + MAX_ROWS_OF_OTHER_CASCADES;
        let longest_side = self.foam_size.max(self.size).max(harmonic_rows);
        check_limit(self.size, "max_texture_dimension_2d", longest_side.into(), limits.max_texture_dimension_2d.into())
    }
}

//! The passes that turn harmonics into displacement, normal and Jacobian maps, by either kernel.

use std::num::NonZeroU64;

use wgpu::BindingResource::{Buffer, TextureView};

use super::OceanSettings;
use super::harmonics::Harmonics;
use crate::gpu::fft::LineShape;
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Dispatch, Kernel, buffer, buffer_of, record, texture_array, texture_bytes, wgsl};
use crate::gpu::{Fft, FftBatch, FftKernel, FftSettings};
use crate::{Cascade, Result};

/// What does not depend on the sea.
#[derive(Debug)]
pub(super) struct WaveKernels {
    size: u32,
    route: Route,
}

#[derive(Debug)]
enum Route {
    /// Two dispatches do everything, for all cascades.
    Fused { shape: LineShape, twiddles: wgpu::Buffer, columns: Kernel, rows: Kernel },
    /// Each cascade in turn is evolved into four grids, transformed, and assembled.
    Separate { grids: wgpu::Buffer, fft: FftBatch, evolve: Kernel, assemble: Kernel },
}

impl WaveKernels {
    pub fn new(device: &wgpu::Device, OceanSettings { size, kernel, .. }: OceanSettings) -> Result<Self> {
        let route = if kernel == FftKernel::Fused {
            let shape = LineShape::new(size, &device.limits())?;
            let columns = shape.source(wgsl!("fft/store_line", "ocean/bands", "ocean/spectrum", "ocean/fused_columns"));
            let rows = shape.source(wgsl!("ocean/bands", "ocean/write_maps", "ocean/fused_rows"));
            let (columns, rows) =
                (Kernel::new(device, "ocean columns", &columns), Kernel::new(device, "ocean rows", &rows));
            Route::Fused { shape, twiddles: shape.twiddles(device), columns, rows }
        } else {
            let settings = FftSettings::new(size).with_kernel(kernel);
            let grids = buffer(device, "ocean grids", 4 * settings.grid_bytes(), wgpu::BufferUsages::STORAGE);
            let sized = |label, source| Kernel::new(device, label, &format!("const SIZE = {size}u;\n{source}"));
            Route::Separate {
                fft: Fft::new(device, settings)?.bind(&grids)?,
                evolve: sized("ocean evolve", wgsl!("fft/radix", "ocean/bands", "ocean/spectrum", "ocean/evolve")),
                assemble: sized("ocean assemble", wgsl!("ocean/write_maps", "ocean/assemble")),
                grids,
            }
        };
        Ok(Self { size, route })
    }
}

/// One sea's maps, and the dispatches that fill them.
#[derive(Debug)]
pub(super) struct Waves {
    /// Displacement, normal and Jacobian.
    pub maps: [Mipmapped; 3],
    pub bytes: u64,
    pub harmonics: Harmonics,
    dispatches: Vec<Dispatch>,
}

impl Waves {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        kernels: &WaveKernels,
        mipmapper: &Mipmapper,
        cascades: &[Cascade],
        chop: f64,
    ) -> Self {
        let (size, count) = (kernels.size, cascades.len() as u32);
        let harmonics = Harmonics::new(device, queue, cascades, size, chop);
        let maps = ["ocean displacement", "ocean normal", "ocean jacobian"]
            .map(|label| mipmapper.texture(device, label, [size, size, count.max(1)]));
        let outputs = maps.each_ref().map(|map| TextureView(&map.top));
        let (evolution, spectra) = (harmonics.uniform.as_entire_binding(), TextureView(&harmonics.view));

        let (dispatches, working_bytes) = match &kernels.route {
            Route::Fused { shape, twiddles, columns, rows } => {
                let column_groups = harmonics.texture.height().div_ceil(shape.teams);
                let extent = [size, column_groups * shape.teams, 2];
                let between = texture_array(device, "ocean columns", wgpu::TextureFormat::Rgba32Uint, extent, 1);
                let between_view = view(&between, 0, None);
                let first = [twiddles.as_entire_binding(), evolution.clone(), spectra, TextureView(&between_view)];
                let second = [[twiddles.as_entire_binding(), evolution, TextureView(&between_view)], outputs].concat();
                let dispatches = vec![
                    columns.dispatch(device, &first, [column_groups, 2, 1]),
                    rows.dispatch(device, &second, [size / shape.teams, count, 1]),
                ];
                (dispatches, texture_bytes(&between))
            }
            Route::Separate { grids, fft, evolve, assemble } => {
                let half_bytes = grids.size() / 2;
                let half =
                    |offset| Buffer(wgpu::BufferBinding { buffer: grids, offset, size: NonZeroU64::new(half_bytes) });
                let mut dispatches = Vec::new();
                for cascade in 0..count {
                    let cascade = buffer_of(device, "ocean cascade", &[cascade], wgpu::BufferUsages::UNIFORM);
                    let first =
                        [cascade.as_entire_binding(), evolution.clone(), spectra.clone(), grids.as_entire_binding()];
                    let last = [[cascade.as_entire_binding(), half(0), half(half_bytes)], outputs.clone()].concat();
                    dispatches.push(evolve.dispatch(device, &first, [size / 16, size / 16, 2]));
                    dispatches.extend_from_slice(&fft.dispatches);
                    dispatches.push(assemble.dispatch(device, &last, [size / 16, size / 16, 1]));
                }
                (dispatches, grids.size() + fft.working_bytes())
            }
        };
        let textures = maps.iter().map(|map| &map.texture).chain([&harmonics.texture]);
        Self { bytes: working_bytes + textures.map(texture_bytes).sum::<u64>(), maps, harmonics, dispatches }
    }

    pub fn update(&self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, time_s: f64) {
        self.harmonics.set_time(queue, time_s);
        record(encoder, "ocean waves", &self.dispatches);
    }
}

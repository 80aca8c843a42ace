//! The compute passes that turn harmonics into displacement, normal and Jacobian maps.
//!
//! The fused kernel evolves the spectrum inside its first FFT pass and writes the maps inside its second, so two
//! dispatches do everything. With the butterfly kernel those steps are passes of their own, round a plain [`Fft`].

use std::num::NonZeroU64;

use wgpu::BindingResource::{self, Buffer, TextureView};

use super::OceanSettings;
use super::harmonics::Harmonics;
use crate::gpu::fft::{LineShape, Radix};
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Dispatch, Kernel, buffer, buffer_of, texture_array, texture_bytes, wgsl};
use crate::gpu::{Fft, FftBatch, FftKernel, FftSettings};
use crate::{Cascade, Result};

/// The eight real fields make four complex grids, which `ocean/spectrum.wgsl` gives as two halves.
const GRIDS: u64 = 4;
const HALVES: u32 = 2;

/// The side of a workgroup in `ocean/evolve.wgsl` and `ocean/assemble.wgsl`.
const WORKGROUP_SIDE: u32 = 16;

/// The compiled passes. They do not depend on the sea, so they outlive a change of it.
#[derive(Debug)]
pub(super) struct WaveKernels {
    size: u32,
    passes: Passes,
}

#[derive(Debug)]
enum Passes {
    Fused(FusedPasses),
    Separate(SeparatePasses),
}

impl WaveKernels {
    pub fn new(device: &wgpu::Device, OceanSettings { size, kernel, .. }: OceanSettings) -> Result<Self> {
        let passes = if kernel == FftKernel::Butterfly {
            Passes::Separate(SeparatePasses::new(device, size, kernel)?)
        } else {
            Passes::Fused(FusedPasses::new(device, size, kernel)?)
        };
        Ok(Self { size, passes })
    }
}

/// One sea's maps, and the dispatches that fill them.
#[derive(Debug)]
pub(super) struct WaveMaps {
    pub displacement: Mipmapped,
    pub normal: Mipmapped,
    pub jacobian: Mipmapped,
    pub harmonics: Harmonics,
    pub memory_bytes: u64,
    /// Recorded in order, these fill the top level of each map.
    pub dispatches: Vec<Dispatch>,
}

impl WaveMaps {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        kernels: &WaveKernels,
        mipmapper: &Mipmapper,
        cascades: &[Cascade],
        chop: f64,
    ) -> Self {
        let (size, cascade_count) = (kernels.size, cascades.len() as u32);
        let harmonics = Harmonics::new(device, queue, cascades, size as usize, chop);
        // A calm has no cascades, but a texture must have a layer.
        let new_map = |label| mipmapper.texture(device, label, [size, size, cascade_count.max(1)]);
        let [displacement, normal, jacobian] = ["ocean displacement", "ocean normal", "ocean jacobian"].map(new_map);

        let outputs = [&displacement, &normal, &jacobian].map(|map| TextureView(&map.top));
        let resources = SeaResources { size, cascade_count, harmonics: &harmonics, outputs };
        let BoundPasses { dispatches, working_bytes } = match &kernels.passes {
            Passes::Fused(passes) => passes.bind(device, resources),
            Passes::Separate(passes) => passes.bind(device, resources),
        };
        let textures = [&displacement.texture, &normal.texture, &jacobian.texture, &harmonics.texture];
        let memory_bytes = working_bytes + textures.into_iter().map(texture_bytes).sum::<u64>();
        Self { displacement, normal, jacobian, harmonics, memory_bytes, dispatches }
    }
}

/// What the passes read and write for one sea.
struct SeaResources<'a> {
    size: u32,
    cascade_count: u32,
    harmonics: &'a Harmonics,
    /// The displacement, normal and Jacobian maps, as `ocean/write_maps.wgsl` binds them.
    outputs: [BindingResource<'a>; 3],
}

/// The passes for one sea, ready to be recorded.
struct BoundPasses {
    dispatches: Vec<Dispatch>,
    /// The memory that holds results between the passes.
    working_bytes: u64,
}

/// A column pass and a row pass, each of which does all cascades.
#[derive(Debug)]
struct FusedPasses {
    shape: LineShape,
    twiddles: wgpu::Buffer,
    columns: Kernel,
    rows: Kernel,
}

impl FusedPasses {
    fn new(device: &wgpu::Device, size: u32, kernel: FftKernel) -> Result<Self> {
        let shape = LineShape::new(size, Radix::of(kernel, size, device), &device.limits())?;
        let column_source =
            shape.source(wgsl!("fft/store_line", "ocean/bands", "ocean/spectrum", "ocean/fused_columns"));
        let row_source = shape.source(wgsl!("ocean/bands", "ocean/write_maps", "ocean/fused_rows"));
        Ok(Self {
            shape,
            twiddles: shape.twiddles(device),
            columns: Kernel::new(device, "ocean columns", &column_source),
            rows: Kernel::new(device, "ocean rows", &row_source),
        })
    }

    fn bind(&self, device: &wgpu::Device, resources: SeaResources) -> BoundPasses {
        let SeaResources { size, cascade_count, harmonics, outputs } = resources;
        let lines_per_workgroup = self.shape.teams;
        // The bands are square, so they have as many columns in all as their texture has rows.
        let column_workgroups = harmonics.texture.height().div_ceil(lines_per_workgroup);
        let extent = [size, column_workgroups * lines_per_workgroup, HALVES];
        let transformed_columns = texture_array(device, "ocean columns", wgpu::TextureFormat::Rgba32Uint, extent, 1);
        let columns_view = view(&transformed_columns, 0, None);

        let (twiddles, evolution) = (self.twiddles.as_entire_binding(), harmonics.uniform.as_entire_binding());
        let column_bindings =
            [twiddles.clone(), evolution.clone(), TextureView(&harmonics.view), TextureView(&columns_view)];
        let row_bindings = [[twiddles, evolution, TextureView(&columns_view)], outputs].concat();
        let dispatches = vec![
            self.columns.dispatch(device, &column_bindings, [column_workgroups, HALVES, 1]),
            self.rows.dispatch(device, &row_bindings, [size / lines_per_workgroup, cascade_count, 1]),
        ];
        BoundPasses { dispatches, working_bytes: texture_bytes(&transformed_columns) }
    }
}

/// Passes that evolve each cascade in turn into four grids, transform the grids, and assemble the maps from them.
#[derive(Debug)]
struct SeparatePasses {
    grids: wgpu::Buffer,
    evolve: Kernel,
    fft: FftBatch,
    assemble: Kernel,
}

impl SeparatePasses {
    fn new(device: &wgpu::Device, size: u32, kernel: FftKernel) -> Result<Self> {
        let settings = FftSettings::new(size).with_kernel(kernel);
        let grids = buffer(device, "ocean grids", GRIDS * settings.grid_bytes(), wgpu::BufferUsages::STORAGE);
        let compile = |label, source| Kernel::new(device, label, &format!("const SIZE = {size}u;\n{source}"));
        Ok(Self {
            fft: Fft::new(device, settings)?.bind(&grids)?,
            evolve: compile("ocean evolve", wgsl!("fft/radix", "ocean/bands", "ocean/spectrum", "ocean/evolve")),
            assemble: compile("ocean assemble", wgsl!("ocean/write_maps", "ocean/assemble")),
            grids,
        })
    }

    fn bind(&self, device: &wgpu::Device, resources: SeaResources) -> BoundPasses {
        let SeaResources { size, cascade_count, harmonics, outputs } = resources;
        let half_bytes = self.grids.size() / u64::from(HALVES);
        let half_from =
            |offset| Buffer(wgpu::BufferBinding { buffer: &self.grids, offset, size: NonZeroU64::new(half_bytes) });
        let workgroups = size / WORKGROUP_SIDE;

        let mut dispatches = Vec::new();
        for cascade in 0..cascade_count {
            let index = buffer_of(device, "ocean cascade", &[cascade], wgpu::BufferUsages::UNIFORM);
            let evolve_bindings = [
                index.as_entire_binding(),
                harmonics.uniform.as_entire_binding(),
                TextureView(&harmonics.view),
                self.grids.as_entire_binding(),
            ];
            let assemble_inputs = [index.as_entire_binding(), half_from(0), half_from(half_bytes)];
            let assemble_bindings = [assemble_inputs, outputs.clone()].concat();
            dispatches.push(self.evolve.dispatch(device, &evolve_bindings, [workgroups, workgroups, HALVES]));
            dispatches.extend_from_slice(&self.fft.dispatches);
            dispatches.push(self.assemble.dispatch(device, &assemble_bindings, [workgroups, workgroups, 1]));
        }
        BoundPasses { dispatches, working_bytes: self.grids.size() + self.fft.working_bytes() }
    }
}

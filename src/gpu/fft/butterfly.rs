//! The butterfly kernel: Cooley and Tukey's radix-2 FFT, decimating in time, with one dispatch for each stage.
//!
//! A precomputed table tells each output which two inputs to combine, as the "butterfly texture" of many ocean
//! renderers does. Stages ping-pong between the caller's buffer and a scratch buffer. This kernel is the yardstick and
//! the cross-check for the fused one.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use super::{Chunk, FftBatch, FftDirection, FftSettings, root_of_unity};
use crate::gpu::resources::{Kernel, buffer, buffer_of, wgsl};

/// The side of a workgroup in `fft/butterfly.wgsl`.
const WORKGROUP_SIDE: u32 = 16;

/// One entry of the table: output = first input + twiddle · second input.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Butterfly {
    twiddle: Vec2,
    inputs: UVec2,
}

/// The uniform of one dispatch.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Stage {
    /// Where this stage's entries start in the table.
    first_entry: u32,
    /// 0 for rows and 1 for columns.
    axis: u32,
}

#[derive(Debug)]
pub(super) struct ButterflyPlan {
    size: u32,
    kernel: Kernel,
    table: wgpu::Buffer,
    /// A [`Stage`] uniform for each dispatch, in order.
    stages: Vec<wgpu::Buffer>,
}

impl ButterflyPlan {
    pub fn new(device: &wgpu::Device, settings: FftSettings) -> Self {
        let size = settings.size;
        let mut table = Vec::new();
        for stage in 0..size.ilog2() {
            table.extend((0..size).map(|output| butterfly(settings, stage, output)));
        }
        let mut stages = Vec::new();
        for axis in 0..2 {
            for stage in 0..size.ilog2() {
                let uniform = Stage { first_entry: stage * size, axis };
                stages.push(buffer_of(device, "butterfly stage", &[uniform], BufferUsages::UNIFORM));
            }
        }
        let source = format!("const SIZE = {size}u;\n{}", wgsl!("fft/butterfly"));
        Self {
            size,
            kernel: Kernel::new(device, "butterfly fft", &source),
            table: buffer_of(device, "butterfly table", &table, BufferUsages::STORAGE),
            stages,
        }
    }

    pub fn bind<'a>(
        &self,
        device: &wgpu::Device,
        chunks: impl Iterator<Item = Chunk<'a>>,
        chunk_bytes: u64,
    ) -> FftBatch {
        let scratch = buffer(device, "butterfly scratch", chunk_bytes, BufferUsages::STORAGE);
        let workgroups = self.size / WORKGROUP_SIDE;
        let mut dispatches = Vec::new();
        for Chunk { binding, grid_count } in chunks {
            // Two axes make the number of stages even, so the result lands where the input was.
            let (mut source, mut destination) = (binding, scratch.as_entire_binding());
            for stage in &self.stages {
                let resources =
                    [self.table.as_entire_binding(), stage.as_entire_binding(), source.clone(), destination.clone()];
                dispatches.push(self.kernel.dispatch(device, &resources, [workgroups, workgroups, grid_count]));
                std::mem::swap(&mut source, &mut destination);
            }
        }
        FftBatch { dispatches, working_bytes: scratch.size() + self.table.size() }
    }
}

/// The table's entry for one output of a stage. Stage `s` joins pairs of 2^s-point transforms into ones twice as long.
fn butterfly(settings: FftSettings, stage: u32, output: u32) -> Butterfly {
    let half_length = 1 << stage;
    let root = root_of_unity(output, 2 * half_length);
    let twiddle = match settings.direction {
        FftDirection::Inverse => root,
        FftDirection::Forward => root.with_y(-root.y),
    };
    let mut inputs = UVec2::new(output & !half_length, output | half_length);
    // Decimation in time takes its input in bit-reversed order, so the first stage does that permutation as it reads.
    if stage == 0 {
        inputs = inputs.map(|index| index.reverse_bits() >> (u32::BITS - settings.size.ilog2()));
    }
    Butterfly { twiddle, inputs }
}

#[test]
fn the_table_and_the_stage_have_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Butterfly, "Butterfly", wgsl!("fft/butterfly"); twiddle, inputs);
    assert_twins!(Stage, "Stage", wgsl!("fft/butterfly"); first_entry, axis);
}

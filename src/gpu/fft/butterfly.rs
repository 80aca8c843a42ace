//! The butterfly kernel: one ping-pong pass for each radix-2 stage.

use glam::{UVec2, Vec2};

use super::{FftBatch, FftDirection, FftSettings, Part, root_of_unity};
use crate::gpu::resources::{Kernel, buffer, buffer_of, wgsl};

const WORKGROUP_SIDE: u32 = 16;

/// Output = first input + twiddle · second input.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Entry {
    twiddle: Vec2,
    inputs: UVec2,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Stage {
    first_entry: u32,
    axis: u32,
}

#[derive(Debug)]
pub(super) struct Butterfly {
    size: u32,
    kernel: Kernel,
    table: wgpu::Buffer,
    stages: Vec<wgpu::Buffer>,
}

impl Butterfly {
    pub fn new(device: &wgpu::Device, settings: FftSettings) -> Self {
        let size = settings.size;
        let stages = 0..size.ilog2();
        let entries = stages.clone().flat_map(|stage| (0..size).map(move |output| entry(settings, stage, output)));
        let stages = (0..2).flat_map(|axis| stages.clone().map(move |stage| Stage { first_entry: stage * size, axis }));
        Self {
            size,
            kernel: Kernel::new(device, "butterfly fft", &source(size)),
            table: buffer_of(device, "butterfly table", &entries.collect::<Vec<_>>(), wgpu::BufferUsages::STORAGE),
            stages: stages.map(|it| buffer_of(device, "butterfly stage", &[it], wgpu::BufferUsages::UNIFORM)).collect(),
        }
    }

    pub fn bind<'a>(&self, device: &wgpu::Device, parts: impl Iterator<Item = Part<'a>>, part_bytes: u64) -> FftBatch {
        let scratch = buffer(device, "butterfly scratch", part_bytes, wgpu::BufferUsages::STORAGE);
        let side = self.size / WORKGROUP_SIDE;
        let mut dispatches = Vec::new();
        for Part { cells, grids } in parts {
            // Two axes make the number of stages even, so the result lands where the input was.
            let (mut from, mut to) = (cells, scratch.as_entire_binding());
            for stage in &self.stages {
                let resources = [self.table.as_entire_binding(), stage.as_entire_binding(), from.clone(), to.clone()];
                dispatches.push(self.kernel.dispatch(device, &resources, [side, side, grids]));
                std::mem::swap(&mut from, &mut to);
            }
        }
        FftBatch { dispatches, working_bytes: scratch.size() + self.table.size() }
    }
}

fn source(size: u32) -> String {
    format!("const SIZE = {size}u;\n{}", wgsl!("fft/butterfly"))
}

/// Stage `stage` joins transforms of 2^stage points into ones twice as long.
fn entry(settings: FftSettings, stage: u32, output: u32) -> Entry {
    let span = 1 << stage;
    let turn = root_of_unity(output, 2 * span);
    let twiddle = if settings.direction == FftDirection::Inverse { turn } else { turn.with_y(-turn.y) };
    let inputs = UVec2::new(output & !span, output | span);
    let reversed = |index: u32| index.reverse_bits() >> (32 - settings.size.ilog2());
    Entry { twiddle, inputs: if stage == 0 { inputs.map(reversed) } else { inputs } }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Entry, "Butterfly", wgsl!("fft/butterfly"); twiddle, inputs);
    assert_twins!(Stage, "Stage", wgsl!("fft/butterfly"); first_entry, axis);
}

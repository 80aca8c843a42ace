//! The fused kernel: one pass for the rows and one for the columns.

use glam::Vec2;

use super::{FftBatch, FftDirection, FftSettings, Part, root_of_unity};
use crate::Result;
use crate::gpu::resources::{Kernel, buffer_of, check_limit, wgsl};

/// How `fft/line.wgsl` shares lines of one size among a workgroup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineShape {
    size: u32,
    /// Teams to a workgroup. Each does one line of pairs.
    pub teams: u32,
    rounds: u32,
}

impl LineShape {
    /// WebGPU's default limit.
    const LEAST_BYTES: u32 = 16 * 1024;
    const PAIR_BYTES: u32 = 16;

    /// A long line takes more workgroup memory where the device has it: enough to swap in one round, and then for two
    /// teams, whose columns together fill the 32 bytes that a GPU fetches at once.
    pub fn new(size: u32, limits: &wgpu::Limits) -> Result<Self> {
        let (line_bytes, limit) = (size * Self::PAIR_BYTES, limits.max_compute_workgroup_storage_size);
        let room = (2 * line_bytes).min(1 << limit.max(1).ilog2()).max(Self::LEAST_BYTES);
        let rounds = if line_bytes > room { 2 } else { 1 };
        let teams = (room * rounds / line_bytes).min(size / 2);
        check_limit(size, "bytes of workgroup memory", (teams * line_bytes / rounds).into(), limit.into())?;
        let widest = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        check_limit(size, "invocations in a workgroup", (teams * size / 16).into(), widest.into())?;
        Ok(Self { size, teams, rounds })
    }

    /// The line transform, specialised for this shape, followed by a pass that uses it.
    pub fn source(self, pass: &str) -> String {
        let Self { size, teams, rounds } = self;
        let library = wgsl!("fft/radix", "fft/line");
        format!("const SIZE = {size}u;\nconst TEAMS = {teams}u;\nconst ROUNDS = {rounds}u;\n{library}{pass}")
    }

    /// The table that `fft/line.wgsl` binds first.
    pub fn twiddles(self, device: &wgpu::Device) -> wgpu::Buffer {
        let turn = |n| root_of_unity(n, self.size);
        let table: Vec<_> = (0..self.size / 16).map(|n| [1, 2, 3, 4, 8, 12].map(|power| turn(n * power))).collect();
        buffer_of(device, "fft twiddles", &table, wgpu::BufferUsages::UNIFORM)
    }
}

/// The size whose lines are folded in two, which saves it a second swap through workgroup memory.
const FOLDED_SIZE: u32 = 512;

#[derive(Debug)]
pub(super) struct Fused {
    passes: [Kernel; 2],
    workgroups_a_grid: u32,
    twiddles: wgpu::Buffer,
    /// The twiddles that join a folded line's halves.
    joins: Option<wgpu::Buffer>,
}

impl Fused {
    pub fn new(device: &wgpu::Device, FftSettings { size, direction, .. }: FftSettings) -> Result<Self> {
        let is_folded = size == FOLDED_SIZE;
        let shape = LineShape::new(if is_folded { size / 2 } else { size }, &device.limits())?;
        let passes = [(false, wgsl!("fft/fused_rows")), (true, wgsl!("fft/fused_columns"))].map(|(across, paired)| {
            let prelude =
                format!("const FORWARD = {};\nconst ACROSS = {across};\n", direction == FftDirection::Forward);
            let pass = if is_folded { wgsl!("fft/fused_folded") } else { paired };
            Kernel::new(device, "fused fft", &shape.source(&(prelude + wgsl!("fft/store_line") + pass)))
        });
        let joins = is_folded.then(|| {
            let table: Vec<_> = (0..size / 2).map(|n| [root_of_unity(n, size), Vec2::ZERO]).collect();
            buffer_of(device, "fft joins", &table, wgpu::BufferUsages::UNIFORM)
        });
        let lines_of_pairs = if is_folded { size } else { size / 2 };
        Ok(Self { passes, workgroups_a_grid: lines_of_pairs / shape.teams, twiddles: shape.twiddles(device), joins })
    }

    pub fn bind<'a>(&self, device: &wgpu::Device, parts: impl Iterator<Item = Part<'a>>) -> FftBatch {
        let dispatches = parts.flat_map(|Part { cells, grids }| {
            let mut resources = vec![self.twiddles.as_entire_binding(), cells];
            resources.extend(self.joins.iter().map(wgpu::Buffer::as_entire_binding));
            self.passes.each_ref().map(|pass| pass.dispatch(device, &resources, [self.workgroups_a_grid, grids, 1]))
        });
        let working_bytes = self.joins.iter().chain([&self.twiddles]).map(wgpu::Buffer::size).sum();
        FftBatch { dispatches: dispatches.collect(), working_bytes }
    }
}

//! The fused kernel: a radix-16 Stockham FFT, with one dispatch for all rows and one for all columns.
//!
//! Every stage of a line is fused into one dispatch, so the line is read from memory once and written once.
//! `shaders/fft/line.wgsl` describes the algorithm. This file chooses the workgroup's shape and builds the tables.

use glam::Vec2;

use super::{Chunk, FftBatch, FftDirection, FftSettings, root_of_unity};
use crate::Result;
use crate::gpu::resources::{Kernel, buffer_of, check_limit, wgsl};

/// Each thread holds this many elements of its line.
const RADIX: u32 = 16;
/// An element is a *pair*: two complex numbers, which are transformed side by side.
const PAIR_BYTES: u32 = 16;
/// The workgroup memory that every WebGPU device has.
const MIN_WORKGROUP_BYTES: u32 = 16 * 1024;
/// The powers of each twiddle factor that the table holds. The shader multiplies them to get the other nine.
const TWIDDLE_POWERS: [u32; 6] = [1, 2, 3, 4, 8, 12];
/// Lines of this size are folded in two, which saves them a second exchange through workgroup memory.
const FOLDED_SIZE: u32 = 512;

/// How `fft/line.wgsl` lays out lines of one size in a workgroup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineShape {
    size: u32,
    /// The lines of pairs that each workgroup transforms.
    pub teams: u32,
    /// This is 2 if workgroup memory holds only half of each line, and otherwise 1.
    exchange_rounds: u32,
}

impl LineShape {
    /// A long line takes more workgroup memory where the device has it. It takes enough to exchange in one round, and
    /// then enough for two lines, whose columns together fill the 32 bytes that a GPU fetches at once.
    pub fn new(size: u32, limits: &wgpu::Limits) -> Result<Self> {
        let line_bytes = size * PAIR_BYTES;
        let max_bytes = limits.max_compute_workgroup_storage_size;
        let max_power_of_two_bytes = 1 << max_bytes.max(1).ilog2();
        let budget_bytes = (2 * line_bytes).min(max_power_of_two_bytes).max(MIN_WORKGROUP_BYTES);
        let exchange_rounds = if line_bytes > budget_bytes { 2 } else { 1 };
        let lines = (budget_bytes * exchange_rounds / line_bytes).min(size / 2);

        let used_bytes = lines * line_bytes / exchange_rounds;
        check_limit(size, "bytes of workgroup memory", used_bytes.into(), max_bytes.into())?;
        let max_threads = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        check_limit(size, "invocations in a workgroup", (lines * size / RADIX).into(), max_threads.into())?;
        Ok(Self { size, teams: lines, exchange_rounds })
    }

    /// The source of the line transform, specialised for this shape, followed by a stage that uses it.
    pub fn source(self, stage: &str) -> String {
        format!(
            "const SIZE = {}u;\nconst TEAMS = {}u;\nconst EXCHANGE_ROUNDS = {}u;\n{}{stage}",
            self.size,
            self.teams,
            self.exchange_rounds,
            wgsl!("fft/radix", "fft/line"),
        )
    }

    /// Creates the table of twiddle factors, which `fft/line.wgsl` takes as binding 0.
    pub fn twiddles(self, device: &wgpu::Device) -> wgpu::Buffer {
        let powers_of_root = |n: u32| TWIDDLE_POWERS.map(|power| root_of_unity(n * power, self.size));
        let table: Vec<_> = (0..self.size / RADIX).map(powers_of_root).collect();
        buffer_of(device, "fft twiddles", &table, wgpu::BufferUsages::UNIFORM)
    }
}

#[derive(Debug)]
pub(super) struct FusedPlan {
    rows: Kernel,
    columns: Kernel,
    workgroups_per_grid: u32,
    twiddles: wgpu::Buffer,
    /// The twiddle factors of the last radix-2 step, which joins the halves of a folded line.
    fold_twiddles: Option<wgpu::Buffer>,
}

impl FusedPlan {
    pub fn new(device: &wgpu::Device, FftSettings { size, direction, .. }: FftSettings) -> Result<Self> {
        // A line of pairs is either two lines of the grid, or the even and odd elements of one that is folded.
        let is_folded = size == FOLDED_SIZE;
        let (pairs_per_line, lines_per_grid) = if is_folded { (size / 2, size) } else { (size, size / 2) };
        let shape = LineShape::new(pairs_per_line, &device.limits())?;

        let compile = |is_column_pass: bool| {
            let stage = match (is_folded, is_column_pass) {
                (true, _) => wgsl!("fft/store_line", "fft/fused_folded"),
                (false, false) => wgsl!("fft/store_line", "fft/fused_rows"),
                (false, true) => wgsl!("fft/store_line", "fft/fused_columns"),
            };
            let is_forward = direction == FftDirection::Forward;
            let source = format!("const IS_FORWARD = {is_forward};\nconst IS_COLUMN_PASS = {is_column_pass};\n{stage}");
            Kernel::new(device, "fused fft", &shape.source(&source))
        };
        Ok(Self {
            rows: compile(false),
            columns: compile(true),
            workgroups_per_grid: lines_per_grid / shape.teams,
            twiddles: shape.twiddles(device),
            fold_twiddles: is_folded.then(|| fold_twiddles(device, size)),
        })
    }

    pub fn bind<'a>(&self, device: &wgpu::Device, chunks: impl Iterator<Item = Chunk<'a>>) -> FftBatch {
        let mut dispatches = Vec::new();
        for Chunk { binding, grid_count } in chunks {
            let mut resources = vec![self.twiddles.as_entire_binding(), binding];
            resources.extend(self.fold_twiddles.as_ref().map(wgpu::Buffer::as_entire_binding));
            for kernel in [&self.rows, &self.columns] {
                dispatches.push(kernel.dispatch(device, &resources, [self.workgroups_per_grid, grid_count, 1]));
            }
        }
        let working_bytes = self.twiddles.size() + self.fold_twiddles.as_ref().map_or(0, wgpu::Buffer::size);
        FftBatch { dispatches, working_bytes }
    }
}

fn fold_twiddles(device: &wgpu::Device, size: u32) -> wgpu::Buffer {
    // The elements of an array in a uniform buffer must be 16 bytes apart.
    let table: Vec<_> = (0..size / 2).map(|n| [root_of_unity(n, size), Vec2::ZERO]).collect();
    buffer_of(device, "fft fold twiddles", &table, wgpu::BufferUsages::UNIFORM)
}

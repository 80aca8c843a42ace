//! The fused kernel: a Stockham FFT, with one dispatch for all rows and one for all columns.
//!
//! Every stage of a line is fused into one dispatch, so the line is read from memory once and written once.
//! `shaders/fft/team.wgsl` describes the algorithm.

use glam::Vec2;

use super::line_shape::{LineShape, Radix};
use super::{Chunk, FftBatch, FftDirection, FftSettings, root_of_unity};
use crate::Result;
use crate::gpu::resources::{Kernel, buffer_of, wgsl};

/// At radix 16, lines of this size are folded in two, which saves them a second exchange through workgroup memory.
const FOLDED_SIZE: u32 = 512;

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
    pub fn new(device: &wgpu::Device, FftSettings { size, direction, kernel }: FftSettings) -> Result<Self> {
        // A line of pairs is either two lines of the grid, or the even and odd elements of one that is folded.
        let radix = Radix::of(kernel, size, device);
        let is_folded = radix == Radix::Sixteen && size == FOLDED_SIZE;
        let (pairs_per_line, lines_per_grid) = if is_folded { (size / 2, size) } else { (size, size / 2) };
        let shape = LineShape::new(pairs_per_line, radix, &device.limits())?;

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

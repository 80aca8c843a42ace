//! The fused kernel: one pass for the rows and one for the columns.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{FftBatch, FftDirection, FftSettings, Part};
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
    const WORKGROUP_BYTES: u32 = 16 * 1024;
    const PAIR_BYTES: u32 = 16;

    pub fn new(size: u32) -> Self {
        let rounds = if size * Self::PAIR_BYTES > Self::WORKGROUP_BYTES { 2 } else { 1 };
        let teams = (Self::WORKGROUP_BYTES * rounds / (size * Self::PAIR_BYTES)).min(size / 2);
        Self { size, teams, rounds }
    }

    pub fn check(self, limits: &wgpu::Limits) -> Result<()> {
        let bytes = self.teams * self.size * Self::PAIR_BYTES / self.rounds;
        check_limit(
            self.size,
            "bytes of workgroup memory",
            bytes.into(),
            limits.max_compute_workgroup_storage_size.into(),
        )?;
        let widest = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        check_limit(self.size, "invocations in a workgroup", (self.teams * self.size / 16).into(), widest.into())
    }

    /// The line transform, specialised for this shape, followed by a pass that uses it.
    pub fn source(self, pass: &str) -> String {
        let Self { size, teams, rounds } = self;
        let library = wgsl!("fft/radix", "fft/line");
        format!("const SIZE = {size}u;\nconst TEAMS = {teams}u;\nconst ROUNDS = {rounds}u;\n{library}{pass}")
    }

    /// The table that `fft/line.wgsl` binds first.
    pub fn twiddles(self, device: &wgpu::Device) -> wgpu::Buffer {
        let turn = |n: u32| DVec2::from_angle(TAU * f64::from(n) / f64::from(self.size)).as_vec2();
        let table: Vec<_> = (0..self.size / 16).map(|n| [1, 2, 3, 4, 8, 12].map(|power| turn(n * power))).collect();
        buffer_of(device, "fft twiddles", &table, wgpu::BufferUsages::UNIFORM)
    }
}

#[derive(Debug)]
pub(super) struct Fused {
    shape: LineShape,
    twiddles: wgpu::Buffer,
    passes: [Kernel; 2],
}

impl Fused {
    pub fn new(device: &wgpu::Device, settings: FftSettings) -> Result<Self> {
        let shape = LineShape::new(settings.size);
        shape.check(&device.limits())?;
        let forward = settings.direction == FftDirection::Forward;
        let passes =
            [wgsl!("fft/store_line", "fft/fused_rows"), wgsl!("fft/store_line", "fft/fused_columns")].map(|pass| {
                Kernel::new(device, "fused fft", &shape.source(&format!("const FORWARD = {forward};\n{pass}")))
            });
        Ok(Self { shape, twiddles: shape.twiddles(device), passes })
    }

    pub fn bind<'a>(&self, device: &wgpu::Device, parts: impl Iterator<Item = Part<'a>>) -> FftBatch {
        let dispatches = parts.flat_map(|Part { cells, grids }| {
            let workgroups = [self.shape.size / 2 / self.shape.teams, grids, 1];
            let resources = [self.twiddles.as_entire_binding(), cells];
            self.passes.each_ref().map(|pass| pass.dispatch(device, &resources, workgroups))
        });
        FftBatch { dispatches: dispatches.collect(), working_bytes: self.twiddles.size() }
    }
}

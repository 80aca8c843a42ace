//! Chooses how the fused kernel spreads lines over the threads of a workgroup, and specialises its source for that.

use super::{FftKernel, root_of_unity};
use crate::Result;
use crate::gpu::limits::check_limit;
use crate::gpu::resources::{buffer_of, wgsl};

/// An element is a *pair*: two complex numbers, which are transformed side by side.
const PAIR_BYTES: u32 = 16;
/// The workgroup memory that every WebGPU device has. Shorter lines are packed into a workgroup until they fill it.
const USUAL_WORKGROUP_BYTES: u32 = 16 * 1024;
/// A long line takes more workgroup memory where the device has it: enough for two lines, whose columns together fill
/// the 32 bytes that a GPU fetches at once.
const LINES_PER_FETCH: u32 = 2;
/// The powers of each twiddle factor that the table holds. The shader multiplies them to get the others.
const TWIDDLE_POWERS: [u32; 6] = [1, 2, 3, 4, 8, 12];

/// How many elements of its line each thread holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Radix {
    Four = 4,
    Sixteen = 16,
}

impl Radix {
    /// The radix of a fused kernel on this device.
    pub fn of(kernel: FftKernel, size: u32, device: &wgpu::Device) -> Self {
        match kernel {
            FftKernel::FusedRadix4 => Self::Four,
            FftKernel::FusedRadix16 => Self::Sixteen,
            _ => Self::best(device.adapter_info().device_type, size, &device.limits()),
        }
    }

    fn best(device_type: wgpu::DeviceType, size: u32, limits: &wgpu::Limits) -> Self {
        let is_hardware = device_type != wgpu::DeviceType::Cpu;
        if is_hardware && LineShape::new(size, Self::Four, limits).is_ok() { Self::Four } else { Self::Sixteen }
    }
}

/// How `fft/team.wgsl` lays out lines of one size in a workgroup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineShape {
    size: u32,
    radix: Radix,
    /// The lines of pairs that each workgroup transforms. It is a power of two.
    pub teams: u32,
    /// This is 2 if workgroup memory holds only half of each line, and otherwise 1.
    exchange_rounds: u32,
}

impl LineShape {
    pub fn new(size: u32, radix: Radix, limits: &wgpu::Limits) -> Result<Self> {
        let team_size = (size / radix as u32).max(1);
        let (max_threads, max_width) =
            (limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x);
        check_limit(size, "max_compute_invocations_per_workgroup", team_size.into(), max_threads.into())?;
        check_limit(size, "max_compute_workgroup_size_x", team_size.into(), max_width.into())?;

        let (line_bytes, max_bytes) =
            (size.max(1).saturating_mul(PAIR_BYTES), limits.max_compute_workgroup_storage_size);
        let exchange_rounds = if radix == Radix::Sixteen && line_bytes > max_bytes { 2 } else { 1 };
        let team_bytes = line_bytes / exchange_rounds;
        check_limit(size, "max_compute_workgroup_storage_size", team_bytes.into(), max_bytes.into())?;

        let wanted_teams = (USUAL_WORKGROUP_BYTES / team_bytes).max(LINES_PER_FETCH).min(size / 2).max(1);
        let teams = wanted_teams.min(max_bytes / team_bytes).min(max_threads.min(max_width) / team_size);
        Ok(Self { size, radix, teams: 1 << teams.ilog2(), exchange_rounds })
    }

    /// The source of the line transform, specialised for this shape, followed by a stage that uses it.
    pub fn source(self, stage: &str) -> String {
        let Self { size, radix, teams, exchange_rounds } = self;
        let transform = match radix {
            Radix::Four => wgsl!("fft/radix", "fft/team", "fft/line_radix4"),
            Radix::Sixteen => wgsl!("fft/radix", "fft/team", "fft/line_radix16"),
        };
        format!(
            "const SIZE = {size}u;\nconst RADIX = {}u;\nconst TEAMS = {teams}u;\n\
             const EXCHANGE_ROUNDS = {exchange_rounds}u;\n{transform}{stage}",
            radix as u32,
        )
    }

    /// Creates the table of twiddle factors, which the line transform takes as binding 0.
    pub fn twiddles(self, device: &wgpu::Device) -> wgpu::Buffer {
        let powers_of_root = |n: u32| TWIDDLE_POWERS.map(|power| root_of_unity(n * power, self.size));
        let table: Vec<_> = (0..self.size / self.radix as u32).map(powers_of_root).collect();
        buffer_of(device, "fft twiddles", &table, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE)
    }
}

#[test]
fn hardware_gets_radix_4_wherever_a_line_fits_in_a_workgroup() {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other};
    let limits = wgpu::Limits::default();
    for hardware in [DiscreteGpu, IntegratedGpu, Other] {
        assert_eq!(Radix::best(hardware, 1024, &limits), Radix::Four);
        assert_eq!(Radix::best(hardware, 2048, &limits), Radix::Sixteen);
    }
    assert_eq!(Radix::best(Cpu, 256, &limits), Radix::Sixteen);
}

//! What each part needs of a device's limits, so that a small adapter gets a message and not a validation error.
//!
//! Every need is within WebGPU's default limits. A test runs each part on a device that has exactly these.

use super::FftKernel;
use crate::{Error, Result};

/// Passes if a device's limits are at least the given ones. `$part` names what needs them.
macro_rules! require_limits {
    ($limits:expr, $part:literal; $($name:ident: $needed:expr),+ $(,)?) => {
        check_all($part, &[$(Need { name: stringify!($name), needed: $needed, offered: $limits.$name.into() }),+])
    };
}

struct Need {
    /// The field of `wgpu::Limits`.
    name: &'static str,
    needed: u64,
    offered: u64,
}

/// The limits that do not depend on the size.
pub(super) fn check_fft(limits: &wgpu::Limits, kernel: FftKernel) -> Result<()> {
    if kernel != FftKernel::Butterfly {
        return require_limits!(limits, "the FFT"; max_storage_buffers_per_shader_stage: 2, max_uniform_buffers_per_shader_stage: 2);
    }
    require_limits!(limits, "the butterfly FFT";
        max_storage_buffers_per_shader_stage: 3,
        max_compute_invocations_per_workgroup: 256,
        max_compute_workgroup_size_x: 16,
        max_compute_workgroup_size_y: 16,
    )
}

/// The limits that do not depend on the size.
pub(super) fn check_ocean(limits: &wgpu::Limits, kernel: FftKernel) -> Result<()> {
    require_limits!(limits, "the ocean";
        max_texture_dimension_2d: 512,
        max_bind_groups: 2,
        max_sampled_textures_per_shader_stage: 6,
        max_storage_textures_per_shader_stage: 4,
        max_storage_buffers_per_shader_stage: 2,
        max_uniform_buffers_per_shader_stage: 2,
        max_texture_array_layers: 8,
        max_compute_invocations_per_workgroup: 64,
        max_compute_workgroup_size_x: 64,
        max_compute_workgroup_size_y: 8,
        max_compute_workgroup_storage_size: 1024,
    )?;
    check_fft(limits, kernel)
}

#[cfg(feature = "render")]
pub(crate) fn check_renderer(limits: &wgpu::Limits, longest_texture_side: u32) -> Result<()> {
    check_ocean(limits, FftKernel::Fused)?;
    require_limits!(limits, "the renderer, at this quality,";
        max_texture_dimension_2d: longest_texture_side.into(),
        max_texture_dimension_3d: 64,
        max_bind_groups: 3,
        max_sampled_textures_per_shader_stage: 16,
        max_samplers_per_shader_stage: 8,
        max_storage_buffers_per_shader_stage: 4,
        max_uniform_buffers_per_shader_stage: 4,
        max_vertex_attributes: 16,
        max_vertex_buffers: 3,
        max_inter_stage_shader_variables: 8,
        max_compute_workgroup_size_z: 4,
    )
}

fn check_all(part: &str, needs: &[Need]) -> Result<()> {
    let unmet = needs.iter().filter(|need| need.offered < need.needed);
    let shortfalls: Vec<String> =
        unmet.map(|Need { name, needed, offered }| format!("{name} of {needed} (it has {offered})")).collect();
    if shortfalls.is_empty() {
        return Ok(());
    }
    Err(Error::Gpu(format!(
        "{part} needs a graphics device with {}; update its driver or choose another adapter, and if you opened the \
         device yourself, ask for wgpu::Limits::default()",
        shortfalls.join(" and ")
    )))
}

/// Passes if the device's limit called `name` allows what a transform of this `size` needs.
pub(super) fn check_limit(size: u32, name: &str, needed: u64, limit: u64) -> Result<()> {
    if needed <= limit {
        return Ok(());
    }
    Err(Error::Gpu(format!(
        "size {size} is too large for this adapter: it needs a {name} of {needed}, and the device has {limit}; \
         use a smaller size, or another adapter"
    )))
}

//! Short ways to make the wgpu objects that every stage needs.

use wgpu::util::DeviceExt;

use crate::{Error, Result};

/// The text of files under `shaders/`, joined.
macro_rules! wgsl {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;

pub(crate) fn module(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// A compute shader with one entry point, whose own bindings are group 0.
#[derive(Clone, Debug)]
pub(crate) struct Kernel(wgpu::ComputePipeline);

impl Kernel {
    pub fn new(device: &wgpu::Device, label: &str, source: &str) -> Self {
        Self::with_layout(device, label, source, None)
    }

    pub fn with_layout(device: &wgpu::Device, label: &str, source: &str, layout: Option<&wgpu::PipelineLayout>) -> Self {
        Self(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout,
            module: &module(device, label, source),
            entry_point: None,
            // Every kernel writes workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions { constants: &[], zero_initialize_workgroup_memory: false },
            cache: None,
        }))
    }

    /// Readies a run of `workgroups` with these resources, bound in order.
    pub fn dispatch(&self, device: &wgpu::Device, resources: &[wgpu::BindingResource], workgroups: [u32; 3]) -> Dispatch {
        let group = bind_group(device, &self.0.get_bind_group_layout(0), resources);
        Dispatch { pipeline: self.0.clone(), group, workgroups }
    }
}

/// One run of a [`Kernel`], ready to be recorded any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    pub workgroups: [u32; 3],
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        let [x, y, z] = self.workgroups;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(x, y, z);
    }
}

pub(crate) fn compute_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None })
}

/// Records the dispatches in order, as one compute pass.
pub(crate) fn record(encoder: &mut wgpu::CommandEncoder, label: &str, dispatches: &[Dispatch]) {
    let mut pass = compute_pass(encoder, label);
    dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass));
}

/// Binds the resources in order, from binding 0.
pub(crate) fn bind_group(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
    let entry = |(resource, binding): (&_, u32)| wgpu::BindGroupEntry { binding, resource: Clone::clone(resource) };
    let entries: Vec<_> = resources.iter().zip(0..).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(crate) fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

pub(crate) fn buffer_of<T: bytemuck::Pod>(device: &wgpu::Device, label: &str, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
}

/// Passes if `size` is a power of two in `range`.
pub(crate) fn check_size(name: &str, size: u32, range: std::ops::RangeInclusive<u32>) -> Result<()> {
    if size.is_power_of_two() && range.contains(&size) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{name} is {size}; give a power of two from {} to {}", range.start(), range.end())))
}

/// Passes if the device's limit on `what` allows the `needed` amount.
pub(crate) fn check_limit(size: u32, what: &str, needed: u64, limit: u64) -> Result<()> {
    if needed <= limit {
        return Ok(());
    }
    Err(Error::Gpu(format!(
        "size {size} is too large for this adapter: it needs {needed} {what}, and the limit is {limit}; use a smaller size"
    )))
}

//! Thin helpers over wgpu's descriptors: compute kernels, bind groups, buffers, textures and limit checks.
//!
//! Bindings are always numbered by their order in a list, so a list in Rust reads like the declarations in its shader.

use crate::{Error, Result};

/// Joins the text of files under `shaders/` at compile time, since WGSL has no `#include`.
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

/// A compute pipeline with one entry point, whose own bindings are group 0.
#[derive(Clone, Debug)]
pub(crate) struct Kernel(wgpu::ComputePipeline);

impl Kernel {
    /// Compiles a kernel whose layout is inferred from its source.
    pub fn new(device: &wgpu::Device, label: &str, source: &str) -> Self {
        Self::with_layout(device, label, source, None)
    }

    /// Compiles a kernel with an explicit layout, which it needs if it shares a bind group with other pipelines.
    pub fn with_layout(
        device: &wgpu::Device,
        label: &str,
        source: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> Self {
        Self(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout,
            module: &module(device, label, source),
            entry_point: None,
            // Every kernel writes workgroup memory before it reads it, so clearing it would waste time.
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        }))
    }

    /// Prepares a dispatch of `workgroups`, with these resources bound in order.
    pub fn dispatch(
        &self,
        device: &wgpu::Device,
        resources: &[wgpu::BindingResource],
        workgroups: [u32; 3],
    ) -> Dispatch {
        let bind_group = bind_group(device, &self.0.get_bind_group_layout(0), resources);
        Dispatch { pipeline: self.0.clone(), bind_group, workgroups }
    }
}

/// A [`Kernel`] with its resources and its size, ready to be recorded any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    pub workgroups: [u32; 3],
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        let [x, y, z] = self.workgroups;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(x, y, z);
    }

    /// Records the dispatch as a compute pass of its own, with an ocean's textures bound as group 1.
    pub fn record_sampling(&self, encoder: &mut wgpu::CommandEncoder, label: &str, ocean: &wgpu::BindGroup) {
        let mut pass = compute_pass(encoder, label);
        pass.set_bind_group(1, ocean, &[]);
        self.record(&mut pass);
    }
}

pub(crate) fn compute_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None })
}

/// Records the dispatches in order, as one compute pass.
pub(crate) fn record<'a>(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    dispatches: impl IntoIterator<Item = &'a Dispatch>,
) {
    let mut pass = compute_pass(encoder, label);
    for dispatch in dispatches {
        dispatch.record(&mut pass);
    }
}

/// Creates a bind group of these resources in order, from binding 0.
pub(crate) fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Creates a buffer of zeros.
pub(crate) fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

/// Creates a buffer that holds these items.
pub(crate) fn buffer_of<T: bytemuck::Pod>(
    device: &wgpu::Device,
    label: &str,
    items: &[T],
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let contents: &[u8] = bytemuck::cast_slice(items);
    let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
    let mapped_at_creation = size > 0;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation });
    // A lost device maps nothing, at which wgpu's own `create_buffer_init` panics.
    if mapped_at_creation && let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
        mapped.slice(..contents.len()).copy_from_slice(contents);
        drop(mapped);
        buffer.unmap();
    }
    buffer
}

/// Passes if `size` is a power of two in `range`.
pub(crate) fn check_size(name: &str, size: u32, range: std::ops::RangeInclusive<u32>) -> Result<()> {
    if size.is_power_of_two() && range.contains(&size) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{name} is {size}; give a power of two from {} to {}", range.start(), range.end())))
}

/// Creates a 2D texture array that shaders can read and write, and that can be copied to and from.
pub(crate) fn texture_array(
    device: &wgpu::Device,
    label: &str,
    format: wgpu::TextureFormat,
    [width, height, depth_or_array_layers]: [u32; 3],
    mip_level_count: u32,
) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
        view_formats: &[],
    })
}

/// The bytes in all of a texture's levels and layers, for one sample.
pub(crate) fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    let sizes = (0..texture.mip_level_count()).map(|level| texture.size().mip_level_size(level, texture.dimension()));
    sizes.map(|size| texture.format().theoretical_memory_footprint(size)).sum()
}

/// Creates a trilinear sampler that repeats in every direction.
pub(crate) fn sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        address_mode_w: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Creates a uniform buffer for one `T`, to be written every frame.
pub(crate) fn uniform<T>(device: &wgpu::Device, label: &str) -> wgpu::Buffer {
    buffer(device, label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)
}

/// What one binding of a bind group layout holds.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer that is only read.
    Input,
    /// A storage buffer that is read and written.
    Output,
    /// A filtering sampler.
    Sampler,
    /// A filterable 2D texture array.
    Map,
    /// An `Rgba16Float` texture array that is only written.
    OutputMap,
    /// A filterable 3D texture.
    #[cfg(feature = "render")]
    Volume,
    /// A 2D texture of unsigned integers.
    Integers,
    /// A 2D array of depths.
    #[cfg(feature = "render")]
    DepthMap,
    /// A sampler that compares depths, for a shadow map.
    #[cfg(feature = "render")]
    Comparison,
}

impl Slot {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::TextureViewDimension as Dimension;
        use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let filterable = TextureSampleType::Float { filterable: true };
        match self {
            Self::Uniform => buffer(BufferBindingType::Uniform),
            Self::Input => buffer(BufferBindingType::Storage { read_only: true }),
            Self::Output => buffer(BufferBindingType::Storage { read_only: false }),
            Self::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Self::Map => texture(filterable, Dimension::D2Array),
            Self::OutputMap => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: wgpu::TextureFormat::Rgba16Float,
                view_dimension: Dimension::D2Array,
            },
            #[cfg(feature = "render")]
            Self::Volume => texture(filterable, Dimension::D3),
            Self::Integers => texture(TextureSampleType::Uint, Dimension::D2),
            #[cfg(feature = "render")]
            Self::DepthMap => texture(TextureSampleType::Depth, Dimension::D2Array),
            #[cfg(feature = "render")]
            Self::Comparison => BindingType::Sampler(SamplerBindingType::Comparison),
        }
    }
}

/// Creates a bind group layout of these slots in order, from binding 0.
pub(crate) fn group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    slots: &[Slot],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(slots)
        .map(|(binding, slot)| wgpu::BindGroupLayoutEntry { binding, visibility, ty: slot.binding_type(), count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Creates a pipeline layout of these bind groups in order, from group 0.
pub(crate) fn pipeline_layout(device: &wgpu::Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let bind_group_layouts = &groups.iter().copied().map(Some).collect::<Vec<_>>();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts,
        immediate_size: 0,
    })
}

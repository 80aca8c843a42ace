//! Creates the renderer's textures: attachments, a volume for noise, and textures uploaded from images.

use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use super::pipelines::HDR_FORMAT;
use crate::gpu::mipmap::view;

/// Describes a 2D texture with one level and one sample, which shaders can read and which has `usage` as well.
pub(super) fn descriptor(format: TextureFormat, size: UVec2, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | usage,
        view_formats: &[],
    }
}

/// Creates a texture for a render pass to draw on.
pub(super) fn attachment(
    device: &wgpu::Device,
    format: TextureFormat,
    size: UVec2,
    sample_count: u32,
) -> wgpu::TextureView {
    let descriptor =
        wgpu::TextureDescriptor { sample_count, ..descriptor(format, size, TextureUsages::RENDER_ATTACHMENT) };
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}

/// Creates a cubic 3D texture for a compute shader to fill.
pub(super) fn volume(device: &wgpu::Device, side: u32) -> wgpu::TextureView {
    let mut descriptor = descriptor(HDR_FORMAT, UVec2::splat(side), TextureUsages::STORAGE_BINDING);
    descriptor.dimension = wgpu::TextureDimension::D3;
    descriptor.size.depth_or_array_layers = side;
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}

/// Uploads half-precision radiance, with no mip levels.
pub(super) fn from_radiance(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: UVec2,
    texels: &[[half::f16; 4]],
) -> wgpu::TextureView {
    upload(device, queue, &descriptor(HDR_FORMAT, size, TextureUsages::empty()), bytemuck::cast_slice(texels))
}

/// Uploads an sRGB image with a full chain of mip levels, which are made on the CPU.
pub(super) fn from_image(device: &wgpu::Device, queue: &wgpu::Queue, image: &image::RgbaImage) -> wgpu::TextureView {
    let size = UVec2::from(image.dimensions());
    let mut descriptor = descriptor(TextureFormat::Rgba8UnormSrgb, size, TextureUsages::empty());
    descriptor.mip_level_count = size.max_element().ilog2() + 1;

    let mut all_levels = image.to_vec();
    let mut mip = image.clone();
    for level in 1..descriptor.mip_level_count {
        mip = image::imageops::thumbnail(&mip, (size.x >> level).max(1), (size.y >> level).max(1));
        all_levels.extend_from_slice(&mip);
    }
    upload(device, queue, &descriptor, &all_levels)
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    descriptor: &wgpu::TextureDescriptor,
    bytes: &[u8],
) -> wgpu::TextureView {
    view(&device.create_texture_with_data(queue, descriptor, Default::default(), bytes), 0, None)
}

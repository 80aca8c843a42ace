//! Creates the renderer's textures: attachments, a volume for noise, and textures uploaded from images.

use std::sync::Arc;

use glam::UVec2;
use image::{RgbaImage, imageops};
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

/// Uploads images as the layers of an array, with mip levels that are made on the CPU. They are scaled to the size of the
/// largest, up to `max_side`. With none, it has one white texel.
pub(super) fn from_images(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: TextureFormat,
    images: &[&Arc<RgbaImage>],
    max_side: u32,
) -> wgpu::TextureView {
    let sizes = images.iter().map(|image| UVec2::from(image.dimensions()));
    let size = sizes.fold(UVec2::ONE, UVec2::max).min(UVec2::splat(max_side));
    let mut descriptor = descriptor(format, size, TextureUsages::empty());
    descriptor.mip_level_count = size.max_element().ilog2() + 1;
    descriptor.size.depth_or_array_layers = images.len().max(1) as u32;

    let mut bytes = if images.is_empty() { vec![u8::MAX; 4] } else { Vec::new() };
    for image in images {
        let mut mip = if UVec2::from(image.dimensions()).cmpge(size).all() {
            imageops::thumbnail(image.as_ref(), size.x, size.y)
        } else {
            imageops::resize(image.as_ref(), size.x, size.y, imageops::FilterType::Triangle)
        };
        bytes.extend_from_slice(&mip);
        for level in 1..descriptor.mip_level_count {
            mip = imageops::thumbnail(&mip, (size.x >> level).max(1), (size.y >> level).max(1));
            bytes.extend_from_slice(&mip);
        }
    }
    upload(device, queue, &descriptor, &bytes)
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    descriptor: &wgpu::TextureDescriptor,
    bytes: &[u8],
) -> wgpu::TextureView {
    view(&device.create_texture_with_data(queue, descriptor, Default::default(), bytes), 0, None)
}

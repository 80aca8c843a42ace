//! Textures to draw on, and textures made from images.

use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::mipmap::view;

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

/// A cube of texels, for a shader to fill.
pub(super) fn volume(device: &wgpu::Device, side: u32) -> wgpu::TextureView {
    let mut descriptor = descriptor(TextureFormat::Rgba16Float, UVec2::splat(side), TextureUsages::STORAGE_BINDING);
    (descriptor.dimension, descriptor.size.depth_or_array_layers) = (wgpu::TextureDimension::D3, side);
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}

/// `texels` holds each level in turn.
pub(super) fn uploaded(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: TextureFormat,
    (size, mip_level_count): (UVec2, u32),
    texels: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor { mip_level_count, ..descriptor(format, size, TextureUsages::empty()) };
    view(&device.create_texture_with_data(queue, &descriptor, Default::default(), texels), 0, None)
}

/// An sRGB image, with every smaller level.
pub(super) fn of_image(device: &wgpu::Device, queue: &wgpu::Queue, image: &image::RgbaImage) -> wgpu::TextureView {
    let size = UVec2::from(image.dimensions());
    let (levels, mut texels, mut smaller) = (size.max_element().ilog2() + 1, image.to_vec(), image.clone());
    for level in 1..levels {
        smaller = image::imageops::thumbnail(&smaller, (size.x >> level).max(1), (size.y >> level).max(1));
        texels.extend_from_slice(&smaller);
    }
    uploaded(device, queue, TextureFormat::Rgba8UnormSrgb, (size, levels), &texels)
}

//! Half-precision texture arrays with a full chain of mip levels, and the passes that fill the chain.

use wgpu::BindingResource::{Sampler, TextureView};

use super::resources::{Dispatch, Kernel, sampler, texture_array, wgsl};

const WORKGROUP_SIDE: u32 = 8;

/// Makes [`Mipmapped`] textures.
#[derive(Debug)]
pub(crate) struct Mipmapper {
    kernel: Kernel,
    bilinear: wgpu::Sampler,
}

impl Mipmapper {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { kernel: Kernel::new(device, "mipmap", wgsl!("mipmap")), bilinear: sampler(device) }
    }

    pub fn texture(&self, device: &wgpu::Device, label: &str, [width, height, layers]: [u32; 3]) -> Mipmapped {
        let levels = width.max(height).ilog2() + 1;
        self.chain(
            device,
            texture_array(device, label, wgpu::TextureFormat::Rgba16Float, [width, height, layers], levels),
        )
    }

    /// For a half-precision texture with the `STORAGE_BINDING` usage.
    pub fn chain(&self, device: &wgpu::Device, texture: wgpu::Texture) -> Mipmapped {
        let (wgpu::Extent3d { width, height, depth_or_array_layers: layers }, levels) =
            (texture.size(), texture.mip_level_count());
        let level = |level| view(&texture, level, Some(1));
        let shrink = |to: u32| {
            let [x, y] = [width, height].map(|side| (side >> to).max(1).div_ceil(WORKGROUP_SIDE));
            let resources = [TextureView(&level(to - 1)), Sampler(&self.bilinear), TextureView(&level(to))];
            self.kernel.dispatch(device, &resources, [x, y, layers])
        };
        Mipmapped { shrink: (1..levels).map(shrink).collect(), top: level(0), whole: view(&texture, 0, None), texture }
    }
}

/// A view of a texture as an array, even if it has one layer.
pub(crate) fn view(texture: &wgpu::Texture, base_mip_level: u32, mip_level_count: Option<u32>) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension,
        base_mip_level,
        mip_level_count,
        ..Default::default()
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Mipmapped {
    pub texture: wgpu::Texture,
    /// The largest level, to write to.
    pub top: wgpu::TextureView,
    /// Every level, to sample.
    pub whole: wgpu::TextureView,
    /// Fills the other levels from the largest.
    pub shrink: Vec<Dispatch>,
}

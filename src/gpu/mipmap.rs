//! Half-precision texture arrays with mip chains, and the compute dispatches that fill them.
//!
//! wgpu does not generate mipmaps, so each level is box-filtered from the one above by `shaders/mipmap.wgsl`.

use wgpu::BindingResource::{Sampler, TextureView};

use super::resources::{Dispatch, Kernel, sampler, texture_array, wgsl};

/// The side of a workgroup in `mipmap.wgsl`.
const WORKGROUP_SIDE: u32 = 8;

/// A texture array with a mip chain.
#[derive(Clone, Debug)]
pub(crate) struct Mipmapped {
    pub texture: wgpu::Texture,
    /// A view of the largest level, to write to.
    pub top: wgpu::TextureView,
    /// A view of every level, to sample.
    pub whole: wgpu::TextureView,
    /// Recorded in order, these fill the other levels from the largest.
    pub shrink: Vec<Dispatch>,
}

/// Makes [`Mipmapped`] textures, which share one downsampling pipeline.
#[derive(Debug)]
pub(crate) struct Mipmapper {
    kernel: Kernel,
    bilinear: wgpu::Sampler,
}

impl Mipmapper {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { kernel: Kernel::new(device, "mipmap", wgsl!("mipmap")), bilinear: sampler(device) }
    }

    /// Creates an `Rgba16Float` texture array whose levels go down to one texel.
    pub fn texture(&self, device: &wgpu::Device, label: &str, size @ [width, height, _]: [u32; 3]) -> Mipmapped {
        let level_count = width.max(height).ilog2() + 1;
        self.chain(device, texture_array(device, label, wgpu::TextureFormat::Rgba16Float, size, level_count))
    }

    /// Prepares to fill the levels of an existing `Rgba16Float` texture, which must have the `STORAGE_BINDING` usage.
    pub fn chain(&self, device: &wgpu::Device, texture: wgpu::Texture) -> Mipmapped {
        let level_view = |level| view(&texture, level, Some(1));
        let downsample_into = |level: u32| {
            let size = texture.size().mip_level_size(level, texture.dimension());
            let [x, y] = [size.width, size.height].map(|side| side.div_ceil(WORKGROUP_SIDE));
            let (source, destination) = (level_view(level - 1), level_view(level));
            let resources = [TextureView(&source), Sampler(&self.bilinear), TextureView(&destination)];
            self.kernel.dispatch(device, &resources, [x, y, size.depth_or_array_layers])
        };
        Mipmapped {
            shrink: (1..texture.mip_level_count()).map(downsample_into).collect(),
            top: level_view(0),
            whole: view(&texture, 0, None),
            texture,
        }
    }
}

/// Views some mip levels of a texture as an array, even if it has one layer.
pub(crate) fn view(texture: &wgpu::Texture, base_mip_level: u32, mip_level_count: Option<u32>) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        base_mip_level,
        mip_level_count,
        ..Default::default()
    })
}

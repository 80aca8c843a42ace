//! Half-precision texture arrays with mip chains, and the compute dispatches that fill them.
//!
//! wgpu does not generate mipmaps, so each level is box-filtered from the one above. `shaders/mipmap.wgsl` makes one
//! level of any texture. `shaders/mip_levels.wgsl` makes four at a time of a square whose side is a power of two, since
//! the small levels cost a GPU almost nothing but the wait between dispatches.

use wgpu::BindingResource::{Sampler, TextureView};

use super::resources::{Dispatch, Kernel, record, sampler, texture_array, wgsl};

/// The side of a workgroup in `mipmap.wgsl`.
const WORKGROUP_SIDE: u32 = 8;
/// The levels that `mip_levels.wgsl` writes, and the side of one workgroup's tile in the first of them.
pub(crate) const LEVELS_PER_DISPATCH: u32 = 4;
const TILE_SIDE: u32 = 16;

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

/// Makes [`Mipmapped`] textures, which share the downsampling pipelines.
#[derive(Debug)]
pub(crate) struct Mipmapper {
    one_level: Kernel,
    four_levels: Kernel,
    bilinear: wgpu::Sampler,
}

impl Mipmapper {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            one_level: Kernel::new(device, "mipmap", wgsl!("mipmap")),
            four_levels: Kernel::new(device, "mip levels", wgsl!("mip_levels", "mip_from_above")),
            bilinear: sampler(device),
        }
    }

    /// Creates an `Rgba16Float` texture array whose levels go down to one texel.
    pub fn texture(&self, device: &wgpu::Device, label: &str, size: [u32; 3]) -> Mipmapped {
        self.chain(device, texture_with_all_levels(device, label, size))
    }

    /// Prepares to fill the levels of an existing `Rgba16Float` texture, which must have the `STORAGE_BINDING` usage.
    pub fn chain(&self, device: &wgpu::Device, texture: wgpu::Texture) -> Mipmapped {
        self.chain_from(device, texture, 1)
    }

    /// A version of [`chain`](Self::chain) for a texture whose levels before `first_level` are filled in another way.
    pub fn chain_from(&self, device: &wgpu::Device, texture: wgpu::Texture, first_level: u32) -> Mipmapped {
        let level_count = texture.mip_level_count();
        let is_square = texture.width() == texture.height() && texture.width().is_power_of_two();
        let shrink = if is_square && level_count > LEVELS_PER_DISPATCH {
            // The last dispatch may start early and make some levels again, so that it has four to bind.
            let starts = (first_level..level_count).step_by(LEVELS_PER_DISPATCH as usize);
            let starts = starts.map(|level| level.min(level_count - LEVELS_PER_DISPATCH));
            starts.map(|level| self.four_levels_from(device, &texture, level)).collect()
        } else {
            (first_level..level_count).map(|level| self.one_level(device, &texture, level)).collect()
        };
        Mipmapped { shrink, top: level_view(&texture, 0), whole: view(&texture, 0, None), texture }
    }

    fn one_level(&self, device: &wgpu::Device, texture: &wgpu::Texture, level: u32) -> Dispatch {
        let size = texture.size().mip_level_size(level, texture.dimension());
        let [x, y] = [size.width, size.height].map(|side| side.div_ceil(WORKGROUP_SIDE));
        let (source, destination) = (level_view(texture, level - 1), level_view(texture, level));
        let resources = [TextureView(&source), Sampler(&self.bilinear), TextureView(&destination)];
        self.one_level.dispatch(device, &resources, [x, y, size.depth_or_array_layers])
    }

    fn four_levels_from(&self, device: &wgpu::Device, texture: &wgpu::Texture, first_level: u32) -> Dispatch {
        let source = level_view(texture, first_level - 1);
        let resources = [TextureView(&source), Sampler(&self.bilinear)];
        four_level_dispatch(device, &self.four_levels, texture, first_level, &resources)
    }
}

/// Records a pass that fills the mip levels of textures whose largest levels an earlier pass has written.
///
/// The transition works round a fault in wgpu 30. If an encoder has so far used only some levels of a texture, and a
/// pass first writes and then reads another level, wgpu takes that level to begin in the state in which it ends. The
/// pass then writes to an image that is in a read-only layout. So every level is given a state beforehand.
pub(crate) fn fill_levels<const N: usize>(encoder: &mut wgpu::CommandEncoder, label: &str, maps: [&Mipmapped; N]) {
    let to_sampled = maps.map(|map| wgpu::TextureTransition {
        texture: &map.texture,
        selector: None,
        state: wgpu::TextureUses::RESOURCE,
    });
    encoder.transition_resources(std::iter::empty(), to_sampled.into_iter());
    record(encoder, label, maps.into_iter().flat_map(|map| &map.shrink));
}

/// Binds a kernel that includes `mip_levels.wgsl` to four levels of a texture, and then to its own resources.
pub(crate) fn four_level_dispatch(
    device: &wgpu::Device,
    kernel: &Kernel,
    texture: &wgpu::Texture,
    first_level: u32,
    own_resources: &[wgpu::BindingResource],
) -> Dispatch {
    let levels = first_level..first_level + LEVELS_PER_DISPATCH;
    let views: Vec<_> = levels.map(|level| level_view(texture, level)).collect();
    let resources: Vec<_> = views.iter().map(TextureView).chain(own_resources.iter().cloned()).collect();
    let tiles = (texture.width() >> first_level).div_ceil(TILE_SIDE);
    kernel.dispatch(device, &resources, [tiles, tiles, texture.depth_or_array_layers()])
}

/// Creates an `Rgba16Float` texture array whose levels go down to one texel.
pub(crate) fn texture_with_all_levels(device: &wgpu::Device, label: &str, size: [u32; 3]) -> wgpu::Texture {
    let [width, height, _] = size;
    texture_array(device, label, wgpu::TextureFormat::Rgba16Float, size, width.max(height).ilog2() + 1)
}

fn level_view(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    view(texture, level, Some(1))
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

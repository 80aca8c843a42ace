//! One texture of integers, which the shaders read as plain memory.
//!
//! It holds the wakes, the table of rings and the flow map. Then, for each bake of the mix, it holds the surf's maps with
//! their directories and the BVH that finds them. `ocean/grid.wgsl`, `ocean/surf_trains.wgsl` and `ocean/wake.wgsl` read
//! it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2, Vec2};
use wgpu::util::DeviceExt;

use crate::gpu::resources::texture_bytes;
use crate::sea::{BvhNode, Surf, SurfMap, SurfNode, SurfPart, TRAINS};
use crate::water::wake::{RING_TABLE, RING_TABLE_TEXELS};
use crate::{Chart, Error, FlowMap, Result};

pub(super) type Texel = [u32; 4];

/// The addresses of the first parts, as in `ocean/grid.wgsl`. Each begins a row, whatever the texture's width.
pub(super) const RING_TABLE_ADDRESS: usize = 3 * 8192;
const FLOW_MAP_ADDRESS: usize = RING_TABLE_ADDRESS + RING_TABLE_TEXELS;

/// The twin of `OceanGrid` in `ocean/grid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct GridUniform {
    corner: IVec2,
    corner_place: Vec2,
    cells_per_m: Vec2,
    cells: UVec2,
}

impl GridUniform {
    pub fn new(chart: Chart) -> Self {
        let corner_m = chart.north_west_m().round();
        Self {
            corner: corner_m.as_ivec2(),
            corner_place: chart.place(corner_m).as_vec2(),
            cells_per_m: (DVec2::new(1.0, -1.0) / chart.cell_m()).as_vec2(),
            cells: chart.nodes - 1,
        }
    }
}

/// A node of a BVH, as `ocean_surf_cell` reads it. A branch has only its grid, of one cell, and where it skips to.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedBvhNode {
    grid: GridUniform,
    skip_to: u32,
    directory_word_address: u32,
    amplitude_unit_m: f32,
    phase_unit_turns: f32,
}

/// The twin of `OceanSurfPart` in `ocean/surf_trains.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct SurfPartUniform {
    weights: [f32; TRAINS],
    elapsed_turns: [f32; TRAINS],
    bvh_address: u32,
    bvh_nodes: u32,
    share: f32,
    padding: u32,
}

#[derive(Debug)]
pub(super) struct OceanMemory {
    pub view: wgpu::TextureView,
    /// The address of each part's BVH.
    bvh_addresses: Vec<u32>,
    has_ring_table: bool,
}

impl OceanMemory {
    /// Makes a memory with room for the wakes alone.
    pub fn open_sea(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::of(device, queue, vec![Texel::default(); FLOW_MAP_ADDRESS], Vec::new())
    }

    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        flow_map: Option<&FlowMap>,
        parts: &[SurfPart],
    ) -> Result<Self> {
        let mut texels = vec![Texel::default(); FLOW_MAP_ADDRESS];
        if let Some(map) = flow_map {
            append_words(&mut texels, map.velocities.iter().map(|&velocity| bytemuck::must_cast(velocity)));
        }
        let bvh_addresses = parts.iter().map(|part| append_surf(&mut texels, part.surf())).collect();

        let width = width_for(&texels);
        let max_side = device.limits().max_texture_dimension_2d;
        if width > max_side {
            return Err(Error::Gpu(format!(
                "this coast's surf needs a max_texture_dimension_2d of {width}, and the device has {max_side}; use less \
                 land, or another adapter"
            )));
        }
        Ok(Self::of(device, queue, texels, bvh_addresses))
    }

    fn of(device: &wgpu::Device, queue: &wgpu::Queue, texels: Vec<Texel>, bvh_addresses: Vec<u32>) -> Self {
        Self { view: upload(device, queue, width_for(&texels), texels), bvh_addresses, has_ring_table: false }
    }

    /// Replaces the wakes. The texels are padded to fill their last row.
    pub fn write_wakes(&mut self, queue: &wgpu::Queue, texels: &mut Vec<Texel>, has_rings: bool) {
        texels.resize(texels.len().next_multiple_of(1 << self.log2_width()), Texel::default());
        self.write_rows(queue, 0, bytemuck::cast_slice(texels));
        if has_rings && !std::mem::replace(&mut self.has_ring_table, true) {
            self.write_rows(queue, RING_TABLE_ADDRESS, bytemuck::cast_slice(&RING_TABLE));
        }
    }

    fn write_rows(&self, queue: &wgpu::Queue, address: usize, bytes: &[u8]) {
        let texture = self.view.texture();
        let (width, row_bytes) = (texture.width(), texture.width() * size_of::<Texel>() as u32);
        let origin = wgpu::Origin3d { x: 0, y: address as u32 / width, z: 0 };
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None },
            wgpu::Extent3d { width, height: bytes.len() as u32 / row_bytes, depth_or_array_layers: 1 },
        );
    }

    /// The uniform of one of the parts that this memory was made from, at any time.
    pub fn part_uniform(&self, index: usize, part: &SurfPart) -> SurfPartUniform {
        SurfPartUniform {
            weights: part.weights,
            elapsed_turns: part.elapsed_turns,
            bvh_address: self.bvh_addresses[index],
            bvh_nodes: part.surf().bvh.nodes.len() as u32,
            share: part.share as f32,
            padding: 0,
        }
    }

    pub fn log2_width(&self) -> u32 {
        self.view.texture().width().ilog2()
    }

    pub fn memory_bytes(&self) -> u64 {
        texture_bytes(self.view.texture())
    }
}

/// Returns the address of the BVH.
fn append_surf(texels: &mut Vec<Texel>, surf: &Surf) -> u32 {
    let directories: Vec<u32> = surf.maps.iter().map(|map| append_map(texels, map)).collect();
    let pack = |node: &BvhNode| {
        let [min_m, max_m] = node.bounds_m;
        let rectangle = Chart::new(min_m.midpoint(max_m), max_m - min_m, UVec2::splat(2));
        let branch =
            PackedBvhNode { grid: GridUniform::new(rectangle), skip_to: node.skip_to as u32, ..Zeroable::zeroed() };
        node.chart.map_or(branch, |index| PackedBvhNode {
            grid: GridUniform::new(surf.maps[index].chart),
            directory_word_address: directories[index],
            amplitude_unit_m: surf.maps[index].amplitude_unit_m,
            phase_unit_turns: surf.maps[index].phase_unit_turns,
            ..branch
        })
    };
    let address = texels.len() as u32;
    texels.extend_from_slice(bytemuck::cast_slice(&surf.bvh.nodes.iter().map(pack).collect::<Vec<_>>()));
    address
}

/// Returns the word address of the directory, which holds the address of each node.
fn append_map(texels: &mut Vec<Texel>, map: &SurfMap) -> u32 {
    const TEXELS_PER_NODE: u32 = (size_of::<SurfNode>() / size_of::<Texel>()) as u32;
    let first_node = texels.len() as u32;
    texels.extend_from_slice(bytemuck::cast_slice(&map.nodes));
    let word_address = texels.as_flattened().len() as u32;
    let address_of = |&node: &u32| if node == SurfMap::NO_NODE { 0 } else { first_node + TEXELS_PER_NODE * node };
    append_words(texels, map.directory.iter().map(address_of));
    word_address
}

fn append_words(texels: &mut Vec<Texel>, words: impl ExactSizeIterator<Item = u32>) {
    let first = texels.len();
    texels.resize(first + words.len().div_ceil(4), Texel::default());
    for (slot, word) in texels[first..].as_flattened_mut().iter_mut().zip(words) {
        *slot = word;
    }
}

fn width_for(texels: &[Texel]) -> u32 {
    ((texels.len() - 1).isqrt() as u32 + 1).next_power_of_two()
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, width: u32, mut texels: Vec<Texel>) -> wgpu::TextureView {
    let height = (texels.len() as u32).div_ceil(width);
    texels.resize((width * height) as usize, Texel::default());
    let descriptor = wgpu::TextureDescriptor {
        label: Some("ocean memory"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        device.create_texture_with_data(queue, &descriptor, Default::default(), bytemuck::cast_slice(&texels));
    texture.create_view(&Default::default())
}

#[test]
fn structs_match_their_wgsl_twins() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(GridUniform, "OceanGrid", ""; corner, corner_place, cells_per_m, cells);
    assert_twins!(SurfPartUniform, "OceanSurfPart", ""; weights, elapsed_turns, bvh_address, bvh_nodes, share);
}

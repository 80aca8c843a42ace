//! Uploads the shelters that are being mixed as the array layers of one texture, for `ocean/shelter.wgsl`.
//!
//! Each layer is a texture atlas of one shelter's maps. The BVH that finds the maps has its root in the uniform, and its
//! other nodes in the first rows of the first layer. So there can be any number of maps with no more bindings.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2, Vec2};
use wgpu::util::DeviceExt;

use crate::gpu::mipmap::view;
use crate::gpu::resources::texture_bytes;
use crate::sea::{BvhNode, Chart, MAX_MIXED_BAKES, NearshoreMix, SHELTER_CLASSES, ShelterWeights};

type Texel = [u8; SHELTER_CLASSES];

const TEXELS_PER_NODE: u32 = (size_of::<ShelterNode>() / size_of::<Texel>()) as u32;

/// The twin of `OceanShelterNode` in `ocean/shelter.wgsl`, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct ShelterNode {
    corner: IVec2,
    corner_uv: Vec2,
    uv_per_m: Vec2,
    atlas_uv: Vec2,
    atlas_span: Vec2,
    cell_m: f32,
    skip_to: u32,
}

/// The twin of `OceanShelter` in `ocean/shelter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct ShelterUniform {
    shares: [[f32; SHELTER_CLASSES]; MAX_MIXED_BAKES],
    root: ShelterNode,
    layer_count: u32,
    log2_nodes_per_row: u32,
    padding: [u32; 2],
}

/// The shelters of the bakes in a mix. In the open sea the texture is one texel.
#[derive(Debug)]
pub(super) struct ShelterTexture {
    pub view: wgpu::TextureView,
    /// The parts of the uniform that never change.
    steady_uniform: ShelterUniform,
}

impl ShelterTexture {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, mix: &NearshoreMix) -> Self {
        let shelters: Vec<&ShelterWeights> = mix.0.iter().map(|bake| &bake.nearshore.weights).collect();
        let Some(first) = shelters.first() else {
            let view = upload(device, queue, UVec2::ONE, 1, &[ShelterWeights::OPEN_SEA]);
            return Self { view, steady_uniform: ShelterUniform::zeroed() };
        };

        // Every bake's shelter lies on the same charts, so one atlas layout and one BVH serve them all.
        let atlas = Atlas::new(first);
        let nodes: Vec<ShelterNode> = first.bvh.nodes.iter().map(|node| atlas.encode_node(first, node)).collect();
        let mut texels: Vec<Texel> = shelters.iter().flat_map(|shelter| atlas.layer(shelter)).collect();
        atlas.write_nodes(&nodes[1..], &mut texels);
        Self {
            view: upload(device, queue, atlas.size, shelters.len() as u32, &texels),
            steady_uniform: ShelterUniform {
                root: nodes[0],
                layer_count: shelters.len() as u32,
                log2_nodes_per_row: atlas.nodes_per_row.ilog2(),
                ..Zeroable::zeroed()
            },
        }
    }

    /// The uniform for any mix of the bakes that this texture was made from.
    pub fn uniform(&self, mix: &NearshoreMix) -> ShelterUniform {
        let mut uniform = self.steady_uniform;
        for (shares, bake) in uniform.shares.iter_mut().zip(&mix.0) {
            *shares = bake.weight_shares.into();
        }
        uniform
    }

    pub fn memory_bytes(&self) -> u64 {
        texture_bytes(self.view.texture())
    }
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, size: UVec2, layers: u32, texels: &[Texel]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("ocean shelter"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), texels.as_flattened());
    view(&texture, 0, None)
}

/// Where a shelter's maps and BVH nodes lie in a layer.
struct Atlas {
    size: UVec2,
    /// How many of the BVH's nodes a row holds. It is a power of two.
    nodes_per_row: u32,
    /// The first texel of each map.
    origins: Vec<UVec2>,
}

impl Atlas {
    /// Places the maps by shelf packing, tallest first, under the rows that the BVH takes.
    fn new(shelter: &ShelterWeights) -> Self {
        /// Shelves waste at most half their area, so an atlas this much wider than a square is never taller than wide.
        const WIDTH_OVER_SQUARE: f64 = 1.6;
        let map_sizes: Vec<UVec2> = shelter.charts().map(|chart| chart.nodes).collect();
        let stored_nodes = shelter.bvh.nodes.len() as u32 - 1;

        let area = map_sizes.iter().map(|size| size.element_product()).sum::<u32>() + stored_nodes * TEXELS_PER_NODE;
        let widest = map_sizes.iter().map(|size| size.x).max().unwrap_or(1);
        let side_by_side = map_sizes.iter().map(|size| size.x).sum();
        let width = ((WIDTH_OVER_SQUARE * f64::from(area).sqrt()) as u32).clamp(widest, side_by_side);
        let nodes_per_row = 1 << (width / TEXELS_PER_NODE).max(1).ilog2();

        let mut tallest_first: Vec<usize> = (0..map_sizes.len()).collect();
        tallest_first.sort_by_key(|&map| std::cmp::Reverse(map_sizes[map].y));
        let mut origins = vec![UVec2::ZERO; map_sizes.len()];
        let mut height = stored_nodes.div_ceil(nodes_per_row);
        let mut cursor = UVec2::new(0, height);
        for map in tallest_first {
            if cursor.x + map_sizes[map].x > width {
                cursor = UVec2::new(0, height);
            }
            origins[map] = cursor;
            cursor.x += map_sizes[map].x;
            height = height.max(cursor.y + map_sizes[map].y);
        }
        Self { size: UVec2::new(width, height), nodes_per_row, origins }
    }

    /// The texels of one shelter's layer.
    fn layer(&self, shelter: &ShelterWeights) -> Vec<Texel> {
        let mut texels = vec![ShelterWeights::OPEN_SEA; self.size.element_product() as usize];
        for (map, origin) in self.origins.iter().enumerate() {
            let map_rows = shelter.texels_of(map).chunks_exact(shelter.chart_of(map).nodes.x as usize);
            for (atlas_row, map_row) in (origin.y..).zip(map_rows) {
                let start = (atlas_row * self.size.x + origin.x) as usize;
                texels[start..][..map_row.len()].copy_from_slice(map_row);
            }
        }
        texels
    }

    /// Writes nodes into the first rows of a layer, with one 32-bit word to a texel.
    fn write_nodes(&self, nodes: &[ShelterNode], texels: &mut [Texel]) {
        let rows = texels.chunks_exact_mut(self.size.x as usize);
        for (row, row_nodes) in rows.zip(nodes.chunks(self.nodes_per_row as usize)) {
            let words: &[Texel] = bytemuck::cast_slice(row_nodes);
            row[..words.len()].copy_from_slice(words);
        }
    }

    fn encode_node(&self, shelter: &ShelterWeights, node: &BvhNode) -> ShelterNode {
        // On a chart of one cell, grid positions are texture coordinates from 0 to 1.
        let [min_m, max_m] = node.bounds_m;
        let rectangle = Chart::new(min_m.midpoint(max_m), max_m - min_m, UVec2::splat(2));
        let corner_m = rectangle.north_west_m().round();
        let mut encoded = ShelterNode {
            corner: corner_m.as_ivec2(),
            corner_uv: rectangle.place(corner_m).as_vec2(),
            uv_per_m: (DVec2::new(1.0, -1.0) / rectangle.cell_m()).as_vec2(),
            skip_to: node.skip_to as u32,
            ..Zeroable::zeroed()
        };
        if let Some(map) = node.chart {
            let chart = shelter.chart_of(map);
            encoded.atlas_uv = (self.origins[map].as_vec2() + 0.5) / self.size.as_vec2();
            encoded.atlas_span = (chart.nodes - 1).as_vec2() / self.size.as_vec2();
            encoded.cell_m = chart.cell_m().max_element() as f32;
        }
        encoded
    }
}

#[test]
fn structs_match_their_wgsl_twins() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(ShelterNode, "OceanShelterNode", "";
        corner, corner_uv, uv_per_m, atlas_uv, atlas_span, cell_m, skip_to);
    assert_twins!(ShelterUniform, "OceanShelter", ""; shares, root, layer_count, log2_nodes_per_row);
}

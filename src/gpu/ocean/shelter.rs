//! A sea's shelters as the layers of one texture, and what the shaders need to read it.
//!
//! A layer is an atlas of one shelter's maps. The tree that finds them has its root in the uniform, and its other nodes
//! in the first rows of the first layer, so that there can be any number with no more bindings.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2, Vec2};

use crate::gpu::mipmap::view;
use crate::sea::{Chart, MOST_AT_ONCE, Shares, Shelter, TreeNode, Weather};

const OPEN_SEA: [u8; 4] = [255; 4];
const NODE_TEXELS: u32 = (size_of::<ShelterNode>() / size_of::<[u8; 4]>()) as u32;

/// `ocean/shelter.wgsl` says what each field is.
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

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct ShelterUniform {
    shares: [[f32; 4]; MOST_AT_ONCE],
    layers: [u32; MOST_AT_ONCE],
    root: ShelterNode,
    count: u32,
    row_shift: u32,
    padding: [u32; 2],
}

/// Where a shelter's maps lie in a layer.
struct Atlas {
    size: UVec2,
    /// How many of the tree's nodes a row holds: a power of two.
    nodes_a_row: u32,
    /// Each map's first texel.
    origins: Vec<UVec2>,
}

impl Atlas {
    /// Packs the maps on shelves, tallest first, under the rows that the tree takes.
    fn new(shelter: &Shelter) -> Self {
        /// Shelves waste at most half their area, so an atlas this much wider than a square is never the taller.
        const WIDER_THAN_A_SQUARE: f64 = 1.6;
        let charts: Vec<Chart> = shelter.charts().collect();
        let stored_nodes = shelter.tree.nodes.len() as u32 - 1;
        let area = charts.iter().map(|chart| chart.len() as u32).sum::<u32>() + stored_nodes * NODE_TEXELS;
        let columns = || charts.iter().map(|chart| chart.nodes.x);
        let widest = columns().max().unwrap_or(1);
        let width = ((WIDER_THAN_A_SQUARE * f64::from(area).sqrt()) as u32).clamp(widest, columns().sum());
        let nodes_a_row = 1 << (width / NODE_TEXELS).max(1).ilog2();

        let mut tallest_first: Vec<usize> = (0..charts.len()).collect();
        tallest_first.sort_by_key(|&map| std::cmp::Reverse(charts[map].nodes.y));
        let mut origins = vec![UVec2::ZERO; charts.len()];
        let mut next = UVec2::new(0, stored_nodes.div_ceil(nodes_a_row));
        let mut height = next.y;
        for map in tallest_first {
            if next.x + charts[map].nodes.x > width {
                next = UVec2::new(0, height);
            }
            origins[map] = next;
            next.x += charts[map].nodes.x;
            height = height.max(next.y + charts[map].nodes.y);
        }
        Self { size: UVec2::new(width, height), nodes_a_row, origins }
    }

    fn layer(&self, shelter: &Shelter) -> Vec<[u8; 4]> {
        let mut texels = vec![OPEN_SEA; self.size.element_product() as usize];
        for (map, origin) in self.origins.iter().enumerate() {
            let rows = shelter.texels_of(map).chunks_exact(shelter.chart_of(map).nodes.x as usize);
            for (row, weights) in (origin.y..).zip(rows) {
                texels[(row * self.size.x + origin.x) as usize..][..weights.len()].copy_from_slice(weights);
            }
        }
        texels
    }

    fn node(&self, shelter: &Shelter, node: &TreeNode) -> ShelterNode {
        let [least_m, greatest_m] = node.bounds_m;
        let rectangle = Chart::new(least_m.midpoint(greatest_m), greatest_m - least_m, UVec2::splat(2));
        let corner_m = rectangle.north_west_m().round();
        let mut found = ShelterNode {
            corner: corner_m.as_ivec2(),
            corner_uv: rectangle.place(corner_m).as_vec2(),
            uv_per_m: (DVec2::new(1.0, -1.0) / rectangle.cell_m()).as_vec2(),
            skip_to: node.skip_to as u32,
            ..Zeroable::zeroed()
        };
        if let Some(map) = node.chart {
            let chart = shelter.chart_of(map);
            found.atlas_uv = (self.origins[map].as_vec2() + 0.5) / self.size.as_vec2();
            found.atlas_span = (chart.nodes - 1).as_vec2() / self.size.as_vec2();
            found.cell_m = chart.cell_m().max_element() as f32;
        }
        found
    }
}

#[derive(Debug)]
pub(super) struct ShelterMaps {
    pub view: wgpu::TextureView,
    /// For each stage of the weather.
    layers: Vec<u32>,
    /// The parts of the uniform that never change.
    placed: ShelterUniform,
}

impl ShelterMaps {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, weather: &Weather) -> Self {
        let (mut shelters, mut layers) = (Vec::<&Shelter>::new(), Vec::new());
        for shelter in weather.shelters.iter().flatten() {
            if !shelters.last().is_some_and(|last| Arc::ptr_eq(&last.texels, &shelter.texels)) {
                shelters.push(shelter);
            }
            layers.push(shelters.len() as u32 - 1);
        }
        let (mut placed, mut size, mut texels) = (ShelterUniform::zeroed(), UVec2::ONE, vec![OPEN_SEA]);
        if let Some(first) = shelters.first() {
            let atlas = Atlas::new(first);
            let nodes: Vec<ShelterNode> = first.tree.nodes.iter().map(|node| atlas.node(first, node)).collect();
            texels = shelters.iter().flat_map(|shelter| atlas.layer(shelter)).collect();
            let rows = texels.chunks_exact_mut(atlas.size.x as usize);
            for (row, nodes) in rows.zip(nodes[1..].chunks(atlas.nodes_a_row as usize)) {
                let words: &[[u8; 4]] = bytemuck::cast_slice(nodes);
                row[..words.len()].copy_from_slice(words);
            }
            (placed.root, placed.row_shift, size) = (nodes[0], atlas.nodes_a_row.ilog2(), atlas.size);
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some("ocean shelter"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: shelters.len().max(1) as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = texels.as_flattened();
        let texture =
            wgpu::util::DeviceExt::create_texture_with_data(device, queue, &descriptor, Default::default(), bytes);
        Self { view: view(&texture, 0, None), layers, placed }
    }

    pub fn uniform(&self, weather: &Weather, shares: &Shares) -> ShelterUniform {
        let mut uniform = self.placed;
        for (slot, (stage, shares)) in weather.shelter_shares(shares).filter(|_| !self.layers.is_empty()).enumerate() {
            (uniform.shares[slot], uniform.layers[slot]) = (shares.into(), self.layers[stage]);
            uniform.count += 1;
        }
        uniform
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(ShelterNode, "OceanShelterNode", "";
        corner, corner_uv, uv_per_m, atlas_uv, atlas_span, cell_m, skip_to);
    assert_twins!(ShelterUniform, "OceanShelter", ""; shares, layers, root, count, row_shift);
}

//! The land as textures that any shader can read: its height, slope, distance to shore and colour, and its own shadows.
//!
//! Land that is spread too widely for one map is divided into districts, and gets two *levels* of maps. The near level
//! holds the district nearest the camera, and the far level holds all the others more coarsely.
//! `shaders/render/terrain_maps.wgsl` describes the channels. Heights are above the sea's mean level, where half precision
//! is finest.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};
use half::f16;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::FrameBindings;
use super::frame::Frame;
use super::pipelines::HDR_FORMAT;
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Dispatch, Kernel, record, texture_array, texture_bytes, wgsl};
use crate::land::{Piece, Soundings, districts, limit_slope};
use crate::{Chart, Land};

const SHADOW_MAP_SIZE: u32 = 512;
/// The side of a workgroup in `render/bake_terrain_shadow.wgsl`.
const WORKGROUP_SIDE: u32 = 8;
/// About the most cells across a district, and the margin of open sea round it.
const MAX_CELLS: f64 = 2048.0;
const MARGIN_CELLS: f64 = 32.0;
/// A map's cells are no larger than this, unless its district would need too many.
const MAX_CELL_M: f64 = 1.0;
/// The fewest nodes along a map that may have to hold all the far districts.
const MIN_FAR_NODES: u32 = 512;
/// Hysteresis: another district becomes the near one only when it is at this share of the present one's distance.
const SWAP_DISTANCE_SHARE: f64 = 0.8;
/// The distance to shore that stands for open sea.
const MAX_SHORE_DISTANCE_M: f32 = 1e3;
/// The shaders take a top of zero to mean that there is no land, so land is given at least this height.
const MIN_TOP_M: f32 = 1.0;
/// The exponent that approximates the sRGB curve.
const GAMMA: f32 = 2.2;

pub(super) struct TerrainMaps {
    pub map: Mipmapped,
    pub shadow_map: wgpu::TextureView,
    districts: Vec<Piece>,
    has_colours: bool,
    /// The index of the district that the near level holds.
    near_district: Option<usize>,
    /// The mean level of the sea that the maps were made for.
    mean_level_m: f64,
    /// Where each level lies in the world, the near one first.
    charts: Vec<Chart>,
    /// The greatest height in the near level.
    top_m: f32,
    bake_shadows: Option<Dispatch>,
    /// The direction of the sun that the shadow map was baked for. An upload clears it.
    baked_sun: Option<Vec3>,
    /// The direction of the sun in the frame that was last prepared.
    wanted_sun: Option<Vec3>,
}

impl TerrainMaps {
    /// With no land, the maps are single texels, which keep the bind group complete.
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, bindings: &FrameBindings, land: Option<&Land>) -> Self {
        let districts = land.map_or_else(Vec::new, |land| districts(land, MAX_CELLS * finest_cell_m(land)));
        let has_colours = land.is_some_and(|land| land.heightfields.iter().any(|field| field.colours.is_some()));
        let (levels, min_nodes) = if districts.len() > 1 { (2, MIN_FAR_NODES) } else { (1, 1) };
        let nodes = districts.iter().map(|district| chart_of(district).nodes).fold(UVec2::splat(min_nodes), UVec2::max);
        let layers_per_level = 1 + u32::from(has_colours);
        let map = mipmapper.texture(device, "terrain", [nodes.x, nodes.y, levels * layers_per_level]);

        let shadow_side = if land.is_some() { SHADOW_MAP_SIZE } else { 1 };
        let shadow_texture = texture_array(device, "terrain shadow", HDR_FORMAT, [shadow_side, shadow_side, levels], 1);
        let shadow_map = view(&shadow_texture, 0, None);
        Self {
            bake_shadows: land.is_some().then(|| shadow_bake(device, bindings, &map, &shadow_map)),
            map,
            shadow_map,
            districts,
            has_colours,
            near_district: None,
            mean_level_m: 0.0,
            charts: Vec::new(),
            top_m: 0.0,
            baked_sun: None,
            wanted_sun: None,
        }
    }

    /// Brings the nearest district into the near level, and tells the frame uniform where the maps lie.
    pub fn prepare(&mut self, queue: &wgpu::Queue, anchor_m: DVec2, mean_level_m: f64, frame: &mut Frame) {
        let Some(nearest) = self.nearest_district(anchor_m) else { return };
        if self.near_district != Some(nearest) || self.mean_level_m != mean_level_m {
            self.mean_level_m = mean_level_m;
            self.upload(queue, nearest);
        }
        frame.terrain_uv = uv_at(self.charts[0], anchor_m);
        frame.terrain_size_m = texture_size_m(self.charts[0]);
        if let Some(&far_chart) = self.charts.get(1) {
            frame.far_terrain_uv = uv_at(far_chart, anchor_m);
            frame.far_terrain_size_m = texture_size_m(far_chart);
        }
        frame.terrain_top_m = self.top_m;
        self.wanted_sun = Some(frame.sun_direction);
    }

    /// Bakes the shadows again if the sun has moved or the maps have changed.
    pub fn bake_shadows(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if self.baked_sun == self.wanted_sun {
            return;
        }
        let is_newly_uploaded = self.baked_sun.is_none();
        let fill_mips: &[Dispatch] = if is_newly_uploaded { &self.map.shrink } else { &[] };
        record(encoder, "terrain shadow", fill_mips.iter().chain(&self.bake_shadows));
        self.baked_sun = self.wanted_sun;
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(&self.map.texture) + texture_bytes(self.shadow_map.texture())
    }

    fn nearest_district(&self, position_m: DVec2) -> Option<usize> {
        let biased_distance_m = |district: usize| {
            let [min_m, max_m] = self.districts[district].bounds_m;
            let bias = if self.near_district == Some(district) { SWAP_DISTANCE_SHARE } else { 1.0 };
            bias * position_m.distance(position_m.clamp(min_m, max_m))
        };
        (0..self.districts.len()).min_by(|&a, &b| biased_distance_m(a).total_cmp(&biased_distance_m(b)))
    }

    /// Fills the near level with one district, and the far level with all the others.
    fn upload(&mut self, queue: &wgpu::Queue, near: usize) {
        let others = self.districts.iter().enumerate().filter(|&(index, _)| index != near);
        let far = others.map(|(_, district)| district.clone()).reduce(Piece::joined);
        let texture = &self.map.texture;
        let nodes = UVec2::new(texture.width(), texture.height());

        let mut texels = Vec::new();
        self.charts.clear();
        for level in std::iter::once(&self.districts[near]).chain(&far) {
            let chart = covering_chart(chart_of(level), nodes);
            texels.extend(relief_texels(&level.land, chart, self.mean_level_m));
            if self.has_colours {
                texels.extend(chart.positions_m().map(|position_m| colour_texel(&level.land, position_m)));
            }
            self.charts.push(chart);
        }
        let near_relief = &texels[..self.charts[0].len()];
        self.top_m = near_relief.iter().map(|texel| texel.x).fold(MIN_TOP_M, f32::max);
        self.near_district = Some(near);
        self.baked_sun = None;

        let halves: Vec<[f16; 4]> = texels.iter().map(|texel| texel.to_array().map(f16::from_f32)).collect();
        let row_bytes = size_of::<[f16; 4]>() as u32 * nodes.x;
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: Some(nodes.y) };
        queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&halves), layout, texture.size());
    }
}

fn shadow_bake(
    device: &wgpu::Device,
    bindings: &FrameBindings,
    map: &Mipmapped,
    shadow_map: &wgpu::TextureView,
) -> Dispatch {
    let source = wgsl!("render/frame", "render/common", "render/bake_terrain_shadow");
    let resources = [
        bindings.frame.as_entire_binding(),
        Sampler(&bindings.trilinear),
        TextureView(&map.whole),
        TextureView(shadow_map),
    ];
    let workgroups = SHADOW_MAP_SIZE / WORKGROUP_SIDE;
    let levels = shadow_map.texture().depth_or_array_layers();
    Kernel::new(device, "terrain shadow", source).dispatch(device, &resources, [workgroups, workgroups, levels])
}

/// The texture coordinates of a world (x, z) in a map whose texel centres are a chart's nodes.
fn uv_at(chart: Chart, position_m: DVec2) -> Vec2 {
    ((chart.place(position_m) + 0.5) / chart.nodes.as_dvec2()).as_vec2()
}

/// The size of such a map, which reaches half a cell beyond its chart.
fn texture_size_m(chart: Chart) -> Vec2 {
    (chart.cell_m() * chart.nodes.as_dvec2()).as_vec2()
}

fn finest_cell_m(land: &Land) -> f64 {
    land.heightfields.iter().map(|field| field.chart().cell_m().min_element()).fold(MAX_CELL_M, f64::min)
}

/// A chart round a district that is as fine as its finest heightfield, if that is not too many cells.
fn chart_of(district: &Piece) -> Chart {
    let cell_m = finest_cell_m(&district.land).max(district.side_m() / MAX_CELLS);
    let [min_m, max_m] = district.bounds_m;
    Soundings::chart([min_m - MARGIN_CELLS * cell_m, max_m + MARGIN_CELLS * cell_m], cell_m)
}

/// The smallest chart of square cells that has this many nodes and covers another.
fn covering_chart(chart: Chart, nodes: UVec2) -> Chart {
    // A chart's rows run along x, and its columns along z.
    let cells = DVec2::new((nodes.y - 1).into(), (nodes.x - 1).into());
    Chart::new(chart.middle_m, cells * (chart.size_m / cells).max_element(), nodes)
}

/// For each node: the heightfields' height, their slopes along x and z, and the distance to anything dry.
fn relief_texels(land: &Land, chart: Chart, level_m: f64) -> Vec<Vec4> {
    let mut soundings = Soundings::of_heightfields(land, chart, level_m);
    let heights_m = soundings.heights_m.clone();
    let depths_m = depths_with_aprons_m(&soundings);

    // A distance transform: start from zero on dry nodes, and let the values grow by at most a metre for each metre.
    soundings.add_structures(land);
    let initial_distance_m = |&height_m: &f32| Vec4::splat(if height_m < 0.0 { MAX_SHORE_DISTANCE_M } else { 0.0 });
    let mut shore_distances_m: Vec<Vec4> = soundings.heights_m.iter().map(initial_distance_m).collect();
    limit_slope(chart, &mut shore_distances_m, Vec4::ONE);

    let (columns, cell_m) = (chart.nodes.x as usize, chart.cell_m().x as f32);
    let texel = |(index, &height_m): (usize, &f32)| {
        // A neighbour that is off the heightfields counts as level with this node.
        let neighbour_m = |neighbour: usize| match heights_m.get(neighbour) {
            Some(&neighbour_m) if neighbour_m != Soundings::DEEP_M => neighbour_m,
            _ => height_m,
        };
        let central_difference =
            |stride: usize| (neighbour_m(index + stride) - neighbour_m(index.wrapping_sub(stride))) / (2.0 * cell_m);
        // Rows run toward −x, and columns toward +z.
        let height_m = if height_m == Soundings::DEEP_M { -depths_m[index].x } else { height_m };
        Vec4::new(height_m, -central_difference(columns), central_difference(1), shore_distances_m[index].x)
    };
    heights_m.iter().enumerate().map(texel).collect()
}

/// The depth at each node, where the seabed slopes away from a heightfield's edge. A step there would show as a seam in
/// the water's colour.
fn depths_with_aprons_m(soundings: &Soundings) -> Vec<Vec4> {
    let mut depths_m: Vec<Vec4> =
        soundings.heights_m.iter().map(|height_m| Vec4::splat((-height_m).max(0.0))).collect();
    limit_slope(soundings.chart, &mut depths_m, Vec4::ONE);
    depths_m
}

/// The linear colour of the highest heightfield at a position and an alpha of 1, or zeros if it has no colours.
fn colour_texel(land: &Land, position_m: DVec2) -> Vec4 {
    let fields_here = land.heightfields.iter().filter_map(|field| Some((field.height_m(position_m)?, field)));
    let highest = fields_here.max_by(|(a_m, _), (b_m, _)| a_m.total_cmp(b_m));
    let Some((chart, colours)) = highest.and_then(|(_, field)| field.colours.as_ref()) else { return Vec4::ZERO };
    let nearest_node = chart.place(position_m).round().as_uvec2().min(chart.nodes - 1);
    let srgb = colours[chart.index(nearest_node)];
    Vec3::from(srgb.map(|channel| (f32::from(channel) / 255.0).powf(GAMMA))).extend(1.0)
}

//! The land as maps that any stage can read: the ground, and the shade that it casts.
//!
//! Land that is spread too widely for one map has two levels of them: the district nearest the camera, and all the rest.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};
use half::f16;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::Bindings;
use super::frame::Frame;
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Dispatch, Kernel, record, texture_array, texture_bytes, wgsl};
use crate::land::{Piece, Soundings, districts};
use crate::{Chart, Land};

const SHADE_SIZE: u32 = 512;
/// About the most texels along a map's land, and the room round it for surf.
const MOST_CELLS: f64 = 2048.0;
const MARGIN_CELLS: f64 = 32.0;
/// The fewest texels along a map that may have to hold all the other districts.
const LEAST_SHARED_NODES: u32 = 512;
/// Another district takes over once it is this share as far away, so that a camera between two does not keep swapping.
const SWAPPING_SHARE: f64 = 0.8;

pub(super) struct Ground {
    /// As `render/ground.wgsl` describes them.
    pub map: Mipmapped,
    pub shade: wgpu::TextureView,
    queue: wgpu::Queue,
    districts: Vec<Piece>,
    has_colours: bool,
    /// The district that the first level holds, and where each level lies.
    near: Option<usize>,
    charts: Vec<Chart>,
    top_m: f32,
    bake_shade: Option<Dispatch>,
    /// The sun that the shade is for, and the one that it should be for.
    suns: [Option<Vec3>; 2],
}

impl Ground {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bindings: &Bindings,
        land: Option<(&Land, [DVec2; 2])>,
    ) -> Self {
        let districts = land.map_or_else(Vec::new, |(land, _)| districts(land, MOST_CELLS * finest_cell_m(land)));
        let has_colours = land.is_some_and(|(land, _)| land.heightfields.iter().any(|field| field.colours.is_some()));
        let (levels, least_nodes) = if districts.len() > 1 { (2, LEAST_SHARED_NODES) } else { (1, 1) };
        let size =
            districts.iter().map(|district| own_chart(district).nodes).fold(UVec2::splat(least_nodes), UVec2::max);
        let map =
            Mipmapper::new(device).texture(device, "ground", [size.x, size.y, levels * (1 + u32::from(has_colours))]);

        let side = if land.is_some() { SHADE_SIZE } else { 1 };
        let shade =
            view(&texture_array(device, "shade", wgpu::TextureFormat::Rgba16Float, [side, side, levels], 1), 0, None);
        let resources = [
            bindings.frame.as_entire_binding(),
            Sampler(&bindings.trilinear),
            TextureView(&map.whole),
            TextureView(&shade),
        ];
        let kernel = land.map(|_| Kernel::new(device, "shade", wgsl!("render/frame", "render/bake_shade")));
        let bake_shade = kernel.map(|kernel| kernel.dispatch(device, &resources, [side / 8, side / 8, levels]));
        let queue = queue.clone();
        let mut ground = Self {
            map,
            shade,
            queue,
            districts,
            has_colours,
            near: None,
            charts: Vec::new(),
            top_m: 0.0,
            bake_shade,
            suns: [None; 2],
        };
        if ground.districts.len() == 1 {
            ground.upload(0);
        }
        ground
    }

    pub fn place(&mut self, anchor_m: DVec2, frame: &mut Frame) {
        let Some(near) = self.nearest(anchor_m) else { return };
        if self.near != Some(near) {
            self.upload(near);
        }
        let placed = |chart: &Chart| {
            let texels = chart.nodes.as_dvec2();
            (((chart.place(anchor_m) + 0.5) / texels).as_vec2(), (chart.cell_m() * texels).as_vec2())
        };
        (frame.ground_uv, frame.ground_size_m) = placed(&self.charts[0]);
        (frame.far_ground_uv, frame.far_ground_size_m) = self.charts.get(1).map_or((Vec2::ZERO, Vec2::ZERO), placed);
        (frame.ground_top_m, self.suns[1]) = (self.top_m, Some(frame.sun_direction));
    }

    fn nearest(&self, position_m: DVec2) -> Option<usize> {
        let distance_m = |&district: &usize| {
            let [least_m, greatest_m] = self.districts[district].bounds_m;
            let share = if self.near == Some(district) { SWAPPING_SHARE } else { 1.0 };
            share * position_m.distance(position_m.clamp(least_m, greatest_m))
        };
        (0..self.districts.len()).min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
    }

    /// Fills the first level with one district, and the second with all the others.
    fn upload(&mut self, near: usize) {
        let others = self.districts.iter().enumerate().filter(|&(index, _)| index != near);
        let far = others.map(|(_, district)| district.clone()).reduce(Piece::joined);
        let size = UVec2::new(self.map.texture.width(), self.map.texture.height());
        let mut texels = Vec::new();
        self.charts.clear();
        for level in std::iter::once(&self.districts[near]).chain(&far) {
            let chart = with_nodes(own_chart(level), size);
            texels.extend(relief(&level.land, chart));
            if self.has_colours {
                texels.extend(chart.positions_m().map(|position_m| colour(&level.land, position_m)));
            }
            self.charts.push(chart);
        }
        self.top_m = texels[..self.charts[0].len()].iter().map(|texel| texel.x).fold(1.0, f32::max);
        (self.near, self.suns[0]) = (Some(near), None);

        let halves: Vec<[f16; 4]> = texels.iter().map(|texel| texel.to_array().map(f16::from_f32)).collect();
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * size.x), rows_per_image: Some(size.y) };
        let texture = &self.map.texture;
        self.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&halves), layout, texture.size());
    }

    pub fn cast_shade(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if self.suns[0] != self.suns[1] {
            let shrink = self.map.shrink.iter().filter(|_| self.suns[0].is_none());
            record(encoder, "shade", shrink.chain(&self.bake_shade));
            self.suns[0] = self.suns[1];
        }
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(&self.map.texture) + texture_bytes(self.shade.texture())
    }
}

fn finest_cell_m(land: &Land) -> f64 {
    land.heightfields.iter().map(|field| field.chart().cell_m().min_element()).fold(1.0, f64::min)
}

/// As fine as the finest heightfield, if that is not too many cells.
fn own_chart(district: &Piece) -> Chart {
    let cell_m = finest_cell_m(&district.land).max(district.side_m() / MOST_CELLS);
    let [least_m, greatest_m] = district.bounds_m;
    Soundings::chart([least_m - MARGIN_CELLS * cell_m, greatest_m + MARGIN_CELLS * cell_m], cell_m)
}

/// The smallest chart of square cells that has this many nodes and covers another.
fn with_nodes(chart: Chart, nodes: UVec2) -> Chart {
    let cells = DVec2::new((nodes.y - 1).into(), (nodes.x - 1).into());
    Chart::new(chart.middle_m, cells * (chart.size_m / cells).max_element(), nodes)
}

fn relief(land: &Land, chart: Chart) -> Vec<Vec4> {
    let mut soundings = Soundings::of_heightfields(land, chart);
    let (heights_m, columns, cell_m) = (soundings.heights_m.clone(), chart.nodes.x as usize, chart.cell_m().x as f32);
    soundings.add_structures(land);
    let mut shore_m: Vec<_> =
        soundings.heights_m.iter().map(|&it| Vec4::splat(if it < 0.0 { 1e3 } else { 0.0 })).collect();
    soundings.limit_slope(&mut shore_m, Vec4::ONE);
    let texel = |(index, &height_m): (usize, &f32)| {
        let beside = |at: usize| heights_m.get(at).copied().filter(|&it| it != Soundings::DEEP_M).unwrap_or(height_m);
        let slope = |step: usize| (beside(index + step) - beside(index.wrapping_sub(step))) / (2.0 * cell_m);
        Vec4::new(height_m, -slope(columns), slope(1), shore_m[index].x)
    };
    heights_m.iter().enumerate().map(texel).collect()
}

/// The highest heightfield's own linear colour and then 1, or zeros if it has none.
fn colour(land: &Land, position_m: DVec2) -> Vec4 {
    let under = land.heightfields.iter().filter_map(|it| Some((it.height_m(position_m)?, it)));
    let found = under.max_by(|a, b| a.0.total_cmp(&b.0)).and_then(|it| it.1.colours.as_ref());
    found.map_or(Vec4::ZERO, |(chart, colours)| {
        let srgb = colours[chart.index(chart.place(position_m).round().as_uvec2().min(chart.nodes - 1))];
        Vec3::from(srgb.map(|it| (f32::from(it) / 255.0).powf(2.2))).extend(1.0)
    })
}

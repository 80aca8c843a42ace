//! All of the land as maps that any stage can read: the ground, and the shade that it casts.

use glam::{DVec2, UVec2, Vec3, Vec4};
use half::f16;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::Bindings;
use super::frame::Frame;
use crate::gpu::mipmap::{Mipmapped, Mipmapper, view};
use crate::gpu::resources::{Dispatch, Kernel, record, texture_array, texture_bytes, wgsl};
use crate::land::Soundings;
use crate::{Chart, Land};

const SHADE_SIZE: u32 = 512;

pub(super) struct Ground {
    /// As `render/ground.wgsl` describes them.
    pub map: Mipmapped,
    pub shade: wgpu::TextureView,
    chart: Option<Chart>,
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
        let chart = land.map(|(land, bounds_m)| chart_of(land, bounds_m));
        let (mut texels, mut top_m) = (Vec::new(), 0.0);
        if let Some(((land, _), chart)) = land.zip(chart) {
            texels = relief(land, chart);
            top_m = texels.iter().map(|it| it.x).fold(1.0, f32::max);
            if land.heightfields.iter().any(|it| it.colours.is_some()) {
                texels.extend(chart.positions_m().map(|position_m| colour(land, position_m)));
            }
        }
        let size = chart.map_or(UVec2::ONE, |it| it.nodes);
        texels.resize(texels.len().max(1), Vec4::ZERO);
        let map =
            Mipmapper::new(device).texture(device, "ground", [size.x, size.y, texels.len() as u32 / (size.x * size.y)]);
        let halves: Vec<[f16; 4]> = texels.iter().map(|it| it.to_array().map(f16::from_f32)).collect();
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * size.x), rows_per_image: Some(size.y) };
        queue.write_texture(map.texture.as_image_copy(), bytemuck::cast_slice(&halves), layout, map.texture.size());

        let side = chart.map_or(1, |_| SHADE_SIZE);
        let shade =
            view(&texture_array(device, "shade", wgpu::TextureFormat::Rgba16Float, [side, side, 1], 1), 0, None);
        let resources = [
            bindings.frame.as_entire_binding(),
            Sampler(&bindings.trilinear),
            TextureView(&map.whole),
            TextureView(&shade),
        ];
        let kernel = chart.map(|_| Kernel::new(device, "shade", wgsl!("render/frame", "render/bake_shade")));
        let bake_shade = kernel.map(|it| it.dispatch(device, &resources, [side / 8, side / 8, 1]));
        Self { map, shade, chart, top_m, bake_shade, suns: [None; 2] }
    }

    pub fn place(&mut self, anchor_m: DVec2, frame: &mut Frame) {
        let Some(chart) = self.chart else { return };
        frame.ground_uv = ((chart.place(anchor_m) + 0.5) / chart.nodes.as_dvec2()).as_vec2();
        frame.ground_size_m = (chart.cell_m() * chart.nodes.as_dvec2()).as_vec2();
        (frame.ground_top_m, self.suns[1]) = (self.top_m, Some(frame.sun_direction));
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

/// As fine as the finest heightfield, up to about 2,048 texels, with a margin for surf.
fn chart_of(land: &Land, [least_m, greatest_m]: [DVec2; 2]) -> Chart {
    let finest_m = land.heightfields.iter().map(|it| it.chart().cell_m().min_element()).fold(1.0, f64::min);
    let cell_m = finest_m.max((greatest_m - least_m).max_element() / 2048.0);
    Soundings::chart([least_m - 32.0 * cell_m, greatest_m + 32.0 * cell_m], cell_m)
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

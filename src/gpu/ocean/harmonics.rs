//! Uploads a sea's harmonics, and the time to evolve them to, for `ocean/spectrum.wgsl`.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::fixed::split;
use crate::gpu::mipmap::view;
use crate::gpu::resources::{texture_array, uniform};
use crate::sea::{Blend, Cascade, Harmonic, LANES, MAX_CASCADES, Shares, spline_response, to_centre};

/// Short enough that no wave makes a whole turn in one, but for its Doppler shift.
const TICKS_PER_SECOND: f64 = 256.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Band {
    wavevector: Vec2,
    reach: i32,
    first_row: i32,
}

impl Band {
    fn write(&self, queue: &wgpu::Queue, texture: &wgpu::Texture, layer: u32, texels: &[[u32; 4]]) {
        let (side, origin) = (2 * self.reach as u32 + 1, wgpu::Origin3d { x: 0, y: self.first_row as u32, z: layer });
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * side), rows_per_image: None },
            wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        );
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Evolution {
    bands: [Band; MAX_CASCADES],
    cascades: u32,
    ticks: u32,
    rounded_ticks: f32,
    tick_fraction: f32,
    has_current: u32,
    chop: f32,
}

/// The highest bin that maps of this size hold. Nearer their limit of a half, bilinear normals would look square.
pub(super) fn last_bin(size: u32) -> u32 {
    size * 3 / 8
}

/// Every cascade's band, one under another in a single texture.
#[derive(Debug)]
pub(super) struct Harmonics {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub uniform: wgpu::Buffer,
    evolution: Evolution,
    /// One for each cascade if the weather changes, and room to mix one.
    blends: Vec<Blend>,
    mixed: Vec<[f32; 4]>,
}

impl Harmonics {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, cascades: &[Cascade], size: u32, chop: f64) -> Self {
        let mut evolution = Evolution { cascades: cascades.len() as u32, ..Zeroable::zeroed() };
        let (mut width, mut height) = (1, 0);
        for (band, cascade) in evolution.bands.iter_mut().zip(cascades) {
            let tile = cascade.tile();
            let wavevector = (tile.world_from_axes().x_axis * TAU / tile.length_m).as_vec2();
            *band = Band { wavevector, reach: cascade.reach(), first_row: height as i32 };
            let side = 2 * band.reach as u32 + 1;
            (width, height) = (width.max(side), height + side);
        }
        let has_current = cascades.iter().flat_map(Cascade::modes).any(|mode| mode.doppler_hz != 0.0);
        evolution.has_current = has_current.into();
        let extent = [width, height.max(1), 2 + evolution.has_current];
        let texture = texture_array(device, "ocean harmonics", wgpu::TextureFormat::Rgba32Uint, extent, 1);

        for (band, cascade) in evolution.bands.iter().zip(cascades) {
            let encoded = |harmonic| encode(harmonic, size as usize, TAU / cascade.tile().length_m);
            let harmonics = cascade.harmonics(band.reach, chop);
            let (swings, more): (Vec<_>, Vec<_>) = harmonics.iter().map(encoded).unzip();
            band.write(queue, &texture, 0, &swings);
            band.write(queue, &texture, 1, &more);
            if has_current {
                band.write(queue, &texture, 2, &harmonics.iter().map(encode_doppler).collect::<Vec<_>>());
            }
        }
        Self {
            view: view(&texture, 0, None),
            texture,
            uniform: uniform::<Evolution>(device, "ocean evolution"),
            evolution,
            blends: cascades
                .iter()
                .filter_map(|it| Blend::new(it, it.reach(), |bin| to_centre(bin, size as usize)))
                .collect(),
            mixed: Vec::new(),
        }
    }

    /// Uploads the amplitudes of a mix of the weather's stages, and takes its chop.
    pub fn mix(&mut self, queue: &wgpu::Queue, shares: &Shares, chop: f64) {
        self.evolution.chop = chop as f32;
        for (band, blend) in self.evolution.bands.iter().zip(&self.blends) {
            self.mixed.clear();
            self.mixed.extend(
                blend.swings(shares, chop).flat_map(|swings| (0..LANES).map(move |lane| swings.map(|it| it[lane]))),
            );
            band.write(queue, &self.texture, 0, bytemuck::cast_slice(&self.mixed));
        }
    }

    pub fn set_time(&self, queue: &wgpu::Queue, time_s: f64) {
        let ticks = (time_s * TICKS_PER_SECOND).floor();
        let tick_fraction = (time_s * TICKS_PER_SECOND - ticks) as f32;
        let evolution =
            Evolution { ticks: ticks as i64 as u32, rounded_ticks: ticks as f32, tick_fraction, ..self.evolution };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&evolution));
    }
}

/// A harmonic's texel in each of the first two layers.
fn encode(harmonic: &Harmonic, size: usize, bin_rad_m: f64) -> ([u32; 4], [u32; 4]) {
    let bin = harmonic.bin.as_dvec2();
    let to_centre = to_centre(harmonic.bin, size);
    let (start, quarter) = (harmonic.at_start * to_centre, harmonic.at_quarter * to_centre);
    let (rate, rounded_away) = split(harmonic.intrinsic_hz / TICKS_PER_SECOND);
    let shift_over_slope_m = harmonic.sway.length() / (bin.length().max(1.0) * bin_rad_m);
    let sharpen = spline_response(harmonic.bin, size).recip();
    let bits = |value: f64| (value as f32).to_bits();
    (
        [start.re, start.im, quarter.re, quarter.im].map(bits),
        [rate, rounded_away.to_bits(), bits(shift_over_slope_m), bits(sharpen)],
    )
}

/// A harmonic's texel in the third layer, which only a sea with a current has.
fn encode_doppler(harmonic: &Harmonic) -> [u32; 4] {
    let turns_a_tick = harmonic.doppler_hz / TICKS_PER_SECOND;
    let (rate, rounded_away) = split(turns_a_tick);
    [rate, rounded_away.to_bits(), (turns_a_tick as f32).to_bits(), 0]
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Band, "Band", crate::gpu::resources::wgsl!("ocean/bands"); wavevector, reach, first_row);
    assert_twins!(Evolution, "Evolution", crate::gpu::resources::wgsl!("ocean/bands");
        bands, cascades, ticks, rounded_ticks, tick_fraction, has_current, chop);
}

//! Uploads a sea's harmonics, and the time to evolve them to, for `ocean/spectrum.wgsl`.

use std::f64::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use num_complex::Complex64;

use super::fixed::split;
use crate::gpu::mipmap::view;
use crate::gpu::resources::{texture_array, uniform};
use crate::sea::{Cascade, Harmonic, MAX_CASCADES, spline_response};

/// Short enough that no wave makes a whole turn in one.
const TICKS_PER_SECOND: f64 = 256.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Band {
    wavevector: Vec2,
    reach: i32,
    first_row: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Evolution {
    bands: [Band; MAX_CASCADES],
    cascades: u32,
    ticks: u32,
    rounded_ticks: f32,
    tick_fraction: f32,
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
        let texture =
            texture_array(device, "ocean harmonics", wgpu::TextureFormat::Rgba32Uint, [width, height.max(1), 2], 1);

        for (band, cascade) in evolution.bands.iter().zip(cascades) {
            let encoded = |harmonic| encode(harmonic, f64::from(size), chop, TAU / cascade.tile().length_m);
            let (swings, more): (Vec<_>, Vec<_>) = cascade.harmonics(band.reach, chop).iter().map(encoded).unzip();
            let side = 2 * band.reach as u32 + 1;
            queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: band.first_row as u32, z: 0 },
                    ..texture.as_image_copy()
                },
                bytemuck::cast_slice(&[swings, more].concat()),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * side), rows_per_image: Some(side) },
                wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 2 },
            );
        }
        Self {
            view: view(&texture, 0, None),
            texture,
            uniform: uniform::<Evolution>(device, "ocean evolution"),
            evolution,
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

/// A harmonic's texel in each of the two layers.
fn encode(harmonic: &Harmonic, size: f64, chop: f64, bin_rad_m: f64) -> ([u32; 4], [u32; 4]) {
    let bin = harmonic.bin.as_dvec2();
    // The FFT's samples fall on texel corners. Moving the waves half a texel puts them at the centres.
    let to_centre = Complex64::cis(PI * bin.element_sum() / size);
    let (start, quarter) = (harmonic.at_start * to_centre, harmonic.at_quarter * to_centre);
    let (rate, rounded_away) = split(harmonic.frequency_hz / TICKS_PER_SECOND);
    let shift_over_slope_m = chop * harmonic.sway.length() / (bin.length().max(1.0) * bin_rad_m);
    let sharpen = 1.0 / (spline_response(bin.x / size) * spline_response(bin.y / size));
    let bits = |value: f64| (value as f32).to_bits();
    (
        [start.re, start.im, quarter.re, quarter.im].map(bits),
        [rate, rounded_away.to_bits(), bits(shift_over_slope_m), bits(sharpen)],
    )
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Band, "Band", crate::gpu::resources::wgsl!("ocean/bands"); wavevector, reach, first_row);
    assert_twins!(Evolution, "Evolution", crate::gpu::resources::wgsl!("ocean/bands");
        bands, cascades, ticks, rounded_ticks, tick_fraction);
}

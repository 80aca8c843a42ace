//! Uploads a sea's harmonics, and the time to evolve them to, for `ocean/spectrum.wgsl`.
//!
//! Each cascade uses only a square *band* of bins round the centre of its spectrum. The bands of all cascades lie one
//! under another in a single texture, which has an array layer for each of the texel types below.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::fixed_point::FixedRate;
use crate::Result;
use crate::gpu::loss::upload_unless_lost;
use crate::gpu::mipmap::view;
use crate::gpu::resources::{texture_array, uniform};
use crate::sea::{Cascade, Harmonic, HarmonicMixer, LANES, MAX_CASCADES, Shares, half_texel_shift, spline_response};

/// The shaders count time in ticks. A tick is so short that no wave makes a whole turn in one, but for its Doppler
/// shift.
const TICKS_PER_SECOND: f64 = 256.0;

/// One texel of the harmonics' texture. Each kind is 16 bytes, and has an array layer of its own.
trait HarmonicTexel: Pod {
    const LAYER: u32;
}

/// A harmonic's two complex coefficients, moved to texel centres. Only these change with the weather.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct CoefficientTexel {
    cosine: [f32; 2],
    sine: [f32; 2],
}

impl HarmonicTexel for CoefficientTexel {
    const LAYER: u32 = 0;
}

impl CoefficientTexel {
    fn new(harmonic: &Harmonic, size: usize) -> Self {
        let to_centre = half_texel_shift(harmonic.bin, size);
        let (cosine, sine) = (harmonic.cosine * to_centre, harmonic.sine * to_centre);
        Self { cosine: [cosine.re as f32, cosine.im as f32], sine: [sine.re as f32, sine.im as f32] }
    }
}

/// What a bin's wavenumber decides.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct DispersionTexel {
    /// The intrinsic frequency in turns a tick, as a [`FixedRate`].
    rate_fraction: u32,
    rate_remainder: f32,
    /// The horizontal displacement over the slope, at a chop of 1.
    shift_over_slope_m: f32,
    /// The reciprocal of the B-spline's response.
    prefilter: f32,
}

impl HarmonicTexel for DispersionTexel {
    const LAYER: u32 = 1;
}

impl DispersionTexel {
    fn new(harmonic: &Harmonic, size: usize, bin_rad_m: f64) -> Self {
        let rate = FixedRate::new(harmonic.intrinsic_hz / TICKS_PER_SECOND);
        // The constant term has no wavenumber to divide by, and no shift either.
        let k_rad_m = harmonic.bin.as_dvec2().length().max(1.0) * bin_rad_m;
        Self {
            rate_fraction: rate.fraction,
            rate_remainder: rate.remainder,
            shift_over_slope_m: (harmonic.shift_gain.length() / k_rad_m) as f32,
            prefilter: spline_response(harmonic.bin, size).recip() as f32,
        }
    }
}

/// A bin's Doppler shift in turns a tick. Only a sea with a current has this layer.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct DopplerTexel {
    rate_fraction: u32,
    rate_remainder: f32,
    /// The whole rate, which may be negative or more than one turn.
    turns_per_tick: f32,
    padding: u32,
}

impl HarmonicTexel for DopplerTexel {
    const LAYER: u32 = 2;
}

impl DopplerTexel {
    fn new(harmonic: &Harmonic) -> Self {
        let turns_per_tick = harmonic.doppler_hz / TICKS_PER_SECOND;
        let FixedRate { fraction, remainder } = FixedRate::new(turns_per_tick);
        Self { rate_fraction: fraction, rate_remainder: remainder, turns_per_tick: turns_per_tick as f32, padding: 0 }
    }
}

/// The twin of the struct in `ocean/bands.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Band {
    unit_wavevector: Vec2,
    max_bin: i32,
    first_row: i32,
}

impl Band {
    fn side(&self) -> u32 {
        2 * self.max_bin as u32 + 1
    }

    /// Uploads this band's part of one layer of the texture.
    fn write<T: HarmonicTexel>(&self, queue: &wgpu::Queue, texture: &wgpu::Texture, texels: &[T]) {
        let origin = wgpu::Origin3d { x: 0, y: self.first_row as u32, z: T::LAYER };
        let bytes_per_row = Some(size_of::<T>() as u32 * self.side());
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { width: self.side(), height: self.side(), depth_or_array_layers: 1 },
        );
    }
}

/// The twin of the struct in `ocean/bands.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Evolution {
    bands: [Band; MAX_CASCADES],
    cascade_count: u32,
    wrapped_ticks: u32,
    rounded_ticks: f32,
    tick_fraction: f32,
    has_current: u32,
    chop: f32,
}

/// A sea's harmonics on the GPU.
#[derive(Debug)]
pub(super) struct Harmonics {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// The buffer that holds the [`Evolution`].
    pub uniform: wgpu::Buffer,
    evolution: Evolution,
    /// One mixer for each cascade, or none if the weather is steady.
    mixers: Vec<HarmonicMixer>,
    /// Working memory for one cascade's mixed coefficients.
    mixed: Vec<CoefficientTexel>,
}

impl Harmonics {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, cascades: &[Cascade], size: usize, chop: f64) -> Self {
        let has_current = cascades.iter().flat_map(Cascade::modes).any(|mode| mode.doppler_hz != 0.0);
        let mut evolution =
            Evolution { cascade_count: cascades.len() as u32, has_current: has_current.into(), ..Zeroable::zeroed() };
        let (mut width, mut height) = (1, 0);
        for (band, cascade) in evolution.bands.iter_mut().zip(cascades) {
            let tile = cascade.tile();
            let unit_wavevector = (tile.world_from_axes().x_axis * TAU / tile.length_m).as_vec2();
            *band = Band { unit_wavevector, max_bin: cascade.max_bin(), first_row: height as i32 };
            width = width.max(band.side());
            height += band.side();
        }
        let last_layer = if has_current { DopplerTexel::LAYER } else { DispersionTexel::LAYER };
        let extent = [width, height.max(1), last_layer + 1];
        let texture = texture_array(device, "ocean harmonics", wgpu::TextureFormat::Rgba32Uint, extent, 1);

        for (band, cascade) in evolution.bands.iter().zip(cascades) {
            let harmonics = cascade.harmonics(band.max_bin, chop);
            let bin_rad_m = TAU / cascade.tile().length_m;
            let coefficients = harmonics.iter().map(|harmonic| CoefficientTexel::new(harmonic, size));
            band.write(queue, &texture, &Vec::from_iter(coefficients));
            let dispersions = harmonics.iter().map(|harmonic| DispersionTexel::new(harmonic, size, bin_rad_m));
            band.write(queue, &texture, &Vec::from_iter(dispersions));
            if has_current {
                band.write(queue, &texture, &Vec::from_iter(harmonics.iter().map(DopplerTexel::new)));
            }
        }
        let mixer =
            |cascade: &Cascade| HarmonicMixer::new(cascade, cascade.max_bin(), |bin| half_texel_shift(bin, size));
        Self {
            view: view(&texture, 0, None),
            texture,
            uniform: uniform::<Evolution>(device, "ocean evolution"),
            evolution,
            mixers: cascades.iter().filter_map(mixer).collect(),
            mixed: Vec::new(),
        }
    }

    /// Uploads the amplitudes of a mix of the weather's stages. The chop goes up with the next time that is set.
    pub fn set_weather(&mut self, queue: &wgpu::Queue, shares: &Shares, chop: f64) {
        self.evolution.chop = chop as f32;
        for (band, mixer) in self.evolution.bands.iter().zip(&self.mixers) {
            self.mixed.clear();
            for pack in mixer.coefficients(shares, chop) {
                self.mixed.extend((0..LANES).map(|lane| CoefficientTexel {
                    cosine: [pack.cosine.re[lane], pack.cosine.im[lane]],
                    sine: [pack.sine.re[lane], pack.sine.im[lane]],
                }));
            }
            band.write(queue, &self.texture, &self.mixed);
        }
    }

    pub fn set_time(&self, queue: &wgpu::Queue, time_s: f64) -> Result<()> {
        let ticks = time_s * TICKS_PER_SECOND;
        let whole_ticks = ticks.floor();
        let evolution = Evolution {
            wrapped_ticks: whole_ticks as i64 as u32,
            rounded_ticks: whole_ticks as f32,
            tick_fraction: (ticks - whole_ticks) as f32,
            ..self.evolution
        };
        upload_unless_lost(queue, &self.uniform, &evolution)
    }
}

#[test]
fn structs_match_their_wgsl_twins() {
    use crate::gpu::resources::wgsl;
    use crate::gpu::twins::assert_twins;
    assert_twins!(Band, "Band", wgsl!("ocean/bands"); unit_wavevector, max_bin, first_row);
    assert_twins!(Evolution, "Evolution", wgsl!("ocean/bands");
        bands, cascade_count, wrapped_ticks, rounded_ticks, tick_fraction, has_current, chop);
}

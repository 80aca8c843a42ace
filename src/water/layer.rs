//! One cascade on the CPU: its harmonics, and the maps that they make at a given time.

use std::f64::consts::TAU;

use fearless_simd::{Level, Simd, dispatch, f32x8, f64x8, prelude::*};
use glam::DMat2;
use num_complex::Complex32;

use super::map::{Map, Transform, Workspace};
use super::resolution;
use crate::sea::{Cascade, Harmonic, spline_response};

const LANES: usize = 8;

/// Eight harmonics, field by field, with the spline's blur already divided out.
#[derive(Clone, Default)]
struct Pack {
    frequency_hz: [f64; LANES],
    /// Real parts, then imaginary parts.
    at_start: [[f32; LANES]; 2],
    at_quarter: [[f32; LANES]; 2],
    /// x, then z.
    sway: [[f32; LANES]; 2],
}

impl Pack {
    fn new(harmonics: &[Harmonic], size: usize) -> Self {
        let mut pack = Self::default();
        for (lane, harmonic) in harmonics.iter().enumerate() {
            let cycles = harmonic.bin.as_dvec2() / size as f64;
            let blur = spline_response(cycles.x) * spline_response(cycles.y);
            let put =
                |field: &mut [[f32; LANES]; 2], a: f64, b: f64| (field[0][lane], field[1][lane]) = (a as f32, b as f32);
            put(&mut pack.at_start, harmonic.at_start.re / blur, harmonic.at_start.im / blur);
            put(&mut pack.at_quarter, harmonic.at_quarter.re / blur, harmonic.at_quarter.im / blur);
            put(&mut pack.sway, harmonic.sway.x, harmonic.sway.y);
            pack.frequency_hz[lane] = harmonic.frequency_hz;
        }
        pack
    }
}

/// One cascade as three maps of B-spline coefficients, indexed by undisplaced position.
#[derive(Clone)]
pub(super) struct Layer {
    /// Sideways displacement (m), x and z, with chop.
    pub shift: Map,
    /// Height (m) and vertical velocity (m/s).
    pub rise: Map,
    /// Sideways velocity (m/s), x and z.
    pub flow: Map,
    /// Turns world (x, z) into (row, column) of the maps.
    pub texel_from_world: DMat2,
    pub longest_wave_m: f64,
    pub transform: Transform,
    chop: f32,
    packs: Vec<Pack>,
    /// The spectra of the three maps.
    spectra: [Vec<Complex32>; 3],
}

impl Layer {
    pub fn new(cascade: &Cascade, size: usize, chop: f64) -> Self {
        let reach = cascade.reach().min(resolution::reach_of(size));
        let packs: Vec<Pack> = cascade.harmonics(reach, chop).chunks(LANES).map(|it| Pack::new(it, size)).collect();
        Self {
            shift: Map::new(size),
            rise: Map::new(size),
            flow: Map::new(size),
            texel_from_world: cascade.tile().tile_from_world() * size as f64,
            longest_wave_m: cascade.longest_wave_m(),
            transform: Transform::new(size, reach as usize),
            chop: chop as f32,
            spectra: std::array::from_fn(|_| vec![Complex32::ZERO; packs.len() * LANES]),
            packs,
        }
    }

    pub fn evolve(&mut self, level: Level, time_s: f64, workspace: &mut Workspace) {
        dispatch!(level, simd => self.evolve_spectra(simd, time_s));
        for (spectrum, map) in self.spectra.iter().zip([&mut self.shift, &mut self.rise, &mut self.flow]) {
            self.transform.run(spectrum, map, workspace);
        }
    }

    #[inline(always)]
    fn evolve_spectra<S: Simd>(&mut self, simd: S, time_s: f64) {
        let [shift, rise, flow] = self.spectra.each_mut().map(|spectrum| spectrum.chunks_exact_mut(LANES));
        for (((pack, shift), rise), flow) in self.packs.iter().zip(shift).zip(rise).zip(flow) {
            let [start_re, start_im] = pair(simd, &pack.at_start);
            let [quarter_re, quarter_im] = pair(simd, &pack.at_quarter);
            let [sway_x, sway_z] = pair(simd, &pack.sway);

            // Whole turns are dropped in f64, so the phase is as good after a year as at the start.
            let frequency_hz = f64x8::load_array(simd, pack.frequency_hz);
            let turns = frequency_hz * time_s;
            let (sin, cos) = sin_cos_turns(narrowed(turns - turns.round_ties_even()));
            let omega = narrowed(frequency_hz * TAU);

            let (height_re, height_im) = (start_re * cos + quarter_re * sin, start_im * cos + quarter_im * sin);
            let rate_re = (quarter_re * cos - start_re * sin) * omega;
            let rate_im = (quarter_im * cos - start_im * sin) * omega;

            // Two real fields a and b share a transform as a + i·b. Sideways, that is i·(sway_x + i·sway_z)·height.
            store(rise, height_re - rate_im, height_im + rate_re);
            store(flow, -(sway_z * rate_re + sway_x * rate_im), sway_x * rate_re - sway_z * rate_im);
            let (x, z) = (sway_x * self.chop, sway_z * self.chop);
            store(shift, -(z * height_re + x * height_im), x * height_re - z * height_im);
        }
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, fields: &[[f32; LANES]; 2]) -> [f32x8<S>; 2] {
    [f32x8::load_array_ref(simd, &fields[0]), f32x8::load_array_ref(simd, &fields[1])]
}

#[inline(always)]
pub(super) fn narrowed<S: Simd>(wide: f64x8<S>) -> f32x8<S> {
    let (low, high) = wide.split();
    low.narrow(high)
}

#[inline(always)]
fn store<S: Simd>(bins: &mut [Complex32], re: f32x8<S>, im: f32x8<S>) {
    let (low, high) = re.interleave(im);
    low.combine(high).store_slice(bytemuck::cast_slice_mut(bins));
}

/// Sine and cosine of −½ to ½ turn, to 10⁻⁶: Taylor series of the half angle, then doubled.
#[inline(always)]
fn sin_cos_turns<S: Simd>(turns: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let half = turns * std::f32::consts::PI;
    let square = half * half;
    let one = f32x8::splat(turns.simd, 1.0);
    let (mut sin, mut cos) = (one, one);
    for n in [10.0, 8.0, 6.0, 4.0, 2.0_f32] {
        sin = (sin * square).mul_add(-1.0 / (n * (n + 1.0)), one);
        cos = (cos * square).mul_add(-1.0 / (n * (n - 1.0)), one);
    }
    sin *= half;
    (sin * cos * 2.0, (cos - sin) * (cos + sin))
}

//! One cascade on the CPU: its harmonics, and the maps that they make at a given time.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch, f32x8, f64x8, prelude::*};
use glam::DMat2;
use num_complex::Complex32;

use super::map::{Map, Transform, Workspace};
use super::profile::{Profile, SLICES};
use super::resolution;
use crate::sea::{Blend, Cascade, Harmonic, LANES, Sea, Shares, spline_response};

/// Eight harmonics, field by field, with the spline's blur already divided out.
#[derive(Clone, Default)]
struct Pack {
    intrinsic_hz: [f64; LANES],
    /// `None` with no current.
    doppler_hz: Option<[f64; LANES]>,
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
            let blur = spline_response(harmonic.bin, size);
            let put =
                |field: &mut [[f32; LANES]; 2], a: f64, b: f64| (field[0][lane], field[1][lane]) = (a as f32, b as f32);
            put(&mut pack.at_start, harmonic.at_start.re / blur, harmonic.at_start.im / blur);
            put(&mut pack.at_quarter, harmonic.at_quarter.re / blur, harmonic.at_quarter.im / blur);
            put(&mut pack.sway, harmonic.sway.x, harmonic.sway.y);
            pack.intrinsic_hz[lane] = harmonic.intrinsic_hz;
            if harmonic.doppler_hz != 0.0 {
                pack.doppler_hz.get_or_insert_default()[lane] = harmonic.doppler_hz;
            }
        }
        pack
    }

    /// The real and imaginary parts of height, the same of its rate of change in the moving water, and the intrinsic
    /// angular frequency.
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, time_s: f64) -> [f32x8<S>; 5] {
        let (mut start, mut quarter) = (pair(simd, &self.at_start), pair(simd, &self.at_quarter));
        if let Some(doppler_hz) = &self.doppler_hz {
            let (sin, cos) = sin_cos_at(f64x8::load_array_ref(simd, doppler_hz), time_s);
            (start, quarter) = (turned_back(start, sin, cos), turned_back(quarter, sin, cos));
        }
        let ([start_re, start_im], [quarter_re, quarter_im]) = (start, quarter);
        let intrinsic_hz = f64x8::load_array(simd, self.intrinsic_hz);
        let (sin, cos) = sin_cos_at(intrinsic_hz, time_s);
        let omega = narrowed(intrinsic_hz * TAU);
        [
            start_re * cos + quarter_re * sin,
            start_im * cos + quarter_im * sin,
            (quarter_re * cos - start_re * sin) * omega,
            (quarter_im * cos - start_im * sin) * omega,
            omega,
        ]
    }
}

/// One cascade as maps of B-spline coefficients, indexed by undisplaced position.
#[derive(Clone)]
pub(super) struct Layer {
    /// Sideways displacement (m), x and z, with chop.
    pub shift: Map,
    /// Height (m) and vertical velocity (m/s).
    pub rise: Map,
    /// Sideways velocity (m/s), x and z.
    pub flow: Map,
    /// Pressure head (m) and velocity potential (m²/s). They cost nothing until something asks for them.
    slices: OnceLock<[Map; SLICES]>,
    pub profile: Profile,
    /// Turns world (x, z) into (row, column) of the maps.
    pub texel_from_world: DMat2,
    pub longest_wave_m: f64,
    pub shelter_weight: usize,
    pub transform: Transform,
    chop: f32,
    gravity_m_s2: f32,
    packs: Vec<Pack>,
    blend: Option<Blend>,
    spectra: Spectra,
}

/// Those of the surface's three maps, and then of the three slices.
type Spectra = [Vec<Complex32>; 3];

impl Layer {
    pub fn new(cascade: &Cascade, size: usize, sea: &Sea) -> Self {
        let (settings, chop) = (sea.settings(), sea.chop());
        let reach = cascade.reach().min(resolution::reach_of(size));
        let packs: Vec<Pack> = cascade.harmonics(reach, chop).chunks(LANES).map(|it| Pack::new(it, size)).collect();
        Self {
            shift: Map::new(size),
            rise: Map::new(size),
            flow: Map::new(size),
            slices: OnceLock::new(),
            profile: Profile::new(cascade, settings.dispersion()),
            texel_from_world: cascade.tile().tile_from_world() * size as f64,
            longest_wave_m: cascade.longest_wave_m(),
            shelter_weight: cascade.shelter_weight(),
            blend: Blend::new(cascade, reach, |bin| spline_response(bin, size).recip().into()),
            transform: Transform::new(size, reach as usize),
            chop: chop as f32,
            gravity_m_s2: settings.gravity_m_s2 as f32,
            spectra: std::array::from_fn(|_| vec![Complex32::ZERO; packs.len() * LANES]),
            packs,
        }
    }

    /// Takes the amplitudes and the chop of a mix of the weather's stages.
    pub fn mix(&mut self, level: Level, shares: &Shares, chop: f64) {
        self.chop = chop as f32;
        self.profile.mix_stages(shares, chop);
        let Some(blend) = &self.blend else { return };
        dispatch!(level, _ => for (pack, [a, b, c, d]) in self.packs.iter_mut().zip(blend.swings(shares, chop)) {
            (pack.at_start, pack.at_quarter) = ([a, b], [c, d]);
        });
    }

    pub fn evolve(&mut self, level: Level, time_s: f64, workspace: &mut Workspace) {
        let mut spectra = std::mem::take(&mut self.spectra);
        dispatch!(level, simd => self.surface_spectra(simd, time_s, &mut spectra));
        for (spectrum, map) in spectra.iter().zip([&mut self.shift, &mut self.rise, &mut self.flow]) {
            self.transform.run(spectrum, map, workspace);
        }
        if let Some(mut slices) = self.slices.take() {
            self.fill_slices(level, time_s, &mut slices, &mut spectra, workspace);
            self.slices = slices.into();
        }
        self.spectra = spectra;
    }

    /// The first call makes them, and from then on [`evolve`](Self::evolve) keeps them up.
    #[inline]
    pub fn slices(&self, level: Level, time_s: f64) -> &[Map; SLICES] {
        self.slices.get_or_init(|| {
            let mut slices = std::array::from_fn(|_| Map::new(self.transform.size()));
            let mut workspace = Workspace::new([&self.transform].into_iter());
            self.fill_slices(level, time_s, &mut slices, &mut self.spectra.clone(), &mut workspace);
            slices
        })
    }

    fn fill_slices(&self, level: Level, time_s: f64, maps: &mut [Map], spectra: &mut Spectra, work: &mut Workspace) {
        dispatch!(level, simd => self.slice_spectra(simd, time_s, spectra));
        for (spectrum, map) in spectra.iter_mut().zip(maps) {
            // The mean has a depth profile of its own.
            spectrum[self.transform.middle_bin()] = Complex32::ZERO;
            self.transform.run(spectrum, map, work);
        }
    }

    #[inline(always)]
    fn surface_spectra<S: Simd>(&self, simd: S, time_s: f64, spectra: &mut Spectra) {
        let [shift, rise, flow] = spectra.each_mut().map(|spectrum| spectrum.chunks_exact_mut(LANES));
        for (((pack, shift), rise), flow) in self.packs.iter().zip(shift).zip(rise).zip(flow) {
            let [height_re, height_im, rate_re, rate_im, _] = pack.at(simd, time_s);
            let [sway_x, sway_z] = pair(simd, &pack.sway);

            // Two real fields a and b share a transform as a + i·b. Sideways, that is i·(sway_x + i·sway_z)·height.
            store(rise, height_re - rate_im, height_im + rate_re);
            store(flow, -(sway_z * rate_re + sway_x * rate_im), sway_x * rate_re - sway_z * rate_im);
            let (x, z) = (sway_x * self.chop, sway_z * self.chop);
            store(shift, -(z * height_re + x * height_im), x * height_re - z * height_im);
        }
    }

    #[inline(always)]
    fn slice_spectra<S: Simd>(&self, simd: S, time_s: f64, spectra: &mut Spectra) {
        for (index, pack) in self.packs.iter().enumerate() {
            let [height_re, height_im, rate_re, rate_im, omega] = pack.at(simd, time_s);
            // By Bernoulli, the potential changes at −g times the head.
            let gain = f32x8::splat(simd, self.gravity_m_s2) / omega.mul_add(omega, 1e-20);
            let (re, im) = (height_re - rate_im * gain, height_im + rate_re * gain);
            let offset = omega - self.profile.middle_rad_s;
            for (spectrum, [constant, linear, square]) in spectra.iter_mut().zip(self.profile.polynomials) {
                let share = offset.mul_add(square, linear).mul_add(offset, constant);
                store(&mut spectrum[index * LANES..][..LANES], re * share, im * share);
            }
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

/// Complex numbers times e^(−i·angle).
#[inline(always)]
fn turned_back<S: Simd>([re, im]: [f32x8<S>; 2], sin: f32x8<S>, cos: f32x8<S>) -> [f32x8<S>; 2] {
    [re * cos + im * sin, im * cos - re * sin]
}

/// Sine and cosine of 2π·frequency·time. Whole turns are dropped in `f64`, so the phase is as good after a year as at
/// the start.
#[inline(always)]
fn sin_cos_at<S: Simd>(frequency_hz: f64x8<S>, time_s: f64) -> (f32x8<S>, f32x8<S>) {
    let turns = frequency_hz * time_s;
    sin_cos_turns(narrowed(turns - turns.round_ties_even()))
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

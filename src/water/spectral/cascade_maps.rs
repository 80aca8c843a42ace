//! One cascade on the CPU: its harmonics, and the maps that inverse FFTs make of them at a given time.

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::DMat2;
use num_complex::Complex32;

use super::depth_profile::{DepthProfile, TERMS};
use super::harmonic_pack::{EvolvedPack, HarmonicPack};
use crate::sea::{Cascade, HarmonicMixer, LANES, Sea, Shares, spline_response};
use crate::water::inverse_fft::{InverseFft, Workspace};
use crate::water::map::Map;
use crate::water::resolution;

/// Added to ω², so that an empty bin does not divide by zero.
const MIN_OMEGA_SQUARED: f32 = 1e-20;

/// A spectrum is widened to this, so that it has at least a whole pack of bins.
const MIN_MAX_BIN: i32 = 2;

/// Working memory for three spectra. It holds those of the surface's maps, and then those of the subsurface maps.
#[derive(Clone)]
pub(super) struct Spectra([Vec<Complex32>; 3]);

impl Spectra {
    /// Makes room for the largest of these cascades.
    pub fn new(cascades: &[CascadeMaps]) -> Self {
        let len = cascades.iter().map(|cascade| cascade.fft.padded_len()).max().unwrap_or(0);
        Self(std::array::from_fn(|_| vec![Complex32::ZERO; len]))
    }
}

/// One cascade as maps of B-spline coefficients, indexed by rest position. Each map holds two fields.
#[derive(Clone)]
pub(super) struct CascadeMaps {
    /// The horizontal displacement (m) along x and z, with chop.
    pub shift: Map,
    /// The height (m), and the vertical velocity (m/s).
    pub vertical: Map,
    /// The horizontal velocity (m/s) along x and z.
    pub horizontal_velocity: Map,
    /// For each term of the depth profile, a pressure head (m) and a velocity potential (m²/s). These maps cost nothing
    /// until something asks for them.
    subsurface: OnceLock<[Map; TERMS]>,
    pub depth_profile: DepthProfile,
    /// Turns world (x, z) into the (row, column) of the maps.
    pub texel_from_world: DMat2,
    pub longest_wave_m: f64,
    pub shelter_class: usize,
    pub fft: InverseFft,
    chop: f32,
    gravity_m_s2: f32,
    /// The first half of the harmonics. The surface is real, so each of the rest is the conjugate of its opposite.
    packs: Vec<HarmonicPack>,
    /// This is `None` if the weather is steady.
    mixer: Option<HarmonicMixer>,
}

impl CascadeMaps {
    pub fn new(cascade: &Cascade, size: usize, sea: &Sea) -> Self {
        let (settings, chop) = (sea.settings(), sea.chop());
        let max_bin = cascade.max_bin().clamp(MIN_MAX_BIN, resolution::max_bin(size));
        let harmonics = cascade.harmonics(max_bin, chop);
        let pack_count = (harmonics.len() / 2 + 1).div_ceil(LANES);
        let packs = harmonics.chunks(LANES).take(pack_count).map(|sixteen| HarmonicPack::new(sixteen, size)).collect();
        Self {
            shift: Map::new(size),
            vertical: Map::new(size),
            horizontal_velocity: Map::new(size),
            subsurface: OnceLock::new(),
            depth_profile: DepthProfile::new(cascade, settings.dispersion()),
            texel_from_world: cascade.tile().tile_from_world() * size as f64,
            longest_wave_m: cascade.longest_wave_m(),
            shelter_class: cascade.shelter_weight(),
            fft: InverseFft::new(size, max_bin as usize),
            chop: chop as f32,
            gravity_m_s2: settings.gravity_m_s2 as f32,
            mixer: HarmonicMixer::new(cascade, max_bin, |bin| spline_response(bin, size).recip().into()),
            packs,
        }
    }

    /// Takes the amplitudes and the chop of a mix of the weather's stages.
    pub fn set_weather(&mut self, level: Level, shares: &Shares, chop: f64) {
        self.chop = chop as f32;
        self.depth_profile.set_weather(shares, chop);
        let Some(mixer) = &self.mixer else { return };
        dispatch!(level, _ => for (pack, coefficients) in self.packs.iter_mut().zip(mixer.coefficients(shares, chop)) {
            pack.coefficients = coefficients;
        });
    }

    /// Brings the maps to a time.
    pub fn evolve(&mut self, level: Level, time_s: f64, spectra: &mut Spectra, workspace: &mut Workspace) {
        dispatch!(level, simd => self.write_surface_spectra(simd, time_s, spectra));
        let maps = [&mut self.shift, &mut self.vertical, &mut self.horizontal_velocity];
        for (spectrum, map) in spectra.0.iter().zip(maps) {
            self.fft.run(level, spectrum, map, workspace);
        }
        if let Some(mut subsurface) = self.subsurface.take() {
            self.fill_subsurface_maps(level, time_s, &mut subsurface, spectra, workspace);
            self.subsurface = subsurface.into();
        }
    }

    /// The subsurface maps. The first call makes them for `time_s`, and [`evolve`](Self::evolve) then keeps them up.
    #[inline]
    pub fn subsurface_maps(&self, level: Level, time_s: f64) -> &[Map; TERMS] {
        self.subsurface.get_or_init(|| {
            let mut maps = std::array::from_fn(|_| Map::new(self.fft.size()));
            let mut workspace = Workspace::new([&self.fft]);
            self.fill_subsurface_maps(
                level,
                time_s,
                &mut maps,
                &mut Spectra::new(std::slice::from_ref(self)),
                &mut workspace,
            );
            maps
        })
    }

    fn fill_subsurface_maps(
        &self,
        level: Level,
        time_s: f64,
        maps: &mut [Map; TERMS],
        spectra: &mut Spectra,
        workspace: &mut Workspace,
    ) {
        dispatch!(level, simd => self.write_subsurface_spectra(simd, time_s, spectra));
        for (spectrum, map) in spectra.0.iter_mut().zip(maps) {
            // The mean pressure decays in a way of its own, which the depth profile holds.
            spectrum[self.fft.constant_index()] = Complex32::ZERO;
            self.fft.run(level, spectrum, map, workspace);
        }
    }

    /// Where a pack's sixteen bins start in a spectrum, and where their opposites do. Those are in the reverse order.
    #[inline(always)]
    fn starts_of(&self, pack_index: usize) -> [usize; 2] {
        [pack_index * LANES, self.fft.bin_count() - (pack_index + 1) * LANES]
    }

    #[inline(always)]
    fn write_surface_spectra<S: Simd>(&self, simd: S, time_s: f64, Spectra([shift, vertical, velocity]): &mut Spectra) {
        for (index, pack) in self.packs.iter().enumerate() {
            let EvolvedPack { height_m, rate_m_s, .. } = pack.at(simd, time_s);
            let gain_x = f32x16::load_array_ref(simd, &pack.shift_gain_x);
            let gain_z = f32x16::load_array_ref(simd, &pack.shift_gain_z);
            let own = (height_m, rate_m_s, gain_x, gain_z);
            let opposite = (height_m.opposite(), rate_m_s.opposite(), -gain_x.reverse(), -gain_z.reverse());

            for (start, (height_m, rate_m_s, gain_x, gain_z)) in self.starts_of(index).into_iter().zip([own, opposite])
            {
                // Horizontal motion is i·gain times the vertical, and its x and z share a transform as x + i·z.
                height_m.plus_i_times(rate_m_s).store(&mut vertical[start..]);
                rate_m_s.times_i_vector(gain_x, gain_z).store(&mut velocity[start..]);
                height_m.times_i_vector(gain_x * self.chop, gain_z * self.chop).store(&mut shift[start..]);
            }
        }
    }

    #[inline(always)]
    fn write_subsurface_spectra<S: Simd>(&self, simd: S, time_s: f64, spectra: &mut Spectra) {
        for (index, pack) in self.packs.iter().enumerate() {
            let EvolvedPack { height_m, rate_m_s, omega_rad_s } = pack.at(simd, time_s);
            // At the surface the head is the height. By Bernoulli's equation the potential changes at −g times the
            // head, so for a sinusoid it is g/ω² times the head's rate of change.
            let omega_squared = omega_rad_s.mul_add(omega_rad_s, MIN_OMEGA_SQUARED);
            let potential_m2_s = rate_m_s.scaled(f32x16::splat(simd, self.gravity_m_s2) / omega_squared);
            let own = height_m.plus_i_times(potential_m2_s);
            let opposite = height_m.opposite().plus_i_times(potential_m2_s.opposite());

            let [own_start, opposite_start] = self.starts_of(index);
            let offset_rad_s = omega_rad_s - self.depth_profile.mean_omega_rad_s;
            for (spectrum, [constant, linear, square]) in spectra.0.iter_mut().zip(self.depth_profile.polynomials) {
                let polynomial = offset_rad_s.mul_add(square, linear).mul_add(offset_rad_s, constant);
                own.scaled(polynomial).store(&mut spectrum[own_start..]);
                opposite.scaled(polynomial.reverse()).store(&mut spectrum[opposite_start..]);
            }
        }
    }
}

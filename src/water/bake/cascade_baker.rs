//! Turns one cascade into baked maps, by four inverse FFTs of two fields each.

use std::f64::consts::TAU;

use fearless_simd::Level;
use glam::{DMat2, DVec2, Vec2, Vec3};
use num_complex::{Complex32, Complex64};

use super::BakedMaps;
use super::drifting_foam::DriftingFoam;
use crate::sea::whitecaps::{FOAM_BUILD_S, FOAM_DECAY_S, JacobianMoments, Whitecaps, breaking_weight};
use crate::sea::{Cascade, Harmonic, Sea, Shares};
use crate::water::inverse_fft::{InverseFft, Workspace};
use crate::water::map::Map;
use crate::water::surface::surface_normal;

/// A time, and the weather at that time.
pub(super) struct Frame {
    time_s: f64,
    pub shares: Shares,
    chop: f64,
}

impl Frame {
    pub fn new(sea: &Sea, time_s: f64) -> Self {
        let shares = sea.weather.shares(time_s);
        Self { time_s, shares, chop: sea.weather.chop(&shares) }
    }
}

/// Two real fields that share one transform. `ocean/spectrum.wgsl` pairs them in the same way.
#[derive(Clone, Copy)]
enum FieldPair {
    /// The horizontal displacement along x and z.
    Shift,
    /// ∂height/∂x and ∂height/∂z.
    Slope,
    /// The height, and ∂(shift x)/∂z.
    HeightAndShear,
    /// ∂(shift x)/∂x and ∂(shift z)/∂z.
    Stretch,
}

impl FieldPair {
    const ALL: [Self; 4] = [Self::Shift, Self::Slope, Self::HeightAndShear, Self::Stretch];
    const FOR_JACOBIAN: [Self; 2] = [Self::HeightAndShear, Self::Stretch];

    /// What the height's Fourier coefficient is multiplied by to give this pair's, as first + i·second.
    fn gain(self, k: DVec2, shift_gain: DVec2) -> Complex64 {
        // A derivative multiplies by i·k, and horizontal displacement by i·shift_gain.
        let gain = match self {
            Self::Shift => shift_gain.perp(),
            Self::Slope => k.perp(),
            Self::HeightAndShear => DVec2::new(1.0, -k.y * shift_gain.x),
            Self::Stretch => -k * shift_gain,
        };
        Complex64::new(gain.x, gain.y)
    }
}

pub(super) struct CascadeBaker {
    cascade: Cascade,
    /// The harmonics in one mix of the weather's stages, and that mix.
    harmonics: Vec<Harmonic>,
    shares: Shares,
    /// The moments in each stage of the weather, at a chop of 1.
    moments_by_stage: Vec<JacobianMoments>,
    foam: DriftingFoam,
    fft: InverseFft,
    workspace: Workspace,
    /// One map for each [`FieldPair`].
    fields: [Map; 4],
}

impl CascadeBaker {
    pub fn new(cascade: &Cascade, sea: &Sea, size: usize) -> Self {
        /// Foam is made from true samples, so it loses nothing to interpolation, as if the map had no end of texels.
        const UNLIMITED_SIZE: u32 = u32::MAX;
        let fft = InverseFft::new(size, cascade.max_bin() as usize);
        let moments_in = |stage| JacobianMoments::of(cascade, stage, UNLIMITED_SIZE);
        Self {
            cascade: cascade.clone(),
            harmonics: cascade.harmonics(cascade.max_bin(), sea.chop()),
            shares: sea.shares,
            moments_by_stage: cascade.stages().map(moments_in).collect(),
            foam: DriftingFoam::new(cascade.tile(), size, sea.settings()),
            workspace: Workspace::new([&fft]),
            fields: std::array::from_fn(|_| Map::new(size)),
            fft,
        }
    }

    pub fn size(&self) -> usize {
        self.fft.size()
    }

    pub fn jacobian_moments(&self, frame: &Frame) -> JacobianMoments {
        frame.shares.mix(|stage| self.moments_by_stage[stage]) * (frame.chop * frame.chop)
    }

    pub fn clear_foam(&mut self) {
        self.foam.texels.fill(Vec2::ZERO);
    }

    /// Ages the foam by one step that ends at the frame's time.
    pub fn step_foam(&mut self, frame: &Frame, whitecaps: Whitecaps, step_s: f64) {
        let can_break = whitecaps.mean_cover > 0.0;
        if can_break {
            self.transform(&FieldPair::FOR_JACOBIAN, frame, self.foam.offset_texels(frame.time_s));
        }
        let weight = breaking_weight(&self.cascade) as f32;
        let Vec2 { x: starts_at, y: full_at } = whitecaps.breaking_jacobian;
        let decay = (-step_s / FOAM_DECAY_S).exp() as f32;
        for index in 0..self.foam.texels.len() {
            let jacobian = if can_break { self.jacobian(index, weight) } else { 1.0 };
            let breaking = ((starts_at - jacobian) / (starts_at - full_at)).clamp(0.0, 1.0);
            let texel = &mut self.foam.texels[index];
            let cover = if breaking > 0.0 { aged_cover(texel.x, breaking, step_s as f32) } else { texel.x * decay };
            *texel = Vec2::new(cover, breaking);
        }
    }

    pub fn write_maps(&mut self, frame: &Frame, maps: &mut BakedMaps) {
        self.transform(&FieldPair::ALL, frame, DVec2::ZERO);
        for (index, foam) in self.foam.resampled(frame.time_s).enumerate() {
            let shift_m = self.texel(FieldPair::Shift, index);
            let slope = self.texel(FieldPair::Slope, index);
            let Vec2 { x: height_m, y: shear } = self.texel(FieldPair::HeightAndShear, index);
            let stretch = self.texel(FieldPair::Stretch, index);
            let shift_gradient = DMat2::from_cols_array(&[stretch.x, shear, shear, stretch.y].map(f64::from));

            maps.displacement_m[index] = Vec3::new(shift_m.x, height_m, shift_m.y);
            maps.normal[index] = surface_normal(slope.as_dvec2(), shift_gradient).as_vec3();
            maps.foam[index] = foam.extend(self.jacobian(index, 1.0));
        }
    }

    /// Fills the maps of some pairs of fields, sampled `offset_texels` past the centres of their texels.
    fn transform(&mut self, pairs: &[FieldPair], frame: &Frame, offset_texels: DVec2) {
        if self.shares != frame.shares {
            self.shares = frame.shares;
            self.harmonics = self.cascade.clone().mixed(&frame.shares).harmonics(self.cascade.max_bin(), frame.chop);
        }
        let tile = self.cascade.tile();
        let world_from_axes = tile.world_from_axes();
        let height_of = |harmonic: &Harmonic| self.height_coefficient_m(harmonic, frame.time_s, offset_texels);
        let heights_m: Vec<Complex64> = self.harmonics.iter().map(height_of).collect();

        for &pair in pairs {
            let coefficient = |(harmonic, height_m): (&Harmonic, &Complex64)| {
                let k = world_from_axes * harmonic.bin.as_dvec2() * (TAU / tile.length_m);
                let Complex64 { re, im } = pair.gain(k, harmonic.shift_gain * frame.chop) * height_m;
                Complex32::new(re as f32, im as f32)
            };
            let mut spectrum: Vec<Complex32> = self.harmonics.iter().zip(&heights_m).map(coefficient).collect();
            spectrum.resize(self.fft.padded_len(), Complex32::ZERO);
            self.fft.run(Level::new(), &spectrum, &mut self.fields[pair as usize], &mut self.workspace);
        }
    }

    /// One bin's Fourier coefficient of height at a time, with the phase that moves its samples by `offset_texels`.
    fn height_coefficient_m(&self, harmonic: &Harmonic, time_s: f64, offset_texels: DVec2) -> Complex64 {
        let (sin, cos) = (TAU * (harmonic.intrinsic_hz * time_s).fract()).sin_cos();
        // An FFT's samples fall on the corners of texels, half a texel short of their centres.
        let offset_turns = harmonic.bin.as_dvec2().dot(offset_texels + 0.5) / self.size() as f64;
        let doppler_turns = (harmonic.doppler_hz * time_s).fract();
        (harmonic.cosine * cos + harmonic.sine * sin) * Complex64::cis(TAU * (offset_turns - doppler_turns))
    }

    /// A pair of fields at the texel with this index in [`BakedMaps`], which is transposed with respect to a [`Map`].
    #[inline]
    fn texel(&self, pair: FieldPair, index: usize) -> Vec2 {
        let size = self.size();
        // The size is a power of two, so these are the remainder and the quotient.
        let (i, j) = (index & (size - 1), index >> size.trailing_zeros());
        self.fields[pair as usize].texel(size, i, j)
    }

    /// The Jacobian determinant at a texel, with the strain scaled by `weight`.
    #[inline]
    fn jacobian(&self, index: usize, weight: f32) -> f32 {
        let stretch = weight * self.texel(FieldPair::Stretch, index);
        let shear = weight * self.texel(FieldPair::HeightAndShear, index).y;
        (1.0 + stretch).element_product() - shear.powi(2)
    }
}

/// Solves cover′ = breaking·(1 − cover)/build − cover/decay exactly over one step, as `ocean/foam.wgsl` does.
fn aged_cover(cover: f32, breaking: f32, step_s: f32) -> f32 {
    let build_per_s = breaking / FOAM_BUILD_S as f32;
    let rate_per_s = build_per_s + 1.0 / FOAM_DECAY_S as f32;
    let equilibrium = build_per_s / rate_per_s;
    equilibrium + (cover - equilibrium) * (-rate_per_s * step_s).exp()
}

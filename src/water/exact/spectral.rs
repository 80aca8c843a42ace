//! The spectral layer as the direct sum of its modes, each of which is a Gerstner wave with Airy's pressure under it.

use std::borrow::Cow;
use std::f64::consts::TAU;

use glam::{DMat2, DVec2, DVec3, DVec4};
use num_complex::Complex64;

use super::layer_sum::{LayerPoint, Motion};
use crate::sea::{Cascade, MixedShelter, Mode, Sea};
use crate::water::flow::WaveFlow;
use crate::water::ray::SurfaceBounds;
use crate::water::surface::{WaveSurface, sheltered_normal};

/// The spectral layer at one time.
#[derive(Clone, Debug)]
pub(super) struct ExactSpectralLayer<'a> {
    /// The sea in the weather of that time.
    sea: Cow<'a, Sea>,
    shelter: MixedShelter,
    /// For each cascade, amplitude · e^i(phase − ωt) of each mode.
    phasors_m: Vec<Vec<Complex64>>,
    /// For each cascade, how far it raises the mean level.
    mean_levels_m: Vec<f64>,
    chop: f64,
}

impl<'a> ExactSpectralLayer<'a> {
    pub fn new(sea: &'a Sea, time_s: f64) -> Self {
        let sea = sea.with_shares(sea.weather.shares(time_s));
        let phasor_m = |mode: &Mode| {
            Complex64::from_polar(mode.amplitude_m, mode.phase_rad - TAU * (mode.frequency_hz * time_s).fract())
        };
        let phasors_m = sea.cascades().iter().map(|cascade| cascade.modes().iter().map(phasor_m).collect()).collect();
        let mean_levels_m = sea.mean_level_corrections_m().collect();
        let shelter = sea.weather.nearshore(&sea.shares, sea.weather.level.at(time_s).level_m).shelter();
        Self { shelter, chop: sea.chop(), phasors_m, mean_levels_m, sea }
    }

    pub fn add_bounds(&self, sum: &mut SurfaceBounds) {
        *sum += SurfaceBounds::of_spectrum(&self.sea);
    }

    pub fn at(&self, position_m: DVec2) -> SpectralPoint<'_> {
        SpectralPoint { layer: self, position_m, shelter_weights: self.shelter.weights(position_m).as_dvec4() }
    }
}

/// The spectral layer, made ready for one position.
#[derive(Clone, Copy)]
pub(super) struct SpectralPoint<'a> {
    layer: &'a ExactSpectralLayer<'a>,
    position_m: DVec2,
    shelter_weights: DVec4,
}

/// One wave at one rest position.
struct LocalWave<'a> {
    mode: &'a Mode,
    shelter_weight: f64,
    /// The sheltered amplitude times the cosine of the phase, which is the wave's height here.
    cos_m: f64,
    /// The sheltered amplitude times the sine of the phase.
    sin_m: f64,
}

impl SpectralPoint<'_> {
    /// Corrects a finished normal for the shelter's own gradient, which `add_motion` leaves out.
    pub fn tilt_normal_by_shelter(&self, shift_m: DVec2, normal: DVec3) -> DVec3 {
        if self.layer.shelter.at(self.position_m).is_none() {
            return normal;
        }
        let open_sea_m = DVec4::AXES.map(|one_class| {
            let motion = Self { shelter_weights: one_class, ..*self }.motion(shift_m);
            DVec3::new(motion.shift_m.x, motion.surface.height_m, motion.shift_m.y)
        });
        sheltered_normal(normal, open_sea_m, &self.layer.shelter, self.position_m)
    }

    fn shelter_weight(&self, cascade: &Cascade) -> f64 {
        self.shelter_weights[cascade.shelter_weight()]
    }

    fn motion(&self, shift_m: DVec2) -> Motion {
        let ExactSpectralLayer { sea, mean_levels_m, chop, .. } = self.layer;
        let mean_levels_m = sea.cascades().iter().zip(mean_levels_m);
        let mut height_m: f64 = mean_levels_m.map(|(cascade, level_m)| self.shelter_weight(cascade) * level_m).sum();
        let mut height_gradient = DVec2::ZERO;
        let (mut upward_m_s, mut horizontal_m_s) = (0.0, DVec2::ZERO);
        // These two are for a chop of 1.
        let (mut own_shift_m, mut shift_gradient) = (DVec2::ZERO, DMat2::ZERO);

        self.visit_waves(shift_m, |LocalWave { mode, cos_m, sin_m, .. }| {
            let (k, omega, gain) = (mode.wavevector_rad_m, TAU * mode.intrinsic_hz, mode.shift_gain);
            height_m += cos_m;
            height_gradient -= k * sin_m;
            upward_m_s += omega * sin_m;
            horizontal_m_s += gain * (omega * cos_m);
            own_shift_m -= gain * sin_m;
            shift_gradient -= DMat2::from_cols(gain * (k.x * cos_m), gain * (k.y * cos_m));
        });
        let velocity_m_s = DVec3::new(horizontal_m_s.x, upward_m_s, horizontal_m_s.y);
        Motion {
            shift_m: own_shift_m * *chop,
            surface: WaveSurface { height_m, height_gradient, shift_gradient: shift_gradient * *chop, velocity_m_s },
        }
    }

    /// Visits each wave at the rest position. The position and the shift stay apart until the position has been wrapped
    /// into a tile, which keeps the shift's precision far from the origin.
    fn visit_waves(&self, shift_m: DVec2, mut visit: impl FnMut(LocalWave)) {
        for (cascade, phasors_m) in self.layer.sea.cascades().iter().zip(&self.layer.phasors_m) {
            let shelter_weight = self.shelter_weight(cascade);
            if shelter_weight == 0.0 {
                continue;
            }
            let rest_in_tile = cascade.tile().wrap(self.position_m) - cascade.tile().tile_from_world() * shift_m;

            // e^i(k·x) is the product of one factor for each of the tile's axes, so those are tabulated by bin.
            let max_bin = cascade.max_bin();
            let factors = |turns: f64| -> Vec<Complex64> {
                (-max_bin..=max_bin).map(|bin| Complex64::cis(TAU * turns * f64::from(bin))).collect()
            };
            let (first_axis, second_axis) = (factors(rest_in_tile.x), factors(rest_in_tile.y));

            for (mode, phasor_m) in cascade.modes().iter().zip(phasors_m) {
                let index = (mode.bin + max_bin).as_usizevec2();
                let Complex64 { re, im } = phasor_m * first_axis[index.x] * second_axis[index.y];
                visit(LocalWave { mode, shelter_weight, cos_m: shelter_weight * re, sin_m: shelter_weight * im });
            }
        }
    }
}

impl LayerPoint for SpectralPoint<'_> {
    fn add_motion(&self, shift_m: DVec2, sum: &mut Motion) {
        let motion = self.motion(shift_m);
        sum.shift_m += motion.shift_m;
        sum.surface += motion.surface;
    }

    fn add_flow(&self, shift_m: DVec2, depth_m: f64, sum: &mut WaveFlow) {
        let settings = self.layer.sea.settings();
        self.visit_waves(shift_m, |LocalWave { mode, shelter_weight, cos_m, sin_m }| {
            let (k, omega) = (mode.wavevector_rad_m, TAU * mode.intrinsic_hz);
            let decay = settings.dispersion().pressure_decay(k.length(), depth_m);
            let DVec2 { x: mean_head_m, y: mean_head_gradient } =
                shelter_weight * mode.variance_m2() * (decay.mean + self.layer.chop * decay.mean_per_chop);
            let horizontal_per_m = DVec3::new(k.x, 0.0, k.y) * decay.head;
            let upward_per_m = DVec3::Y * decay.head_gradient_per_m;

            sum.head_m += decay.head * cos_m + mean_head_m;
            sum.head_gradient += upward_per_m * cos_m - horizontal_per_m * sin_m;
            sum.head_gradient.y += mean_head_gradient;
            sum.velocity_m_s += (horizontal_per_m * cos_m + upward_per_m * sin_m) * (settings.gravity_m_s2 / omega);
        });
    }
}

//! The direct sum of every mode in `f64`: slow, and the reference for everything else.

use std::borrow::Cow;
use std::f64::consts::TAU;

use glam::{DMat2, DVec2, DVec3, DVec4, Vec3Swizzles};
use num_complex::Complex64;

use super::flow::Orbit;
use super::ray::Envelope;
use super::{Flow, Ray, RayHit, WaterSample, is_in_the_world, sheltered_normal, surface_normal};
use crate::Result;
use crate::error::check_time;
use crate::sea::{Inversion, Lee, Mode, Sea, Steepness};

/// The sea's surface at one time, with no approximation. A query takes about a millisecond.
///
/// ```
/// use deepswell::{ExactWater, Sea, SeaSettings, Waves, glam::DVec2};
///
/// let sea = Sea::new(&SeaSettings::new(Waves::regular(2.0, 8.0)).with_chop(0.0))?;
/// let trough_m = ExactWater::new(&sea, 4.0)?.height_m(DVec2::ZERO);
/// assert!((trough_m + 1.0).abs() < 1e-9);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactWater<'a> {
    sea: Cow<'a, Sea>,
    lee: Lee,
    /// amplitude · e^i(phase − ωt) of each mode, cascade by cascade.
    phasors: Vec<Vec<Complex64>>,
    lifts_m: Vec<f64>,
    chop: f64,
    inversion: Inversion,
}

/// The water that belongs at one source position.
#[derive(Clone, Copy)]
struct Particle {
    /// Its source, from the position that was asked about.
    offset_m: DVec2,
    displacement_m: DVec3,
    velocity_m_s: DVec3,
    height_gradient: DVec2,
    shift_gradient: DMat2,
}

impl<'a> ExactWater<'a> {
    /// The surface of `sea` at `time_s`.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn new(sea: &'a Sea, time_s: f64) -> Result<Self> {
        check_time(time_s)?;
        let steepness = Steepness::worst(sea);
        let inversion = Inversion::new(&steepness, steepness.usual_tolerance_m());
        let sea = sea.with_shares(sea.weather.shares(time_s));
        let phasor = |mode: &Mode| {
            Complex64::from_polar(mode.amplitude_m, mode.phase_rad - TAU * (mode.frequency_hz * time_s).fract())
        };
        let phasors = sea.cascades().iter().map(|cascade| cascade.modes().iter().map(phasor).collect()).collect();
        let lifts_m = sea.lifts_m().collect();
        Ok(Self { lee: sea.weather.lee(&sea.shares), chop: sea.chop(), sea, phasors, lifts_m, inversion })
    }

    /// The height (m) of the surface at a world (x, z).
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        self.sample(position_m).height_m
    }

    /// Height, normal and velocity at a world (x, z).
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        if !is_in_the_world(position_m) {
            return WaterSample::default();
        }
        let particle = self.particle_now_at(position_m);
        let mut normal = surface_normal(particle.height_gradient, particle.shift_gradient);
        if self.lee.at(position_m).is_some() {
            let open_m =
                DVec4::AXES.map(|class| self.particle_from(position_m, particle.offset_m, class).displacement_m);
            normal = sheltered_normal(normal, open_m, &self.lee, position_m);
        }
        WaterSample {
            height_m: particle.displacement_m.y,
            normal,
            velocity_m_s: particle.velocity_m_s + self.sea.settings().current(),
        }
    }

    /// Pressure, velocity and acceleration at a point.
    pub fn flow(&self, point_m: DVec3) -> Flow {
        let settings = self.sea.settings();
        let particle = self.particle_now_at(point_m.xz());
        let mut orbit = Orbit { surface_m: particle.displacement_m.y, ..Orbit::default() };
        let weights = self.lee.weights(point_m.xz()).as_dvec4();
        self.each_wave(point_m.xz(), particle.offset_m, weights, |mode, weight, cos, sin| {
            let (k, omega) = (mode.wavevector_rad_m, TAU * mode.intrinsic_hz);
            let decay = settings.dispersion().decay(k.length(), (orbit.surface_m - point_m.y).max(0.0));
            let mean = weight * mode.variance_m2() * (decay.mean + self.chop * decay.mean_per_chop);
            let (level, upward) = (DVec3::new(k.x, 0.0, k.y) * decay.head, DVec3::Y * decay.head_gradient_per_m);
            orbit.head_m += decay.head * cos + mean.x;
            orbit.head_gradient += upward * cos - level * sin;
            orbit.head_gradient.y += mean.y;
            orbit.velocity_m_s += (level * cos + upward * sin) * (settings.gravity_m_s2 / omega);
        });
        Flow::new(settings, point_m, orbit)
    }

    /// Where a ray first crosses the surface, from above or below.
    pub fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        Envelope::of(&self.sea).cast(ray, |at| self.height_m(at), |at| self.sample(at))
    }

    /// Solves source + shift(source) = position.
    ///
    /// Newton's method finishes what the other evaluators' steps begin, shortening its stride whenever it overshoots.
    fn particle_now_at(&self, position_m: DVec2) -> Particle {
        const CLOSE_M: f64 = 1e-9;
        let weights = self.lee.weights(position_m).as_dvec4();
        let mut particle = self.particle_near(position_m, weights);
        let (mut offset_m, mut stride, mut last_miss_m) = (particle.offset_m, 1.0, DVec2::ZERO);
        for _ in 0..100 {
            let miss_m = offset_m + particle.displacement_m.xz();
            if miss_m.length() < CLOSE_M {
                break;
            }
            let overshot = miss_m.dot(last_miss_m) < -0.7 * last_miss_m.length_squared();
            stride = if overshot { 0.5 * stride } else { f64::min(1.5 * stride, 1.0) };
            let stretch = DMat2::IDENTITY + particle.shift_gradient;
            let unfolded = stretch.determinant() > 0.05 && stretch.x_axis.x > 0.0;
            offset_m -= stride * if unfolded { stretch.inverse() * miss_m } else { miss_m };
            particle = self.particle_from(position_m, offset_m, weights);
            last_miss_m = miss_m;
        }
        particle
    }

    /// Takes the other evaluators' steps, so that where the surface folds and there are several answers, this heads for
    /// the same one. It stops once it has settled on one.
    fn particle_near(&self, position_m: DVec2, weights: DVec4) -> Particle {
        const SETTLED_M: f64 = 1e-3;
        let [of_found, of_estimate, of_previous] = self.inversion.weights.map(f64::from);
        let (mut particle, mut previous_m) = (self.particle_from(position_m, DVec2::ZERO, weights), DVec2::ZERO);
        for _ in 0..self.inversion.steps {
            let (found_m, estimate_m) = (-particle.displacement_m.xz(), particle.offset_m);
            if found_m.distance(estimate_m).max(estimate_m.distance(previous_m)) < SETTLED_M {
                break;
            }
            let next_m = of_found * found_m + of_estimate * estimate_m + of_previous * previous_m;
            (particle, previous_m) = (self.particle_from(position_m, next_m, weights), estimate_m);
        }
        particle
    }

    /// Visits each wave at `position_m + offset_m`, with its weight of shelter, and then its sheltered amplitude times
    /// the cosine and the sine of its phase. The two parts of the place stay apart to keep their precision far out.
    fn each_wave(
        &self,
        position_m: DVec2,
        offset_m: DVec2,
        weights: DVec4,
        mut visit: impl FnMut(&Mode, f64, f64, f64),
    ) {
        for (cascade, phasors) in self.sea.cascades().iter().zip(&self.phasors) {
            let weight = weights[cascade.shelter_weight()];
            if weight == 0.0 {
                continue;
            }
            // e^i(k·x) is the product of one factor for each of the tile's axes.
            let at = cascade.tile().wrap(position_m) + cascade.tile().tile_from_world() * offset_m;
            let reach = cascade.reach();
            let factors = |turns: f64| (-reach..=reach).map(move |n| Complex64::cis(TAU * turns * f64::from(n)));
            let (along, across): (Vec<_>, Vec<_>) = factors(at.x).zip(factors(at.y)).unzip();
            for (mode, phasor) in cascade.modes().iter().zip(phasors) {
                let index = (mode.bin + reach).as_usizevec2();
                let Complex64 { re: cos, im: sin } = phasor * along[index.x] * across[index.y];
                visit(mode, weight, weight * cos, weight * sin);
            }
        }
    }

    /// The water whose source is `position_m + offset_m`.
    fn particle_from(&self, position_m: DVec2, offset_m: DVec2, weights: DVec4) -> Particle {
        let lifts_m =
            self.sea.cascades().iter().zip(&self.lifts_m).map(|(it, lift_m)| weights[it.shelter_weight()] * lift_m);
        let (mut height_m, mut rise_m_s) = (lifts_m.sum::<f64>(), 0.0);
        let (mut shift_m, mut flow_m_s, mut height_gradient) = (DVec2::ZERO, DVec2::ZERO, DVec2::ZERO);
        let mut shift_gradient = DMat2::ZERO;
        self.each_wave(position_m, offset_m, weights, |mode, _, cos, sin| {
            let (k, omega) = (mode.wavevector_rad_m, TAU * mode.intrinsic_hz);
            height_m += cos;
            rise_m_s += omega * sin;
            height_gradient -= k * sin;
            shift_m -= mode.sway * sin;
            flow_m_s += mode.sway * (omega * cos);
            shift_gradient -= DMat2::from_cols(mode.sway * (k.x * cos), mode.sway * (k.y * cos));
        });
        let chop = self.chop;
        Particle {
            offset_m,
            displacement_m: DVec3::new(chop * shift_m.x, height_m, chop * shift_m.y),
            velocity_m_s: DVec3::new(flow_m_s.x, rise_m_s, flow_m_s.y),
            height_gradient,
            shift_gradient: shift_gradient * chop,
        }
    }
}

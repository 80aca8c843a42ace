//! The one place where the reference evaluator's layers are added up, and where their displacement is inverted.
//!
//! The inversion begins with the other evaluators' fixed-point steps, so that where the surface folds and there are
//! several answers, it heads for the same one. A damped Newton's method then finishes it to a nanometre.

use glam::{DMat2, DVec2, DVec3};

use super::spectral::{ExactSpectralLayer, SpectralPoint};
use super::surf::ExactSurfLayer;
use crate::sea::{Inversion, Sea, Steepness};
use crate::water::background::Background;
use crate::water::flow::WaveFlow;
use crate::water::ray::{Ray, SurfaceBounds};
use crate::water::surf::motion::SurfMotion;
use crate::water::surface::WaveSurface;
use crate::water::wake::{WakeField, WakeMotion};
use crate::water::{Flow, WaterSample};

/// The fixed-point steps stop early once they move by less than this, because the answer has then been chosen.
const SETTLED_M: f64 = 1e-3;

const NEWTON_TOLERANCE_M: f64 = 1e-9;
const MAX_NEWTON_STEPS: u32 = 100;

/// A Newton step has overshot if the new residual points back by more than this share of the last one.
const OVERSHOOT: f64 = 0.7;

/// The steps are scaled by the first of these after an overshoot, and otherwise by the second, up to their full length.
const STEP_SHRINK: f64 = 0.5;
const STEP_GROWTH: f64 = 1.5;

/// Under this Jacobian the surface is too near a fold for Newton's method, and a plain step is taken.
const MIN_JACOBIAN: f64 = 0.05;

/// One layer, made ready for one position. It is the `f64` twin of [`LayerBlock`](crate::water::layer::LayerBlock).
///
/// Each method evaluates the layer at the rest position `position − shift_m`.
pub(super) trait LayerPoint {
    /// Adds the displacement, its derivatives, and the surface's velocity.
    fn add_motion(&self, shift_m: DVec2, sum: &mut Motion);

    /// Adds the pressure and the velocity at a depth under the summed surface. The depth is never negative.
    fn add_flow(&self, shift_m: DVec2, depth_m: f64, sum: &mut WaveFlow);
}

/// What waves do to the particle from one rest position, summed over the layers.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub shift_m: DVec2,
    pub surface: WaveSurface,
}

impl Motion {
    pub const NONE: Self = Self { shift_m: DVec2::ZERO, surface: WaveSurface::FLAT };
}

/// Every layer of the water, at one time.
#[derive(Clone, Debug)]
pub(super) struct ExactLayers<'a> {
    spectral: ExactSpectralLayer<'a>,
    surf: ExactSurfLayer,
    pub wakes: WakeField,
    gravity_m_s2: f64,
    inversion: Inversion,
}

impl<'a> ExactLayers<'a> {
    pub fn new(sea: &'a Sea, time_s: f64) -> Self {
        let steepness = Steepness::worst(sea);
        let mut wakes = WakeField::new(sea.settings());
        wakes.advance_to(time_s);
        Self {
            wakes,
            gravity_m_s2: sea.settings().gravity_m_s2,
            spectral: ExactSpectralLayer::new(sea, time_s),
            surf: ExactSurfLayer::new(sea, time_s),
            inversion: Inversion::new(&steepness, steepness.default_tolerance_m()),
        }
    }

    pub fn bounds(&self, ray: &Ray) -> SurfaceBounds {
        let mut sum = SurfaceBounds::default();
        self.spectral.add_bounds(&mut sum);
        self.surf.add_bounds(ray, &mut sum);
        self.wakes.add_bounds(ray, &mut sum);
        sum
    }

    fn wakes_at(&self, position_m: DVec2, depth_m: f64) -> WakeMotion {
        super::wake::motion(&self.wakes, self.gravity_m_s2, position_m, depth_m)
    }

    pub fn at(&self, position_m: DVec2) -> Point<'_> {
        Point {
            layers: self,
            position_m,
            wakes: self.wakes_at(position_m, 0.0),
            spectral: self.spectral.at(position_m),
            surf: self.surf.at(position_m),
        }
    }
}

/// Every layer, made ready for one position.
pub(super) struct Point<'a> {
    layers: &'a ExactLayers<'a>,
    position_m: DVec2,
    spectral: SpectralPoint<'a>,
    surf: Option<SurfMotion>,
    wakes: WakeMotion,
}

/// A guess at how far the water at the position has come, and the motion at the rest position that this guess gives.
struct Estimate {
    shift_m: DVec2,
    motion: Motion,
}

/// The sums. Each has one line for each layer.
impl Point<'_> {
    fn sum_motion(&self, shift_m: DVec2) -> Motion {
        let mut sum = Motion::NONE;
        self.spectral.add_motion(shift_m, &mut sum);
        if let Some(surf) = &self.surf {
            sum.surface += surf.surface(DMat2::IDENTITY + sum.surface.shift_gradient);
        }
        sum.surface += self.wakes.surface(DMat2::IDENTITY + sum.surface.shift_gradient);
        sum
    }

    fn sum_flow(&self, shift_m: DVec2, depth_m: f64) -> WaveFlow {
        let mut sum = WaveFlow::default();
        self.spectral.add_flow(shift_m, depth_m, &mut sum);
        if let Some(surf) = &self.surf {
            sum += surf.flow(depth_m);
        }
        sum += self.layers.wakes_at(self.position_m, depth_m).flow();
        sum
    }
}

/// The queries.
impl Point<'_> {
    pub fn sample(&self, background: &Background) -> WaterSample {
        let Estimate { shift_m, motion } = self.invert();
        let sample = motion.surface.sample(background, self.position_m);
        WaterSample { normal: self.spectral.tilt_normal_by_shelter(shift_m, sample.normal), ..sample }
    }

    /// The point must be above or below the position.
    pub fn flow(&self, background: &Background, point_m: DVec3) -> Flow {
        let Estimate { shift_m, motion } = self.invert();
        let height_m = motion.surface.height_m;
        let waves = self.sum_flow(shift_m, (background.still.level_m + height_m - point_m.y).max(0.0));
        Flow::new(background, point_m, height_m, &waves)
    }

    /// Finds the water that is now at the position, by solving shift = Σ shift(position − shift).
    fn invert(&self) -> Estimate {
        self.refine_by_newton(self.take_fixed_point_steps())
    }

    fn estimate(&self, shift_m: DVec2) -> Estimate {
        Estimate { shift_m, motion: self.sum_motion(shift_m) }
    }

    fn take_fixed_point_steps(&self) -> Estimate {
        let Inversion { steps, found_weight, estimate_weight, previous_weight } = self.layers.inversion;
        let mut estimate = self.estimate(DVec2::ZERO);
        let mut previous_m = DVec2::ZERO;
        for _ in 0..steps {
            let (found_m, estimate_m) = (estimate.motion.shift_m, estimate.shift_m);
            if found_m.distance(estimate_m).max(estimate_m.distance(previous_m)) < SETTLED_M {
                break;
            }
            let next_m = f64::from(found_weight) * found_m
                + f64::from(estimate_weight) * estimate_m
                + f64::from(previous_weight) * previous_m;
            estimate = self.estimate(next_m);
            previous_m = estimate_m;
        }
        estimate
    }

    fn refine_by_newton(&self, mut estimate: Estimate) -> Estimate {
        let mut step_scale: f64 = 1.0;
        let mut last_residual_m = DVec2::ZERO;
        for _ in 0..MAX_NEWTON_STEPS {
            let residual_m = estimate.motion.shift_m - estimate.shift_m;
            if residual_m.length() < NEWTON_TOLERANCE_M {
                break;
            }
            let has_overshot = residual_m.dot(last_residual_m) < -OVERSHOOT * last_residual_m.length_squared();
            step_scale = if has_overshot { STEP_SHRINK * step_scale } else { (STEP_GROWTH * step_scale).min(1.0) };

            let jacobian = DMat2::IDENTITY + estimate.motion.surface.shift_gradient;
            let is_unfolded = jacobian.determinant() > MIN_JACOBIAN && jacobian.x_axis.x > 0.0;
            let step_m = if is_unfolded { jacobian.inverse() * residual_m } else { residual_m };
            estimate = self.estimate(estimate.shift_m + step_scale * step_m);
            last_residual_m = residual_m;
        }
        estimate
    }
}

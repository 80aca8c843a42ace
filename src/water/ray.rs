//! Casts rays against the surface, by ray marching.
//!
//! A bound on the surface's height says which part of a ray can meet it at all. A bound on its slope (a Lipschitz
//! bound) says how far the ray can then step without passing through a wave. Bisection refines the step that crosses.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::WaterSample;
use crate::sea::{Sea, Steepness, SurfPart};

/// A ray gives up after this distance (m) among the waves.
const MAX_MARCH_M: f64 = 100_000.0;

/// A step is at least this long (m), and at least this share of the distance marched so far. A ray can miss a crest
/// that it cuts for less than a step.
const MIN_STEP_M: f64 = 0.01;
const MIN_STEP_OVER_MARCHED: f64 = 1e-3;

/// A step is also at least this share of the distance from the ray's origin, so that rounding cannot swallow it.
const MIN_STEP_OVER_DISTANCE: f64 = 1e-12;

/// Bisection finds the crossing to a 65,000th of the last step.
const BISECTIONS: u32 = 16;

/// A ray or a line segment, to cast against the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The point where the ray starts.
    pub origin_m: DVec3,
    /// The ray's direction, which may have any length but zero.
    pub direction: DVec3,
    /// How far the ray goes.
    pub length_m: f64,
}

/// The place where a ray crosses the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The distance from the ray's origin.
    pub distance_m: f64,
    /// The point of the crossing, in the world.
    pub position_m: DVec3,
    /// The surface at that point.
    pub water: WaterSample,
}

/// Bounds on the size of the surface's height and of its slope. Each is a sum over the layers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SurfaceBounds {
    pub max_height_m: f64,
    pub max_slope: f64,
}

impl SurfaceBounds {
    /// Bounds on the waves of a spectrum, in any of its weather. Such waves are Gaussian, so the bounds are statistical.
    pub fn of_spectrum(sea: &Sea) -> Self {
        const HEIGHT_DEVIATIONS: f64 = 7.0;
        const SLOPE_DEVIATIONS: f64 = 4.0;
        const STRAIN_DEVIATIONS: f64 = 2.0;
        const MIN_COMPRESSED_LENGTH: f64 = 0.25;
        /// Even a flat sea gets this much thickness for a ray to cross.
        const MARGIN_M: f64 = 1e-3;

        let rms = Steepness::worst(sea);
        let mean_level_m = sea.stages().map(|stage| stage.mean_level_corrections_m().sum()).fold(0.0, f64::max);
        // Chop steepens the slopes that it compresses.
        let compressed_length = (1.0 - STRAIN_DEVIATIONS * rms.strain).max(MIN_COMPRESSED_LENGTH);
        Self {
            max_height_m: HEIGHT_DEVIATIONS * rms.height_m + mean_level_m + MARGIN_M,
            max_slope: SLOPE_DEVIATIONS * rms.slope / compressed_length,
        }
    }

    /// Bounds on the surf that a ray passes over.
    pub fn of_surf<'a>(parts: impl Iterator<Item = &'a SurfPart>, ray: &Ray) -> Self {
        /// The front of a bore is about this steep.
        const MAX_SLOPE: f64 = 1.0;
        let crossed = parts.map(SurfPart::surf).filter(|surf| ray.passes_over(surf.bounds_m()));
        let reach_m = crossed.map(|surf| surf.reach_m).reduce(f64::max);
        reach_m.map_or_else(Self::default, |max_height_m| Self { max_height_m, max_slope: MAX_SLOPE })
    }

    /// The distances along a ray between which it is low enough, and high enough, to meet a wave.
    fn span_m(&self, origin_y_m: f64, direction_y: f64) -> Option<Range<f64>> {
        if direction_y == 0.0 {
            return (origin_y_m.abs() <= self.max_height_m).then_some(0.0..f64::INFINITY);
        }
        let to_top_m = (self.max_height_m - origin_y_m) / direction_y;
        let to_bottom_m = (-self.max_height_m - origin_y_m) / direction_y;
        Some(to_top_m.min(to_bottom_m).max(0.0)..to_top_m.max(to_bottom_m))
    }
}

impl std::ops::AddAssign for SurfaceBounds {
    fn add_assign(&mut self, layer: Self) {
        self.max_height_m += layer.max_height_m;
        self.max_slope += layer.max_slope;
    }
}

impl Ray {
    /// Makes a ray with no end.
    pub fn new(origin_m: DVec3, direction: DVec3) -> Self {
        Self { origin_m, direction, length_m: f64::INFINITY }
    }

    /// Makes the segment from one point to another.
    pub fn between(start_m: DVec3, end_m: DVec3) -> Self {
        Self { origin_m: start_m, direction: end_m - start_m, length_m: start_m.distance(end_m) }
    }

    /// Whether any of the ray is above or below a rectangle, by the slab test.
    pub(super) fn passes_over(&self, [min_m, max_m]: [DVec2; 2]) -> bool {
        let per_m = self.direction.normalize_or_zero().xz().recip();
        let (to_min_m, to_max_m) = ((min_m - self.origin_m.xz()) * per_m, (max_m - self.origin_m.xz()) * per_m);
        to_min_m.min(to_max_m).max_element().max(0.0) <= to_min_m.max(to_max_m).min_element().min(self.length_m)
    }

    /// Finds the first crossing of a surface that keeps within these bounds of a level.
    pub(super) fn march(
        self,
        level_m: f64,
        bounds: SurfaceBounds,
        height_at: impl Fn(DVec2) -> f64,
        sample_at: impl Fn(DVec2) -> WaterSample,
    ) -> Option<RayHit> {
        let is_valid = self.origin_m.is_finite() && self.length_m >= 0.0;
        let direction = self.direction.try_normalize().filter(|_| is_valid)?;
        let point_at = |distance_m: f64| self.origin_m + direction * distance_m;
        let clearance_at = |distance_m: f64| point_at(distance_m).y - height_at(point_at(distance_m).xz());

        let span_m = bounds.span_m(self.origin_m.y - level_m, direction.y)?;
        let end_m = span_m.end.min(self.length_m).min(span_m.start + MAX_MARCH_M);
        // The clearance changes by no more than this for each metre along the ray.
        let max_closing_rate = direction.y.abs() + bounds.max_slope * direction.xz().length();

        let mut near_m = span_m.start;
        let mut near_clearance_m = clearance_at(near_m);
        while near_m < end_m {
            let marched_m = near_m - span_m.start;
            let min_step_m = MIN_STEP_M.max(MIN_STEP_OVER_MARCHED * marched_m).max(MIN_STEP_OVER_DISTANCE * near_m);
            let safe_step_m = near_clearance_m.abs() / max_closing_rate;
            let far_m = end_m.min(near_m + min_step_m.max(safe_step_m));
            let far_clearance_m = clearance_at(far_m);
            if near_clearance_m * far_clearance_m <= 0.0 {
                let distance_m = bisect(near_m, far_m, |distance_m| clearance_at(distance_m) * near_clearance_m > 0.0);
                let position_m = point_at(distance_m);
                return Some(RayHit { distance_m, position_m, water: sample_at(position_m.xz()) });
            }
            near_m = far_m;
            near_clearance_m = far_clearance_m;
        }
        None
    }
}

/// Finds where `is_before` stops being true, between `low` and `high`.
fn bisect(mut low: f64, mut high: f64, is_before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = 0.5 * (low + high);
        if is_before(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    0.5 * (low + high)
}

//! Rays against the surface.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::WaterSample;
use crate::sea::{Sea, Steepness};

/// A half-line, or a length of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin_m: DVec3,
    /// Of any length but zero.
    pub direction: DVec3,
    /// How far it goes.
    pub length_m: f64,
}

impl Ray {
    /// A ray with no end.
    pub fn new(origin_m: DVec3, direction: DVec3) -> Self {
        Self { origin_m, direction, length_m: f64::INFINITY }
    }

    /// The segment from one point to another.
    pub fn between(start_m: DVec3, end_m: DVec3) -> Self {
        Self { origin_m: start_m, direction: end_m - start_m, length_m: start_m.distance(end_m) }
    }
}

/// Where a ray crosses the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin.
    pub distance_m: f64,
    /// In the world.
    pub position_m: DVec3,
    /// The water there.
    pub water: WaterSample,
}

/// Bounds on a sea's height and slope, which say how far a ray can safely leap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope {
    height_m: f64,
    slope: f64,
}

impl Envelope {
    /// A ray gives up after this far among the waves (m).
    const LONGEST_MARCH_M: f64 = 100_000.0;
    /// The shortest leap (m). A ray can miss a crest that it cuts for less than this, or for less than a thousandth of
    /// the way it has come among the waves.
    const SHORTEST_LEAP_M: f64 = 0.01;

    pub fn of(sea: &Sea) -> Self {
        let rms = Steepness::worst(sea);
        // Chop steepens the slopes that it squeezes.
        let squeeze = (1.0 - 2.0 * rms.strain).max(0.25);
        let lift_m = sea.stages().map(|stage| stage.lifts_m().sum()).fold(0.0, f64::max);
        Self { height_m: 7.0 * rms.height_m + lift_m + 1e-3, slope: 4.0 * rms.slope / squeeze }
    }

    pub fn cast(
        &self,
        ray: Ray,
        height: impl Fn(DVec2) -> f64,
        sample: impl Fn(DVec2) -> WaterSample,
    ) -> Option<RayHit> {
        let direction = ray.direction.try_normalize().filter(|_| ray.origin_m.is_finite() && ray.length_m >= 0.0)?;
        let point = |distance_m: f64| ray.origin_m + direction * distance_m;
        let gap = |distance_m: f64| point(distance_m).y - height(point(distance_m).xz());
        let (enter_m, leave_m) = self.span(ray.origin_m.y, direction.y)?;
        let leave_m = leave_m.min(ray.length_m).min(enter_m + Self::LONGEST_MARCH_M);
        let fastest_closing = direction.y.abs() + self.slope * direction.xz().length();

        let (mut near_m, mut near_gap_m) = (enter_m, gap(enter_m));
        while near_m < leave_m {
            let shortest_m = Self::SHORTEST_LEAP_M.max(1e-3 * (near_m - enter_m)).max(1e-12 * near_m);
            let far_m = leave_m.min(near_m + shortest_m.max(near_gap_m.abs() / fastest_closing));
            let far_gap_m = gap(far_m);
            if near_gap_m * far_gap_m <= 0.0 {
                let distance_m = bisect(near_m, far_m, |distance_m| gap(distance_m) * near_gap_m > 0.0);
                let position_m = point(distance_m);
                return Some(RayHit { distance_m, position_m, water: sample(position_m.xz()) });
            }
            (near_m, near_gap_m) = (far_m, far_gap_m);
        }
        None
    }

    /// The distances along a ray between which it is low enough, and high enough, to meet a wave.
    fn span(&self, start_m: f64, climb: f64) -> Option<(f64, f64)> {
        if climb == 0.0 {
            return (start_m.abs() <= self.height_m).then_some((0.0, f64::INFINITY));
        }
        let (top_m, bottom_m) = ((self.height_m - start_m) / climb, (-self.height_m - start_m) / climb);
        Some((top_m.min(bottom_m).max(0.0), top_m.max(bottom_m)))
    }
}

/// Where `before` stops being true, to a 65,000th of the interval.
fn bisect(mut low: f64, mut high: f64, before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..16 {
        let middle = 0.5 * (low + high);
        *(if before(middle) { &mut low } else { &mut high }) = middle;
    }
    0.5 * (low + high)
}

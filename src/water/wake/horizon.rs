//! How far waves can travel from a point in each direction before they meet land.
//!
//! The distance is kept at a few *knots*, and is linear between them. Each knot has the least distance on either side of
//! it, so no wave passes through land. Waves fade over the last part of their way, which is the shallows.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, FloatExt, Vec2};

use crate::sea::Coast;

/// A track's knots are evenly spaced in the sine of the angle from its way, from −1 to 1. A ring's are evenly spaced
/// round the compass.
pub(crate) const TRACK_KNOTS: usize = 9;
pub(crate) const RING_KNOTS: usize = 8;
/// The distance that stands for open water.
pub(crate) const OPEN_M: f32 = 1e9;
/// Waves fade from this share of their way on.
pub(super) const FADE_START: f32 = 0.7;

/// Water that is shallower than this stops waves.
const MIN_DEPTH_M: f64 = 0.2;
/// The land's grid widens every wall to at least two cells of about 2 m.
const STEP_M: f64 = 1.5;
const MAX_STEPS: f64 = 400.0;
const RAYS: u8 = 32;

/// The land round one point.
pub(super) struct Lookout<'a> {
    pub coast: &'a dyn Coast,
    pub level_m: f64,
    pub position_m: DVec2,
    /// No wave goes farther than this.
    pub range_m: f64,
}

impl Lookout<'_> {
    pub fn track_knots_m(&self, heading: Vec2) -> [f32; TRACK_KNOTS] {
        const KNOT_SPACING: f32 = 2.0 / (TRACK_KNOTS - 1) as f32;
        let mut knots_m = [OPEN_M; TRACK_KNOTS];
        for ray in 0..=RAYS {
            let turn = Vec2::from_angle(FRAC_PI_2 * (2.0 * f32::from(ray) / f32::from(RAYS) - 1.0));
            let (free_m, place) = (self.free_distance_m(turn.rotate(heading)), (turn.y + 1.0) / KNOT_SPACING);
            for knot in [place.floor(), place.ceil()].map(|knot| (knot as usize).min(TRACK_KNOTS - 1)) {
                knots_m[knot] = knots_m[knot].min(free_m);
            }
        }
        knots_m
    }

    pub fn ring_knots_m(&self) -> [f32; RING_KNOTS] {
        let mut knots_m = [OPEN_M; RING_KNOTS];
        for ray in 0..RAYS {
            let turns = (f32::from(ray) + 0.5) / f32::from(RAYS);
            let (free_m, before) =
                (self.free_distance_m(Vec2::from_angle(TAU * turns)), (turns * RING_KNOTS as f32) as usize);
            for knot in [before, (before + 1) % RING_KNOTS] {
                knots_m[knot] = knots_m[knot].min(free_m);
            }
        }
        knots_m
    }

    /// Open water is given as twice the range, so that the distance stays low beside a knot that is near land.
    fn free_distance_m(&self, direction: Vec2) -> f32 {
        let step_m = STEP_M.max(self.range_m / MAX_STEPS);
        let mut distance_m = step_m;
        while distance_m < self.range_m {
            let clearance_m =
                self.coast.clearance_m(self.position_m + distance_m * direction.as_dvec2(), self.level_m - MIN_DEPTH_M);
            if clearance_m < 0.0 {
                return distance_m as f32;
            }
            distance_m += clearance_m.max(step_m);
        }
        2.0 * self.range_m as f32
    }
}

/// The share of a wave that is left after a distance, where land is `free_m` away.
pub(super) fn left_after(distance_m: f32, free_m: f32) -> f32 {
    1.0 - (distance_m / free_m).smoothstep(FADE_START, 1.0)
}

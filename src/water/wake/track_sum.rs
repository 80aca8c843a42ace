//! Sums one track's waves at a point, with one entry to each SIMD lane. `exact/wake.rs` explains the formula.

use std::f32::consts::{PI, SQRT_2, TAU};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DVec2, Vec2, Vec3};

use super::horizon::{self, TRACK_KNOTS};
use super::log::{ENTRIES, FADE_END, FADE_START};
use super::track::{FADE_IN, Lanes, MARGIN_PER_DISTANCE, MARGIN_SIGMAS, Track};
use super::{Footprint, LATENCY_ALLOWANCE_S, WakeMotion};
use crate::water::simd_math::{Complex16, exp, smoothstep};

const LANES: usize = 16;
const PACKS: usize = ENTRIES / LANES;
/// It keeps the complex distance from being zero.
const MIN_DISTANCE_M2: f32 = 1e-4;

/// A wave that has decayed by this many powers of e is left out.
const MAX_DECAY: f32 = 15.0;

/// A hull's drag includes the making of its waves, so it must not feel them again. It feels an entry of its own only
/// from between these many of its lengths back along its track.
const OWN_LENGTHS: [f32; 2] = [3.0, 6.0];
/// And it does so only once it has turned or slowed, so that it is nearer than these shares of that way.
const OWN_DISTANCE_SHARES: [f32; 2] = [0.5, 0.62];

/// Sixteen entries at one time.
#[derive(Clone, Copy)]
struct Pack<S: Simd> {
    /// Which of the track's packs it is.
    index: usize,
    age_s: f32x16<S>,
    /// Where the water that was pushed is now, and the volume as far as it has faded.
    position_m: [f32x16<S>; 2],
    volume_m3: f32x16<S>,
    /// The circle on which its waves add up, the margin outside that, and how much it counts toward the mask.
    circle_centre_m: [f32x16<S>; 2],
    circle_radius_m: f32x16<S>,
    margin_m: f32x16<S>,
    presence: f32x16<S>,
}

impl<S: Simd> Pack<S> {
    /// `own_point_m` is where the hull is, if it is the one that asks. Returns `None` if no entry has any effect.
    #[inline(always)]
    fn new(simd: S, track: &Track, index: usize, time_s: f64, own_point_m: Option<Vec2>) -> Option<Self> {
        let (lanes, per_interval) = (&track.lanes, track.interval_s.recip() as f32);
        let age_s = load(simd, &lanes.earlier_s, index) + (time_s - track.newest_s) as f32;
        let mut fade = smoothstep((age_s - LATENCY_ALLOWANCE_S as f32) * per_interval, 0.0, FADE_IN)
            * smoothstep(age_s * per_interval, FADE_END as f32, FADE_START as f32);
        let age_s = age_s.max(f32x16::splat(simd, 0.0)).min(f32x16::splat(simd, ENTRIES as f32 / per_interval));
        let x_m = load(simd, &lanes.drift_m_s[0], index).mul_add(age_s, load(simd, &lanes.offset_m[0], index));
        let z_m = load(simd, &lanes.drift_m_s[1], index).mul_add(age_s, load(simd, &lanes.offset_m[1], index));
        let way_m = load(simd, &lanes.speed_m_s, index) * age_s;
        if let Some(point_m) = own_point_m {
            let distance_share = squared_length(x_m - point_m.x, z_m - point_m.y).sqrt() / (way_m + 1e-3);
            fade *= smoothstep(way_m * track.size_m.x.recip(), OWN_LENGTHS[0], OWN_LENGTHS[1])
                * smoothstep(distance_share, OWN_DISTANCE_SHARES[1], OWN_DISTANCE_SHARES[0]);
        }
        let (volume_m3, one) = (load(simd, &lanes.volume_m3, index), f32x16::splat(simd, 1.0));
        if (fade * volume_m3).reduce_sum() <= 0.0 {
            return None;
        }
        Some(Self {
            index,
            age_s,
            position_m: [x_m, z_m],
            volume_m3: fade * volume_m3,
            circle_centre_m: [
                load(simd, &lanes.velocity_m_s[0], index).mul_add(age_s * 0.25, x_m),
                load(simd, &lanes.velocity_m_s[1], index).mul_add(age_s * 0.25, z_m),
            ],
            circle_radius_m: way_m * 0.25,
            margin_m: way_m.mul_add(MARGIN_PER_DISTANCE, load(simd, &lanes.sigma_m[0], index) * MARGIN_SIGMAS),
            presence: (fade * 4.0).min(one) * (volume_m3 * 1e9).min(one),
        })
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes, pack: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &lanes[pack * LANES..][..LANES])
}

#[inline(always)]
fn squared_length<S: Simd>(x: f32x16<S>, z: f32x16<S>) -> f32x16<S> {
    x.mul_add(x, z * z)
}

/// A track at one time, made ready for any number of points.
pub(super) struct TrackSum<'a, S: Simd> {
    simd: S,
    track: &'a Track,
    footprint: Footprint,
    packs: ArrayVec<Pack<S>, PACKS>,
}

impl<'a, S: Simd> TrackSum<'a, S> {
    /// `own_position_m` is where the hull is, if it is the one that asks.
    #[inline(always)]
    pub fn new(simd: S, track: &'a Track, time_s: f64, own_position_m: Option<DVec2>) -> Self {
        let own_point_m = own_position_m.map(|position_m| (position_m - track.origin_m).as_vec2());
        let mut sum = Self { simd, track, footprint: Footprint::default(), packs: ArrayVec::new() };
        for index in 0..track.len().div_ceil(LANES) {
            if let Some(pack) = Pack::new(simd, track, index, time_s, own_point_m) {
                sum.packs.push(pack);
            }
        }
        if !sum.is_empty() {
            sum.footprint = Footprint::new(track, time_s);
        }
        sum
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.packs.is_empty()
    }

    #[inline(always)]
    fn load(&self, lanes: &Lanes, pack: &Pack<S>) -> f32x16<S> {
        load(self.simd, lanes, pack.index)
    }

    /// This is 1 within the wake, and falls to 0 over a margin outside it.
    #[inline(always)]
    fn mask(&self, point_m: Vec2) -> f32 {
        let mut mask = 0.0_f32;
        for pack in &self.packs {
            let [x_m, z_m] = pack.circle_centre_m;
            let outside_m = squared_length(x_m - point_m.x, z_m - point_m.y).sqrt() - pack.circle_radius_m;
            mask = mask.max((pack.presence * smoothstep(outside_m / pack.margin_m, 1.0, 0.0)).reduce_max());
            if mask >= 1.0 {
                break;
            }
        }
        mask
    }

    /// The waves at a depth under a position. Without `HAS_MOTION`, only the head at the surface is given.
    #[inline(always)]
    pub fn at<const HAS_MOTION: bool>(&self, position_m: DVec2, depth_m: f32) -> WakeMotion {
        let point_m = (position_m - self.track.origin_m).as_vec2();
        let mask = self.mask(point_m);
        if mask <= 0.0 {
            return WakeMotion::default();
        }
        let zero = f32x16::splat(self.simd, 0.0);
        let (mut head, mut gradient, mut velocity) = (zero, [zero; 3], [zero; 3]);
        for pack in &self.packs {
            let terms = self.terms(pack, point_m, depth_m);
            let Terms { wave, omega, k_size, outward, .. } = terms;
            head += wave.im;
            if HAS_MOTION {
                let (slopes, rate) = (self.slopes(pack, &terms, depth_m), omega.times(wave));
                for (axis, level_axis) in [(0, 0), (2, 1)] {
                    gradient[axis] += slopes[level_axis];
                    velocity[axis] = rate.im.mul_add(outward[level_axis], velocity[axis]);
                }
                gradient[1] = k_size.mul_add(wave.im, gradient[1]);
                velocity[1] += rate.re;
            }
        }
        let motion = WakeMotion {
            head_m: head.reduce_sum(),
            head_gradient: Vec3::new(gradient[0].reduce_sum(), gradient[1].reduce_sum(), gradient[2].reduce_sum()),
            velocity_m_s: Vec3::new(velocity[0].reduce_sum(), velocity[1].reduce_sum(), velocity[2].reduce_sum()),
        };
        let left = mask * self.footprint.waves_left(self.track, position_m);
        motion.scaled(-left * self.track.interval_s as f32 / (SQRT_2 * PI))
    }

    #[inline(always)]
    fn terms(&self, pack: &Pack<S>, point_m: Vec2, depth_m: f32) -> Terms<S> {
        let Track { lanes, gravity_m_s2, .. } = self.track;
        let ([x_m, z_m], age_s) = ([-pack.position_m[0] + point_m.x, -pack.position_m[1] + point_m.y], pack.age_s);
        let (elongation_m, across_m) = (self.load(&lanes.elongation_m, pack), self.load(&lanes.sigma_m[1], pack));
        let (distance_m2, across_m2) = (x_m.mul_add(x_m, z_m * z_m), across_m * across_m);
        let distance_m = distance_m2.sqrt();
        let complex_m2 = elongation_m.mul_add(elongation_m, distance_m2) + MIN_DISTANCE_M2;
        let one = f32x16::splat(self.simd, 1.0);
        let (per_distance, per_spreading) =
            (one / (distance_m2 + across_m2).sqrt(), one / (complex_m2 + across_m2).sqrt());
        let inverse = Complex16 { re: distance_m, im: elongation_m }.scaled(one / complex_m2);
        let outward = [x_m * per_distance, z_m * per_distance];

        let omega = inverse.scaled(age_s * (0.5 * gravity_m_s2));
        let k = omega.times(omega).scaled(f32x16::splat(self.simd, gravity_m_s2.recip()));
        let k_size = omega.re.mul_add(omega.re, omega.im * omega.im) * gravity_m_s2.recip();
        let velocity_m_s = [self.load(&lanes.velocity_m_s[0], pack), self.load(&lanes.velocity_m_s[1], pack)];
        let closing_m_s = velocity_m_s[0].mul_add(outward[0], velocity_m_s[1] * outward[1]);
        let phase_step = k.re.mul_sub(closing_m_s, omega.re) * (0.25 * self.track.interval_s as f32);
        let step_squared = phase_step * phase_step;
        let decay = (omega.im * 0.5).mul_add(age_s, k_size * (k_size * across_m2).mul_add(0.5, depth_m));

        let mut size = pack.volume_m3 * per_spreading * exp(-step_squared.mul_add(step_squared, decay));
        // Beside an old entry the wavenumber is vast, and even the least that `exp` gives would show in the slope.
        size *= smoothstep(decay, 2.0 * MAX_DECAY, MAX_DECAY);
        if self.track.meets_land {
            let sine =
                velocity_m_s[0].mul_sub(outward[1], velocity_m_s[1] * outward[0]) / self.load(&lanes.speed_m_s, pack);
            size *= smoothstep(distance_m / self.free_distances_m(pack, sine), 1.0, horizon::FADE_START);
        }
        let turns = omega.re * age_s * (0.5 / TAU);
        let wave = Complex16::from_turns(turns - turns.round_ties_even()).scaled(size).times(k).times(omega);
        Terms { wave, omega, k, k_size, outward, inverse, per_distance, closing_m_s, phase_step }
    }

    /// The gradient of each entry's height.
    #[inline(always)]
    fn slopes(&self, pack: &Pack<S>, terms: &Terms<S>, depth_m: f32) -> [f32x16<S>; 2] {
        let Terms { wave, omega, k, k_size, outward, inverse, per_distance, closing_m_s, phase_step } = *terms;
        let across = k_size * self.load(&self.track.lanes.sigma_m[1], pack);
        let phase_step = phase_step.max(f32x16::splat(self.simd, -10.0)).min(f32x16::splat(self.simd, 10.0));
        let per_step = phase_step * phase_step * phase_step * -(self.track.interval_s as f32);
        let step_outward = k.times(inverse).re.mul_add(closing_m_s * -2.0, omega.times(inverse).re);
        let turning = per_step * k.re * per_distance;
        let growth = inverse.re * across.mul_add(across, k_size * depth_m).mul_add(2.0, -4.0)
            + k.im
            + per_step.mul_sub(step_outward, turning * closing_m_s);
        let radial = growth.mul_sub(wave.im, inverse.im.mul_add(3.0, k.re) * wave.re);
        let along_way = turning * wave.im;
        let velocity_m_s = &self.track.lanes.velocity_m_s;
        [
            radial.mul_add(outward[0], along_way * self.load(&velocity_m_s[0], pack)),
            radial.mul_add(outward[1], along_way * self.load(&velocity_m_s[1], pack)),
        ]
    }

    /// Interpolates between the knots, as a sum of hat functions.
    #[inline(always)]
    fn free_distances_m(&self, pack: &Pack<S>, sine: f32x16<S>) -> f32x16<S> {
        let (zero, place) = (f32x16::splat(self.simd, 0.0), (sine + 1.0) * (0.5 * (TRACK_KNOTS - 1) as f32));
        let mut free_m = zero;
        for (knot, lanes) in self.track.lanes.knots_m.iter().enumerate() {
            free_m = (-(place - knot as f32).abs() + 1.0).max(zero).mul_add(self.load(lanes, pack), free_m);
        }
        free_m
    }
}

/// One pack of entries at one point. The height is the imaginary part of `wave`, up to a constant factor.
struct Terms<S: Simd> {
    wave: Complex16<S>,
    omega: Complex16<S>,
    k: Complex16<S>,
    k_size: f32x16<S>,
    /// The direction from each entry to the point.
    outward: [f32x16<S>; 2],
    /// One over the complex distance, and one over the distance with the patch's width added.
    inverse: Complex16<S>,
    per_distance: f32x16<S>,
    closing_m_s: f32x16<S>,
    phase_step: f32x16<S>,
}

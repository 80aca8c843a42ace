//! The place that a hull itself takes up, where there is no surface for its own waves to be on.

use glam::{DVec2, FloatExt, Vec2};

use super::LATENCY_ALLOWANCE_S;
use super::track::Track;

/// The waves begin and are whole at these shares of the way from the hull's middle to its outline.
const WAVES_FROM: [f32; 2] = [0.6, 1.2];
/// A patch that is shorter than its hull lies at the bow, and its centre is this many standard deviations behind that.
const SIGMAS_BEHIND_THE_BOW: f32 = 2.25;

/// An ellipse round a hull. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// It is measured from the track's origin.
    pub centre_m: Vec2,
    /// The hull's heading, with a length of 1 while the hull is being logged, which falls to 0 after that.
    pub heading: Vec2,
}

impl Footprint {
    /// Finds it from the two newest entries that every client has, which take over from one another gradually.
    pub fn new(track: &Track, time_s: f64) -> Self {
        let interval_s = track.interval_s as f32;
        let (mut sum, mut total_weight) = (Self::default(), 0.0);
        for push in track.pushes_since(time_s, LATENCY_ALLOWANCE_S + 2.0 * track.interval_s) {
            let weight = (1.0 - ((push.age_s - LATENCY_ALLOWANCE_S as f32) / interval_s - 1.0).abs()).max(0.0);
            let heading = push.velocity_m_s.normalize();
            let behind_m = (0.5 * track.size_m.x - SIGMAS_BEHIND_THE_BOW * push.sigma_m.x).max(0.0);
            let patch_m = (push.position_m - track.origin_m).as_vec2() + push.velocity_m_s * push.age_s;
            sum.centre_m += weight * (patch_m - heading * behind_m);
            sum.heading += weight * heading;
            total_weight += weight;
        }
        Self { centre_m: sum.centre_m / total_weight.max(f32::MIN_POSITIVE), ..sum }
    }

    /// The share of the track's waves that is left at a position.
    #[inline(always)]
    pub fn waves_left(&self, track: &Track, position_m: DVec2) -> f32 {
        let (heading, presence) = self.heading.normalize_and_length();
        let offset_m = (position_m - track.origin_m).as_vec2() - self.centre_m;
        let outward = (2.0 * Vec2::new(heading.dot(offset_m), heading.perp_dot(offset_m)) / track.size_m).length();
        1.0 - presence * (1.0 - outward.smoothstep(WAVES_FROM[0], WAVES_FROM[1]))
    }
}

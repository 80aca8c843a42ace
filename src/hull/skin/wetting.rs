//! What each patch finds in the water on one tick.

use glam::{DVec3, FloatExt};

use super::cluster::PATCHES;
use super::{Skin, Slam};
use crate::hull::Wrench;
use crate::hull::situation::Situation;
use crate::{Flow, Result};

/// The water at one patch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// The pressure as a head of water at the patch's centre, and its gradient. The surface is where it falls to zero.
    pub head_m: f64,
    pub gradient: DVec3,
    pub depth_m: f64,
    pub velocity_m_s: DVec3,
    pub acceleration_m_s2: DVec3,
    /// The share of the patch that has hold of the water, now and a tick ago.
    pub wetness: f64,
    pub was: f64,
}

#[derive(Clone, Debug)]
pub(in crate::hull) struct Wetting {
    pub(super) touches: Vec<Touch>,
    pub slams: Vec<Slam>,
    /// Whether there was a tick before this one.
    pub has_past: bool,
    /// What the water's pressure does.
    pub pressure: Wrench,
    pub wet_m2: f64,
    /// Means over the wet skin.
    pub velocity_m_s: DVec3,
    pub(super) acceleration_m_s2: DVec3,
    /// How far under the surface the highest patch is, if all are.
    pub(super) cover_m: f64,
    /// 1 while the hull lies about as it does at rest, falling to 0 as it leaps, capsizes or sinks.
    pub(super) upright: f64,
    /// The least depth of water that a wet panel carries along.
    pub(super) film_m: f64,
}

impl Wetting {
    pub fn new(skin: &Skin) -> Self {
        let count = skin.patches.len();
        Self {
            touches: vec![Touch::default(); count],
            slams: Vec::with_capacity(count),
            has_past: false,
            pressure: Wrench::default(),
            wet_m2: 0.0,
            velocity_m_s: DVec3::ZERO,
            acceleration_m_s2: DVec3::ZERO,
            cover_m: 0.0,
            upright: 0.0,
            film_m: 0.0,
        }
    }

    /// The wet area over that at rest, up to 1.
    pub fn grip(&self, skin: &Skin) -> f64 {
        (self.wet_m2 / skin.resting_wet_m2.max(1e-3 * skin.area_m2)).min(1.0)
    }

    pub fn feel(&mut self, skin: &Skin, now: &Situation) -> Result<()> {
        let (mut points_m, mut flows) = ([DVec3::ZERO; PATCHES], [Flow::default(); PATCHES]);
        for (point_m, patch) in points_m.iter_mut().zip(&skin.patches) {
            *point_m = now.to_world(patch.centre_m);
        }
        now.water.flows(&points_m[..skin.patches.len()], &mut flows[..skin.patches.len()])?;

        // A panel that carries this much water cannot bob faster than 0.7 rad a tick, however light the hull is.
        self.film_m = 2.0 * now.gravity_m_s2 * now.seconds * now.seconds;
        let (mut pressure, mut velocity_m3_s, mut acceleration_m3_s2) = (Wrench::default(), DVec3::ZERO, DVec3::ZERO);
        let (mut wet_m2, mut kept_m2, mut depth_m3, mut cover_m) = (0.0, 0.0, 0.0, f64::MAX);
        let found = flows.iter().zip(&points_m);
        for ((touch, patch), (flow, point_m)) in self.touches.iter_mut().zip(&skin.patches).zip(found) {
            let was = touch.wetness;
            *touch = Touch::new(&now.softened(flow, point_m.y), now);
            let reach_m = touch.gradient.abs().dot(patch.reach_m);
            depth_m3 += touch.depth_m * patch.area_m2;
            cover_m = if touch.depth_m < cover_m { touch.depth_m } else { cover_m };

            // The film clings for a little way above the surface, and as far as the patch will fall in this tick.
            // Otherwise a light hull would plunge in during one tick, and be thrown out harder in the next.
            let falling_m_s = (now.velocity.at(patch.centre_m) - touch.velocity_m_s).dot(touch.gradient).max(0.0);
            let clings_m = self.film_m + falling_m_s * now.seconds;
            if touch.head_m + reach_m + clings_m <= 0.0 {
                continue;
            }
            let clinging = (1.0 + (touch.head_m - reach_m) / clings_m).clamp(0.0, 1.0);
            let (wrench, covered) = skin.press(now.water.simd(), patch, touch, reach_m);
            touch.wetness = covered.max(clinging * clinging);
            touch.was = if self.has_past { was } else { touch.wetness };

            let area_m2 = touch.wetness * patch.area_m2;
            pressure += wrench;
            velocity_m3_s += touch.velocity_m_s * area_m2;
            acceleration_m3_s2 += touch.acceleration_m_s2 * area_m2;
            wet_m2 += area_m2;
            kept_m2 += touch.wetness.min(patch.resting_wetness) * patch.area_m2;
        }

        let per_m2 = wet_m2.max(f64::MIN_POSITIVE).recip();
        (self.velocity_m_s, self.acceleration_m_s2) = (velocity_m3_s * per_m2, acceleration_m3_s2 * per_m2);
        (self.wet_m2, self.cover_m, self.has_past) = (wet_m2, cover_m.max(0.0), true);
        self.pressure = pressure * (now.density_kg_m3 * now.gravity_m_s2);
        let felt_up = (now.up * now.gravity_m_s2 + self.acceleration_m_s2).normalize_or(now.up);
        self.upright = (kept_m2 / skin.resting_wet_m2.max(f64::MIN_POSITIVE)).smoothstep(0.4, 0.8)
            * felt_up.dot(skin.resting_up).smoothstep(0.5, 0.85)
            * ((skin.resting_depth_m - depth_m3 / skin.area_m2) / skin.size_m.y).smoothstep(-0.7, -0.3);
        Ok(())
    }
}

impl Touch {
    #[inline]
    fn new(flow: &Flow, now: &Situation) -> Self {
        // Euler's equation gives the gradient. Linear waves can fall faster than gravity, but real ones break first.
        let mut lean = flow.acceleration_m_s2 * now.gravity_m_s2.recip();
        lean.y = lean.y.max(-0.7);
        let dry_m = flow.depth_m.min(0.0) * (1.0 + lean.y);
        let lean = now.hull_from_world * lean;
        Self {
            head_m: flow.pressure_pa * (now.density_kg_m3 * now.gravity_m_s2).recip() + dry_m,
            gradient: -now.up - lean,
            depth_m: flow.depth_m,
            velocity_m_s: now.hull_from_world * flow.velocity_m_s,
            acceleration_m_s2: lean * now.gravity_m_s2,
            wetness: 0.0,
            was: 0.0,
        }
    }
}

//! The wake of a simple body that is moving through the water, and the ring of one that falls in.

use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::Floater;
use crate::{BodyState, Ring, SeaSettings, WakeSource};

/// A body that is smaller or slower than this leaves no wake.
const MIN_SIDE_M: f64 = 2.0;
const MIN_SPEED_M_S: f64 = 1.0;
/// Most of a bluff body's drag goes into eddies, and at most this share into waves.
const WAVE_SHARE_OF_DRAG: f64 = 0.3;
/// A body that meets the water more gently than this makes no ring.
const MIN_ENTRY_SPEED_M_S: f64 = 1.5;

impl Floater {
    /// The side of a square that is about as large as the body.
    pub(crate) fn wake_side_m(&self) -> f64 {
        1.4 * self.model.reach_m
    }

    /// It presses as a round patch with the water that it displaces, unless its waves would then carry off more than a
    /// share of the work that it does against its drag. `body` is the state of its last tick.
    pub(crate) fn wake_source(&self, sea: &SeaSettings, body: &BodyState) -> Option<WakeSource> {
        let contacts = &self.samples.contacts;
        let water_m_s =
            contacts.iter().map(|contact| contact.water_velocity_m_s.xz()).sum::<DVec2>() / contacts.len() as f64;
        let (heading, speed_m_s) = (body.velocity_m_s.xz() - water_m_s).normalize_and_length();
        let is_on_the_surface = self.buoyancy_n > 0.0 && contacts.iter().any(|contact| contact.fill() < 1.0);
        (is_on_the_surface && self.wake_side_m() >= MIN_SIDE_M && speed_m_s >= MIN_SPEED_M_S).then(|| {
            let specific_weight_n_m3 = sea.density_kg_m3 * sea.gravity_m_s2;
            let unit =
                WakeSource::new(body.position_m.xz(), body.velocity_m_s.xz(), DVec2::splat(self.wake_side_m()), 1.0);
            let resistance_m3 = WAVE_SHARE_OF_DRAG * self.level_force_n.dot(-heading).max(0.0) / specific_weight_n_m3;
            let for_resistance_m3 = (resistance_m3 / unit.wave_resistance_m3(speed_m_s, sea.gravity_m_s2)).sqrt();
            let volume_m3 = for_resistance_m3.min(self.buoyancy_n / specific_weight_n_m3);
            WakeSource { volume_m3, foam: 0.5 * speed_m_s.smoothstep(MIN_SPEED_M_S, 8.0), ..unit }.clamped()
        })
    }

    /// The ring that it makes at `time_s`, if its lowest part has only just gone under.
    pub(crate) fn entry_ring(&self, sea: &SeaSettings, body: &BodyState, tick_s: f64, time_s: f64) -> Option<Ring> {
        /// The body may have turned or slowed since the tick before.
        const TICKS_UNDER: f64 = 2.0;
        let contacts = &self.samples.contacts;
        let speed_m_s = contacts[0].water_velocity_m_s.y - body.velocity_m_s.y;
        if speed_m_s < MIN_ENTRY_SPEED_M_S {
            return None;
        }
        let deepest_m =
            contacts.iter().map(|contact| contact.depth_m + 0.5 * contact.height_m).fold(f64::MIN, f64::max);
        (0.0..TICKS_UNDER * speed_m_s * tick_s).contains(&deepest_m).then(|| {
            // A dense body goes on down with the rest of its momentum.
            let mass_kg = self.model.mass.mass_kg.min(sea.density_kg_m3 * self.model.volume_m3);
            Ring::of_entry(sea, body.position_m.xz(), time_s, mass_kg, 0.5 * self.wake_side_m(), speed_m_s)
        })
    }
}

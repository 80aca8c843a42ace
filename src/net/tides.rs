//! The water at any tick of the last two seconds. It is kept at every sixth tick, and blended between.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;

use super::{TICK_S, Tick};
use crate::{Sea, Water, WaterSample};

/// Blending over a tenth of a second is off by a few millimetres.
const SPACING: Tick = 6;
const KEPT: usize = 20;

pub(super) struct Tides {
    first: Water,
    /// Each is made, and moved on, only when it is asked for.
    slots: Mutex<[Option<Box<Water>>; KEPT]>,
}

impl Tides {
    pub fn new(sea: &Sea) -> Arc<Self> {
        Arc::new(Self { first: Water::new(sea), slots: Mutex::default() })
    }

    fn at<T>(&self, slot: Tick, ask: impl FnOnce(&Water) -> T) -> T {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let water = slots[slot as usize % KEPT].get_or_insert_with(|| self.first.clone().into());
        // No tick is beyond the sea's clock.
        _ = water.set_time(f64::from(slot) * f64::from(SPACING) * TICK_S);
        ask(water)
    }

    pub fn sample(&self, tick: Tick, position_m: DVec2) -> WaterSample {
        let (slot, share) = (tick / SPACING, f64::from(tick % SPACING) / f64::from(SPACING));
        let [before, after] = [slot, slot + 1].map(|slot| self.at(slot, |water| water.sample(position_m)));
        WaterSample {
            height_m: before.height_m + share * (after.height_m - before.height_m),
            normal: before.normal.lerp(after.normal, share).normalize_or(before.normal),
            velocity_m_s: before.velocity_m_s.lerp(after.velocity_m_s, share),
        }
    }

    pub fn air_m_s(&self, tick: Tick) -> glam::DVec3 {
        self.at(tick / SPACING, Water::air_m_s)
    }

    pub fn gravity_m_s2(&self) -> f64 {
        self.first.settings().gravity_m_s2
    }
}

impl std::fmt::Debug for Tides {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tides").finish_non_exhaustive()
    }
}

//! The water at any tick of the last two seconds, for swimmers and cannonballs in a rewound world.
//!
//! The sea is a function of time, so nothing need be recorded. Moving a [`Water`] to another time costs an FFT, though,
//! so this keeps one for every sixth tick, as a keyframe, and interpolates between those.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, DVec3};

use crate::net::{TICK_S, Tick};
use crate::{Sea, SeaSettings, Water, WaterSample};

/// Interpolating over a tenth of a second is off by a few millimetres.
const KEYFRAME_INTERVAL_TICKS: Tick = 6;
const KEYFRAMES: usize = 20;

pub(crate) struct WaterHistory {
    template: Water,
    /// A ring. Each keyframe is made, and moved to its time, only when it is asked for.
    keyframes: Mutex<[Option<Box<Water>>; KEYFRAMES]>,
}

impl WaterHistory {
    pub fn new(sea: &Sea) -> Arc<Self> {
        Arc::new(Self { template: Water::new(sea), keyframes: Mutex::default() })
    }

    fn with_keyframe<T>(&self, number: Tick, query: impl FnOnce(&Water) -> T) -> T {
        let mut keyframes = self.keyframes.lock().unwrap_or_else(PoisonError::into_inner);
        let water = keyframes[number as usize % KEYFRAMES].get_or_insert_with(|| self.template.clone().into());
        // This cannot fail, since no tick is beyond the sea's clock.
        _ = water.set_time(f64::from(number) * f64::from(KEYFRAME_INTERVAL_TICKS) * TICK_S);
        query(water)
    }

    pub fn sample(&self, tick: Tick, position_m: DVec2) -> WaterSample {
        let number = tick / KEYFRAME_INTERVAL_TICKS;
        let fraction = f64::from(tick % KEYFRAME_INTERVAL_TICKS) / f64::from(KEYFRAME_INTERVAL_TICKS);
        let before = self.with_keyframe(number, |water| water.sample(position_m));
        let after = self.with_keyframe(number + 1, |water| water.sample(position_m));
        WaterSample {
            height_m: before.height_m + fraction * (after.height_m - before.height_m),
            normal: before.normal.lerp(after.normal, fraction).normalize_or(before.normal),
            velocity_m_s: before.velocity_m_s.lerp(after.velocity_m_s, fraction),
        }
    }

    pub fn air_m_s(&self, tick: Tick) -> DVec3 {
        self.with_keyframe(tick / KEYFRAME_INTERVAL_TICKS, Water::air_m_s)
    }

    pub fn settings(&self) -> &SeaSettings {
        self.template.settings()
    }
}

impl std::fmt::Debug for WaterHistory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WaterHistory").finish_non_exhaustive()
    }
}

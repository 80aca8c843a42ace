//! Spreads the baking of the sky map over frames, since ray-marching the clouds is slow.
//!
//! Strips are baked in rotation, and faster when the sky changes faster. The clouds drift between a strip's bakes, so
//! whoever reads it for the picture moves it on by its *lag*.

use glam::DVec2;

use crate::Sky;

pub(super) const STRIPS: u32 = 16;
/// A frame bakes one stale strip, and one more for each time that the sky has changed by this much.
const CHANGE_PER_STRIP: f64 = 0.001;
/// A change so large that the whole map is baked at once, as it is when the clouds have jumped this far.
pub(super) const TOTAL_CHANGE: f64 = 1.0;
const MAX_LAG_KM: f64 = 0.4;

pub(super) struct BakeSchedule {
    stale_strips: u32,
    /// The next strips to bake: the first, and how many.
    pub first_strip: u32,
    pub due_strips: u32,
    /// Whether those have been baked since they were chosen.
    pub is_baked: bool,
    pending_change: f64,
    /// The clouds' offset at which each strip was baked.
    offsets_km: [DVec2; STRIPS as usize],
}

impl BakeSchedule {
    pub fn new() -> Self {
        Self {
            stale_strips: STRIPS,
            first_strip: 0,
            due_strips: 0,
            is_baked: true,
            pending_change: TOTAL_CHANGE,
            offsets_km: Default::default(),
        }
    }

    pub fn invalidate(&mut self, change: f64) {
        if change > 0.0 {
            self.stale_strips = STRIPS;
            self.pending_change += change;
        }
    }

    /// Chooses the strips for this frame, and returns each strip's lag once they are baked.
    pub fn advance(&mut self, offset_km: DVec2) -> [DVec2; STRIPS as usize] {
        if !std::mem::take(&mut self.is_baked) && self.due_strips > 0 {
            self.invalidate(TOTAL_CHANGE);
        }
        let lag_km = self.offsets_km.iter().map(|baked_km| baked_km.distance(offset_km)).fold(0.0, f64::max);
        self.invalidate(if lag_km > MAX_LAG_KM { TOTAL_CHANGE } else { lag_km.min(f64::EPSILON) });

        self.first_strip = (self.first_strip + self.due_strips) % STRIPS;
        let wanted = 1.0 + std::mem::take(&mut self.pending_change) / CHANGE_PER_STRIP;
        self.due_strips = wanted.min(self.stale_strips.into()) as u32;
        self.stale_strips -= self.due_strips;
        for strip in self.first_strip..self.first_strip + self.due_strips {
            self.offsets_km[(strip % STRIPS) as usize] = offset_km;
        }
        self.offsets_km.map(|baked_km| offset_km - baked_km)
    }
}

/// How different two skies look, where 1 is about as much as the sun moving by a radian. The weights are tuned values.
pub(super) fn visible_change(before: &Sky, after: &Sky) -> f64 {
    let at_night = if after.sun_elevation_rad < 0.0 {
        after.moon_direction().distance(before.moon_direction()) + (after.moon - before.moon).abs()
    } else {
        0.0
    };
    after.sun_direction().distance(before.sun_direction())
        + at_night
        + (after.clouds - before.clouds).abs()
        + 0.5 * (after.gloom - before.gloom).abs()
        + 0.1 * (after.visibility_m / before.visibility_m).ln().abs()
        + 0.05 * (after.rain_mm_h.sqrt() - before.rain_mm_h.sqrt()).abs()
}

//! What the water would do with no waves: stand at its level, and move with its currents.

use glam::{DVec2, DVec3};

use super::WaterSample;
use crate::sea::{SeaSettings, StillWater};

/// The water under the waves, at one time. The layers' sums are relative to it, so they stay small in a mountain lake.
#[derive(Clone, Copy, Debug)]
pub(super) struct Background<'a> {
    pub settings: &'a SeaSettings,
    pub still: StillWater,
}

impl Background<'_> {
    /// The steady current plus that of the flow map.
    #[inline(always)]
    pub fn current_m_s(&self, position_m: DVec2) -> DVec3 {
        let mut current_m_s = self.settings.current_m_s;
        if let Some(map) = &self.settings.flow_map {
            current_m_s += map.gain(self.still.flood) * map.velocity_m_s(position_m);
        }
        DVec3::new(current_m_s.x, 0.0, current_m_s.y)
    }

    /// The current, and the rise of the tide.
    #[inline(always)]
    pub fn velocity_m_s(&self, position_m: DVec2) -> DVec3 {
        self.current_m_s(position_m).with_y(self.still.rise_m_s)
    }

    /// The answer for a position that is not in the world.
    pub fn flat_sample(&self) -> WaterSample {
        WaterSample { height_m: self.still.level_m, ..WaterSample::default() }
    }
}

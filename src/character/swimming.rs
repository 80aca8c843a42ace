//! The swimming mode: entering the water, riding the waves, diving, and getting out.
//!
//! A swimmer has no movement base, so its frame is the world's. No buoyancy force is simulated. The swimmer's velocity
//! eases toward the sum of the water's velocity, its own stroke, and a correction that brings it to its draught.

use glam::{DVec3, Vec3Swizzles};

use super::base::BaseKind;
use super::math::{horizontal, smoothing_share};
use super::move_and_slide::MoveKind;
use super::{Motion, Stride, WaterAt};
use crate::WaterSample;

/// A character starts to swim in water that is deeper than the first share of its draught, and wades again in water
/// that is shallower than the second. The gap keeps it from switching on every step.
const SWIM_DEPTH_SHARE: f64 = 0.95;
const WADE_DEPTH_SHARE: f64 = 0.85;

/// A character on a ship holds on under water for this long. A sea that breaks over the deck drains off sooner, so only
/// a sinking ship loses its crew.
const HOLD_ON_S: f64 = 3.0;

/// The depth of a dive, below the swimmer's usual draught.
const DIVE_DEPTH_M: f64 = 2.0;

/// The rate at which a swimmer takes up the velocity of the water and of its stroke. It is a tuned value.
const DRAG_PER_S: f64 = 8.0;

/// A swimmer rises or sinks at this speed for each metre that it is off its depth, up to a limit. Both are tuned
/// values.
const DEPTH_GAIN_PER_S: f64 = 3.0;
const MAX_DEPTH_CORRECTION_M_S: f64 = 2.0;

/// A wave's slope is found by dividing by its normal's upward part. This bound keeps the slope finite on a steep crest.
const MIN_SURFACE_NORMAL_Y: f64 = 0.5;

/// A swimmer that hauls itself out gets its feet this high above the water.
const HAUL_OUT_HEIGHT_M: f64 = 0.55;

/// A swimmer can haul out only from near the surface: its feet must be less than this many draughts deep.
const MAX_HAUL_OUT_DRAUGHTS: f64 = 1.2;

/// A swimmer can haul out only after this long in the water, so that a held jump key does not bounce it straight out.
const MIN_SWIM_BEFORE_HAUL_OUT_S: f64 = 0.3;

/// The water that a character is in or over.
struct SwimmingWater {
    surface: WaterSample,
    /// Whether this is flood water in a hull, and not the sea.
    is_flood: bool,
}

impl Stride<'_> {
    pub(super) fn water_at_knees(&self) -> WaterAt {
        WaterAt::point(self.surroundings, self.world_knees_m())
    }

    fn swimming_water(&self) -> Option<SwimmingWater> {
        let character = &self.character;
        let sea = match self.water_at_knees() {
            WaterAt::Flood(surface) => return Some(SwimmingWater { surface, is_flood: true }),
            WaterAt::Sea(sea) => sea,
            // A swimmer that a closed hull has come down on stays afloat until it is teleported out.
            WaterAt::DryHull if character.motion == Motion::Swimming && self.is_inside_solid(character.position_m) => {
                self.surroundings.water(character.position_m.xz())
            }
            WaterAt::DryHull => None,
        };
        sea.map(|surface| SwimmingWater { surface, is_flood: false })
    }

    /// Runs one step of [`Motion::Swimming`].
    pub(super) fn swim(&mut self) {
        let Some(SwimmingWater { surface, .. }) = self.swimming_water() else {
            self.set_motion(Motion::Falling);
            return;
        };
        let target_m_s = self.target_swimming_velocity_m_s(&surface);
        let share = smoothing_share(DRAG_PER_S, self.seconds);
        self.character.velocity_m_s = self.character.velocity_m_s.lerp(target_m_s, share);
        self.turn_with_input();
        let shove_m_s = self.shove_from_neighbours_m_s();
        let floor = self.move_and_slide(MoveKind::Free, shove_m_s);

        let depth_m = surface.height_m - self.character.position_m.y;
        if let Some(floor) = floor
            && depth_m < WADE_DEPTH_SHARE * self.settings.draught_m()
        {
            self.land_on(floor);
        } else if depth_m < 0.0 {
            self.set_motion(Motion::Falling);
        } else if self.command.jump && self.can_haul_out(depth_m) {
            // v = √(2 g h) lifts the feet from their depth to the haul-out height.
            let haul_m_s = (2.0 * self.scaled_gravity_m_s2() * (depth_m + HAUL_OUT_HEIGHT_M)).sqrt();
            self.character.launch(self.character.velocity_m_s.with_y(surface.velocity_m_s.y + haul_m_s));
        }
    }

    fn target_swimming_velocity_m_s(&self, surface: &WaterSample) -> DVec3 {
        let dive_m = if self.command.run { DIVE_DEPTH_M } else { 0.0 };
        let target_height_m = surface.height_m - self.settings.draught_m() - dive_m;
        let correction_m_s = DEPTH_GAIN_PER_S * (target_height_m - self.character.position_m.y);

        // The stroke carries the swimmer up and down the slope of the waves.
        let stroke_m_s = self.move_input * self.settings.swim_m_s;
        let up_the_slope_m_s = -surface.normal.xz().dot(stroke_m_s) / surface.normal.y.max(MIN_SURFACE_NORMAL_Y);

        let upward_m_s = correction_m_s.clamp(-MAX_DEPTH_CORRECTION_M_S, MAX_DEPTH_CORRECTION_M_S) + up_the_slope_m_s;
        surface.velocity_m_s + horizontal(stroke_m_s) + DVec3::Y * upward_m_s
    }

    /// Whether a swimmer with its feet at this depth is touching something that it can pull itself up on.
    fn can_haul_out(&self, depth_m: f64) -> bool {
        self.has_collided
            && depth_m < MAX_HAUL_OUT_DRAUGHTS * self.settings.draught_m()
            && self.character.motion_s > MIN_SWIM_BEFORE_HAUL_OUT_S
    }

    /// Switches to swimming if the character has ended its move in deep water.
    pub(super) fn swim_if_out_of_depth(&mut self) {
        // The timer starts again unless the character is still holding on under water.
        let submerged_s = std::mem::take(&mut self.character.memory.submerged_s);
        if matches!(self.character.motion, Motion::Swimming | Motion::Climbing(_) | Motion::Custom(_)) {
            return;
        }
        let Some(water) = self.swimming_water() else { return };
        let depth_m = water.surface.height_m - self.character.world_position_m().y;
        let is_out_of_depth = depth_m > SWIM_DEPTH_SHARE * self.settings.draught_m();
        if !is_out_of_depth {
            return;
        }

        let sinking_m_s = water.surface.velocity_m_s.y - self.character.world_velocity_m_s().y;
        let can_hold_on =
            !water.is_flood && !self.has_lost_footing() && self.base().is_some_and(|base| base.kind == BaseKind::Ship);
        if can_hold_on {
            self.character.memory.submerged_s = submerged_s + self.seconds;
            if self.character.memory.submerged_s < HOLD_ON_S {
                return;
            }
        } else if self.character.motion == Motion::Falling && sinking_m_s < 0.0 {
            // The character is on its way up out of the water, as when it hauls out.
            return;
        }
        self.character.landing_m_s = sinking_m_s.max(0.0);
        self.leave_the_base();
        self.set_motion(Motion::Swimming);
    }
}

//! Going into the water, riding it, and getting out.

use glam::{DVec3, Vec3Swizzles};

use super::base::Kind;
use super::stride::level;
use super::travel::Gait;
use super::{Motion, Stride, WaterAt};
use crate::WaterSample;

/// It swims in water this deep, as a share of its draught, and wades again in this.
const OUT_OF_DEPTH: [f64; 2] = [0.95, 0.85];
/// A sea that breaks over a ship is gone sooner than this (s). One that stays has the ship.
const HOLDS_ON_S: f64 = 3.0;
/// How high (m) above the water it can get its feet, by hauling on something.
const HAUL_M: f64 = 0.55;
const DIVE_M: f64 = 2.0;

impl Stride<'_> {
    pub(super) fn water_at_knees(&self) -> WaterAt {
        let knees_m = self.character.position_m + DVec3::Y * self.settings.step_height_m;
        WaterAt::point(self.around, self.character.frame.state.to_world(knees_m))
    }

    /// The surface that it would swim at, and whether that is flood water's.
    fn water(&self) -> Option<(WaterSample, bool)> {
        let me = &self.character;
        match self.water_at_knees() {
            WaterAt::Sea(sea) => sea.map(|sea| (sea, false)),
            WaterAt::Flood(flood) => Some((flood, true)),
            // A swimmer that a closed hull has come down on stays afloat until it is got out.
            WaterAt::DryHull if me.motion == Motion::Swimming && self.is_buried(me.position_m) => {
                self.around.water(me.position_m.xz()).map(|sea| (sea, false))
            }
            WaterAt::DryHull => None,
        }
    }

    pub(super) fn swim(&mut self) {
        /// How fast it takes up the water's velocity, and how fast it comes back to the surface.
        const DRAG_PER_S: f64 = 8.0;
        const RISE_PER_S: f64 = 3.0;
        let Some((water, _)) = self.water() else { return self.enter(Motion::Falling) };
        let (draught_m, feet_m) = (self.settings.draught_m(), self.character.position_m);
        let low_m = water.height_m - draught_m - if self.command.run { DIVE_M } else { 0.0 } - feet_m.y;
        // Its own stroke takes it up and down the waves too.
        let stroke_m_s = self.wish * self.settings.swim_m_s;
        let slope_m_s = -water.normal.xz().dot(stroke_m_s) / water.normal.y.max(0.5);
        let upward_m_s = (RISE_PER_S * low_m).clamp(-2.0, 2.0) + slope_m_s;
        let wanted_m_s = water.velocity_m_s + level(stroke_m_s) + DVec3::Y * upward_m_s;
        let share = DRAG_PER_S * self.seconds / (1.0 + DRAG_PER_S * self.seconds);
        self.character.velocity_m_s = self.character.velocity_m_s.lerp(wanted_m_s, share);
        self.turn(self.wish);

        let shove_m_s = self.shove_m_s();
        let floor = self.travel(Gait::Free, shove_m_s);
        let depth_m = water.height_m - self.character.position_m.y;
        if let Some(floor) = floor.filter(|_| depth_m < OUT_OF_DEPTH[1] * draught_m) {
            self.land_on(floor);
        } else if depth_m < 0.0 {
            self.enter(Motion::Falling);
        } else if self.command.jump && self.has_touched && depth_m < 1.2 * draught_m && self.character.motion_s > 0.3 {
            let haul_m_s = (2.0 * self.falling_m_s2() * (depth_m + HAUL_M)).sqrt();
            self.character.launch(self.character.velocity_m_s.with_y(water.velocity_m_s.y + haul_m_s));
        }
    }

    /// Sets a character swimming that is out of its depth.
    pub(super) fn meet_the_water(&mut self) {
        let (me, feet_m) = (self.character, self.character.world_position_m());
        self.character.memory.submerged_s = 0.0;
        if matches!(me.motion, Motion::Swimming | Motion::Climbing(_) | Motion::Custom(_)) {
            return;
        }
        let is_deep = |height_m: f64| height_m - feet_m.y > OUT_OF_DEPTH[0] * self.settings.draught_m();
        let Some((water, is_flood)) = self.water().filter(|(water, _)| is_deep(water.height_m)) else { return };
        let sinking_m_s = water.velocity_m_s.y - me.world_velocity_m_s().y;
        let is_upright = !me.frame.is_tilted_past(self.settings.footing_rad);
        if !is_flood && is_upright && self.base().is_some_and(|base| base.kind == Kind::Ship) {
            self.character.memory.submerged_s = me.memory.submerged_s + self.seconds;
            if self.character.memory.submerged_s < HOLDS_ON_S {
                return;
            }
        } else if me.motion == Motion::Falling && sinking_m_s < 0.0 {
            return;
        }
        self.character.landing_m_s = sinking_m_s.max(0.0);
        self.leave_the_base();
        self.enter(Motion::Swimming);
    }
}

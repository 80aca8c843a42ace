//! Gets a character out of a solid: one spawned in a wall, or a swimmer that a hull has come down on.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::stride::level;
use super::{Motion, Stride, WaterAt};

/// Pushing out gets this long (s) to work first.
const PATIENCE_S: f64 = 0.5;
/// The thickest solid (m) that it can be got out of.
const FARTHEST_M: f64 = 60.0;

impl Stride<'_> {
    pub(super) fn get_unstuck(&mut self) {
        let me = self.character;
        let is_stuck = match me.motion {
            Motion::Climbing(_) | Motion::Custom(_) => false,
            Motion::Swimming | Motion::Falling if me.base().is_none() && self.is_buried(me.position_m) => {
                !matches!(self.water_at_knees(), WaterAt::Flood(_))
            }
            _ => self.own_overlap_m > 0.1 * self.settings.radius_m,
        };
        self.character.memory.stuck_s = if is_stuck { me.memory.stuck_s + self.seconds } else { 0.0 };
        if self.character.memory.stuck_s > PATIENCE_S {
            self.find_room();
            self.character.launch(DVec3::ZERO);
            self.character.memory.stuck_s = 0.0;
        }
    }

    /// Moves it to the nearest clear place. One with a floor under it is worth going a little farther for.
    pub(super) fn find_room(&mut self) {
        const BEARINGS: u8 = 16;
        let world_m = self.character.world_position_m();
        self.around.bases_near(world_m, 0.0, &mut |base| {
            if let Some(ground_m) = base.terrain_m(world_m.xz()).filter(|&it| it > world_m.y) {
                self.character.position_m = self.character.frame.state.to_body(world_m.with_y(ground_m));
            }
        });
        let start_m = self.character.position_m;
        if self.has_room(start_m) {
            return;
        }
        let ways = (0..BEARINGS).map(|it| level(DVec2::from_angle(TAU * f64::from(it) / f64::from(BEARINGS))));
        let (mut distance_m, mut farthest_m) = (0.2 * self.settings.radius_m, FARTHEST_M);
        while distance_m < farthest_m {
            for feet_m in ways.clone().chain([DVec3::Y]).map(|way| start_m + way * distance_m) {
                if !self.has_room(feet_m) {
                    continue;
                }
                let has_floor = self.nearby.floor(feet_m, self.settings.step_height_m).is_some();
                if has_floor || self.character.position_m == start_m {
                    self.character.position_m = feet_m;
                    farthest_m = if has_floor { return } else { 1.5 * distance_m + self.settings.height_m };
                }
            }
            distance_m += (0.15 * distance_m).max(0.2 * self.settings.radius_m);
        }
    }

    fn has_room(&mut self, feet_m: DVec3) -> bool {
        self.nearby.gather(self.around, &self.character.frame, [feet_m; 2]);
        self.nearby.is_clear(feet_m) && !self.is_buried(feet_m)
    }

    /// Whether its chest would be inside a solid.
    pub(super) fn is_buried(&self, feet_m: DVec3) -> bool {
        let chest_m = self.character.frame.state.to_world(feet_m + DVec3::Y * 0.6 * self.settings.height_m);
        let mut is_buried = false;
        self.around.bases_near(chest_m, 0.0, &mut |base| is_buried |= base.buries(chest_m));
        is_buried
    }
}

//! Teleports a character out of a solid that depenetration cannot get it out of.
//!
//! This happens to a character that is spawned in a wall, and to a swimmer that a hull has come down on. The search
//! tries rings of growing radius around the character, and the points straight above it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::math::horizontal;
use super::{Motion, Stride, WaterAt};

/// Ordinary depenetration gets this long to work before the character is teleported.
const MAX_STUCK_S: f64 = 0.5;

/// A character that is left deeper than this in its own base, in capsule radii, is stuck.
const STUCK_DEPTH_RADII: f64 = 0.1;

/// The search gives up at this distance.
const MAX_SEARCH_DISTANCE_M: f64 = 60.0;

/// The number of points on each ring of the search.
const SEARCH_BEARINGS: u8 = 16;

/// Each ring is wider than the last by this share, and by at least [`MIN_RING_SPACING_RADII`] capsule radii. The search
/// is therefore fine nearby and coarse far away.
const RING_GROWTH: f64 = 0.15;
const MIN_RING_SPACING_RADII: f64 = 0.2;

/// After finding a clear place with no floor, the search goes on for a place with one. It goes to this multiple of the
/// distance, plus the character's height. The factor is a tuned value.
const FLOOR_SEARCH_FACTOR: f64 = 1.5;

/// The height of the chest, as a share of the character's height.
const CHEST_HEIGHT_SHARE: f64 = 0.6;

impl Stride<'_> {
    /// Counts the time for which the character has been stuck, and teleports it once that is too long.
    pub(super) fn teleport_if_stuck(&mut self) {
        let stuck_s = if self.is_stuck() { self.character.memory.stuck_s + self.seconds } else { 0.0 };
        self.character.memory.stuck_s = stuck_s;
        if stuck_s > MAX_STUCK_S {
            self.teleport_to_clear_place();
            self.character.launch(DVec3::ZERO);
            self.character.memory.stuck_s = 0.0;
        }
    }

    fn is_stuck(&self) -> bool {
        let character = &self.character;
        match character.motion {
            Motion::Climbing(_) | Motion::Custom(_) => false,
            // A character that is wholly inside a solid touches none of its triangles. One in a flooded hold may stay.
            Motion::Swimming | Motion::Falling
                if character.base().is_none() && self.is_inside_solid(character.position_m) =>
            {
                !matches!(self.water_at_knees(), WaterAt::Flood(_))
            }
            _ => self.base_penetration_m > STUCK_DEPTH_RADII * self.settings.radius_m,
        }
    }

    /// Moves the character to the nearest clear place, preferring one with a floor. If there is none, it stays.
    pub(super) fn teleport_to_clear_place(&mut self) {
        self.lift_out_of_terrain();
        let start_m = self.character.position_m;
        if self.has_room_at(start_m) {
            return;
        }
        let bearing_rad = |index: u8| TAU * f64::from(index) / f64::from(SEARCH_BEARINGS);
        let ring = (0..SEARCH_BEARINGS).map(|index| horizontal(DVec2::from_angle(bearing_rad(index))));
        let directions = ring.chain([DVec3::Y]);

        let min_spacing_m = MIN_RING_SPACING_RADII * self.settings.radius_m;
        let mut distance_m = min_spacing_m;
        let mut max_distance_m = MAX_SEARCH_DISTANCE_M;
        while distance_m < max_distance_m {
            for direction in directions.clone() {
                let feet_m = start_m + direction * distance_m;
                if !self.has_room_at(feet_m) {
                    continue;
                }
                if self.collision.floor(feet_m, self.settings.step_height_m).is_some() {
                    self.character.position_m = feet_m;
                    return;
                }
                let is_first_clear_place = self.character.position_m == start_m;
                if is_first_clear_place {
                    self.character.position_m = feet_m;
                    max_distance_m = FLOOR_SEARCH_FACTOR * distance_m + self.settings.height_m;
                }
            }
            distance_m += (RING_GROWTH * distance_m).max(min_spacing_m);
        }
    }

    /// Moves a character that is under a heightfield straight up to its surface.
    fn lift_out_of_terrain(&mut self) {
        let feet_m = self.character.world_position_m();
        self.surroundings.bases_near(feet_m, 0.0, &mut |base| {
            if let Some(ground_m) = base.terrain_height_m(feet_m.xz())
                && ground_m > feet_m.y
            {
                self.character.position_m = self.character.frame.state.to_body(feet_m.with_y(ground_m));
            }
        });
    }

    /// Whether the character would fit with its feet here. The collision cache is refilled for that place.
    fn has_room_at(&mut self, feet_m: DVec3) -> bool {
        self.collision.gather(self.surroundings, &self.character.frame, [feet_m; 2]);
        self.collision.is_clear(feet_m) && !self.is_inside_solid(feet_m)
    }

    /// Whether the chest of a character with its feet here would be inside a solid.
    pub(super) fn is_inside_solid(&self, feet_m: DVec3) -> bool {
        let chest_m = feet_m + DVec3::Y * CHEST_HEIGHT_SHARE * self.settings.height_m;
        let world_chest_m = self.character.frame.state.to_world(chest_m);
        let mut is_inside = false;
        self.surroundings.bases_near(world_chest_m, 0.0, &mut |base| is_inside |= base.buries(world_chest_m));
        is_inside
    }
}

//! Moves a character among the triangles around it, sliding along whatever it hits.
//!
//! The method is substepping with depenetration, in place of the usual capsule sweep. The character moves at most half
//! a radius at a time, and is then pushed out of whatever it overlaps, deepest overlap first. Unlike a sweep, this
//! needs no skin of air around the capsule, and it copes with another hull that has moved into the character.
//!
//! Two rules prevent tunnelling. A substep must end less than a radius from where it began, and no deeper in the
//! character's own base than it began. The capsule's axis can therefore never cross the character's own deck.

use glam::{DVec3, Vec3Swizzles};

use super::Stride;
use super::collision::{BodyFilter, CONTACT_SLOP_M};
use super::facet::Penetration;
use super::floor::Floor;

/// The speed limit, which bounds the number of substeps and of triangles to gather.
const MAX_SPEED_M_S: f64 = 60.0;

/// The longest substep, in capsule radii.
const MAX_SUBSTEP_RADII: f64 = 0.5;

/// The furthest that a substep and its depenetration may move the character together, in capsule radii.
const MAX_DISPLACEMENT_RADII: f64 = 0.9;

/// The first pushes of a substep heed every body. Any further pushes heed only the character's own base, so a passing
/// hull that would crush the character against its base passes through the character instead.
const PUSHES_FROM_ALL_BODIES: u8 = 5;
const MAX_PUSHES: u8 = 9;

/// A contact whose normal has a smaller horizontal part than this is overhead or underfoot. Moving sideways would not
/// get a walker out of it.
const MIN_SIDEWAYS_NORMAL: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MoveKind {
    /// The character follows the floor up and down, and collisions push it only sideways.
    AlongFloor,
    /// The character moves through air or water, and collisions push it in any direction.
    Free,
}

/// The outcome of one attempt at a substep.
enum Substep {
    /// The character has moved, and is now on this floor, if any.
    Taken(Option<Floor>),
    /// The character does not fit there, and has not moved.
    Blocked,
}

impl Stride<'_> {
    /// Moves for the whole step at the character's velocity plus `shove_m_s`, and returns the floor that it ends on.
    pub(super) fn move_and_slide(&mut self, kind: MoveKind, shove_m_s: DVec3) -> Option<Floor> {
        self.character.velocity_m_s = self.character.velocity_m_s.clamp_length_max(MAX_SPEED_M_S);
        let start_m = self.character.position_m;
        let move_m = (self.character.velocity_m_s + shove_m_s) * self.seconds;
        self.collision.gather(self.surroundings, &self.character.frame, [start_m, start_m + move_m]);

        let substeps = (move_m.length() / (MAX_SUBSTEP_RADII * self.settings.radius_m)).ceil().max(1.0);
        let initial_speed_m_s = move_m.length() / self.seconds;
        let mut substep_m = move_m / substeps;
        let mut floor = None;
        for _ in 0..substeps as u32 {
            floor = self.substep(kind, substep_m);
            // A collision may have turned the velocity. A moving wall may have raised it too, but the gathered
            // triangles cover only a move at the initial speed.
            let velocity_m_s = (self.character.velocity_m_s + shove_m_s).clamp_length_max(initial_speed_m_s);
            substep_m = velocity_m_s * (self.seconds / substeps);
        }
        floor
    }

    /// Takes one substep. If the character does not fit, it tries only the vertical part, and then staying in place.
    fn substep(&mut self, kind: MoveKind, move_m: DVec3) -> Option<Floor> {
        let velocity_m_s = self.character.velocity_m_s;
        for kept_axes in [DVec3::ONE, DVec3::Y, DVec3::ZERO] {
            self.character.velocity_m_s = velocity_m_s * kept_axes;
            if let Substep::Taken(floor) = self.try_substep(kind, move_m * kept_axes) {
                return floor;
            }
        }
        self.collision.floor(self.character.position_m, CONTACT_SLOP_M)
    }

    /// Moves by `move_m`, and then alternates floor finding and depenetration until the character is clear.
    fn try_substep(&mut self, kind: MoveKind, move_m: DVec3) -> Substep {
        let start_m = self.character.position_m;
        let max_displacement_m = MAX_DISPLACEMENT_RADII * self.settings.radius_m;
        let mut feet_m = start_m + move_m;
        let mut is_in_groove = false;
        let mut pushes = 0;
        loop {
            let max_drop_m = match kind {
                MoveKind::AlongFloor => self.settings.step_height_m,
                // The sides of a groove push up as well as sideways, and must not lift the character off the crease.
                MoveKind::Free if is_in_groove => self.settings.radius_m,
                MoveKind::Free => 0.0,
            };
            if kind == MoveKind::AlongFloor {
                // A walker always looks for the floor from its starting height, so pushes cannot add up to a climb.
                feet_m.y = start_m.y;
            }
            let floor = self.collision.floor(feet_m, max_drop_m);
            is_in_groove = floor.is_some_and(|floor| floor.is_groove);
            if let Some(floor) = floor {
                feet_m.y = floor.height_m;
            }

            let toe_height_m = if kind == MoveKind::AlongFloor { feet_m.y.max(start_m.y) } else { feet_m.y };
            let filter = if pushes < PUSHES_FROM_ALL_BODIES { BodyFilter::All } else { BodyFilter::StaticOnly };
            let Some(penetration) = self.collision.deepest_penetration(feet_m, toe_height_m, filter) else {
                return self.end_substep(feet_m, floor, 0.0);
            };
            if pushes == MAX_PUSHES {
                let at_start = self.collision.deepest_penetration(start_m, start_m.y, BodyFilter::StaticOnly);
                if penetration.depth_m > at_start.map_or(0.0, |at_start| at_start.depth_m) {
                    return Substep::Blocked;
                }
                return self.end_substep(feet_m, floor, penetration.depth_m);
            }

            feet_m += self.resolve_penetration(kind, penetration);
            pushes += 1;
            let displacement_m = match kind {
                MoveKind::AlongFloor => (feet_m - start_m).with_y(0.0),
                MoveKind::Free => feet_m - start_m,
            };
            feet_m -= displacement_m - displacement_m.clamp_length_max(max_displacement_m);
        }
    }

    fn end_substep(&mut self, feet_m: DVec3, floor: Option<Floor>, base_penetration_m: f64) -> Substep {
        self.character.position_m = feet_m;
        self.base_penetration_m = base_penetration_m;
        Substep::Taken(floor)
    }

    /// Records a contact, removes the velocity into it, and returns the shift that ends the penetration.
    fn resolve_penetration(&mut self, kind: MoveKind, penetration: Penetration) -> DVec3 {
        let Penetration { normal, depth_m, body } = penetration;
        let body = self.collision.body(body);
        let sideways = normal.xz().length();
        let (direction, distance_m) = match kind {
            MoveKind::AlongFloor if sideways < MIN_SIDEWAYS_NORMAL => (DVec3::ZERO, 0.0),
            MoveKind::AlongFloor => (normal.with_y(0.0) / sideways, depth_m / sideways),
            MoveKind::Free => (normal, depth_m),
        };

        // A moving wall carries a faller or a swimmer along. It displaces a walker, but gives it no velocity.
        let wall_m_s = if kind == MoveKind::Free { body.velocity_m_s } else { DVec3::ZERO };
        let separating_m_s = (self.character.velocity_m_s - wall_m_s).dot(direction);
        self.character.velocity_m_s -= direction * separating_m_s.min(0.0);

        if body.frame.base != self.character.base() {
            self.character.touching = body.frame.base;
        }
        self.character.is_pushed |= !body.is_static;
        self.max_contact_normal_y = self.max_contact_normal_y.max(normal.y);
        self.has_collided = true;
        direction * distance_m
    }
}

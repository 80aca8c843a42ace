//! Moves a character among its triangles, on foot or freely.
//!
//! It goes in pieces of half a radius, and is pushed out of whatever each piece overlaps. No piece may end more than a
//! radius from where it began, or deeper in its own base than it began. So its axis can never cross its own deck.

use glam::{DVec3, Vec3Swizzles};

use super::Stride;
use super::nearby::{Floor, Overlap, SLOP_M};

/// Pushes that heed every body, and then pushes that heed only the base. What a passing hull would crush, it misses.
const PUSHES: [u8; 2] = [5, 4];
const FASTEST_M_S: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    /// Follows the floor up and down, and is pushed only sideways.
    OnFoot,
    Free,
}

impl Stride<'_> {
    /// Moves at its velocity plus `drift_m_s` for the step, and gives the floor that it ends on.
    pub(super) fn travel(&mut self, gait: Gait, drift_m_s: DVec3) -> Option<Floor> {
        let character = &mut self.character;
        character.velocity_m_s = character.velocity_m_s.clamp_length_max(FASTEST_M_S);
        let (start_m, way_m) = (character.position_m, (character.velocity_m_s + drift_m_s) * self.seconds);
        self.nearby.gather(self.around, &character.frame, [start_m, start_m + way_m]);
        let pieces = (way_m.length() / (0.5 * self.settings.radius_m)).ceil().max(1.0);
        let (mut floor, mut piece_m) = (None, way_m / pieces);
        for _ in 0..pieces as u32 {
            let before_m_s = self.character.velocity_m_s;
            // If it does not fit, it tries falling straight down, and then staying put.
            let tries = [DVec3::ONE, DVec3::Y, DVec3::ZERO].into_iter();
            let fitted = tries.map(|kept| (kept, piece_m * kept)).find_map(|(kept, piece_m)| {
                self.character.velocity_m_s = before_m_s * kept;
                self.fit(gait, piece_m)
            });
            floor = fitted.unwrap_or_else(|| self.nearby.floor(self.character.position_m, SLOP_M));
            piece_m = (self.character.velocity_m_s + drift_m_s).clamp_length_max(way_m.length() / self.seconds)
                * (self.seconds / pieces);
        }
        floor
    }

    /// Takes one piece of the way, unless there is no room at the end of it.
    fn fit(&mut self, gait: Gait, piece_m: DVec3) -> Option<Option<Floor>> {
        let (start_m, farthest_m) = (self.character.position_m, 0.9 * self.settings.radius_m);
        let mut at_m = start_m + piece_m;
        let mut is_in_groove = false;
        for push in 0.. {
            let floor = match gait {
                Gait::OnFoot => self.nearby.floor(at_m.with_y(start_m.y), self.settings.step_height_m),
                // The sides of a groove push it up as well as aside, and must not lift it off the crease again.
                Gait::Free => self.nearby.floor(at_m, if is_in_groove { self.settings.radius_m } else { 0.0 }),
            };
            is_in_groove = floor.is_some_and(|floor| floor.is_groove);
            at_m.y = floor.map_or(if gait == Gait::OnFoot { start_m.y } else { at_m.y }, |it| it.height_m);
            let toes_m = if gait == Gait::OnFoot { at_m.y.max(start_m.y) } else { at_m.y };
            let overlap = self.nearby.deepest(at_m, toes_m, push >= PUSHES[0]);
            let Some(overlap) = overlap.filter(|_| push < PUSHES[0] + PUSHES[1]) else {
                let depth_m = |it: Option<Overlap>| it.map_or(0.0, |it| it.depth_m);
                if overlap.is_some() && depth_m(overlap) > depth_m(self.nearby.deepest(start_m, start_m.y, true)) {
                    break;
                }
                self.character.position_m = at_m;
                self.own_overlap_m = depth_m(overlap);
                return Some(floor);
            };
            at_m += self.way_out(gait, overlap);
            let gone_m = if gait == Gait::OnFoot { (at_m - start_m).with_y(0.0) } else { at_m - start_m };
            at_m -= gone_m - gone_m.clamp_length_max(farthest_m);
        }
        None
    }

    /// The shift that ends an overlap. The velocity into it is lost.
    fn way_out(&mut self, gait: Gait, Overlap { normal, depth_m, owner }: Overlap) -> DVec3 {
        let (owner, sideways) = (self.nearby.owner(owner), normal.xz().length());
        let (out, distance_m) = match gait {
            Gait::OnFoot if sideways < 0.05 => (DVec3::ZERO, 0.0),
            Gait::OnFoot => (normal.with_y(0.0) / sideways, depth_m / sideways),
            Gait::Free => (normal, depth_m),
        };
        let wall_m_s = if gait == Gait::Free { owner.velocity_m_s } else { DVec3::ZERO };
        self.character.velocity_m_s -= out * (self.character.velocity_m_s - wall_m_s).dot(out).min(0.0);
        if owner.frame.base != self.character.base() {
            self.character.touching = owner.frame.base;
        }
        self.character.is_pushed |= !owner.is_own;
        self.support = self.support.max(normal.y);
        self.has_touched = true;
        out * distance_m
    }
}

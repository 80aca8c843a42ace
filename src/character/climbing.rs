//! Up and down a ladder.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::stride::level;
use super::{Motion, Stride};
use crate::Ladder;

/// Where a climber's feet go: up the ladder, over the rail, and down to the landing.
pub(super) struct Route {
    corners_m: [DVec3; 4],
    /// From the head toward the landing.
    pub inward: DVec2,
}

impl Route {
    pub fn of(&Ladder { foot_m, head_m, landing_m }: &Ladder, radius_m: f64) -> Self {
        let inward = (landing_m - head_m).xz().normalize_or(DVec2::X);
        let hang_m = level(-inward) * (radius_m + 0.05);
        let over_m = landing_m.with_y(landing_m.y.max(head_m.y));
        Self { corners_m: [foot_m + hang_m, head_m + hang_m, over_m, landing_m], inward }
    }

    /// Each leg's ends, and how far along the route it begins.
    fn legs(&self) -> impl Iterator<Item = ([DVec3; 2], f64)> {
        self.corners_m.array_windows().scan(0.0, |gone_m, &[from_m, to_m]: &[DVec3; 2]| {
            Some(([from_m, to_m], std::mem::replace(gone_m, *gone_m + from_m.distance(to_m))))
        })
    }

    fn rise_m(&self) -> f64 {
        self.corners_m[0].distance(self.corners_m[1])
    }

    pub fn length_m(&self) -> f64 {
        self.legs().map(|([from_m, to_m], _)| from_m.distance(to_m)).sum()
    }

    pub fn point_m(&self, along_m: f64) -> DVec3 {
        let leg = self.legs().take_while(|it| it.1 <= along_m).last();
        leg.map_or(self.corners_m[0], |([from_m, to_m], start_m)| from_m.move_towards(to_m, along_m - start_m))
    }

    /// How far along it someone here would take hold: on the rungs from outside, or at the landing from inside.
    pub fn hold_m(&self, feet_m: DVec3) -> f64 {
        let [foot_m, head_m, _, landing_m] = self.corners_m;
        if (feet_m - head_m.midpoint(landing_m)).xz().dot(self.inward) > 0.0 && feet_m.y > foot_m.midpoint(head_m).y {
            return self.length_m();
        }
        (feet_m - foot_m).dot((head_m - foot_m).normalize_or_zero()).clamp(0.0, self.rise_m())
    }
}

impl Stride<'_> {
    /// Moving toward the ladder climbs it, and moving away goes down.
    pub(super) fn climb(&mut self, ladder: u8) {
        let ladder = self.base().and_then(|base| base.deck()?.ladders().get(usize::from(ladder)));
        let Some(route) = ladder.map(|it| Route::of(it, self.settings.radius_m)) else {
            return self.enter(Motion::Falling);
        };
        let (speed_m_s, before_m) = (self.settings.climb_m_s, self.character.position_m);
        let effort = (2.0 * self.wish.dot(route.inward)).clamp(-1.0, 1.0);
        let rung_m = (self.character.memory.rung_m + effort * speed_m_s * self.seconds).clamp(0.0, route.length_m());
        let hold_m = route.point_m(rung_m);
        self.character.memory.rung_m = rung_m;
        self.character.position_m = before_m.move_towards(hold_m, 2.0 * speed_m_s * self.seconds);
        self.character.velocity_m_s = (self.character.position_m - before_m) / self.seconds;
        self.turn_to(route.inward.to_angle());

        let is_there = self.character.position_m == hold_m;
        if is_there && rung_m == route.length_m() && effort > 0.0 {
            self.character.launch(DVec3::ZERO);
            self.settle();
        } else if rung_m <= route.rise_m() && self.wants_to_let_go() || rung_m == 0.0 && effort < 0.0 {
            self.character.launch(level(-route.inward) * speed_m_s);
            self.leave_the_base();
        }
    }
}

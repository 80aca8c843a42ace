//! Walking, sliding, jumping and falling.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::base::Kind;
use super::nearby::Floor;
use super::stride::level;
use super::travel::Gait;
use super::{Motion, Stride};
use crate::Ray;

/// How long (s) after stepping off an edge a jump still counts.
const GRACE_S: f64 = 0.1;
/// Of a body on wet planks.
const SLIDING_FRICTION: f64 = 0.4;

impl Stride<'_> {
    fn speed_m_s(&self) -> f64 {
        if self.command.run { self.settings.run_m_s } else { self.settings.walk_m_s }
    }

    pub(super) fn falling_m_s2(&self) -> f64 {
        self.around.gravity_m_s2() * self.settings.gravity_scale
    }

    pub(super) fn walk(&mut self) {
        self.accelerate_to(self.wish * self.speed_m_s());
        if self.is_jump_pressed() {
            self.character.memory.grace_s = GRACE_S;
            self.enter(Motion::Falling);
            return self.fall();
        }
        self.turn(self.wish);
        let shove_m_s = self.shove_m_s();
        self.tread(shove_m_s);
    }

    pub(super) fn accelerate_to(&mut self, wanted_m_s: DVec2) {
        let is_stopping = wanted_m_s == DVec2::ZERO;
        let rate_m_s2 = if is_stopping { self.settings.braking_m_s2 } else { self.settings.acceleration_m_s2 };
        let velocity_m_s = self.character.velocity_m_s.xz().move_towards(wanted_m_s, rate_m_s2 * self.seconds);
        self.character.velocity_m_s = level(velocity_m_s);
    }

    /// Gravity is the world's again, and drags it down the deck.
    pub(super) fn slip(&mut self) {
        let gravity_m_s2 = self.character.frame.turn_in(DVec3::NEG_Y * self.around.gravity_m_s2());
        let scramble_m_s2 = 0.1 * self.wish * self.around.gravity_m_s2();
        let free_m_s = self.character.velocity_m_s.xz() + (gravity_m_s2.xz() + scramble_m_s2) * self.seconds;
        // Less friction for a character who is set to slip early, or it would not move.
        let friction = SLIDING_FRICTION.min(0.5 * self.settings.footing_rad.tan());
        self.character.velocity_m_s =
            level(free_m_s.move_towards(DVec2::ZERO, friction * -gravity_m_s2.y * self.seconds));
        self.turn(self.wish);
        let shove_m_s = self.shove_m_s();
        self.tread(shove_m_s);
    }

    /// Goes over the floor at its velocity, and begins to fall if there is none left.
    pub(super) fn tread(&mut self, drift_m_s: DVec3) {
        let start_m = self.character.position_m;
        let floor = self.travel(Gait::OnFoot, drift_m_s);
        if self.has_touched {
            // In a corner, each wall leaves it some velocity that the other will not let it use.
            let made_m_s = start_m.xz().distance(self.character.position_m.xz()) / self.seconds;
            self.character.velocity_m_s = self.character.velocity_m_s.clamp_length_max(made_m_s);
        }
        match floor {
            Some(floor) => self.stand_on(floor),
            None => {
                self.character.memory.grace_s = if self.character.motion == Motion::Walking { GRACE_S } else { 0.0 };
                self.enter(Motion::Falling);
            }
        }
    }

    pub(super) fn fall(&mut self) {
        self.turn(self.wish);
        self.jump();
        let (frame, falling_m_s2) = (self.character.frame, self.falling_m_s2());
        // While its footing holds, down is the deck's. The world's would land a jump 70 cm away at 10° of heel.
        let down =
            if frame.is_tilted_past(self.settings.footing_rad) { frame.turn_in(DVec3::NEG_Y) } else { DVec3::NEG_Y };
        let is_cut_short = self.character.memory.is_rising && !self.command.jump;
        let pull_m_s = down * self.seconds * falling_m_s2 / if is_cut_short { self.settings.short_jump } else { 1.0 };
        self.steer_in_the_air();

        // Half of the pull before moving and half after gives a true parabola at any tick rate.
        self.character.velocity_m_s += 0.5 * pull_m_s;
        let (start_m, shove_m_s) = (self.character.position_m, self.shove_m_s());
        let floor = self.travel(Gait::Free, shove_m_s);
        let closing_m_s = |floor: &Floor| self.nearby.owner(floor.owner).velocity_m_s.y - self.character.velocity_m_s.y;
        if let Some(floor) = floor.filter(|it| closing_m_s(it) >= 0.0) {
            self.character.landing_m_s = closing_m_s(&floor);
            return self.land_on(floor);
        }
        self.character.velocity_m_s += 0.5 * pull_m_s;
        self.character.memory.is_rising &= self.character.velocity_m_s.y > 0.0;
        let is_wedged = self.support > 0.1 && (self.character.position_m.y - start_m.y).abs() < 0.02 * self.seconds;
        if is_wedged {
            self.character.memory.grace_s = GRACE_S;
        }
        if self.is_overboard() {
            self.leave_the_base();
        }
    }

    fn jump(&mut self) {
        let may_jump = self.is_jump_pressed() && self.character.memory.grace_s > 0.0;
        self.character.memory.grace_s = (self.character.memory.grace_s - self.seconds).max(0.0);
        if may_jump {
            self.character.velocity_m_s.y = (2.0 * self.falling_m_s2() * self.settings.jump_height_m).sqrt();
            (self.character.memory.is_rising, self.character.memory.grace_s) = (true, 0.0);
        }
    }

    /// Input adds speed only up to what walking would give, and never takes away what a ship has imparted.
    fn steer_in_the_air(&mut self) {
        let (way, share) = self.wish.normalize_and_length();
        let velocity_m_s = self.character.velocity_m_s.xz();
        let lacking_m_s = share * self.speed_m_s() - velocity_m_s.dot(way);
        let most_m_s = self.settings.air_control * self.settings.acceleration_m_s2 * self.seconds;
        if share > 0.0 && lacking_m_s > 0.0 {
            let steered_m_s = velocity_m_s + way * lacking_m_s.min(most_m_s);
            let fastest_m_s = velocity_m_s.length().max(self.speed_m_s());
            self.character.velocity_m_s += level(steered_m_s.clamp_length_max(fastest_m_s) - velocity_m_s);
        }
    }

    /// Whether nothing of a moving base is under it any more.
    fn is_overboard(&self) -> bool {
        let me = &self.character;
        let knees_m = me.frame.state.to_world(me.position_m + DVec3::Y * self.settings.step_height_m);
        self.base().is_some_and(|it| it.kind != Kind::Ground && it.cast(Ray::new(knees_m, -me.frame.up())).is_none())
    }

    /// Takes a floor's body as its base.
    pub(super) fn stand_on(&mut self, floor: Floor) {
        let frame = self.nearby.owner(floor.owner).frame;
        if frame.base != self.character.base() {
            self.change_frame(frame);
            if let Motion::Working(_) = self.character.motion {
                self.enter(Motion::Walking);
            }
        }
    }

    pub(super) fn land_on(&mut self, floor: Floor) {
        self.stand_on(floor);
        (self.character.velocity_m_s.y, self.character.memory.is_rising) = (0.0, false);
        let is_slipping = self.character.frame.is_tilted_past(self.settings.footing_rad);
        self.enter(if is_slipping { Motion::Sliding } else { Motion::Walking });
    }

    /// Puts it on a floor that is within a step of its feet, unless it is on its way up.
    pub(super) fn settle(&mut self) {
        let feet_m = self.character.position_m;
        self.nearby.gather(self.around, &self.character.frame, [feet_m; 2]);
        let floor = self.nearby.floor(feet_m, self.settings.step_height_m);
        let fits = |floor: &Floor| self.nearby.is_clear(feet_m.with_y(floor.height_m));
        if let Some(floor) = floor.filter(|it| self.character.velocity_m_s.y <= 0.0 && fits(it)) {
            self.character.position_m.y = floor.height_m;
            self.land_on(floor);
        }
    }
}

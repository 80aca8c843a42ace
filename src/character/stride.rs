//! One step in the making, and what every mode does in it: following the base, turning and leaning.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::frame::Frame;
use super::nearby::Nearby;
use super::state::wrapped;
use super::travel::Gait;
use super::{Base, Character, CharacterSettings, Command, Motion, MovementMode, Surroundings};

/// One character's step, as a [`MovementMode`] sees it.
pub struct Stride<'a> {
    /// As far as the step has got.
    pub character: Character,
    /// Already clamped.
    pub command: Command,
    pub(super) settings: &'a CharacterSettings,
    pub(super) around: &'a dyn Surroundings,
    pub(super) seconds: f64,
    /// The command's movement, in the frame.
    pub(super) wish: DVec2,
    /// The command's facing, in the frame.
    aim_rad: Option<f64>,
    pub(super) nearby: Nearby<'a>,
    /// How deep it is left in its own base.
    pub(super) own_overlap_m: f64,
    pub(super) has_touched: bool,
    /// The upward part of the most upward push that it has had.
    pub(super) support: f64,
}

impl<'a> Stride<'a> {
    pub(super) fn new(
        settings: &'a CharacterSettings,
        character: Character,
        command: Command,
        around: &'a dyn Surroundings,
        seconds: f64,
    ) -> Self {
        // A command is read in the frame that its giver saw, before the base moves on.
        let aim_rad = command.facing_rad.map(|it| character.to_frame(DVec2::from_angle(it)).to_angle());
        Self {
            wish: character.to_frame(command.movement),
            character: Character { landing_m_s: 0.0, touching: None, is_pushed: false, ..character },
            command,
            settings,
            around,
            seconds,
            aim_rad,
            nearby: Nearby::new(settings),
            own_overlap_m: 0.0,
            has_touched: false,
            support: 0.0,
        }
    }

    /// The length of the step.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The character's build.
    pub fn settings(&self) -> &'a CharacterSettings {
        self.settings
    }

    /// The world, as it is at the end of the step.
    pub fn surroundings(&self) -> &'a dyn Surroundings {
        self.around
    }

    /// The command's movement, as an (x, z) of the character's frame.
    pub fn wish(&self) -> DVec2 {
        self.wish
    }

    /// Moves over the floor at this (x, z) velocity of its frame, up and down steps and along walls. It says whether
    /// there is still a floor, whose body is then its base.
    pub fn stride_at(&mut self, velocity_m_s: DVec2) -> bool {
        self.character.velocity_m_s = level(if velocity_m_s.is_finite() { velocity_m_s } else { DVec2::ZERO });
        self.travel(Gait::OnFoot, DVec3::ZERO).map(|floor| self.stand_on(floor)).is_some()
    }

    /// Moves through the air at this velocity relative to its frame, and along whatever it meets. It says whether it
    /// has come onto a floor, whose body is then its base.
    pub fn fly_at(&mut self, velocity_m_s: DVec3) -> bool {
        self.character.velocity_m_s = if velocity_m_s.is_finite() { velocity_m_s } else { DVec3::ZERO };
        self.travel(Gait::Free, DVec3::ZERO).map(|floor| self.stand_on(floor)).is_some()
    }

    /// Goes over to the world's frame, with the velocity of the point of the base where it is.
    pub fn leave_the_base(&mut self) {
        self.change_frame(Frame::default());
    }

    pub(super) fn change_frame(&mut self, frame: Frame) {
        let (wish, facing_rad) = (self.character.to_world(self.wish), self.character.facing_rad);
        self.character.change_frame(frame);
        self.wish = self.character.to_frame(wish);
        self.aim_rad = self.aim_rad.map(|it| it + self.character.facing_rad - facing_rad);
    }

    pub(super) fn enter(&mut self, motion: Motion) {
        if self.character.motion != motion {
            (self.character.motion, self.character.motion_s) = (motion, 0.0);
        }
    }

    pub(super) fn base(&self) -> Option<Base<'a>> {
        self.around.base(self.character.base()?).filter(Base::is_sound)
    }

    pub(super) fn is_jump_pressed(&self) -> bool {
        self.command.jump && !self.character.memory.had_jump
    }

    /// Goes wherever the base has gone, and lets go of one that has vanished or turned over.
    pub(super) fn follow_the_base(&mut self) {
        if self.character.base().is_none() {
            return;
        }
        let base = self.base();
        self.character.frame = base.map_or(self.character.frame, |it| self.character.frame.carried_to(it.state));
        let is_slipping = self.character.frame.is_tilted_past(self.settings.footing_rad);
        if base.is_none() || is_slipping && self.character.frame.is_tilted_past(self.settings.capsize_rad()) {
            self.leave_the_base();
            if !matches!(self.character.motion, Motion::Custom(_)) {
                self.enter(Motion::Falling);
            }
            return;
        }
        match self.character.motion {
            Motion::Walking | Motion::Working(_) if is_slipping => self.enter(Motion::Sliding),
            Motion::Sliding if !is_slipping => self.enter(Motion::Walking),
            _ => {}
        }
    }

    pub(super) fn run_added(&mut self, mode: Option<&dyn MovementMode>) {
        let before = self.character;
        let goes_on = mode.is_some_and(|mode| mode.step(self));
        let is_sound = self.character.check().is_ok();
        if !is_sound {
            self.character = before;
        }
        if !(goes_on && is_sound) {
            self.enter(Motion::Falling);
            self.settle();
        }
    }

    /// Turns toward the command's facing, or else toward `way`.
    pub(super) fn turn(&mut self, way: DVec2) {
        let moving_rad = (way.length_squared() > 1e-6).then(|| way.to_angle());
        if let Some(toward_rad) = self.aim_rad.or(moving_rad) {
            self.turn_to(toward_rad);
        }
    }

    pub(super) fn turn_to(&mut self, toward_rad: f64) {
        let (facing_rad, most_rad) = (self.character.facing_rad, self.settings.turn_rad_s * self.seconds);
        self.character.facing_rad = wrapped(facing_rad + wrapped(toward_rad - facing_rad).clamp(-most_rad, most_rad));
    }

    /// The velocity at which the characters that it overlaps push it aside.
    pub(super) fn shove_m_s(&mut self) -> DVec3 {
        let (me, settings, mut shove) = (&self.character, self.settings, DVec2::ZERO);
        self.around.neighbours(me, &mut |other| {
            let is_shipmate = other.frame.is_shared_with(&me.frame);
            let other_m = if is_shipmate { other.position_m } else { me.frame.state.to_body(other.world_position_m()) };
            let apart_m = me.position_m - other_m;
            let overlap = 1.0 - apart_m.xz().length() / (2.0 * settings.radius_m);
            if overlap > 0.0 && apart_m.y.abs() < settings.height_m {
                shove += apart_m.xz().normalize_or(DVec2::from_angle(me.facing_rad).perp()) * overlap;
            }
        });
        self.character.is_pushed |= shove != DVec2::ZERO;
        level(shove.clamp_length_max(1.0) * settings.shove_m_s)
    }

    /// Leans toward the up that it feels, which heel, the ship's turning and its own all tip over.
    pub(super) fn lean(&mut self, before: &Character) {
        const MOST: f64 = 0.6;
        const EASE_PER_S: f64 = 7.0;
        /// The share of its own acceleration that it leans into, since a game's is greater than a person's.
        const OWN: f64 = 0.15;
        let (me, gravity_m_s2) = (&mut self.character, self.around.gravity_m_s2());
        let mut felt_m_s2 = me.frame.turn_in(DVec3::Y * gravity_m_s2);
        if me.base() == before.base() && matches!(me.motion, Motion::Walking | Motion::Working(_)) {
            let [now_m_s, then_m_s] =
                [me.frame, before.frame].map(|it| it.state.velocity_at(it.state.to_world(me.position_m)));
            let change_m_s = me.frame.turn_in(now_m_s - then_m_s) + OWN * (me.velocity_m_s - before.velocity_m_s);
            felt_m_s2 += (change_m_s / self.seconds).clamp_length_max(0.5 * gravity_m_s2);
        }
        let is_held = matches!(me.motion, Motion::Climbing(_));
        let toward = if is_held { DVec2::ZERO } else { felt_m_s2.normalize_or_zero().xz().clamp_length_max(MOST) };
        me.memory.lean = me.memory.lean.lerp(toward, EASE_PER_S * self.seconds / (1.0 + EASE_PER_S * self.seconds));
    }

    pub(super) fn finish(&mut self, before: &Character) {
        let me = &mut self.character;
        me.motion_s += self.seconds;
        me.memory.had_jump = self.command.jump;
        me.memory.had_interact = self.command.interact;
        me.memory.had_movement = self.command.movement != DVec2::ZERO;
        if me.check().is_err() {
            // It has reached the edge of the world.
            *me = Character { velocity_m_s: DVec3::ZERO, ..*before };
        }
    }
}

/// An (x, z) as a level vector.
pub(crate) fn level(it: DVec2) -> DVec3 {
    DVec3::new(it.x, 0.0, it.y)
}

impl std::fmt::Debug for Stride<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stride").field("character", &self.character).finish_non_exhaustive()
    }
}

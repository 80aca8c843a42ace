//! A character and its command as lists of numbers, for replication.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use super::{Character, Command, Motion};
use crate::BodyId;
use crate::hull::numbers::{EITHER_WAY, NumberVisitor, visit_flag, visit_optional, visit_point, visit_whole};

const TIME_S: RangeInclusive<f64> = 0.0..=1e9;
const SPEED_M_S: RangeInclusive<f64> = -1e4..=1e4;
const ANGLE_RAD: RangeInclusive<f64> = -10.0 * TAU..=10.0 * TAU;
/// A base is sent as its id plus two, so that the seabed, which has the last id, comes round to 1. No base is 0.
const BASE_OFFSET: u64 = 2;
const MAX_BASE: u64 = 1 << 48;
const LAST_SIDE: u64 = 5;

impl Character {
    /// Visits all that a step depends on, except for the pose of its base.
    pub(crate) fn visit_numbers(&mut self, visit: NumberVisitor) {
        visit_point(&mut self.position_m, visit);
        self.velocity_m_s.as_mut().iter_mut().for_each(|speed_m_s| visit(speed_m_s, SPEED_M_S));
        visit(&mut self.facing_rad, ANGLE_RAD);
        let memory = &mut self.memory;
        for fraction in memory.lean.as_mut().iter_mut().chain(self.setting.as_mut()) {
            visit(fraction, EITHER_WAY);
        }
        for timer_s in [&mut self.motion_s, &mut memory.grace_s, &mut memory.submerged_s, &mut memory.stuck_s] {
            visit(timer_s, TIME_S);
        }
        visit(&mut memory.rung_m, 0.0..=1e5);
        for flag in [&mut memory.had_jump, &mut memory.had_interact, &mut memory.had_movement, &mut memory.is_rising] {
            visit_flag(flag, visit);
        }

        let base = visit_whole(self.frame.base.map_or(0, |id| id.0.wrapping_add(BASE_OFFSET)), MAX_BASE, visit);
        self.frame.base = (base != 0).then(|| BodyId(base.wrapping_sub(BASE_OFFSET)));
        self.frame.side = visit_whole(self.frame.side.into(), LAST_SIDE, visit) as u8;
        let (mode, index) = self.motion.to_numbers();
        let [mode, index] = [mode, index].map(|number| visit_whole(number.into(), u8::MAX.into(), visit) as u8);
        self.motion = Motion::from_numbers(mode, index);
    }
}

impl Motion {
    /// Returns its number, and the index of its ladder, station or mode. Replays store these.
    pub(crate) fn to_numbers(self) -> (u8, u8) {
        match self {
            Self::Walking => (0, 0),
            Self::Sliding => (1, 0),
            Self::Falling => (2, 0),
            Self::Swimming => (3, 0),
            Self::Climbing(index) => (4, index),
            Self::Working(index) => (5, index),
            Self::Custom(index) => (6, index),
        }
    }

    /// Any numbers give a motion.
    pub(crate) fn from_numbers(mode: u8, index: u8) -> Self {
        use Motion::*;
        let modes = [Walking, Sliding, Falling, Swimming, Climbing(index), Working(index), Custom(index)];
        modes[usize::from(mode) % modes.len()]
    }
}

impl Command {
    pub(crate) fn visit_numbers(&mut self, visit: NumberVisitor) {
        visit_optional(&mut self.facing_rad, visit, |bearing_rad, visit| visit(bearing_rad, ANGLE_RAD));
        for axis in self.movement.as_mut().iter_mut().chain(self.work.as_mut()) {
            visit(axis, EITHER_WAY);
        }
        for key in [&mut self.run, &mut self.jump, &mut self.interact] {
            visit_flag(key, visit);
        }
        self.buttons = visit_whole(self.buttons.into(), u32::MAX.into(), visit) as u32;
    }
}

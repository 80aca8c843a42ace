//! A thing's changing state as a list of numbers, which is how it is checked and how it is sent over a network.
//!
//! One function visits the numbers for both reading and writing, so the two cannot disagree about their order.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::error::WORLD_REACH_M;

/// Reads or replaces one number, which must stay within a range.
pub(crate) type NumberVisitor<'a> = &'a mut dyn FnMut(&mut f64, RangeInclusive<f64>);

pub(crate) const EITHER_WAY: RangeInclusive<f64> = -1.0..=1.0;
pub(crate) const FRACTION: RangeInclusive<f64> = 0.0..=1.0;

pub(crate) fn visit_flag(flag: &mut bool, visit: NumberVisitor) {
    let mut number = f64::from(*flag);
    visit(&mut number, FRACTION);
    *flag = number > 0.5;
}

/// Visits a whole number, and returns its new value.
#[cfg(feature = "netcode")]
pub(crate) fn visit_whole(whole: u64, max: u64, visit: NumberVisitor) -> u64 {
    let mut number = whole as f64;
    visit(&mut number, 0.0..=max as f64);
    number.round() as u64
}

pub(crate) fn visit_point(point_m: &mut DVec3, visit: NumberVisitor) {
    for coordinate_m in point_m.as_mut() {
        visit(coordinate_m, -WORLD_REACH_M..=WORLD_REACH_M);
    }
}

/// Visits a flag and a value, so that there are as many numbers either way.
pub(crate) fn visit_optional<T: Copy + Default>(
    option: &mut Option<T>,
    visit: NumberVisitor,
    visit_value: impl FnOnce(&mut T, NumberVisitor),
) {
    let (mut is_some, mut value) = (option.is_some(), option.unwrap_or_default());
    visit_flag(&mut is_some, visit);
    visit_value(&mut value, visit);
    *option = is_some.then_some(value);
}

//! Gives a world a ship's changing state, to save it, to roll it back and to replicate it.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::actuators::Actuator;
use super::{Ship, ShipState};
use crate::Result;
use crate::error::{WORLD_REACH_M, require};

/// Reads or replaces one number, which must stay within a range.
pub(crate) type NumberVisitor<'a> = &'a mut dyn FnMut(&mut f64, RangeInclusive<f64>);

const EITHER_WAY: RangeInclusive<f64> = -1.0..=1.0;
const FRACTION: RangeInclusive<f64> = 0.0..=1.0;
/// A pod may be a turn and a half round.
const ANGLE_RAD: RangeInclusive<f64> = -10.0..=10.0;
const AMOUNT: RangeInclusive<f64> = 0.0..=1e12;

impl Ship {
    pub(crate) fn state(&self) -> &ShipState {
        &self.state
    }

    /// Replaces its state with one that a ship with the same fittings had.
    pub(crate) fn set_state(&mut self, state: &ShipState) -> Result<()> {
        let fits = state.actuators.list_lengths() == self.state.actuators.list_lengths()
            && state.flood.fits(self.compartments.len());
        require(fits, "that state is of a ship with other fittings")?;
        self.state.clone_from(state);
        Ok(())
    }

    /// Checks a state that has come from outside the program.
    pub(crate) fn check_state(&mut self) -> Result<()> {
        let mut is_in_range = true;
        self.visit_numbers(&mut |number, range| is_in_range &= range.contains(number));
        require(is_in_range, "a ship's controls or fittings are out of range")?;
        self.autopilot().map_or(Ok(()), crate::Autopilot::check)?;
        self.state.actuators.cargo.iter().try_for_each(crate::Cargo::check)?;
        self.holes().try_for_each(|(_, hole)| hole.check())
    }

    /// Visits the numbers that another machine needs to carry the ship on. Those that change most come first.
    ///
    /// The filters that the hull's forces keep are left out. Another machine's own are as good within a few ticks.
    pub(crate) fn visit_numbers(&mut self, visit: NumberVisitor) {
        let ShipState { controls, actuators, flood, anchor_m, .. } = &mut self.state;
        visit(&mut controls.helm, EITHER_WAY);
        visit(&mut controls.throttle, EITHER_WAY);
        for (actuator, range) in actuators.all_mut() {
            visit(&mut actuator.value, range);
        }
        for angle_rad in &mut actuators.sheets_rad {
            visit(angle_rad, ANGLE_RAD);
        }
        for amount in flood.amounts_mut() {
            visit(amount, AMOUNT);
        }

        for control in [&mut controls.thruster, &mut controls.dive, &mut controls.ballast] {
            visit(control, EITHER_WAY);
        }
        visit(&mut controls.sail, FRACTION);
        visit(&mut controls.pump, FRACTION);
        visit_flag(&mut controls.anchor, visit);
        for (Actuator { order, .. }, range) in actuators.all_mut() {
            visit_optional(order, visit, |order, visit| visit(order, range));
        }
        for order_rad in &mut actuators.ordered_sheets_rad {
            visit_optional(order_rad, visit, |order_rad, visit| visit(order_rad, 0.0..=*ANGLE_RAD.end()));
        }
        for order_m in &mut actuators.line_lengths_m {
            visit_optional(order_m, visit, |order_m, visit| visit(order_m, AMOUNT));
        }
        for cargo in &mut actuators.cargo {
            visit(&mut cargo.mass_kg, AMOUNT);
            visit_point(&mut cargo.position_m, visit);
        }
        visit_optional(anchor_m, visit, visit_point);
    }

    /// Returns what can change about it besides its numbers.
    pub(crate) fn layout(&self) -> ShipLayout {
        ShipLayout {
            handling: self.settings.handling,
            holes: self.holes().len(),
            newest_hole: self.holes().last().map(|(id, _)| id),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShipLayout {
    handling: crate::Handling,
    holes: usize,
    newest_hole: Option<crate::HoleId>,
}

impl super::actuators::Actuators {
    fn list_lengths(&self) -> [usize; 9] {
        [
            self.revolutions.len(),
            self.drive_angles_rad.len(),
            self.fin_angles_rad.len(),
            self.canvas.len(),
            self.sheets_rad.len(),
            self.ordered_sheets_rad.len(),
            self.fills.len(),
            self.cargo.len(),
            self.line_lengths_m.len(),
        ]
    }

    fn all_mut(&mut self) -> impl Iterator<Item = (&mut Actuator, RangeInclusive<f64>)> {
        let lists = [
            (&mut self.drive_angles_rad, ANGLE_RAD),
            (&mut self.fin_angles_rad, ANGLE_RAD),
            // A step toward a limit can pass it by a rounding error.
            (&mut self.revolutions, -1.001..=1.001),
            (&mut self.canvas, -0.001..=1.001),
            (&mut self.fills, -0.001..=1.001),
        ];
        lists.into_iter().flat_map(|(list, range)| list.iter_mut().map(move |actuator| (actuator, range.clone())))
    }
}

fn visit_flag(flag: &mut bool, visit: NumberVisitor) {
    let mut number = f64::from(*flag);
    visit(&mut number, FRACTION);
    *flag = number > 0.5;
}

fn visit_point(point_m: &mut DVec3, visit: NumberVisitor) {
    for coordinate_m in point_m.as_mut() {
        visit(coordinate_m, -WORLD_REACH_M..=WORLD_REACH_M);
    }
}

/// Visits a flag and a value, so that there are as many numbers either way.
fn visit_optional<T: Copy + Default>(
    option: &mut Option<T>,
    visit: NumberVisitor,
    visit_value: impl FnOnce(&mut T, NumberVisitor),
) {
    let (mut is_some, mut value) = (option.is_some(), option.unwrap_or_default());
    visit_flag(&mut is_some, visit);
    visit_value(&mut value, visit);
    *option = is_some.then_some(value);
}

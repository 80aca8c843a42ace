//! Gives a world a ship's changing state, to save it, to roll it back and to replicate it.

use std::ops::RangeInclusive;

use super::actuators::Actuator;
use super::{Ship, ShipState};
use crate::Result;
use crate::error::require;
use crate::hull::numbers::{EITHER_WAY, FRACTION, NumberVisitor, visit_flag, visit_optional, visit_point};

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

    /// Visits the numbers that another machine needs to carry the ship on.
    ///
    /// The filters that the hull's forces keep are left out. Another machine's own are as good within a few ticks.
    pub(crate) fn visit_numbers(&mut self, visit: NumberVisitor) {
        let ShipState { controls, actuators, flood, anchor_m, .. } = &mut self.state;
        controls.visit_numbers(visit);
        for (actuator, range) in actuators.all_mut() {
            visit(&mut actuator.value, range);
        }
        for angle_rad in &mut actuators.sheets_rad {
            visit(angle_rad, ANGLE_RAD);
        }
        for amount in flood.amounts_mut() {
            visit(amount, AMOUNT);
        }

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

    /// Allows for a change of velocity that no force has made.
    #[cfg(feature = "netcode")]
    pub(crate) fn allow_for_correction(&mut self, change: crate::hull::Twist, has_moved_far: bool) {
        self.state.disturbance.allow_for_correction(change);
        if has_moved_far {
            self.state.wetting = Default::default();
        }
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

impl crate::Controls {
    pub(crate) fn visit_numbers(&mut self, visit: NumberVisitor) {
        visit_flag(&mut self.anchor, visit);
        visit(&mut self.sail, FRACTION);
        visit(&mut self.pump, FRACTION);
        // The helm and the throttle come last, next to the fittings that change with them.
        for control in [&mut self.ballast, &mut self.dive, &mut self.thruster, &mut self.throttle, &mut self.helm] {
            visit(control, EITHER_WAY);
        }
    }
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

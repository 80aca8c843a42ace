//! The engines, steering gear and pumps that move a ship's fittings toward what has been ordered, each at its own rate.

use std::f64::consts::{PI, TAU};

use super::{Controls, ShipSettings};
use crate::hull::forces::ForceContext;
use crate::hull::forces::payload::Weight;
use crate::{Cargo, Drive};

/// By default an engine takes this many of the ship's time scales from stop to full.
const USUAL_SPOOL: f64 = 2.0;
/// By default a steered propeller turns this far in one of them.
const USUAL_DRIVE_TURN_RAD: f64 = 35_f64.to_radians();

/// One quantity that follows its control, or else an order of its own.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Actuator {
    pub value: f64,
    pub order: Option<f64>,
}

impl Actuator {
    fn follow(&mut self, control: f64, max_step: f64) {
        self.value += (self.order.unwrap_or(control) - self.value).clamp(-max_step, max_step);
    }

    /// Follows an angle by the shorter way round.
    fn follow_angle(&mut self, control_rad: f64, max_step_rad: f64) {
        let error_rad = self.order.unwrap_or(control_rad) - self.value;
        if error_rad.abs() > PI {
            self.value += TAU.copysign(error_rad);
        }
        self.follow(control_rad, max_step_rad);
    }
}

/// The state of every fitting. Each list is in the order of the settings' list of that kind.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Actuators {
    pub revolutions: Vec<Actuator>,
    pub drive_angles_rad: Vec<Actuator>,
    pub fin_angles_rad: Vec<Actuator>,
    pub canvas: Vec<Actuator>,
    pub sheets_rad: Vec<f64>,
    pub ordered_sheets_rad: Vec<Option<f64>>,
    /// Whether there has been a tick. A ship is launched with its sails trimmed already.
    has_trimmed: bool,
    pub fills: Vec<Actuator>,
    pub cargo: Vec<Cargo>,
    pub line_lengths_m: Vec<Option<f64>>,
}

impl Actuators {
    pub fn new(settings: &ShipSettings) -> Self {
        let at_rest = |count: usize| vec![Actuator::default(); count];
        Self {
            revolutions: at_rest(settings.propellers.len()),
            drive_angles_rad: at_rest(settings.propellers.len()),
            fin_angles_rad: at_rest(settings.fins.len()),
            canvas: at_rest(settings.sails.len()),
            sheets_rad: vec![0.0; settings.sails.len()],
            ordered_sheets_rad: vec![None; settings.sails.len()],
            has_trimmed: false,
            fills: settings.tanks.iter().map(|tank| Actuator { value: tank.fill, order: None }).collect(),
            cargo: settings.cargo.clone(),
            line_lengths_m: vec![None; settings.winches.len()],
        }
    }

    /// Moves every fitting for one tick.
    pub fn step(&mut self, context: &ForceContext, settings: &ShipSettings, controls: Controls) {
        let (seconds, time_scale_s) = (context.seconds, context.time_scale_s());
        for (index, propeller) in settings.propellers.iter().enumerate() {
            let throttle = if propeller.drive == Drive::Tunnel { controls.thruster } else { controls.throttle };
            self.revolutions[index].follow(throttle, seconds / propeller.spool_s.unwrap_or(USUAL_SPOOL * time_scale_s));
            let rate_rad_s = propeller.rate_rad_s.unwrap_or(USUAL_DRIVE_TURN_RAD / time_scale_s);
            self.drive_angles_rad[index]
                .follow_angle(controls.helm * propeller.greatest_angle_rad, rate_rad_s * seconds);
        }
        for (angle_rad, fin) in self.fin_angles_rad.iter_mut().zip(&settings.fins) {
            let control = if fin.is_plane { controls.dive } else { controls.helm };
            let rate_rad_s = fin.rate_rad_s.unwrap_or(fin.greatest_angle_rad / time_scale_s);
            angle_rad.follow(control * fin.greatest_angle_rad, rate_rad_s * seconds);
        }
        for (index, sail) in settings.sails.iter().enumerate() {
            self.canvas[index].follow(controls.sail, f64::INFINITY);
            let previous_rad = self.has_trimmed.then_some(self.sheets_rad[index]);
            self.sheets_rad[index] = sail.swung_rad(context, previous_rad, self.ordered_sheets_rad[index]);
        }
        self.has_trimmed = true;
        for (fill, tank) in self.fills.iter_mut().zip(&settings.tanks) {
            let max_step = tank.pump_m3_s * seconds / tank.capacity_m3();
            fill.follow((fill.value + controls.ballast * max_step).clamp(0.0, 1.0), max_step);
        }
    }

    /// Cancels the orders of every fitting whose control has been moved.
    pub fn release_changed(&mut self, settings: &ShipSettings, old: Controls, new: Controls) {
        let release_if = |has_changed: bool, actuator: &mut Actuator| {
            if has_changed {
                actuator.order = None;
            }
        };
        for (index, propeller) in settings.propellers.iter().enumerate() {
            let has_changed = if propeller.drive == Drive::Tunnel {
                old.thruster != new.thruster
            } else {
                old.throttle != new.throttle
            };
            release_if(has_changed, &mut self.revolutions[index]);
            release_if(old.helm != new.helm, &mut self.drive_angles_rad[index]);
        }
        for (angle_rad, fin) in self.fin_angles_rad.iter_mut().zip(&settings.fins) {
            release_if(if fin.is_plane { old.dive != new.dive } else { old.helm != new.helm }, angle_rad);
        }
        for canvas in &mut self.canvas {
            release_if(old.sail != new.sail, canvas);
        }
        for fill in &mut self.fills {
            release_if(old.ballast != new.ballast, fill);
        }
    }

    /// Returns the cargo, and the ballast in water of this density.
    pub fn weights(&self, settings: &ShipSettings, density_kg_m3: f64) -> impl Iterator<Item = Weight> {
        let ballast =
            settings.tanks.iter().zip(&self.fills).map(move |(tank, fill)| tank.weight(fill.value, density_kg_m3));
        self.cargo.iter().map(Cargo::weight).chain(ballast)
    }
}

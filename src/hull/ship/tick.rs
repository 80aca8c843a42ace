//! One tick of a ship: the list of its [forces](crate::hull::forces), and the solve that turns them into one wrench.
//!
//! The solve includes added mass, flood water and damping, of which the host's rigid body knows nothing. So the wrench
//! that is returned is not the sum of the forces. It is whatever gives the host's body the solved change of velocity.

use glam::{DMat3, DVec3};

use super::compartment::CompartmentModel;
use super::report::{ForceKind, TickReport};
use super::wake::WakeMaking;
use super::{Ship, ShipSettings, ShipState};
use crate::hull::equation::MotionEquation;
use crate::hull::forces::{
    ForceContext, Governor, GroundHeight, Slices, Transom, drift_damping, dynamic_lift, flood_water, friction, payload,
    pressure, radiation, roll_damping, side_force, slamming, tilt_limits, wave_making, windage,
};
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};
use crate::{BodyState, Controls, Drive, Result, TimeStep, Water, Wrench};

impl Ship {
    /// Returns one tick's wrench for a valid state and step. Its slams are added to those that the ship has already.
    pub(crate) fn tick(
        &mut self,
        water: &Water,
        body: &BodyState,
        step: TimeStep,
        ground_height_m: GroundHeight,
    ) -> Result<Wrench> {
        let Self { settings, compartments, state, wetted, report, wake_id } = self;
        let context = &ForceContext::new(settings, water, *wake_id, body, step, &state.wetting, wetted)?;
        state.wetting = context.wetted.history(&context.pose);
        report.begin_tick(context);

        // The host's side of the tick is in world axes.
        let velocity = Twist::of(body);
        let own_mass = SpatialMatrix::rigid(context.mass.mass_kg, context.mass.inertia_kg_m2)
            .rotated(DMat3::from_quat(body.world_from_body));
        let weight = Wrench::new(DVec3::NEG_Y * context.mass.mass_kg * context.gravity_m_s2, DVec3::ZERO);
        let load = state.disturbance.estimate(own_mass, velocity, context.gravity_m_s2, context.mesh.reach_m);

        let mut equation = MotionEquation::new(load.mass.rotated(context.hull_from_world), step.seconds);
        let mut tick = Tick { context, settings, compartments, state, report, equation: &mut equation };
        tick.apply_forces(weight, load.wrench, ground_height_m);
        let change = equation.solve().rotated(context.world_from_hull);

        // The host applies the weight and the disturbance itself.
        let wrench = load.mass.wrench_for(change, step.seconds) - (weight + load.wrench);
        state.disturbance.predict(velocity, own_mass.velocity_change(weight + wrench, step.seconds), step.seconds);
        Ok(wrench)
    }
}

/// The parts of a ship that one tick reads and writes.
struct Tick<'a> {
    context: &'a ForceContext<'a>,
    settings: &'a ShipSettings,
    compartments: &'a [CompartmentModel],
    state: &'a mut ShipState,
    report: &'a mut TickReport,
    equation: &'a mut MotionEquation,
}

impl Tick<'_> {
    /// Adds every force to the equation. The weight and the disturbance are in world axes.
    fn apply_forces(&mut self, weight: Wrench, disturbance: Wrench, ground_height_m: GroundHeight) {
        let (context, settings) = (self.context, self.settings);
        let handling = &settings.handling;
        let ShipState { autopilot, actuators, controls, .. } = &mut *self.state;
        if let Some(autopilot) = autopilot {
            autopilot.work(context, settings, actuators, controls);
        }
        let governor = Governor::new(context, handling, controls.helm);
        let helm = governor.as_ref().map_or(controls.helm, Governor::rudder_helm);
        actuators.step(context, settings, Controls { helm, ..*controls });

        let laden_kg = self.apply_payload();
        radiation::apply(context, &mut self.state.radiation_filter, self.equation);
        let virtual_mass = self.equation.effective_mass();
        roll_damping::apply(context, settings.roll_damping, self.equation);
        friction::apply(context, self.equation);
        self.apply_forward_speed(laden_kg);
        drift_damping::apply(context, virtual_mass, self.equation);
        slamming::apply(context, &mut self.report.slams, self.equation);
        self.apply_windage();
        let engine_drive = self.apply_propellers();
        self.apply_fins();
        let sail_drive = self.apply_sails();
        handling.apply_damping(context, virtual_mass, self.equation);
        handling.apply_self_righting(context, self.equation);
        self.apply_flood_water();
        pressure::apply(context, weight, self.equation);

        // The governor overrules every force before it, and none after it.
        if let Some(governor) = &governor {
            governor.apply((engine_drive + sail_drive).clamp(-1.0, 1.0), self.equation);
        }
        self.apply_anchor(ground_height_m);
        self.equation.add_wrench(disturbance.rotated(context.hull_from_world));
        let stability_assist = governor.as_ref().map_or(0.0, Governor::stability_assist);
        tilt_limits::apply(context, handling.heel_limit_rad, stability_assist, self.equation);
    }

    /// Returns the ship's mass with its cargo and ballast.
    fn apply_payload(&mut self) -> f64 {
        let mut laden_kg = self.context.mass.mass_kg;
        for weight in self.state.actuators.weights(self.settings, self.context.density_kg_m3) {
            payload::apply(self.context, weight, self.equation);
            laden_kg += weight.mass.mass_kg;
        }
        laden_kg
    }

    /// Adds what the hull feels only under way.
    fn apply_forward_speed(&mut self, laden_kg: f64) {
        let context = self.context;
        let mut relieved_n = 0.0;
        if let Some(slices) = Slices::new(context) {
            let transom = Transom::apply(context, &slices, self.equation);
            dynamic_lift::apply(context, &slices, &transom, self.equation);
            side_force::apply(context, &slices, self.equation);
            relieved_n = transom.relieved_n;
        }
        let resistance_n = wave_making::apply(context, relieved_n, laden_kg, self.equation);
        self.report.wake_making = WakeMaking::new(context, resistance_n);
    }

    fn apply_windage(&mut self) {
        let force_n = windage::apply(self.context, self.equation);
        self.report.record(self.context, ForceKind::Windage, DVec3::ZERO, force_n);
    }

    /// Returns the fraction of a governed top speed that the engines ask for.
    fn apply_propellers(&mut self) -> f64 {
        let (context, actuators) = (self.context, &self.state.actuators);
        let (mut main_engines, mut revolutions_sum) = (0.0_f64, 0.0);
        for (index, propeller) in self.settings.propellers.iter().enumerate() {
            let (revolutions, angle_rad) =
                (actuators.revolutions[index].value, actuators.drive_angles_rad[index].value);
            let slipstream = propeller.apply_force(context, revolutions, angle_rad, self.equation);
            self.report.slipstreams[index] = slipstream;
            self.report.record(context, ForceKind::Propeller, propeller.position_m, slipstream.thrust_n);
            if propeller.drive != Drive::Tunnel {
                main_engines += 1.0;
                revolutions_sum += revolutions;
            }
        }
        revolutions_sum / main_engines.max(1.0)
    }

    fn apply_fins(&mut self) {
        for (fin, angle_rad) in self.settings.fins.iter().zip(&self.state.actuators.fin_angles_rad) {
            let propellers = self.settings.propellers.iter().zip(&self.report.slipstreams);
            let slipstream_m_s = propellers.map(|(propeller, stream)| propeller.slipstream_at_m_s(stream, fin)).sum();
            let force_n = fin.apply_force(self.context, angle_rad.value, slipstream_m_s, self.equation);
            self.report.record(self.context, ForceKind::Fin, fin.position_m, force_n);
        }
    }

    /// Returns the fraction of a governed top speed that the sails ask for.
    fn apply_sails(&mut self) -> f64 {
        let (mut total_m2, mut driving_m2) = (0.0_f64, 0.0);
        for (index, sail) in self.settings.sails.iter().enumerate() {
            let (canvas, angle_rad) =
                (self.state.actuators.canvas[index].value, self.state.actuators.sheets_rad[index]);
            let output = sail.apply_force(self.context, canvas, angle_rad, self.equation);
            self.report.record(self.context, ForceKind::Sail, sail.position_m, output.force_n);
            total_m2 += sail.area_m2;
            if self.settings.handling.top_speed_m_s.is_some() {
                driving_m2 += output.drawing_area_m2 * sail.rig.drive_fraction(self.context.wind_m_s);
            }
        }
        if self.settings.sails.is_empty() { 0.0 } else { driving_m2 / total_m2 }
    }

    fn apply_flood_water(&mut self) {
        let ShipState { flood, controls, .. } = &mut *self.state;
        flood.flow_through_holes(self.context, self.settings.handling.flood_rate);
        flood.flow_over_rails(self.context, self.compartments, self.settings.handling.flood_rate);
        flood.pump_and_settle(self.context, self.compartments, controls.pump);
        for water in flood.wet_compartments() {
            flood_water::apply(self.context, water.volume_m3, water.pool.centre_m, self.equation);
        }
    }

    fn apply_anchor(&mut self, ground_height_m: GroundHeight) {
        let (context, state) = (self.context, &mut *self.state);
        let Some(anchor) = self.settings.anchor.filter(|_| state.controls.anchor) else {
            state.anchor_m = None;
            return;
        };
        state.anchor_m = anchor.position_on_bottom_m(context, state.anchor_m, ground_height_m);
        let force_n = match state.anchor_m {
            Some(on_bottom_m) => anchor.apply_force(context, on_bottom_m, self.equation),
            None => DVec3::ZERO,
        };
        self.report.record(context, ForceKind::Anchor, anchor.position_m, force_n);
    }
}

//! The panel's section for the steered ship: its motion, its controls, its fittings, holes in it, and its handling.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use egui::Ui;
use glam::{DVec3, EulerRot, Vec3Swizzles};

use super::widgets::{angle_slider, number_slider, slider};
use crate::viewer::steering::heading_rad;
use crate::{Autopilot, BodyState, Drive, Fitting, FittingKind, Handling, Hole, Order, Result, Ship};

/// Where each new hole is in turn, forward of the centre of mass, as a share of the hull's length.
const HOLE_STATIONS: [f64; 3] = [0.3, 0.0, -0.3];
/// How far a new hole is under the waterline, as a share of the draught.
const HOLE_DEPTH_SHARE: f64 = 0.6;
/// How far a new hole is to starboard, as a share of the beam.
const HOLE_OFFSET_SHARE: f64 = 0.3;
/// A new hole's area, as a share of the waterplane's.
const HOLE_AREA_SHARE: f64 = 2e-3;

pub fn show_motion(ui: &mut Ui, state: &BodyState) {
    let bow = state.world_from_body * DVec3::X;
    let speed_m_s = state.velocity_m_s.dot(bow);
    let heading_deg = bow.xz().to_angle().to_degrees().rem_euclid(360.0);
    let (_yaw_rad, _pitch_rad, heel_rad) = state.world_from_body.to_euler(EulerRot::YZX);
    ui.strong(format!("{speed_m_s:.1} m/s on {heading_deg:03.0}°, heel {:.0}°", heel_rad.to_degrees()));
}

pub fn edit_controls(ui: &mut Ui, ship: &mut Ship) -> Result<()> {
    let mut controls = ship.controls();
    number_slider(ui, &mut controls.helm, -1.0..=1.0, "helm");
    number_slider(ui, &mut controls.throttle, -1.0..=1.0, "throttle");
    number_slider(ui, &mut controls.sail, 0.0..=1.0, "sail");
    number_slider(ui, &mut controls.pump, 0.0..=1.0, "pumps");
    let settings = ship.settings();
    if settings.propellers.iter().any(|propeller| propeller.drive == Drive::Tunnel) {
        number_slider(ui, &mut controls.thruster, -1.0..=1.0, "thrusters");
    }
    if settings.fins.iter().any(|fin| fin.is_plane) {
        number_slider(ui, &mut controls.dive, -1.0..=1.0, "dive");
    }
    if !settings.tanks.is_empty() {
        number_slider(ui, &mut controls.ballast, -1.0..=1.0, "ballast");
    }
    ui.checkbox(&mut controls.anchor, "Anchor down");
    ship.set_controls(controls)
}

pub fn edit_autopilot(ui: &mut Ui, ship: &mut Ship, state: &BodyState) -> Result<()> {
    let mut is_on = ship.autopilot().is_some();
    ui.checkbox(&mut is_on, "Autopilot");
    let mut edited = is_on.then(|| ship.autopilot().cloned().unwrap_or_else(|| Autopilot::heading(heading_rad(state))));
    if let Some(autopilot) = &mut edited {
        if let Some(heading_rad) = &mut autopilot.heading_rad {
            angle_slider(ui, heading_rad, 360.0, "heading");
        }
        OptionalSlider { label: "speed (m/s)", unit: 1.0, initial: 3.0, max: 25.0 }.show(ui, &mut autopilot.speed_m_s);
        if ship.settings().fins.iter().any(|fin| fin.is_plane) {
            OptionalSlider { label: "depth (m)", unit: 1.0, initial: 10.0, max: 100.0 }
                .show(ui, &mut autopilot.depth_m);
        }
    }
    if edited.as_ref() == ship.autopilot() { Ok(()) } else { ship.set_autopilot(edited) }
}

/// Gives each fitting sliders of its own. They show what it is doing, and moving one gives it an order.
pub fn edit_fittings(ui: &mut Ui, ship: &mut Ship) -> Result<()> {
    let fittings: Vec<Fitting> = ship.fittings().collect();
    let settings = ship.settings();
    let mut orders = Vec::new();
    for fitting in &fittings {
        let name = fitting.name.as_str();
        let mut offer = |mut value: f64, range: RangeInclusive<f64>, label: &str, order: fn(f64) -> Order| {
            let is_adjustable = range.start() < range.end();
            if is_adjustable && ui.add(slider(&mut value, range, &format!("{name}{label}"))).changed() {
                orders.push((name, order(value)));
            }
        };
        let angle_deg = fitting.angle_rad.to_degrees();
        let either_way = |limit_rad: f64| -limit_rad.to_degrees()..=limit_rad.to_degrees();
        let turn = |angle_deg: f64| Order::Angle(angle_deg.to_radians());
        match fitting.kind {
            FittingKind::Propeller => {
                let propeller = &settings.propellers[fitting.index];
                offer(fitting.amount, -1.0..=1.0, "", Order::Throttle);
                offer(
                    angle_deg,
                    either_way(if propeller.drive == Drive::Pod { PI } else { propeller.greatest_angle_rad }),
                    " (°)",
                    turn,
                );
            }
            FittingKind::Fin => {
                offer(angle_deg, either_way(settings.fins[fitting.index].greatest_angle_rad), " (°)", turn)
            }
            FittingKind::Sail => {
                offer(fitting.amount, 0.0..=1.0, "", Order::Canvas);
                offer(angle_deg.abs(), 0.0..=90.0, " sheet (°)", |angle_deg| Order::Sheet(angle_deg.to_radians()));
            }
            FittingKind::Tank => offer(fitting.amount, 0.0..=1.0, " fill", Order::Fill),
            FittingKind::Cargo => offer(fitting.amount, 0.0..=settings.hull.mass().mass_kg, " (kg)", Order::Mass),
            FittingKind::Winch => offer(fitting.amount, 1.0..=200.0, " line (m)", Order::Length),
        }
    }
    if ui.button("Release them all").clicked() {
        orders.extend(fittings.iter().map(|fitting| (fitting.name.as_str(), Order::Release)));
    }
    orders.into_iter().try_for_each(|(name, order)| ship.order(name, order))
}

pub fn edit_damage(ui: &mut Ui, ship: &mut Ship) -> Result<()> {
    if ui.button("Hole it").clicked() {
        ship.add_hole(next_hole(ship))?;
    }
    if ui.button("Patch it").clicked() {
        let holes: Vec<_> = ship.holes().collect();
        for (id, hole) in holes {
            ship.patch(id, hole.area_m2)?;
        }
    }
    let floodwater_m3: f64 = ship.floods().map(|flood| flood.water_m3).sum();
    ui.label(format!("{floodwater_m3:.1} m³ aboard"));
    Ok(())
}

fn next_hole(ship: &Ship) -> Hole {
    let size_m = ship.hull().size_m();
    let upright = ship.hull().hydrostatics();
    let position_m = DVec3::new(
        HOLE_STATIONS[ship.holes().len() % HOLE_STATIONS.len()] * size_m.x,
        -upright.height_m - HOLE_DEPTH_SHARE * upright.draught_m,
        HOLE_OFFSET_SHARE * size_m.z,
    );
    Hole::new(position_m, HOLE_AREA_SHARE * upright.waterplane_area_m2)
}

pub fn edit_handling(ui: &mut Ui, handling: &mut Handling) {
    number_slider(ui, &mut handling.wave_response, 0.0..=2.0, "wave response");
    number_slider(ui, &mut handling.self_righting, 0.0..=2.0, "self-righting");
    number_slider(ui, &mut handling.flood_rate, 0.0..=20.0, "flood rate");

    let damping = &mut handling.damping;
    let rates_per_s = [
        (&mut damping.surge_per_s, "surge damping"),
        (&mut damping.sway_per_s, "sway damping"),
        (&mut damping.heave_per_s, "heave damping"),
        (&mut damping.roll_per_s, "roll damping"),
        (&mut damping.pitch_per_s, "pitch damping"),
        (&mut damping.yaw_per_s, "yaw damping"),
    ];
    for (rate_per_s, label) in rates_per_s {
        number_slider(ui, rate_per_s, 0.0..=5.0, label);
    }

    let degree = 1_f64.to_radians();
    OptionalSlider { label: "heel limit (°)", unit: degree, initial: 25.0, max: 89.0 }
        .show(ui, &mut handling.heel_limit_rad);
    OptionalSlider { label: "top speed (m/s)", unit: 1.0, initial: 8.0, max: 40.0 }
        .show(ui, &mut handling.top_speed_m_s);
    OptionalSlider { label: "turn rate (°/s)", unit: degree, initial: 10.0, max: 60.0 }
        .show(ui, &mut handling.turn_rate_rad_s);
}

/// A slider with a checkbox, for a setting that can be off.
struct OptionalSlider {
    label: &'static str,
    /// The size of the slider's unit in the setting's.
    unit: f64,
    /// The slider's value when the setting is turned on.
    initial: f64,
    max: f64,
}

impl OptionalSlider {
    fn show(&self, ui: &mut Ui, setting: &mut Option<f64>) {
        let mut is_on = setting.is_some();
        let mut shown = setting.map_or(self.initial, |value| value / self.unit);
        ui.horizontal(|ui| {
            ui.checkbox(&mut is_on, "");
            ui.add_enabled_ui(is_on, |ui| number_slider(ui, &mut shown, 1.0..=self.max, self.label));
        });
        *setting = is_on.then_some(shown * self.unit);
    }
}

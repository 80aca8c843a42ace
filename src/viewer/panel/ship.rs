//! The panel's section for the steered ship: its motion, its controls, holes in it, and its handling.

use egui::Ui;
use glam::{DVec3, EulerRot, Vec3Swizzles};

use super::widgets::number_slider;
use crate::{BodyState, Handling, Hole, Result, Ship};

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
    ui.checkbox(&mut controls.anchor, "Anchor down");
    ship.set_controls(controls)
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

//! The steered ship's instruments, along the bottom of the window.

use egui::{Align2, RichText, Ui};
use glam::{EulerRot, Vec3Swizzles};

use super::steering::heading_rad;
use crate::{BodyState, FittingKind, Ship, Water};

const KNOTS_PER_M_S: f64 = 3600.0 / 1852.0;
const DIAL_WIDTH: f32 = 84.0;
const READING_SIZE: f32 = 22.0;

pub fn show(context: &egui::Context, ship: &Ship, state: &BodyState, water: &Water) {
    let settings = ship.settings();
    let (_yaw_rad, trim_rad, heel_rad) = state.world_from_body.to_euler(EulerRot::YZX);
    let first = |kind: FittingKind| ship.fittings().find(|fitting| fitting.kind == kind);
    let turned = ship.fittings().filter(|fitting| matches!(fitting.kind, FittingKind::Fin | FittingKind::Propeller));
    let rudder_rad = turned.map(|fitting| fitting.angle_rad).max_by(|a, b| a.abs().total_cmp(&b.abs()));

    let mut dials = vec![
        ("knots", format!("{:.1}", state.velocity_m_s.xz().length() * KNOTS_PER_M_S)),
        (
            if ship.autopilot().is_some() { "autopilot" } else { "heading" },
            format!("{:03.0}°", heading_rad(state).to_degrees().round().rem_euclid(360.0)),
        ),
        ("heel", sided(heel_rad)),
        ("trim", format!("{:+.0}°", trim_rad.to_degrees().round() + 0.0)),
    ];
    dials.extend(rudder_rad.map(|angle_rad| ("rudder", sided(angle_rad))));
    dials.extend(first(FittingKind::Propeller).map(|engine| ("engine", format!("{:.0}%", 100.0 * engine.amount))));
    if let Some(sail) = first(FittingKind::Sail) {
        let from_m_s = (state.world_from_body.inverse() * (state.velocity_m_s - water.air_m_s())).xz();
        dials.push(("sail", format!("{:.0}%", 100.0 * sail.amount)));
        dials.push(("apparent wind", sided(from_m_s.to_angle())));
        dials.push(("wind, knots", format!("{:.0}", from_m_s.length() * KNOTS_PER_M_S)));
    }
    if settings.fins.iter().any(|fin| fin.is_plane) {
        dials.push(("depth", format!("{:.1} m", -state.position_m.y)));
    }

    egui::Area::new(egui::Id::unique("instruments")).anchor(Align2::CENTER_BOTTOM, [0.0, -12.0]).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (label, reading) in dials {
                    ui.allocate_ui([DIAL_WIDTH, 0.0].into(), |ui| dial(ui, label, reading));
                }
            });
        });
    });
}

fn dial(ui: &mut Ui, label: &str, reading: String) {
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(reading).size(READING_SIZE).strong());
        ui.small(label);
    });
}

/// An angle in degrees, with P for port or S for starboard.
fn sided(angle_rad: f64) -> String {
    let degrees = angle_rad.to_degrees().round();
    let side = if degrees > 0.0 {
        " S"
    } else if degrees < 0.0 {
        " P"
    } else {
        ""
    };
    format!("{:.0}°{side}", degrees.abs())
}

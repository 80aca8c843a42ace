//! Steering a ship, by keys and from the panel.

use anyhow::Result;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{BodyState, Handling, Hole, Ship};
use egui::{Key, Ui};

use super::sea_editor::number;

pub const HELP: &str = "Left and right arrows steer, up and down work the engine, R and F set and furl the sails, \
                        and Space drops or weighs the anchor.";

pub fn press_keys(ship: &mut Ship, input: &egui::InputState, seconds: f64) -> Result<()> {
    // A tap that begins and ends within one frame counts too.
    let held = |key| f64::from(u8::from(input.key_down(key) || input.key_pressed(key)));
    let step = |more, less| (held(more) - held(less)) * seconds;
    let mut controls = ship.controls();
    controls.helm = (controls.helm + step(Key::ArrowRight, Key::ArrowLeft)).clamp(-1.0, 1.0);
    controls.throttle = (controls.throttle + 0.6 * step(Key::ArrowUp, Key::ArrowDown)).clamp(-1.0, 1.0);
    controls.sail = (controls.sail + 0.6 * step(Key::R, Key::F)).clamp(0.0, 1.0);
    controls.anchor ^= input.key_pressed(Key::Space);
    Ok(ship.set_controls(controls)?)
}

pub fn show(ui: &mut Ui, ship: &mut Ship, state: &BodyState) -> Result<()> {
    let bow = state.world_from_body * DVec3::X;
    let (bearing_deg, heel_deg) = (bow.xz().to_angle().to_degrees(), crate::float::angles_rad(state).x.to_degrees());
    ui.strong(format!(
        "{:.1} m/s on {:03.0}°, heel {heel_deg:.0}°",
        state.velocity_m_s.dot(bow),
        bearing_deg.rem_euclid(360.0)
    ));
    let mut controls = ship.controls();
    number(ui, &mut controls.helm, -1.0..=1.0, "helm");
    number(ui, &mut controls.throttle, -1.0..=1.0, "throttle");
    number(ui, &mut controls.sail, 0.0..=1.0, "sail");
    number(ui, &mut controls.pump, 0.0..=1.0, "pumps");
    ui.checkbox(&mut controls.anchor, "Anchor down");
    let damaged = ui.horizontal(|ui| damage(ui, ship)).inner;
    let mut feel = ship.settings().handling;
    ui.collapsing("Handling", |ui| handling(ui, &mut feel));
    ship.set_controls(controls)?;
    ship.set_handling(feel)?;
    damaged
}

fn damage(ui: &mut Ui, ship: &mut Ship) -> Result<()> {
    if ui.button("Hole it").clicked() {
        let (size_m, upright) = (ship.hull().size_m(), ship.hull().hydrostatics());
        let along = [0.3, 0.0, -0.3][ship.holes().len() % 3];
        let position_m = DVec3::new(along * size_m.x, -upright.height_m - 0.6 * upright.draught_m, 0.3 * size_m.z);
        ship.add_hole(Hole::new(position_m, 2e-3 * upright.waterplane_area_m2))?;
    }
    if ui.button("Patch it").clicked() {
        ship.holes().collect::<Vec<_>>().into_iter().try_for_each(|(id, hole)| ship.patch(id, hole.area_m2))?;
    }
    ui.label(format!("{:.1} m³ aboard", ship.floods_m3().map(|(water_m3, _)| water_m3).sum::<f64>()));
    Ok(())
}

fn handling(ui: &mut Ui, handling: &mut Handling) {
    number(ui, &mut handling.wave_response, 0.0..=2.0, "wave response");
    number(ui, &mut handling.self_righting, 0.0..=2.0, "self-righting");
    number(ui, &mut handling.flood_rate, 0.0..=20.0, "flood rate");
    let damping = &mut handling.damping;
    for (rate_per_s, name) in [
        (&mut damping.surge_per_s, "surge damping"),
        (&mut damping.sway_per_s, "sway damping"),
        (&mut damping.heave_per_s, "heave damping"),
        (&mut damping.roll_per_s, "roll damping"),
        (&mut damping.pitch_per_s, "pitch damping"),
        (&mut damping.yaw_per_s, "yaw damping"),
    ] {
        number(ui, rate_per_s, 0.0..=5.0, name);
    }
    let degree = 1_f64.to_radians();
    for (setting, unit, first, most, name) in [
        (&mut handling.heel_limit_rad, degree, 25.0, 89.0, "heel limit (°)"),
        (&mut handling.top_speed_m_s, 1.0, 8.0, 40.0, "top speed (m/s)"),
        (&mut handling.turn_rate_rad_s, degree, 10.0, 60.0, "turn rate (°/s)"),
    ] {
        let (mut is_set, mut value) = (setting.is_some(), setting.map_or(first, |it| it / unit));
        ui.horizontal(|ui| {
            ui.checkbox(&mut is_set, "");
            ui.add_enabled_ui(is_set, |ui| number(ui, &mut value, 1.0..=most, name));
        });
        *setting = is_set.then_some(value * unit);
    }
}

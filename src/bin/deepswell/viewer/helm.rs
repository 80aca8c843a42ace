//! Steering a ship, by keys and from the panel.

use anyhow::Result;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{BodyState, Hole, Ship};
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

/// It says whether its handling is to be saved.
pub fn show(ui: &mut Ui, ship: &mut Ship, state: &BodyState) -> Result<bool> {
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
    let tuned = ui.collapsing("Handling", |ui| {
        super::tuning::sliders(ui, &mut feel);
        ui.button("Save it in the ship's file").clicked()
    });
    ship.set_controls(controls)?;
    ship.set_handling(feel)?;
    damaged.map(|()| tuned.body_returned == Some(true))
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
    ui.label(format!("{:.1} m³ aboard", ship.floods().map(|it| it.water_m3).sum::<f64>()));
    Ok(())
}

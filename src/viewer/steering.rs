//! The keys that steer a ship. Each moves a control while it is held, and the control stays where it is left.

use egui::Key;

use super::keyboard::Keyboard;
use crate::{Result, Ship};

pub const HELP: &str = "Left and right arrows steer, up and down work the engine, R and F set and furl the sails, \
                        and Space drops or weighs the anchor.";

/// How far a held key moves the helm in a second, where 1 is hard over. It is a tuned value.
const HELM_PER_S: f64 = 1.0;
/// How far a held key moves the throttle or the sails in a second, where 1 is full. It is a tuned value.
const POWER_PER_S: f64 = 0.6;

pub fn handle_keys(ship: &mut Ship, keyboard: &Keyboard, elapsed_s: f64) -> Result<()> {
    // A tap that begins and ends within one frame counts too.
    let held = |key| f64::from(keyboard.is_down(key) || keyboard.was_pressed(key));
    let net_held_s = |increase, decrease| (held(increase) - held(decrease)) * elapsed_s;

    let mut controls = ship.controls();
    controls.helm = (controls.helm + HELM_PER_S * net_held_s(Key::ArrowRight, Key::ArrowLeft)).clamp(-1.0, 1.0);
    controls.throttle = (controls.throttle + POWER_PER_S * net_held_s(Key::ArrowUp, Key::ArrowDown)).clamp(-1.0, 1.0);
    controls.sail = (controls.sail + POWER_PER_S * net_held_s(Key::R, Key::F)).clamp(0.0, 1.0);
    controls.anchor ^= keyboard.was_pressed(Key::Space);
    ship.set_controls(controls)
}

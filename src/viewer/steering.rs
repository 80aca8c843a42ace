//! The keys that steer a ship. Each moves a control while it is held, and most controls stay where they are left.

use egui::Key;
use glam::{DVec3, Vec3Swizzles};

use super::keyboard::Keyboard;
use crate::{Autopilot, BodyState, Result, Ship};

pub const HELP: &str = "Left and right arrows steer, up and down work the engine, R and F set and furl the sails, \
                        Z and X work the thrusters, Page Up and Page Down the planes, T the autopilot, \
                        and Space drops or weighs the anchor.";

/// How far a held key moves the helm in a second, where 1 is hard over. It is a tuned value.
const HELM_PER_S: f64 = 1.0;
/// How far a held key moves the throttle or the sails in a second, where 1 is full. It is a tuned value.
const POWER_PER_S: f64 = 0.6;

#[derive(Default)]
pub struct Steering {
    /// Whether the helm comes back amidships when its keys are let go.
    pub centres_helm: bool,
    /// The helm as the keys last left it. One that the panel or a program has set is not centred.
    keyed_helm: Option<f64>,
    was_thrusting: bool,
}

impl Steering {
    pub fn handle_keys(
        &mut self,
        ship: &mut Ship,
        state: &BodyState,
        keyboard: &Keyboard,
        elapsed_s: f64,
    ) -> Result<()> {
        // A tap that begins and ends within one frame counts too.
        let held = |key| f64::from(keyboard.is_down(key) || keyboard.was_pressed(key));
        let axis = |increase, decrease| held(increase) - held(decrease);
        let moved = |value: f64, per_s: f64, axis: f64| (value + per_s * axis * elapsed_s).clamp(-1.0, 1.0);

        let mut controls = ship.controls();
        let steering = axis(Key::ArrowRight, Key::ArrowLeft);
        if steering != 0.0 {
            controls.helm = moved(controls.helm, HELM_PER_S, steering);
            self.keyed_helm = Some(controls.helm);
        } else if self.centres_helm && self.keyed_helm == Some(controls.helm) {
            controls.helm -= controls.helm.clamp(-2.0 * HELM_PER_S * elapsed_s, 2.0 * HELM_PER_S * elapsed_s);
            self.keyed_helm = Some(controls.helm);
        }
        controls.throttle = moved(controls.throttle, POWER_PER_S, axis(Key::ArrowUp, Key::ArrowDown));
        controls.sail = moved(controls.sail, POWER_PER_S, axis(Key::R, Key::F)).max(0.0);
        controls.dive = moved(controls.dive, HELM_PER_S, axis(Key::PageDown, Key::PageUp));
        let thrust = axis(Key::X, Key::Z);
        if std::mem::replace(&mut self.was_thrusting, thrust != 0.0) || thrust != 0.0 {
            controls.thruster = thrust;
        }
        controls.anchor ^= keyboard.was_pressed(Key::Space);

        // Taking the helm lets the autopilot go.
        let is_piloted = ship.autopilot().is_some();
        if keyboard.was_pressed(Key::T) || (is_piloted && steering != 0.0) {
            ship.set_autopilot((!is_piloted).then(|| Autopilot::heading(heading_rad(state))))?;
            controls.helm = 0.0;
        }
        ship.set_controls(controls)
    }
}

/// The bearing of a ship's bow.
pub fn heading_rad(state: &BodyState) -> f64 {
    (state.world_from_body * DVec3::X).xz().to_angle()
}

//! The actions that a player can take, and which of them are being asked for, on whatever device.
//!
//! Frames and ticks run at different rates. So a press is latched until a tick has seen it, however short the tap.

use std::collections::BTreeSet;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::combat::CombatData;
use crate::{Command, Motion};

/// Something that a key can be bound to. The names are those of the key bindings' file, and of the `Input` tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Run,
    Jump,
    Use,
    Respawn,
    Light,
    Heavy,
    Dodge,
    Swing,
    Fire,
    Reload,
    Shield,
    Heal,
    Patch,
    Swap,
    Scores,
    Debug,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
}

#[derive(Default)]
pub struct ActionState {
    held: BTreeSet<Action>,
    /// The actions that have been pressed since the last tick.
    pressed: BTreeSet<Action>,
    /// A gamepad's left stick, with x to the right and y forward.
    pub move_stick: DVec2,
    /// A gamepad's right stick, with x to the right and y up.
    pub look_stick: DVec2,
    pub is_menu_pressed: bool,
}

impl ActionState {
    pub fn set(&mut self, action: Action, is_down: bool) {
        if !is_down {
            self.held.remove(&action);
        } else if self.held.insert(action) {
            self.pressed.insert(action);
        }
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    /// Whether it has been pressed since the last tick.
    pub fn was_pressed(&self, action: Action) -> bool {
        self.pressed.contains(&action)
    }

    /// Returns whether it has been pressed, and keeps that press from the next tick.
    pub fn take_press(&mut self, action: Action) -> bool {
        self.pressed.remove(&action)
    }

    pub fn take_menu_press(&mut self) -> bool {
        std::mem::take(&mut self.is_menu_pressed)
    }

    pub fn clear_presses(&mut self) {
        self.pressed.clear();
    }

    /// The look keys and the look stick together, with x to the right and y up.
    pub fn look_axes(&self) -> DVec2 {
        let keys =
            DVec2::new(self.axis(Action::LookLeft, Action::LookRight), self.axis(Action::LookDown, Action::LookUp));
        keys + self.look_stick
    }

    /// The bit mask of the combat buttons that are down. An action is the button of its name under `Input`, if any.
    pub fn combat_buttons(&self, data: &CombatData) -> u32 {
        let mut buttons = 0;
        for action in self.held.union(&self.pressed) {
            if let Ok(tag) = data.find(&format!("Input.{action:?}")) {
                buttons |= data.button(tag);
            }
        }
        buttons
    }

    /// Makes one tick's command, and clears the presses.
    ///
    /// Walking is relative to the camera's bearing. At a station the same keys work it instead.
    pub fn take_command(&mut self, camera_bearing_rad: f64, motion: Motion) -> Command {
        let keys = DVec2::new(self.axis(Action::Left, Action::Right), self.axis(Action::Back, Action::Forward));
        let push = keys + self.move_stick;
        let command = match motion {
            Motion::Working(_) => Command::default().with_work(push),
            _ => {
                let ahead_and_right = DVec2::new(push.y, push.x);
                Command::walk(DVec2::from_angle(camera_bearing_rad).rotate(ahead_and_right))
            }
        };
        let command = command
            .with_run(self.is_active(Action::Run))
            .with_jump(self.is_active(Action::Jump))
            .with_interact(self.is_active(Action::Use));
        self.clear_presses();
        command
    }

    fn is_active(&self, action: Action) -> bool {
        self.is_held(action) || self.was_pressed(action)
    }

    fn axis(&self, negative: Action, positive: Action) -> f64 {
        f64::from(self.is_active(positive)) - f64::from(self.is_active(negative))
    }
}

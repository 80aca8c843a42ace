//! Gamepads, read through gilrs. They may be plugged in and out at any time, and their bindings are fixed.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::actions::{Action, ActionState};

fn action_of(button: Button) -> Option<Action> {
    Some(match button {
        Button::South => Action::Jump,
        Button::West => Action::Use,
        Button::LeftThumb => Action::Run,
        Button::RightTrigger => Action::Light,
        Button::North => Action::Heavy,
        Button::East => Action::Dodge,
        Button::RightThumb => Action::Swing,
        Button::RightTrigger2 => Action::Fire,
        Button::LeftTrigger2 => Action::Reload,
        Button::LeftTrigger => Action::Shield,
        Button::DPadUp => Action::Heal,
        Button::DPadDown => Action::Patch,
        Button::DPadRight => Action::Swap,
        Button::DPadLeft => Action::Scores,
        Button::Select => Action::Respawn,
        _ => return None,
    })
}

pub struct Gamepads {
    /// `None` if the system's gamepads cannot be read. The game goes on without them.
    gilrs: Option<Gilrs>,
}

impl Gamepads {
    pub fn open(log: fn(&str)) -> Self {
        Self { gilrs: Gilrs::new().inspect_err(|error| log(&format!("Gamepads cannot be read: {error}"))).ok() }
    }

    /// Applies the events that have come since the last call.
    pub fn poll(&mut self, actions: &mut ActionState) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(Button::Start, _) => actions.is_menu_pressed = true,
                EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                    if let Some(action) = action_of(button) {
                        actions.set(action, matches!(event.event, EventType::ButtonPressed(..)));
                    }
                }
                EventType::AxisChanged(Axis::LeftStickX, value, _) => actions.move_stick.x = value.into(),
                EventType::AxisChanged(Axis::LeftStickY, value, _) => actions.move_stick.y = value.into(),
                EventType::AxisChanged(Axis::RightStickX, value, _) => actions.look_stick.x = value.into(),
                EventType::AxisChanged(Axis::RightStickY, value, _) => actions.look_stick.y = value.into(),
                EventType::Disconnected => *actions = ActionState::default(),
                _ => {}
            }
        }
    }
}

//! Gamepads, which may come and go at any time.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::input::Hands;
use super::keys::Action;

const BUTTONS: &[(Button, Action)] = &[
    (Button::South, Action::Jump),
    (Button::West, Action::Use),
    (Button::LeftThumb, Action::Run),
    (Button::RightTrigger, Action::Light),
    (Button::North, Action::Heavy),
    (Button::East, Action::Dodge),
    (Button::RightThumb, Action::Swing),
    (Button::RightTrigger2, Action::Fire),
    (Button::LeftTrigger2, Action::Reload),
    (Button::LeftTrigger, Action::Shield),
    (Button::DPadUp, Action::Heal),
    (Button::DPadDown, Action::Patch),
    (Button::DPadRight, Action::Swap),
    (Button::DPadLeft, Action::Scores),
    (Button::Select, Action::Respawn),
];

pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| crate::output::note(&format!("Gamepads cannot be read: {error}"))).ok())
    }

    pub fn poll(&mut self, hands: &mut Hands) {
        while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(Button::Start, _) => hands.wants_the_menu = true,
                EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                    let is_down = matches!(event.event, EventType::ButtonPressed(..));
                    BUTTONS.iter().filter(|it| it.0 == button).for_each(|it| hands.set(it.1, is_down));
                }
                EventType::AxisChanged(Axis::LeftStickX, value, _) => hands.sticks[0].x = value.into(),
                EventType::AxisChanged(Axis::LeftStickY, value, _) => hands.sticks[0].y = value.into(),
                EventType::AxisChanged(Axis::RightStickX, value, _) => hands.sticks[1].x = value.into(),
                EventType::AxisChanged(Axis::RightStickY, value, _) => hands.sticks[1].y = value.into(),
                EventType::Disconnected => *hands = Hands::default(),
                _ => {}
            }
        }
    }
}

//! The keyboard, the mouse and a gamepad become commands.

use std::collections::BTreeSet;

use deepswell::combat::CombatData;
use deepswell::glam::DVec2;
use deepswell::{Command, Motion, SpringArm};
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window};

use super::keys::{Action, Key, Keys};

const RAD_PER_COUNT: f64 = 0.0025;
const LOOKS_RAD_S: f64 = 2.0;

/// What is being pressed and pushed, on any device.
#[derive(Default)]
pub struct Hands {
    held: BTreeSet<Action>,
    /// Kept until a tick has seen them, however short the tap.
    pressed: BTreeSet<Action>,
    /// Each to the right and forward.
    pub sticks: [DVec2; 2],
    pub wants_the_menu: bool,
}

impl Hands {
    pub fn set(&mut self, action: Action, is_down: bool) {
        if !is_down {
            self.held.remove(&action);
        } else if self.held.insert(action) {
            self.pressed.insert(action);
        }
    }

    fn is_down(&self, action: Action) -> bool {
        self.held.contains(&action) || self.pressed.contains(&action)
    }

    fn axes(&self, actions: [Action; 4]) -> DVec2 {
        let [right, left, forward, back] = actions.map(|it| f64::from(u8::from(self.is_down(it))));
        DVec2::new(right - left, forward - back)
    }
}

pub struct Input {
    pub keys: Keys,
    /// The action that the next key will be bound to.
    pub rebinding: Option<Action>,
    pub has_new_keys: bool,
    /// The key that was last bound, and for how many more frames the menu must not act on it.
    bound: Option<(Key, u8)>,
    pub zoom_m: f64,
    hands: Hands,
    mouse: DVec2,
    is_focused: bool,
    has_the_mouse: bool,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepad::Gamepads,
}

impl Input {
    pub fn new(keys: Keys) -> Self {
        Self {
            keys,
            rebinding: None,
            has_new_keys: false,
            bound: None,
            zoom_m: 4.0,
            hands: Hands::default(),
            mouse: DVec2::ZERO,
            is_focused: false,
            has_the_mouse: false,
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepad::Gamepads::open(),
        }
    }

    pub fn hear(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.hear_a_key(Key::Board(code), event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.hear_a_key(Key::Mouse { mouse: *button }, state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } if self.has_the_mouse => {
                let lines = match *delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                self.zoom_m = (self.zoom_m * (-0.15 * lines).exp()).clamp(1.5, 30.0);
            }
            WindowEvent::Focused(is_focused) => (self.is_focused, self.hands) = (*is_focused, Hands::default()),
            _ => {}
        }
    }

    fn hear_a_key(&mut self, key: Key, is_down: bool) {
        self.bound.iter_mut().filter(|it| it.0 == key && !is_down).for_each(|it| it.1 = 2);
        let is_escape = key == Key::Board(KeyCode::Escape);
        match self.rebinding.take_if(|_| is_down) {
            Some(_) if is_escape => {}
            Some(action) => {
                self.keys.bind(action, key);
                (self.has_new_keys, self.bound) = (true, Some((key, u8::MAX)));
            }
            None if is_escape => self.hands.wants_the_menu |= is_down,
            None => self.keys.action(key).into_iter().for_each(|action| self.hands.set(action, is_down)),
        }
    }

    pub fn hear_the_mouse(&mut self, counts: DVec2) {
        if self.has_the_mouse {
            self.mouse += counts;
        }
    }

    /// Takes or frees the mouse, and says whether the menu's key has been pressed.
    pub fn begin_frame(&mut self, window: &Window, is_in_the_menu: bool) -> bool {
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(&mut self.hands);
        self.bound = self.bound.map(|(key, frames)| (key, frames - 1)).filter(|it| it.1 > 0);
        if is_in_the_menu {
            self.hands.pressed.clear();
        }
        let wanted = self.is_focused && !is_in_the_menu;
        if std::mem::replace(&mut self.has_the_mouse, wanted) != wanted {
            // X11 can only confine the pointer, and macOS only lock it. With neither, the mouse still turns the camera.
            let modes =
                if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined][..] } else { &[CursorGrabMode::None] };
            _ = modes.iter().find(|&&mode| window.set_cursor_grab(mode).is_ok());
            window.set_cursor_visible(!wanted);
        }
        std::mem::take(&mut self.hands.wants_the_menu)
    }

    pub fn look(&mut self, arm: &mut SpringArm, seconds: f64) {
        let keys = self.hands.axes([Action::LookRight, Action::LookLeft, Action::LookUp, Action::LookDown]);
        let mouse = std::mem::take(&mut self.mouse) * DVec2::new(1.0, -1.0) * RAD_PER_COUNT * self.keys.sensitivity;
        let turn_rad = mouse + (keys + self.hands.sticks[1]) * LOOKS_RAD_S * seconds;
        arm.bearing_rad += turn_rad.x;
        arm.pitch_rad += if self.keys.invert_look { -turn_rad.y } else { turn_rad.y };
    }

    pub fn has_just_bound(&self) -> bool {
        self.bound.is_some()
    }

    /// Since the last command.
    pub fn was_pressed(&self, action: Action) -> bool {
        self.hands.pressed.contains(&action)
    }

    pub fn take_press(&mut self, action: Action) -> bool {
        self.hands.pressed.remove(&action)
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.hands.held.contains(&action)
    }

    /// An action is the button of the same name under `Input`, if there is one.
    pub fn buttons(&self, data: &CombatData) -> u32 {
        let down = self.hands.held.union(&self.hands.pressed);
        down.filter_map(|it| data.find(&format!("Input.{it:?}")).ok())
            .fold(0, |buttons, tag| buttons | data.button(tag))
    }

    /// One tick's command, with the camera on this bearing. At a station the same keys work it.
    pub fn command(&mut self, bearing_rad: f64, motion: Motion) -> Command {
        let hands = &mut self.hands;
        let push = hands.axes([Action::Right, Action::Left, Action::Forward, Action::Back]) + hands.sticks[0];
        let command = match motion {
            Motion::Working(_) => Command::default().with_work(push),
            _ => Command::walk(DVec2::from_angle(bearing_rad).rotate(DVec2::new(push.y, push.x))),
        };
        let [run, jump, interact] = [Action::Run, Action::Jump, Action::Use].map(|it| hands.is_down(it));
        hands.pressed.clear();
        command.with_run(run).with_jump(jump).with_interact(interact)
    }
}

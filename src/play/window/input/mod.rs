//! Input mapping: the keyboard, the mouse and a gamepad become actions, and actions become a tick's command.
//!
//! This file takes the window's events. `bindings` says which key is which action, and `actions` holds their state.

mod actions;
mod bindings;
#[cfg(feature = "gamepad")]
mod gamepad;

use glam::DVec2;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Window};

pub use actions::Action;
use actions::ActionState;
pub use bindings::{DEFAULT_BINDINGS, KeyBindings};
use bindings::{Key, MENU_KEY};

/// How far one count of the mouse turns the camera at a sensitivity of 1. This and the rest are tuned values.
const TURN_RAD_PER_COUNT: f64 = 0.0025;
/// How fast a look key or a full push of the stick turns the camera.
const TURN_RAD_S: f64 = 2.0;
const INITIAL_ZOOM_M: f64 = 4.0;
const MIN_ZOOM_M: f64 = 1.5;
const MAX_ZOOM_M: f64 = 30.0;
/// One line of scrolling changes the camera's distance by about this share.
const ZOOM_PER_LINE: f64 = 0.15;
/// A touchpad scrolls in pixels, of which this many count as a line.
const PIXELS_PER_LINE: f64 = 40.0;

/// A key that has just been bound, which the menu must not act on too. It may be Q, or a click on a button.
struct NewlyBoundKey {
    key: Key,
    frames_left: u8,
}

impl NewlyBoundKey {
    /// The menu ignores it for this many frames at most while it is held, and for two more once it is released.
    const FRAMES_WHILE_HELD: u8 = u8::MAX;
    const FRAMES_AFTER_RELEASE: u8 = 2;
}

pub struct PlayerInput {
    pub bindings: KeyBindings,
    pub actions: ActionState,
    /// The action that the next key will be bound to.
    pub awaiting_key_for: Option<Action>,
    pub has_unsaved_bindings: bool,
    /// The camera's distance, as the wheel has set it.
    pub zoom_m: f64,
    newly_bound: Option<NewlyBoundKey>,
    /// The mouse's motion since the camera last turned.
    mouse_counts: DVec2,
    is_focused: bool,
    is_mouse_captured: bool,
    #[cfg(feature = "gamepad")]
    gamepads: gamepad::Gamepads,
}

impl PlayerInput {
    #[cfg_attr(not(feature = "gamepad"), expect(unused_variables, reason = "only gamepads can fail to open"))]
    pub fn new(bindings: KeyBindings, log: fn(&str)) -> Self {
        Self {
            bindings,
            actions: ActionState::default(),
            awaiting_key_for: None,
            has_unsaved_bindings: false,
            zoom_m: INITIAL_ZOOM_M,
            newly_bound: None,
            mouse_counts: DVec2::ZERO,
            is_focused: false,
            is_mouse_captured: false,
            #[cfg(feature = "gamepad")]
            gamepads: gamepad::Gamepads::open(log),
        }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.on_key(Key::Keyboard(code), event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.on_key(Key::Mouse { mouse: *button }, state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } if self.is_mouse_captured => {
                let lines = match *delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_LINE,
                };
                self.zoom_m = (self.zoom_m * (-ZOOM_PER_LINE * lines).exp()).clamp(MIN_ZOOM_M, MAX_ZOOM_M);
            }
            WindowEvent::Focused(is_focused) => {
                self.is_focused = *is_focused;
                // A key that is released in another window would otherwise stay down.
                self.actions = ActionState::default();
            }
            _ => {}
        }
    }

    fn on_key(&mut self, key: Key, is_down: bool) {
        if !is_down
            && let Some(newly_bound) = &mut self.newly_bound
            && newly_bound.key == key
        {
            newly_bound.frames_left = NewlyBoundKey::FRAMES_AFTER_RELEASE;
        }

        if is_down && let Some(action) = self.awaiting_key_for.take() {
            // The menu's own key calls the rebinding off.
            if key != MENU_KEY {
                self.bindings.bind(action, key);
                self.has_unsaved_bindings = true;
                self.newly_bound = Some(NewlyBoundKey { key, frames_left: NewlyBoundKey::FRAMES_WHILE_HELD });
            }
        } else if key == MENU_KEY {
            self.actions.is_menu_pressed |= is_down;
        } else if let Some(action) = self.bindings.action_of(key) {
            self.actions.set(action, is_down);
        }
    }

    pub fn on_mouse_motion(&mut self, counts: DVec2) {
        if self.is_mouse_captured {
            self.mouse_counts += counts;
        }
    }

    /// Polls the gamepads, and captures the mouse or lets it go.
    pub fn begin_frame(&mut self, window: &Window, is_menu_open: bool) {
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(&mut self.actions);
        if let Some(newly_bound) = &mut self.newly_bound {
            newly_bound.frames_left -= 1;
        }
        self.newly_bound.take_if(|newly_bound| newly_bound.frames_left == 0);
        if is_menu_open {
            self.actions.clear_presses();
        }

        let should_capture = self.is_focused && !is_menu_open;
        if should_capture != self.is_mouse_captured {
            self.is_mouse_captured = should_capture;
            set_mouse_captured(window, should_capture);
        }
    }

    /// How far to turn the camera in this frame: to the right by x, and up by y.
    pub fn take_look_rad(&mut self, elapsed_s: f64) -> DVec2 {
        const FLIP_Y: DVec2 = DVec2::new(1.0, -1.0);
        // The mouse counts downward.
        let mouse_rad =
            std::mem::take(&mut self.mouse_counts) * FLIP_Y * TURN_RAD_PER_COUNT * self.bindings.sensitivity;
        let turn_rad = mouse_rad + self.actions.look_axes() * TURN_RAD_S * elapsed_s;
        if self.bindings.invert_look { turn_rad * FLIP_Y } else { turn_rad }
    }

    /// Whether a key is awaited, or has only just been bound.
    pub fn is_rebinding(&self) -> bool {
        self.awaiting_key_for.is_some() || self.newly_bound.is_some()
    }
}

fn set_mouse_captured(window: &Window, is_captured: bool) {
    // X11 can only confine the pointer, and macOS can only lock it. With neither, the mouse still turns the camera.
    _ = if is_captured {
        window.set_cursor_grab(CursorGrabMode::Locked).or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined))
    } else {
        window.set_cursor_grab(CursorGrabMode::None)
    };
    window.set_cursor_visible(!is_captured);
}

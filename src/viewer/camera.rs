//! The viewer's cameras, which are moved by the mouse and the keys: an orbit, a fly and a chase camera.
//!
//! Each is a position and a target. They differ in which of the two stays still when the view turns. All the rates and
//! limits here are tuned values.

use egui::Key;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::chase;
use super::keyboard::Keyboard;
use super::live_scene::LiveScene;
use crate::Camera;

pub const HELP: &str = "Drag to look, scroll to zoom, WASD and QE to move, Shift to hurry. \
                        C changes camera, P pauses, H hides this panel, Esc quits.";

const TURN_RAD_PER_POINT: f64 = 0.005;
/// This is just short of straight up or down, where the bearing would be undefined.
const MAX_PITCH_RAD: f64 = 1.55;
/// Scrolling by one point changes the distance to the target by this share.
const ZOOM_PER_POINT: f64 = 0.003;
const MIN_DISTANCE_M: f64 = 1.0;
const MAX_DISTANCE_M: f64 = 5000.0;
/// In a second the keys move the camera by this share of its distance from its target.
const TRAVEL_PER_S: f64 = 0.4;
/// Shift multiplies the speed by this.
const FAST_TRAVEL_FACTOR: f64 = 5.0;
const MIN_HEIGHT_M: f64 = -200.0;
const MAX_HEIGHT_M: f64 = 20_000.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CameraMode {
    /// The camera turns about its target, and keeps up with the followed body.
    #[default]
    Orbit,
    /// The camera turns about itself.
    Fly,
    /// The camera stays astern of the steered ship, and swings after it as it turns.
    Chase,
}

#[derive(Default)]
pub struct CameraController {
    pub mode: CameraMode,
    /// Whether a drag is in progress that began on the picture, and not on the panel.
    is_dragging: bool,
    /// The bearing that a chase camera has swung round to, once it has taken its place.
    chased_bearing_rad: Option<f64>,
}

impl CameraController {
    pub fn new(mode: CameraMode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Turns the camera by a drag, and zooms it by the wheel.
    pub fn handle_pointer(&mut self, context: &egui::Context, camera: &mut Camera) {
        let is_over_panel = context.is_pointer_over_egui();
        let is_using_panel = context.egui_is_using_pointer();
        context.input(|input| {
            let pointer = &input.pointer;
            self.is_dragging = pointer.any_down() && !is_using_panel && (self.is_dragging || !is_over_panel);
            if self.is_dragging && !pointer.any_pressed() {
                self.turn(camera, DVec2::new(pointer.delta().x.into(), pointer.delta().y.into()));
            }
            if !is_over_panel {
                self.zoom(camera, (-ZOOM_PER_POINT * f64::from(input.smooth_scroll_delta.y)).exp());
            }
        });
    }

    /// Moves the camera by W, A, S, D, Q and E, and changes its mode by C.
    pub fn handle_keys(&mut self, keyboard: &Keyboard, camera: &mut Camera, elapsed_s: f64) {
        self.travel(keyboard, camera, elapsed_s);
        if keyboard.was_pressed(Key::C) {
            self.mode = match self.mode {
                CameraMode::Orbit => CameraMode::Fly,
                CameraMode::Fly => CameraMode::Chase,
                CameraMode::Chase => CameraMode::Orbit,
            };
        }
    }

    /// Makes an orbit camera follow the scene's body, and turn to face it when it begins to.
    pub fn update_following(&mut self, live: &mut LiveScene, elapsed_s: f64) {
        self.chased_bearing_rad = if self.mode == CameraMode::Chase { self.chase(live, elapsed_s) } else { None };
        let should_follow = self.mode == CameraMode::Orbit;
        if should_follow
            && !live.is_following
            && let Some(followed_m) = live.followed_position_m()
        {
            live.scene.camera.target_m = followed_m;
        }
        live.is_following = should_follow;
    }

    /// Moves the camera after the steered ship, and returns the bearing that it has swung to.
    fn chase(&self, live: &mut LiveScene, elapsed_s: f64) -> Option<f64> {
        let id = live.steered_ship()?;
        let (state, ship) = (live.state(id)?, live.world.ship(id)?);
        Some(chase::follow(
            &mut live.scene.camera,
            ship,
            &state,
            live.world.water(),
            self.chased_bearing_rad,
            elapsed_s,
        ))
    }

    fn turn(&self, camera: &mut Camera, drag: DVec2) {
        let forward = camera.axes().z_axis;
        let bearing_rad = forward.xz().to_angle() + drag.x * TURN_RAD_PER_POINT;
        let pitch_rad = forward.y.clamp(-1.0, 1.0).asin() - drag.y * TURN_RAD_PER_POINT;
        let (vertical, horizontal) = pitch_rad.clamp(-MAX_PITCH_RAD, MAX_PITCH_RAD).sin_cos();
        let level = DVec2::from_angle(bearing_rad) * horizontal;
        let new_forward = DVec3::new(level.x, vertical, level.y);
        self.set_line_of_sight(camera, new_forward * camera.position_m.distance(camera.target_m));
    }

    /// Scales the distance to the target. An orbit camera goes nearer or farther, and a fly camera changes its speed.
    fn zoom(&self, camera: &mut Camera, factor: f64) {
        if factor != 1.0 {
            let to_target_m = (camera.target_m - camera.position_m) * factor;
            self.set_line_of_sight(camera, to_target_m.clamp_length(MIN_DISTANCE_M, MAX_DISTANCE_M));
        }
    }

    fn set_line_of_sight(&self, camera: &mut Camera, to_target_m: DVec3) {
        match self.mode {
            CameraMode::Orbit | CameraMode::Chase => camera.position_m = camera.target_m - to_target_m,
            CameraMode::Fly => camera.target_m = camera.position_m + to_target_m,
        }
    }

    fn travel(&self, keyboard: &Keyboard, camera: &mut Camera, elapsed_s: f64) {
        let axis = |positive, negative| f64::from(keyboard.is_down(positive)) - f64::from(keyboard.is_down(negative));
        let axes = camera.axes();
        let right = axes.x_axis;
        let ahead = match self.mode {
            CameraMode::Fly => axes.z_axis,
            CameraMode::Orbit => DVec3::Y.cross(right),
            CameraMode::Chase => return,
        };
        let direction = ahead * axis(Key::W, Key::S) + right * axis(Key::D, Key::A) + DVec3::Y * axis(Key::E, Key::Q);
        let boost = if keyboard.input.modifiers.shift { FAST_TRAVEL_FACTOR } else { 1.0 };
        let speed_m_s = TRAVEL_PER_S * camera.position_m.distance(camera.target_m) * boost;

        let mut step_m = direction * speed_m_s * elapsed_s;
        // A scene may put the camera deeper than the limit, and then it stays there until it is moved up.
        let height_m = camera.position_m.y;
        step_m.y = (height_m + step_m.y).clamp(height_m.min(MIN_HEIGHT_M), MAX_HEIGHT_M) - height_m;
        camera.position_m += step_m;
        camera.target_m += step_m;
    }
}

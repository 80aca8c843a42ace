//! The mouse and keyboard: the orbit and fly cameras, and the clock.

use deepswell::Camera;
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use egui::Key;

use super::stage::Stage;

pub const HELP: &str = "Drag to look, scroll to zoom, WASD and QE to move, Shift to hurry. \
                        C changes camera, P pauses, H hides this panel, Esc quits.";

#[derive(Clone, Copy, PartialEq)]
pub enum CameraMode {
    /// Turns about its target, and keeps up with the followed body.
    Orbit,
    /// Turns about itself.
    Fly,
}

pub struct Controls {
    pub mode: CameraMode,
    pub is_paused: bool,
    pub time_scale: f64,
    pub shows_panel: bool,
    pub wants_a_new_surface: bool,
    pub wants_to_quit: bool,
    /// Whether the drag in progress began on the sea.
    is_dragging: bool,
    /// Whether a text box or a menu was open last frame. Esc then closes that, and not the window.
    was_editing: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            mode: CameraMode::Orbit,
            is_paused: false,
            time_scale: 1.0,
            shows_panel: true,
            wants_a_new_surface: false,
            wants_to_quit: false,
            is_dragging: false,
            was_editing: false,
        }
    }
}

impl Controls {
    pub fn speed_of_time(&self) -> f64 {
        if self.is_paused { 0.0 } else { self.time_scale }
    }

    pub fn steer(&mut self, context: &egui::Context, stage: &mut Stage, seconds: f64) -> anyhow::Result<()> {
        let over_the_panel = context.is_pointer_over_egui();
        let is_editing = context.egui_wants_keyboard_input() || context.any_popup_open();
        let typing = std::mem::replace(&mut self.was_editing, is_editing) || is_editing;
        let using_the_panel = context.egui_is_using_pointer();
        context.input(|input| {
            let camera = &mut stage.scene.camera;
            self.is_dragging = input.pointer.any_down() && !using_the_panel && (self.is_dragging || !over_the_panel);
            if self.is_dragging && !input.pointer.any_pressed() {
                self.turn(camera, DVec2::new(input.pointer.delta().x.into(), input.pointer.delta().y.into()));
            }
            if !over_the_panel {
                self.zoom(camera, (-0.003 * f64::from(input.smooth_scroll_delta.y)).exp());
            }
            if !typing && !input.modifiers.command {
                self.travel(camera, input, seconds);
                self.press_keys(input);
                let ship = stage.steered().and_then(|id| stage.world.ship_mut(id));
                return ship.map_or(Ok(()), |ship| super::helm::press_keys(ship, input, seconds));
            }
            Ok(())
        })?;
        let is_orbiting = self.mode == CameraMode::Orbit;
        if let Some(followed_m) = stage.followed_m().filter(|_| is_orbiting && !stage.is_following) {
            stage.scene.camera.target_m = followed_m;
        }
        stage.is_following = is_orbiting;
        Ok(())
    }

    fn press_keys(&mut self, input: &egui::InputState) {
        self.is_paused ^= input.key_pressed(Key::P);
        self.shows_panel ^= input.key_pressed(Key::H);
        self.wants_a_new_surface |= input.key_pressed(Key::F5);
        self.wants_to_quit |= input.key_pressed(Key::Escape);
        if input.key_pressed(Key::C) {
            self.mode = if self.mode == CameraMode::Orbit { CameraMode::Fly } else { CameraMode::Orbit };
        }
    }

    fn turn(&self, camera: &mut Camera, pixels: DVec2) {
        const RAD_PER_PIXEL: f64 = 0.005;
        let forward = camera.axes().z_axis;
        let bearing_rad = forward.xz().to_angle() + pixels.x * RAD_PER_PIXEL;
        let (up, level) = (forward.y.clamp(-1.0, 1.0).asin() - pixels.y * RAD_PER_PIXEL).clamp(-1.55, 1.55).sin_cos();
        let forward = (DVec2::from_angle(bearing_rad) * level).extend(up).xzy();
        self.aim(camera, forward * camera.position_m.distance(camera.target_m));
    }

    /// An orbiting camera goes nearer or farther; a flying one changes its speed.
    fn zoom(&self, camera: &mut Camera, factor: f64) {
        if factor != 1.0 {
            self.aim(camera, ((camera.target_m - camera.position_m) * factor).clamp_length(1.0, 5000.0));
        }
    }

    fn aim(&self, camera: &mut Camera, to_target_m: DVec3) {
        match self.mode {
            CameraMode::Orbit => camera.position_m = camera.target_m - to_target_m,
            CameraMode::Fly => camera.target_m = camera.position_m + to_target_m,
        }
    }

    fn travel(&self, camera: &mut Camera, input: &egui::InputState, seconds: f64) {
        let axis = |ahead, back| f64::from(i8::from(input.key_down(ahead)) - i8::from(input.key_down(back)));
        let axes = camera.axes();
        let ahead = if self.mode == CameraMode::Fly { axes.z_axis } else { DVec3::Y.cross(axes.x_axis) };
        let direction =
            ahead * axis(Key::W, Key::S) + axes.x_axis * axis(Key::D, Key::A) + DVec3::Y * axis(Key::E, Key::Q);
        let speed_m_s =
            0.4 * camera.position_m.distance(camera.target_m) * if input.modifiers.shift { 5.0 } else { 1.0 };
        let mut step_m = direction * speed_m_s * seconds;
        step_m.y =
            (camera.position_m.y + step_m.y).clamp(camera.position_m.y.min(-200.0), 20_000.0) - camera.position_m.y;
        camera.position_m += step_m;
        camera.target_m += step_m;
    }
}

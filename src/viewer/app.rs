//! One frame of the viewer: step the physics, handle input, lay out the panel, and record the picture.

use std::collections::HashSet;

use web_time::Instant;

use super::camera::{CameraController, CameraMode};
use super::debug::DebugViews;
use super::keyboard::Keyboard;
use super::live_scene::LiveScene;
use super::panel::Panel;
use super::steering::Steering;
use super::{Frame, Viewer, instruments};
use crate::Result;
use crate::window::{AfterFrame, App, FrameContext, FramePass, Overlay, WindowSurface};

/// The closure that was given to [`Viewer::run_with`].
pub type UserUpdate = Box<dyn FnMut(&mut Frame) -> Result<()>>;

pub struct ViewerApp {
    live: LiveScene,
    camera: CameraController,
    steering: Steering,
    panel: Panel,
    debug_views: DebugViews,
    user_update: UserUpdate,
    /// The keys that the user's closure has asked about, which the viewer's own controls leave alone.
    claimed_keys: HashSet<egui::Key>,
    /// What the user's closure has put in the title.
    user_status: String,
    /// Whether a text box or a menu was open in the last frame. Esc then closes that, and not the window.
    was_editing: bool,
}

impl ViewerApp {
    pub fn new(
        viewer: Viewer,
        user_update: UserUpdate,
        surface: &WindowSurface,
        overlay: &mut Overlay,
    ) -> Result<Self> {
        let Viewer { scene, start_time_s, display, shows_panel, chases, save_path, can_save, snapshot_path, resumes } =
            viewer;
        let notice = surface.quality_notice(&display);
        if let Some(notice) = &notice {
            (display.log)(notice);
        }
        let mut live =
            LiveScene::new(&surface.gpu, scene, start_time_s, &surface.render_options(&display), display.log)?;
        if let Some(snapshot) = &resumes {
            live.resume(snapshot)?;
        }
        let mut panel = Panel::new(&live, &save_path, notice);
        panel.is_open = shows_panel;
        panel.can_save = can_save;
        panel.snapshot_path = snapshot_path;
        Ok(Self {
            live,
            camera: CameraController::new(if chases { CameraMode::Chase } else { CameraMode::Orbit }),
            steering: Steering::default(),
            panel,
            debug_views: DebugViews::new(&surface.gpu, overlay),
            user_update,
            claimed_keys: HashSet::new(),
            user_status: String::new(),
            was_editing: false,
        })
    }

    /// Gives the keyboard and the mouse to the user's closure first, and then to the viewer's own controls.
    fn handle_input(&mut self, context: &egui::Context, elapsed_s: f64) -> Result<AfterFrame> {
        let is_editing = context.egui_wants_keyboard_input() || context.any_popup_open();
        let is_typing = is_editing || self.was_editing;
        self.was_editing = is_editing;

        self.camera.handle_pointer(context, &mut self.live.scene.camera);
        let after_frame = context.input(|input| {
            // Keys that are typed into the panel, or that are part of a shortcut, control nothing else.
            let input = (!is_typing && !input.modifiers.command).then_some(input);
            (self.user_update)(&mut Frame {
                live: &mut self.live,
                input,
                claimed_keys: &mut self.claimed_keys,
                status: &mut self.user_status,
                elapsed_s,
            })?;
            input.map_or(Ok(AfterFrame::Continue), |input| self.handle_keys(input, elapsed_s))
        })?;
        self.camera.update_following(&mut self.live, elapsed_s);
        Ok(after_frame)
    }

    fn handle_keys(&mut self, input: &egui::InputState, elapsed_s: f64) -> Result<AfterFrame> {
        let keyboard = Keyboard { input, claimed_keys: &self.claimed_keys };
        self.camera.handle_keys(&keyboard, &mut self.live.scene.camera, elapsed_s);
        self.live.clock.is_paused ^= keyboard.was_pressed(egui::Key::P);
        self.panel.is_open ^= keyboard.was_pressed(egui::Key::H);
        if keyboard.was_pressed(egui::Key::F6) {
            self.panel.save_world(&self.live);
        } else if keyboard.was_pressed(egui::Key::F7) {
            self.panel.resume_world(&mut self.live);
        }
        if let Some(id) = self.live.steered_ship()
            && let Some(state) = self.live.state(id)
            && let Some(ship) = self.live.world.ship_mut(id)
        {
            self.steering.centres_helm = self.camera.mode == CameraMode::Chase;
            self.steering.handle_keys(ship, &state, &keyboard, elapsed_s)?;
        }
        Ok(if keyboard.was_pressed(egui::Key::Escape) {
            AfterFrame::Quit
        } else if keyboard.was_pressed(egui::Key::F5) {
            AfterFrame::RecreateSurface
        } else {
            AfterFrame::Continue
        })
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> Result<()> {
        let timer = &mut self.debug_views.pass_timer;
        timer.begin_frame(encoder);
        for pass in FramePass::all() {
            self.live.record(pass, encoder, target)?;
            timer.end_pass(pass, encoder);
        }
        timer.end_frame(encoder);
        Ok(())
    }
}

impl App for ViewerApp {
    fn frame(&mut self, frame: FrameContext) -> Result<AfterFrame> {
        let FrameContext { surface, overlay, encoder, target, elapsed_s } = frame;
        let physics_start = Instant::now();
        self.live.advance_to(self.live.time_s + elapsed_s * self.live.clock.rate())?;
        self.live.world.bake_in_background();
        self.debug_views.physics_time = physics_start.elapsed();

        let mut after_frame = Ok(AfterFrame::Continue);
        overlay.lay_out(&surface.window, |context| {
            after_frame = self.handle_input(context, elapsed_s);
            self.panel.show(context, &surface.gpu, &mut self.live, &mut self.camera, &mut self.debug_views);
            if self.camera.mode == CameraMode::Chase
                && let Some(id) = self.live.steered_ship()
                && let Some((ship, state)) = self.live.world.ship(id).zip(self.live.state(id))
            {
                instruments::show(context, ship, &state, self.live.world.water());
            }
            self.debug_views.show(context, &self.live, self.panel.statistics());
        });
        let after_frame = after_frame?;

        self.record(encoder, target)?;
        self.debug_views.record(&surface.gpu, encoder, &self.live);
        Ok(after_frame)
    }

    fn status(&self) -> String {
        let separator = if self.user_status.is_empty() { "" } else { ", " };
        format!("{:.1} s{separator}{}", self.live.time_s, self.user_status)
    }
}

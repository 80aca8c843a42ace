//! A window onto a world that the program steps itself. It has no scene, no panel and no keys of its own but Esc.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, RichText};
use glam::{DVec3, Vec3Swizzles};

use super::{DisplaySettings, Key, chase, instruments};
use crate::import::ShipFile;
use crate::window::{
    self, AfterFrame, App, BodyMeshes, FrameContext, FramePass, SceneRenderer, WindowSurface, emit_splashes, project,
};
use crate::{BodyId, BodyState, Camera, Result, Scene, Sky, World};

const TEXT_SIZE: f32 = 16.0;
const TEXT_MARGIN: f32 = 12.0;

/// A window that draws any [`World`], such as a network client's or one that was restored from a snapshot.
///
/// Its bodies and ground are drawn as they come and go. Characters are not drawn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldWindow {
    /// The window's size and quality.
    pub display: DisplaySettings,
    /// The sun and the clouds.
    pub sky: Sky,
    /// A ship that has the hull of one of these is drawn with that file's model. Any other is drawn as its deck.
    pub ships: Vec<Arc<ShipFile>>,
}

impl WorldWindow {
    /// Opens the window, and calls `update` once in every frame until it is closed. That should step the world, and
    /// then [draw](WorldFrame::draw) it.
    ///
    /// # Errors
    /// As [`Viewer::run_with`](super::Viewer::run_with).
    ///
    /// # Panics
    /// If it is called on any thread but the main one.
    pub fn run(&self, update: impl FnMut(&mut WorldFrame) -> Result<()>) -> Result<()> {
        window::run(&self.display, "run it with no window", |surface, _| {
            if let Some(notice) = surface.quality_notice(&self.display) {
                (self.display.log)(&notice);
            }
            Ok(WorldApp { picture: Picture::new(self, surface)?, window: self, update })
        })
    }
}

struct WorldApp<'a, F> {
    window: &'a WorldWindow,
    picture: Picture,
    update: F,
}

/// What is kept of the picture from frame to frame.
struct Picture {
    /// It holds the camera, the sky and the settings of the sea that is being drawn.
    scene: Scene,
    graphics: SceneRenderer,
    meshes: BodyMeshes,
    ground_ids: Vec<BodyId>,
    time_s: f64,
    /// The world's time when spray was last thrown, so that each tick throws it once.
    splashed_at_s: f64,
    chased: Option<(BodyId, f64)>,
}

impl Picture {
    fn new(window: &WorldWindow, surface: &WindowSurface) -> Result<Self> {
        let scene = Scene { sky: window.sky, ..Scene::default() };
        let site = scene.site()?;
        let mut graphics = SceneRenderer::new(&surface.gpu, &scene, &site, &surface.render_options(&window.display))?;
        let meshes = BodyMeshes::new(&mut graphics.renderer, &scene, &[], &[], &[])?;
        Ok(Self { scene, graphics, meshes, ground_ids: Vec::new(), time_s: 0.0, splashed_at_s: f64::NAN, chased: None })
    }
}

impl<F: FnMut(&mut WorldFrame) -> Result<()>> App for WorldApp<'_, F> {
    fn frame(&mut self, frame: FrameContext) -> Result<AfterFrame> {
        let FrameContext { surface, overlay, encoder, target, elapsed_s } = frame;
        let mut after_frame = Ok(AfterFrame::Continue);
        overlay.lay_out(&surface.window, |context| {
            let should_quit = context.input(|input| input.key_pressed(egui::Key::Escape));
            let mut frame =
                WorldFrame { window: self.window, picture: &mut self.picture, context, elapsed_s, should_quit };
            after_frame = (self.update)(&mut frame)
                .map(|()| if frame.should_quit { AfterFrame::Quit } else { AfterFrame::Continue });
        });
        let Picture { graphics, scene, time_s, .. } = &mut self.picture;
        FramePass::all().try_for_each(|pass| graphics.record(pass, scene, *time_s, encoder, target))?;
        after_frame
    }

    fn status(&self) -> String {
        format!("{:.1} s", self.picture.time_s)
    }
}

/// One frame of a [`WorldWindow`]: the keys, and what to draw.
pub struct WorldFrame<'a> {
    window: &'a WorldWindow,
    picture: &'a mut Picture,
    context: &'a egui::Context,
    elapsed_s: f64,
    should_quit: bool,
}

impl WorldFrame<'_> {
    /// The real time (s) since the last frame, up to a quarter of a second.
    pub fn elapsed_s(&self) -> f64 {
        self.elapsed_s
    }

    /// Whether a key is down, or was tapped since the last frame.
    pub fn is_held(&self, key: Key) -> bool {
        self.context.input(|input| key.is_held(input))
    }

    /// Whether a key has gone down since the last frame.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.context.input(|input| key.was_pressed(input))
    }

    /// Reads two keys as an axis: −1 while `negative` is held, 1 while `positive` is, and 0 for neither or both.
    pub fn axis(&self, negative: Key, positive: Key) -> f64 {
        f64::from(self.is_held(positive)) - f64::from(self.is_held(negative))
    }

    /// Draws a world's sea at a time, and each body in the state that `state_of` gives it.
    ///
    /// # Errors
    /// If a ship's model cannot be read, or the ground is too large to draw.
    pub fn draw(&mut self, world: &World, time_s: f64, state_of: impl Fn(BodyId) -> Option<BodyState>) -> Result<()> {
        let Picture { scene, graphics, meshes, ground_ids, .. } = &mut *self.picture;
        if scene.sea != *world.sea().settings() {
            scene.sea = world.sea().settings().clone();
            graphics.ocean.set_sea(world.sea());
        }
        if !world.ground_ids().eq(ground_ids.iter().copied()) {
            *ground_ids = world.ground_ids().collect();
            graphics.renderer.set_land(&world.ground_as_land()?)?;
        }
        graphics.ocean.set_wakes(world.water(), scene.camera.position_m.xz());
        meshes.follow(&mut graphics.renderer, world, &self.window.ships)?;
        graphics.report_warnings(self.window.display.log);
        meshes.collect_instances_at(world, &state_of, &mut graphics.instances);
        if std::mem::replace(&mut self.picture.splashed_at_s, world.time_s()) != world.time_s() {
            emit_splashes(world, &mut self.picture.graphics.renderer);
        }
        self.picture.time_s = time_s;
        Ok(())
    }

    /// Puts the camera behind a ship that is drawn in this state, and shows its instruments.
    pub fn chase(&mut self, world: &World, id: BodyId, state: BodyState) {
        let Some(ship) = world.ship(id) else { return };
        let last_bearing_rad = self.picture.chased.filter(|&(last, _)| last == id).map(|(_, bearing_rad)| bearing_rad);
        let camera = &mut self.picture.scene.camera;
        self.picture.chased =
            Some((id, chase::follow(camera, ship, &state, world.water(), last_bearing_rad, self.elapsed_s)));
        instruments::show(self.context, ship, &state, world.water());
    }

    /// The camera that this frame will be drawn through.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.picture.scene.camera
    }

    /// Writes text at the top left, in a font whose columns line up.
    pub fn text(&mut self, text: &str) {
        egui::Area::new(egui::Id::unique("text")).anchor(Align2::LEFT_TOP, [TEXT_MARGIN; 2]).show(self.context, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.add(egui::Label::new(RichText::new(text).monospace().size(TEXT_SIZE).strong()).extend());
            });
        });
    }

    /// Writes text over a point of the world, as the camera now sees it.
    pub fn label(&mut self, position_m: DVec3, text: &str) {
        let Some(point) = project(&self.picture.scene.camera, self.context.content_rect(), position_m) else { return };
        let painter = self.context.layer_painter(egui::LayerId::background());
        for (offset, colour) in [(egui::Vec2::splat(1.0), Color32::BLACK), (egui::Vec2::ZERO, Color32::WHITE)] {
            painter.text(point.position + offset, Align2::CENTER_BOTTOM, text, FontId::proportional(TEXT_SIZE), colour);
        }
    }

    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.should_quit = true;
    }
}

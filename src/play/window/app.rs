//! One frame of the game's window: read the input, run the ticks that are due, pose everything, and draw.
//!
//! The session is behind a lock, because a second thread (`keep_alive`) keeps an online one connected while this thread
//! is busy. The *scene* is what the scene file says, and the *site* is the sea and the land that were built from it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use winit::event::WindowEvent;

use super::GameWindow;
use super::actors::ActorRenderer;
use super::camera::ThirdPersonCamera;
use super::hot_reload::CombatFileWatcher;
use super::hud::{self, Hud, HudView};
use super::input::{Action, KeyBindings, PlayerInput};
use super::keep_alive::SharedSession;
use super::menu::Menu;
use super::save_keys::SaveKeys;
use crate::combat::Input;
use crate::game::{Game, PlayerId};
use crate::play::Session;
use crate::play::session::Source;
use crate::window::{
    AfterFrame, App, BodyMeshes, FrameContext, FramePass, SceneRenderer, WindowSurface, emit_splashes,
};
use crate::{Result, Scene, StationKind};

pub struct GameApp<'a> {
    session: SharedSession<'a>,
    /// The player at the keys. In a replay it is whoever is being watched.
    player: PlayerId,
    /// The game's scene, with this window's own camera and panorama.
    scene: Scene,
    /// How many of the game's changes of weather the picture has been given.
    weather_changes: u32,
    /// The time that is drawn, which lies within the world's latest tick.
    time_s: f64,
    graphics: SceneRenderer,
    body_meshes: BodyMeshes,
    actors: ActorRenderer,
    camera: ThirdPersonCamera,
    input: PlayerInput,
    menu: Menu,
    hud: Hud,
    watcher: Option<CombatFileWatcher>,
    save_keys: SaveKeys,
}

impl<'a> GameApp<'a> {
    pub fn new(
        window: &GameWindow,
        session: SharedSession<'a>,
        player: PlayerId,
        bindings: KeyBindings,
        surface: &WindowSurface,
    ) -> Result<Self> {
        let log = window.display.log;
        if let Some(notice) = surface.quality_notice(&window.display) {
            log(&notice);
        }
        let (mut scene, site, weather_changes) = {
            let locked = session.lock();
            let game = locked.game();
            (game.scene().clone(), game.site().clone(), game.weather_changes())
        };
        scene.panorama = window.panorama.clone().or(scene.panorama);
        // Compiling the shaders takes seconds. The session is unlocked meanwhile, so that it can be kept alive.
        let mut graphics = SceneRenderer::new(&surface.gpu, &scene, &site, &surface.render_options(&window.display))?;

        let locked = session.lock();
        let game = locked.game();
        let ships: Vec<_> = game.vessels().iter().map(|vessel| (vessel.id, vessel.file.clone())).collect();
        let body_meshes = BodyMeshes::new(&mut graphics.renderer, &scene, &ships, game.flotsam(), game.moorings())?;
        graphics.report_warnings(log);
        let actors = ActorRenderer::new(&mut graphics.renderer);
        Ok(Self {
            session,
            player,
            scene,
            weather_changes,
            time_s: game.world().time_s(),
            graphics,
            body_meshes,
            actors,
            camera: ThirdPersonCamera::behind(&game.players()[player.index()].character),
            input: PlayerInput::new(bindings, log),
            menu: Menu::default(),
            hud: Hud::default(),
            save_keys: SaveKeys::new(window.save_path.clone()),
            watcher: window.combat_folder.clone().map(|folder| CombatFileWatcher::new(folder, log)),
        })
    }

    /// Handles the commands that only one kind of session has. A standalone game can reload its combat files and put
    /// the player back aboard, and a replay can switch to watching someone else.
    fn handle_session_commands(&mut self, session: &mut Session) -> Result<()> {
        match &mut session.source {
            Source::Standalone(game) => {
                if let Some(data) = self.watcher.as_mut().and_then(CombatFileWatcher::poll) {
                    game.set_data(data)?;
                }
                if self.save_keys.save_or_restore(game) {
                    self.player = super::own_player(game)?;
                    self.time_s = game.world().time_s();
                    self.hud = Hud::default();
                }
                if self.input.actions.was_pressed(Action::Respawn) {
                    game.rescue(self.player)?;
                }
            }
            Source::Replay(playback) => {
                if self.input.actions.take_press(Action::Jump) {
                    self.player = next_player(playback.replay.game(), self.player);
                }
            }
            Source::Online(_) => {}
        }
        Ok(())
    }

    fn run_due_ticks(&mut self, session: &mut Session) -> Result<()> {
        while session.is_tick_due(self.time_s) {
            // Taking a tick's input clears the presses, so each press toggles this only once.
            self.hud.shows_debug ^= self.input.actions.was_pressed(Action::Debug);
            let input = self.take_tick_input(session.game());
            session.tick(Some(self.player), if self.menu.is_open { Input::default() } else { input })?;

            let game = session.game();
            self.hud.on_tick(game, self.player);
            emit_splashes(game.world(), &mut self.graphics.renderer);
            self.actors.on_tick(game, &mut self.graphics.renderer);
        }
        Ok(())
    }

    /// A player who is fighting faces the way that the camera looks, and aims at the crosshair.
    fn take_tick_input(&mut self, game: &Game) -> Input {
        let player = &game.players()[self.player.index()];
        let bearing_rad = self.camera.bearing_rad();
        let buttons = self.input.actions.combat_buttons(game.arena().data());
        let command = self.input.actions.take_command(bearing_rad, player.character.motion);
        // Only combat abilities, such as a swing or a flinch, play an animation clip.
        let is_in_an_ability = player.seen.clip.is_some();
        let is_fighting = buttons != 0 || is_in_an_ability;
        if is_fighting {
            let aim_m = self.camera.aim_m(game, self.player, self.scene.camera.position_m);
            Input::from(command.facing(bearing_rad)).holding(buttons).aiming(aim_m)
        } else {
            let no_aim_m = DVec3::ZERO;
            Input::from(command).holding(buttons).aiming(no_aim_m)
        }
    }

    fn follow_weather(&mut self, game: &Game) {
        game.world().bake_in_background();
        if self.weather_changes != game.weather_changes() {
            self.weather_changes = game.weather_changes();
            self.graphics.ocean.set_sea(&game.site().sea);
            // `sky` is the first sky, and `skies` are those that the weather turns to later.
            self.scene.sky = game.scene().sky;
            self.scene.skies = game.scene().skies.clone();
        }
    }

    /// The ships, the figures and the camera are all posed for one time, so that none can jitter against another.
    fn pose_everything(&mut self, game: &Game, elapsed_s: f64) {
        let cannon = game.arena().data().cannon();
        for vessel in game.vessels() {
            // A station is a fixed place of work, and its post is its present state, such as where a gun points.
            let stations = vessel.deck.stations().iter().zip(&vessel.posts);
            let guns = stations.filter(|(station, _)| station.kind == StationKind::Cannon);
            let barrel_rotations = guns.map(|(station, post)| cannon.training(station, post.setting));
            self.body_meshes.aim_guns(vessel.id, barrel_rotations);
        }
        let instances = &mut self.graphics.instances;
        self.body_meshes.collect_instances(game.world(), self.time_s, instances);
        self.scene.camera = self.camera.follow(game, self.player, self.time_s, elapsed_s, self.input.zoom_m);
        self.actors.collect_instances(game, self.time_s, elapsed_s, self.scene.camera.position_m, instances);
    }

    fn show_interface(&mut self, context: &egui::Context, session: &Session) {
        let view = HudView { session, player: self.player, time_s: self.time_s, camera: &self.scene.camera };
        self.hud.show(context, &view, &self.input);
        let error = if session.has_ended() {
            session.replay_warnings().and_then(<[String]>::last)
        } else {
            self.watcher.as_ref().and_then(|watcher| watcher.error.as_ref())
        };
        if let Some(error) = error {
            hud::show_error(context, error);
        }
        self.save_keys.show(context);
        self.menu.show(context, &mut self.input);
    }
}

impl App for GameApp<'_> {
    fn frame(&mut self, frame: FrameContext) -> Result<AfterFrame> {
        let FrameContext { surface, overlay, encoder, target, elapsed_s } = frame;
        self.input.begin_frame(&surface.window, self.menu.is_open);
        self.menu.is_open ^= self.input.actions.take_menu_press();

        let mut session = self.session.lock();
        if session.observer.should_stop() {
            return Ok(AfterFrame::Quit);
        }
        // The menu pauses the game, unless it is a server's.
        let elapsed_s = if self.menu.is_open && session.client().is_none() { 0.0 } else { elapsed_s };
        self.handle_session_commands(&mut session)?;
        self.time_s = session.advance(self.time_s, elapsed_s)?;
        self.camera.turn(self.input.take_look_rad(elapsed_s));
        self.run_due_ticks(&mut session)?;
        self.follow_weather(session.game());
        self.pose_everything(session.game(), elapsed_s);
        self.graphics.ocean.set_wakes(session.game().world().water(), self.scene.camera.position_m.xz());
        overlay.lay_out(&surface.window, |context| self.show_interface(context, &session));
        drop(session);

        for pass in FramePass::all() {
            self.graphics.record(pass, &self.scene, self.time_s, encoder, target)?;
        }
        Ok(if self.menu.wants_to_quit { AfterFrame::Quit } else { AfterFrame::Continue })
    }

    fn status(&self) -> String {
        let session = self.session.lock();
        let game = session.game();
        format!(
            "{:.1} s, {}",
            self.time_s,
            hud::describe_activity(game, &game.players()[self.player.index()].character)
        )
    }

    fn on_window_event(&mut self, event: &WindowEvent) {
        self.input.on_window_event(event);
    }

    fn on_mouse_motion(&mut self, raw_motion: DVec2) {
        self.input.on_mouse_motion(raw_motion);
    }
}

/// The first player after `current` who has not left, going round the list.
fn next_player(game: &Game, current: PlayerId) -> PlayerId {
    let players = game.players();
    let mut following = players.iter().cycle().skip(current.index() + 1).take(players.len());
    following.find(|player| !player.has_left).map_or(current, |player| player.id)
}

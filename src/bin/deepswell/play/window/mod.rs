//! The game's window, and one frame of it.

mod cast;
mod figure;
mod fittings;
#[cfg(feature = "gamepad")]
mod gamepad;
mod hud;
mod input;
mod keys;
mod menu;
mod reload;
mod shapes;
mod shot;
mod tender;

use std::path::PathBuf;

use anyhow::{Context, Result};
use deepswell::combat::{self, Target};
use deepswell::game::{Game, PlayerId};
use deepswell::glam::DVec3;
use deepswell::{Character, Ray, Scene, SpringArm, StationKind, Surroundings};
use winit::event::WindowEvent;

use super::session::Session;
use crate::display::DisplayFlags;
use crate::display::app::{self, Frame, Show, Then};
use crate::display::fleet::{self, Fleet};
use crate::display::picture::{Pass, Picture};
use crate::flags::Flags;
use cast::Cast;
use hud::Hud;
use input::Input;
use keys::{Action, Keys};
use menu::Menu;
use reload::Watch;
use tender::{Tended, tend};

#[derive(clap::Args)]
pub struct WindowFlags {
    /// The file that keys are read from and saved to [default: keys.toml in your configuration folder]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    display: DisplayFlags,
}

pub fn open(mut session: Session, (window, data): (&WindowFlags, Option<PathBuf>), flags: &Flags) -> Result<()> {
    let (keys, mut scene) = (Keys::load(window.keys.clone())?, session.game().scene().clone());
    let me = match &mut session {
        Session::Standalone(game, _) => game.join("You")?,
        Session::Online(online) => online.me,
        Session::Replay(playback) => {
            while playback.replay.game().players().iter().all(|player| player.has_left) && !playback.has_ended {
                playback.step()?;
            }
            let present = playback.replay.game().players().iter().filter(|player| !player.has_left);
            present.min_by_key(|it| it.is_bot).context("there is nobody in that replay; record another")?.id
        }
    };
    scene.panorama = window.display.panorama.clone().or(scene.panorama);
    let (site, weather) = (session.game().site().clone(), session.game().weather_changes());
    tend(session, |session| {
        app::run(window.display.resolution(), flags, "use `deepswell play --headless`", |screen, _| {
            let mut picture = Picture::new(&screen.gpu, &scene, &site, &screen.look(&window.display, flags).0)?;
            let held = session.hold();
            let game = held.game();
            let ships = game.vessels().iter().map(|it| (it.id, &it.file));
            let fleet = Fleet::new(&mut picture.renderer, &scene, ships, game.flotsam(), game.moorings())?;
            let cast = Cast::new(&mut picture.renderer);
            let mut arm = SpringArm::default();
            arm.offset_m = 0.55;
            arm.bearing_rad = game.players()[me.index()].character.to_world(deepswell::glam::DVec2::X).to_angle();
            Ok(Play {
                weather,
                session,
                me,
                scene,
                time_s: 0.0,
                picture,
                fleet,
                cast,
                arm,
                input: Input::new(keys),
                menu: Menu::default(),
                hud: Hud::default(),
                watch: data.map(Watch::new),
            })
        })
    })
}

struct Play<'a> {
    session: Tended<'a>,
    /// How many changes of weather the picture has had.
    weather: u32,
    /// In a replay, whoever is being watched.
    me: PlayerId,
    scene: Scene,
    /// The time that is drawn: within the world's latest tick.
    time_s: f64,
    picture: Picture,
    fleet: Fleet,
    cast: Cast,
    arm: SpringArm,
    input: Input,
    menu: Menu,
    hud: Hud,
    watch: Option<Watch>,
}

impl Play<'_> {
    fn character<'a>(&self, game: &'a Game) -> &'a Character {
        &game.players()[self.me.index()].character
    }

    /// From the eye to whatever is under the crosshair.
    fn aim(&self, game: &Game) -> DVec3 {
        let (body, way) = (game.arena().data().physique(), self.arm.direction());
        let eye_m = body.eye_of(self.character(game));
        // What lies between the camera and the player is not being aimed at.
        let start_m = self.scene.camera.position_m + way * (eye_m - self.scene.camera.position_m).dot(way);
        let others = game.players().iter().filter(|it| it.id != self.me && it.is_up());
        let (ray, targets) = (
            Ray::between(start_m, start_m + way * 80.0),
            Vec::from_iter(others.map(|it| Target::new(it.id.into(), it.character))),
        );
        let hits_m = [
            game.world().surroundings().cast_at_solids(ray).map(|it| it.distance_m),
            body.cast(ray, 0.0, &targets).map(|it| it.1 + 0.1),
        ];
        start_m + way * hits_m.into_iter().flatten().fold(ray.length_m, f64::min).max(1.0) - eye_m
    }

    /// A fighter faces the way that the camera looks.
    fn take_input(&mut self, game: &Game) -> combat::Input {
        self.hud.is_debugging ^= self.input.was_pressed(Action::Debug);
        let buttons = self.input.buttons(game.arena().data());
        let command = self.input.command(self.arm.bearing_rad, self.character(game).motion);
        let is_fighting = buttons != 0 || game.players()[self.me.index()].seen.clip.is_some();
        let input = combat::Input::from(if is_fighting { command.facing(self.arm.bearing_rad) } else { command });
        input.holding(buttons).aiming(if is_fighting { self.aim(game) } else { DVec3::ZERO })
    }

    fn advance(&mut self, session: &mut Session, seconds: f64) -> Result<()> {
        match session {
            Session::Standalone(game, _) => {
                self.watch.as_mut().and_then(Watch::poll).map(|data| game.set_data(data)).transpose()?;
                self.input.was_pressed(Action::Respawn).then(|| game.rescue(self.me)).transpose()?;
            }
            Session::Replay(playback) if self.input.take_press(Action::Jump) => {
                let players = playback.replay.game().players();
                let mut others = players.iter().cycle().skip(self.me.index() + 1).take(players.len());
                self.me = others.find(|it| !it.has_left).map_or(self.me, |it| it.id);
            }
            _ => {}
        }
        self.time_s = session.advance(self.time_s, seconds)?;
        self.input.look(&mut self.arm, seconds);
        while session.is_due(self.time_s) {
            let input = self.take_input(session.game());
            session.tick(Some(self.me), if self.menu.is_open { combat::Input::default() } else { input })?;
            let game = session.game();
            self.hud.note_tick(game, self.me);
            fleet::splash(game.world(), &mut self.picture.renderer);
            self.cast.note_tick(game, &mut self.picture.renderer);
        }
        let game = session.game();
        if std::mem::replace(&mut self.weather, game.weather_changes()) != self.weather {
            self.picture.ocean.set_sea(&game.site().sea);
            (self.scene.sky, self.scene.skies) = (game.scene().sky, game.scene().skies.clone());
        }
        Ok(())
    }

    /// Figure, deck and camera all come from one time, so none can jitter against another.
    fn stage(&mut self, game: &Game, seconds: f64) {
        let world = game.world();
        for vessel in game.vessels() {
            let guns = vessel.deck.stations().iter().zip(&vessel.posts).filter(|it| it.0.kind == StationKind::Cannon);
            self.fleet
                .train_guns(vessel.id, guns.map(|(it, post)| game.arena().data().cannon().training(it, post.setting)));
        }
        self.fleet.gather(world, self.time_s, &mut self.picture.instances);
        let me = world
            .character_at(game.players()[self.me.index()].character_id, self.time_s)
            .unwrap_or(*self.character(game));
        // From the wheel, the whole ship is in view.
        let is_steering = hud::station(game, &me).is_some_and(|it| it.kind == StationKind::Helm);
        let (length_m, height_m) = if is_steering { (2.2 * self.input.zoom_m, 3.2) } else { (self.input.zoom_m, 1.75) };
        let ease = 1.0 - (-4.0 * seconds).exp();
        self.arm.length_m += (length_m - self.arm.length_m) * ease;
        self.arm.height_m += (height_m - self.arm.height_m) * ease;
        self.scene.camera = self.arm.follow(&me, &world.surroundings_at(self.time_s), seconds);
        self.scene.camera.field_of_view_rad = 58_f64.to_radians();
        self.cast.gather(game, (self.time_s, seconds), self.scene.camera.position_m, &mut self.picture.instances);
    }
}

impl Show for Play<'_> {
    fn frame(&mut self, Frame { screen, overlay, encoder, target, seconds }: Frame) -> Result<Then> {
        self.menu.is_open ^= self.input.begin_frame(&screen.window, self.menu.is_open);
        let mut session = self.session.hold();
        if crate::interrupt::is_raised() {
            return Ok(Then::Quit);
        }
        let seconds = if self.menu.is_open && !matches!(*session, Session::Online(_)) { 0.0 } else { seconds };
        self.advance(&mut session, seconds)?;
        self.stage(session.game(), seconds);
        overlay.run(&screen.window, |context| {
            self.hud.show(context, &session, (self.me, self.time_s), &self.scene.camera, &self.input);
            let fault = match &*session {
                Session::Replay(playback) if playback.has_ended => playback.replay.warnings().last(),
                _ => self.watch.as_ref().and_then(|watch| watch.fault.as_ref()),
            };
            if let Some(fault) = fault {
                hud::plate(context, "fault", egui::Align2::CENTER_BOTTOM, [0.0, -130.0], |ui| {
                    ui.set_max_width(600.0);
                    ui.add(egui::Label::new(egui::RichText::new(fault).color(egui::Color32::LIGHT_RED)).wrap());
                });
            }
            self.menu.show(context, &mut self.input);
        });
        drop(session);
        Pass::all().try_for_each(|pass| self.picture.record(pass, (&self.scene, self.time_s), encoder, target))?;
        Ok(if self.menu.wants_to_quit { Then::Quit } else { Then::GoOn })
    }

    fn status(&self) -> String {
        let session = self.session.hold();
        format!("{:.1} s, {}", self.time_s, hud::whereabouts(session.game(), self.character(session.game())))
    }

    fn hear(&mut self, event: &WindowEvent) {
        self.input.hear(event);
    }

    fn hear_the_mouse(&mut self, delta: (f64, f64)) {
        self.input.hear_the_mouse(delta.into());
    }
}

//! The game's window: a third-person view of a session, with its input, its HUD and its menu.
//!
//! Everything here is presentation. It reads the game through its public interface, and changes it only by giving the
//! player's input to the session.

mod actors;
mod app;
mod camera;
mod effects;
mod figure;
mod fittings;
mod hot_reload;
mod hud;
mod input;
mod keep_alive;
mod menu;
mod save_keys;
mod shapes;

use std::path::PathBuf;

use super::Session;
use super::session::Source;
use crate::combat::Input;
use crate::game::{Game, PlayerId, Vessel};
use crate::window::{self, DisplaySettings};
use crate::{Character, Error, Result, Station};
use app::GameApp;
use input::KeyBindings;

/// A window to play or watch a [`Session`] in, as it will be opened. Change its fields, and then [`run`](Self::run) it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameWindow {
    /// The window's size and quality.
    pub display: DisplaySettings,
    /// The file that the key bindings are read from if it exists, and that the menu saves them in.
    pub keys_path: Option<PathBuf>,
    /// A folder of combat files to watch. A standalone game reloads them whenever they change.
    #[doc(alias = "hot reload")]
    pub combat_folder: Option<PathBuf>,
    /// The file of a panorama to use in place of the scene's sky.
    pub panorama: Option<PathBuf>,
    /// The file that F6 saves a standalone game in, and that F7 goes back to.
    pub save_path: Option<PathBuf>,
}

impl GameWindow {
    /// Opens the window, and returns when it has been closed. A process can do this once, on its main thread.
    ///
    /// A standalone game gains a player called "You", unless it was saved with one. A second thread keeps a client connected while the window draws
    /// nothing.
    ///
    /// # Errors
    /// [`Gpu`](crate::ErrorKind::Gpu) if there is no display or graphics adapter, or if the device fails, and
    /// [`Network`](crate::ErrorKind::Network) if a client is disconnected. It also fails if a file cannot be used.
    ///
    /// # Panics
    /// If it is called on any thread but the main one.
    pub fn run(&self, mut session: Session) -> Result<()> {
        let bindings = KeyBindings::load(self.keys_path.clone())?;
        let player = choose_player(&mut session)?;
        keep_alive::while_running(session, |session| {
            window::run(&self.display, "use `deepswell play --headless`", |surface, _| {
                GameApp::new(self, session, player, bindings, surface)
            })
        })
    }
}

/// The player that the camera follows at first.
fn choose_player(session: &mut Session) -> Result<PlayerId> {
    match &mut session.source {
        Source::Standalone(game) => own_player(game),
        Source::Online(connection) => Ok(connection.player),
        Source::Replay(_) => loop {
            // A server's replay may begin before anyone has joined. A person is chosen before a bot.
            let present = session.game().players().iter().filter(|player| !player.has_left);
            if let Some(player) = present.min_by_key(|player| player.is_bot) {
                return Ok(player.id);
            }
            if session.has_ended() {
                return Err(Error::Invalid("there is nobody in that replay; record another".to_owned()));
            }
            session.tick(None, Input::default())?;
        },
    }
}

fn own_player(game: &mut Game) -> Result<PlayerId> {
    const NAME: &str = "You";
    let saved = game.players().iter().find(|player| player.name == NAME && !player.is_bot && !player.has_left);
    saved.map(|player| player.id).map_or_else(|| game.join(NAME), Ok)
}

/// The ship that a character is aboard.
fn vessel_of<'a>(game: &'a Game, character: &Character) -> Option<&'a Vessel> {
    game.vessels().iter().find(|vessel| Some(vessel.id) == character.base())
}

/// The station that a character is working.
fn station_of<'a>(game: &'a Game, character: &Character) -> Option<&'a Station> {
    vessel_of(game, character)?.station_of(character)
}

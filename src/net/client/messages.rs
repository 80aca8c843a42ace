//! The client's side of the reliable messages: its hello, loading the level, and what the server sends afterwards.

use super::{Client, ClientEvent, ClientSettings, Prediction, Replica};
use crate::error::require_or;
use crate::game::PlayerId;
use crate::net::history::{History, WaterHistory};
use crate::net::level::{self, LevelSignature};
use crate::net::protocol::{
    ClientMessage, Hello, MAX_MESSAGE_BYTES, MAX_PLAYERS, NameTable, ServerMessage, VERSION, Welcome,
};
use crate::net::{Extension, JoinCode, Level};
use crate::netcode::replication::{pack, unpack};
use crate::netcode::transport::sha256;
use crate::{Error, ErrorKind, Result};

const MAX_LOGIN_TEXT_BYTES: usize = 4000;

pub(super) fn hello<E: Extension>(settings: &ClientSettings, code: &JoinCode) -> Result<Vec<u8>> {
    let ClientSettings { name, password, ticket, .. } = settings.clone();
    let fits = name.len() + password.len() + ticket.len() <= MAX_LOGIN_TEXT_BYTES;
    require_or(fits, ErrorKind::TooLarge, "the name, password and ticket are over 4 kB; shorten them")?;
    // Each server is sent another secret, so that none can pose as this player on another.
    let secret = sha256(&[settings.secret, code.fingerprint].concat());
    let combat_data_fingerprint = settings.data.fingerprint();
    let hello = Hello { game: E::NAME.to_owned(), combat_data_fingerprint, name, password, ticket, secret };
    Ok(pack(&(VERSION, hello)))
}

impl<E: Extension> Client<E> {
    /// An error ends the connection.
    pub(super) fn handle_message(&mut self, message: &[u8]) -> Result<()> {
        match (unpack(message), &mut self.replica) {
            (Some(ServerMessage::Welcome(welcome, signature)), None) => self.load_level(&welcome, &signature)?,
            (Some(ServerMessage::Possess(number)), Some(replica))
                if usize::from(number) < MAX_PLAYERS && replica.own_player.is_none() =>
            {
                replica.set_own_player(PlayerId(number));
                self.prediction = Some(Prediction::new(PlayerId(number), &replica.history.level)?);
            }
            (Some(ServerMessage::Weather(text)), Some(replica)) => {
                let scene = level::parse_with_local_files(&text, &self.settings.scene)?;
                let site = scene.site()?;
                replica.history.water = WaterHistory::new(&site.sea);
                replica.events.push(ClientEvent::WeatherChanged);
                if let Some(game) = &mut self.game {
                    game.set_scene(scene, site);
                }
            }
            (Some(ServerMessage::Wakes(changes)), Some(replica)) => {
                replica.history.wakes.apply(&changes);
                if let Some(game) = &mut self.game {
                    game.apply_wake_changes(&changes);
                }
            }
            (Some(ServerMessage::Custom(bytes)), Some(replica)) if bytes.len() <= MAX_MESSAGE_BYTES => {
                if let Some(message) = unpack(&bytes) {
                    replica.events.push(ClientEvent::Message(message));
                }
            }
            _ => return Err(Error::new(ErrorKind::Malformed, "the server sent a message that made no sense")),
        }
        Ok(())
    }

    fn load_level(&mut self, welcome: &Welcome, signature: &LevelSignature) -> Result<()> {
        let ClientSettings { scene: local_scene, data, level: shared_level, .. } = &self.settings;
        let level = match shared_level {
            Some(level) if level.fingerprint == welcome.level_fingerprint => level.clone(),
            _ => Level::of(self.game.insert(level::load_game(welcome, local_scene, data)?)),
        };
        level.signature.require_same_as(signature)?;

        let mut history = History::new(level.clone());
        // A shared level has the weather that the match began with.
        if self.game.is_none() && level.scene_text != welcome.scene {
            let site = level::parse_with_local_files(&welcome.scene, local_scene)?.site()?;
            history.water = WaterHistory::new(&site.sea);
        }
        self.replica = Some(Replica::new(history, NameTable::identity(&level.data)));
        self.connection.send_message(&pack(&ClientMessage::Ready));
        Ok(())
    }
}

//! The client's side of the reliable messages: the welcome, the world and its changes, and the game's own.

use super::{Prediction, WorldClient};
use crate::error::require_or;
use crate::netcode::GameState;
use crate::netcode::protocol::{ClientMessage, ServerMessage};
use crate::netcode::replication::{pack, unpack};
use crate::world::WorldChanges;
use crate::{Error, ErrorKind, Result};

/// The limit on one set of changes, as it is sent.
const MAX_CHANGES_BYTES: usize = 500_000_000;
const MAX_SNAPSHOT_INTERVAL_TICKS: u32 = 48;

impl<G: GameState> WorldClient<G> {
    /// An error ends the connection.
    pub(super) fn handle_message(&mut self, message: &[u8]) -> Result<()> {
        let nonsense = || Error::new(ErrorKind::Malformed, "the server sent a message that made no sense");
        match (unpack(message).ok_or_else(nonsense)?, self.welcome) {
            (ServerMessage::Welcome { id, snapshot_interval: interval @ 1..=MAX_SNAPSHOT_INTERVAL_TICKS }, None) => {
                self.welcome = Some((id, interval));
            }
            (ServerMessage::Changes { piece, taken_at }, Some((_, snapshot_interval))) => {
                self.partial_changes.extend(piece);
                require_or(
                    self.partial_changes.len() <= MAX_CHANGES_BYTES,
                    ErrorKind::TooLarge,
                    "the server's world is over 500 MB",
                )?;
                let Some(tick) = taken_at else { return Ok(()) };
                let changes = WorldChanges::from_bytes(&std::mem::take(&mut self.partial_changes))?;
                if let Some(prediction) = &mut self.prediction {
                    prediction.queue_changes(tick, changes);
                } else {
                    self.prediction = Some(Prediction::new(changes, snapshot_interval)?);
                    self.connection.send_message(&pack(&ClientMessage::Ready));
                }
            }
            (ServerMessage::State(bytes), Some(_)) => self.state = Some(unpack(&bytes).ok_or_else(nonsense)?),
            (ServerMessage::Possess(pawn), _) => self.prediction.as_mut().ok_or_else(nonsense)?.pawn = pawn,
            (ServerMessage::Custom(bytes), Some(_)) => self.messages.push(unpack(&bytes).ok_or_else(nonsense)?),
            (ServerMessage::Wakes(changes), _) => {
                self.prediction.as_mut().ok_or_else(nonsense)?.world.apply_wake_changes(&changes);
            }
            _ => return Err(nonsense()),
        }
        Ok(())
    }
}

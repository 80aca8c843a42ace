//! What the server keeps for each connected player.
//!
//! A remote player lives at the tick of their latest input, which is behind the server's by their latency. The game's
//! world holds a copy of their character that has been carried forward to the present.

use super::input_buffer::InputBuffer;
use super::lag_compensation::PreDamageState;
use super::snapshots::MAX_SNAPSHOT_BYTES;
use crate::Character;
use crate::combat::Fighter;
use crate::game::{Game, Player, PlayerId};
use crate::net::player_step::PlayerState;
use crate::net::protocol::InputCommand;
use crate::net::{Extension, Tick};
use crate::netcode::replication::{InputPacket, SnapshotEncoder};
use crate::netcode::transport::TokenBucket;
use crate::water::wake::WakeTracker;

pub(super) struct RemotePlayer<E: Extension> {
    pub id: PlayerId,
    /// Their state after their latest input.
    pub state: PlayerState<E::State>,
    /// The copy of their character that the game's world was last given.
    pub published: Character,
    pub inputs: InputBuffer<InputCommand<E::Command>>,

    /// Their fighter after this tick's inputs, and before this tick's hits on them.
    pub fighter_before_hits: Option<Fighter>,
    pub pre_damage: Option<PreDamageState<E::State>>,

    pub encoder: SnapshotEncoder,
    pub wakes: WakeTracker,
    /// Their bandwidth budget, in bytes.
    pub bandwidth: TokenBucket,
}

impl<E: Extension> RemotePlayer<E> {
    pub fn new(player: &Player, now: Tick, bytes_per_s: usize) -> Self {
        Self {
            id: player.id,
            state: PlayerState { character: player.character, reload_s: 0.0, custom: E::State::default() },
            published: player.character,
            inputs: InputBuffer::new(now),
            fighter_before_hits: None,
            pre_damage: None,
            encoder: SnapshotEncoder::default(),
            wakes: WakeTracker::default(),
            bandwidth: TokenBucket::new(bytes_per_s as f64, MAX_SNAPSHOT_BYTES as f64),
        }
    }

    /// Takes a datagram from the client. One that is damaged is ignored.
    pub fn receive_inputs(&mut self, datagram: &[u8], now: Tick) {
        if let Some(packet) = InputPacket::decode(datagram, self.inputs.last_applied_tick() + 1) {
            self.encoder.acknowledge(packet.ack, crate::net::SEND_INTERVAL_TICKS);
            self.inputs.insert(packet, now);
        }
    }

    /// Takes up anything that the rules have done to the character, such as a respawn or a knockback.
    pub fn adopt_changes_by_rules(&mut self, game: &Game) {
        let character_id = game.players()[self.id.index()].character_id;
        let Some(&in_world) = game.world().character(character_id) else { return };
        // The world carries a character along with its base, and that is no change.
        let without_base_motion = Character { frame: self.published.frame, ..in_world };
        if without_base_motion != self.published || in_world.base() != self.published.base() {
            self.state.character = in_world;
            self.published = in_world;
            self.pre_damage = None;
        }
    }
}

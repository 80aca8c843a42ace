//! Sends each client a delta snapshot of what is relevant to it, within its bandwidth budget.

use std::ops::Range;
use std::time::Instant;

use glam::DVec3;

use super::Server;
use super::remote_player::RemotePlayer;
use crate::game::{Game, PlayerId, Subject};
use crate::net::protocol::{CosmeticEvent, Entity, ReplicatedState, ServerMessage, character_record};
use crate::net::{Extension, Level, SEND_INTERVAL_TICKS};
use crate::netcode::replication::{Interest, RecordWriter, SizeLimit, SnapshotContents, SnapshotHeader, pack};
use crate::water::wake::WakeChange;

/// What IP, UDP and QUIC add to a snapshot, and the most that fits in a packet with that.
const OVERHEAD_BYTES: f64 = 72.0;
pub(super) const MAX_SNAPSHOT_BYTES: usize = 1100;
/// A snapshot always carries the player's own state, even over budget. No more than this is paid back afterwards.
const MAX_DEBT_BYTES: f64 = 2000.0;
const MAX_EVENTS_PER_SNAPSHOT: usize = 6;
/// Events that a player causes are not sent to anyone farther away than this.
const EVENT_RANGE_M: f64 = 400.0;

pub(super) struct PendingEvent {
    event: CosmeticEvent,
    /// The player whose client has shown it already.
    predicted_by: Option<PlayerId>,
}

/// One client's point of view.
struct Viewer<'a> {
    game: &'a Game,
    player: PlayerId,
    position_m: DVec3,
}

impl Interest<Entity> for Viewer<'_> {
    fn is_relevant(&self, entity: &Entity) -> bool {
        // The viewer's own character goes in a record of its own.
        let is_visible =
            |subject| subject != Subject::Player(self.player) && self.game.is_relevant_to(self.player, subject);
        entity.subject.is_none_or(is_visible)
    }

    fn priority(&self, entity: &Entity) -> f32 {
        entity.priority_at(entity.position_m.map_or(0.0, |position_m| position_m.distance(self.position_m)))
    }
}

impl Viewer<'_> {
    fn wants(&self, pending: &PendingEvent) -> bool {
        let is_in_sight = |other: PlayerId| {
            self.game.is_relevant_to(self.player, Subject::Player(other))
                && position_of(self.game, other).distance(self.position_m) < EVENT_RANGE_M
        };
        pending.predicted_by != Some(self.player)
            && pending.event.concerns(self.player)
            && pending.event.instigator().is_none_or(is_in_sight)
    }
}

/// A wake or a ring would give away a ship or a player that the rules hide.
fn is_maker_visible(game: &Game, viewer: PlayerId, id: u64) -> bool {
    let ship = game.vessels().iter().position(|vessel| vessel.id.0 == id).map(Subject::Ship);
    let diver = game.players().iter().find(|player| player.character_id.0 == id && player.id != viewer);
    ship.or(diver.map(|player| Subject::Player(player.id))).is_none_or(|subject| game.is_relevant_to(viewer, subject))
}

fn position_of(game: &Game, player: PlayerId) -> DVec3 {
    game.players()[player.index()].character.world_position_m()
}

impl<E: Extension> Server<E> {
    /// Keeps this tick's events for the next snapshot. Those in `predicted` came from clients' own inputs.
    pub(super) fn queue_cosmetic_events(&mut self, predicted: Range<usize>) {
        for (index, event) in self.game.events().iter().enumerate() {
            if let Some(event) = CosmeticEvent::of(event) {
                let predicted_by = if predicted.contains(&index) { event.instigator() } else { None };
                self.pending_events.push(PendingEvent { event, predicted_by });
            }
        }
    }

    pub(super) fn send_snapshots(&mut self, now: Instant) {
        let wakes = self.game.world().water().wake_field();
        self.history.wakes.apply(&self.wakes_in_history.changes(wakes, |_| true));
        let (game, level) = (&self.game, &self.history.level);
        self.replicated.capture(game, level, &self.things, &self.history.latest().thing_positions_m);
        let mut writer = RecordWriter::default();
        for client in self.connections.values_mut() {
            if let Some(player) = client.player_mut() {
                player.adopt_changes_by_rules(game);
                let own_state = player.own_entity(game, level, &mut writer);
                let snapshot = player.encode_snapshot(game, &self.replicated, &own_state, &self.pending_events);
                let wake_changes = player.wakes.changes(wakes, |id| is_maker_visible(game, player.id, id));
                for changes in wake_changes.chunks(WakeChange::MAX_PER_MESSAGE) {
                    client.connection.send_message(&pack(&ServerMessage::Wakes(changes.to_vec())));
                }
                client.connection.send_datagram(snapshot);
            }
            client.connection.flush(now, &mut self.endpoint);
        }
        self.pending_events.clear();
    }
}

impl<E: Extension> RemotePlayer<E> {
    fn own_entity(&self, game: &Game, level: &Level, writer: &mut RecordWriter) -> Entity {
        writer.words.clear();
        if let Some(fighter) = game.arena().fighter(self.id.into()) {
            let fighter = fighter.without_server_only_state(&level.data);
            character_record::write_own_player(writer, self.inputs.last_applied_tick(), &self.state, &fighter, level);
        }
        Entity::own_player(writer.words[..].into())
    }

    fn encode_snapshot(
        &mut self,
        game: &Game,
        world: &ReplicatedState,
        own_state: &Entity,
        pending_events: &[PendingEvent],
    ) -> Vec<u8> {
        let viewer = Viewer { game, player: self.id, position_m: position_of(game, self.id) };
        let wanted_events = pending_events.iter().filter(|pending| viewer.wants(pending));
        let events: Vec<_> = wanted_events.map(|pending| pending.event).take(MAX_EVENTS_PER_SNAPSHOT).collect();
        let contents = SnapshotContents {
            header: SnapshotHeader { tick: world.tick, newest_input_tick: self.inputs.newest_received_tick() },
            events: &pack(&events),
            shared: &world.entities,
            private: Some(own_state),
        };

        for _ in 0..SEND_INTERVAL_TICKS {
            self.bandwidth.refill(crate::net::TICK_S);
        }
        let budget_bytes = (self.bandwidth.available() - OVERHEAD_BYTES) as usize;
        let snapshot =
            self.encoder.encode(&contents, &viewer, SizeLimit { budget_bytes, max_bytes: MAX_SNAPSHOT_BYTES });
        self.bandwidth.spend(snapshot.len() as f64);
        self.bandwidth.spend(OVERHEAD_BYTES);
        self.bandwidth.limit_debt(MAX_DEBT_BYTES);
        snapshot
    }
}

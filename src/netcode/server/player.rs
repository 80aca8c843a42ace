//! What a server knows of one client, and what it has told them.

use std::collections::VecDeque;
use std::time::Instant;

use super::inputs::InputQueue;
use super::priority::Viewpoint;
use crate::World;
use crate::netcode::input::NumberedInput;
use crate::netcode::protocol::{PIECE_BYTES, ServerMessage};
use crate::netcode::records::{Entity, RecordKey};
use crate::netcode::replication::{InputPacket, SizeLimit, SnapshotContents, SnapshotEncoder, SnapshotHeader, pack};
use crate::netcode::transport::{Connection, Endpoint, HEADER_BYTES, MESSAGES_UNREAD, TokenBucket};
use crate::netcode::{ClientId, Pawn, Tick};
use crate::water::wake::{WakeChange, WakeTracker};
use crate::world::ChangeTracker;

/// The largest snapshot that fits in a packet, and the least that always has room for the client's own pawn.
const MAX_SNAPSHOT_BYTES: usize = 1100;
const MIN_SNAPSHOT_BYTES: usize = 120;
/// About what QUIC, UDP and IP add to a snapshot.
const OVERHEAD_BYTES: f64 = 80.0;
/// The bandwidth that can be saved up or owed, as a time at the full rate.
const BURST_S: f64 = 0.15;
/// The stream is given more while it holds less than this.
const STREAM_BACKLOG_BYTES: usize = 4 * PIECE_BYTES;
const MAX_OUTBOX_FOR_STATE: usize = 8;
/// A client that leaves this many messages unread is dropped. As pieces of a world, they are 640 MB.
const MAX_OUTBOX_MESSAGES: usize = 20_000;

pub(super) struct Player {
    pub id: ClientId,
    pub name: String,
    pub pawn: Pawn,
    /// Whether the client has built the world.
    pub is_ready: bool,
    pub inputs: InputQueue,

    snapshot_interval: Tick,
    snapshot_interval_s: f64,
    encoder: SnapshotEncoder,
    bandwidth: TokenBucket,
    max_debt_bytes: f64,

    tracker: ChangeTracker,
    wakes: WakeTracker,
    sent_state: Option<Vec<u8>>,
    /// Reliable messages, in order. Those in `held` wait for the next changes, which they may refer to.
    outbox: VecDeque<Vec<u8>>,
    held: Vec<Vec<u8>>,
}

impl Player {
    pub fn new(id: ClientId, name: String, snapshot_interval: Tick, tick_s: f64, bytes_per_s: usize) -> Self {
        let snapshot_interval_s = f64::from(snapshot_interval) * tick_s;
        let burst_bytes = bytes_per_s as f64 * BURST_S.max(snapshot_interval_s);
        Self {
            id,
            name,
            pawn: Pawn::Nothing,
            is_ready: false,
            inputs: InputQueue::new(tick_s),
            snapshot_interval,
            snapshot_interval_s,
            encoder: SnapshotEncoder::default(),
            bandwidth: TokenBucket::new(bytes_per_s as f64, burst_bytes),
            max_debt_bytes: burst_bytes,
            tracker: ChangeTracker::default(),
            wakes: WakeTracker::default(),
            sent_state: None,
            outbox: [pack(&ServerMessage::Welcome { id, snapshot_interval })].into(),
            held: Vec::new(),
        }
    }

    pub fn receive_inputs(&mut self, datagram: &[u8]) {
        if let Some(packet) = InputPacket::<NumberedInput>::decode(datagram, self.inputs.oldest_wanted_tick()) {
            self.encoder.acknowledge(packet.ack, self.snapshot_interval);
            self.inputs.insert(packet.inputs);
        }
    }

    pub fn send_after_changes(&mut self, message: &ServerMessage) {
        self.held.push(pack(message));
    }

    /// Queues whatever has changed in the world and in the game's state, and then the messages that waited for that.
    pub fn queue_changes(&mut self, world: &World, state: &[u8], tick: Tick) {
        if let Some(changes) = self.tracker.changes(world) {
            let bytes = changes.to_bytes();
            let mut pieces = bytes.chunks(PIECE_BYTES).peekable();
            while let Some(piece) = pieces.next() {
                let taken_at = pieces.peek().is_none().then_some(tick);
                self.outbox.push_back(pack(&ServerMessage::Changes { piece: piece.to_vec(), taken_at }));
            }
            self.encoder.retain(|id| !world.has_removed(RecordKey::from_wire(id as u64).id()));
        }
        for changes in self.wakes.changes(world.water().wake_field(), |_| true).chunks(WakeChange::MAX_PER_MESSAGE) {
            self.outbox.push_back(pack(&ServerMessage::Wakes(changes.to_vec())));
        }
        // While the client is behind with its reading, a newer state will soon replace this one.
        let can_wait = self.outbox.len() > MAX_OUTBOX_FOR_STATE && self.sent_state.is_some() && self.held.is_empty();
        if self.sent_state.as_deref() != Some(state) && !can_wait {
            self.outbox.push_back(pack(&ServerMessage::State(state.to_vec())));
            self.sent_state = Some(state.to_vec());
        }
        self.outbox.extend(self.held.drain(..));
    }

    /// Writes a delta snapshot of what matters most to this client, within its bandwidth.
    pub fn snapshot(&mut self, world: &World, entities: &[Entity], tick: Tick) -> Vec<u8> {
        self.bandwidth.refill(self.snapshot_interval_s);
        let budget_bytes =
            ((self.bandwidth.available() - OVERHEAD_BYTES) as usize).clamp(MIN_SNAPSHOT_BYTES, MAX_SNAPSHOT_BYTES);
        // The header cannot hold an input that is ahead of the snapshot, as this one should be.
        let input_lead_ticks = i64::from(self.inputs.newest_received_tick) - i64::from(tick);
        let contents = SnapshotContents {
            header: SnapshotHeader { tick, newest_input_tick: tick },
            events: &pack(&input_lead_ticks),
            shared: entities,
            private: None,
        };
        self.encoder.encode(
            &contents,
            &Viewpoint::of(self.pawn, world),
            SizeLimit { budget_bytes, max_bytes: MAX_SNAPSHOT_BYTES },
        )
    }

    pub fn flush(&mut self, now: Instant, connection: &mut Connection, endpoint: &mut Endpoint) {
        while connection.unsent_bytes() < STREAM_BACKLOG_BYTES
            && let Some(message) = self.outbox.pop_front()
        {
            connection.send_message(&message);
        }
        if self.outbox.len() > MAX_OUTBOX_MESSAGES {
            connection.close(now, MESSAGES_UNREAD);
        }
        let bytes_before = endpoint.sent_bytes;
        connection.flush(now, endpoint);
        self.bandwidth.spend((endpoint.sent_bytes - bytes_before + HEADER_BYTES) as f64);
        self.bandwidth.limit_debt(self.max_debt_bytes);
    }
}

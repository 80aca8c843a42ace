//! Writes one client's snapshots, with delta compression and a priority accumulator.
//!
//! Each entity is sent as a delta from its baseline, which is the newest record of it that the client has acknowledged.
//! Nothing is ever sent again: after a loss, the next delta simply starts from an older baseline.
//!
//! A snapshot has no room for every entity. On each snapshot, an entity that needs sending adds its priority to an
//! accumulator. It is due when that reaches 1, the highest go first, and sending resets it. Near entities therefore go
//! every time, and far ones take turns in the room that is left.
//!
//! Every number in a snapshot is a varint:
//!
//! ```text
//! snapshot = tick, (tick − newest input's tick), length of the events, events, entity...
//! entity   = id, the baseline's age in ticks (0 for no baseline), delta
//! ```

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::delta::write_delta;
use super::encoding::write_varint;
use super::{MAX_BASELINE_AGE_TICKS, Record, SnapshotAck, SnapshotHeader};
use crate::netcode::Tick;

/// A snapshot that has not been acknowledged by this age is taken to be lost.
const MAX_IN_FLIGHT_TICKS: Tick = 2 * MAX_BASELINE_AGE_TICKS;
/// Initial capacities, which spare a usual snapshot from growing its buffers.
const USUAL_SNAPSHOT_BYTES: usize = 600;
const USUAL_SNAPSHOT_ENTITIES: usize = 64;

/// An entity that snapshots can carry.
pub(crate) trait Replicated {
    /// The number that names the entity on the wire. A small one takes fewer bytes.
    fn id(&self) -> usize;

    fn record(&self) -> &Record;

    /// Whether clients interpolate the entity. They then need a steady flow of records, even while it stands still.
    /// Other entities are sent only when they change.
    fn is_interpolated(&self) -> bool;
}

/// Interest management: which entities one client may know of, and how much each matters to it.
pub(crate) trait Interest<T> {
    /// An entity that is not relevant is sent as an empty record, which hides it.
    fn is_relevant(&self, entity: &T) -> bool;

    /// The share of snapshots that the entity should be in. A priority above 1 also puts it ahead of others.
    fn priority(&self, entity: &T) -> f32;
}

/// Everything that one snapshot could hold.
pub(crate) struct SnapshotContents<'a, T> {
    pub header: SnapshotHeader,
    /// The game's unreliable events, already serialised. They are sent once.
    pub events: &'a [u8],
    /// The entities that all clients share.
    pub shared: &'a [T],
    /// An entity that only this client is sent.
    pub private: Option<&'a T>,
}

#[derive(Clone, Copy)]
pub(crate) struct SizeLimit {
    /// A snapshot that has reached this size takes no more entities. It always takes at least one.
    pub budget_bytes: usize,
    /// An entity that would take the snapshot past this size is left for a later one.
    pub max_bytes: usize,
}

impl SizeLimit {
    pub const UNLIMITED: Self = Self { budget_bytes: usize::MAX, max_bytes: usize::MAX };
}

#[derive(Default)]
pub(crate) struct SnapshotEncoder {
    /// What this client knows of each entity, by id.
    entities: FxHashMap<usize, EntityState>,
    /// The snapshots that await acknowledgement, oldest first.
    in_flight: VecDeque<SentSnapshot>,
    /// The entities that are due in this snapshot. The field only saves an allocation.
    due: Vec<DueEntity>,
    empty_record: Record,
}

#[derive(Clone, Default)]
struct EntityState {
    /// The newest acknowledged record, with the tick of its snapshot.
    baseline: Option<(Tick, Record)>,
    /// The record that was sent last, with the tick at which that same value was first sent.
    last_sent: Option<(Tick, Record)>,
    accumulated_priority: f32,
}

struct SentSnapshot {
    tick: Tick,
    /// Each entity's id and record. Acknowledgement empties this.
    records: Vec<(usize, Record)>,
}

struct DueEntity {
    accumulated_priority: f32,
    /// The entity's place among the shared ones. The private one comes after them all.
    index: usize,
    is_visible: bool,
}

impl SnapshotEncoder {
    /// Makes baselines of the records in every snapshot that the client has received.
    pub fn acknowledge(&mut self, ack: SnapshotAck, interval: Tick) {
        for snapshot in self.in_flight.iter_mut().filter(|snapshot| ack.contains(snapshot.tick, interval)) {
            for (id, record) in snapshot.records.drain(..) {
                let Some(EntityState { baseline, .. }) = self.entities.get_mut(&id) else { continue };
                if baseline.as_ref().is_none_or(|(baseline_tick, _)| *baseline_tick < snapshot.tick) {
                    *baseline = Some((snapshot.tick, record));
                }
            }
        }
    }

    /// Forgets the entities that are gone for good.
    pub fn retain(&mut self, exists: impl Fn(usize) -> bool) {
        self.entities.retain(|&id, _| exists(id));
    }

    /// Writes the next snapshot, with as many of the due entities as the limit allows.
    pub fn encode<T: Replicated>(
        &mut self,
        contents: &SnapshotContents<T>,
        interest: &impl Interest<T>,
        limit: SizeLimit,
    ) -> Vec<u8> {
        self.find_due_entities(contents, interest);

        let SnapshotHeader { tick, newest_input_tick } = contents.header;
        let mut out = Vec::with_capacity(USUAL_SNAPSHOT_BYTES);
        write_varint(&mut out, tick.into());
        write_varint(&mut out, tick.saturating_sub(newest_input_tick).into());
        write_varint(&mut out, contents.events.len() as u64);
        out.extend_from_slice(contents.events);

        let records = self.write_due_entities(&mut out, contents, limit);
        self.forget_finished_snapshots(tick);
        self.in_flight.push_back(SentSnapshot { tick, records });
        out
    }

    /// Accumulates each entity's priority, and lists those that are due, the most overdue first.
    fn find_due_entities<T: Replicated>(&mut self, contents: &SnapshotContents<T>, interest: &impl Interest<T>) {
        self.due.clear();
        for (index, entity) in contents.shared.iter().chain(contents.private).enumerate() {
            let state = self.entities.entry(entity.id()).or_default();
            let is_visible = !entity.record().is_empty() && interest.is_relevant(entity);
            let needs_sending = if is_visible {
                entity.is_interpolated() || !state.client_has(entity.record())
            } else {
                // A client that was never told of an entity need not be told that it is hidden.
                state.last_sent.is_some() && !state.client_has(&self.empty_record)
            };
            if !needs_sending {
                continue;
            }
            state.accumulated_priority += interest.priority(entity);
            if state.accumulated_priority >= 1.0 {
                self.due.push(DueEntity { accumulated_priority: state.accumulated_priority, index, is_visible });
            }
        }
        self.due.sort_unstable_by(|first, second| {
            let highest_first = second.accumulated_priority.total_cmp(&first.accumulated_priority);
            highest_first.then(first.index.cmp(&second.index))
        });
    }

    /// Gives the id and the record of each entity that it wrote.
    fn write_due_entities<T: Replicated>(
        &mut self,
        out: &mut Vec<u8>,
        contents: &SnapshotContents<T>,
        limit: SizeLimit,
    ) -> Vec<(usize, Record)> {
        let tick = contents.header.tick;
        let mut written = Vec::with_capacity(self.due.len().min(USUAL_SNAPSHOT_ENTITIES));
        for due in &self.due {
            if out.len() >= limit.budget_bytes && !written.is_empty() {
                break;
            }
            let Some(entity) = contents.shared.get(due.index).or(contents.private) else { break };
            let record = if due.is_visible { entity.record() } else { &self.empty_record };
            let state = self.entities.entry(entity.id()).or_default();

            let length_before = out.len();
            write_varint(out, entity.id() as u64);
            state.write_against_baseline(out, tick, record);
            if out.len() > limit.max_bytes {
                out.truncate(length_before);
                continue;
            }
            state.mark_sent(tick, record);
            written.push((entity.id(), record.clone()));
        }
        written
    }

    fn forget_finished_snapshots(&mut self, tick: Tick) {
        let is_finished = |sent: &mut SentSnapshot| sent.records.is_empty() || tick - sent.tick > MAX_IN_FLIGHT_TICKS;
        while self.in_flight.pop_front_if(is_finished).is_some() {}
    }
}

impl EntityState {
    /// Whether the client has acknowledged this record, and has been sent no other since.
    fn client_has(&self, record: &Record) -> bool {
        let (Some((first_sent_tick, sent)), Some((baseline_tick, _))) = (&self.last_sent, &self.baseline) else {
            return false;
        };
        // An unchanged record keeps its allocation, so comparing the pointers usually settles it.
        (Record::ptr_eq(sent, record) || sent == record) && baseline_tick >= first_sent_tick
    }

    /// Writes the baseline's age, and the record as a delta from that baseline.
    fn write_against_baseline(&self, out: &mut Vec<u8>, tick: Tick, record: &[i64]) {
        let (age_ticks, baseline): (Tick, &[i64]) = match &self.baseline {
            Some((baseline_tick, baseline)) if tick - baseline_tick <= MAX_BASELINE_AGE_TICKS => {
                (tick - baseline_tick, baseline)
            }
            _ => (0, &[]),
        };
        write_varint(out, age_ticks.into());
        write_delta(out, baseline, record);
    }

    fn mark_sent(&mut self, tick: Tick, record: &Record) {
        if self.last_sent.as_ref().is_none_or(|(_, sent)| sent != record) {
            self.last_sent = Some((tick, record.clone()));
        }
        self.accumulated_priority = 0.0;
    }
}

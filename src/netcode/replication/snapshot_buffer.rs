//! Decodes snapshots on a client, and keeps each entity's recent records.
//!
//! The records serve twice. They are the baselines that later deltas refer to, and they are the points that entity
//! interpolation runs between. Snapshots may arrive late, twice or out of order. The wire format is described in
//! [`snapshot_encoder`](super::snapshot_encoder).

use std::collections::{BTreeMap, VecDeque};

use super::delta::read_delta;
use super::encoding::ByteReader;
use super::{MAX_BASELINE_AGE_TICKS, Record, SnapshotHeader};
use crate::netcode::Tick;

/// A snapshot's tick must be below this, which leaves room to add to a tick without overflow. It is two years at 60 Hz.
pub(crate) const TICK_LIMIT: Tick = 4_000_000_000;
/// These two bound the memory that a hostile snapshot can claim. A replay's snapshot has a record for each body of
/// the largest scene, and for everything else.
const MAX_RECORDS_PER_SNAPSHOT: usize = 16_384;
const MAX_RECORD_WORDS: usize = 1200;

/// A record, with the tick of the snapshot that brought it.
pub(crate) struct TimedRecord {
    pub tick: Tick,
    pub record: Record,
}

/// A snapshot that has been decoded, but not yet [inserted](SnapshotBuffer::insert).
pub(crate) struct DecodedSnapshot<'a, Key> {
    pub header: SnapshotHeader,
    /// The game's unreliable events, still serialised.
    pub events: &'a [u8],
    records: Vec<(Key, Vec<i64>)>,
}

/// What is known of one entity around the tick that is being drawn.
pub(crate) struct Sample<'a> {
    /// The newest record at or before the drawn tick. If there is none, it is the oldest record.
    pub record: &'a [i64],
    pub record_tick: Tick,
    /// The time from that record to the drawn tick.
    pub age_s: f64,
    /// The record to interpolate toward, if one has arrived.
    pub next: Option<NextRecord<'a>>,
}

pub(crate) struct NextRecord<'a> {
    pub record: &'a [i64],
    /// How far the drawn tick is from the earlier record to this one, from 0 to 1.
    pub fraction: f64,
    /// The time between the two records.
    pub interval_s: f64,
}

/// The recent records of every entity. `Key` is the game's own name for an entity.
pub(crate) struct SnapshotBuffer<Key> {
    /// Each entity's records, in order of their ticks.
    timelines: BTreeMap<Key, VecDeque<TimedRecord>>,
}

impl<Key> Default for SnapshotBuffer<Key> {
    fn default() -> Self {
        Self { timelines: BTreeMap::new() }
    }
}

impl<Key: Copy + Ord> SnapshotBuffer<Key> {
    /// Decodes a snapshot without changing the buffer. `key_of` gives the entity that an id on the wire names.
    ///
    /// Gives `None` if the snapshot is damaged, names an unknown entity, or needs a baseline that is not here.
    pub fn decode<'a>(&self, bytes: &'a [u8], key_of: impl Fn(u64) -> Option<Key>) -> Option<DecodedSnapshot<'a, Key>> {
        let mut reader = ByteReader::new(bytes);
        let tick: Tick = reader.varint()?;
        if tick >= TICK_LIMIT {
            return None;
        }
        let input_lag_ticks: Tick = reader.varint()?;
        let header = SnapshotHeader { tick, newest_input_tick: tick.saturating_sub(input_lag_ticks) };
        let events = reader.length_prefixed()?;

        let mut records = Vec::new();
        while !reader.is_empty() {
            let key = key_of(reader.varint()?)?;
            let baseline = match reader.varint::<Tick>()? {
                0 => &[],
                age_ticks => self.record_at(key, tick.checked_sub(age_ticks)?)?,
            };
            let record = read_delta(&mut reader, baseline)?;
            if record.len() > MAX_RECORD_WORDS || records.len() >= MAX_RECORDS_PER_SNAPSHOT {
                return None;
            }
            records.push((key, record));
        }
        Some(DecodedSnapshot { header, events, records })
    }

    fn record_at(&self, key: Key, tick: Tick) -> Option<&[i64]> {
        let found = self.timelines.get(&key)?.iter().rfind(|timed| timed.tick == tick)?;
        Some(&found.record)
    }

    /// Keeps a snapshot's records, and forgets those that can no longer be baselines.
    pub fn insert(&mut self, snapshot: DecodedSnapshot<Key>) {
        let tick = snapshot.header.tick;
        for (key, record) in snapshot.records {
            let timeline = self.timelines.entry(key).or_default();
            if let Err(position) = timeline.binary_search_by_key(&tick, |timed| timed.tick) {
                timeline.insert(position, TimedRecord { tick, record: record.into() });
            }
            // One record past the age limit stays, because it is the entity's state until the next record's tick.
            let newest_tick = timeline[timeline.len() - 1].tick;
            while timeline.get(1).is_some_and(|second| newest_tick - second.tick > MAX_BASELINE_AGE_TICKS) {
                timeline.pop_front();
            }
        }
    }

    pub fn newest(&self, key: Key) -> Option<&TimedRecord> {
        self.timelines.get(&key)?.back()
    }

    /// Forgets each entity that fails a test of its key and its newest tick, and returns how many are left.
    pub fn retain(&mut self, is_wanted: impl Fn(Key, Tick) -> bool) -> usize {
        self.timelines.retain(|&key, timeline| timeline.back().is_some_and(|newest| is_wanted(key, newest.tick)));
        self.timelines.len()
    }

    /// Samples every entity at a tick, in the order of their keys.
    pub fn samples_at(&self, tick: Tick, tick_s: f64) -> impl Iterator<Item = (Key, Sample<'_>)> {
        self.timelines.iter().filter_map(move |(&key, timeline)| Some((key, sample_at(timeline, tick, tick_s)?)))
    }
}

fn sample_at(timeline: &VecDeque<TimedRecord>, tick: Tick, tick_s: f64) -> Option<Sample<'_>> {
    let index = timeline.partition_point(|timed| timed.tick <= tick).saturating_sub(1);
    let from = timeline.get(index)?;
    let next = match timeline.get(index + 1) {
        // An empty record hides the entity, and so is nothing to move toward.
        Some(to) if from.tick < tick && !to.record.is_empty() => {
            let interval_ticks = f64::from(to.tick - from.tick);
            let fraction = f64::from(tick - from.tick) / interval_ticks;
            Some(NextRecord { record: &to.record, fraction, interval_s: interval_ticks * tick_s })
        }
        _ => None,
    };
    let age_s = f64::from(tick.saturating_sub(from.tick)) * tick_s;
    Some(Sample { record: &from.record, record_tick: from.tick, age_s, next })
}

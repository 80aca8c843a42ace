//! What a reader has not yet heard of the log. A server sends this reliably, and a replay stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::WakeField;
use super::log::{Entry, LoggedRing};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum WakeChange {
    Entries {
        id: u64,
        size_cm: [u32; 2],
        entries: Vec<Entry>,
    },
    /// A ring that is new, or has grown before it began.
    Ring(LoggedRing),
    /// The serial number of a ring that was dropped before it had faded.
    DroppedRing(u64),
}

/// What one reader has been told.
#[derive(Default)]
pub(crate) struct WakeTracker {
    /// The time of the newest entry of each track.
    newest_s: BTreeMap<u64, f64>,
    /// Each ring, with the time at which it has faded, by its serial number.
    rings: BTreeMap<u64, (LoggedRing, f64)>,
}

impl WakeTracker {
    /// Returns the changes since the last call. The wake and the rings of a body that is not visible are held back.
    pub fn changes(&mut self, field: &WakeField, is_visible: impl Fn(u64) -> bool) -> Vec<WakeChange> {
        let (log, mut changes) = (field.log(), Vec::new());
        self.newest_s.retain(|id, _| log.tracks.contains_key(id));
        for (&id, track) in &log.tracks {
            let (interval_s, sent_s) = (track.interval_s(), self.newest_s.get(&id).copied().unwrap_or(f64::MIN));
            let time_s = |entry: &Entry| entry.index as f64 * interval_s;
            let unsent = &track.entries[track.entries.partition_point(|entry| time_s(entry) <= sent_s)..];
            if let Some(newest) = unsent.last().filter(|_| is_visible(id)) {
                self.newest_s.insert(id, time_s(newest));
                changes.push(WakeChange::Entries { id, size_cm: track.size_cm, entries: unsent.to_vec() });
            }
        }

        self.rings.retain(|&serial, &mut (_, end_s)| {
            let is_kept = log.rings.binary_search_by_key(&serial, |logged| logged.serial).is_ok();
            changes.extend((!is_kept && end_s > field.time_s()).then_some(WakeChange::DroppedRing(serial)));
            is_kept
        });
        for ring in field.rings() {
            let is_known = self.rings.get(&ring.logged.serial).is_some_and(|(sent, _)| *sent == ring.logged);
            if !is_known && ring.logged.owner.is_none_or(&is_visible) {
                self.rings.insert(ring.logged.serial, (ring.logged, ring.end_s()));
                changes.push(WakeChange::Ring(ring.logged));
            }
        }
        changes
    }
}

impl WakeChange {
    /// This many changes always fit in 60 kB.
    pub const MAX_PER_MESSAGE: usize = 16;
}

impl WakeField {
    pub fn apply(&mut self, changes: &[WakeChange]) {
        self.forget_faded();
        for change in changes {
            match change {
                WakeChange::Entries { id, size_cm, entries } => self.insert_entries(*id, *size_cm, entries),
                WakeChange::Ring(logged) => self.insert_ring(*logged),
                WakeChange::DroppedRing(serial) => self.remove_ring(*serial),
            }
        }
        self.index_tracks();
        self.index_rings();
    }
}

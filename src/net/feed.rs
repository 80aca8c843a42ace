//! One viewer's snapshots. Each record goes as its changes from the last that the viewer is known to have. What is near
//! goes every time, and the rest take turns in the room that is left.

use std::collections::VecDeque;

use glam::DVec3;

use super::Tick;
use super::archive::Entry;
use super::wire::{Cue, Key, Kind, Receipt, Record, pack, put_changes, put_number};

/// A record older than this (ticks) is no baseline, so a client can forget it.
pub(super) const OLDEST_BASELINE: Tick = 126;

/// Where they are, and what they may see.
type Viewer<'a> = (Option<DVec3>, &'a dyn Fn(&Entry) -> bool);

#[derive(Clone, Default)]
struct Track {
    acknowledged: Option<(Tick, Record)>,
    /// The last that was sent, and the tick since when they have all been the same.
    sent: Option<(Tick, Record)>,
    /// It is due at 1.
    debt: f32,
}

#[derive(Default)]
pub(super) struct Feed {
    /// By the key's number.
    tracks: Vec<Track>,
    unanswered: VecDeque<(Tick, Vec<(Key, Record)>)>,
    due: Vec<(f32, usize, bool)>,
    nothing: Record,
}

/// The share of snapshots that it wants to be in, at a distance.
fn weight(entry: &Entry, distance_m: f64) -> f32 {
    let (whole_m, least) = match entry.key.0 {
        Kind::Own => return 100.0,
        Kind::Body if entry.subject.is_some() => {
            return if distance_m < 30.0 { 8.0 } else { (300.0 / distance_m).clamp(0.15, 2.5) as f32 };
        }
        Kind::Character if distance_m < 8.0 => return 3.0,
        Kind::Character => (40.0, 0.06),
        Kind::Fittings => (8.0, 0.1),
        _ => (15.0, 0.08),
    };
    (whole_m / distance_m).clamp(least, 1.0) as f32
}

impl Feed {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        for (tick, records) in self.unanswered.iter_mut().filter(|it| receipt.has(it.0)) {
            for (key, record) in records.drain(..) {
                let acknowledged = &mut self.tracks[key.number() as usize].acknowledged;
                if acknowledged.as_ref().is_none_or(|it| it.0 < *tick) {
                    *acknowledged = Some((*tick, record));
                }
            }
        }
    }

    /// Decides which entries are due, the most overdue first. With no eye, all are.
    fn choose<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a Entry>,
        eye_m: Option<DVec3>,
        is_seen: impl Fn(&Entry) -> bool,
    ) {
        self.due.clear();
        for (index, entry) in entries.enumerate() {
            let number = entry.key.number() as usize;
            self.tracks.resize_with(self.tracks.len().max(number + 1), Track::default);
            let (track, is_shown) = (&mut self.tracks[number], !entry.record.is_empty() && is_seen(entry));
            let record = if is_shown { &entry.record } else { &self.nothing };
            let is_settled = !(is_shown && entry.key.0.moves())
                && track.sent.as_ref().map_or(!is_shown, |(since, sent)| {
                    (Record::ptr_eq(sent, record) || sent == record)
                        && track.acknowledged.as_ref().is_some_and(|it| it.0 >= *since)
                });
            if !is_settled {
                let distance_m = entry.place_m.zip(eye_m).map_or(0.0, |(it, eye_m)| it.distance(eye_m));
                track.debt += weight(entry, distance_m);
                self.due.extend((track.debt >= 1.0).then_some((track.debt, index, is_shown)));
            }
        }
        self.due.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }

    /// A snapshot: its tick, the newest order that has been heard, its cues, and then records to its end. `room` is the
    /// size (bytes) past which it takes no more, and the size that it never exceeds.
    pub fn write(
        &mut self,
        [tick, heard]: [Tick; 2],
        (shared, own): (&[Entry], Option<&Entry>),
        cues: &[Cue],
        viewer: Viewer,
        room: [usize; 2],
    ) -> Vec<u8> {
        self.choose(shared.iter().chain(own), viewer.0, viewer.1);
        let (mut out, mut carried, cues) =
            (Vec::with_capacity(600), Vec::with_capacity(self.due.len().min(64)), pack(&cues));
        [tick, tick.saturating_sub(heard), cues.len() as u32]
            .into_iter()
            .for_each(|it| put_number(&mut out, it.into()));
        out.extend(cues);
        for &(_, index, is_shown) in &self.due {
            let Some(entry) = shared.get(index).or(own).filter(|_| out.len() < room[0] || carried.is_empty()) else {
                break;
            };
            let (track, length) = (&mut self.tracks[entry.key.number() as usize], out.len());
            let record = if is_shown { &entry.record } else { &self.nothing };
            let baseline = track.acknowledged.as_ref().filter(|it| tick - it.0 <= OLDEST_BASELINE);
            put_number(&mut out, entry.key.number());
            put_number(&mut out, baseline.map_or(0, |it| tick - it.0).into());
            put_changes(&mut out, baseline.map_or(&[], |it| &it.1), record);
            if out.len() > room[1] {
                out.truncate(length);
                continue;
            }
            if track.sent.as_ref().is_none_or(|it| it.1 != *record) {
                track.sent = Some((tick, record.clone()));
            }
            track.debt = 0.0;
            carried.push((entry.key, record.clone()));
        }
        while self.unanswered.pop_front_if(|it| it.1.is_empty() || tick - it.0 > 2 * OLDEST_BASELINE).is_some() {}
        self.unanswered.push_back((tick, carried));
        out
    }
}

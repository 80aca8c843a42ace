//! Every track and ring on one water, and the search for those that are near a query.

use std::sync::Arc;

use fearless_simd::Simd;
use glam::DVec2;

use super::log::{Entry, LoggedRing, TrackLog, size_cm};
use super::source::interval_s;
use super::track::{Surroundings, Track};
use super::track_sum::TrackSum;
use super::{PlacedRing, Ring, WakeMotion, WakeSource, Wakes};
use crate::sea::ChartBvh;
use crate::water::ray::{Ray, SurfaceBounds};
use crate::{Result, SeaSettings};

/// A hull that is within this many stronger wakes leaves none. A new ring among this many drops the weakest.
const MAX_IN_ONE_PLACE: usize = 16;
/// Past these totals there are no new wakes, and a new ring drops the weakest of all.
const MAX_TRACKS: usize = 4096;
const MAX_RINGS: usize = 256;
/// Whatever has faded is kept for this long, since prediction and lag compensation look back.
const HISTORY_S: f64 = 3.0;

/// A body that is asking about the water, which does not feel its own rings or its own fresh wake.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnWake {
    pub id: u64,
    pub position_m: DVec2,
}

#[derive(Clone)]
struct BoundedTrack {
    track: Arc<Track>,
    /// The end of the track's interval that holds the present, and a rectangle round its waves up to then.
    until_s: f64,
    bounds_m: Option<[DVec2; 2]>,
}

/// The wake layer. What it gives at a time depends only on its log.
#[derive(Clone)]
pub(crate) struct WakeField {
    surroundings: Arc<Surroundings>,
    log: Wakes,
    time_s: f64,
    /// These are in the order of the log's own.
    tracks: Vec<BoundedTrack>,
    rings: Vec<PlacedRing>,
    track_bvh: ChartBvh,
    ring_bvh: ChartBvh,
    /// Working memory for building them.
    rectangles: Vec<(usize, [DVec2; 2])>,
}

/// Keeping the log.
impl WakeField {
    pub fn new(sea: &SeaSettings) -> Self {
        Self {
            surroundings: Arc::new(Surroundings::of(sea)),
            log: Wakes::default(),
            time_s: 0.0,
            tracks: Vec::new(),
            rings: Vec::new(),
            track_bvh: ChartBvh::default(),
            ring_bvh: ChartBvh::default(),
            rectangles: Vec::new(),
        }
    }

    pub fn log(&self) -> &Wakes {
        &self.log
    }

    /// Replaces the log. It may come from a file, so it is entered piece by piece, and anything out of range is left out.
    pub fn set_log(&mut self, log: &Wakes) {
        self.log = Wakes { last_ring_serial: log.last_ring_serial, ..Wakes::default() };
        self.tracks.clear();
        self.rings.clear();
        self.track_bvh.nodes.clear();
        for (&id, track) in &log.tracks {
            self.insert_entries(id, track.size_cm, &track.entries);
        }
        for &logged in &log.rings {
            self.insert_ring(logged);
        }
        self.index_rings();
        self.index_tracks();
    }

    pub fn advance_to(&mut self, time_s: f64) {
        self.time_s = time_s;
        if self.tracks.iter().any(|bounded| bounded.until_s != interval_end_s(&bounded.track, time_s)) {
            self.index_tracks();
        }
    }

    /// Logs a source, if one of its regular times has passed since it was last logged. The entry has no effect yet, so
    /// the search need not know of it until the time is next set.
    pub fn record(&mut self, id: u64, source: &WakeSource) -> Result<()> {
        source.check()?;
        let (size_cm, interval_s) = (size_cm(source), interval_s(source.size_m.y));
        let index = (self.time_s / interval_s).floor();
        let entry = Entry::new(index as i64, source, self.time_s - index * interval_s);
        let newest = self.log.tracks.get(&id).filter(|log| log.size_cm == size_cm).and_then(|log| log.entries.last());
        let is_logged = newest.is_some_and(|newest| newest.index == entry.index);
        if !is_logged && !entry.is_empty() && !self.is_crowded_out(id, source.position_m, entry.strength_m()) {
            self.insert_entries(id, size_cm, &[entry]);
        }
        Ok(())
    }

    fn is_crowded_out(&self, id: u64, position_m: DVec2, strength_m: f64) -> bool {
        let own_m = self.place_of(id).map_or(strength_m, |place| self.tracks[place].track.strength_m.max(strength_m));
        let mut cursor = 0;
        let here = std::iter::from_fn(|| self.track_bvh.next_chart(&mut cursor, &[position_m]));
        let is_stronger = |other: &Track| (other.strength_m, id) > (own_m, other.id);
        here.filter(|&place| is_stronger(&self.tracks[place].track)).nth(MAX_IN_ONE_PLACE - 1).is_some()
    }

    fn place_of(&self, id: u64) -> std::result::Result<usize, usize> {
        self.tracks.binary_search_by_key(&id, |bounded| bounded.track.id)
    }

    pub(super) fn insert_entries(&mut self, id: u64, size_cm: [u32; 2], entries: &[Entry]) {
        let place = self.place_of(id);
        if entries.is_empty() || (place.is_err() && self.tracks.len() >= MAX_TRACKS) {
            return;
        }
        let log = self.log.tracks.entry(id).or_insert_with(|| TrackLog::new(size_cm));
        if log.size_cm != size_cm {
            *log = TrackLog::new(size_cm);
        }
        for &entry in entries {
            log.push(entry);
        }
        match place {
            Ok(place) => {
                let bounded = &mut self.tracks[place];
                *Arc::make_mut(&mut bounded.track) = Track::new(id, log, &self.surroundings, Some(&bounded.track));
                bounded.until_s = f64::NAN;
            }
            Err(place) => {
                let track = Arc::new(Track::new(id, log, &self.surroundings, None));
                self.tracks.insert(place, BoundedTrack { track, until_s: f64::NAN, bounds_m: None });
                for later in self.track_bvh.nodes.iter_mut().filter_map(|node| node.chart.as_mut()) {
                    *later += usize::from(*later >= place);
                }
            }
        }
    }

    pub fn add_ring(&mut self, ring: Ring, owner: Option<u64>) -> Result<()> {
        ring.check()?;
        self.log.last_ring_serial = self.log.last_ring_serial.wrapping_add(1);
        self.insert_ring(LoggedRing { serial: self.log.last_ring_serial, owner, ring });

        let is_here = |other: &&PlacedRing| {
            let [min_m, max_m] = other.bounds_m();
            self.rings.len() > MAX_RINGS || ring.position_m.clamp(min_m, max_m) == ring.position_m
        };
        let rivals = self.rings.iter().filter(is_here).filter(|other| other.end_s() > self.time_s);
        if rivals.clone().count() > MAX_IN_ONE_PLACE || self.rings.len() > MAX_RINGS {
            let weakest = rivals.min_by(|a, b| a.strength_m(self.time_s).total_cmp(&b.strength_m(self.time_s)));
            let serial = weakest.map_or(self.rings[0].logged.serial, |weakest| weakest.logged.serial);
            self.remove_ring(serial);
        }
        self.index_rings();
        Ok(())
    }

    /// Adds a ring, or replaces the one with its serial number.
    pub(super) fn insert_ring(&mut self, logged: LoggedRing) {
        self.remove_ring(logged.serial);
        if logged.ring.check().is_ok() && self.rings.len() <= MAX_RINGS {
            let place = self.log.rings.partition_point(|other| other.serial < logged.serial);
            self.log.rings.insert(place, logged);
            self.rings.insert(place, PlacedRing::new(logged, &self.surroundings));
        }
    }

    pub(super) fn remove_ring(&mut self, serial: u64) {
        self.log.rings.retain(|logged| logged.serial != serial);
        self.rings.retain(|placed| placed.logged.serial != serial);
    }

    /// The newest ring that a body has made.
    #[cfg(feature = "world")]
    pub fn newest_ring_of(&self, owner: u64) -> Option<Ring> {
        self.log.rings.iter().rfind(|logged| logged.owner == Some(owner)).map(|logged| logged.ring)
    }

    /// Puts another ring in the place of that one.
    #[cfg(feature = "world")]
    pub fn replace_newest_ring_of(&mut self, owner: u64, ring: Ring) {
        if let Some(&logged) = self.log.rings.iter().rfind(|logged| logged.owner == Some(owner)) {
            self.insert_ring(LoggedRing { ring, ..logged });
            self.index_rings();
        }
    }

    /// Drops whatever faded a while ago.
    pub fn forget_faded(&mut self) {
        let oldest_s = self.time_s - HISTORY_S;
        if self.log.tracks.values().any(|log| log.end_s() < oldest_s) {
            self.log.tracks.retain(|_, log| log.end_s() >= oldest_s);
            self.tracks.retain(|bounded| self.log.tracks.contains_key(&bounded.track.id));
            self.index_tracks();
        }
        if self.rings.iter().any(|ring| ring.end_s() < oldest_s) {
            self.rings.retain(|ring| ring.end_s() >= oldest_s);
            self.log.rings.clear();
            self.log.rings.extend(self.rings.iter().map(|ring| ring.logged));
            self.index_rings();
        }
    }

    /// Drops whatever was logged after a time, since the clock has gone back to it.
    #[cfg(feature = "world")]
    pub fn forget_after(&mut self, time_s: f64) {
        let mut log = self.log.clone();
        for track in log.tracks.values_mut() {
            let interval_s = track.interval_s();
            track.entries.retain(|entry| entry.index as f64 * interval_s < time_s);
        }
        log.rings.retain(|logged| logged.ring.time_s < time_s + super::LATENCY_ALLOWANCE_S);
        self.set_log(&log);
    }

    pub(super) fn index_tracks(&mut self) {
        self.rectangles.clear();
        for (place, bounded) in self.tracks.iter_mut().enumerate() {
            let until_s = interval_end_s(&bounded.track, self.time_s);
            if std::mem::replace(&mut bounded.until_s, until_s) != until_s {
                bounded.bounds_m = bounded.track.bounds_m(until_s);
            }
            self.rectangles.extend(bounded.bounds_m.map(|bounds_m| (place, bounds_m)));
        }
        self.track_bvh.rebuild(&mut self.rectangles);
    }

    pub(super) fn index_rings(&mut self) {
        self.rectangles.clear();
        self.rectangles.extend(self.rings.iter().map(PlacedRing::bounds_m).enumerate());
        self.ring_bvh.rebuild(&mut self.rectangles);
    }
}

fn interval_end_s(track: &Track, time_s: f64) -> f64 {
    ((time_s / track.interval_s).floor() + 1.0) * track.interval_s
}

/// Queries.
impl WakeField {
    #[inline(always)]
    pub fn may_reach(&self, positions_m: &[DVec2]) -> bool {
        self.track_bvh.next_chart(&mut 0, positions_m).is_some()
            || self.ring_bvh.next_chart(&mut 0, positions_m).is_some()
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Arc<Track>> {
        self.tracks.iter().map(|bounded| &bounded.track)
    }

    pub fn rings(&self) -> &[PlacedRing] {
        &self.rings
    }

    /// Gives `add` each wake's and each ring's part at each position that it may reach, with that position's index.
    ///
    /// The time is the present, or up to 3 s before it. `depths_m` is empty for the surface. Without `HAS_MOTION`, only
    /// the heights are right.
    #[inline(always)]
    pub fn visit<S: Simd, const HAS_MOTION: bool>(
        &self,
        simd: S,
        query: Query,
        mut add: impl FnMut(usize, WakeMotion),
    ) {
        let Query { time_s, own, positions_m, depths_m } = query;
        let depth_m = |point: usize| depths_m.get(point).copied().unwrap_or(0.0);
        let mut cursor = 0;
        while let Some(place) = self.track_bvh.next_chart(&mut cursor, positions_m) {
            let (track, leaf) = (&self.tracks[place].track, &self.track_bvh.nodes[cursor - 1]);
            let own_position_m = own.filter(|own| own.id == track.id).map(|own| own.position_m);
            let sum = TrackSum::new(simd, track, time_s, own_position_m);
            if sum.is_empty() {
                continue;
            }
            for (point, &position_m) in positions_m.iter().enumerate() {
                if leaf.contains(position_m) {
                    add(point, sum.at::<HAS_MOTION>(position_m, depth_m(point)));
                }
            }
        }
        let mut cursor = 0;
        while let Some(place) = self.ring_bvh.next_chart(&mut cursor, positions_m) {
            let ring = &self.rings[place];
            if own.is_none_or(|own| ring.logged.owner != Some(own.id)) && ring.age(time_s).is_some() {
                for (point, &position_m) in positions_m.iter().enumerate() {
                    add(point, ring.at(time_s, position_m, depth_m(point)));
                }
            }
        }
    }

    /// The surface at one position, at the present or up to 3 s before it.
    #[cfg(feature = "net")]
    pub fn surface_at(&self, time_s: f64, position_m: DVec2) -> WakeMotion {
        let (mut sum, query) =
            (WakeMotion::default(), Query { time_s, own: None, positions_m: &[position_m], depths_m: &[] });
        if self.may_reach(query.positions_m) {
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => self.visit::<_, true>(simd, query, |_, part| sum += part));
        }
        sum
    }

    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub(in crate::water) fn add_bounds(&self, ray: &Ray, sum: &mut SurfaceBounds) {
        /// No wake is steeper than this.
        const MAX_SLOPE: f64 = 0.7;
        let tracks =
            self.tracks.iter().filter(|bounded| bounded.bounds_m.is_some_and(|bounds_m| ray.passes_over(bounds_m)));
        let rings = self.rings.iter().filter(|ring| ray.passes_over(ring.bounds_m()));
        let max_height_m = tracks.map(|bounded| bounded.track.max_height_m()).sum::<f64>()
            + rings.map(PlacedRing::max_height_m).sum::<f64>();
        if max_height_m > 0.0 {
            *sum += SurfaceBounds { max_height_m, max_slope: MAX_SLOPE };
        }
    }
}

/// Some points at which the wakes are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub time_s: f64,
    pub own: Option<OwnWake>,
    pub positions_m: &'a [DVec2],
    pub depths_m: &'a [f32],
}

impl std::fmt::Debug for WakeField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WakeField").field("wakes", &self.tracks.len()).field("rings", &self.rings.len()).finish()
    }
}

//! The log of every wake and ring. Its entries are whole numbers, so that every machine has exactly the same ones.

use std::collections::BTreeMap;

use glam::{DVec2, I16Vec2, I64Vec2, U16Vec2, UVec2};

use super::source::interval_s;
use super::{Ring, WakeSource};

/// A track keeps this many entries.
pub(super) const ENTRIES: usize = 64;
/// An entry fades out between these ages, in intervals.
pub(super) const FADE_START: f64 = 46.0;
pub(super) const FADE_END: f64 = 62.0;

const CM_PER_M: f64 = 100.0;
const LITRES_PER_M3: f64 = 1000.0;

/// The wakes and rings on a [`Water`](crate::Water), as plain data that can be kept and put back.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub struct Wakes {
    pub(super) tracks: BTreeMap<u64, TrackLog>,
    /// They are in the order of their serial numbers.
    pub(super) rings: Vec<LoggedRing>,
    pub(super) last_ring_serial: u64,
}

impl Wakes {
    /// The number of things whose wakes have not yet faded.
    pub fn wake_count(&self) -> usize {
        self.tracks.len()
    }

    /// The rings that have not yet faded.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = Ring> {
        self.rings.iter().map(|logged| logged.ring)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct TrackLog {
    /// The length and the beam.
    pub size_cm: [u32; 2],
    /// They are in order of time. There is none for a time at which the hull made no wake.
    pub entries: Vec<Entry>,
}

impl TrackLog {
    pub fn new(size_cm: [u32; 2]) -> Self {
        Self { size_cm, entries: Vec::with_capacity(ENTRIES) }
    }

    pub fn size_m(&self) -> DVec2 {
        UVec2::from(self.size_cm).as_dvec2() / CM_PER_M
    }

    pub fn interval_s(&self) -> f64 {
        interval_s(self.size_m().y)
    }

    /// Adds the newest entry. Any that are as late, or too old to show beside it, are dropped.
    pub fn push(&mut self, entry: Entry) {
        let kept = entry.index.saturating_sub(ENTRIES as i64 - 1)..entry.index;
        self.entries.retain(|earlier| kept.contains(&earlier.index));
        self.entries.push(entry);
    }

    /// The time at which the last of it has faded.
    pub fn end_s(&self) -> f64 {
        self.entries.last().map_or(f64::MIN, |newest| (newest.index as f64 + FADE_END) * self.interval_s())
    }
}

pub(super) fn size_cm(source: &WakeSource) -> [u32; 2] {
    (source.size_m * CM_PER_M).round().as_uvec2().into()
}

/// A [`WakeSource`] at one of its track's regular times.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Entry {
    /// Its time, in intervals.
    pub index: i64,
    position_cm: [i64; 2],
    velocity_cm_s: [i16; 2],
    volume_litres: u32,
    sigma_cm: [u16; 2],
    foam: u8,
}

impl Entry {
    /// Makes the entry for a time that was `earlier_s` before the source's own.
    pub(super) fn new(index: i64, source: &WakeSource, earlier_s: f64) -> Self {
        Self {
            index,
            position_cm: ((source.position_m - source.velocity_m_s * earlier_s) * CM_PER_M).round().as_i64vec2().into(),
            velocity_cm_s: (source.velocity_m_s * CM_PER_M).round().as_i16vec2().into(),
            volume_litres: (source.volume_m3 * LITRES_PER_M3).round() as u32,
            sigma_cm: (source.sigma_m * CM_PER_M).round().as_u16vec2().into(),
            foam: (source.foam * f64::from(u8::MAX)).round() as u8,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.volume_litres == 0 && self.foam == 0
    }

    pub(super) fn source(&self, size_m: DVec2) -> WakeSource {
        let source = WakeSource {
            position_m: I64Vec2::from(self.position_cm).as_dvec2() / CM_PER_M,
            velocity_m_s: I16Vec2::from(self.velocity_cm_s).as_dvec2() / CM_PER_M,
            size_m,
            volume_m3: f64::from(self.volume_litres) / LITRES_PER_M3,
            sigma_m: U16Vec2::from(self.sigma_cm).as_dvec2() / CM_PER_M,
            foam: f64::from(self.foam) / f64::from(u8::MAX),
        };
        source.clamped()
    }

    /// The depth of the hollow that it would press if it stood still, by which wakes are ranked.
    pub(super) fn strength_m(&self) -> f64 {
        let source = self.source(DVec2::ONE);
        source.volume_m3 / (std::f64::consts::TAU * source.sigma_m.element_product())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LoggedRing {
    pub serial: u64,
    /// The body that made it, which does not feel it.
    pub owner: Option<u64>,
    pub ring: Ring,
}

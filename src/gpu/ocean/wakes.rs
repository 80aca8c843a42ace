//! Packs the wakes and rings of one time for `ocean/wake.wgsl`.
//!
//! The memory begins with a header for each track, and then has each ring, and then each track's pushes. Ages and
//! drifts are worked out here in `f64`, so the shader needs no clock.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, Vec2};

use super::anchored;
use super::memory::{RING_TABLE_ADDRESS, Texel};
use crate::water::wake::{
    Footprint, MARGIN_PER_DISTANCE, MARGIN_SIGMAS, OPEN_M, PlacedRing, Push, RING_KNOTS, TRACK_KNOTS, Track, WakeField,
};

/// The GPU has the wakes of this many hulls, and this many rings: those that look largest from the focus.
const MAX_TRACKS: usize = 48;
const MAX_RINGS: usize = 96;
/// This is added to every distance from the focus, so that a ripple close by does not outrank a ship's wake.
const DISTANCE_BIAS_M: f64 = 30.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedTrack {
    /// A rectangle round it. This and its pushes are measured from its anchor.
    bounds_m: [Vec2; 2],
    anchor: IVec2,
    first_push_address: u32,
    end_address: u32,
    size_m: Vec2,
    interval_s: f32,
    meets_land: u32,
    footprint_centre_m: Vec2,
    footprint_heading: Vec2,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedPush {
    position_m: Vec2,
    velocity_m_s: Vec2,
    age_s: f32,
    /// How much it counts toward the mask, and the margin over which the mask fades.
    presence: f32,
    margin_m: f32,
    foam: f32,
    weight_m3_s: f32,
    across_m: f32,
    elongation_m: f32,
    padding: f32,
    knots_m: [f32; TRACK_KNOTS.next_multiple_of(4)],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedRing {
    anchor: IVec2,
    position_m: Vec2,
    sigma_m: f32,
    scale_m: f32,
    /// Its age in the table's units, and in seconds.
    age: f32,
    age_s: f32,
    knots_m: [f32; RING_KNOTS],
}

/// How many of each the memory holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct WakeCounts {
    pub tracks: u32,
    pub rings: u32,
}

#[derive(Debug, Default)]
pub(super) struct Wakes {
    tracks: Vec<Arc<Track>>,
    rings: Vec<PlacedRing>,
    /// What [`pack`](Self::pack) last made.
    pub texels: Vec<Texel>,
}

impl Wakes {
    pub fn set(&mut self, field: &WakeField, focus_m: DVec2) {
        /// Even a wake with no waves has foam, which counts as this high.
        const FOAM_AS_HEIGHT_M: f64 = 0.05;
        let time_s = field.time_s();
        let prominence = |height_m: f64, place_m: DVec2| height_m / (place_m.distance(focus_m) + DISTANCE_BIAS_M);

        self.tracks.clear();
        self.tracks.extend(field.tracks().cloned());
        keep_greatest(&mut self.tracks, MAX_TRACKS, |track| {
            let nearest_m = |[min_m, max_m]: [DVec2; 2]| focus_m.clamp(min_m, max_m);
            let height_m = track.strength_m + FOAM_AS_HEIGHT_M;
            track.bounds_m(time_s).map_or(0.0, |bounds_m| prominence(height_m, nearest_m(bounds_m)))
        });
        self.rings.clear();
        self.rings.extend(field.rings());
        keep_greatest(&mut self.rings, MAX_RINGS, |ring| prominence(ring.strength_m(time_s), ring.centre_m(time_s)));
    }

    /// How far they can lift or lower the surface.
    pub fn reach_m(&self) -> f64 {
        let rings_m = self.rings.iter().map(PlacedRing::max_height_m);
        self.tracks.iter().map(|track| track.max_height_m()).chain(rings_m).fold(0.0, f64::max)
    }

    pub fn pack(&mut self, time_s: f64) -> WakeCounts {
        let texels = &mut self.texels;
        texels.clear();
        texels.resize(self.tracks.len() * texels_in::<PackedTrack>(), Texel::default());

        let mut counts = WakeCounts { tracks: self.tracks.len() as u32, rings: 0 };
        for ring in self.rings.iter().filter_map(|ring| pack_ring(ring, time_s)) {
            append(texels, &ring);
            counts.rings += 1;
        }
        for (index, track) in self.tracks.iter().enumerate() {
            let Some(bounds_m) = track.bounds_m(time_s) else { continue };
            let (anchor_m, first_push_address) = (track.origin_m.round(), texels.len() as u32);
            for push in track.pushes(time_s) {
                append(texels, &pack_push(track, &push, anchor_m));
            }
            let footprint = Footprint::new(track, time_s);
            let header = PackedTrack {
                bounds_m: bounds_m.map(|corner_m| (corner_m - anchor_m).as_vec2()),
                anchor: anchor_m.as_ivec2(),
                first_push_address,
                end_address: texels.len() as u32,
                size_m: track.size_m,
                interval_s: track.interval_s as f32,
                meets_land: track.meets_land.into(),
                footprint_centre_m: footprint.centre_m + (track.origin_m - anchor_m).as_vec2(),
                footprint_heading: footprint.heading,
            };
            let place = &mut texels[index * texels_in::<PackedTrack>()..][..texels_in::<PackedTrack>()];
            place.copy_from_slice(bytemuck::cast_slice(&[header]));
        }
        debug_assert!(texels.len() <= RING_TABLE_ADDRESS);
        counts
    }
}

fn keep_greatest<T>(items: &mut Vec<T>, count: usize, size: impl Fn(&T) -> f64) {
    if items.len() > count {
        // The bits of a positive number sort as the number does.
        items.sort_by_cached_key(|item| std::cmp::Reverse(size(item).to_bits()));
        items.truncate(count);
    }
}

const fn texels_in<T>() -> usize {
    size_of::<T>() / size_of::<Texel>()
}

fn append<T: Pod>(texels: &mut Vec<Texel>, packed: &T) {
    texels.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(packed)));
}

fn pack_push(track: &Track, push: &Push, anchor_m: DVec2) -> PackedPush {
    let knot_m = |knot: usize| push.knots_m.map_or(OPEN_M, |knots_m| knots_m[knot.min(TRACK_KNOTS - 1)]);
    PackedPush {
        position_m: (push.position_m - anchor_m).as_vec2(),
        velocity_m_s: push.velocity_m_s,
        age_s: push.age_s,
        presence: if push.volume_m3 > 0.0 { (4.0 * push.fade).min(1.0) } else { 0.0 },
        margin_m: MARGIN_SIGMAS * push.sigma_m.x + MARGIN_PER_DISTANCE * push.velocity_m_s.length() * push.age_s,
        foam: push.foam,
        weight_m3_s: push.fade * push.volume_m3 * track.interval_s as f32,
        across_m: push.sigma_m.y,
        elongation_m: track.elongation_m(push),
        padding: 0.0,
        knots_m: std::array::from_fn(knot_m),
    }
}

fn pack_ring(ring: &PlacedRing, time_s: f64) -> Option<PackedRing> {
    let (age, (anchor, position_m)) = (ring.age(time_s)?, anchored(ring.centre_m(time_s)));
    Some(PackedRing {
        anchor,
        position_m,
        sigma_m: ring.logged.ring.sigma_m as f32,
        scale_m: ring.scale_m,
        age,
        age_s: age * ring.time_unit_s as f32,
        knots_m: ring.knots_m.unwrap_or([OPEN_M; RING_KNOTS]),
    })
}

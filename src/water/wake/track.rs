//! One hull's log, made ready for queries.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DVec2, FloatExt, Vec2};

use super::LATENCY_ALLOWANCE_S;
use super::horizon::{Lookout, OPEN_M, TRACK_KNOTS, left_after};
use super::log::{ENTRIES, Entry, FADE_END, FADE_START, TrackLog};
use crate::sea::{Coast, FlowMap, SeaSettings, WaterLevel, rectangle_around};

/// An entry fades in over this many intervals. A quicker start would make the water beside the hull pulse.
pub(super) const FADE_IN: f32 = 2.3;
/// An entry's waves add up to anything only on a circle that starts at its place, and whose diameter is half the
/// distance that the hull has gone since. They are cut off over a margin outside that circle, which is this many of the
/// patch's standard deviations plus this share of that distance.
pub(crate) const MARGIN_SIGMAS: f32 = 3.0;
pub(crate) const MARGIN_PER_DISTANCE: f32 = 0.2;
/// Something that is slower than this through the water makes no waves.
const MIN_SPEED_M_S: f64 = 0.3;
/// A patch presses no deeper than this many times its smaller standard deviation, or its waves would break.
const MAX_HOLLOW_IN_SIGMAS: f64 = 2.0;

/// What wakes need to know of their sea.
pub(super) struct Surroundings {
    pub gravity_m_s2: f64,
    pub density_kg_m3: f64,
    current_m_s: DVec2,
    flow_map: Option<FlowMap>,
    level: WaterLevel,
    coast: Option<Arc<dyn Coast>>,
}

impl Surroundings {
    pub fn of(sea: &SeaSettings) -> Self {
        Self {
            gravity_m_s2: sea.gravity_m_s2,
            density_kg_m3: sea.density_kg_m3,
            current_m_s: sea.current_m_s,
            flow_map: sea.flow_map.clone(),
            level: WaterLevel::new(sea),
            coast: sea.shelter.as_ref().and_then(|shelter| shelter.coast.clone()),
        }
    }

    /// Waves drift for their whole life with the current in which they were made.
    pub fn drift_m_s(&self, position_m: DVec2, time_s: f64) -> DVec2 {
        let flow = |map: &FlowMap| map.gain(self.level.at(time_s).flood) * map.velocity_m_s(position_m);
        self.current_m_s + self.flow_map.as_ref().map_or(DVec2::ZERO, flow)
    }

    /// Returns `None` if there is no land within range.
    pub fn lookout(&self, position_m: DVec2, time_s: f64, range_m: f64) -> Option<Lookout<'_>> {
        let (coast, level_m) = (self.coast.as_deref()?, self.level.at(time_s).level_m);
        (coast.clearance_m(position_m, level_m) < range_m).then_some(Lookout { coast, level_m, position_m, range_m })
    }
}

/// One entry, with what follows from it and from the sea.
#[derive(Clone, Copy, Debug)]
struct Emission {
    entry: Entry,
    position_m: DVec2,
    drift_m_s: Vec2,
    /// The velocity through the water.
    velocity_m_s: Vec2,
    volume_m3: f32,
    sigma_m: Vec2,
    foam: f32,
    knots_m: Option<[f32; TRACK_KNOTS]>,
}

impl Emission {
    fn new(entry: Entry, log: &TrackLog, surroundings: &Surroundings) -> Self {
        let (source, time_s) = (entry.source(log.size_m()), entry.index as f64 * log.interval_s());
        let drift_m_s = surroundings.drift_m_s(source.position_m, time_s);
        let (heading, speed_m_s) = (source.velocity_m_s - drift_m_s).normalize_and_length();
        // The closed form holds for a patch that is no wider than it is long.
        let sigma_m = DVec2::new(source.sigma_m.x, source.sigma_m.min_element());
        let max_volume_m3 = std::f64::consts::TAU * sigma_m.element_product() * MAX_HOLLOW_IN_SIGMAS * sigma_m.y;
        let is_moving = speed_m_s >= MIN_SPEED_M_S;

        let longest_way_m = speed_m_s * FADE_END * log.interval_s();
        let range_m = (0.5 + f64::from(MARGIN_PER_DISTANCE)) * longest_way_m + f64::from(MARGIN_SIGMAS) * sigma_m.x;
        let lookout = surroundings.lookout(source.position_m, time_s, range_m).filter(|_| is_moving);
        Self {
            entry,
            position_m: source.position_m,
            drift_m_s: drift_m_s.as_vec2(),
            velocity_m_s: if is_moving { heading * speed_m_s } else { DVec2::X * MIN_SPEED_M_S }.as_vec2(),
            volume_m3: if is_moving { source.volume_m3.min(max_volume_m3) as f32 } else { 0.0 },
            sigma_m: sigma_m.as_vec2(),
            foam: source.foam as f32,
            knots_m: lookout.map(|lookout| lookout.track_knots_m(heading.as_vec2())),
        }
    }
}

/// One entry at one time: a short push on the surface, some time ago.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    /// Where the water that was pushed is now.
    pub position_m: DVec2,
    pub age_s: f32,
    /// The source's velocity through the water.
    pub velocity_m_s: Vec2,
    pub volume_m3: f32,
    pub sigma_m: Vec2,
    /// How far it has faded in, and not yet out.
    pub fade: f32,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "foam is only drawn"))]
    pub foam: f32,
    pub knots_m: Option<[f32; TRACK_KNOTS]>,
}

impl Push {
    /// The share of its waves that land lets through to an offset from it.
    pub fn visibility(&self, offset_m: Vec2) -> f32 {
        let Some(knots_m) = self.knots_m else { return 1.0 };
        let distance_m = offset_m.length().hypot(self.sigma_m.y);
        let sine = self.velocity_m_s.normalize().perp_dot(offset_m) / distance_m;
        let place = 0.5 * (sine + 1.0) * (TRACK_KNOTS - 1) as f32;
        let before = (place as usize).min(TRACK_KNOTS - 2);
        left_after(offset_m.length(), knots_m[before].lerp(knots_m[before + 1], place - before as f32))
    }
}

/// One number for each entry, from the oldest on. The places past the last entry have no volume.
pub(super) type Lanes = [f32; ENTRIES];

/// A track's entries with one to each SIMD lane. Positions are from the newest entry's, and times are before its time.
#[derive(Clone, Debug)]
pub(super) struct TrackLanes {
    pub earlier_s: Lanes,
    pub offset_m: [Lanes; 2],
    pub drift_m_s: [Lanes; 2],
    pub velocity_m_s: [Lanes; 2],
    pub speed_m_s: Lanes,
    pub volume_m3: Lanes,
    pub sigma_m: [Lanes; 2],
    /// The imaginary part of the distance, which stands for the patch being longer than it is wide.
    pub elongation_m: Lanes,
    pub knots_m: [Lanes; TRACK_KNOTS],
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub id: u64,
    /// The length and the beam.
    pub size_m: Vec2,
    pub interval_s: f64,
    pub(super) gravity_m_s2: f32,
    emissions: ArrayVec<Emission, ENTRIES>,
    /// The newest entry's place and time.
    pub origin_m: DVec2,
    pub(super) newest_s: f64,
    pub(super) lanes: TrackLanes,
    pub meets_land: bool,
    /// The greatest [strength](Entry::strength_m) of its entries.
    pub strength_m: f64,
}

impl Track {
    /// Makes a track from a log that has entries. Whatever the `earlier` track has of them is not worked out again.
    pub(super) fn new(id: u64, log: &TrackLog, surroundings: &Surroundings, earlier: Option<&Self>) -> Self {
        let size_m = log.size_m().as_vec2();
        let earlier = earlier.filter(|earlier| earlier.size_m == size_m).map_or(&[][..], |earlier| &earlier.emissions);
        let emission = |&entry: &Entry| match earlier.binary_search_by_key(&entry.index, |known| known.entry.index) {
            Ok(place) if earlier[place].entry == entry => earlier[place],
            _ => Emission::new(entry, log, surroundings),
        };
        let emissions: ArrayVec<Emission, ENTRIES> = log.entries.iter().take(ENTRIES).map(emission).collect();
        let newest = emissions[emissions.len() - 1];
        let (interval_s, gravity_m_s2) = (log.interval_s(), surroundings.gravity_m_s2 as f32);

        // The spare lanes repeat the newest entry, which keeps their arithmetic finite.
        let lanes =
            |of: &dyn Fn(&Emission) -> f32| std::array::from_fn(|lane| of(emissions.get(lane).unwrap_or(&newest)));
        let pairs = |of: &dyn Fn(&Emission) -> Vec2| [0, 1].map(|axis| lanes(&|emission| of(emission)[axis]));
        let meets_land = emissions.iter().any(|emission| emission.knots_m.is_some());
        let knots_m = |knot: usize| {
            if meets_land {
                lanes(&|emission| emission.knots_m.map_or(OPEN_M, |knots_m| knots_m[knot]))
            } else {
                [OPEN_M; ENTRIES]
            }
        };
        let lanes = TrackLanes {
            earlier_s: lanes(&|emission| {
                ((newest.entry.index as f64 - emission.entry.index as f64) * interval_s) as f32
            }),
            offset_m: pairs(&|emission| (emission.position_m - newest.position_m).as_vec2()),
            drift_m_s: pairs(&|emission| emission.drift_m_s),
            velocity_m_s: pairs(&|emission| emission.velocity_m_s),
            speed_m_s: lanes(&|emission| emission.velocity_m_s.length()),
            volume_m3: std::array::from_fn(|lane| emissions.get(lane).map_or(0.0, |emission| emission.volume_m3)),
            sigma_m: pairs(&|emission| emission.sigma_m),
            elongation_m: lanes(&|emission| elongation_m(emission.sigma_m, emission.velocity_m_s, gravity_m_s2)),
            knots_m: std::array::from_fn(knots_m),
        };
        Self {
            id,
            size_m,
            interval_s,
            gravity_m_s2,
            origin_m: newest.position_m,
            newest_s: newest.entry.index as f64 * interval_s,
            strength_m: log.entries.iter().map(Entry::strength_m).fold(0.0, f64::max),
            emissions,
            lanes,
            meets_land,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.emissions.len()
    }

    /// No part of its wake is farther than this from the still water.
    pub fn max_height_m(&self) -> f64 {
        4.0 * self.strength_m
    }

    pub fn elongation_m(&self, push: &Push) -> f32 {
        elongation_m(push.sigma_m, push.velocity_m_s, self.gravity_m_s2)
    }

    /// The entries that have been made by a time, and have not faded.
    pub fn pushes(&self, time_s: f64) -> impl Iterator<Item = Push> {
        self.pushes_since(time_s, f64::INFINITY)
    }

    pub(super) fn pushes_since(&self, time_s: f64, max_age_s: f64) -> impl Iterator<Item = Push> {
        let is_older = |emission: &Emission| time_s - emission.entry.index as f64 * self.interval_s > max_age_s;
        self.emissions[self.emissions.partition_point(is_older)..].iter().filter_map(move |emission| {
            let age_s = time_s - emission.entry.index as f64 * self.interval_s;
            let faded_in = ((age_s - LATENCY_ALLOWANCE_S) / self.interval_s).smoothstep(0.0, FADE_IN.into());
            let left = 1.0 - (age_s / self.interval_s).smoothstep(FADE_START, FADE_END);
            let Emission { velocity_m_s, volume_m3, sigma_m, knots_m, .. } = *emission;
            (age_s >= 0.0 && left > 0.0).then(|| Push {
                position_m: emission.position_m + emission.drift_m_s.as_dvec2() * age_s,
                age_s: age_s as f32,
                fade: (faded_in * left) as f32,
                foam: emission.foam * left as f32,
                velocity_m_s,
                volume_m3,
                sigma_m,
                knots_m,
            })
        })
    }

    /// A rectangle round all its waves and foam, from some seconds before a time up to that time.
    pub fn bounds_m(&self, time_s: f64) -> Option<[DVec2; 2]> {
        /// Lag compensation looks this far into the past.
        const HISTORY_S: f64 = 3.0;
        let shown = self.emissions.iter().filter_map(|emission| {
            let age_s = time_s - emission.entry.index as f64 * self.interval_s;
            (0.0..FADE_END * self.interval_s + HISTORY_S).contains(&age_s).then_some((emission, age_s))
        });
        let rectangle_m = |(emission, age_s): (&Emission, f64)| {
            let way_m = emission.velocity_m_s.as_dvec2() * age_s;
            let centre_m = emission.position_m + emission.drift_m_s.as_dvec2() * age_s + 0.25 * way_m;
            let radius_m = f64::from(0.25 + MARGIN_PER_DISTANCE) * way_m.length()
                + f64::from(MARGIN_SIGMAS * emission.sigma_m.x + self.size_m.y)
                + f64::from(emission.drift_m_s.length()) * HISTORY_S.max(self.interval_s)
                + f64::from(emission.velocity_m_s.length()) * self.interval_s;
            [centre_m - radius_m, centre_m + radius_m]
        };
        shown.map(rectangle_m).reduce(|first_m, second_m| rectangle_around([first_m, second_m]))
    }
}

fn elongation_m(sigma_m: Vec2, velocity_m_s: Vec2, gravity_m_s2: f32) -> f32 {
    gravity_m_s2 * (sigma_m.x * sigma_m.x - sigma_m.y * sigma_m.y) / (2.0 * velocity_m_s.length_squared())
}

//! Where on a deck a character can stand, and the ways between those places.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use crate::character::{Frame, Nearby};
use crate::hull::height_above;
use crate::{Base, BodyId, CharacterSettings, Deck};

/// Only this much (m) of a larger deck is mapped, each way.
const WIDEST_M: f64 = 400.0;

#[derive(Debug)]
struct Place {
    feet_m: DVec3,
    has_sky: bool,
    next: SmallVec<[u32; 8]>,
}

/// A grid with a place on each floor of each column. It keeps only the part that hangs together with most open deck.
#[derive(Debug)]
pub(super) struct Paths {
    places: Vec<Place>,
    kept: Vec<u32>,
}

impl Paths {
    pub fn on(deck: &Deck, build: &CharacterSettings) -> Self {
        // Finer than the capsule is wide, so no wall can stand between two neighbours.
        let cell_m = 0.83 * build.radius_m;
        let [least, greatest] =
            deck.bounds_m().map(|it| (it.xz().clamp_length_max(0.5 * WIDEST_M) / cell_m).as_ivec2());
        let (mut places, mut columns) = (Vec::<Place>::new(), HashMap::<IVec2, Range<usize>>::new());
        for cell in (least.x..=greatest.x).flat_map(|x| (least.y..=greatest.y).map(move |z| IVec2::new(x, z))) {
            let first = places.len();
            // A little off the centreline, where triangles' edges lie.
            places.extend(standing_room(deck, build, cell.as_dvec2() * cell_m + DVec2::new(1.3e-3, 0.7e-3)));
            let earlier =
                [(-1, -1), (-1, 0), (-1, 1), (0, -1)].map(|step| columns.get(&(cell + IVec2::from(step))).cloned());
            for there in earlier.into_iter().flatten().flatten() {
                for here in first..places.len() {
                    let ends: [&Place; 2] = [&places[here], &places[there]];
                    if (ends[0].feet_m.y - ends[1].feet_m.y).abs() < 0.95 * build.step_height_m {
                        places[here].next.push(there as u32);
                        places[there].next.push(here as u32);
                    }
                }
            }
            columns.insert(cell, first..places.len());
        }
        Self { kept: main_part(&places), places }
    }

    fn place(&self, index: u32) -> &Place {
        &self.places[index as usize]
    }

    /// The places under the sky, each with whether it is clear of every edge.
    pub fn open_m(&self) -> impl Iterator<Item = (DVec3, bool)> + Clone {
        self.kept.iter().map(|&it| self.place(it)).filter(|it| it.has_sky).map(|it| (it.feet_m, it.next.len() >= 8))
    }

    /// A place at random, in the open if a few tries find one.
    pub fn somewhere_m(&self, random: &mut fastrand::Rng) -> Option<DVec3> {
        let tries = std::iter::repeat_with(|| random.choice(&self.kept).map(|&it| self.place(it))).take(8).flatten();
        tries.max_by_key(|it| (it.has_sky, it.next.len())).map(|it| it.feet_m)
    }

    fn nearest(&self, feet_m: DVec3) -> Option<u32> {
        // Being on the right floor matters more.
        let gap = |&index: &u32| ((self.place(index).feet_m - feet_m) * DVec3::new(1.0, 2.0, 1.0)).length_squared();
        self.kept.iter().map(|it| (*it, gap(it))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// The way between the places nearest to two points, last place first. It keeps away from walls and drops.
    pub fn route_m(&self, from_m: DVec3, to_m: DVec3) -> Vec<DVec3> {
        let Some((start, end)) = self.nearest(from_m).zip(self.nearest(to_m)) else { return Vec::new() };
        let apart_cm = |a: u32, b: u32| (100.0 * self.place(a).feet_m.distance(self.place(b).feet_m)) as u32;
        let onward = |&here: &u32| {
            let cost =
                move |next: u32| apart_cm(here, next) + 10 * 8_u32.saturating_sub(self.place(next).next.len() as u32);
            self.place(here).next.iter().map(move |&next| (next, cost(next)))
        };
        let found = astar(&start, onward, |&it| apart_cm(it, end), |&it| it == end);
        found.into_iter().flat_map(|it| it.0).rev().map(|it| self.place(it).feet_m).collect()
    }
}

fn standing_room(deck: &Deck, build: &CharacterSettings, column_m: DVec2) -> Vec<Place> {
    let (base, mut heights_m) = (Base::ground(BodyId::new(0), deck), Vec::new());
    let line_m = deck.bounds_m().map(|corner_m| DVec3::new(column_m.x, corner_m.y, column_m.y));
    base.triangles_in(line_m, |corners_m| heights_m.extend(height_above(corners_m, column_m)));
    heights_m.sort_by(|a, b| b.total_cmp(a));
    heights_m.dedup_by(|lower, higher| *higher - *lower < build.step_height_m);
    let mut nearby = Nearby::new(build);
    let places = heights_m.iter().enumerate().filter_map(|(level, &height_m)| {
        let feet_m = line_m[0].with_y(height_m);
        nearby.gather(&[base], &Frame::default(), [feet_m; 2]);
        let resting_m = feet_m.with_y(nearby.floor(feet_m, 0.01)?.height_m);
        nearby.is_clear(resting_m).then(|| Place { feet_m, has_sky: level == 0, next: SmallVec::new() })
    });
    places.collect()
}

fn main_part(places: &[Place]) -> Vec<u32> {
    let (mut is_seen, mut best) = (vec![false; places.len()], (0, Vec::new()));
    for start in 0..places.len() {
        if !is_seen[start] {
            let part: Vec<u32> = bfs_reach(start as u32, |&it| places[it as usize].next.iter().copied()).collect();
            part.iter().for_each(|&it| is_seen[it as usize] = true);
            best = std::cmp::max_by_key(
                best,
                (part.iter().filter(|&&it| places[it as usize].has_sky).count(), part),
                |it| it.0,
            );
        }
    }
    best.1
}

//! Which points of the lattice are inside the hull.
//!
//! A point is inside if the model hems it in along at least five of the six directions. So an open hold counts, up to
//! its lowest rail, and so does a point behind a hole. A catamaran's tunnel, the lee of a sail and the air under a
//! flared bow do not.

use glam::{DVec3, IVec3};

use super::lattice::{Lattice, POINTS, index, mirrored, points};

/// A part aloft that is nowhere this many cells from its own surface is a spar or a fitting.
const THICK_CELLS: usize = 2;
/// How many cells a thin part may reach out from a thick one, as a stem or a keel does.
const REACH_CELLS: usize = 7;
/// A body with less than this share of the largest one's volume is left out.
const LEAST_SHARE: f64 = 0.01;
/// The same for a body aloft that only thin parts join to the hull.
const LEAST_SHARE_ALOFT: f64 = 0.4;

#[derive(Clone)]
pub(super) struct Solid {
    is_inside: Vec<bool>,
    /// The share of it that is open to one side.
    pub capped_share: f64,
}

impl Solid {
    /// `None` if the model encloses nothing.
    pub fn of(lattice: &Lattice) -> Option<Self> {
        let walls: Vec<usize> = points().map(|point| walls_around(lattice, point)).collect();
        let enclosed: Vec<bool> = walls.iter().map(|&walls| walls >= 5).collect();
        // Growing and shrinking again fills the tunnels that two small holes in line would leave.
        let mut filled = spread(&spread(&enclosed, true), false);
        for (filled, point) in filled.iter_mut().zip(points()) {
            *filled &= point.cmpgt(IVec3::ZERO).all() && point.cmplt(POINTS - 1).all();
        }

        let mut is_inside = (0..THICK_CELLS).fold(filled.clone(), |cells, _| spread(&cells, false));
        // A sonar dome or an outrigger stays. A crow's nest, or the air in a sail's belly, does not.
        keep_bodies(&mut is_inside, |body, hull| {
            body.bottom < hull.middle || body.size >= LEAST_SHARE_ALOFT * hull.size
        });
        // Low down, however thin a part is, it floats.
        let heights: Vec<i32> = points().zip(&is_inside).filter(|it| *it.1).map(|(point, _)| point.y).collect();
        let middle = heights.iter().sum::<i32>().checked_div(heights.len() as i32).unwrap_or(POINTS.y);
        for ((inside, &filled), point) in is_inside.iter_mut().zip(&filled).zip(points()) {
            *inside |= filled && point.y < middle;
        }
        for _ in 0..THICK_CELLS + REACH_CELLS {
            is_inside = spread(&is_inside, true).iter().zip(&filled).map(|(&near, &filled)| near && filled).collect();
        }
        keep_bodies(&mut is_inside, |body, hull| body.size >= LEAST_SHARE * hull.size);
        let count = is_inside.iter().filter(|&&it| it).count();
        let capped = is_inside.iter().zip(&walls).filter(|&(&inside, &walls)| inside && walls < 6).count();
        (count > 0).then(|| Self { is_inside, capped_share: capped as f64 / count as f64 })
    }

    pub fn contains(&self, point: IVec3) -> bool {
        index(point).is_some_and(|index| self.is_inside[index])
    }

    /// Every point that is inside.
    pub fn points(&self) -> impl Iterator<Item = IVec3> {
        points().filter(|&point| self.contains(point))
    }

    /// Its points that lie more than `tolerance_cells` from its mirror image in the lattice's middle plane.
    pub fn one_sided_points(&self, tolerance_cells: usize) -> Vec<IVec3> {
        let is_near = (0..tolerance_cells).fold(self.is_inside.clone(), |cells, _| spread(&cells, true));
        self.points().filter(|&point| index(mirrored(point)).is_some_and(|image| !is_near[image])).collect()
    }

    /// Takes away these points, and those within `reach_cells` of them that have no mirror image either.
    pub fn remove_one_sided(&mut self, one_sided: &[IVec3], reach_cells: usize) {
        let mut is_near = vec![false; self.is_inside.len()];
        for place in one_sided.iter().filter_map(|&point| index(point)) {
            is_near[place] = true;
        }
        let is_near = (0..reach_cells).fold(is_near, |cells, _| spread(&cells, true));
        let stays =
            |(point, is_near): (IVec3, bool)| self.contains(point) && (!is_near || self.contains(mirrored(point)));
        self.is_inside = points().zip(is_near).map(stays).collect();
    }

    /// A box around it, with a margin.
    pub fn bounds_m(&self, lattice: &Lattice) -> [DVec3; 2] {
        let least = self.points().fold(IVec3::MAX, IVec3::min);
        let greatest = self.points().fold(IVec3::MIN, IVec3::max);
        [least - 2, greatest + 2].map(|point| lattice.position_m(point.as_dvec3()))
    }
}

fn walls_around(lattice: &Lattice, point: IVec3) -> usize {
    let walls = |axis: usize| match lattice.line(axis, point) {
        [] => 0,
        line => {
            usize::from(line[0].at < f64::from(point[axis]))
                + usize::from(line[line.len() - 1].at > f64::from(point[axis]))
        }
    };
    (0..3).map(walls).sum()
}

fn neighbours(point: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES.into_iter().flat_map(move |step| [point - step, point + step])
}

/// Gives `value` to every point beside one that has it.
fn spread(cells: &[bool], value: bool) -> Vec<bool> {
    let mut spread = cells.to_vec();
    for step in [1, POINTS.x, POINTS.x * POINTS.y].map(|step| step as usize) {
        // A step that wraps to the next row joins two outermost points, which are never inside.
        for (from, to) in [(0, step), (step, 0)] {
            for (cell, &neighbour) in spread[to..].iter_mut().zip(&cells[from..]) {
                *cell = if value { *cell | neighbour } else { *cell & neighbour };
            }
        }
    }
    spread
}

/// Keeps the connected bodies that pass a test, which is given each one and the largest.
fn keep_bodies(cells: &mut [bool], is_wanted: impl Fn(&Body, &Body) -> bool) {
    let mut bodies = Vec::new();
    let mut take = |point| index(point).is_some_and(|index| std::mem::take(&mut cells[index]));
    for seed in points() {
        let (mut points, mut visited) = (Vec::from_iter(take(seed).then_some(seed)), 0);
        while let Some(&point) = points.get(visited) {
            points.extend(neighbours(point).filter(|&it| take(it)));
            visited += 1;
        }
        if let Some(bottom) = points.iter().map(|point| point.y).min() {
            let (size, heights) = (points.len() as f64, points.iter().map(|point| f64::from(point.y)).sum::<f64>());
            bodies.push(Body { points, size, bottom: bottom.into(), middle: heights / size });
        }
    }
    let Some(largest) = bodies.iter().max_by_key(|body| body.points.len()) else { return };
    let kept = bodies.iter().filter(|body| is_wanted(body, largest)).flat_map(|body| &body.points);
    kept.filter_map(|&point| index(point)).for_each(|index| cells[index] = true);
}

/// Points that touch each other. Its heights are in cells.
struct Body {
    points: Vec<IVec3>,
    size: f64,
    bottom: f64,
    middle: f64,
}

//! Binary morphology on the lattice: dilation, erosion and connected components.
//!
//! A *mask* has one flag for each point of the lattice. Two points are neighbours if they are one step apart along an
//! axis.

use glam::IVec3;

use super::lattice::{POINT_COUNT, POINTS, index_of, point_at};

/// Grows a mask by some steps. Each step adds every neighbour of a point that is set.
pub(super) fn dilate(mask: &[bool], steps: usize) -> Vec<bool> {
    combine_with_neighbours(mask, steps, |own, neighbour| own | neighbour)
}

/// Shrinks a mask by some steps. Each step removes every neighbour of a point that is clear.
pub(super) fn erode(mask: &[bool], steps: usize) -> Vec<bool> {
    combine_with_neighbours(mask, steps, |own, neighbour| own & neighbour)
}

fn combine_with_neighbours(mask: &[bool], steps: usize, combine: impl Fn(bool, bool) -> bool) -> Vec<bool> {
    let mut result = mask.to_vec();
    for _ in 0..steps {
        let before = result.clone();
        // A stride that wraps to the next row joins two outermost points, which are never inside the hull.
        for stride in [1, POINTS.x as usize, (POINTS.x * POINTS.y) as usize] {
            for (from, to) in [(0, stride), (stride, 0)] {
                for (own, &neighbour) in result[to..].iter_mut().zip(&before[from..]) {
                    *own = combine(*own, neighbour);
                }
            }
        }
    }
    result
}

/// A set of points that are connected through their neighbours.
pub(super) struct Component {
    points: Vec<IVec3>,
    /// The number of points.
    pub volume: f64,
    /// The lowest y of any point.
    pub bottom_y: f64,
    pub centroid_y: f64,
}

/// Keeps only the connected components that pass a test, which is given each component and the largest one.
pub(super) fn retain_components(mask: &mut [bool], is_wanted: impl Fn(&Component, &Component) -> bool) {
    let mut components = Vec::new();
    for seed in 0..POINT_COUNT {
        if mask[seed] {
            components.push(take_component(mask, seed));
        }
    }
    let Some(largest) = components.iter().max_by_key(|component| component.points.len()) else { return };
    for component in components.iter().filter(|component| is_wanted(component, largest)) {
        for index in component.points.iter().filter_map(|&point| index_of(point)) {
            mask[index] = true;
        }
    }
}

/// Removes the component that holds one point from a mask, by a breadth-first flood fill.
fn take_component(mask: &mut [bool], seed: usize) -> Component {
    mask[seed] = false;
    let mut points = vec![point_at(seed)];
    let mut visited_count = 0;
    while let Some(&point) = points.get(visited_count) {
        visited_count += 1;
        for step in IVec3::AXES {
            for neighbour in [point - step, point + step] {
                if index_of(neighbour).is_some_and(|index| std::mem::take(&mut mask[index])) {
                    points.push(neighbour);
                }
            }
        }
    }
    let heights = points.iter().map(|point| f64::from(point.y));
    let volume = points.len() as f64;
    let bottom_y = heights.clone().fold(f64::INFINITY, f64::min);
    let centroid_y = heights.sum::<f64>() / volume;
    Component { points, volume, bottom_y, centroid_y }
}

//! Voxelisation: decides which points of the lattice are inside the hull.
//!
//! A point is inside if the model blocks at least five of the six directions from it. An open hold therefore counts, up
//! to its lowest rail, and so does a point behind a hole. A catamaran's tunnel, the lee of a sail and the air under a
//! flared bow do not. A morphological opening then removes masts, spars and other thin parts above the hull.

use glam::{DVec3, IVec3};

use super::lattice::{Lattice, POINT_COUNT, POINTS, index_of, mirrored, point_at, points};
use super::morphology::{dilate, erode, retain_components};

const ALL_DIRECTIONS: u8 = 6;
const MIN_BLOCKED_DIRECTIONS: u8 = 5;
/// A part above the hull is a spar or a fitting unless some of it is this many cells from its own surface.
const THICK_CELLS: usize = 2;
/// How many cells a thin part may reach out from a thick one, as a stem or a keel does.
const THIN_REACH_CELLS: usize = 7;
/// A separate piece is left out if it has less than this fraction of the largest one's volume.
const MIN_PIECE_FRACTION: f64 = 0.01;
/// A piece above the hull, which only thin parts join to it, needs this larger fraction.
const MIN_HIGH_PIECE_FRACTION: f64 = 0.4;
/// The margin of [`Solid::bounds_m`].
const MARGIN_CELLS: i32 = 2;

/// The voxels of a hull. It is never empty, and never holds one of the lattice's outermost points.
#[derive(Clone)]
pub(super) struct Solid {
    is_inside: Vec<bool>,
    /// The fraction of the volume that the model leaves open to one side.
    pub capped_fraction: f64,
}

impl Solid {
    /// Finds what a lattice's model encloses, or gives `None` if it encloses nothing.
    pub fn find(lattice: &Lattice) -> Option<Self> {
        let blocked: Vec<u8> = points().map(|point| blocked_directions(lattice, point)).collect();
        let mut is_inside = without_thin_parts(&enclosed_points(&blocked));
        retain_components(&mut is_inside, |piece, hull| piece.volume >= MIN_PIECE_FRACTION * hull.volume);

        let volume = set_indices(&is_inside).count();
        let capped_volume = set_indices(&is_inside).filter(|&index| blocked[index] < ALL_DIRECTIONS).count();
        (volume > 0).then(|| Self { is_inside, capped_fraction: capped_volume as f64 / volume as f64 })
    }

    pub fn contains(&self, point: IVec3) -> bool {
        index_of(point).is_some_and(|index| self.is_inside[index])
    }

    /// Every point that is inside.
    pub fn points(&self) -> impl Iterator<Item = IVec3> {
        set_indices(&self.is_inside).map(point_at)
    }

    /// The points that lie more than `tolerance_cells` from the solid's own mirror image.
    pub fn one_sided_points(&self, tolerance_cells: usize) -> Vec<IVec3> {
        let is_near = dilate(&self.is_inside, tolerance_cells);
        self.points().filter(|&point| index_of(mirrored(point)).is_some_and(|image| !is_near[image])).collect()
    }

    /// Removes these points, and those within `reach_cells` of them that have no mirror image either.
    pub fn remove_one_sided(&mut self, one_sided: &[IVec3], reach_cells: usize) {
        let mut is_one_sided = vec![false; POINT_COUNT];
        for index in one_sided.iter().filter_map(|&point| index_of(point)) {
            is_one_sided[index] = true;
        }
        let is_near = dilate(&is_one_sided, reach_cells);
        let unmatched: Vec<usize> =
            set_indices(&is_near).filter(|&index| !self.contains(mirrored(point_at(index)))).collect();
        for index in unmatched {
            self.is_inside[index] = false;
        }
    }

    /// The solid's bounding box, with a margin.
    pub fn bounds_m(&self, lattice: &Lattice) -> [DVec3; 2] {
        let mut min = IVec3::MAX;
        let mut max = IVec3::MIN;
        for point in self.points() {
            min = min.min(point);
            max = max.max(point);
        }
        [min - MARGIN_CELLS, max + MARGIN_CELLS].map(|corner| lattice.position_m(corner.as_dvec3()))
    }
}

/// In how many of the six directions a ray from a point hits the model.
fn blocked_directions(lattice: &Lattice, point: IVec3) -> u8 {
    let mut count = 0;
    for axis in 0..3 {
        let crossings = lattice.crossings(axis, point);
        if let (Some(first), Some(last)) = (crossings.first(), crossings.last()) {
            let coordinate = f64::from(point[axis]);
            count += u8::from(first.coordinate < coordinate) + u8::from(last.coordinate > coordinate);
        }
    }
    count
}

/// The mask of the points that the model encloses, given how many directions are blocked from each.
fn enclosed_points(blocked: &[u8]) -> Vec<bool> {
    let is_enclosed: Vec<bool> = blocked.iter().map(|&count| count >= MIN_BLOCKED_DIRECTIONS).collect();
    // A morphological closing fills the tunnels that two small holes in line would leave.
    let mut is_enclosed = erode(&dilate(&is_enclosed, 1), 1);
    for (is_enclosed, point) in is_enclosed.iter_mut().zip(points()) {
        *is_enclosed &= point.cmpgt(IVec3::ZERO).all() && point.cmplt(POINTS - 1).all();
    }
    is_enclosed
}

/// Erodes a mask to its thick core, and grows that core back within the mask for a limited distance.
fn without_thin_parts(is_enclosed: &[bool]) -> Vec<bool> {
    let mut is_kept = erode(is_enclosed, THICK_CELLS);
    // A sonar dome or an outrigger stays. A crow's nest, or the air in a sail's belly, does not.
    retain_components(&mut is_kept, |piece, hull| {
        piece.bottom_y < hull.centroid_y || piece.volume >= MIN_HIGH_PIECE_FRACTION * hull.volume
    });

    // Whatever lies below the core's centroid is kept however thin it is, because it gives buoyancy.
    let core_heights: Vec<i32> = set_indices(&is_kept).map(|index| point_at(index).y).collect();
    let centroid_y = core_heights.iter().sum::<i32>().checked_div(core_heights.len() as i32).unwrap_or(POINTS.y);
    for index in set_indices(is_enclosed).filter(|&index| point_at(index).y < centroid_y) {
        is_kept[index] = true;
    }

    for _ in 0..THICK_CELLS + THIN_REACH_CELLS {
        is_kept = dilate(&is_kept, 1);
        for (is_kept, &is_enclosed) in is_kept.iter_mut().zip(is_enclosed) {
            *is_kept &= is_enclosed;
        }
    }
    is_kept
}

/// The indices at which a mask is set.
fn set_indices(mask: &[bool]) -> impl Iterator<Item = usize> {
    (0..mask.len()).filter(|&index| mask[index])
}

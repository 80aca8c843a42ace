//! Finds whether a model is its own mirror image from port to starboard, and in which plane.
//!
//! The test is on the solid that the model encloses, so the way that its faces are cut into triangles does not matter.
//! Small fittings that only one side has are removed, and do not spoil the symmetry.

use std::collections::HashMap;

use glam::{DVec3, IVec3, Vec3Swizzles};

use super::lattice::{Lattice, POINTS, mirrored, points};
use super::solid::Solid;
use crate::model::Triangle;

/// The two sides may lie this many cells apart, as they do where twisted quads are cut along different diagonals.
const TOLERANCE_CELLS: usize = 2;
/// At most this fraction of a symmetric model's volume is in parts of the hull that only one side has.
const MAX_ONE_SIDED_HULL_FRACTION: f64 = 0.004;
/// At most this fraction is in fittings that only one side has, such as a console or a boat in davits.
const MAX_ONE_SIDED_FITTINGS_FRACTION: f64 = 0.06;
/// A part that stands on the hull is a fitting if this fraction of the volume lies lower than it.
const VOLUME_UNDER_DECK_FITTINGS: f64 = 0.5;
/// A part that hangs over the side is a fitting if this fraction lies lower. Below that, it may be an outrigger.
const VOLUME_UNDER_OVERHANGS: f64 = 0.8;

/// A plane that is this near to z = 0 was meant to be there, and so were the fittings that a user puts on it.
const SNAP_CELLS: f64 = 0.05;
/// Two vertices face each other across the plane if their x and y agree to this fraction of a cell.
const WELD_CELLS: f64 = 1e-3;
/// Fewer pairs of vertices than this could face each other by chance.
const MIN_VERTEX_PAIRS: usize = 3;

const Z_AXIS: usize = 2;

/// A symmetric model's solid, on a lattice that is centred on its mirror plane.
pub(super) struct Symmetric {
    pub plane_z_m: f64,
    pub lattice: Lattice,
    pub solid: Solid,
    /// The fraction of the volume that was in one-sided fittings, which the solid no longer has.
    pub removed_fraction: f64,
}

impl Symmetric {
    /// Tests a model for symmetry. The result is `None` if its two sides really differ, as a proa's do.
    pub fn find(triangles_m: &[Triangle], lattice: &Lattice, solid: &Solid) -> Option<Self> {
        let plane_z_m = mirror_plane_z_m(triangles_m, lattice, solid)?;
        let [min_m, max_m] = lattice.bounds_m;
        let half_beam_m = (max_m.z - plane_z_m).max(plane_z_m - min_m.z);
        let centred_m = [min_m.with_z(plane_z_m - half_beam_m), max_m.with_z(plane_z_m + half_beam_m)];
        let (lattice, mut solid) = if centred_m == lattice.bounds_m {
            (lattice.clone(), solid.clone())
        } else {
            let lattice = Lattice::new(triangles_m, centred_m);
            let solid = Solid::find(&lattice)?;
            (lattice, solid)
        };
        let removed_fraction = remove_one_sided_fittings(&mut solid)?;
        Some(Self { plane_z_m, lattice, solid, removed_fraction })
    }
}

/// Removes the fittings that only one side has, and gives their fraction of the volume.
///
/// The result is `None` if too much of the solid is one-sided for it to count as symmetric.
fn remove_one_sided_fittings(solid: &mut Solid) -> Option<f64> {
    let mut heights: Vec<i32> = solid.points().map(|point| point.y).collect();
    heights.sort_unstable();
    let volume = heights.len() as f64;
    let is_fitting = |&point: &IVec3| {
        let mut column_below = (0..point.y).map(|y| point.with_y(y));
        let stands_on_hull = column_below.any(|below| solid.contains(below) && solid.contains(mirrored(below)));
        let fraction_under = if stands_on_hull { VOLUME_UNDER_DECK_FITTINGS } else { VOLUME_UNDER_OVERHANGS };
        point.y > heights[(fraction_under * volume) as usize]
    };
    let (in_fittings, in_hull): (Vec<IVec3>, Vec<IVec3>) =
        solid.one_sided_points(TOLERANCE_CELLS).into_iter().partition(is_fitting);

    let fittings_fraction = in_fittings.len() as f64 / volume;
    let hull_fraction = in_hull.len() as f64 / volume;
    if hull_fraction > MAX_ONE_SIDED_HULL_FRACTION || fittings_fraction > MAX_ONE_SIDED_FITTINGS_FRACTION {
        return None;
    }
    solid.remove_one_sided(&in_fittings, TOLERANCE_CELLS);
    Some(fittings_fraction)
}

/// Where the mirror plane is if there is one: halfway between the two sides, along most lines across the solid.
fn mirror_plane_z_m(triangles_m: &[Triangle], lattice: &Lattice, solid: &Solid) -> Option<f64> {
    let crosses_solid = |start: &IVec3| (0..POINTS.z).any(|z| solid.contains(start.with_z(z)));
    let halfway_between_sides = |start: IVec3| {
        let crossings = lattice.crossings(Z_AXIS, start);
        Some(0.5 * (crossings.first()?.coordinate + crossings.last()?.coordinate))
    };
    let line_starts = points().take_while(|point| point.z == 0).filter(crosses_solid);
    let middle = median(line_starts.filter_map(halfway_between_sides).collect())?;
    let rough_z_m = lattice.position_m(DVec3::Z * middle).z;

    let plane_z_m = plane_between_vertices_m(triangles_m, rough_z_m, lattice.cell_m).unwrap_or(rough_z_m);
    Some(if plane_z_m.abs() < SNAP_CELLS * lattice.cell_m.z { 0.0 } else { plane_z_m })
}

/// Finds the plane exactly, from the pairs of vertices that face each other across it. A scanned model has no such
/// pairs.
fn plane_between_vertices_m(triangles_m: &[Triangle], rough_z_m: f64, cell_m: DVec3) -> Option<f64> {
    let mut z_range_by_line_m = HashMap::new();
    for vertex_m in triangles_m.as_flattened() {
        let line = (vertex_m.xy() / (WELD_CELLS * cell_m.xy())).round().as_i64vec2();
        let [port_m, starboard_m] = z_range_by_line_m.entry(line).or_insert([vertex_m.z; 2]);
        *port_m = port_m.min(vertex_m.z);
        *starboard_m = starboard_m.max(vertex_m.z);
    }
    let pairs_m = z_range_by_line_m.into_values().filter(|[port_m, starboard_m]| starboard_m - port_m > cell_m.z);
    let middles_m = pairs_m.map(|[port_m, starboard_m]| port_m.midpoint(starboard_m));
    let near_plane_m: Vec<f64> = middles_m.filter(|middle_m| (middle_m - rough_z_m).abs() < cell_m.z).collect();
    if near_plane_m.len() < MIN_VERTEX_PAIRS { None } else { median(near_plane_m) }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

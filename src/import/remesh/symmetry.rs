//! Finds whether a model is its own mirror image from port to starboard, and in which plane.
//!
//! The test is on the solid that the model encloses, so the way that its faces are cut into triangles does not matter.

use std::collections::HashMap;

use glam::{DVec3, IVec3, Vec3Swizzles};

use super::lattice::{Lattice, POINTS, mirrored, points};
use super::solid::Solid;
use crate::model::Triangle;

/// The two sides may lie this many cells apart, as they do where twisted quads are cut along different diagonals.
const TOLERANCE_CELLS: usize = 2;
/// The most of a symmetric model's volume that may be in parts of the hull that only one side has.
const MOST_ONE_SIDED_HULL: f64 = 0.004;
/// The most that may be in fittings that only one side has, such as a console or a boat in davits.
const MOST_ONE_SIDED_FITTINGS: f64 = 0.06;
/// What stands on the hull is a fitting if this share of the volume lies under it.
const VOLUME_UNDER_DECK_FITTINGS: f64 = 0.5;
/// What hangs over the side is a fitting if this share lies under it. Any lower, it may be an outrigger.
const VOLUME_UNDER_OVERHANGS: f64 = 0.8;

/// A model that is symmetric, on a lattice that is centred on its mirror plane.
pub(super) struct Symmetric {
    pub plane_z_m: f64,
    pub lattice: Lattice,
    pub solid: Solid,
    /// The share of the volume that was in one-sided parts, which the solid no longer has.
    pub left_out_share: f64,
}

impl Symmetric {
    /// `None` if the model's two sides really differ, as a proa's do.
    pub fn find(triangles: &[Triangle], lattice: &Lattice, solid: &Solid) -> Option<Self> {
        let plane_z_m = mirror_plane_z_m(triangles, lattice, solid)?;
        let [least_m, greatest_m] = lattice.bounds_m;
        let half_beam_m = (greatest_m.z - plane_z_m).max(plane_z_m - least_m.z);
        let centred_m = [least_m.with_z(plane_z_m - half_beam_m), greatest_m.with_z(plane_z_m + half_beam_m)];
        let (lattice, mut solid) = if centred_m == lattice.bounds_m {
            (lattice.clone(), solid.clone())
        } else {
            let lattice = Lattice::new(triangles, centred_m);
            let solid = Solid::of(&lattice)?;
            (lattice, solid)
        };

        let mut heights: Vec<i32> = solid.points().map(|point| point.y).collect();
        heights.sort_unstable();
        let volume = heights.len() as f64;
        let height_over = |share: f64| heights[(share * volume) as usize];
        let is_fitting = |point: IVec3| {
            let mut below = (0..point.y).map(|y| point.with_y(y));
            let stands_on_the_hull = below.any(|under| solid.contains(under) && solid.contains(mirrored(under)));
            point.y > height_over(if stands_on_the_hull { VOLUME_UNDER_DECK_FITTINGS } else { VOLUME_UNDER_OVERHANGS })
        };
        let (fittings, hull): (Vec<_>, Vec<_>) =
            solid.one_sided_points(TOLERANCE_CELLS).into_iter().partition(|&point| is_fitting(point));
        let (fittings_share, hull_share) = (fittings.len() as f64 / volume, hull.len() as f64 / volume);
        if hull_share > MOST_ONE_SIDED_HULL || fittings_share > MOST_ONE_SIDED_FITTINGS {
            return None;
        }
        solid.remove_one_sided(&fittings, TOLERANCE_CELLS);
        Some(Self { plane_z_m, lattice, solid, left_out_share: fittings_share })
    }
}

/// Where the mirror plane is if there is one: halfway between the two sides, along most lines across the solid.
fn mirror_plane_z_m(triangles: &[Triangle], lattice: &Lattice, solid: &Solid) -> Option<f64> {
    /// A plane that is this near to z = 0 was meant to be there, and so were the fittings that a user puts on it.
    const SNAP_CELLS: f64 = 0.05;
    let crosses_the_solid = |start: &IVec3| (0..POINTS.z).any(|z| solid.contains(start.with_z(z)));
    let halfway = |start: IVec3| {
        let crossings = lattice.line(2, start);
        Some(0.5 * (crossings.first()?.at + crossings.last()?.at))
    };
    let starts = points().take_while(|point| point.z == 0).filter(crosses_the_solid);
    let rough_z_m = lattice.position_m(DVec3::Z * median(starts.filter_map(halfway).collect())?).z;
    let plane_z_m = plane_between_vertices_m(triangles, rough_z_m, lattice.cell_m).unwrap_or(rough_z_m);
    Some(if plane_z_m.abs() < SNAP_CELLS * lattice.cell_m.z { 0.0 } else { plane_z_m })
}

/// The plane exactly, from the pairs of vertices that face each other across it. A scanned model has none.
fn plane_between_vertices_m(triangles: &[Triangle], rough_z_m: f64, cell_m: DVec3) -> Option<f64> {
    /// Vertices face each other if their x and y agree to this share of a cell.
    const WELD_CELLS: f64 = 1e-3;
    /// Fewer pairs than this could face each other by chance.
    const LEAST_PAIRS: usize = 3;
    let mut spans_m = HashMap::new();
    for vertex_m in triangles.as_flattened() {
        let line = (vertex_m.xy() / (WELD_CELLS * cell_m.xy())).round().as_i64vec2();
        let [port_m, starboard_m] = spans_m.entry(line).or_insert([vertex_m.z; 2]);
        *port_m = port_m.min(vertex_m.z);
        *starboard_m = starboard_m.max(vertex_m.z);
    }
    let pairs = spans_m.into_values().filter(|[port_m, starboard_m]| starboard_m - port_m > cell_m.z);
    let middles_m = pairs.map(|[port_m, starboard_m]| port_m.midpoint(starboard_m));
    let near_m: Vec<f64> = middles_m.filter(|middle_m| (middle_m - rough_z_m).abs() < cell_m.z).collect();
    if near_m.len() < LEAST_PAIRS { None } else { median(near_m) }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

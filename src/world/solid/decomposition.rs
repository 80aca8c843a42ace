//! Approximate convex decomposition, by V-HACD (Mamou 2016), which cuts a voxel model where it is most concave.
//!
//! The model is first stretched to fill a cube. That leaves convex parts convex, and gives a long hull as many voxels
//! across as along.

use glam::DVec3;
use rapier3d_f64::parry::transformation::vhacd::{VHACD, VHACDParameters};

use super::integrals::{VolumeIntegrals, is_watertight};
use super::piece::ConvexMesh;
use crate::hull::{self, box_around};
use crate::world::ground::unshared_corner_indices;

const VOXELS: u32 = 32;
const MAX_PIECES: u32 = 16;
/// A piece is cut no more when its hull's spare volume is under this fraction of the whole model's hull.
const MAX_CONCAVITY: f64 = 0.02;
/// A piece leaves out the corners that stand out by less than this fraction of the model's size, and all past a number.
/// That bounds the cost of a collision.
const CORNER_TOLERANCE: f64 = 0.003;
const MAX_CORNERS: usize = 96;
/// A piece of a bare sheet is given this thickness, as a fraction of the model's size.
const SHEET_THICKNESS: f64 = 0.005;

/// Returns the corners of each convex piece of a model, whose box must have a volume.
pub(in crate::world) fn convex_decomposition(triangles_m: &[[DVec3; 3]]) -> Vec<Vec<DVec3>> {
    let [min_m, max_m] = box_around(triangles_m.as_flattened().iter().copied());
    let size_m = max_m - min_m;
    let to_cube = |triangle_m: &[DVec3; 3]| triangle_m.map(|corner_m| (corner_m - min_m) / size_m);
    let triangles: Vec<[DVec3; 3]> = triangles_m.iter().map(to_cube).collect();

    let pieces = if is_convex(&triangles) { vec![triangles.into_flattened()] } else { cut(&triangles) };
    let to_model = |mesh: ConvexMesh| mesh.corners_m.iter().map(|&corner| min_m + corner * size_m).collect();
    pieces.iter().filter_map(|points| simplified_hull(points)).map(to_model).collect()
}

fn is_convex(triangles: &[[DVec3; 3]]) -> bool {
    let volume = VolumeIntegrals::of(triangles).volume_m3;
    let fills = |hull: ConvexMesh| (volume / hull.volume_m3() - 1.0).abs() < MAX_CONCAVITY;
    ConvexMesh::around(triangles.as_flattened()).is_some_and(fills) && is_watertight(triangles)
}

/// Returns the points of each piece: where the model's surface crosses its voxels, and the voxels that are inside.
fn cut(triangles: &[[DVec3; 3]]) -> Vec<Vec<DVec3>> {
    let parameters = VHACDParameters {
        resolution: VOXELS,
        max_convex_hulls: MAX_PIECES,
        concavity: MAX_CONCAVITY,
        ..VHACDParameters::default()
    };
    let (corners, indices) = (triangles.as_flattened(), unshared_corner_indices(triangles.len()));
    let keep_triangles = true;
    let decomposition = VHACD::decompose(&parameters, corners, &indices, keep_triangles);
    let mut pieces = decomposition.compute_primitive_intersections(corners, &indices);
    for (points, part) in pieces.iter_mut().zip(decomposition.voxel_parts()) {
        let voxel_corners = hull::Shape::cuboid(DVec3::splat(part.scale), DVec3::ZERO).vertices_m;
        for voxel in part.voxels().iter().filter(|voxel| !voxel.is_on_surface) {
            points.extend(voxel_corners.iter().map(|&corner| part.get_voxel_point(voxel) + corner));
        }
    }
    pieces
}

/// Starts from the extreme corners, and adds those that stand out farthest, as Quickhull does.
fn simplified_hull(points: &[DVec3]) -> Option<ConvexMesh> {
    const CORNERS_PER_ROUND: usize = 4;
    let whole = ConvexMesh::around(points).or_else(|| {
        let offsets = hull::Shape::cuboid(DVec3::splat(SHEET_THICKNESS), DVec3::ZERO).vertices_m;
        let thickened = points.iter().flat_map(|&point| offsets.iter().map(move |&offset| point + offset));
        ConvexMesh::around(&thickened.collect::<Vec<_>>())
    })?;
    let farthest = |height: &dyn Fn(DVec3) -> f64| {
        whole.corners_m.iter().map(|&corner| (height(corner), corner)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let diagonals = hull::Shape::cuboid(DVec3::ONE, DVec3::ZERO).vertices_m;
    let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(diagonals);
    let mut corners: Vec<DVec3> =
        directions.filter_map(|direction| Some(farthest(&|corner| corner.dot(direction))?.1)).collect();
    while let Some(simple) = ConvexMesh::around(&corners) {
        let mut outside: Vec<_> =
            simple.planes.iter().filter_map(|plane| farthest(&|corner| plane.height_m(corner))).collect();
        outside.retain(|&(height, _)| height > CORNER_TOLERANCE);
        if outside.is_empty() || corners.len() >= MAX_CORNERS {
            return Some(simple);
        }
        outside.sort_by(|a, b| b.0.total_cmp(&a.0));
        corners.extend(outside.iter().take(CORNERS_PER_ROUND).map(|&(_, corner)| corner));
    }
    Some(whole)
}

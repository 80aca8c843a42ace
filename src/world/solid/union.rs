//! The surface of a union of convex pieces: each piece's triangles, less whatever lies inside another piece.
//!
//! A polygon is split by each plane of the other piece in turn. What falls outside a plane is kept, and what is inside
//! them all is dropped. Of two faces that coincide and face the same way, the earlier piece's is kept. Faces that touch
//! back to back are both kept, since they cancel in every integral.

use glam::DVec3;

use super::piece::{ConvexMesh, Plane};
use crate::hull::box_around;

/// A point is on a plane if it is within this fraction of the piece's size.
const TOLERANCE: f64 = 1e-9;

type Polygon = Vec<DVec3>;

pub(super) fn surface_m(meshes: &[ConvexMesh]) -> Vec<[DVec3; 3]> {
    let mut triangles_m = Vec::new();
    for (index, mesh) in meshes.iter().enumerate() {
        for (triangle_m, plane) in mesh.triangles_m.iter().zip(&mesh.planes) {
            let mut polygons = vec![triangle_m.to_vec()];
            for (other_index, other) in meshes.iter().enumerate().filter(|&(other_index, _)| other_index != index) {
                let cutter = Cutter { mesh: other, normal: plane.normal, takes_shared_faces: other_index < index };
                polygons = polygons.into_iter().flat_map(|polygon| cutter.parts_outside(polygon)).collect();
            }
            for polygon in polygons {
                triangles_m.extend(polygon[1..].windows(2).map(|edge| [polygon[0], edge[0], edge[1]]));
            }
        }
    }
    triangles_m
}

/// One piece, as it cuts a face of another.
struct Cutter<'a> {
    mesh: &'a ConvexMesh,
    /// The normal of the face that is being cut.
    normal: DVec3,
    takes_shared_faces: bool,
}

impl Cutter<'_> {
    fn parts_outside(&self, polygon: Polygon) -> Vec<Polygon> {
        let [min_m, max_m] = self.mesh.bounds_m;
        let tolerance_m = TOLERANCE * min_m.distance(max_m);
        let [low_m, high_m] = box_around(polygon.iter().copied());
        if low_m.cmpgt(max_m + tolerance_m).any() || high_m.cmplt(min_m - tolerance_m).any() {
            return vec![polygon];
        }

        let (mut outside, mut rest) = (Vec::new(), polygon.clone());
        for plane in &self.mesh.planes {
            let is_partly_above = rest.iter().any(|&corner_m| plane.height_m(corner_m) > tolerance_m);
            let is_partly_below = rest.iter().any(|&corner_m| plane.height_m(corner_m) < -tolerance_m);
            let is_taken_face = !is_partly_above && self.takes_shared_faces && plane.normal.dot(self.normal) > 0.0;
            if !is_partly_below && !is_taken_face {
                // None of it is inside, so it stays in one piece.
                return vec![polygon];
            }
            if is_partly_above {
                outside.push(part_below(&rest, Plane { normal: -plane.normal, offset_m: -plane.offset_m }));
                rest = part_below(&rest, *plane);
            }
        }
        outside
    }
}

/// Clips a convex polygon, as Sutherland and Hodgman (1974) do.
fn part_below(polygon: &[DVec3], plane: Plane) -> Polygon {
    let mut part = Vec::new();
    for (&from_m, &to_m) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from_height_m, to_height_m) = (plane.height_m(from_m), plane.height_m(to_m));
        if from_height_m <= 0.0 {
            part.push(from_m);
        }
        if from_height_m * to_height_m < 0.0 {
            part.push(from_m.lerp(to_m, from_height_m / (from_height_m - to_height_m)));
        }
    }
    part
}

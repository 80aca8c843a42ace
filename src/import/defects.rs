//! Counts the defects of a model's mesh, so that the user can be told of them.
//!
//! The vertices are welded on a fine grid, and the faces and edges are then sorted to find those that coincide. In a
//! sound mesh every edge is used twice, once in each direction. Nothing is repaired here: remeshing ignores the mesh's
//! connectivity, which mends every kind of defect alike.

use std::collections::HashMap;

use crate::hull::area_vector;
use crate::model::{Triangle, bounds};

/// The spacing of the grid on which vertices are welded, as a fraction of the model's diagonal.
const WELD_FRACTION: f64 = 1e-6;

/// One face's use of an edge. Sorting brings the uses of one edge together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    /// The lower vertex index and then the higher.
    vertices: [usize; 2],
    /// Whether the face runs along the edge from the lower index to the higher.
    is_ascending: bool,
}

/// A mesh whose coincident vertices have one index.
#[derive(Default)]
struct WeldedMesh {
    /// Each face's vertex indices in ascending order. The list is sorted.
    faces: Vec<[usize; 3]>,
    /// The list is sorted.
    half_edges: Vec<HalfEdge>,
    /// The number of triangles that were dropped because two of their corners were welded together.
    degenerate_count: usize,
    /// The enclosed volume, which is negative if the faces point inward.
    signed_volume_m3: f64,
}

/// One line for each kind of defect that the triangles have, worded as the repair that remeshing makes.
pub(super) fn describe(triangles_m: &[Triangle]) -> Vec<String> {
    let mesh = WeldedMesh::new(triangles_m);
    let degenerate = mesh.degenerate_count;
    let doubled = mesh.faces.array_windows().filter(|[first, second]| first == second).count();
    let open = mesh.uses_by_edge().filter(|uses| uses.len() == 1).count();
    let runs_the_same_way =
        |uses: &&[HalfEdge]| matches!(uses, [first, second] if first.is_ascending == second.is_ascending);
    let miswound = mesh.uses_by_edge().filter(runs_the_same_way).count();

    let mut repairs = Vec::new();
    if degenerate > 0 {
        repairs.push(format!("ignored {degenerate} triangles that have no area"));
    }
    if doubled > 0 {
        repairs.push(format!("merged {doubled} doubled triangles"));
    }
    if open > 0 {
        repairs.push(format!("closed or left out the holes and sheets along {open} open edges"));
    }
    if miswound > 0 {
        repairs.push(format!("rewound the triangles along {miswound} edges where the winding changed"));
    }
    if mesh.signed_volume_m3 < 0.0 && doubled == 0 && miswound == 0 {
        repairs.push("turned it right side out: it was wound inward".to_owned());
    }
    repairs
}

impl WeldedMesh {
    fn new(triangles_m: &[Triangle]) -> Self {
        let [min_m, max_m] = bounds(triangles_m);
        let middle_m = min_m.midpoint(max_m);
        let weld_m = WELD_FRACTION * min_m.distance(max_m);
        let mut vertex_by_grid_point = HashMap::new();
        let mut mesh = Self::default();
        for &triangle_m in triangles_m {
            let mut face = triangle_m.map(|corner_m| {
                let grid_point = ((corner_m - min_m) / weld_m).round().as_ivec3();
                let next_vertex = vertex_by_grid_point.len();
                *vertex_by_grid_point.entry(grid_point).or_insert(next_vertex)
            });
            let [a, b, c] = face;
            if a == b || b == c || c == a {
                mesh.degenerate_count += 1;
                continue;
            }
            // This is the signed volume of the tetrahedron between the face and the middle of the model.
            mesh.signed_volume_m3 += area_vector(triangle_m).dot(triangle_m[0] - middle_m) / 3.0;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                mesh.half_edges.push(HalfEdge { vertices: [from.min(to), from.max(to)], is_ascending: from < to });
            }
            face.sort_unstable();
            mesh.faces.push(face);
        }
        mesh.faces.sort_unstable();
        mesh.half_edges.sort_unstable();
        mesh
    }

    fn uses_by_edge(&self) -> impl Iterator<Item = &[HalfEdge]> {
        self.half_edges.chunk_by(|first, second| first.vertices == second.vertices)
    }
}

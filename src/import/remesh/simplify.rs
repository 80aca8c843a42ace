//! Mesh decimation by edge collapse, until a shape fits its budget of panels.
//!
//! The cheapest edge by the quadric error metric goes first. A simplifier for drawing keeps the old vertices, so a
//! curved hull shrinks and a flat one turns to slivers. Here each new vertex keeps the volume exactly (Lindstrom and
//! Turk 1998), and an edge's length adds to its cost, so that the panels come out even.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{DMat3, DVec3, FloatExt};

use super::quadric::{Minimum, Quadric};
use crate::hull::{Shape, area_vector};

/// An edge costs as much as moving its surroundings by this fraction of its length would.
const EVENNESS: f64 = 0.05;
/// Costs at the top of a hull are scaled by this, so that a cluttered deck leaves panels for the bottom.
const TOP_COST_FACTOR: f64 = 0.1;
/// That scaling comes in between these fractions of the half height below and above the hull's middle.
const COST_BLEND_HALF_HEIGHTS: f64 = 0.6;
/// How strongly a new vertex is drawn to the middle of its edge. It is a tuned value.
const REGULARISATION: f64 = 1e-4;
/// A new vertex off the seam stays at least this fraction as far from it as the ends of the edge that it replaces.
const SEAM_CLEARANCE: f64 = 0.1;
/// A collapse may turn a triangle until the cosine between its old and new normals is this low, which is about 78°.
const MIN_TURN_COSINE: f64 = 0.2;
/// A triangle with under this fraction of its new area was a sliver, and its old normal means nothing.
const SLIVER_AREA_FRACTION: f64 = 0.02;
/// A collapse that was refused may be valid later, so the edges are tried this many times before any is forced.
const CHECKED_PASSES: usize = 3;

/// The indices of two vertices. A collapse keeps the first and removes the second.
type Edge = [u32; 2];

/// How much of a hull a shape is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    /// The shape is open along z = 0. The vertices there are its *seam*, and stay on that plane.
    StarboardHalf,
}

/// A collapse in the priority queue. The derived order compares the cost first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of a float that is not negative sort as the number does.
    cost_bits: u64,
    edge: Edge,
    /// The edge's version when it was costed. The candidate is stale once that has changed.
    version: u32,
}

struct Simplifier {
    /// Removed triangles and vertices stay in the shape's lists until the end.
    shape: Shape,
    extent: Extent,
    /// The indices of the remaining triangles at each vertex.
    triangles_at: Vec<Vec<usize>>,
    quadrics: Vec<Quadric>,
    /// The number of collapses that each vertex has been in.
    versions: Vec<u32>,
    queue: BinaryHeap<Reverse<Candidate>>,
    triangle_count: usize,
    half_height_m: f64,
}

/// Collapses a shape's edges until it has at most `max_panels` triangles.
pub(super) fn simplify(mut shape: Shape, extent: Extent, max_panels: usize) -> Shape {
    // Quadrics lose precision far from the origin, so the shape is centred while it is worked on.
    let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
    let mut middle_m = min_m.midpoint(max_m);
    if extent == Extent::StarboardHalf {
        middle_m.z = 0.0;
    }
    for vertex_m in &mut shape.vertices_m {
        *vertex_m -= middle_m;
    }

    let mut simplifier = Simplifier::new(shape, extent, max_m.y - middle_m.y);
    for _ in 0..CHECKED_PASSES {
        simplifier.run_pass(max_panels, Simplifier::is_valid_collapse);
    }
    // In the end the budget matters more than a fold.
    simplifier.run_pass(max_panels, |_, _, _| true);

    let mut shape = simplifier.into_shape();
    for vertex_m in &mut shape.vertices_m {
        *vertex_m += middle_m;
    }
    shape
}

impl Simplifier {
    fn new(shape: Shape, extent: Extent, half_height_m: f64) -> Self {
        let vertex_count = shape.vertices_m.len();
        let mut triangles_at = vec![Vec::new(); vertex_count];
        let mut quadrics = vec![Quadric::ZERO; vertex_count];
        for (index, &triangle) in shape.triangles.iter().enumerate() {
            let corners_m = shape.corners(triangle);
            let (normal, area_m2) = area_vector(corners_m).normalize_and_length();
            let plane = Quadric::plane(corners_m[0], normal, area_m2);
            for vertex in triangle.map(|vertex| vertex as usize) {
                triangles_at[vertex].push(index);
                quadrics[vertex] = quadrics[vertex] + plane;
            }
        }
        Self {
            triangle_count: shape.triangles.len(),
            shape,
            extent,
            triangles_at,
            quadrics,
            versions: vec![0; vertex_count],
            queue: BinaryHeap::new(),
            half_height_m,
        }
    }

    /// Queues every edge, and then makes the allowed collapses in order of cost until the budget is met.
    fn run_pass(&mut self, max_panels: usize, is_allowed: fn(&Self, Edge, DVec3) -> bool) {
        if self.triangle_count <= max_panels {
            return;
        }
        self.queue.clear();
        for vertex in 0..self.versions.len() as u32 {
            for other in self.neighbours(vertex).into_iter().filter(|&other| other > vertex) {
                self.enqueue([vertex, other]);
            }
        }
        while self.triangle_count > max_panels
            && let Some(Reverse(Candidate { edge, version, .. })) = self.queue.pop()
        {
            if version != self.version(edge) {
                continue;
            }
            let position_m = self.new_position_m(edge);
            if is_allowed(self, edge, position_m) {
                self.collapse(edge, position_m);
            }
        }
    }

    fn enqueue(&mut self, edge: Edge) {
        let [a_m, b_m] = self.ends_m(edge);
        let quadric = self.merged_quadric(edge);
        let error = quadric.error_at(self.minimise(edge, &quadric).point).max(0.0);
        let height = a_m.y.min(b_m.y) / self.half_height_m;
        let weight = TOP_COST_FACTOR.powf(height.smoothstep(-COST_BLEND_HALF_HEIGHTS, COST_BLEND_HALF_HEIGHTS));
        let cost = weight * (error + (EVENNESS * a_m.distance_squared(b_m)).powi(2));
        self.queue.push(Reverse(Candidate { cost_bits: cost.to_bits(), edge, version: self.version(edge) }));
    }

    /// The position for the vertex that replaces an edge: the point of least error among those that keep the volume.
    fn new_position_m(&self, edge: Edge) -> DVec3 {
        let [a_m, b_m] = self.ends_m(edge);
        let best = self.minimise(edge, &self.merged_quadric(edge));

        // The change of volume is linear in the new position, so one step with a Lagrange multiplier cancels it. Both
        // sums leave out the same factor of a third.
        let mut volume_gradient_m2 = DVec3::ZERO;
        let mut volume_change_m3 = 0.0;
        for triangle in self.triangles_around(edge) {
            let corners_m = self.shape.corners(triangle);
            let area_m2 = area_vector(corners_m);
            volume_gradient_m2 += self.constrain_to_seam(edge, area_m2);
            volume_change_m3 += area_m2.dot(best.point - corners_m[0]);
        }
        let direction = best.inverse_matrix * volume_gradient_m2;
        let correction_m = direction * volume_change_m3 / direction.dot(volume_gradient_m2);
        // A correction that is longer than the edge, or is NaN, would make a spike.
        let position_m = if correction_m.length() < a_m.distance(b_m) { best.point - correction_m } else { best.point };

        let nears_seam = self.extent == Extent::StarboardHalf && position_m.z < SEAM_CLEARANCE * a_m.z.min(b_m.z);
        if nears_seam && !self.touches_seam(edge) {
            return a_m.midpoint(b_m);
        }
        self.constrain_to_seam(edge, position_m)
    }

    /// Whether a collapse would neither pinch the surface nor turn a triangle over.
    fn is_valid_collapse(&self, edge: Edge, position_m: DVec3) -> bool {
        let [a, b] = edge;
        let is_removed = |triangle: &[u32; 3]| triangle.contains(&a) && triangle.contains(&b);
        // This is the link condition: the two ends may share only the neighbours that are in the removed triangles.
        let neighbours_of_b = self.neighbours(b);
        let shared_count = self.neighbours(a).iter().filter(|other| neighbours_of_b.contains(other)).count();
        let stays_manifold = shared_count <= self.triangles_around(edge).filter(is_removed).count();

        let mut remaining = self.triangles_around(edge).filter(|triangle| !is_removed(triangle));
        stays_manifold
            && !self.pinches_seam(edge)
            && remaining.all(|triangle| self.keeps_facing(triangle, edge, position_m))
    }

    /// Whether a triangle faces about the same way once the ends of an edge have moved to `position_m`.
    fn keeps_facing(&self, triangle: [u32; 3], edge: Edge, position_m: DVec3) -> bool {
        let moved_m = triangle.map(|vertex| if edge.contains(&vertex) { position_m } else { self.vertex_m(vertex) });
        let before_m2 = area_vector(self.shape.corners(triangle));
        let after_m2 = area_vector(moved_m);
        before_m2.dot(after_m2) >= MIN_TURN_COSINE * before_m2.length() * after_m2.length()
            || before_m2.length() < SLIVER_AREA_FRACTION * after_m2.length()
    }

    /// Whether a collapse would join two places on the seam across the half, which would pinch the whole hull.
    fn pinches_seam(&self, [a, b]: Edge) -> bool {
        let (on_seam, off_seam) = match (self.is_on_seam(a), self.is_on_seam(b)) {
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ => return false,
        };
        let joined = self.neighbours(on_seam);
        let is_newly_joined = |other: u32| other != on_seam && self.is_on_seam(other) && !joined.contains(&other);
        self.neighbours(off_seam).into_iter().any(is_newly_joined)
    }

    fn collapse(&mut self, edge: Edge, position_m: DVec3) {
        let [kept, removed] = edge;
        self.quadrics[kept as usize] = self.merged_quadric(edge);
        self.shape.vertices_m[kept as usize] = position_m;
        for index in std::mem::take(&mut self.triangles_at[removed as usize]) {
            let triangle = &mut self.shape.triangles[index];
            if triangle.contains(&kept) {
                for vertex in *triangle {
                    self.triangles_at[vertex as usize].retain(|&other| other != index);
                }
                self.triangle_count -= 1;
            } else {
                *triangle = triangle.map(|vertex| if vertex == removed { kept } else { vertex });
                self.triangles_at[kept as usize].push(index);
            }
        }
        self.versions[kept as usize] += 1;
        self.versions[removed as usize] += 1;
        for other in self.neighbours(kept) {
            self.enqueue([kept, other]);
        }
    }

    /// Drops the removed triangles and vertices, and numbers the rest afresh.
    fn into_shape(self) -> Shape {
        let is_used = |&vertex: &u32| !self.triangles_at[vertex as usize].is_empty();
        let vertices: Vec<u32> = (0..self.versions.len() as u32).filter(is_used).collect();
        let triangles: BTreeSet<usize> = self.triangles_at.iter().flatten().copied().collect();
        let renumbered = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
        Shape {
            triangles: triangles.into_iter().map(|index| self.shape.triangles[index].map(renumbered)).collect(),
            vertices_m: vertices.iter().map(|&vertex| self.vertex_m(vertex)).collect(),
        }
    }

    fn vertex_m(&self, vertex: u32) -> DVec3 {
        self.shape.vertices_m[vertex as usize]
    }

    fn ends_m(&self, [a, b]: Edge) -> [DVec3; 2] {
        [self.vertex_m(a), self.vertex_m(b)]
    }

    /// A number that grows whenever either end of an edge is in a collapse.
    fn version(&self, [a, b]: Edge) -> u32 {
        self.versions[a as usize] + self.versions[b as usize]
    }

    /// The vertices that share an edge with one, in ascending order.
    fn neighbours(&self, vertex: u32) -> Vec<u32> {
        let triangles = &self.triangles_at[vertex as usize];
        let mut neighbours = Vec::with_capacity(triangles.len() + 1);
        for &index in triangles {
            for other in self.shape.triangles[index] {
                if other != vertex && !neighbours.contains(&other) {
                    neighbours.push(other);
                }
            }
        }
        neighbours.sort_unstable();
        neighbours
    }

    /// Each triangle at either end of an edge, once.
    fn triangles_around(&self, [a, b]: Edge) -> impl Iterator<Item = [u32; 3]> {
        let at = |vertex: u32| self.triangles_at[vertex as usize].iter().map(|&index| self.shape.triangles[index]);
        at(a).chain(at(b).filter(move |triangle| !triangle.contains(&a)))
    }

    /// The quadric of the vertex that replaces an edge. On the seam it includes the port half's planes.
    fn merged_quadric(&self, edge: Edge) -> Quadric {
        let [a, b] = edge;
        let quadric = self.quadrics[a as usize] + self.quadrics[b as usize];
        if self.touches_seam(edge) { quadric.symmetric() } else { quadric }
    }

    fn minimise(&self, edge: Edge, quadric: &Quadric) -> Minimum {
        let [a_m, b_m] = self.ends_m(edge);
        quadric.minimise(self.constrain_to_seam(edge, a_m.midpoint(b_m)), REGULARISATION)
    }

    fn is_on_seam(&self, vertex: u32) -> bool {
        self.extent == Extent::StarboardHalf && self.vertex_m(vertex).z == 0.0
    }

    fn touches_seam(&self, [a, b]: Edge) -> bool {
        self.is_on_seam(a) || self.is_on_seam(b)
    }

    /// Drops a vector's z if the edge touches the seam, since the edge's new vertex must then lie on the seam too.
    fn constrain_to_seam(&self, edge: Edge, vector: DVec3) -> DVec3 {
        if self.touches_seam(edge) { vector.with_z(0.0) } else { vector }
    }
}

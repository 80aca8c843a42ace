//! Collapses edges until a shape fits its budget of panels.
//!
//! A simplifier for drawing keeps the old vertices, so a curved hull shrinks and a flat one turns to slivers. Here each
//! new vertex keeps the volume exactly (Lindstrom and Turk 1998), and short edges go first, so panels come out even.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec3, FloatExt};

use super::quadric::Quadric;
use crate::hull::{Shape, area_vector};

/// An edge costs as much as moving its surroundings by this share of its length.
const EVENNESS: f64 = 0.05;

/// At the top of a hull an edge costs only this much, so that a cluttered deck leaves panels for the bottom.
const ALOFT: f64 = 0.1;

/// A vertex off the seam stays at least this share as far from it as the ends of the edge that it replaces.
const SEAM_CLEARANCE: f64 = 0.1;

/// The cost as bits, which sort as the numbers do; the edge; and the sum of its ends' ages when it was costed.
type Candidate = Reverse<(u64, [u32; 2], u32)>;

/// How much of a hull a shape is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    /// It is open along z = 0. The vertices there are its *seam*, and stay on that plane.
    StarboardHalf,
}

struct Simplifier {
    shape: Shape,
    extent: Extent,
    /// The live triangles at each vertex.
    around: Vec<Vec<usize>>,
    quadrics: Vec<Quadric>,
    ages: Vec<u32>,
    queue: BinaryHeap<Candidate>,
    live: usize,
    half_height_m: f64,
}

pub(super) fn to_budget(mut shape: Shape, extent: Extent, panels: usize) -> Shape {
    // Quadrics lose precision far from the origin.
    let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
    let mut middle_m = least_m.midpoint(greatest_m);
    if extent == Extent::StarboardHalf {
        middle_m.z = 0.0;
    }
    shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m -= middle_m);
    let mut simplifier = Simplifier::new(shape, extent, greatest_m.y - middle_m.y);
    // A collapse that was refused may be sound later. In the end the budget matters more than a fold.
    for is_careful in [true, true, true, false] {
        simplifier.run(panels, is_careful);
    }
    let mut shape = simplifier.finish();
    shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m += middle_m);
    shape
}

impl Simplifier {
    fn new(shape: Shape, extent: Extent, half_height_m: f64) -> Self {
        let count = shape.vertices_m.len();
        let (mut around, mut quadrics) = (vec![Vec::new(); count], vec![Quadric::ZERO; count]);
        for (index, &triangle) in shape.triangles.iter().enumerate() {
            let corners = shape.corners(triangle);
            let (normal, area_m2) = area_vector(corners).normalize_and_length();
            for vertex in triangle.map(|vertex| vertex as usize) {
                around[vertex].push(index);
                quadrics[vertex] = quadrics[vertex] + Quadric::plane(corners[0], normal, area_m2);
            }
        }
        Self {
            live: shape.triangles.len(),
            shape,
            extent,
            around,
            quadrics,
            ages: vec![0; count],
            queue: BinaryHeap::new(),
            half_height_m,
        }
    }

    fn run(&mut self, panels: usize, is_careful: bool) {
        self.queue.clear();
        for vertex in 0..self.ages.len() as u32 {
            self.offer(vertex, |other| other > vertex);
        }
        while self.live > panels
            && let Some(Reverse((_, edge, age))) = self.queue.pop()
        {
            if age == self.age(edge) {
                let position_m = self.placement(edge);
                if !is_careful || self.is_sound(edge, position_m) {
                    self.collapse(edge, position_m);
                }
            }
        }
    }

    fn age(&self, [a, b]: [u32; 2]) -> u32 {
        self.ages[a as usize] + self.ages[b as usize]
    }

    fn neighbours(&self, vertex: u32) -> Vec<u32> {
        let mut found: Vec<u32> =
            self.around[vertex as usize].iter().flat_map(|&it| self.shape.triangles[it]).collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|&other| other != vertex);
        found
    }

    /// Each triangle at either end of an edge, once.
    fn star(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = [u32; 3]> {
        let at = |vertex: u32| self.around[vertex as usize].iter().map(|&index| self.shape.triangles[index]);
        at(a).chain(at(b).filter(move |triangle| !triangle.contains(&a)))
    }

    fn is_on_the_seam(&self, vertex: u32) -> bool {
        self.extent == Extent::StarboardHalf && self.shape.vertices_m[vertex as usize].z == 0.0
    }

    fn touches_the_seam(&self, edge: [u32; 2]) -> bool {
        edge.into_iter().any(|vertex| self.is_on_the_seam(vertex))
    }

    fn ends(&self, edge: [u32; 2]) -> ([DVec3; 2], Quadric) {
        let [a, b] = edge.map(|vertex| vertex as usize);
        let quadric = self.quadrics[a] + self.quadrics[b];
        let quadric = if self.touches_the_seam(edge) { quadric.symmetric() } else { quadric };
        ([self.shape.vertices_m[a], self.shape.vertices_m[b]], quadric)
    }

    /// The part of a vector along which the vertex that replaces an edge is free to lie.
    fn free_part(&self, edge: [u32; 2], vector: DVec3) -> DVec3 {
        if self.touches_the_seam(edge) { vector.with_z(0.0) } else { vector }
    }

    fn offer(&mut self, vertex: u32, is_wanted: impl Fn(u32) -> bool) {
        for edge in self.neighbours(vertex).into_iter().filter(|&other| is_wanted(other)).map(|other| [vertex, other]) {
            let ([a, b], quadric) = self.ends(edge);
            let error = quadric.at(quadric.least(self.free_part(edge, a.midpoint(b)), 1e-4).0).max(0.0);
            let weight = ALOFT.powf((a.y.min(b.y) / self.half_height_m).smoothstep(-0.6, 0.6));
            let cost = weight * (error + (EVENNESS * a.distance_squared(b)).powi(2));
            self.queue.push(Reverse((cost.to_bits(), edge, self.age(edge))));
        }
    }

    /// The point nearest the old planes among those that keep the volume.
    fn placement(&self, edge: [u32; 2]) -> DVec3 {
        let ([a, b], quadric) = self.ends(edge);
        let (best_m, compliance) = quadric.least(self.free_part(edge, a.midpoint(b)), 1e-4);
        let (mut gradient_m2, mut swept_m3) = (DVec3::ZERO, 0.0);
        for corners in self.star(edge).map(|triangle| self.shape.corners(triangle)) {
            gradient_m2 += self.free_part(edge, area_vector(corners));
            swept_m3 += area_vector(corners).dot(best_m - corners[0]);
        }
        let give = compliance * gradient_m2;
        let correction_m = give * swept_m3 / give.dot(gradient_m2);
        let placed_m = best_m - if correction_m.length() < a.distance(b) { correction_m } else { DVec3::ZERO };
        let nears_the_seam = self.extent == Extent::StarboardHalf && placed_m.z < SEAM_CLEARANCE * a.z.min(b.z);
        self.free_part(edge, if nears_the_seam && !self.touches_the_seam(edge) { a.midpoint(b) } else { placed_m })
    }

    /// Whether the collapse would join two places on the seam across the half, which would pinch the whole hull.
    fn pinches_the_seam(&self, [a, b]: [u32; 2]) -> bool {
        let (on_seam, off_seam) = match (self.is_on_the_seam(a), self.is_on_the_seam(b)) {
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ => return false,
        };
        let joined = self.neighbours(on_seam);
        let is_joined_anew = |other: &u32| *other != on_seam && self.is_on_the_seam(*other) && !joined.contains(other);
        self.neighbours(off_seam).iter().any(is_joined_anew)
    }

    /// Whether the collapse would neither pinch the surface nor turn a triangle over.
    fn is_sound(&self, edge: [u32; 2], position_m: DVec3) -> bool {
        let [a, b] = edge;
        let others = self.neighbours(b);
        let shared = self.neighbours(a).iter().filter(|it| others.contains(it)).count();
        let is_removed = |triangle: &[u32; 3]| triangle.contains(&a) && triangle.contains(&b);
        let keeps_its_facing = |triangle: [u32; 3]| {
            let moved =
                triangle.map(|it| if edge.contains(&it) { position_m } else { self.shape.vertices_m[it as usize] });
            let (before, after) = (area_vector(self.shape.corners(triangle)), area_vector(moved));
            before.dot(after) >= 0.2 * before.length() * after.length() || before.length() < 0.02 * after.length()
        };
        shared <= self.star(edge).filter(is_removed).count()
            && !self.pinches_the_seam(edge)
            && self.star(edge).filter(|it| !is_removed(it)).all(keeps_its_facing)
    }

    fn collapse(&mut self, edge: [u32; 2], position_m: DVec3) {
        let [kept, gone] = edge;
        self.quadrics[kept as usize] = self.ends(edge).1;
        self.shape.vertices_m[kept as usize] = position_m;
        for index in std::mem::take(&mut self.around[gone as usize]) {
            let triangle = &mut self.shape.triangles[index];
            if triangle.contains(&kept) {
                triangle.iter().for_each(|&vertex| self.around[vertex as usize].retain(|&other| other != index));
                self.live -= 1;
            } else {
                *triangle = triangle.map(|vertex| if vertex == gone { kept } else { vertex });
                self.around[kept as usize].push(index);
            }
        }
        edge.iter().for_each(|&vertex| self.ages[vertex as usize] += 1);
        self.offer(kept, |_| true);
    }

    fn finish(self) -> Shape {
        let vertices: Vec<u32> =
            (0..self.ages.len() as u32).filter(|&it| !self.around[it as usize].is_empty()).collect();
        let live: std::collections::BTreeSet<usize> = self.around.iter().flatten().copied().collect();
        let renumbered = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
        Shape {
            triangles: live.into_iter().map(|index| self.shape.triangles[index].map(renumbered)).collect(),
            vertices_m: vertices.iter().map(|&vertex| self.shape.vertices_m[vertex as usize]).collect(),
        }
    }
}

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

/// The cost as bits, which sort as the numbers do; the edge; and the sum of its ends' ages when it was costed.
type Candidate = Reverse<(u64, [u32; 2], u32)>;

struct Simplifier {
    shape: Shape,
    /// The live triangles at each vertex.
    around: Vec<Vec<usize>>,
    quadrics: Vec<Quadric>,
    ages: Vec<u32>,
    queue: BinaryHeap<Candidate>,
    live: usize,
    half_height_m: f64,
}

pub(super) fn to_budget(mut shape: Shape, panels: usize) -> Shape {
    // Quadrics lose precision far from the origin.
    let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
    let middle_m = least_m.midpoint(greatest_m);
    shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m -= middle_m);
    let mut simplifier = Simplifier::new(shape, greatest_m.y - middle_m.y);
    // A collapse that was refused may be sound later. In the end the budget matters more than a fold.
    for is_careful in [true, true, true, false] {
        simplifier.run(panels, is_careful);
    }
    let mut shape = simplifier.finish();
    shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m += middle_m);
    shape
}

impl Simplifier {
    fn new(shape: Shape, half_height_m: f64) -> Self {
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

    fn ends(&self, edge: [u32; 2]) -> ([DVec3; 2], Quadric) {
        let [a, b] = edge.map(|vertex| vertex as usize);
        ([self.shape.vertices_m[a], self.shape.vertices_m[b]], self.quadrics[a] + self.quadrics[b])
    }

    fn offer(&mut self, vertex: u32, is_wanted: impl Fn(u32) -> bool) {
        for edge in self.neighbours(vertex).into_iter().filter(|&other| is_wanted(other)).map(|other| [vertex, other]) {
            let ([a, b], quadric) = self.ends(edge);
            let error = quadric.at(quadric.least(a.midpoint(b), 1e-4).0).max(0.0);
            let weight = ALOFT.powf((a.y.min(b.y) / self.half_height_m).smoothstep(-0.6, 0.6));
            let cost = weight * (error + (EVENNESS * a.distance_squared(b)).powi(2));
            self.queue.push(Reverse((cost.to_bits(), edge, self.age(edge))));
        }
    }

    /// The point nearest the old planes among those that keep the volume.
    fn placement(&self, edge: [u32; 2]) -> DVec3 {
        let ([a, b], quadric) = self.ends(edge);
        let (best_m, compliance) = quadric.least(a.midpoint(b), 1e-4);
        let (mut gradient_m2, mut swept_m3) = (DVec3::ZERO, 0.0);
        for corners in self.star(edge).map(|triangle| self.shape.corners(triangle)) {
            gradient_m2 += area_vector(corners);
            swept_m3 += area_vector(corners).dot(best_m - corners[0]);
        }
        let give = compliance * gradient_m2;
        let correction_m = give * swept_m3 / give.dot(gradient_m2);
        best_m - if correction_m.length() < a.distance(b) { correction_m } else { DVec3::ZERO }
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

//! The primitives that the built-in models are made from, and the wood-grain texture that they share.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::GOLDEN_RATIO_CONJUGATE;
use crate::render::Mesh;
use crate::render::finish::Finish;
use crate::render::mesh::Vertex;

/// The grain's texture repeats over this many metres, along the grain and across it.
const GRAIN_REPEAT_M: Vec2 = Vec2::new(4.0, 1.0);
/// An arbitrary step whose multiples give unrelated phases and texture offsets.
const SCATTER_STEP: f32 = 0.377;
/// A pole thinner than this has three sides and not fourteen. Most are ropes.
const THIN_RADIUS_M: f32 = 0.05;

/// Streaks and stains, nearly white. It is a sum of sine waves that each fit the image, so it tiles.
static WOOD_GRAIN: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
    const WIDTH: u32 = 64;
    const HEIGHT: u32 = 256;
    const WAVES: u8 = 54;
    Arc::new(RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let wave = |index: u8| {
            let n = f32::from(index);
            let cycles_along = ((n * GOLDEN_RATIO_CONJUGATE).fract() * 9.0 - 4.0).floor();
            let cycles_across = 1.09_f32.powf(n).floor();
            let turns = cycles_along * x as f32 / WIDTH as f32 + cycles_across * y as f32 / HEIGHT as f32;
            (TAU * (turns + n * n * SCATTER_STEP)).sin()
        };
        let shade = (222.0 + 3.2 * (0..WAVES).map(wave).sum::<f32>()) as u8;
        [shade, shade, shade, 255].into()
    }))
});

impl Mesh {
    /// An empty mesh, whose surfaces will have the wood-grain texture.
    pub(super) fn wood_grained() -> Self {
        Self::empty(Some(WOOD_GRAIN.clone()))
    }

    /// Adds a smooth parametric surface: `point(u, v)` over the unit square, cut into a grid of quads. The grain runs
    /// the longer way.
    pub(super) fn add_surface(
        &mut self,
        [u_quads, v_quads]: [u32; 2],
        colour: Finish,
        point: impl Fn(f32, f32) -> Vec3,
    ) {
        let first = self.vertices.len() as u32;
        let u_length_m = 2.0 * point(0.25, 0.5).distance(point(0.75, 0.5));
        let v_length_m = 2.0 * point(0.5, 0.25).distance(point(0.5, 0.75));
        let grain_offset = (first as f32 * SCATTER_STEP).fract();
        let row_length = u_quads + 1;
        for row in 0..=v_quads {
            for column in 0..=u_quads {
                let (u, v) = (column as f32 / u_quads as f32, row as f32 / v_quads as f32);
                let flat_m = Vec2::new(u * u_length_m, v * v_length_m);
                let along_grain_m = if u_length_m > v_length_m { flat_m } else { flat_m.perp() };
                let uv = along_grain_m / GRAIN_REPEAT_M + grain_offset;
                self.vertices.push(Vertex::new(point(u, v), surface_normal(&point, u, v), uv, colour));
                if column < u_quads && row < v_quads {
                    let corner = first + row * row_length + column;
                    let next_row = corner + row_length;
                    self.indices.extend([corner, corner + 1, next_row + 1, corner, next_row + 1, next_row]);
                }
            }
        }
    }

    pub(super) fn add_triangle(&mut self, corners @ [a, b, c]: [Vec3; 3], colour: Finish) {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        for position in corners {
            self.indices.push(self.vertices.len() as u32);
            self.vertices.push(Vertex::new(position, normal, Vec2::ZERO, colour));
        }
    }

    /// Adds an axis-aligned box between two opposite corners.
    pub(super) fn add_box(&mut self, min: Vec3, max: Vec3, colour: Finish) {
        for axis in 0..3 {
            for side in [0.0, 1.0] {
                self.add_surface([1, 1], colour, |u, v| {
                    let mut in_unit_cube = [side, u, v];
                    in_unit_cube.rotate_right(axis);
                    min + (max - min) * Vec3::from(in_unit_cube)
                });
            }
        }
    }

    /// Adds an axis-aligned box about a centre.
    pub(super) fn add_centred_box(&mut self, centre: Vec3, half_extents: [f32; 3], colour: Finish) {
        self.add_box(centre - Vec3::from(half_extents), centre + Vec3::from(half_extents), colour);
    }

    /// Adds a round pole with open ends, which tapers from one radius to the other. A radius of zero makes a cone.
    pub(super) fn add_pole(&mut self, from: Vec3, to: Vec3, [from_radius, to_radius]: [f32; 2], colour: Finish) {
        let (x, y) = (to - from).normalize().any_orthonormal_pair();
        let sides = if from_radius.max(to_radius) < THIN_RADIUS_M { 3 } else { 14 };
        self.add_surface([sides, 1], colour, |u, v| {
            let outward = x * (TAU * u).cos() + y * (TAU * u).sin();
            from.lerp(to, v) + outward * (from_radius + (to_radius - from_radius) * v)
        });
    }

    /// Adds a beam of rectangular section along a curve, which must run mostly along x.
    pub(super) fn add_beam(
        &mut self,
        segments: u32,
        [half_width, half_height]: [f32; 2],
        colour: Finish,
        curve: impl Fn(f32) -> Vec3,
    ) {
        let section = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(z, y)| Vec3::new(0.0, y * half_height, z * half_width));
        for &[from, to] in section.array_windows() {
            self.add_surface([segments, 1], colour, |u, v| curve(u) + from.lerp(to, v));
        }
    }

    /// Uses the mesh's own triangles as its hull.
    pub(super) fn with_own_hull(self) -> Self {
        let (triangles, _) = self.indices.as_chunks::<3>();
        let position = |index: u32| self.vertices[index as usize].position.as_dvec3();
        let hull = triangles.iter().map(|indices| indices.map(position)).collect();
        Self { hull, ..self }
    }
}

/// The normal of a parametric surface, by central differences.
fn surface_normal(point: impl Fn(f32, f32) -> Vec3, u: f32, v: f32) -> Vec3 {
    const STEP: f32 = 1e-3;
    // Just inside the square, an edge that shrinks to a point still has a normal.
    let [u, v] = [u, v].map(|coordinate| coordinate.clamp(2.0 * STEP, 1.0 - 2.0 * STEP));
    let along_u = point(u + STEP, v) - point(u - STEP, v);
    let along_v = point(u, v + STEP) - point(u, v - STEP);
    along_u.cross(along_v).normalize_or(Vec3::Y)
}

//! Coloured triangles, and the few shapes that models are built from.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Mat3, Vec3, Vec4};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Vertex {
    position: Vec3,
    normal: Vec3,
    colour: [f32; 4],
}

/// Something to draw. The built-in meshes fit a body whose size is 1 each way, and are stretched to the real one.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
}

impl Mesh {
    /// Flat-shaded triangles of one linear colour. They may be wound either way.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: Vec3) -> Self {
        let vertices = triangles.into_iter().flat_map(|corners @ [a, b, c]| {
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
            corners.map(|corner| Vertex { position: corner.as_vec3(), normal, colour: colour.extend(0.0).into() })
        });
        let vertices: Vec<_> = vertices.collect();
        Self { indices: (0..vertices.len() as u32).collect(), vertices }
    }

    /// The same mesh, moved, turned or stretched.
    #[must_use]
    pub fn transformed(mut self, transform: DAffine3) -> Self {
        let for_normals: Mat3 = transform.matrix3.inverse().transpose().as_mat3();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.as_dvec3()).as_vec3();
            vertex.normal = (for_normals * vertex.normal).normalize_or(Vec3::Y);
        }
        self
    }

    pub(super) fn empty() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new() }
    }

    /// Adds a smooth surface: `point` over the unit square, cut into `steps` each way. `colour` is linear, and its
    /// fourth part is how much light shines through.
    pub(super) fn sheet(&mut self, steps: [u32; 2], colour: Vec4, point: impl Fn(f32, f32) -> Vec3) {
        const NUDGE: f32 = 1e-3;
        let (first, [across, along]) = (self.vertices.len() as u32, steps);
        for (i, j) in (0..=along).flat_map(|j| (0..=across).map(move |i| (i, j))) {
            let (u, v) = (i as f32 / across as f32, j as f32 / along as f32);
            // Just inside, where an edge that shrinks to a point still has a normal.
            let (a, b) = (u.clamp(2.0 * NUDGE, 1.0 - 2.0 * NUDGE), v.clamp(2.0 * NUDGE, 1.0 - 2.0 * NUDGE));
            let normal = (point(a + NUDGE, b) - point(a - NUDGE, b)).cross(point(a, b + NUDGE) - point(a, b - NUDGE));
            self.vertices.push(Vertex {
                position: point(u, v),
                normal: normal.normalize_or(Vec3::Y),
                colour: colour.into(),
            });
            if i < across && j < along {
                let corner = first + j * (across + 1) + i;
                self.indices.extend([0, 1, across + 2, 0, across + 2, across + 1].map(|step| corner + step));
            }
        }
    }

    /// Adds a box between two corners.
    pub(super) fn block(&mut self, least: Vec3, greatest: Vec3, colour: Vec4) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
            self.sheet([1, 1], colour, |u, v| {
                let mut share = [side, u, v];
                share.rotate_right(axis);
                least + (greatest - least) * Vec3::from(share)
            });
        }
    }

    /// Adds a round pole that tapers from one radius to the other.
    pub(super) fn spar(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], colour: Vec4) {
        let (x, y) = (to - from).normalize().any_orthonormal_pair();
        let sides = if radii[0] < 0.05 { 3 } else { 8 };
        self.sheet([sides, 1], colour, |u, v| {
            from.lerp(to, v) + (x * (TAU * u).cos() + y * (TAU * u).sin()) * (radii[0] + (radii[1] - radii[0]) * v)
        });
    }

    /// Shrinks a model that was built at `size` to fit a body of size 1.
    pub(super) fn normalised(self, size: Vec3) -> Self {
        self.transformed(DAffine3::from_scale(size.as_dvec3().recip()))
    }
}

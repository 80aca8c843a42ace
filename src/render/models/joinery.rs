//! The few shapes that the built-in models are made from.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{DAffine3, Vec2, Vec3, Vec4};
use image::RgbaImage;

use crate::render::Mesh;
use crate::render::mesh::Vertex;

/// The grain repeats over this many metres, along and across.
const GRAIN_M: Vec2 = Vec2::new(4.0, 1.0);

/// Streaks and stains, nearly white: a sum of waves that each fit the image.
static GRAIN: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
    Arc::new(RgbaImage::from_fn(64, 128, |x, y| {
        let wave = |n: u8| {
            let n = f32::from(n);
            let (along, across) = (((n * 0.618).fract() * 9.0 - 4.0).floor(), (1.09_f32.powf(n)).floor());
            (TAU * (along * x as f32 / 64.0 + across * y as f32 / 128.0 + n * n * 0.377)).sin()
        };
        let shade = (228.0 + 2.6 * (0..44).map(wave).sum::<f32>()) as u8;
        [shade, shade, shade, 255].into()
    }))
});

impl Mesh {
    pub(super) fn empty() -> Self {
        Self::with_texture(GRAIN.clone())
    }

    /// Adds a smooth surface: `point` over the unit square, cut into `steps` each way. `colour` is linear, and its
    /// fourth part is how much light shines through. The grain runs the longer way.
    pub(super) fn sheet(&mut self, steps: [u32; 2], colour: Vec4, point: impl Fn(f32, f32) -> Vec3) {
        const NUDGE: f32 = 1e-3;
        let (first, [across, along]) = (self.vertices.len() as u32, steps);
        let sides_m =
            2.0 * Vec2::new(point(0.25, 0.5).distance(point(0.75, 0.5)), point(0.5, 0.25).distance(point(0.5, 0.75)));
        for (i, j) in (0..=along).flat_map(|j| (0..=across).map(move |i| (i, j))) {
            let (u, v) = (i as f32 / across as f32, j as f32 / along as f32);
            // Just inside, where an edge that shrinks to a point still has a normal.
            let (a, b) = (u.clamp(2.0 * NUDGE, 1.0 - 2.0 * NUDGE), v.clamp(2.0 * NUDGE, 1.0 - 2.0 * NUDGE));
            let normal = (point(a + NUDGE, b) - point(a - NUDGE, b)).cross(point(a, b + NUDGE) - point(a, b - NUDGE));
            let place_m = Vec2::new(u, v) * sides_m;
            let uv =
                if sides_m.x > sides_m.y { place_m } else { place_m.perp() } / GRAIN_M + (first as f32 * 0.377).fract();
            self.vertices.push(Vertex {
                position: point(u, v),
                normal: normal.normalize_or(Vec3::Y),
                colour: colour.into(),
                uv,
            });
            if i < across && j < along {
                let corner = first + j * (across + 1) + i;
                self.indices.extend([0, 1, across + 2, 0, across + 2, across + 1].map(|step| corner + step));
            }
        }
    }

    pub(super) fn triangle(&mut self, corners @ [a, b, c]: [Vec3; 3], colour: Vec4) {
        let (normal, colour) = ((b - a).cross(c - a).normalize_or(Vec3::Y), colour.into());
        self.indices.extend((0..3).map(|corner| self.vertices.len() as u32 + corner));
        self.vertices.extend(corners.map(|position| Vertex { position, normal, colour, uv: Vec2::ZERO }));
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

    /// Adds a box about a middle.
    pub(super) fn lump(&mut self, middle: Vec3, half: [f32; 3], colour: Vec4) {
        self.block(middle - Vec3::from(half), middle + Vec3::from(half), colour);
    }

    /// Adds a round pole that tapers from one radius to the other.
    pub(super) fn spar(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], colour: Vec4) {
        let (x, y) = (to - from).normalize().any_orthonormal_pair();
        let sides = if radii[0].max(radii[1]) < 0.05 { 3 } else { 8 };
        self.sheet([sides, 1], colour, |u, v| {
            from.lerp(to, v) + (x * (TAU * u).cos() + y * (TAU * u).sin()) * (radii[0] + (radii[1] - radii[0]) * v)
        });
    }

    /// Adds a beam of this half width and half height along a curve, which runs mostly along x.
    pub(super) fn rail(&mut self, steps: u32, half: [f32; 2], colour: Vec4, point: impl Fn(f32) -> Vec3) {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(z, y)| Vec3::new(0.0, y * half[1], z * half[0]));
        corners.windows(2).for_each(|ends| self.sheet([steps, 1], colour, |u, v| point(u) + ends[0].lerp(ends[1], v)));
    }

    /// The same mesh, as its own hull.
    pub(super) fn solid(self) -> Self {
        let corners = self
            .indices
            .as_chunks()
            .0
            .iter()
            .map(|it: &[u32; 3]| it.map(|index| self.vertices[index as usize].position.as_dvec3()));
        Self { hull: corners.collect(), ..self }
    }

    /// Shrinks a model that was built at `size` to fit a body of size 1.
    pub(super) fn normalised(self, size: Vec3) -> Self {
        self.transformed(DAffine3::from_scale(size.as_dvec3().recip()))
    }
}

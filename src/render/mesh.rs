//! Coloured and textured triangles.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Mat3, Vec2, Vec3};
use image::RgbaImage;

use crate::land::Look;
use crate::{Result, Structure};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear, and then how much light shines through.
    pub colour: [f32; 4],
    pub uv: Vec2,
}

/// Something to draw. The built-in meshes fit a body whose size is 1 each way, and are stretched to the real one.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
    /// For each vertex, what its texture's alpha is multiplied by. Past the end of the list it is 1.
    pub(super) opacities: Vec<f32>,
    /// Each material, and the first index that it is for.
    pub(super) materials: Vec<(u32, Material)>,
    pub(super) hull: Vec<[DVec3; 3]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Material {
    pub texture: Arc<RgbaImage>,
    pub transparency: Transparency,
}

/// What alpha does to a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Transparency {
    /// Alpha is ignored.
    Opaque,
    /// There is a hole where alpha is under `CUTOUT_ALPHA`.
    Cutout,
    /// The surface is blended over what lies behind it.
    Blended,
}

/// As in `render/mesh_vertex.wgsl`.
pub(super) const CUTOUT_ALPHA: f32 = 0.5;

pub(super) fn white() -> Arc<RgbaImage> {
    RgbaImage::from_pixel(1, 1, [255; 4].into()).into()
}

impl Mesh {
    pub(super) fn with_texture(texture: Arc<RgbaImage>) -> Self {
        let materials = vec![(0, Material { texture, transparency: Transparency::Opaque })];
        Self { vertices: Vec::new(), indices: Vec::new(), opacities: Vec::new(), materials, hull: Vec::new() }
    }

    /// Flat-shaded triangles of one linear colour. They may be wound either way.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: Vec3) -> Self {
        let vertices = triangles.into_iter().flat_map(|corners @ [a, b, c]| {
            let (normal, colour) = ((b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3(), colour.extend(0.0).into());
            corners.map(|corner| Vertex { position: corner.as_vec3(), normal, colour, uv: Vec2::ZERO })
        });
        let vertices: Vec<_> = vertices.collect();
        Self { indices: (0..vertices.len() as u32).collect(), vertices, ..Self::with_texture(white()) }
    }

    /// A smooth shape turned about +Y, of one linear colour. Each point of its profile is a radius and a height, from
    /// the bottom up.
    pub fn lathe(profile: &[[f32; 2]], colour: Vec3) -> Self {
        const SIDES: u32 = 12;
        let mut mesh = Self::with_texture(white());
        for (ring, &[radius, height]) in profile.iter().enumerate() {
            let along =
                Vec2::from(profile[(ring + 1).min(profile.len() - 1)]) - Vec2::from(profile[ring.saturating_sub(1)]);
            for side in 0..SIDES {
                let round = Vec2::from_angle(std::f32::consts::TAU * side as f32 / SIDES as f32);
                let turned = |out: f32, up: f32| Vec3::new(round.x * out, up, round.y * out);
                let (normal, colour) = (turned(along.y, -along.x).normalize_or(Vec3::Y), colour.extend(0.0).into());
                mesh.vertices.push(Vertex { position: turned(radius, height), normal, colour, uv: Vec2::ZERO });
                let [here, next] = [side, (side + 1) % SIDES].map(|it| ring as u32 * SIDES + it);
                mesh.indices.extend(
                    (ring > 0).then(|| [here - SIDES, here, next, here - SIDES, next, next - SIDES]).iter().flatten(),
                );
            }
        }
        mesh
    }

    /// Both meshes as one.
    #[must_use]
    pub fn joined(mut self, other: &Self) -> Self {
        for (first, material) in &other.materials {
            if self.materials.last().is_none_or(|(_, last)| last != material) {
                self.materials.push((first + self.indices.len() as u32, material.clone()));
            }
        }
        self.opacities.resize(self.vertices.len(), 1.0);
        self.opacities.extend(&other.opacities);
        self.indices.extend(other.indices.iter().map(|index| index + self.vertices.len() as u32));
        self.vertices.extend(&other.vertices);
        self.hull.extend(&other.hull);
        self
    }

    /// The same mesh with a closed hull, such as [`Hull::panels`](crate::Hull::panels). No sea is drawn between that
    /// hull's bottom and its top, and it makes a wake.
    #[must_use]
    pub fn with_hull(self, triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        Self { hull: triangles.into_iter().filter(|corners| corners.iter().all(|it| it.is_finite())).collect(), ..self }
    }

    /// The same mesh, moved, turned or stretched.
    #[must_use]
    pub fn transformed(mut self, transform: DAffine3) -> Self {
        let for_normals: Mat3 = transform.matrix3.inverse().transpose().as_mat3();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.as_dvec3()).as_vec3();
            vertex.normal = (for_normals * vertex.normal).normalize_or(Vec3::Y);
        }
        self.hull.as_flattened_mut().iter_mut().for_each(|corner| *corner = transform.transform_point3(*corner));
        self
    }

    /// How a structure is drawn, and where that mesh goes in the world.
    pub(super) fn of_structure(structure: &Structure) -> Result<(Self, DAffine3)> {
        Ok(match &structure.look {
            Look::Harbour => (Self::harbour(), DAffine3::IDENTITY),
            #[cfg(feature = "import")]
            Look::Model(model, world_from_model) => (Self::from_model(model)?, *world_from_model),
            Look::Plain => {
                let origin_m = structure.bounds_m()[0];
                let triangles = structure.triangles_m().iter().map(|it| it.map(|corner_m| corner_m - origin_m));
                (Self::from_triangles(triangles, Vec3::splat(0.3)), DAffine3::from_translation(origin_m))
            }
        })
    }

    pub(super) fn bounds(&self) -> [DVec3; 2] {
        crate::hull::box_around(self.vertices.iter().map(|vertex| vertex.position.as_dvec3()))
    }

    /// Each run of indices that has any, with its material.
    pub(super) fn parts(&self) -> impl Iterator<Item = (Range<u32>, &Material)> {
        let ends = self.materials.iter().skip(1).map(|&(first, _)| first).chain([self.indices.len() as u32]);
        let runs = self.materials.iter().zip(ends).map(|((first, material), end)| (*first..end, material));
        runs.filter(|(run, _)| !run.is_empty())
    }
}

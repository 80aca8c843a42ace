//! Triangle meshes on the CPU, with vertex colours and textures, before they are given to a renderer.

use std::f32::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Mat3, Vec2, Vec3};
use image::RgbaImage;

use super::finish::Finish;
use super::{Animation, Lamp};
use crate::appearance::material::{self, Factors};
use crate::appearance::rig::{BoundVertex, Rig};
use crate::land::Look;
use crate::{Result, Structure};

const LATHE_SIDES: u32 = 16;
/// The colour of a structure that has no model.
const PLAIN_STRUCTURE_COLOUR: Vec3 = Vec3::splat(0.3);

pub(super) type Material = material::Material<Arc<RgbaImage>>;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear red, green and blue, and then alpha.
    pub colour: [f32; 4],
    pub uvs: [Vec2; 2],
    /// What its material's roughness, metalness and translucency are multiplied by, and then how it glows at night.
    pub finish: [u8; 4],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2, finish: Finish) -> Self {
        Self { position, normal, colour: finish.colour.extend(1.0).into(), uvs: [uv; 2], finish: finish.packed() }
    }
}

/// A triangle mesh to draw. The built-in meshes fit a unit cube, and an instance scales them to a body's size.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
    /// The materials, in order. Each applies up to the next one's first index.
    pub(super) materials: Vec<MaterialRun>,
    /// The closed surface that keeps the sea out and makes a bow wave, if there is one.
    pub(super) hull: Vec<[DVec3; 3]>,
    pub(super) lamps: Vec<Lamp>,
    pub(super) skin: Option<Skin>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct MaterialRun {
    pub first_index: usize,
    pub material: Material,
}

/// What lets an animation move a mesh.
#[derive(Clone, Debug)]
pub(super) struct Skin {
    pub rig: Arc<Rig>,
    pub mesh_from_file: DAffine3,
    /// Vertices past the end of the list never move.
    pub vertices: Vec<BoundVertex>,
}

/// A mesh with a fixed place in the world.
pub(super) struct PlacedMesh {
    pub mesh: Mesh,
    pub world_from_mesh: DAffine3,
}

impl Mesh {
    /// Makes flat-shaded triangles of one linear colour. They may be wound either way.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: Vec3) -> Self {
        let mut mesh = Self::empty(None);
        for corners @ [a, b, c] in triangles {
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
            mesh.vertices
                .extend(corners.map(|corner| Vertex::new(corner.as_vec3(), normal, Vec2::ZERO, Finish::matt(colour))));
        }
        mesh.indices = (0..mesh.vertices.len() as u32).collect();
        mesh
    }

    /// Makes a smooth surface of revolution about +Y, of one linear colour. Each point of its profile is a radius and a
    /// height, from the bottom up.
    #[doc(alias = "revolve")]
    pub fn lathe(profile: &[[f32; 2]], colour: Vec3) -> Self {
        let mut mesh = Self::empty(None);
        for (ring, &[radius, height]) in profile.iter().enumerate() {
            let below = Vec2::from(profile[ring.saturating_sub(1)]);
            let above = Vec2::from(profile[(ring + 1).min(profile.len() - 1)]);
            let tangent = above - below;
            for side in 0..LATHE_SIDES {
                let outward = Vec2::from_angle(TAU * side as f32 / LATHE_SIDES as f32);
                let revolved = |out: f32, up: f32| Vec3::new(outward.x * out, up, outward.y * out);
                let normal = revolved(tangent.y, -tangent.x).normalize_or(Vec3::Y);
                mesh.vertices.push(Vertex::new(revolved(radius, height), normal, Vec2::ZERO, Finish::matt(colour)));
                if ring > 0 {
                    let here = ring as u32 * LATHE_SIDES + side;
                    let next = ring as u32 * LATHE_SIDES + (side + 1) % LATHE_SIDES;
                    let (below_here, below_next) = (here - LATHE_SIDES, next - LATHE_SIDES);
                    mesh.indices.extend([below_here, here, next, below_here, next, below_next]);
                }
            }
        }
        mesh
    }

    /// Sets the roughness and the metalness of a mesh that was made from triangles or on a lathe. Each is from 0 to 1.
    /// At first they are 0.65 and 0, as for matt paint.
    #[doc(alias = "material", alias = "pbr")]
    #[must_use]
    pub fn with_finish(mut self, roughness: f32, metallic: f32) -> Self {
        let finish = Finish { roughness, metallic, ..Finish::matt(Vec3::ONE) }.packed();
        for vertex in &mut self.vertices {
            vertex.finish[..2].copy_from_slice(&finish[..2]);
        }
        self
    }

    /// Adds a lamp, which is lit at dusk. One with a NaN in it is left out.
    #[doc(alias = "light")]
    #[must_use]
    pub fn with_lamp(mut self, lamp: Lamp) -> Self {
        self.lamps.extend(lamp.is_finite().then_some(lamp));
        self
    }

    /// The animations of the model that it was made from, with their names.
    pub fn animations(&self) -> impl Iterator<Item = (&str, Animation)> {
        let clips = self.skin.iter().flat_map(|skin| &skin.rig.clips).enumerate();
        clips.map(|(index, clip)| (clip.name.as_str(), Animation::new(index, clip.duration_s())))
    }

    /// The first animation with this name.
    pub fn animation(&self, name: &str) -> Option<Animation> {
        self.animations().find_map(|(other, animation)| (other == name).then_some(animation))
    }

    /// What its model has that is not drawn, such as a texture that is missing or a material feature that we lack.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Merges another mesh into this one. Only this one's animations are kept.
    #[doc(alias = "merge")]
    #[must_use]
    pub fn joined(mut self, other: &Self) -> Self {
        for run in &other.materials {
            if self.materials.last().is_none_or(|last| last.material != run.material) {
                let first_index = run.first_index + self.indices.len();
                self.materials.push(MaterialRun { first_index, material: run.material.clone() });
            }
        }
        self.lamps.extend(&other.lamps);
        self.warnings.extend_from_slice(&other.warnings);
        self.indices.extend(other.indices.iter().map(|index| index + self.vertices.len() as u32));
        self.vertices.extend(&other.vertices);
        self.hull.extend(&other.hull);
        self
    }

    /// Gives the mesh a closed hull, such as [`Hull::panels`](crate::Hull::panels). No sea is drawn between that hull's
    /// bottom and its top, and it makes a bow wave.
    #[doc(alias = "water_mask")]
    #[must_use]
    pub fn with_hull(self, triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let is_finite = |corners: &[DVec3; 3]| corners.iter().all(|corner| corner.is_finite());
        Self { hull: triangles.into_iter().filter(is_finite).collect(), ..self }
    }

    /// Moves, turns or stretches the mesh, with its normals, its hull and its lamps.
    #[must_use]
    pub fn transformed(mut self, transform: DAffine3) -> Self {
        let normal_matrix: Mat3 = transform.matrix3.inverse().transpose().as_mat3();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.as_dvec3()).as_vec3();
            vertex.normal = (normal_matrix * vertex.normal).normalize_or(Vec3::Y);
        }
        for corner in self.hull.as_flattened_mut() {
            *corner = transform.transform_point3(*corner);
        }
        for lamp in &mut self.lamps {
            *lamp = lamp.transformed(transform);
        }
        if let Some(skin) = &mut self.skin {
            skin.mesh_from_file = transform * skin.mesh_from_file;
        }
        self
    }

    /// A mesh with no triangles yet, and one opaque material that leaves the finish to its vertices.
    pub(super) fn empty(texture: Option<Arc<RgbaImage>>) -> Self {
        let factors = Factors { metallic: 1.0, roughness: 1.0, translucency: 1.0, ..Factors::default() };
        let material = Material { factors, ..Material::default() }.with_base_colour_map(texture);
        let (vertices, indices, hull, lamps, warnings) = Default::default();
        Self {
            vertices,
            indices,
            materials: vec![MaterialRun { first_index: 0, material }],
            hull,
            lamps,
            skin: None,
            warnings,
        }
    }

    /// The mesh that a structure on land is drawn with.
    pub(super) fn of_structure(structure: &Structure) -> Result<PlacedMesh> {
        let (mesh, world_from_mesh) = match &structure.look {
            Look::Harbour => (super::models::harbour(), DAffine3::IDENTITY),
            #[cfg(feature = "import")]
            Look::Model(model, world_from_model) => (Self::from_model(model)?, *world_from_model),
            Look::Plain => {
                // Vertices are `f32`, so they are measured from a corner of the structure and not from the origin.
                let origin_m = structure.bounds_m()[0];
                let from_origin = |corners_m: &[DVec3; 3]| corners_m.map(|corner_m| corner_m - origin_m);
                let mesh =
                    Self::from_triangles(structure.triangles_m().iter().map(from_origin), PLAIN_STRUCTURE_COLOUR);
                (mesh, DAffine3::from_translation(origin_m))
            }
        };
        Ok(PlacedMesh { mesh, world_from_mesh })
    }

    /// The least and greatest corner of the mesh's bounding box.
    pub(super) fn bounds(&self) -> [DVec3; 2] {
        crate::hull::box_around(self.vertices.iter().map(|vertex| vertex.position.as_dvec3()))
    }

    /// The indices of each material that has any triangles.
    pub(super) fn submeshes(&self) -> impl Iterator<Item = (&[u32], &Material)> {
        let ends = self.materials.iter().skip(1).map(|run| run.first_index).chain([self.indices.len()]);
        let runs = self.materials.iter().zip(ends);
        runs.map(|(run, end)| (&self.indices[run.first_index..end], &run.material))
            .filter(|(indices, _)| !indices.is_empty())
    }
}

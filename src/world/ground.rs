//! Static ground: the flat seabed, heightfields and triangle meshes.
//!
//! Each piece has two forms. Bodies meet its rapier collider, and characters and rays meet its [`Geometry`].

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rapier3d_f64::parry::{shape::HeightFieldFlags, utils::Array2};
use rapier3d_f64::prelude::{ColliderBuilder, ColliderHandle, Group, SharedShape, TriMeshFlags};

use super::collision::Properties;
use super::{World, collision};
use crate::error::WORLD_REACH_M;
use crate::hull::seabed_height_m;
use crate::{Base, BodyId, Deck, Error, Heightfield, Land, Ray, Result, Structure};

#[derive(Clone)]
pub(super) struct Ground {
    pub handle: ColliderHandle,
    pub design: GroundDesign,
    pub properties: Properties,
    pub geometry: Geometry,
}

/// What a piece of ground is made from.
#[derive(Clone)]
pub(super) enum GroundDesign {
    Plane { height_m: f64 },
    Mesh(Arc<[[DVec3; 3]]>),
    Terrain(Heightfield),
}

/// What characters and rays collide with.
#[derive(Clone, Debug)]
pub(super) enum Geometry {
    Deck(Deck),
    Terrain(Heightfield),
}

impl Geometry {
    pub fn as_static_base(&self, id: BodyId) -> Base<'_> {
        match self {
            Self::Deck(deck) => Base::ground(id, deck),
            Self::Terrain(heightfield) => Base::terrain(id, heightfield),
        }
    }
}

/// A piece of ground that is not yet in a world.
pub(super) struct GroundShapes {
    design: GroundDesign,
    collider: ColliderBuilder,
    geometry: Geometry,
}

impl GroundShapes {
    pub fn plane(height_m: f64) -> Self {
        let corner_m = |x: f64, z: f64| DVec3::new(x * WORLD_REACH_M, height_m, z * WORLD_REACH_M);
        let triangles_m = [
            [corner_m(-1.0, -1.0), corner_m(-1.0, 1.0), corner_m(1.0, 1.0)],
            [corner_m(-1.0, -1.0), corner_m(1.0, 1.0), corner_m(1.0, -1.0)],
        ];
        let collider = ColliderBuilder::new(SharedShape::halfspace(DVec3::Y)).translation(DVec3::Y * height_m);
        Self {
            design: GroundDesign::Plane { height_m },
            collider,
            geometry: Geometry::Deck(Deck::of(triangles_m.into())),
        }
    }

    pub fn of_mesh(triangles_m: &Arc<[[DVec3; 3]]>) -> Result<Self> {
        let corners_m = triangles_m.as_flattened().to_vec();
        let indices = unshared_corner_indices(triangles_m.len());
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let collider = ColliderBuilder::trimesh_with_flags(corners_m, indices, flags)
            .map_err(|error| Error::Invalid(format!("the ground cannot be used ({error}); check its triangles")))?;
        let geometry = Geometry::Deck(Deck::of(triangles_m.clone()));
        Ok(Self { design: GroundDesign::Mesh(triangles_m.clone()), collider, geometry })
    }

    pub fn of_heightfield(heightfield: &Heightfield) -> Self {
        Self::of_heightfield_with(heightfield, heightfield_shape(heightfield))
    }

    fn of_heightfield_with(heightfield: &Heightfield, shape: SharedShape) -> Self {
        let middle_m = heightfield.chart().middle_m;
        let collider = ColliderBuilder::new(shape).translation(DVec3::new(middle_m.x, 0.0, middle_m.y));
        Self {
            design: GroundDesign::Terrain(heightfield.clone()),
            collider,
            geometry: Geometry::Terrain(heightfield.clone()),
        }
    }
}

/// rapier's rows go along +Z and its columns along +X, which leaves it cutting each cell into the same two triangles as
/// we do.
fn heightfield_shape(heightfield: &Heightfield) -> SharedShape {
    let chart = heightfield.chart();
    let (nodes_east, nodes_north) = (chart.nodes.x as usize, chart.nodes.y as usize);
    let height_m = |z: usize, x: usize| heightfield.heights_m[(nodes_north - 1 - x) * nodes_east + z].into();
    let heights_m = Array2::from_fn(nodes_east, nodes_north, height_m);
    let scale = DVec3::new(chart.size_m.x, 1.0, chart.size_m.y);
    SharedShape::heightfield_with_flags(heights_m, scale, HeightFieldFlags::FIX_INTERNAL_EDGES)
}

impl World {
    /// The id of the ground that lies flat at the sea's depth. A deep sea has none.
    pub const SEABED: BodyId = BodyId(u64::MAX);

    #[cfg(any(feature = "game", feature = "window"))]
    pub(crate) fn ground_ids(&self) -> impl Iterator<Item = BodyId> {
        self.state.grounds.keys().copied()
    }

    pub(super) fn replace_seabed(&mut self) {
        self.remove(Self::SEABED);
        if let Some(height_m) = seabed_height_m(self.water.settings()) {
            self.insert_ground_with_id(Self::SEABED, GroundShapes::plane(height_m));
        }
    }

    /// Adds a static triangle mesh of up to 4 million triangles, in world coordinates. It has no
    /// [state](Self::state), and can be [removed](Self::remove).
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    #[doc(alias = "static mesh", alias = "static collider")]
    pub fn add_ground(&mut self, triangles_m: &[[DVec3; 3]]) -> Result<BodyId> {
        let structure = Structure::new(triangles_m.iter().copied())?;
        Ok(self.insert_ground(GroundShapes::of_mesh(&structure.triangles_m)?))
    }

    /// Adds each of the land's heightfields, and then each of its structures, as ground.
    ///
    /// # Errors
    /// If a structure cannot be used. Nothing is then added.
    pub fn add_land(&mut self, land: &Land) -> Result<Vec<BodyId>> {
        let (mut pieces, mut shapes) = (Vec::new(), HashMap::new());
        for field in &land.heightfields {
            let heights_and_size = (field.heights_m.as_ptr(), field.chart().size_m.to_array().map(f64::to_bits));
            let shape = shapes.entry(heights_and_size).or_insert_with(|| heightfield_shape(field));
            pieces.push(GroundShapes::of_heightfield_with(field, shape.clone()));
        }
        for structure in &land.structures {
            pieces.push(GroundShapes::of_mesh(&structure.triangles_m)?);
        }
        Ok(pieces.into_iter().map(|shapes| self.insert_ground(shapes)).collect())
    }

    fn insert_ground(&mut self, shapes: GroundShapes) -> BodyId {
        let id = BodyId(self.state.next_id());
        self.insert_ground_with_id(id, shapes);
        id
    }

    pub(super) fn insert_ground_with_id(&mut self, id: BodyId, shapes: GroundShapes) {
        let GroundShapes { design, collider, geometry } = shapes;
        let properties = Properties::default();
        let mut collider = collision::assign(collider, collision::GROUND, Group::ALL).user_data(id.0.into()).build();
        properties.collision.apply_to(&mut collider);
        let handle = self.physics.insert_collider(collider, None);
        self.state.changed_colliders.insert(id);
        self.state.grounds.insert(id, Ground { handle, design, properties, geometry });
    }
}

/// Returns the height (m) of the highest ground at a world (x, z) that an anchor could land on.
///
/// A mesh is searched downward from the water's level, so the deck of a jetty does not count.
pub(super) fn highest_ground_m(grounds: &BTreeMap<BodyId, Ground>, position_m: DVec2, level_m: f64) -> Option<f64> {
    let down = Ray::new(DVec3::new(position_m.x, level_m, position_m.y), DVec3::NEG_Y);
    let heights_m = grounds.iter().filter_map(|(&id, ground)| match &ground.geometry {
        Geometry::Terrain(heightfield) => heightfield.height_m(position_m),
        Geometry::Deck(deck) => Base::ground(id, deck).cast(down).map(|hit| hit.position_m.y),
    });
    heights_m.reduce(f64::max)
}

/// Returns the index buffer of a mesh in which every triangle has three corners of its own.
pub(super) fn unshared_corner_indices(triangle_count: usize) -> Vec<[u32; 3]> {
    (0..triangle_count as u32).map(|triangle| [3 * triangle, 3 * triangle + 1, 3 * triangle + 2]).collect()
}

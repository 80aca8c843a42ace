//! Static ground, and what struck what.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use rapier3d_f64::parry::{shape::HeightFieldFlags, utils::Array2};
use rapier3d_f64::prelude::{
    ColliderBuilder, ColliderHandle, ContactPair, Group, InteractionGroups, PhysicsWorld, SharedShape, TriMeshFlags,
};

use super::World;
use crate::error::WORLD_REACH_M;
use crate::{Base, BodyId, Deck, Depth, Error, Heightfield, Land, Ray, Result, Structure};

pub(super) const SHIP: Group = Group::GROUP_1;
pub(super) const SIMPLE: Group = Group::GROUP_2;
const GROUND: Group = Group::GROUP_3;

/// A collider of one kind, that meets only these kinds.
pub(super) fn meeting(collider: ColliderBuilder, kind: Group, meets: Group) -> ColliderBuilder {
    collider.collision_groups(InteractionGroups::all().with_memberships(kind).with_filter(meets))
}

pub(super) struct Ground {
    pub handle: ColliderHandle,
    pub footing: Footing,
}

/// What characters meet of a piece of ground.
#[derive(Clone, Debug)]
pub(super) enum Footing {
    Deck(Deck),
    Terrain(Heightfield),
}

impl Footing {
    /// As ground that never moves.
    pub fn base(&self, id: BodyId) -> Base<'_> {
        match self {
            Self::Deck(deck) => Base::ground(id, deck),
            Self::Terrain(field) => Base::terrain(id, field),
        }
    }
}

/// Two bodies pressing on each other during one tick.
///
/// A blow lasts a few ticks, while the water that a hull carries along is stopped too. Add them up for the whole.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Either may be ground.
    pub bodies: [BodyId; 2],
    /// Where they touch, in the world.
    pub position_m: DVec3,
    /// What the first gave the second, square to the surfaces.
    pub impulse_n_s: DVec3,
}

impl World {
    /// The ground that lies flat at the sea's depth. A deep sea has none.
    pub const SEABED: BodyId = BodyId(u64::MAX);

    pub(super) fn lay_seabed(&mut self) {
        self.remove(Self::SEABED);
        let Depth::Metres(depth_m) = self.water.settings().depth else { return };
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
        let [a, b, c, d] = corners.map(|(x, z)| DVec3::new(x * WORLD_REACH_M, -depth_m, z * WORLD_REACH_M));
        let collider = ColliderBuilder::new(SharedShape::halfspace(DVec3::Y)).translation(DVec3::NEG_Y * depth_m);
        self.insert_ground_as(Self::SEABED, collider, Footing::Deck(Deck::of([[a, b, c], [a, c, d]].into())));
    }

    /// Adds ground that never moves: up to 4 million triangles, in the world. It has no [state](Self::state), and can
    /// be [removed](Self::remove).
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    pub fn add_ground(&mut self, triangles_m: &[[DVec3; 3]]) -> Result<BodyId> {
        Ok(self.insert_ground(structure(&Structure::new(triangles_m.iter().copied())?)?))
    }

    /// Adds each of the land's heightfields, and then each of its structures, as ground.
    ///
    /// # Errors
    /// If a structure cannot be used. Nothing is then added.
    pub fn add_land(&mut self, land: &Land) -> Result<Vec<BodyId>> {
        let structures = land.structures.iter().map(structure).collect::<Result<Vec<_>>>()?;
        Ok(land.heightfields.iter().map(heightfield).chain(structures).map(|it| self.insert_ground(it)).collect())
    }

    fn insert_ground(&mut self, (collider, footing): (ColliderBuilder, Footing)) -> BodyId {
        let id = self.new_id();
        self.insert_ground_as(id, collider, footing);
        id
    }

    fn insert_ground_as(&mut self, id: BodyId, collider: ColliderBuilder, footing: Footing) {
        let handle = self.physics.insert_collider(meeting(collider, GROUND, Group::ALL).user_data(id.0.into()), None);
        self.grounds.insert(id, Ground { handle, footing });
    }

    /// Every contact that bore a load, once for each tick of the last [`step`](Self::step) or
    /// [`advance_to`](Self::advance_to). Past 100,000 in one call, those between the same two bodies are added up.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        let is_there = |id: &BodyId| self.bodies.contains_key(id) || self.grounds.contains_key(id);
        self.impacts.iter().copied().filter(move |impact| impact.bodies.iter().all(is_there))
    }

    /// Adds the latest tick's impacts, and the events that follow from them.
    pub(super) fn note_contacts(&mut self) {
        const MOST_IMPACTS: usize = 100_000;
        if self.impacts.len() > MOST_IMPACTS {
            self.impacts.sort_by_key(|impact| impact.bodies);
            self.impacts.dedup_by(|later, first| {
                let is_same_pair = later.bodies == first.bodies;
                if is_same_pair {
                    first.impulse_n_s += later.impulse_n_s;
                }
                is_same_pair
            });
        }
        let earlier = self.impacts.len();
        self.impacts.extend(self.physics.contact_pairs().filter_map(|pair| impact(pair, &self.physics)));
        self.events.note_contacts(&self.impacts[earlier..]);
    }
}

/// The height (m) of the highest ground at a world (x, z) that an anchor could land on. A jetty's deck is not that.
pub(super) fn highest_ground_m(grounds: &BTreeMap<BodyId, Ground>, position_m: DVec2) -> Option<f64> {
    let down = Ray::new(DVec3::new(position_m.x, 0.0, position_m.y), DVec3::NEG_Y);
    let heights_m = grounds.iter().filter_map(|(&id, ground)| match &ground.footing {
        Footing::Terrain(field) => field.height_m(position_m),
        mesh => mesh.base(id).cast(down).map(|hit| hit.position_m.y),
    });
    heights_m.reduce(f64::max)
}

fn structure(Structure { triangles_m, .. }: &Structure) -> Result<(ColliderBuilder, Footing)> {
    let indices = (0..triangles_m.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let corners_m = triangles_m.as_flattened().to_vec();
    ColliderBuilder::trimesh_with_flags(corners_m, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        .map(|collider| (collider, Footing::Deck(Deck::of(triangles_m.clone()))))
        .map_err(|error| Error::Invalid(format!("the ground cannot be used ({error}); check its triangles")))
}

/// rapier's rows go along +Z and its columns along +X, which leaves it cutting each cell as we do.
fn heightfield(field: &Heightfield) -> (ColliderBuilder, Footing) {
    let (chart, [east, north]) = (field.chart(), field.chart().nodes.to_array().map(|it| it as usize));
    let heights_m = Array2::from_fn(east, north, |z, x| field.heights_m[(north - 1 - x) * east + z].into());
    let scale = DVec3::new(chart.size_m.x, 1.0, chart.size_m.y);
    let collider = ColliderBuilder::heightfield_with_flags(heights_m, scale, HeightFieldFlags::FIX_INTERNAL_EDGES);
    (collider.translation(DVec3::new(chart.middle_m.x, 0.0, chart.middle_m.y)), Footing::Terrain(field.clone()))
}

fn impact(pair: &ContactPair, physics: &PhysicsWorld) -> Option<Impact> {
    let id = |handle| Some(BodyId(physics.colliders.get(handle)?.user_data as u64));
    let (bodies, impulse_n_s) = ([id(pair.collider1)?, id(pair.collider2)?], pair.total_impulse());
    let contacts =
        pair.solver_manifolds().iter().flat_map(|it| it.data.solver_contacts.iter().map(move |at| (&it.data, at)));
    let (manifold, deepest) =
        contacts.min_by(|a, b| a.1.dist.total_cmp(&b.1.dist)).filter(|_| impulse_n_s != DVec3::ZERO)?;
    let (first_m, second_m) = manifold.solver_contact_world_points(deepest, &physics.bodies);
    Some(Impact { bodies, position_m: first_m.midpoint(second_m), impulse_n_s })
}

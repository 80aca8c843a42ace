//! How bodies meet: their friction, their bounce, and which of them collide at all.
//!
//! rapier has two filters. Its collision groups pick which of a ship's two shapes meets which kind of body, and its
//! solver groups are the user's.

use rapier3d_f64::prelude::{CoefficientCombineRule, Collider, ColliderBuilder, Group, InteractionGroups};
use serde::{Deserialize, Serialize};

use super::state::Revision;
use super::{World, unknown_body};
use crate::error::check;
use crate::{BodyId, Result};

pub(super) const SHIP: Group = Group::GROUP_1;
pub(super) const SIMPLE_BODY: Group = Group::GROUP_2;
pub(super) const GROUND: Group = Group::GROUP_3;

/// Makes a collider of one kind, and has it touch only the kinds in `collides_with`.
pub(super) fn assign(collider: ColliderBuilder, kind: Group, collides_with: Group) -> ColliderBuilder {
    collider.collision_groups(InteractionGroups::all().with_memberships(kind).with_filter(collides_with))
}

/// How a body or a piece of ground meets other bodies. Characters ignore it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "material", alias = "collision filter", alias = "collision layers")]
pub struct CollisionSettings {
    /// The coefficient of friction, from 0 to 10, and 0.5 by default. A contact has the geometric mean of its two.
    pub friction: f64,
    /// The fraction of the speed that a bounce gives back, from 0, the default, to 1. A contact has the greater.
    pub restitution: f64,
    /// A bit for each group that it is in. By default it is in the first only.
    pub groups: u32,
    /// A bit for each group that it collides with, which by default is all. Two bodies collide only if both agree.
    pub collides_with: u32,
}

impl Default for CollisionSettings {
    fn default() -> Self {
        Self { friction: 0.5, restitution: 0.0, groups: 1, collides_with: u32::MAX }
    }
}

impl CollisionSettings {
    /// Sets the friction.
    #[must_use]
    pub fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the restitution.
    #[must_use]
    pub fn with_restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the groups that it is in, and those that it collides with.
    #[must_use]
    pub fn with_groups(self, groups: u32, collides_with: u32) -> Self {
        Self { groups, collides_with, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("friction", self.friction, 0.0..=10.0)?;
        check("restitution", self.restitution, 0.0..=1.0)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.groups & other.collides_with != 0 && other.groups & self.collides_with != 0
    }

    pub(super) fn apply_to(&self, collider: &mut Collider) {
        let [groups, collides_with] = [self.groups, self.collides_with].map(Group::from_bits_retain);
        collider.set_solver_groups(InteractionGroups::all().with_memberships(groups).with_filter(collides_with));
        collider.set_friction(self.friction);
        collider.set_friction_combine_rule(CoefficientCombineRule::GeometricMean);
        collider.set_restitution(self.restitution);
        collider.set_restitution_combine_rule(CoefficientCombineRule::Max);
    }
}

/// What the user can set on any body or piece of ground.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Properties {
    pub collision: CollisionSettings,
    pub user_data: u64,
    #[serde(skip)]
    pub revision: Revision,
}

impl World {
    /// Returns how a body or a piece of ground collides.
    pub fn collision(&self, id: BodyId) -> Option<CollisionSettings> {
        self.properties(id).map(|properties| properties.collision)
    }

    /// Sets how a body or a piece of ground collides.
    ///
    /// # Errors
    /// If it has been removed, or a setting is out of range.
    #[doc(alias = "set_friction", alias = "set_restitution", alias = "set_collision_groups")]
    pub fn set_collision(&mut self, id: BodyId, collision: CollisionSettings) -> Result<()> {
        collision.check()?;
        self.revise(id)?.collision = collision;
        for handle in self.state.collider_handles(id, &self.physics).to_vec() {
            let collider = &mut self.physics.colliders[handle];
            collision.apply_to(collider);
            // This makes rapier look again at the contacts that it has already.
            collider.set_shape(collider.shared_shape().clone());
        }
        self.state.changed_colliders.insert(id);
        Ok(())
    }

    /// Returns the number that you have attached to a body or a piece of ground. It is 0 at first.
    pub fn user_data(&self, id: BodyId) -> Option<u64> {
        self.properties(id).map(|properties| properties.user_data)
    }

    /// Attaches a number of your own to a body or a piece of ground, such as an entity's id. It is saved and replicated.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<()> {
        self.revise(id)?.user_data = user_data;
        Ok(())
    }

    pub(super) fn can_collide(&self, first: BodyId, second: BodyId) -> bool {
        self.collision(first).zip(self.collision(second)).is_some_and(|(first, second)| first.meets(&second))
    }

    fn properties(&self, id: BodyId) -> Option<&Properties> {
        match self.state.bodies.get(&id) {
            Some(body) => Some(&body.properties),
            None => Some(&self.state.grounds.get(&id)?.properties),
        }
    }

    /// Marks a body or a piece of ground as changed, and returns its properties.
    pub(super) fn revise(&mut self, id: BodyId) -> Result<&mut Properties> {
        let properties = match self.state.bodies.get_mut(&id) {
            Some(body) => &mut body.properties,
            None => &mut self.state.grounds.get_mut(&id).ok_or_else(unknown_body)?.properties,
        };
        properties.revision = Revision::default();
        Ok(properties)
    }
}

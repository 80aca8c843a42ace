//! The collision filter: which kinds of collider touch which.

use rapier3d_f64::prelude::{ColliderBuilder, Group, InteractionGroups};

pub(super) const SHIP: Group = Group::GROUP_1;
pub(super) const SIMPLE_BODY: Group = Group::GROUP_2;
pub(super) const GROUND: Group = Group::GROUP_3;

/// Puts a collider in one group, and has it touch only the groups in `collides_with`.
pub(super) fn assign(collider: ColliderBuilder, group: Group, collides_with: Group) -> ColliderBuilder {
    collider.collision_groups(InteractionGroups::all().with_memberships(group).with_filter(collides_with))
}

//! Reads rapier's contacts after each tick, as impacts and as the events of touching and parting.

use glam::DVec3;
use rapier3d_f64::prelude::{ContactPair, PhysicsWorld};

use super::overlap_set::OverlapChange;
use super::{World, WorldEvent};
use crate::BodyId;

/// When one long advance has gathered this many impacts, those between the same two bodies are added up.
const MAX_IMPACTS: usize = 100_000;

/// The contact impulse between two bodies during one tick.
///
/// A collision lasts a few ticks, while the water that a hull carries along is stopped too. Add the impacts up for the
/// whole collision.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[doc(alias = "contact", alias = "collision")]
pub struct Impact {
    /// The two bodies. Either may be ground.
    pub bodies: [BodyId; 2],
    /// Where they touch, in the world.
    pub position_m: DVec3,
    /// The impulse that the first gave the second, along the contact normal.
    pub impulse_n_s: DVec3,
}

impl Impact {
    /// Returns the impact of a pair of colliders, placed at its deepest contact, if the pair bore a load.
    fn of(pair: &ContactPair, physics: &PhysicsWorld) -> Option<Self> {
        let impulse_n_s = pair.total_impulse();
        if impulse_n_s == DVec3::ZERO {
            return None;
        }
        // A pair that its groups have just parted still has its last impulse.
        let groups_of = |collider| Some(physics.colliders.get(collider)?.solver_groups());
        if !groups_of(pair.collider1)?.test(groups_of(pair.collider2)?) {
            return None;
        }
        let body_of = |collider| Some(BodyId(physics.colliders.get(collider)?.user_data as u64));
        let bodies = [body_of(pair.collider1)?, body_of(pair.collider2)?];

        let manifolds = pair.solver_manifolds().iter().map(|manifold| &manifold.data);
        let contacts =
            manifolds.flat_map(|manifold| manifold.solver_contacts.iter().map(move |contact| (manifold, contact)));
        let (manifold, deepest) = contacts.min_by(|(_, first), (_, second)| first.dist.total_cmp(&second.dist))?;
        let (on_first_m, on_second_m) = manifold.solver_contact_world_points(deepest, &physics.bodies);
        Some(Self { bodies, position_m: on_first_m.midpoint(on_second_m), impulse_n_s })
    }

    fn sorted_bodies(&self) -> [BodyId; 2] {
        let [first, second] = self.bodies;
        [first.min(second), first.max(second)]
    }
}

impl World {
    /// Returns every contact that bore a load, once for each tick of the last [`step`](Self::step) or
    /// [`advance_to`](Self::advance_to). Past 100,000 in one call, those between the same two bodies are added up.
    #[doc(alias = "contacts", alias = "collisions")]
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        let exists = |id: &BodyId| self.state.bodies.contains_key(id) || self.state.grounds.contains_key(id);
        self.impacts.iter().copied().filter(move |impact| impact.bodies.iter().all(exists))
    }

    /// Adds the latest tick's impacts, and the events that follow from them.
    pub(super) fn record_contacts(&mut self) {
        if self.impacts.len() > MAX_IMPACTS {
            merge_by_pair(&mut self.impacts);
        }
        let tick_s = self.tick_s();
        let latest = &mut self.state.latest_tick.impacts;
        latest.clear();
        latest.extend(self.physics.contact_pairs().filter_map(|pair| Impact::of(pair, &self.physics)));
        latest.extend(self.caches.fender_contacts.iter().filter_map(|contact| contact.impact(tick_s)));
        self.impacts.extend_from_slice(latest);

        let touching = latest.iter().map(Impact::sorted_bodies);
        for change in self.state.touching.update(touching) {
            self.events.push(match change {
                OverlapChange::Began(bodies) => WorldEvent::Touched { bodies },
                OverlapChange::Ended(bodies) => WorldEvent::Parted { bodies },
            });
        }
    }
}

fn merge_by_pair(impacts: &mut Vec<Impact>) {
    impacts.sort_by_key(|impact| impact.bodies);
    impacts.dedup_by(|later, first| {
        let is_same_pair = later.bodies == first.bodies;
        if is_same_pair {
            first.impulse_n_s += later.impulse_n_s;
        }
        is_same_pair
    });
}

//! Finds what has changed in a world since one reader last heard, by the revision of each thing's settings.
//!
//! Motion does not count as a change. A server sends that in its unreliable snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use rapier3d_f64::prelude::PhysicsWorld;

use super::assets::WrittenAssets;
use super::portable::{WorldChanges, WorldStart};
use super::saved_body::SavedBody;
use super::saved_ground::SavedGround;
use crate::Sea;
use crate::hull::ShipLayout;
use crate::world::body::{Body, Dynamics};
use crate::world::state::{Revised, Revision, WorldState};
use crate::world::stations::StationId;

/// What one reader has been told.
#[derive(Default)]
pub(crate) struct ChangeTracker {
    sea: Option<Arc<Sea>>,
    assets: WrittenAssets,
    /// Each thing's version, by its number.
    versions: Vec<(u64, Version)>,
    station_settings: BTreeMap<StationId, DVec2>,
}

#[derive(Clone, Copy, PartialEq)]
struct Version {
    revision: Revision,
    ship: Option<ShipLayout>,
}

impl ChangeTracker {
    /// Returns the changes, if there are any.
    #[cfg(feature = "netcode")]
    pub fn changes(&mut self, world: &crate::World) -> Option<WorldChanges> {
        let is_current = self.sea.as_ref().is_some_and(|sea| Arc::ptr_eq(sea, &world.sea))
            && versions(&world.state).eq(self.versions.iter().copied())
            && self.station_settings == world.state.station_settings;
        (!is_current).then(|| self.changes_in(&world.sea, &world.state, &world.physics))
    }

    pub(super) fn changes_in(&mut self, sea: &Arc<Sea>, state: &WorldState, physics: &PhysicsWorld) -> WorldChanges {
        let known: BTreeMap<u64, Version> =
            std::mem::replace(&mut self.versions, versions(state).collect()).into_iter().collect();
        let present: BTreeMap<u64, Version> = self.versions.iter().copied().collect();
        let is_changed = |number: u64| known.get(&number) != present.get(&number);
        let last_sea = self.sea.replace(sea.clone());
        let has_new_sea = last_sea.as_ref().is_none_or(|last| !Arc::ptr_eq(last, sea));
        let has_new_settings = self.station_settings != state.station_settings;
        self.station_settings.clone_from(&state.station_settings);

        let assets = &mut self.assets;
        let grounds = state.grounds.iter().filter(|(id, _)| is_changed(id.0));
        let bodies = state.bodies.iter().filter(|(id, _)| is_changed(id.0));
        WorldChanges {
            start: last_sea.is_none().then(|| WorldStart {
                clock: state.clock,
                touching: state.touching.clone(),
                speed_limited: state.speed_limited.clone(),
                latest_tick: state.latest_tick.clone(),
                makes_no_wakes: state.makes_no_wakes,
            }),
            sea: has_new_sea.then(|| sea.settings().clone()),
            removed: known.keys().copied().filter(|number| !present.contains_key(number)).collect(),
            grounds: grounds.map(|(&id, ground)| SavedGround::of(id, ground, assets)).collect(),
            bodies: bodies.map(|(&id, body)| SavedBody::of(id, body, body.latest(physics), assets)).collect(),
            characters: cloned_if(&state.characters, |id| is_changed(id.0)),
            lines: cloned_if(&state.lines, |id| is_changed(id.0)),
            joints: cloned_if(&state.joints, |id| is_changed(id.0)),
            fenders: cloned_if(&state.fenders, |id| is_changed(id.0)),
            triggers: cloned_if(&state.triggers, |id| is_changed(id.0)),
            station_settings: has_new_settings.then(|| cloned_if(&state.station_settings, |_| true)),
            last_id: state.last_id,
            game_data: Vec::new(),
            wakes: crate::Wakes::default(),
            assets: assets.take_changes(),
        }
    }
}

fn cloned_if<K: Copy, V: Clone>(things: &BTreeMap<K, V>, is_wanted: impl Fn(K) -> bool) -> Vec<(K, V)> {
    things.iter().filter(|(id, _)| is_wanted(**id)).map(|(&id, thing)| (id, thing.clone())).collect()
}

fn versions(state: &WorldState) -> impl Iterator<Item = (u64, Version)> {
    fn of_all<K: Copy, T>(
        things: &BTreeMap<K, Revised<T>>,
        number: fn(K) -> u64,
    ) -> impl Iterator<Item = (u64, Version)> {
        things.iter().map(move |(&id, thing)| (number(id), thing.revision.into()))
    }
    let bodies = state.bodies.iter().map(|(id, body)| (id.0, body_version(body)));
    bodies
        .chain(state.grounds.iter().map(|(id, ground)| (id.0, ground.properties.revision.into())))
        .chain(state.characters.iter().map(|(id, character)| (id.0, character.revision.into())))
        .chain(of_all(&state.lines, |id| id.0))
        .chain(of_all(&state.joints, |id| id.0))
        .chain(of_all(&state.fenders, |id| id.0))
        .chain(of_all(&state.triggers, |id| id.0))
}

fn body_version(body: &Body) -> Version {
    let ship = match &body.dynamics {
        Dynamics::Ship(ship) => Some(ship.layout()),
        _ => None,
    };
    Version { revision: body.properties.revision, ship }
}

impl From<Revision> for Version {
    fn from(revision: Revision) -> Self {
        Self { revision, ship: None }
    }
}

//! What the network layer needs of a world.
//!
//! Prediction and lag compensation step characters against bodies at other times than the latest tick, so they keep
//! each body's [geometry](BaseGeometry) apart from its pose. A client's world is never stepped. It is set to the
//! replicated state instead.

use glam::DVec3;

use super::ground::{Geometry, highest_ground_m};
use super::host_forces::HostForces;
use super::{CharacterId, World};
use crate::{Base, BodyId, BodyState, Character, Result, TimeStep};

/// Room round a body for its ladders, and for a tick's travel.
const BOUNDS_MARGIN_M: f64 = 2.5;
/// Where a body is parked while it is not relevant to this client.
const OUT_OF_SIGHT_M: DVec3 = DVec3::new(0.0, -5000.0, 0.0);
/// A body or a character that has moved farther than this since the last state is drawn jumping, not gliding.
const BODY_TELEPORT_M: f64 = 5.0;
const CHARACTER_TELEPORT_M: f64 = 3.0;
/// Lengths are rounded to decimetres in a fingerprint, which is too coarse to differ between processors.
const FINGERPRINT_UNITS_PER_M: f64 = 10.0;

/// The geometry of something that can be stood on, with no pose.
#[derive(Clone, Debug)]
pub(crate) struct BaseGeometry {
    pub id: BodyId,
    pub bounding_radius_m: f64,
    kind: BaseKind,
    geometry: Geometry,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum BaseKind {
    Ground,
    Ship,
    SimpleBody,
}

impl BaseGeometry {
    pub fn is_dynamic(&self) -> bool {
        self.kind != BaseKind::Ground
    }

    /// Returns it as a base in this state, which ground ignores.
    pub fn base(&self, state: BodyState) -> Base<'_> {
        match (self.kind, &self.geometry) {
            (BaseKind::Ship, Geometry::Deck(deck)) => Base::ship(self.id, state, deck),
            (BaseKind::SimpleBody, Geometry::Deck(deck)) => Base::loose(self.id, state, deck),
            (_, geometry) => geometry.as_static_base(self.id),
        }
    }

    /// Returns a few figures that tell it from other geometry. Replays store their hash, so they must not change.
    pub fn fingerprint(&self) -> Vec<i64> {
        // The scene's own text gives the seabed.
        if self.id == World::SEABED {
            return Vec::new();
        }
        let figures = match &self.geometry {
            Geometry::Terrain(heightfield) => {
                let count = heightfield.heights_m.len() as f64;
                let mean_m = heightfield.heights_m.iter().copied().map(f64::from).sum::<f64>() / count;
                let chart = heightfield.chart();
                [count, FINGERPRINT_UNITS_PER_M * mean_m, chart.size_m.length(), chart.middle_m.element_sum()]
            }
            Geometry::Deck(deck) => {
                let [min_m, max_m] = deck.bounds_m();
                [
                    deck.triangles_m().len() as f64,
                    deck.stations().len() as f64,
                    FINGERPRINT_UNITS_PER_M * min_m.distance(max_m),
                    deck.ladders().len() as f64,
                ]
            }
        };
        figures.map(|figure| figure.round() as i64).into()
    }
}

impl World {
    /// Returns the geometry of all the ground and every body, in the order of their ids.
    pub(crate) fn base_geometries(&self) -> Vec<BaseGeometry> {
        let grounds = self.state.grounds.iter().map(|(&id, ground)| BaseGeometry {
            id,
            bounding_radius_m: f64::INFINITY,
            kind: BaseKind::Ground,
            geometry: ground.geometry.clone(),
        });
        let bodies = self.state.bodies.iter().map(|(&id, body)| BaseGeometry {
            id,
            bounding_radius_m: body.bounding_radius_m + BOUNDS_MARGIN_M,
            kind: if body.is_ship { BaseKind::Ship } else { BaseKind::SimpleBody },
            geometry: Geometry::Deck(body.deck.clone()),
        });
        let mut geometries: Vec<_> = grounds.chain(bodies).collect();
        geometries.sort_by_key(|geometry| geometry.id);
        geometries
    }

    /// Leaves a character's steps to the network layer. The world still carries it along with its base.
    pub(crate) fn make_character_remote(&mut self, id: CharacterId) {
        if let Some(simulated) = self.state.characters.get_mut(&id) {
            simulated.is_remote = true;
        }
    }

    /// Sets the bodies to their replicated states, in place of a tick. A body with no state is out of sight.
    pub(crate) fn set_replicated_bodies(&mut self, time_s: f64, bodies: &[(BodyId, Option<BodyState>)]) -> Result<()> {
        let step = TimeStep::new(self.tick_s());
        self.events.mark_reported();
        self.clear_reports();
        let level_m = self.water.level_m();
        let ground_height_m = |position_m| highest_ground_m(&self.state.grounds, position_m, level_m);
        for &(id, state) in bodies {
            let Some(body) = self.state.bodies.get_mut(&id) else { continue };
            // The forces move nothing here, but they give the trim of the sails and the spray that are drawn.
            body.host_forces = HostForces::default();
            body.add_water_forces(id, &self.water, &ground_height_m, step, &self.physics.bodies)?;
            body.submit_wrench(&mut self.physics);

            let state = state.unwrap_or(BodyState::at(OUT_OF_SIGHT_M));
            if body.previous.position_m.distance(state.position_m) > BODY_TELEPORT_M {
                body.teleport(state, &mut self.physics);
            } else {
                body.move_to(state, &mut self.physics);
            }
        }
        self.set_time(time_s)
    }

    /// Sets a character to its replicated state, in place of a step.
    pub(crate) fn set_replicated_character(&mut self, id: CharacterId, character: Character) {
        let Some(simulated) = self.state.characters.get_mut(&id) else { return };
        self.events.record_step(id, &simulated.latest, &character);
        let moved_m = simulated.latest.world_position_m().distance(character.world_position_m());
        simulated.previous = if moved_m > CHARACTER_TELEPORT_M { character } else { simulated.latest };
        simulated.latest = character;
    }
}

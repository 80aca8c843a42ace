//! What the network layer needs of a world: its solids apart from it, and bodies and characters moved from outside.

use super::contacts::{Footing, highest_ground_m};
use super::{CharacterId, World};
use crate::{Base, BodyId, BodyState, Character, Result, TimeStep};

/// Something that can be stood on, wherever it is.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub id: BodyId,
    /// From its centre, with room for a ladder.
    pub reach_m: f64,
    footing: Footing,
    /// For a body, whether it is a ship.
    is_ship: Option<bool>,
}

impl Solid {
    pub fn is_afloat(&self) -> bool {
        self.is_ship.is_some()
    }

    pub fn base(&self, state: BodyState) -> Base<'_> {
        match (&self.footing, self.is_ship) {
            (Footing::Deck(deck), Some(true)) => Base::ship(self.id, state, deck),
            (Footing::Deck(deck), Some(false)) => Base::loose(self.id, state, deck),
            (ground, _) => ground.base(self.id),
        }
    }

    /// Figures that tell it from another, and are too coarse to differ between processors.
    pub fn outline(&self) -> Vec<i64> {
        // The scene's own text gives the seabed.
        if self.id == World::SEABED {
            return Vec::new();
        }
        let figures = match &self.footing {
            Footing::Terrain(field) => {
                let mean_m =
                    field.heights_m.iter().map(|&it| f64::from(it)).sum::<f64>() / field.heights_m.len() as f64;
                [
                    field.heights_m.len() as f64,
                    10.0 * mean_m,
                    field.chart().size_m.length(),
                    field.chart().middle_m.element_sum(),
                ]
            }
            Footing::Deck(deck) => {
                let [least_m, greatest_m] = deck.bounds_m();
                [
                    deck.triangles_m().len() as f64,
                    deck.stations().len() as f64,
                    10.0 * least_m.distance(greatest_m),
                    deck.ladders().len() as f64,
                ]
            }
        };
        figures.map(|it| it.round() as i64).into()
    }
}

impl World {
    /// In the order of their ids.
    pub(crate) fn solids(&self) -> impl Iterator<Item = Solid> {
        let grounds = self.grounds.iter().map(|(&id, it)| Solid {
            id,
            reach_m: f64::INFINITY,
            footing: it.footing.clone(),
            is_ship: None,
        });
        let bodies = self.bodies.iter().map(|(&id, it)| Solid {
            id,
            reach_m: it.reach_m + 2.5,
            footing: Footing::Deck(it.deck.clone()),
            is_ship: Some(it.is_ship),
        });
        let mut all: Vec<_> = grounds.chain(bodies).collect();
        all.sort_by_key(|it| it.id);
        all.into_iter()
    }

    /// From now on it is not stepped here, but only carried by its base.
    pub(crate) fn hand_off(&mut self, id: CharacterId) {
        self.crew.get_mut(&id).into_iter().for_each(|it| it.is_stepped = false);
    }

    /// Takes the place of a tick. The forces are still worked out, for the trim of the sails and the spray. A body that
    /// is out of sight is put far under the sea.
    pub(crate) fn mirror(&mut self, time_s: f64, bodies: &[(BodyId, Option<BodyState>)]) -> Result<()> {
        let step = TimeStep::new(self.tick_s());
        self.events.mark_reported();
        self.clear_reports();
        let ground_height_m = |position_m| highest_ground_m(&self.grounds, position_m);
        for &(id, state) in bodies {
            let Some(body) = self.bodies.get_mut(&id) else { continue };
            body.host_forces = Default::default();
            body.apply_water_forces(&self.water, &ground_height_m, step, &self.physics.bodies)?;
            body.apply_pushes(&mut self.physics);
            let state = state.unwrap_or(BodyState::at(glam::DVec3::Y * -5000.0));
            body.place(state, &mut self.physics);
            if body.previous.position_m.distance(state.position_m) > 5.0 {
                body.teleport(state, &mut self.physics);
            }
        }
        self.set_time(time_s)
    }

    /// Takes the place of a character's step.
    pub(crate) fn mirror_character(&mut self, id: CharacterId, character: Character) {
        if let Some(member) = self.crew.get_mut(&id) {
            self.events.note_step(id, &member.latest, &character);
            let has_jumped = member.latest.world_position_m().distance(character.world_position_m()) > 3.0;
            member.previous = if has_jumped { character } else { member.latest };
            member.latest = character;
        }
    }
}

//! What a bot knows of the game: only what a person's client would be sent.

use glam::DVec3;

use crate::combat::CombatData;
use crate::game::{CachedIds, Player, Vessel};
use crate::{BodyId, Surroundings};

pub(crate) struct Perception<'a> {
    pub surroundings: &'a dyn Surroundings,
    pub data: &'a CombatData,
    pub ids: &'a CachedIds,
    pub vessels: &'a [Vessel],
    pub players: &'a [Player],
    pub is_truce: bool,
    /// The velocity of the wind.
    pub air_m_s: DVec3,
    pub time_s: f64,
    pub tick_s: f64,
}

/// A ship of another team, and how far off it is.
#[derive(Clone, Copy)]
pub(super) struct EnemyShip<'a> {
    pub vessel: &'a Vessel,
    pub range_m: f64,
}

impl<'a> Perception<'a> {
    pub(super) fn vessel(&self, id: BodyId) -> Option<&'a Vessel> {
        self.vessels.iter().find(|vessel| vessel.id == id)
    }

    /// The enemy ship that is nearest to `own`. There is none during a truce.
    pub(super) fn nearest_enemy_ship(&self, own: &Vessel) -> Option<EnemyShip<'a>> {
        if self.is_truce {
            return None;
        }
        self.vessels
            .iter()
            .filter(|vessel| vessel.team != own.team && !vessel.is_sunk && !vessel.is_hidden)
            .map(|vessel| EnemyShip { vessel, range_m: vessel.position_m().distance(own.position_m()) })
            .min_by(|a, b| a.range_m.total_cmp(&b.range_m))
    }
}

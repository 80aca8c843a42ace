//! Decides which water is at a point. Outside every hull it is the sea, and inside a hull it is only flood water.
//!
//! A ship's hold lies below the sea's surface, so a test against the wave height alone would set its crew swimming.

use glam::{DVec3, Vec3Swizzles};

use super::base::BaseKind;
use super::math::{HORIZONTAL_AXES, box_contains};
use super::{Base, Surroundings};
use crate::{Ray, WaterSample};

/// The water above or below a point.
pub(crate) enum WaterAt {
    /// The point is outside every hull. There is no sample if the surroundings have no sea there.
    Sea(Option<WaterSample>),
    /// The point is in a flooded part of a hull.
    Flood(WaterSample),
    /// The point is in a dry part of a hull.
    DryHull,
}

impl WaterAt {
    /// Classifies a point of the world.
    pub fn point(surroundings: &dyn Surroundings, point_m: DVec3) -> Self {
        let mut enclosing_ship = None;
        surroundings.bases_near(point_m, 0.0, &mut |base| {
            if enclosing_ship.is_none() && base.kind == BaseKind::Ship && is_inside_hull(&base, surroundings, point_m) {
                enclosing_ship = Some(base);
            }
        });
        let Some(ship) = enclosing_ship else { return Self::Sea(surroundings.water(point_m.xz())) };
        match surroundings.flood_level_m(ship.id, ship.state.to_body(point_m)) {
            Some(level_m) => Self::Flood(WaterSample {
                height_m: ship.state.position_m.y + level_m,
                normal: DVec3::Y,
                velocity_m_s: ship.state.velocity_at(point_m),
            }),
            None => Self::DryHull,
        }
    }

    /// The surface of the sea or of the flood water, if there is either.
    pub fn surface(self) -> Option<WaterSample> {
        match self {
            Self::Sea(sea) => sea,
            Self::Flood(flood) => Some(flood),
            Self::DryHull => None,
        }
    }
}

/// Whether a ship keeps the sea away from a point of the world.
///
/// A deck that comes from a ship's settings knows its hull. A host's own deck does not, so rays decide: the point must
/// have a floor below it, and walls on all four sides at the height of the sea.
fn is_inside_hull(ship: &Base, surroundings: &dyn Surroundings, point_m: DVec3) -> bool {
    let Some(deck) = ship.deck() else { return false };
    let point_in_ship_m = ship.state.to_body(point_m);
    if let Some(enclosure) = &deck.enclosure {
        return enclosure.contains(point_in_ship_m);
    }
    if !box_contains(deck.bounds_m(), point_in_ship_m) {
        return false;
    }
    let waterline_m = match surroundings.water(point_m.xz()) {
        Some(sea) => point_m.with_y(sea.height_m.max(point_m.y)),
        None => point_m,
    };
    let has_wall = |axis: DVec3| ship.cast(Ray::new(waterline_m, ship.state.world_from_body * axis)).is_some();
    let has_floor = ship.cast(Ray::new(point_m, DVec3::NEG_Y)).is_some();
    has_floor && HORIZONTAL_AXES.into_iter().all(has_wall)
}

//! The water at a point: the sea outside every hull, and only flood water inside one.

use glam::{DVec3, Vec3Swizzles};

use super::base::Kind;
use super::{Base, Surroundings};
use crate::{Ray, WaterSample};

/// The water that something at a point would meet.
pub(crate) enum WaterAt {
    /// Outside every hull. Surroundings need not have a sea.
    Sea(Option<WaterSample>),
    Flood(WaterSample),
    DryHull,
}

impl WaterAt {
    pub fn point(around: &dyn Surroundings, point_m: DVec3) -> Self {
        let mut inside = None;
        around.bases_near(point_m, 0.0, &mut |base| {
            if inside.is_none() && base.kind == Kind::Ship && encloses(&base, around, point_m) {
                inside = Some((base.id, base.state));
            }
        });
        let Some((ship, state)) = inside else { return Self::Sea(around.water(point_m.xz())) };
        match around.flood_level_m(ship, state.to_body(point_m)) {
            Some(level_m) => Self::Flood(WaterSample {
                height_m: state.position_m.y + level_m,
                normal: DVec3::Y,
                velocity_m_s: state.velocity_at(point_m),
            }),
            None => Self::DryHull,
        }
    }

    pub fn surface(self) -> Option<WaterSample> {
        match self {
            Self::Sea(sea) => sea,
            Self::Flood(flood) => Some(flood),
            Self::DryHull => None,
        }
    }
}

/// A host's own deck comes with no hull. It keeps the sea out where it has a floor, and walls all round at the surface.
fn encloses(ship: &Base, around: &dyn Surroundings, point_m: DVec3) -> bool {
    let Some(deck) = ship.deck() else { return false };
    let aboard_m = ship.state.to_body(point_m);
    if let Some(enclosure) = &deck.enclosure {
        return enclosure.contains(aboard_m);
    }
    let [least_m, greatest_m] = deck.bounds_m();
    if !(aboard_m.cmpge(least_m).all() && aboard_m.cmple(greatest_m).all()) {
        return false;
    }
    let surface_m = around.water(point_m.xz()).map_or(point_m, |sea| point_m.with_y(sea.height_m.max(point_m.y)));
    let is_walled = |way: DVec3| ship.cast(Ray::new(surface_m, ship.state.world_from_body * way)).is_some();
    let has_floor = ship.cast(Ray::new(point_m, DVec3::NEG_Y)).is_some();
    has_floor && [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].into_iter().all(is_walled)
}

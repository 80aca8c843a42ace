//! The interface through which a character's step queries the world, so that any physics engine can host one.

use glam::{DVec2, DVec3};

use super::base::MAX_RAY_LENGTH_M;
use super::{Base, Character, SolidHit};
use crate::{BodyId, Ray, WaterSample};

/// The world queries that a character's step makes: solids, water, gravity and other characters.
///
/// An array of [`Base`]s implements this trait, as a world with no water and no other characters.
#[doc(alias = "scene query", alias = "collision world")]
pub trait Surroundings {
    /// Visits every base that may reach into a sphere. This is a broad phase, so visiting more bases does no harm.
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>));

    /// The base with this id, if it still exists.
    fn base(&self, id: BodyId) -> Option<Base<'_>>;

    /// The sea's surface at a world (x, z), if there is water there.
    fn water(&self, _position_m: DVec2) -> Option<WaterSample> {
        None
    }

    /// The [flood level](crate::Ship::flood_level_m) at a point inside a ship's hull, or `None` if the hull is dry
    /// there. The point is given along the ship's axes.
    fn flood_level_m(&self, _ship: BodyId, _point_m: DVec3) -> Option<f64> {
        None
    }

    /// The downward acceleration of gravity.
    fn gravity_m_s2(&self) -> f64 {
        crate::SeaSettings::EARTH_GRAVITY_M_S2
    }

    /// Visits the other characters that may overlap a character. It must not visit that character itself.
    fn neighbours(&self, _of: &Character, _visit: &mut dyn FnMut(&Character)) {}

    /// The current setting of one of a base's stations, or `None` if another character is using the station.
    fn free_station(&self, _base: BodyId, _station: u8) -> Option<DVec2> {
        Some(DVec2::ZERO)
    }

    /// Casts a ray against every base, and returns the nearest hit within 100 km.
    #[doc(alias = "raycast", alias = "line trace")]
    fn cast_at_solids(&self, ray: Ray) -> Option<SolidHit> {
        let half_length_m = 0.5 * ray.length_m.min(MAX_RAY_LENGTH_M);
        let midpoint_m = ray.origin_m + ray.direction.normalize_or_zero() * half_length_m;
        let mut nearest: Option<SolidHit> = None;
        self.bases_near(midpoint_m, half_length_m, &mut |base| {
            // Each hit shortens the ray, so any later hit is nearer.
            let length_m = nearest.map_or(ray.length_m, |hit| hit.distance_m);
            if let Some(hit) = base.cast(Ray { length_m, ..ray }) {
                nearest = Some(hit);
            }
        });
        nearest
    }
}

impl<const N: usize> Surroundings for [Base<'_>; N] {
    fn bases_near<'a>(&'a self, _: DVec3, _: f64, visit: &mut dyn FnMut(Base<'a>)) {
        for &base in self {
            visit(base);
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        self.iter().find(|base| base.id == id).copied()
    }
}

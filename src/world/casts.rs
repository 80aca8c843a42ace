//! Ray casts and shape casts, against bodies and ground as they collide.
//!
//! They read the bodies' poses and not rapier's broad phase, which lags a tick behind a body that is added or teleported.

use glam::{DQuat, DVec3};
use rapier3d_f64::parry::query::{self, ShapeCastOptions};
use rapier3d_f64::prelude::{Collider, Pose};

use super::{Solid, World};
use crate::{BodyId, Ray, SolidHit};

const MAX_CAST_M: f64 = 100_000.0;

impl World {
    /// Returns the nearest body or ground along a ray, within 100 km, of those that `includes` accepts.
    ///
    /// A ship is met as its deck and hull are drawn. A ray that starts inside a simple body hits it at once. The sea is
    /// not solid, and [`Water::cast_ray`](crate::Water::cast_ray) finds that.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray, includes: impl Fn(BodyId) -> bool) -> Option<SolidHit> {
        self.nearest_hit(ray, 0.0, includes, |body, pose, collider, ray| {
            let (line, is_solid) = (query::Ray::new(ray.origin_m, ray.direction), true);
            let hit = collider.shape().cast_ray_and_get_normal(&pose, &line, ray.length_m, is_solid)?;
            let normal = hit.normal.normalize_or(-ray.direction);
            Some(SolidHit {
                body,
                distance_m: hit.time_of_impact,
                position_m: line.point_at(hit.time_of_impact),
                normal,
            })
        })
    }

    /// Slides a solid with its origin along a ray, and returns the first body or ground that it touches, of those that
    /// `includes` accepts. The hit's distance is how far the solid went, and its position is where they touch.
    #[doc(alias = "shape cast", alias = "sweep")]
    pub fn cast_solid(
        &self,
        solid: &Solid,
        rotation: DQuat,
        ray: Ray,
        includes: impl Fn(BodyId) -> bool,
    ) -> Option<SolidHit> {
        let start = Pose::from_parts(ray.origin_m, DQuat::from_vec4(glam::DVec4::from(rotation).try_normalize()?));
        let bounds = solid.collider().compute_local_aabb();
        let reach_m = bounds.mins.abs().max(bounds.maxs.abs()).length();
        self.nearest_hit(ray, reach_m, includes, |body, pose, collider, ray| {
            let options = ShapeCastOptions::with_max_time_of_impact(ray.length_m);
            let (still, moving) = (collider.shape(), &**solid.collider());
            let hit = query::cast_shapes(&pose, DVec3::ZERO, still, &start, ray.direction, moving, options).ok()??;
            let normal = (pose.rotation * hit.normal1).normalize_or(-ray.direction);
            Some(SolidHit { body, distance_m: hit.time_of_impact, position_m: pose * hit.witness1, normal })
        })
    }

    /// `cast` is given a ray with a unit direction, which ends at the nearest hit so far.
    fn nearest_hit(
        &self,
        ray: Ray,
        reach_m: f64,
        includes: impl Fn(BodyId) -> bool,
        cast: impl Fn(BodyId, Pose, &Collider, Ray) -> Option<SolidHit>,
    ) -> Option<SolidHit> {
        if !(ray.origin_m.is_finite() && ray.length_m >= 0.0) {
            return None;
        }
        let direction = ray.direction.try_normalize()?;
        let mut ray = Ray { direction, length_m: ray.length_m.min(MAX_CAST_M), ..ray };
        let mut nearest = None;
        for id in self.state.grounds.keys().chain(self.state.bodies.keys()).copied() {
            if let Some(body) = self.state.bodies.get(&id) {
                let offset_m = self.physics.bodies[body.handle].translation() - ray.origin_m;
                let miss_m = offset_m.distance(direction * offset_m.dot(direction).clamp(0.0, ray.length_m));
                if miss_m > body.collider_radius_m + reach_m {
                    continue;
                }
            }
            // A ship's last collider is its most detailed.
            if includes(id)
                && let Some((pose, collider)) = self.colliders_of(id).last()
                && let Some(hit) = cast(id, pose, collider, ray)
            {
                ray.length_m = hit.distance_m;
                nearest = Some(hit);
            }
        }
        nearest
    }

    /// Returns each collider of a body or a piece of ground, with its pose in the world.
    pub(super) fn colliders_of(&self, id: BodyId) -> impl Iterator<Item = (Pose, &Collider)> {
        self.state.collider_handles(id, &self.physics).iter().map(|&handle| {
            let collider = &self.physics.colliders[handle];
            let pose = match collider.parent().zip(collider.position_wrt_parent()) {
                Some((parent, offset)) => *self.physics.bodies[parent].position() * *offset,
                None => *collider.position(),
            };
            (pose, collider)
        })
    }
}

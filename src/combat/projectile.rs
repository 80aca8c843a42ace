//! The flight of a cannonball, with continuous collision detection against the sea, solids and people.
//!
//! A ball covers about two metres in a tick, which is more than the thickness of a hull. Each tick's path is therefore
//! cast as a ray, and the ball stops at the earliest impact along it.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec3, Vec3Swizzles};

use super::{Cannon, CombatData, FighterId, Target};
use crate::character::WaterAt;
use crate::hull::AIR_DENSITY_KG_M3;
use crate::{BodyId, Ray, SolidHit, Surroundings, WaterSample};

/// A ball passes through its own ship and its gunner for this long, because a deck's mesh has no holes for gun ports.
const OWN_SHIP_IGNORED_S: f64 = 0.5;

/// A ball that has hit nothing after this long is lost.
const MAX_FLIGHT_S: f64 = 60.0;

/// Each tick's ray starts this far back along its path, so that a moving hull cannot slip between two ticks' rays.
const RAY_OVERLAP_M: f64 = 0.05;

/// A projectile: a cannonball in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "projectile", alias = "cannonball")]
pub struct Ball {
    /// The position in the world.
    pub position_m: DVec3,
    /// The velocity in the world.
    pub velocity_m_s: DVec3,
    /// The fighter that fired the ball.
    pub gunner: Option<FighterId>,
    /// The ship that the ball was fired from.
    pub ship: Option<BodyId>,
    /// The time since the ball was fired.
    pub age_s: f64,
    /// In a networked game, the tick that the gunner's client was showing when it fired.
    pub(crate) fired: u32,
}

/// The impact that ends a ball's flight. The ball is left at the point of impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "impact", alias = "projectile hit")]
pub enum Landing {
    /// The ball fell into the water.
    Splash,
    /// The ball hit a ship, a floating body or the land.
    Solid(SolidHit),
    /// The ball hit a person.
    Crew(FighterId),
    /// The ball flew for a minute and hit nothing.
    Lost,
}

/// The earliest impact that has been found along one tick's path.
#[derive(Default)]
struct EarliestImpact(Option<Impact>);

#[derive(Clone, Copy)]
struct Impact {
    /// The share of the path that lies before the impact.
    share: f64,
    landing: Landing,
}

impl EarliestImpact {
    fn consider(&mut self, share: f64, landing: Landing) {
        let has_earlier = self.0.is_some_and(|impact| impact.share <= share);
        if !has_earlier {
            self.0 = Some(Impact { share, landing });
        }
    }
}

impl Ball {
    /// Makes a ball that belongs to no gunner and no ship.
    pub fn new(position_m: DVec3, velocity_m_s: DVec3) -> Self {
        Self { position_m, velocity_m_s, gunner: None, ship: None, age_s: 0.0, fired: 0 }
    }

    /// Advances the ball under gravity and quadratic drag, with no collisions. `air_m_s` is the wind's velocity.
    ///
    /// The drag is integrated implicitly, so the flight is stable at any speed.
    #[doc(alias = "ballistics")]
    pub fn coast(&mut self, cannon: &Cannon, air_m_s: DVec3, gravity_m_s2: f64, seconds: f64) {
        // Half of gravity's kick comes before the drag, and half after it.
        let half_kick_m_s = DVec3::NEG_Y * 0.5 * gravity_m_s2 * seconds;
        let start_m_s = self.velocity_m_s;
        let through_air_m_s = start_m_s + half_kick_m_s - air_m_s;

        // Drag is dv/dt = −k v, with k = ½ ρ C_d A |v| / m. A backward Euler step of that is v / (1 + k Δt).
        let area_m2 = FRAC_PI_4 * cannon.diameter_m.powi(2);
        let drag_per_s = 0.5 * AIR_DENSITY_KG_M3 * cannon.drag * area_m2 / cannon.mass_kg * through_air_m_s.length();
        self.velocity_m_s = through_air_m_s / (1.0 + drag_per_s * seconds) + air_m_s + half_kick_m_s;
        self.position_m += start_m_s.midpoint(self.velocity_m_s) * seconds;
        self.age_s += seconds;
    }

    /// Advances the ball as far as the first thing in its way, and returns the impact if there is one.
    ///
    /// The surroundings must be as they will be at the end of the step.
    pub fn fly(
        &mut self,
        data: &CombatData,
        air_m_s: DVec3,
        around: &dyn Surroundings,
        targets: &[Target],
        seconds: f64,
    ) -> Option<Landing> {
        let start_m = self.position_m;
        self.coast(&data.cannon, air_m_s, around.gravity_m_s2(), seconds);
        let end_m = self.position_m;

        let mut earliest = EarliestImpact::default();
        if let Some(share) = find_water_entry(around, start_m, end_m, 0.0) {
            earliest.consider(share, Landing::Splash);
        }
        self.cast_at_solids(start_m, around, seconds, &mut earliest);
        self.cast_at_targets(start_m, data, targets, &mut earliest);

        let Some(Impact { share, landing }) = earliest.0 else {
            return (self.age_s > MAX_FLIGHT_S).then_some(Landing::Lost);
        };
        self.position_m = match landing {
            Landing::Solid(hit) => hit.position_m,
            _ => start_m.lerp(end_m, share),
        };
        Some(landing)
    }

    fn has_cleared_its_ship(&self) -> bool {
        self.age_s > OWN_SHIP_IGNORED_S
    }

    /// Tests the path from `start_m` to the ball's position against every nearby base.
    fn cast_at_solids(&self, start_m: DVec3, around: &dyn Surroundings, seconds: f64, earliest: &mut EarliestImpact) {
        let end_m = self.position_m;
        around.bases_near(start_m.midpoint(end_m), 0.5 * start_m.distance(end_m), &mut |base| {
            if self.ship == Some(base.id) && !self.has_cleared_its_ship() {
                return;
            }
            // The base is at its pose for the end of the step. Moving the start with it gives the path relative to it.
            let relative_start_m = start_m + base.state.velocity_at(start_m) * seconds;
            let direction = (end_m - relative_start_m).normalize_or_zero();
            let ray = Ray::between(relative_start_m - direction * RAY_OVERLAP_M, end_m);
            if let Some(hit) = base.cast(ray) {
                earliest.consider(hit.distance_m / ray.length_m, Landing::Solid(hit));
            }
        });
    }

    /// Tests the path from `start_m` to the ball's position against people's hit zones.
    fn cast_at_targets(&self, start_m: DVec3, data: &CombatData, targets: &[Target], earliest: &mut EarliestImpact) {
        let ray = Ray::between(start_m, self.position_m);
        let exposed = targets.iter().filter(|target| self.has_cleared_its_ship() || Some(target.id) != self.gunner);
        if let Some((target, distance_m, _)) = data.physique.cast(ray, 0.5 * data.cannon.diameter_m, exposed) {
            earliest.consider(distance_m / ray.length_m, Landing::Crew(target.id));
        }
    }
}

/// The share of the way along a segment at which it first lies `depth_m` under the water, if it ever does.
///
/// The search marches along the segment to the first submerged sample, and then refines that by bisection.
pub(super) fn find_water_entry(around: &dyn Surroundings, start_m: DVec3, end_m: DVec3, depth_m: f64) -> Option<f64> {
    /// The samples are this far apart, unless that would make more than [`MAX_SAMPLES`]. Both are tuned values.
    const SAMPLE_SPACING_M: f64 = 0.75;
    const MAX_SAMPLES: f64 = 200.0;
    /// This many halvings narrow the usual spacing to under a millimetre.
    const BISECTIONS: u32 = 10;

    let is_submerged = |share: f64| {
        let point_m = start_m.lerp(end_m, share);
        let covers_point = |water: WaterSample| water.height_m - point_m.y > depth_m;
        // The wave height is the cheaper test. Only a point below the sea needs the test for a dry hull round it.
        around.water(point_m.xz()).is_some_and(covers_point)
            && WaterAt::point(around, point_m).surface().is_some_and(covers_point)
    };
    let samples = (start_m.distance(end_m) / SAMPLE_SPACING_M).ceil().clamp(1.0, MAX_SAMPLES);
    let mut wet = (1..=samples as u32).map(|sample| f64::from(sample) / samples).find(|&share| is_submerged(share))?;
    let mut dry = wet - 1.0 / samples;
    for _ in 0..BISECTIONS {
        let middle = dry.midpoint(wet);
        if is_submerged(middle) {
            wet = middle;
        } else {
            dry = middle;
        }
    }
    Some(wet)
}

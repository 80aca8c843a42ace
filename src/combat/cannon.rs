//! A cannon's aim, and the flight of its ball.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{CombatData, Fields, FighterId, Target};
use crate::character::WaterAt;
use crate::hull::AIR_DENSITY_KG_M3;
use crate::{BodyId, BodyState, Ray, Result, SolidHit, Station, Surroundings};

/// A gun port is no hole in its ship's deck, so a ball passes through its own ship for this long (s).
const CLEARS_ITS_SHIP_S: f64 = 0.5;
const LONGEST_FLIGHT_S: f64 = 60.0;

/// The `[cannon]` table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cannon {
    /// At the muzzle, relative to the ship.
    pub speed_m_s: f64,
    /// Of the ball.
    pub mass_kg: f64,
    /// Of the ball.
    pub diameter_m: f64,
    /// The ball's drag coefficient.
    pub drag: f64,
    /// From the pivot to the muzzle.
    pub barrel_m: f64,
    /// How far it trains (x) and elevates (y), each way.
    pub arc_rad: DVec2,
    /// How long a hand must stand at it between shots.
    pub reload_s: f64,
    /// To someone whom the ball hits.
    pub damage: f64,
    /// Where it strikes. It falls to nothing at the blast's radius.
    pub blast_damage: f64,
    /// That radius.
    pub blast_m: f64,
    /// What it opens in a hull.
    pub hole_m2: f64,
    /// How fast one hand patches that.
    pub patch_m2_s: f64,
    /// From how far away.
    pub patch_reach_m: f64,
}

impl Cannon {
    pub(super) const UNREAD: Self = Self {
        speed_m_s: 0.0,
        mass_kg: 0.0,
        diameter_m: 0.0,
        drag: 0.0,
        barrel_m: 0.0,
        arc_rad: DVec2::ZERO,
        reload_s: 0.0,
        damage: 0.0,
        blast_damage: 0.0,
        blast_m: 0.0,
        hole_m2: 0.0,
        patch_m2_s: 0.0,
        patch_reach_m: 0.0,
    };

    pub(super) fn amend(&mut self, fields: &mut Fields) -> Result<()> {
        fields.amend("speed", 1.0..=2000.0, &mut self.speed_m_s)?;
        fields.amend("mass", 0.1..=1e4, &mut self.mass_kg)?;
        fields.amend("diameter", 0.01..=1.0, &mut self.diameter_m)?;
        fields.amend("drag", 0.0..=2.0, &mut self.drag)?;
        fields.amend("barrel", 0.0..=20.0, &mut self.barrel_m)?;
        self.arc_rad.x = fields.number("traverse", 0.0..=180.0)?.map_or(self.arc_rad.x, f64::to_radians);
        self.arc_rad.y = fields.number("elevation", 0.0..=89.0)?.map_or(self.arc_rad.y, f64::to_radians);
        fields.amend("reload", 0.1..=600.0, &mut self.reload_s)?;
        fields.amend("damage", 0.0..=1e9, &mut self.damage)?;
        fields.amend("blast_damage", 0.0..=1e9, &mut self.blast_damage)?;
        fields.amend("blast_radius", 0.0..=100.0, &mut self.blast_m)?;
        fields.amend("hole", 0.0..=100.0, &mut self.hole_m2)?;
        fields.amend("patch_rate", 0.0..=100.0, &mut self.patch_m2_s)?;
        fields.amend("patch_reach", 0.0..=1e3, &mut self.patch_reach_m)
    }

    /// Turns +X along the barrel, on the ship's axes, for a station's setting.
    pub fn training(&self, station: &Station, setting: DVec2) -> DQuat {
        let aim_rad = setting.clamp(DVec2::NEG_ONE, DVec2::ONE) * self.arc_rad;
        DQuat::from_rotation_y(-station.facing_rad - aim_rad.x) * DQuat::from_rotation_z(aim_rad.y)
    }

    /// A ball at the muzzle, with the ship's velocity there.
    pub fn fire(&self, ship: BodyId, state: &BodyState, station: &Station, setting: DVec2) -> Ball {
        let way = state.world_from_body * self.training(station, setting) * DVec3::X;
        let position_m = state.to_world(station.tool_aboard_m()) + way * self.barrel_m;
        Ball { ship: Some(ship), ..Ball::new(position_m, state.velocity_at(position_m) + way * self.speed_m_s) }
    }
}

/// A cannonball in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// In the world.
    pub position_m: DVec3,
    /// In the world.
    pub velocity_m_s: DVec3,
    /// Who fired it.
    pub gunner: Option<FighterId>,
    /// From which ship.
    pub ship: Option<BodyId>,
    /// How long ago.
    pub age_s: f64,
    /// The tick that its gunner was seeing, in a networked game.
    pub(crate) fired: u32,
}

/// How a ball's flight ended. The ball is then where that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Landing {
    /// In the sea.
    Splash,
    /// On a ship, on flotsam or on land.
    Solid(SolidHit),
    /// On someone.
    Crew(FighterId),
    /// Nowhere, for a minute.
    Lost,
}

impl Ball {
    /// From nobody's gun.
    pub fn new(position_m: DVec3, velocity_m_s: DVec3) -> Self {
        Self { position_m, velocity_m_s, gunner: None, ship: None, age_s: 0.0, fired: 0 }
    }

    /// Flies on under gravity and quadratic drag, and meets nothing. The drag is implicit, so it is stable at any speed.
    pub fn coast(&mut self, cannon: &Cannon, air_m_s: DVec3, gravity_m_s2: f64, seconds: f64) {
        let area_m2 = std::f64::consts::FRAC_PI_4 * cannon.diameter_m.powi(2);
        let (before_m_s, pull_m_s) = (self.velocity_m_s, DVec3::NEG_Y * 0.5 * gravity_m_s2 * seconds);
        let through_m_s = before_m_s + pull_m_s - air_m_s;
        let braking_per_s = 0.5 * AIR_DENSITY_KG_M3 * cannon.drag * area_m2 / cannon.mass_kg * through_m_s.length();
        self.velocity_m_s = through_m_s / (1.0 + braking_per_s * seconds) + air_m_s + pull_m_s;
        self.position_m += before_m_s.midpoint(self.velocity_m_s) * seconds;
        self.age_s += seconds;
    }

    /// Flies on, as far as the first thing in its way. The surroundings are as they will be by then.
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
        let (end_m, is_clear) = (self.position_m, self.age_s > CLEARS_ITS_SHIP_S);
        let mut first = dips_at(around, [start_m, end_m], 0.0).map(|share| (share, Landing::Splash));
        let mut offer = |share: f64, landing| first = first.filter(|it| it.0 <= share).or(Some((share, landing)));

        around.bases_near(start_m.midpoint(end_m), 0.5 * start_m.distance(end_m), &mut |base| {
            // The path as this body saw it, and a little more, or its side could move past the ball between ticks.
            let from_m = start_m + base.state.velocity_at(start_m) * seconds;
            let ray = Ray::between(from_m - (end_m - from_m).normalize_or_zero() * 0.05, end_m);
            let hit = base.cast(ray).filter(|_| is_clear || Some(base.id) != self.ship);
            hit.into_iter().for_each(|hit| offer(hit.distance_m / ray.length_m, Landing::Solid(hit)));
        });
        let (ray, exposed) =
            (Ray::between(start_m, end_m), targets.iter().filter(|it| is_clear || Some(it.id) != self.gunner));
        if let Some((target, distance_m, _)) = data.physique.cast(ray, 0.5 * data.cannon.diameter_m, exposed) {
            offer(distance_m / ray.length_m, Landing::Crew(target.id));
        }
        let Some((share, landing)) = first else { return (self.age_s > LONGEST_FLIGHT_S).then_some(Landing::Lost) };
        self.position_m = if let Landing::Solid(hit) = landing { hit.position_m } else { start_m.lerp(end_m, share) };
        Some(landing)
    }
}

/// The share of the way between two points at which it first lies this far under the waves.
pub(super) fn dips_at(around: &dyn Surroundings, [start_m, end_m]: [DVec3; 2], depth_m: f64) -> Option<f64> {
    const SPACING_M: f64 = 0.75;
    let is_under = |share: f64| {
        let point_m = start_m.lerp(end_m, share);
        let is_below = |water: crate::WaterSample| water.height_m - point_m.y > depth_m;
        // Only a point under the sea is worth looking for inside a hull.
        around.water(point_m.xz()).is_some_and(is_below)
            && WaterAt::point(around, point_m).surface().is_some_and(is_below)
    };
    let steps = (start_m.distance(end_m) / SPACING_M).ceil().clamp(1.0, 200.0);
    let wet = (1..=steps as u32).map(|step| f64::from(step) / steps).find(|&share| is_under(share))?;
    let halve = |[dry, wet]: [f64; 2], _| {
        if is_under(dry.midpoint(wet)) { [dry, dry.midpoint(wet)] } else { [dry.midpoint(wet), wet] }
    };
    Some((0..10).fold([wet - 1.0 / steps, wet], halve)[1])
}

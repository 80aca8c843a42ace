//! A fighter's capsule and hit zones.

use glam::DVec3;
use parry3d_f64::query::{Ray as LocalRay, RayCast};
use parry3d_f64::shape::Capsule;

use super::{Fields, FighterId, Tag, WeaponId};
use crate::{Character, CharacterSettings, Ray, Result};

/// Someone who can be hit, where they are seen to be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Who.
    pub id: FighterId,
    /// Where.
    pub character: Character,
}

impl Target {
    /// This fighter, standing so.
    pub fn new(id: FighterId, character: Character) -> Self {
        Self { id, character }
    }
}

/// A capsule that shots can hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// Such as `Zone.Head`.
    pub tag: Tag,
    /// Of its axis: ahead of the feet, above them and to their right.
    pub ends_m: [DVec3; 2],
    /// Round that.
    pub radius_m: f64,
    /// Multiplies damage.
    pub scale: f64,
}

/// The `[fighter]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Physique {
    /// Its capsule and its gait.
    pub build: CharacterSettings,
    /// How high it shoots from.
    pub eye_m: f64,
    /// What shots can hit.
    pub zones: Vec<Zone>,
    /// The fastest landing that does no harm.
    pub safe_landing_m_s: f64,
    /// For each m/s beyond that.
    pub fall_damage: f64,
    /// What it starts with.
    pub weapon: WeaponId,
}

impl Physique {
    pub(super) fn unread() -> Self {
        let (build, zones) = Default::default();
        Self { build, eye_m: 0.0, zones, safe_landing_m_s: 0.0, fall_damage: 0.0, weapon: WeaponId(0) }
    }

    pub(super) fn amend(&mut self, fields: &mut Fields) -> Result<()> {
        fields.amend("radius", 0.05..=5.0, &mut self.build.radius_m)?;
        fields.amend("height", 0.1..=20.0, &mut self.build.height_m)?;
        fields.amend("mass", 0.0..=1e5, &mut self.build.mass_kg)?;
        fields.amend("walk", 0.0..=50.0, &mut self.build.walk_m_s)?;
        fields.amend("run", 0.0..=50.0, &mut self.build.run_m_s)?;
        fields.amend("jump", 0.0..=50.0, &mut self.build.jump_height_m)?;
        fields.amend("eye", 0.0..=20.0, &mut self.eye_m)?;
        fields.amend("safe_landing", 0.0..=1e3, &mut self.safe_landing_m_s)?;
        fields.amend("fall_damage", 0.0..=1e6, &mut self.fall_damage)?;
        self.build.check().map_err(|error| fields.error("height", error))?;
        self.weapon = fields.named("weapon")?.unwrap_or(self.weapon);
        let zones = fields.each("zones", |zone| {
            let ends_m: [DVec3; 2] = [zone.needed("from", Fields::value)?, zone.needed("to", Fields::value)?];
            zone.require("from", ends_m.iter().all(|it| it.length() <= 20.0), "keep a zone within 20 m of the feet")?;
            Ok(Zone {
                tag: zone.needed("tag", Fields::named)?,
                ends_m,
                radius_m: zone.needed("radius", |it, key| it.number(key, 0.01..=5.0))?,
                scale: zone.number("scale", 0.0..=1e3)?.unwrap_or(1.0),
            })
        })?;
        if !zones.is_empty() {
            self.zones = zones;
        }
        Ok(())
    }

    /// Where a character shoots from, in the world.
    pub fn eye_of(&self, character: &Character) -> DVec3 {
        character.frame().to_world(character.position_m + DVec3::Y * self.eye_m)
    }

    /// The first target that a ray meets, with how far along it and in which zone. The ray is `thickness_m` in radius.
    pub fn cast<'a>(
        &self,
        ray: Ray,
        thickness_m: f64,
        targets: impl IntoIterator<Item = &'a Target>,
    ) -> Option<(&'a Target, f64, Tag)> {
        let direction = ray.direction.try_normalize()?;
        let reach_m = thickness_m
            + self
                .zones
                .iter()
                .map(|it| it.ends_m[0].length().max(it.ends_m[1].length()) + it.radius_m)
                .fold(0.0, f64::max);
        let is_near =
            |it: &&Target| (it.character.world_position_m() - ray.origin_m).cross(direction).length() <= reach_m;
        let hits = targets.into_iter().filter(is_near).flat_map(|target| {
            let pose = target.character.pose();
            let local = LocalRay::new(pose.to_body(ray.origin_m), pose.world_from_body.inverse() * direction);
            self.zones.iter().filter_map(move |zone| {
                let capsule = Capsule::new(zone.ends_m[0], zone.ends_m[1], zone.radius_m + thickness_m);
                Some((target, capsule.cast_local_ray(&local, ray.length_m, true)?, zone.tag))
            })
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

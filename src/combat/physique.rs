//! A fighter's body: its capsule, and the hitboxes that shots are cast against.
//!
//! The hitboxes are fixed to the character's pose and do not follow any animation, so a server needs no skeleton.

use glam::DVec3;
use parry3d_f64::query::{Ray as LocalRay, RayCast};
use parry3d_f64::shape::Capsule;

use super::{Fields, FighterId, Tag, WeaponId};
use crate::{Character, CharacterSettings, Ray, Result};

/// The ends of a hit zone lie within this distance of the feet. It is the height of the tallest character.
const MAX_ZONE_DISTANCE_M: f64 = 20.0;

/// A fighter that can be hit, in the place where the attacker sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The fighter.
    pub id: FighterId,
    /// The fighter's character, which gives its pose.
    pub character: Character,
}

impl Target {
    /// Pairs a fighter with its character.
    pub fn new(id: FighterId, character: Character) -> Self {
        Self { id, character }
    }
}

/// A hitbox: a capsule that stands for one part of a fighter's body, such as the head.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "hitbox", alias = "hurtbox", alias = "hit zone")]
pub struct Zone {
    /// The zone's tag, such as `Zone.Head`.
    pub tag: Tag,
    /// The ends of the capsule's axis, measured from the feet: x is forward, y is up and z is to the right.
    pub ends_m: [DVec3; 2],
    /// The capsule's radius.
    pub radius_m: f64,
    /// The factor on the damage of a hit in this zone.
    pub scale: f64,
}

impl Zone {
    fn read(fields: &mut Fields) -> Result<Self> {
        let ends_m: [DVec3; 2] = [fields.needed("from", Fields::value)?, fields.needed("to", Fields::value)?];
        let is_near_the_feet = ends_m.iter().all(|end_m| end_m.length() <= MAX_ZONE_DISTANCE_M);
        fields.require("from", is_near_the_feet, "keep a zone within 20 m of the feet")?;
        Ok(Self {
            tag: fields.needed("tag", Fields::named)?,
            ends_m,
            radius_m: fields.needed_number("radius", 0.01..=5.0)?,
            scale: fields.number("scale", 0.0..=1e3)?.unwrap_or(1.0),
        })
    }

    /// The distance from the feet to the furthest point of the capsule.
    fn bounding_radius_m(&self) -> f64 {
        let [from_m, to_m] = self.ends_m;
        from_m.length().max(to_m.length()) + self.radius_m
    }

    /// The distance at which a sphere, swept along a ray on the character's own axes, first touches the capsule.
    fn cast(&self, ray: &LocalRay, length_m: f64, sphere_radius_m: f64) -> Option<f64> {
        let [from_m, to_m] = self.ends_m;
        Capsule::new(from_m, to_m, self.radius_m + sphere_radius_m).cast_local_ray(ray, length_m, true)
    }
}

/// The body that every fighter has, from the `[fighter]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Physique {
    /// The capsule and the movement settings of the fighter's character.
    pub build: CharacterSettings,
    /// The height of the eye, from which shots start.
    pub eye_m: f64,
    /// The hitboxes that shots can hit.
    pub zones: Vec<Zone>,
    /// The fastest landing that does no damage.
    pub safe_landing_m_s: f64,
    /// The damage for each m/s by which a landing is faster than that.
    pub fall_damage: f64,
    /// The weapon that a fighter starts with.
    pub weapon: WeaponId,
}

impl Physique {
    /// The value before any file is read. The built-in file sets every field but some of the movement settings.
    pub(super) fn blank() -> Self {
        Self {
            build: CharacterSettings::default(),
            eye_m: 0.0,
            zones: Vec::new(),
            safe_landing_m_s: 0.0,
            fall_damage: 0.0,
            weapon: WeaponId(0),
        }
    }

    /// Overwrites the settings that a `[fighter]` table gives, and keeps the rest. Zones are replaced as a whole.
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
        let zones = fields.tables("zones", Zone::read)?;
        if !zones.is_empty() {
            self.zones = zones;
        }
        Ok(())
    }

    /// The position of a character's eye in the world.
    pub fn eye_of(&self, character: &Character) -> DVec3 {
        character.frame().to_world(character.position_m + DVec3::Y * self.eye_m)
    }

    /// Sweeps a sphere of radius `thickness_m` along a ray, against the hitboxes of some targets.
    ///
    /// Returns the first target that is hit, the distance along the ray, and the tag of the zone.
    #[doc(alias = "sphere trace", alias = "hitscan")]
    pub fn cast<'a>(
        &self,
        ray: Ray,
        thickness_m: f64,
        targets: impl IntoIterator<Item = &'a Target>,
    ) -> Option<(&'a Target, f64, Tag)> {
        let direction = ray.direction.try_normalize()?;
        let bounding_radius_m = thickness_m + self.zones.iter().map(Zone::bounding_radius_m).fold(0.0, f64::max);
        let is_near_the_line = |target: &&Target| {
            (target.character.world_position_m() - ray.origin_m).cross(direction).length() <= bounding_radius_m
        };
        let mut nearest: Option<(&Target, f64, Tag)> = None;
        for target in targets.into_iter().filter(is_near_the_line) {
            let pose = target.character.pose();
            let local_ray = LocalRay::new(pose.to_body(ray.origin_m), pose.world_from_body.inverse() * direction);
            for zone in &self.zones {
                if let Some(distance_m) = zone.cast(&local_ray, ray.length_m, thickness_m)
                    && nearest.is_none_or(|(_, nearest_m, _)| distance_m.total_cmp(&nearest_m).is_lt())
                {
                    nearest = Some((target, distance_m, zone.tag));
                }
            }
        }
        nearest
    }
}

//! Hit detection: a sphere sweep for a melee attack, and a hitscan ray for a shot.

use glam::{DVec2, DVec3};
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d_f64::shape::Segment;

use super::{Act, Task};
use crate::character::horizontal;
use crate::combat::projectile::find_water_entry;
use crate::combat::{Blow, EffectId, Fields, Notice, Tag, Target};
use crate::{Character, Ray, Result};

/// The values of the keys that a file leaves out.
const DEFAULT_DAMAGE: f64 = 10.0;
const DEFAULT_REACTION: &str = "Event.Combat.HitReact.Light";
const DEFAULT_SWEEP_REACH_M: f64 = 0.5;
const DEFAULT_SWEEP_RADIUS_M: f64 = 0.5;
const DEFAULT_SHOT_RANGE_M: f64 = 60.0;

/// A melee attack needs a line of sight between the two characters at this share of their height, which is about that
/// of the shoulders. A blade therefore passes over a rail, but not through a wall.
const LINE_OF_SIGHT_HEIGHT_SHARE: f64 = 0.8;

/// A shot stops at this depth under the water.
const MAX_SHOT_DEPTH_M: f64 = 0.3;

/// What an attack does to a fighter that it hits.
struct HitSpec {
    damage: f64,
    kind: Tag,
    reaction: Tag,
    effect: Option<EffectId>,
}

impl HitSpec {
    fn read(fields: &mut Fields, default_kind: &str) -> Result<Self> {
        let effect = fields.named("effect")?;
        if let Some(effect) = effect {
            // The hit's damage is the only magnitude that this effect will be given.
            fields.check_magnitudes("effect", effect, &[(fields.ids().damage_magnitude, 0.0)])?;
        }
        let reaction: Tag = fields.named_or("reaction", DEFAULT_REACTION)?;
        let is_reaction = reaction.is_within(fields.ids().hit_react_root);
        fields.require("reaction", is_reaction, "give a tag under `Event.Combat.HitReact`")?;
        let damage = fields.number("damage", 0.0..=1e9)?.unwrap_or(DEFAULT_DAMAGE);
        Ok(Self { damage, kind: fields.named_or("kind", default_kind)?, reaction, effect })
    }

    /// The hit on a target, from an attacker at this point of the world.
    fn hit_on(&self, target: &Target, attacker_m: DVec3) -> Blow {
        let hit = Blow::new(target.id, self.damage).coming_from(attacker_m, &target.character);
        Blow { kind: Some(self.kind), reaction: Some(self.reaction), effect: self.effect, ..hit }
    }
}

/// The `sweep` task. On each tick it sweeps a sphere forward from the front of the capsule, at half the capsule's
/// height. Each target is hit at most once.
pub(super) struct MeleeSweep {
    reach_m: f64,
    radius_m: f64,
    hit: HitSpec,
}

impl MeleeSweep {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            reach_m: fields.number("reach", 0.0..=50.0)?.unwrap_or(DEFAULT_SWEEP_REACH_M),
            radius_m: fields.number("radius", 0.0..=50.0)?.unwrap_or(DEFAULT_SWEEP_RADIUS_M),
            hit: HitSpec::read(fields, "Damage.Blade")?,
        })
    }

    /// Whether the sphere, swept along `path`, touches a target's capsule. Points are in the attacker's frame.
    fn touches(&self, act: &Act, middle_m: DVec3, path: &Segment, target: &Character) -> bool {
        let build = &act.data().physique.build;
        let target_point_m = |height_m: f64| point_on_target_m(act.character, target, height_m);

        let cull_distance_m = self.reach_m + self.radius_m + 2.0 * build.height_m;
        if target_point_m(0.0).distance_squared(middle_m) > cull_distance_m * cull_distance_m {
            return false;
        }
        let axis = Segment::new(target_point_m(build.radius_m), target_point_m(build.height_m - build.radius_m));
        let (on_path, on_axis) = closest_on_segments((&path.a, &path.b), (&axis.a, &axis.b));
        let distance_m = path.point_at(&on_path).distance(axis.point_at(&on_axis));
        distance_m <= self.radius_m + build.radius_m + act.turn.leeway_m
    }
}

impl Task for MeleeSweep {
    fn run(&self, act: &mut Act) {
        if act.is_first_tick() {
            act.active_ability().struck.clear();
        }
        let attacker = *act.character;
        let fighter = act.fighter().id();
        let build = &act.data().physique.build;
        let middle_m = attacker.position_m + DVec3::Y * 0.5 * build.height_m;
        let forward = horizontal(DVec2::from_angle(attacker.facing_rad));
        let path =
            Segment::new(middle_m + forward * build.radius_m, middle_m + forward * (build.radius_m + self.reach_m));
        act.context.notify(Notice::Swept { fighter, ends_m: [path.a, path.b], radius_m: self.radius_m });

        for target in act.turn.targets {
            if target.id == fighter || act.active_ability().struck.contains(&target.id) {
                continue;
            }
            if self.touches(act, middle_m, &path, &target.character) && has_line_of_sight(act, &target.character) {
                act.active_ability().struck.push(target.id);
                // On a shared deck, the attacker is placed in the target's copy of the frame, which may be older.
                let attacker_m = if target.character.frame.is_shared_with(&attacker.frame) {
                    target.character.frame().to_world(attacker.position_m)
                } else {
                    attacker.world_position_m()
                };
                act.strike(self.hit.hit_on(target, attacker_m));
            }
        }
    }
}

/// The point at a height above a target's feet, in the attacker's frame.
///
/// Two characters on the same deck are compared in that deck's frame. The ship's motion since the target was seen then
/// makes no difference, however great the network's delay is.
fn point_on_target_m(attacker: &Character, target: &Character, height_m: f64) -> DVec3 {
    let point_m = target.position_m + DVec3::Y * height_m;
    if target.frame.is_shared_with(&attacker.frame) {
        point_m
    } else {
        attacker.frame().to_body(target.frame().to_world(point_m))
    }
}

/// Whether no solid stands between the attacker and a target.
fn has_line_of_sight(act: &Act, target: &Character) -> bool {
    let attacker = &*act.character;
    // The ray must be placed by the pose that the attacker's base has among the solids that it is cast against.
    let frame = match attacker.base().and_then(|id| act.turn.around.base(id)) {
        Some(base) => attacker.frame.carried_to(base.state),
        None => attacker.frame,
    };
    let height_m = LINE_OF_SIGHT_HEIGHT_SHARE * act.data().physique.build.height_m;
    let from_m = frame.state.to_world(attacker.position_m + DVec3::Y * height_m);
    let to_m = frame.state.to_world(point_on_target_m(attacker, target, height_m));
    act.turn.around.cast_at_solids(Ray::between(from_m, to_m)).is_none()
}

/// The `fire` task: a shot from the eye that arrives at once, and hits the first hitbox along the aim.
pub(super) struct Hitscan {
    range_m: f64,
    hit: HitSpec,
}

impl Hitscan {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            range_m: fields.number("range", 0.0..=1e4)?.unwrap_or(DEFAULT_SHOT_RANGE_M),
            hit: HitSpec::read(fields, "Damage.Shot")?,
        })
    }
}

impl Task for Hitscan {
    fn run(&self, act: &mut Act) {
        if !act.is_first_tick() {
            return;
        }
        let turn = act.turn;
        let fighter = act.fighter().id();
        let physique = &act.data().physique;
        let eye_m = physique.eye_of(act.character);
        let direction = turn.input.aim.normalize_or(act.character.pose().world_from_body * DVec3::X);
        let ray_of_length = |length_m: f64| Ray::between(eye_m, eye_m + direction * length_m);

        let solid = turn.around.cast_at_solids(ray_of_length(self.range_m));
        let clear_m = solid.map_or(self.range_m, |solid| solid.distance_m);

        // The exact ray is tried first, so the tolerance can turn a miss into a hit but cannot change the zone.
        let others = turn.targets.iter().filter(|target| target.id != fighter);
        let cast = |thickness_m| physique.cast(ray_of_length(clear_m), thickness_m, others.clone());
        let hit = cast(0.0).or_else(|| cast(turn.leeway_m));
        let end_m = eye_m + direction * hit.map_or(clear_m, |(_, distance_m, _)| distance_m);

        let stopped_by_water = find_water_entry(turn.around, eye_m, end_m, MAX_SHOT_DEPTH_M);
        let ends_m = [eye_m, eye_m.lerp(end_m, stopped_by_water.unwrap_or(1.0))];
        act.context.notify(Notice::Shot { fighter, ends_m });
        if let Some((target, _, zone)) = hit
            && stopped_by_water.is_none()
        {
            act.strike(self.hit.hit_on(target, eye_m).on(zone));
        }
    }
}

//! The tasks that hit people: a blade's sweep and a shot.

use glam::{DVec2, DVec3};
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d_f64::shape::Segment;

use crate::character::level;
use crate::combat::cannon::dips_at;
use crate::combat::{Act, Blow, EffectId, Fields, Notice, Tag, Target, Task};
use crate::{Ray, Result};

/// What a hit does.
struct Harm {
    damage: f64,
    kind: Option<Tag>,
    reaction: Option<Tag>,
    effect: Option<EffectId>,
}

impl Harm {
    fn read(fields: &mut Fields, kind: &str) -> Result<Self> {
        let effect = fields.named("effect")?;
        let set = [(fields.known().amount, 0.0)];
        effect.into_iter().try_for_each(|effect| fields.check_magnitudes("effect", effect, &set))?;
        let reaction: Tag = fields.named("reaction")?.map_or_else(|| fields.find("Event.Combat.HitReact.Light"), Ok)?;
        fields.require(
            "reaction",
            reaction.is_within(fields.known().react),
            "give a tag under `Event.Combat.HitReact`",
        )?;
        Ok(Self {
            damage: fields.number("damage", 0.0..=1e9)?.unwrap_or(10.0),
            kind: Some(fields.named("kind")?.map_or_else(|| fields.find(kind), Ok)?),
            reaction: Some(reaction),
            effect,
        })
    }

    fn on(&self, target: &Target, from_m: DVec3) -> Blow {
        let blow = Blow::new(target.id, self.damage).coming_from(from_m, &target.character);
        Blow { kind: self.kind, reaction: self.reaction, effect: self.effect, ..blow }
    }
}

/// A sphere that goes forward from the front of the capsule, at half its height.
pub(super) struct Sweep {
    reach_m: f64,
    radius_m: f64,
    harm: Harm,
}

impl Sweep {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let [reach_m, radius_m] = ["reach", "radius"].map(|key| fields.number(key, 0.0..=50.0));
        Ok(Self {
            reach_m: reach_m?.unwrap_or(0.5),
            radius_m: radius_m?.unwrap_or(0.5),
            harm: Harm::read(fields, "Damage.Blade")?,
        })
    }
}

impl Task for Sweep {
    fn run(&self, act: &mut Act) {
        if act.is_first_tick() {
            act.running().struck.clear();
        }
        let (me, fighter, build) = (*act.character, act.fighter().id(), &act.data().physique.build);
        let (middle_m, forward) =
            (me.position_m + DVec3::Y * 0.5 * build.height_m, level(DVec2::from_angle(me.facing_rad)));
        let ends_m = [0.0, self.reach_m].map(|it| middle_m + forward * (build.radius_m + it));
        act.bout.tell(Notice::Swept { fighter, ends_m, radius_m: self.radius_m });

        let (blade, farthest_m) =
            (Segment::new(ends_m[0], ends_m[1]), self.reach_m + self.radius_m + 2.0 * build.height_m);
        for target @ Target { id, character } in act.turn.targets.iter().filter(|it| it.id != fighter) {
            // A shipmate is judged on the deck, however the ship has moved since they were seen.
            let is_shipmate = character.frame.is_shared_with(&me.frame);
            let up_m = |height_m: f64| match character.position_m + DVec3::Y * height_m {
                point_m if is_shipmate => point_m,
                point_m => me.frame().to_body(character.frame().to_world(point_m)),
            };
            if up_m(0.0).distance_squared(middle_m) > farthest_m * farthest_m || act.running().struck.contains(id) {
                continue;
            }
            let axis = Segment::new(up_m(build.radius_m), up_m(build.height_m - build.radius_m));
            let (on_blade, on_axis) = closest_on_segments((&blade.a, &blade.b), (&axis.a, &axis.b));
            let is_reached = blade.point_at(&on_blade).distance(axis.point_at(&on_axis))
                <= self.radius_m + build.radius_m + act.turn.leeway_m;
            let frame =
                me.base().and_then(|id| act.turn.around.base(id)).map_or(me.frame, |it| me.frame.carried_to(it.state));
            let [from_m, to_m] = [me.position_m + DVec3::Y * 0.8 * build.height_m, up_m(0.8 * build.height_m)]
                .map(|it| frame.state.to_world(it));
            if is_reached && act.turn.around.cast_at_solids(Ray::between(from_m, to_m)).is_none() {
                act.running().struck.push(*id);
                let attacker_m =
                    if is_shipmate { character.frame().to_world(me.position_m) } else { me.world_position_m() };
                act.strike(self.harm.on(target, attacker_m));
            }
        }
    }
}

/// A shot that arrives at once.
pub(super) struct Fire {
    range_m: f64,
    harm: Harm,
}

impl Fire {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            range_m: fields.number("range", 0.0..=1e4)?.unwrap_or(60.0),
            harm: Harm::read(fields, "Damage.Shot")?,
        })
    }
}

impl Task for Fire {
    fn run(&self, act: &mut Act) {
        /// Water this deep (m) stops it.
        const DEPTH_M: f64 = 0.3;
        if !act.is_first_tick() {
            return;
        }
        let (turn, fighter, body) = (act.turn, act.fighter().id(), &act.data().physique);
        let way = turn.input.aim.normalize_or(act.character.pose().world_from_body * DVec3::X);
        let eye_m = body.eye_of(act.character);
        let ray = |length_m: f64| Ray::between(eye_m, eye_m + way * length_m);
        let clear_m = turn.around.cast_at_solids(ray(self.range_m)).map_or(self.range_m, |it| it.distance_m);
        let cast =
            |thickness_m| body.cast(ray(clear_m), thickness_m, turn.targets.iter().filter(|it| it.id != fighter));
        let hit = cast(0.0).or_else(|| cast(turn.leeway_m));
        let end_m = eye_m + way * hit.map_or(clear_m, |it| it.1);
        let drowned = dips_at(turn.around, [eye_m, end_m], DEPTH_M);
        act.bout.tell(Notice::Shot { fighter, ends_m: [eye_m, eye_m.lerp(end_m, drowned.unwrap_or(1.0))] });
        if let Some((target, _, zone)) = hit.filter(|_| drowned.is_none()) {
            act.strike(self.harm.on(target, eye_m).on(zone));
        }
    }
}

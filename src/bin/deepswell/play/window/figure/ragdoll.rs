//! A dead figure: its joints are points joined by sticks. They live in its character's frame, so they stay on the deck.

use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{BodyId, BodyState, Character, Motion, Ray, Surroundings};

use super::Skeleton;

const STEP_S: f64 = 1.0 / 90.0;
/// How far (m) a joint keeps from anything solid.
const THICKNESS_M: f64 = 0.09;
/// The head is 0. Then come each arm's and each leg's three joints.
const STICKS: [[usize; 2]; 18] = [
    [1, 2],
    [2, 3],
    [4, 5],
    [5, 6],
    [7, 8],
    [8, 9],
    [10, 11],
    [11, 12],
    [1, 4],
    [7, 10],
    [1, 7],
    [4, 10],
    [1, 10],
    [4, 7],
    [0, 1],
    [0, 4],
    [0, 7],
    [0, 10],
];
/// A limb's ends stay this far (m) apart, so that it cannot fold flat.
const LIMBS: [([usize; 2], f64); 4] = [([1, 3], 0.3), ([4, 6], 0.3), ([7, 9], 0.55), ([10, 12], 0.55)];

pub struct Ragdoll {
    points_m: [DVec3; 13],
    before_m: [DVec3; 13],
    lengths_m: [f64; 18],
    frame: (Option<BodyId>, BodyState),
    owed_s: f64,
}

impl Ragdoll {
    /// From its last pose, with a push backward at the top so that it topples.
    pub fn new(&Skeleton { head_m, arms_m, legs_m, .. }: &Skeleton, character: &Character) -> Self {
        let (mut joints_m, pose) =
            ([head_m].into_iter().chain(arms_m.concat()).chain(legs_m.concat()), character.pose());
        let points_m = [(); 13].map(|()| character.frame().to_body(pose.to_world(joints_m.next().unwrap_or_default())));
        let backward = character.frame().to_body(pose.to_world(DVec3::new(-1.0, 0.0, 0.3))) - character.position_m;
        Self {
            before_m: points_m
                .map(|it| it - (character.velocity_m_s + backward * (it.y - character.position_m.y - 0.5)) * STEP_S),
            lengths_m: STICKS.map(|[a, b]| points_m[a].distance(points_m[b])),
            points_m,
            frame: (character.base(), character.frame()),
            owed_s: 0.0,
        }
    }

    /// In the character's frame.
    pub fn pose(&mut self, character: &Character, around: &dyn Surroundings, seconds: f64) -> Skeleton {
        let (base, before) = std::mem::replace(&mut self.frame, (character.base(), character.frame()));
        if base != character.base() {
            self.points_m = self.points_m.map(|it| character.frame().to_body(before.to_world(it)));
            self.before_m = self.points_m.map(|it| it - character.velocity_m_s * STEP_S);
        }
        self.owed_s += seconds;
        while self.owed_s > STEP_S {
            self.owed_s -= STEP_S;
            self.step(character, around);
        }
        let limb = |first: usize| [0, 1, 2].map(|joint| self.points_m[first + joint]);
        Skeleton { head_m: self.points_m[0], arms_m: [limb(1), limb(4)], legs_m: [limb(7), limb(10)], blade: DVec3::X }
    }

    fn step(&mut self, character: &Character, around: &dyn Surroundings) {
        let (frame, start_m) = (character.frame(), self.points_m);
        let down_m = frame.world_from_body.inverse() * DVec3::NEG_Y * around.gravity_m_s2() * STEP_S * STEP_S;
        // The capsule is what goes over the side or drifts away, and it draws the hips after it.
        let astray_m = (character.position_m - start_m[7].midpoint(start_m[10])) * DVec3::new(1.0, 0.4, 1.0);
        let pull_m = 0.01 * (astray_m - astray_m.clamp_length_max(0.7));
        for (point_m, before_m) in self.points_m.iter_mut().zip(self.before_m) {
            let water = around.water(point_m.xz()).filter(|_| character.motion == Motion::Swimming);
            let wet = water.map_or(0.0, |it| ((it.height_m - point_m.y) / (2.0 * THICKNESS_M) + 0.5).clamp(0.0, 1.0));
            let way_m =
                (*point_m - before_m).lerp(water.map_or(DVec3::ZERO, |it| it.velocity_m_s * STEP_S), 0.01 + 0.15 * wet);
            *point_m += way_m + down_m * (1.0 - 1.6 * wet) + pull_m;
        }
        for _ in 0..6 {
            let folded =
                LIMBS.map(|([a, b], least_m)| ([a, b], self.points_m[a].distance(self.points_m[b]).max(least_m)));
            for ([a, b], length_m) in STICKS.into_iter().zip(self.lengths_m).chain(folded) {
                let apart_m = self.points_m[b] - self.points_m[a];
                let shift_m = 0.5 * (apart_m - apart_m.normalize_or(DVec3::X) * length_m);
                self.points_m[a] += shift_m;
                self.points_m[b] -= shift_m;
            }
        }
        for (point_m, start_m) in self.points_m.iter_mut().zip(start_m) {
            // Each ray starts a little back, and reaches a joint's thickness on.
            for way in [(*point_m - start_m).normalize_or(DVec3::NEG_Y), DVec3::NEG_Y] {
                let ends_m = [start_m - 0.02 * way, *point_m + THICKNESS_M * way].map(|it| frame.to_world(it));
                if let Some(hit) = around.cast_at_solids(Ray::between(ends_m[0], ends_m[1])) {
                    let normal = frame.world_from_body.inverse() * hit.normal;
                    let out = normal * -normal.dot(way).signum();
                    let depth_m = THICKNESS_M - (*point_m - frame.to_body(hit.position_m)).dot(out);
                    *point_m += out * depth_m.clamp(0.0, 0.02 + start_m.distance(*point_m))
                        - 0.6 * (*point_m - start_m).reject_from_normalized(out);
                }
            }
        }
        self.before_m = start_m;
    }
}

#[cfg(test)]
mod tests {
    use deepswell::import::ShipFile;
    use deepswell::{Berth, Controller, Controls, Sea, SeaSettings, Waves, World};

    use super::super::stance::Stance;
    use super::*;

    #[test]
    fn a_body_lies_on_a_moving_deck_or_floats() {
        let (brig, mut world) =
            (ShipFile::brig().settings, World::new(&Sea::new(&SeaSettings::new(Waves::height(3.0, 8.0))).unwrap()));
        let ship = world.add_ship(&brig, Berth::default().moving_at(5.0)).unwrap();
        world.ship_mut(ship).unwrap().set_controls(Controls::default().with_throttle(1.0)).unwrap();
        let feet_m = brig.deck.stations()[0].position_m;
        let mut bodies = [(Some(ship), feet_m), (None, DVec3::Z * 30.0)].map(|(base, feet_m)| {
            let id = world.add_character(&Controller::default(), base, feet_m).unwrap();
            let character = world.character(id).unwrap();
            (id, Ragdoll::new(&Skeleton::of(&Stance::on_foot(&character.animation(), 0.0, 0.0)), character))
        });
        for _ in 0..600 {
            world.step().unwrap();
            bodies
                .iter_mut()
                .for_each(|(id, it)| _ = it.pose(world.character(*id).unwrap(), &world.surroundings(), 1.0 / 60.0));
        }
        let [aboard_m, afloat_m] = bodies.map(|it| it.1.points_m);
        assert!(
            aboard_m.iter().all(|it| (-0.1..0.55).contains(&(it.y - feet_m.y)) && it.distance(feet_m) < 2.0),
            "{aboard_m:?} {feet_m}"
        );
        assert!(afloat_m.iter().all(|it| (it.y - world.water().height_m(it.xz())).abs() < 0.4), "{afloat_m:?}");
    }
}

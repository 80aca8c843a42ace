//! A dead figure, as a Verlet ragdoll: its joints are particles, held apart by distance constraints.
//!
//! The method is that of Jakobsen's "Advanced Character Physics" (2001). The particles live in the frame of the
//! character's base, so a body stays where it fell on a moving deck. It is only drawn, and the game knows nothing of
//! it. All its coefficients are tuned values.

use glam::{DVec3, Vec3Swizzles};

use super::skeleton::{Limb, Skeleton};
use crate::{BodyId, BodyState, Character, Motion, Ray, Surroundings};

const STEP_S: f64 = 1.0 / 90.0;
const CONSTRAINT_ITERATIONS: usize = 6;
/// How far (m) a joint keeps from anything solid.
const JOINT_RADIUS_M: f64 = 0.09;
/// A collision ray starts this far (m) behind its joint.
const RAY_BACKOFF_M: f64 = 0.02;
/// A joint that touches something loses this share of its step along the surface.
const FRICTION: f64 = 0.6;
/// The share of its velocity that a joint loses in a step, and the further share when it is under water.
const AIR_DRAG: f64 = 0.01;
const WATER_DRAG: f64 = 0.15;
/// A submerged joint's buoyancy, as a multiple of its weight.
const BUOYANCY: f64 = 1.6;
/// The hips may stray this far (m) from the character's capsule before they are drawn after it.
const TETHER_LENGTH_M: f64 = 0.7;
const TETHER_STIFFNESS: f64 = 0.01;
/// Height counts for less in that distance, since the hips are above the capsule's foot.
const TETHER_WEIGHTS: DVec3 = DVec3::new(1.0, 0.4, 1.0);
/// A new ragdoll is spun about this height (m), so that its top goes in the next direction: back, and to the right.
const TOPPLE_PIVOT_HEIGHT_M: f64 = 0.5;
const TOPPLE_DIRECTION: DVec3 = DVec3::new(-1.0, 0.0, 0.3);

const HEAD: usize = 0;
const LEFT_SHOULDER: usize = 1;
const LEFT_ELBOW: usize = 2;
const LEFT_WRIST: usize = 3;
const RIGHT_SHOULDER: usize = 4;
const RIGHT_ELBOW: usize = 5;
const RIGHT_WRIST: usize = 6;
const LEFT_HIP: usize = 7;
const LEFT_KNEE: usize = 8;
const LEFT_ANKLE: usize = 9;
const RIGHT_HIP: usize = 10;
const RIGHT_KNEE: usize = 11;
const RIGHT_ANKLE: usize = 12;
const JOINT_COUNT: usize = 13;

/// The pairs of joints that keep their first distance apart.
const RIGID_LINKS: [[usize; 2]; 18] = [
    // The bones of the limbs.
    [LEFT_SHOULDER, LEFT_ELBOW],
    [LEFT_ELBOW, LEFT_WRIST],
    [RIGHT_SHOULDER, RIGHT_ELBOW],
    [RIGHT_ELBOW, RIGHT_WRIST],
    [LEFT_HIP, LEFT_KNEE],
    [LEFT_KNEE, LEFT_ANKLE],
    [RIGHT_HIP, RIGHT_KNEE],
    [RIGHT_KNEE, RIGHT_ANKLE],
    // The torso's four sides and two diagonals.
    [LEFT_SHOULDER, RIGHT_SHOULDER],
    [LEFT_HIP, RIGHT_HIP],
    [LEFT_SHOULDER, LEFT_HIP],
    [RIGHT_SHOULDER, RIGHT_HIP],
    [LEFT_SHOULDER, RIGHT_HIP],
    [RIGHT_SHOULDER, LEFT_HIP],
    // The head is braced against all four corners of the torso.
    [HEAD, LEFT_SHOULDER],
    [HEAD, RIGHT_SHOULDER],
    [HEAD, LEFT_HIP],
    [HEAD, RIGHT_HIP],
];

/// The ends of each limb, and the least distance (m) between them, so that it cannot fold flat.
const FOLD_LIMITS: [([usize; 2], f64); 4] = [
    ([LEFT_SHOULDER, LEFT_WRIST], 0.3),
    ([RIGHT_SHOULDER, RIGHT_WRIST], 0.3),
    ([LEFT_HIP, LEFT_ANKLE], 0.55),
    ([RIGHT_HIP, RIGHT_ANKLE], 0.55),
];

pub struct Ragdoll {
    joints_m: [DVec3; JOINT_COUNT],
    /// Where they were a step ago. Verlet integration keeps this in place of a velocity.
    previous_joints_m: [DVec3; JOINT_COUNT],
    link_lengths_m: [f64; RIGID_LINKS.len()],
    /// The base that the joints are relative to, and where that was in the last frame.
    base: Option<BodyId>,
    base_frame: BodyState,
    /// The time that has passed and has not yet been simulated.
    accumulator_s: f64,
}

impl Ragdoll {
    /// Starts from a living figure's last skeleton, with a push that topples it backward.
    pub fn new(skeleton: &Skeleton, character: &Character) -> Self {
        let (pose, base_frame) = (character.pose(), character.frame());
        let to_base = |in_figure_m: DVec3| base_frame.to_body(pose.to_world(in_figure_m));
        let joints_m = joints_of(skeleton).map(to_base);

        let topple_per_s = to_base(TOPPLE_DIRECTION) - character.position_m;
        let previous_joints_m = joints_m.map(|joint_m| {
            let above_pivot_m = joint_m.y - character.position_m.y - TOPPLE_PIVOT_HEIGHT_M;
            joint_m - (character.velocity_m_s + topple_per_s * above_pivot_m) * STEP_S
        });
        let link_lengths_m = RIGID_LINKS.map(|[a, b]| joints_m[a].distance(joints_m[b]));
        Self { joints_m, previous_joints_m, link_lengths_m, base: character.base(), base_frame, accumulator_s: 0.0 }
    }

    /// The joints, in the frame of the character's base.
    pub fn skeleton(&self) -> Skeleton {
        let joints_m = &self.joints_m;
        let limb =
            |root: usize| Limb { root_m: joints_m[root], middle_m: joints_m[root + 1], end_m: joints_m[root + 2] };
        Skeleton {
            head_m: joints_m[HEAD],
            arms: [limb(LEFT_SHOULDER), limb(RIGHT_SHOULDER)],
            legs: [limb(LEFT_HIP), limb(RIGHT_HIP)],
            weapon_direction: DVec3::X,
        }
    }

    /// Runs the fixed steps that fit in the time that has passed.
    pub fn advance(&mut self, character: &Character, surroundings: &dyn Surroundings, elapsed_s: f64) {
        self.follow_base(character);
        self.accumulator_s += elapsed_s;
        while self.accumulator_s > STEP_S {
            self.accumulator_s -= STEP_S;
            let start_m = self.joints_m;
            self.integrate(character, surroundings);
            for _ in 0..CONSTRAINT_ITERATIONS {
                self.relax_constraints();
            }
            for (joint_m, start_m) in self.joints_m.iter_mut().zip(start_m) {
                collide(joint_m, start_m, &self.base_frame, surroundings);
            }
            self.previous_joints_m = start_m;
        }
    }

    /// Moves the joints into another frame if the character has changed its base, as by going over the side.
    fn follow_base(&mut self, character: &Character) {
        let new_frame = character.frame();
        if self.base != character.base() {
            self.joints_m = self.joints_m.map(|joint_m| new_frame.to_body(self.base_frame.to_world(joint_m)));
            self.previous_joints_m = self.joints_m.map(|joint_m| joint_m - character.velocity_m_s * STEP_S);
        }
        self.base = character.base();
        self.base_frame = new_frame;
    }

    /// Moves each joint by its own momentum, gravity, the water and the tether.
    fn integrate(&mut self, character: &Character, surroundings: &dyn Surroundings) {
        let down = self.base_frame.world_from_body.inverse() * DVec3::NEG_Y;
        let fall_m = down * surroundings.gravity_m_s2() * STEP_S * STEP_S;
        // The capsule is what goes over the side or drifts away, so it draws the body after it.
        let pelvis_m = self.joints_m[LEFT_HIP].midpoint(self.joints_m[RIGHT_HIP]);
        let to_capsule_m = (character.position_m - pelvis_m) * TETHER_WEIGHTS;
        let pull_m = TETHER_STIFFNESS * (to_capsule_m - to_capsule_m.clamp_length_max(TETHER_LENGTH_M));

        for (joint_m, previous_m) in self.joints_m.iter_mut().zip(self.previous_joints_m) {
            // A swimmer has no base, so its joints are in the world's frame, as the water is.
            let water = if character.motion == Motion::Swimming { surroundings.water(joint_m.xz()) } else { None };
            let depth_m = water.map(|water| water.height_m - joint_m.y);
            let submerged = depth_m.map_or(0.0, |depth_m| (depth_m / (2.0 * JOINT_RADIUS_M) + 0.5).clamp(0.0, 1.0));
            let flow_m = water.map_or(DVec3::ZERO, |water| water.velocity_m_s * STEP_S);
            let coast_m = (*joint_m - previous_m).lerp(flow_m, AIR_DRAG + WATER_DRAG * submerged);
            *joint_m += coast_m + fall_m * (1.0 - BUOYANCY * submerged) + pull_m;
        }
    }

    /// Corrects each constraint in turn, by moving its two joints equally.
    fn relax_constraints(&mut self) {
        let joints_m = &mut self.joints_m;
        let fold_limits = FOLD_LIMITS.map(|([a, b], min_m)| ([a, b], joints_m[a].distance(joints_m[b]).max(min_m)));
        for ([a, b], length_m) in RIGID_LINKS.into_iter().zip(self.link_lengths_m).chain(fold_limits) {
            let apart_m = joints_m[b] - joints_m[a];
            let correction_m = 0.5 * (apart_m - apart_m.normalize_or(DVec3::X) * length_m);
            joints_m[a] += correction_m;
            joints_m[b] -= correction_m;
        }
    }
}

/// The skeleton's joints, in the order of their indices.
fn joints_of(skeleton: &Skeleton) -> [DVec3; JOINT_COUNT] {
    let mut joints_m = [skeleton.head_m; JOINT_COUNT];
    let limbs = skeleton.arms.iter().chain(&skeleton.legs);
    for (root, limb) in [LEFT_SHOULDER, RIGHT_SHOULDER, LEFT_HIP, RIGHT_HIP].into_iter().zip(limbs) {
        joints_m[root..root + 3].copy_from_slice(&[limb.root_m, limb.middle_m, limb.end_m]);
    }
    joints_m
}

/// Pushes a joint out of whatever it has moved into since `start_m`, and then out of whatever is under it.
fn collide(joint_m: &mut DVec3, start_m: DVec3, base_frame: &BodyState, surroundings: &dyn Surroundings) {
    for direction in [(*joint_m - start_m).normalize_or(DVec3::NEG_Y), DVec3::NEG_Y] {
        let ray_start_m = base_frame.to_world(start_m - RAY_BACKOFF_M * direction);
        let ray_end_m = base_frame.to_world(*joint_m + JOINT_RADIUS_M * direction);
        let Some(hit) = surroundings.cast_at_solids(Ray::between(ray_start_m, ray_end_m)) else { continue };

        // A triangle may be hit from either side.
        let normal = base_frame.world_from_body.inverse() * hit.normal;
        let outward = normal * -normal.dot(direction).signum();
        let penetration_m = JOINT_RADIUS_M - (*joint_m - base_frame.to_body(hit.position_m)).dot(outward);
        let push_m = outward * penetration_m.clamp(0.0, RAY_BACKOFF_M + start_m.distance(*joint_m));
        let slide_m = (*joint_m - start_m).reject_from_normalized(outward);
        *joint_m += push_m - FRICTION * slide_m;
    }
}

#[cfg(test)]
mod tests {
    use super::super::locomotion;
    use super::*;
    use crate::import::ShipFile;
    use crate::{Berth, Controller, Controls, Sea, SeaSettings, Waves, World};

    #[test]
    fn a_body_lies_on_a_moving_deck_or_floats() {
        let brig = ShipFile::brig().settings;
        let mut world = World::new(&Sea::new(&SeaSettings::new(Waves::height(3.0, 8.0))).unwrap());
        let ship = world.add_ship(&brig, Berth::default().moving_at(5.0)).unwrap();
        world.ship_mut(ship).unwrap().set_controls(Controls::default().with_throttle(1.0)).unwrap();
        let on_deck_m = brig.deck.stations()[0].position_m;
        let mut bodies = [(Some(ship), on_deck_m), (None, DVec3::Z * 30.0)].map(|(base, feet_m)| {
            let id = world.add_character(&Controller::default(), base, feet_m).unwrap();
            let character = world.character(id).unwrap();
            let standing = Skeleton::from_pose(&locomotion::on_foot(&character.animation(), 0.0, 0.0));
            (id, Ragdoll::new(&standing, character))
        });

        for _ in 0..600 {
            world.step().unwrap();
            for (id, ragdoll) in &mut bodies {
                ragdoll.advance(world.character(*id).unwrap(), &world.surroundings(), 1.0 / 60.0);
            }
        }

        let [(_, aboard), (_, afloat)] = bodies;
        for joint_m in aboard.joints_m {
            let height_m = joint_m.y - on_deck_m.y;
            assert!((-0.1..0.55).contains(&height_m) && joint_m.distance(on_deck_m) < 2.0, "{joint_m} {on_deck_m}");
        }
        for joint_m in afloat.joints_m {
            assert!((joint_m.y - world.water().height_m(joint_m.xz())).abs() < 0.4, "{joint_m}");
        }
    }
}

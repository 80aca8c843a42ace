//! A jointed sailor, with procedural animation from what the character controller reports.
//!
//! Each frame `locomotion` makes a [`Pose`] for the way of moving, and `clips` layers any attack or reaction over it.
//! `skeleton` finds the joints by inverse kinematics, and `body_parts` and `weapons` hang meshes on them. A dead figure
//! is a `ragdoll` instead.
//!
//! A figure looks along +X with +Y up, its right is +Z, and its feet are at the origin. The numbers in the poses and the
//! meshes are art, in metres and radians, and not measurements.

mod body_parts;
mod clips;
mod keyframes;
mod locomotion;
mod pose;
mod ragdoll;
mod skeleton;
mod weapons;

use std::mem::{Discriminant, discriminant};

pub use body_parts::{BodyParts, Outfit};
use pose::Pose;
use ragdoll::Ragdoll;
use skeleton::Skeleton;
pub use weapons::WeaponMeshes;

use crate::combat::{ClipId, CombatData, Seen};
use crate::{Character, Motion, Station, Surroundings};

/// The rate at which the jump between two animations dies away. It is a tuned value.
const BLEND_DECAY_PER_S: f64 = 14.0;

/// Which animation is playing. A change in this starts a blend.
#[derive(Clone, Copy, PartialEq)]
struct AnimationState {
    motion: Discriminant<Motion>,
    clip: Option<ClipId>,
}

/// One player's animation, from frame to frame.
#[derive(Default)]
pub struct Figure {
    /// How many strides, strokes or rungs it has made.
    cycles: f64,
    clock_s: f64,
    /// The last frame's animation, and the pose that it showed.
    last_shown: Option<(AnimationState, Pose)>,
    /// The difference between the shown pose and the animation's own.
    blend_offset: Pose,
    ragdoll: Option<Ragdoll>,
}

impl Figure {
    /// Moves a living figure on by `elapsed_s`, and returns its skeleton in the character's own axes.
    pub fn animate(
        &mut self,
        character: &Character,
        station: Option<&Station>,
        seen: &Seen,
        data: &CombatData,
        elapsed_s: f64,
    ) -> Skeleton {
        let animation = character.animation();
        self.ragdoll = None;
        self.clock_s += elapsed_s;
        self.cycles += elapsed_s * locomotion::cycles_per_s(&animation);

        let mut pose = match (animation.motion, station) {
            (Motion::Swimming, _) => locomotion::swimming(&animation, self.cycles),
            (Motion::Climbing(_), _) => locomotion::climbing(self.cycles),
            (Motion::Falling | Motion::Sliding, _) => locomotion::airborne(&animation),
            (_, Some(station)) => {
                let standing = locomotion::on_foot(&animation, self.cycles, self.clock_s);
                locomotion::working(standing, station, character.setting, self.clock_s)
            }
            (_, None) => locomotion::on_foot(&animation, self.cycles, self.clock_s),
        };
        if !animation.is_swimming
            && let Some((id, phase)) = seen.clip
            && let Some(clip) = data.clip(id)
        {
            pose = clips::apply(pose, &clip.style, phase.into());
        }

        let state = AnimationState { motion: discriminant(&animation.motion), clip: seen.clip.map(|(id, _)| id) };
        Skeleton::from_pose(&self.blend(state, &pose, elapsed_s))
    }

    /// Hides a change of animation by inertialization: the jump in the pose is kept as an offset, which then decays.
    fn blend(&mut self, state: AnimationState, pose: &Pose, elapsed_s: f64) -> Pose {
        if let Some((last_state, last_pose)) = &self.last_shown
            && *last_state != state
        {
            self.blend_offset = last_pose.add_scaled(pose, -1.0);
        }
        self.blend_offset = Pose::default().add_scaled(&self.blend_offset, (-BLEND_DECAY_PER_S * elapsed_s).exp());
        let shown = pose.add_scaled(&self.blend_offset, 1.0);
        self.last_shown = Some((state, shown));
        shown
    }

    /// Moves a dead figure on by `elapsed_s`, and returns its skeleton in the frame of the character's base.
    pub fn simulate_ragdoll(
        &mut self,
        character: &Character,
        surroundings: &dyn Surroundings,
        elapsed_s: f64,
    ) -> Skeleton {
        let ragdoll = self.ragdoll.get_or_insert_with(|| {
            let last_pose = match self.last_shown {
                Some((_, pose)) => pose,
                None => locomotion::on_foot(&character.animation(), 0.0, 0.0),
            };
            Ragdoll::new(&Skeleton::from_pose(&last_pose), character)
        });
        ragdoll.advance(character, surroundings, elapsed_s);
        ragdoll.skeleton()
    }
}

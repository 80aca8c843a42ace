//! A jointed sailor, animated by rule from what the library reports of a character.

mod arms;
mod moves;
mod ragdoll;
mod skeleton;
mod stance;
mod wardrobe;

use std::mem::{Discriminant, discriminant};

use deepswell::combat::{ClipId, CombatData, Seen};
use deepswell::{Character, Motion, Station, Surroundings};

pub use arms::Arms;
use ragdoll::Ragdoll;
pub use skeleton::Skeleton;
use stance::Stance;
pub use wardrobe::Wardrobe;

type Doing = (Discriminant<Motion>, Option<ClipId>);

#[derive(Default)]
pub struct Figure {
    /// How many strides, strokes or rungs it has made.
    cycles: f64,
    clock_s: f64,
    shown: Option<(Doing, Stance)>,
    /// What it has still to give up of an earlier way of moving.
    leftover: Stance,
    ragdoll: Option<Ragdoll>,
}

impl Figure {
    /// In the character's frame, for one who is dead.
    pub fn fall(&mut self, character: &Character, around: &dyn Surroundings, seconds: f64) -> Skeleton {
        let last = self.shown.map_or_else(|| Stance::on_foot(&character.animation(), 0.0, 0.0), |it| it.1);
        self.ragdoll
            .get_or_insert_with(|| Ragdoll::new(&Skeleton::of(&last), character))
            .pose(character, around, seconds)
    }

    /// Along the character's own axes, `seconds` after the last pose.
    pub fn pose(
        &mut self,
        character: &Character,
        station: Option<&Station>,
        (seen, data): (&Seen, &CombatData),
        seconds: f64,
    ) -> Skeleton {
        const SETTLES_PER_S: f64 = 14.0;
        let animation = character.animation();
        self.ragdoll = None;
        self.clock_s += seconds;
        self.cycles += seconds * stance::cycles_per_s(&animation);
        let stance = match (animation.motion, station) {
            (Motion::Swimming, _) => Stance::swimming(&animation, self.cycles),
            (Motion::Climbing(_), _) => Stance::climbing(self.cycles),
            (Motion::Falling | Motion::Sliding, _) => Stance::airborne(&animation),
            (_, Some(station)) => {
                Stance::on_foot(&animation, self.cycles, self.clock_s).working(station, character.setting, self.clock_s)
            }
            _ => Stance::on_foot(&animation, self.cycles, self.clock_s),
        };
        let clip = seen.clip.filter(|_| !animation.is_swimming).and_then(|(id, phase)| Some((data.clip(id)?, phase)));
        let stance = clip.map_or(stance, |(clip, phase)| stance.playing(&clip.style, phase.into()));
        let kind = (discriminant(&animation.motion), seen.clip.map(|it| it.0));
        if let Some((_, before)) = self.shown.filter(|it| it.0 != kind) {
            self.leftover = before.plus(&stance, -1.0);
        }
        self.leftover = Stance::default().plus(&self.leftover, (-SETTLES_PER_S * seconds).exp());
        Skeleton::of(&self.shown.insert((kind, stance.plus(&self.leftover, 1.0))).1)
    }
}

//! A jointed sailor, animated by rule from what the library reports of a character.

mod skeleton;
mod stance;
mod wardrobe;

use std::mem::{Discriminant, discriminant};

use deepswell::{Character, Motion, Station};

pub use skeleton::Skeleton;
use stance::Stance;
pub use wardrobe::Wardrobe;

#[derive(Default)]
pub struct Figure {
    /// How many strides, strokes or rungs it has made.
    cycles: f64,
    clock_s: f64,
    shown: Option<(Discriminant<Motion>, Stance)>,
    /// What it has still to give up of an earlier way of moving.
    leftover: Stance,
}

impl Figure {
    /// Along the character's own axes, `seconds` after the last pose.
    pub fn pose(&mut self, character: &Character, station: Option<&Station>, seconds: f64) -> Skeleton {
        const SETTLES_PER_S: f64 = 11.0;
        let animation = character.animation();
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
        let kind = discriminant(&animation.motion);
        if let Some((_, before)) = self.shown.filter(|it| it.0 != kind) {
            self.leftover = before.plus(&stance, -1.0);
        }
        self.leftover = Stance::default().plus(&self.leftover, (-SETTLES_PER_S * seconds).exp());
        Skeleton::of(&self.shown.insert((kind, stance.plus(&self.leftover, 1.0))).1)
    }
}

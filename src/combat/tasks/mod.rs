//! The built-in tasks. They are registered just as a game's own are.

mod strikes;

use glam::{DVec2, DVec3};

use super::attributes::GREATEST;
use super::names::Interned;
use super::{Act, ClipId, EffectId, Fields, Loader, Notice, Tag, Task, WeaponId};
use crate::character::level;
use crate::{Motion, Result};

/// Those that happen once, on the first tick of their time.
enum Once {
    Clip(ClipId),
    /// Plays the clip for the event that began the ability, and makes the action as long.
    Reaction,
    Effect(EffectId, Vec<(Tag, f64)>),
    Cue(Tag),
    Event(Tag),
    /// Throws the character away from the attacker, and up.
    Launch(DVec2),
    Credit,
    Swap,
}

impl Task for Once {
    fn run(&self, act: &mut Act) {
        if !act.is_first_tick() {
            return;
        }
        let (data, cause) = (act.data(), act.running().cause);
        match *self {
            Self::Clip(clip) => act.play(clip),
            Self::Reaction => {
                if let Some(clip) = cause.event.and_then(|event| data.reaction_clip(event)) {
                    act.play(clip);
                    let ticks = data.clips[clip.index()].ticks(data.rate_hz);
                    act.running().ticks = act.running().age.saturating_add(ticks);
                }
            }
            // The loader has checked its magnitudes.
            Self::Effect(effect, ref set) => _ = act.apply(effect, set),
            Self::Cue(cue) => act.cue(cue),
            Self::Event(event) => act.raise(event),
            Self::Launch(speeds_m_s) if act.character.motion != Motion::Swimming => {
                let toward = cause.toward.normalize_or(DVec2::from_angle(act.character.facing_rad));
                act.character.launch(level(-toward * speeds_m_s.x) + DVec3::Y * speeds_m_s.y);
            }
            Self::Launch(_) => {}
            Self::Credit => {
                act.bout.tell(Notice::Killed { victim: act.fighter().id, killer: cause.source, kind: cause.kind })
            }
            Self::Swap => act.bout.me.weapon = WeaponId((act.fighter().weapon.0 + 1) % data.weapons.len() as u16),
        }
    }
}

/// Takes away walking, jumping and taking hold. It says whether turning goes too.
struct Lock(bool);

impl Task for Lock {
    fn run(&self, act: &mut Act) {
        (act.command.movement, act.command.jump, act.command.interact) = (DVec2::ZERO, false, false);
        act.command.facing_rad.take_if(|_| self.0);
    }
}

/// A velocity over the floor: forward, and to the right.
struct Lunge(DVec2);

impl Task for Lunge {
    fn run(&self, act: &mut Act) {
        if act.character.motion == Motion::Walking {
            act.character.velocity_m_s = level(DVec2::from_angle(act.character.facing_rad).rotate(self.0));
        }
    }
}

fn speeds(fields: &mut Fields, keys: [&'static str; 2]) -> Result<DVec2> {
    let [x, y] = keys.map(|key| fields.number(key, -50.0..=50.0));
    Ok(DVec2::new(x?.unwrap_or(0.0), y?.unwrap_or(0.0)))
}

fn effect(fields: &mut Fields) -> Result<Once> {
    let (effect, set) = (fields.needed("effect", Fields::named)?, fields.amounts("set", -GREATEST..=GREATEST)?);
    fields.check_magnitudes("effect", effect, &set).map(|()| Once::Effect(effect, set))
}

pub(super) fn with_built_in(loader: Loader) -> Loader {
    loader
        .with_task("clip", |it| it.needed("clip", Fields::named).map(Once::Clip))
        .with_task("reaction", |_| Ok(Once::Reaction))
        .with_task("effect", effect)
        .with_task("cue", |it| it.needed("cue", Fields::named).map(Once::Cue))
        .with_task("event", |it| it.needed("event", Fields::named).map(Once::Event))
        .with_task("launch", |it| speeds(it, ["speed", "up"]).map(Once::Launch))
        .with_task("credit", |_| Ok(Once::Credit))
        .with_task("swap", |_| Ok(Once::Swap))
        .with_task("lock", |it| Ok(Lock(it.value("turning")?.unwrap_or(false))))
        .with_task("lunge", |it| speeds(it, ["speed", "right"]).map(Lunge))
        .with_task("sweep", strikes::Sweep::read)
        .with_task("fire", strikes::Fire::read)
}

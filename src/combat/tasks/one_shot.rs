//! The simple tasks that act once, on the first tick of their part of the timeline.

use super::{Act, Task};
use crate::Result;
use crate::combat::attributes::MAGNITUDE_RANGE;
use crate::combat::names::Interned;
use crate::combat::{ClipId, EffectId, Fields, Notice, Tag, WeaponId};

pub(super) enum OneShot {
    PlayClip(ClipId),
    /// Plays the hit reaction's clip for the event that activated the ability.
    PlayReaction,
    ApplyEffect {
        effect: EffectId,
        set_by_caller: Vec<(Tag, f64)>,
    },
    FireCue(Tag),
    RaiseEvent(Tag),
    /// Reports the fighter's death, and credits the source of the event that activated the ability.
    CreditKill,
    /// Equips the next weapon, in the order of their names.
    SwapWeapon,
}

impl OneShot {
    pub fn read_effect(fields: &mut Fields) -> Result<Self> {
        let effect = fields.needed("effect", Fields::named)?;
        let set_by_caller = fields.named_numbers("set", MAGNITUDE_RANGE)?;
        fields.check_magnitudes("effect", effect, &set_by_caller)?;
        Ok(Self::ApplyEffect { effect, set_by_caller })
    }
}

impl Task for OneShot {
    fn run(&self, act: &mut Act) {
        if !act.is_first_tick() {
            return;
        }
        match self {
            Self::PlayClip(clip) => act.play(*clip),
            Self::PlayReaction => play_reaction(act),
            // This cannot fail, because the magnitudes were checked when the file was read.
            Self::ApplyEffect { effect, set_by_caller } => _ = act.apply(*effect, set_by_caller),
            Self::FireCue(cue) => act.cue(*cue),
            Self::RaiseEvent(event) => act.raise(*event),
            Self::CreditKill => credit_kill(act),
            Self::SwapWeapon => swap_weapon(act),
        }
    }
}

/// The clip is not known until the hit comes, so the action's length is set here to end with the clip.
fn play_reaction(act: &mut Act) {
    let data = act.data();
    let Some(event) = act.active_ability().cause.event else { return };
    let Some(clip) = data.reaction_clip(event) else { return };
    act.play(clip);
    let active = act.active_ability();
    active.ticks = active.age.saturating_add(data.clips[clip.index()].ticks(data.rate_hz));
}

fn credit_kill(act: &mut Act) {
    let cause = act.active_ability().cause;
    let victim = act.fighter().id;
    act.context.notify(Notice::Killed { victim, killer: cause.source, kind: cause.kind });
}

fn swap_weapon(act: &mut Act) {
    let WeaponId(current) = act.fighter().weapon;
    act.context.fighter.weapon = WeaponId((current + 1) % act.data().weapons.len() as u16);
}

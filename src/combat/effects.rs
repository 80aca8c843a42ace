//! The definition of a gameplay effect, which changes attributes and grants tags. `active_effects.rs` applies effects.
//!
//! | Kind | Duration | Period | What its modifiers change |
//! |---|---|---|---|
//! | Instant | none | none | The base value, once |
//! | Periodic | timed or infinite | given | The base value, at the end of each period |
//! | Continuous | timed or infinite | none | The current value, for as long as the effect is active |

use serde::Deserialize;

use super::active_effects::MAX_STACKS;
use super::attributes::MAGNITUDE_RANGE;
use super::names::{Interned, NameTable};
use super::{AttributeId, EffectId, Fields, Tag};
use crate::error::check;
use crate::{Error, ErrorKind, Result};

/// The stack limit of an effect whose file gives none.
const DEFAULT_MAX_STACKS: u32 = 8;

/// Set-by-caller magnitudes: the numbers that whoever applies an effect supplies, each under a tag.
pub(super) type SetByCaller = [(Tag, f64)];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Add,
    Multiply,
    Override,
}

#[derive(Clone, Copy)]
pub(super) enum Magnitude {
    Constant(f64),
    /// The magnitude is supplied under this tag when the effect is applied.
    SetByCaller(Tag),
}

impl Magnitude {
    /// The number, or `None` if the caller should have supplied it and has not.
    pub fn evaluate(self, set_by_caller: &SetByCaller) -> Option<f64> {
        match self {
            Self::Constant(number) => Some(number),
            Self::SetByCaller(wanted) => set_by_caller.iter().find(|&&(tag, _)| tag == wanted).map(|&(_, value)| value),
        }
    }
}

/// One change that an effect makes to one attribute.
pub(super) struct Modifier {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub magnitude: Magnitude,
}

impl Modifier {
    fn read(fields: &mut Fields) -> Result<Self> {
        const OPERATIONS: [(&str, Operation); 3] =
            [("add", Operation::Add), ("multiply", Operation::Multiply), ("override", Operation::Override)];

        let attribute = fields.needed("attribute", Fields::named)?;
        let mut given = Vec::new();
        for (key, operation) in OPERATIONS {
            let magnitude = if fields.is_text(key) {
                fields.named(key)?.map(Magnitude::SetByCaller)
            } else {
                fields.number(key, MAGNITUDE_RANGE)?.map(Magnitude::Constant)
            };
            if let Some(magnitude) = magnitude {
                given.push((operation, magnitude));
            }
        }
        match given[..] {
            [(operation, magnitude)] => Ok(Self { attribute, operation, magnitude }),
            _ => Err(fields.error("attribute", "give one of `add`, `multiply` and `override`")),
        }
    }
}

/// How long an effect stays on a fighter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DurationPolicy {
    Instant,
    Ticks(u32),
    Infinite,
}

impl DurationPolicy {
    fn read(fields: &mut Fields) -> Result<Self> {
        if fields.is_text("duration") {
            let is_infinite = fields.value::<String>("duration")?.is_some_and(|word| word == "infinite");
            fields.require("duration", is_infinite, "give a duration in seconds, or \"infinite\"")?;
            return Ok(Self::Infinite);
        }
        Ok(fields.ticks("duration")?.map_or(Self::Instant, |ticks| Self::Ticks(ticks.max(1))))
    }
}

/// What happens when an effect is applied to a fighter on which it is active already.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Stacking {
    /// The duration starts again.
    #[default]
    Refresh,
    /// The duration starts again, and the modifiers count once more.
    Stack,
    /// Another copy is added, with a duration of its own.
    Separate,
    /// Nothing happens.
    Ignore,
}

pub(super) struct Effect {
    pub duration: DurationPolicy,
    pub period_ticks: Option<u32>,
    pub modifiers: Vec<Modifier>,
    pub stacking: Stacking,
    pub max_stacks: u32,
    /// The fighter holds these tags while the effect is active.
    pub granted_tags: Vec<Tag>,
    /// While the fighter holds any of these tags, the effect cannot be applied, and its periods are skipped.
    pub blocking_tags: Vec<Tag>,
    /// The cue that fires when a continuous effect is applied, or when any other executes.
    pub cue: Option<Tag>,
    /// The event that is raised at those same moments.
    pub event: Option<Tag>,
    /// The effects that are applied straight after this one.
    pub chained_effects: Vec<EffectId>,
}

impl Effect {
    /// Reads an `[effect.NAME]` table.
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let effect = Self {
            duration: DurationPolicy::read(fields)?,
            period_ticks: fields.ticks("period")?.map(|ticks| ticks.max(1)),
            modifiers: fields.tables("modifiers", Modifier::read)?,
            stacking: fields.value("stacking")?.unwrap_or_default(),
            max_stacks: fields.integer("max_stacks", 1..=MAX_STACKS)?.unwrap_or(DEFAULT_MAX_STACKS),
            granted_tags: fields.list("grants")?,
            blocking_tags: fields.list("blocked_by")?,
            cue: fields.named("cue")?,
            chained_effects: fields.list("applies")?,
            event: fields.named("raises")?,
        };
        effect.check(fields)?;
        Ok(effect)
    }

    fn check(&self, fields: &Fields) -> Result<()> {
        if self.is_instant() {
            fields.require("period", self.period_ticks.is_none(), "a period needs a `duration`; add one")?;
            let remedy = "an instant effect grants nothing; add a `duration`";
            fields.require("grants", self.granted_tags.is_empty(), remedy)?;
        }
        if self.is_continuous() {
            let remedy = "IncomingDamage does not last; add a `period`, or remove the `duration`";
            fields.require("duration", !self.modifies(fields.ids().incoming_damage), remedy)?;
            // Damage comes off the base value of Health. A fighter with more on top of that could never be killed.
            let remedy = "Health cannot be lent; change MaxHealth, or add a `period`";
            fields.require("duration", !self.modifies(fields.ids().health), remedy)?;
        }
        Ok(())
    }

    pub fn is_instant(&self) -> bool {
        self.duration == DurationPolicy::Instant
    }

    /// Whether the effect modifies current values for as long as it is active, and leaves the base values alone.
    pub fn is_continuous(&self) -> bool {
        !self.is_instant() && self.period_ticks.is_none()
    }

    pub fn modifies(&self, attribute: AttributeId) -> bool {
        self.modifiers.iter().any(|modifier| modifier.attribute == attribute)
    }
}

/// Passes if `set_by_caller` has a valid number for every magnitude that an effect and its chained effects need.
pub(super) fn check_magnitudes(
    effects: &[Effect],
    names: &NameTable,
    id: EffectId,
    set_by_caller: &SetByCaller,
) -> Result<()> {
    let Some(effect) = effects.get(id.index()) else {
        return Err(Error::new(ErrorKind::UnknownId, "that effect is from other data"));
    };
    for modifier in &effect.modifiers {
        let Magnitude::SetByCaller(tag) = modifier.magnitude else { continue };
        let Some(value) = modifier.magnitude.evaluate(set_by_caller) else {
            let (effect, tag) = (names.name(id), names.name(tag));
            return Err(Error::Invalid(format!("the effect `{effect}` takes its magnitude from `{tag}`; set that")));
        };
        check("an effect's magnitude", value, MAGNITUDE_RANGE)?;
    }
    for &chained in &effect.chained_effects {
        check_magnitudes(effects, names, chained, set_by_caller)?;
    }
    Ok(())
}

//! Attributes: numbers such as `Health`, each with a base value and a current value.
//!
//! Instant and periodic effects change the base value for good. Effects that last only modify the current value, which
//! is recomputed from the base whenever anything changes. Removing such an effect therefore undoes it exactly. Both
//! values are clamped to the attribute's limits. No game logic runs here: death, for one, is decided in `damage.rs`.

use std::ops::RangeInclusive;

use super::context::FighterContext;
use super::names::Interned;
use super::{AttributeId, Fields, Fighter, Notice};
use crate::Result;

/// No attribute or magnitude is larger than this, so their sums and products cannot overflow.
pub(super) const MAX_MAGNITUDE: f64 = 1e12;
pub(super) const MAGNITUDE_RANGE: RangeInclusive<f64> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;

/// The state of one attribute of one fighter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct AttributeValue {
    pub base: f64,
    pub current: f64,
}

impl AttributeValue {
    pub fn new(value: f64) -> Self {
        Self { base: value, current: value }
    }
}

/// A quantity that a file gives either as a number or as the name of an attribute.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Constant(f64),
    /// The current value of one of the fighter's attributes.
    Attribute(AttributeId),
}

impl Quantity {
    pub fn read(fields: &mut Fields, key: &'static str) -> Result<Option<Self>> {
        if fields.is_text(key) {
            Ok(fields.named(key)?.map(Self::Attribute))
        } else {
            Ok(fields.number(key, MAGNITUDE_RANGE)?.map(Self::Constant))
        }
    }

    pub fn evaluate(self, fighter: &Fighter) -> f64 {
        match self {
            Self::Constant(number) => number,
            Self::Attribute(attribute) => fighter.attribute(attribute),
        }
    }
}

/// The definition of an attribute.
pub(super) struct Attribute {
    /// The base value at the start of each life.
    pub initial: f64,
    min: f64,
    max: Quantity,
}

impl Attribute {
    /// Reads an `[attribute.NAME]` table.
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let min = fields.number("min", MAGNITUDE_RANGE)?.unwrap_or(-MAX_MAGNITUDE);
        let max = Quantity::read(fields, "max")?.unwrap_or(Quantity::Constant(MAX_MAGNITUDE));
        let max_initial = match max {
            Quantity::Constant(max) => max,
            Quantity::Attribute(_) => MAX_MAGNITUDE,
        };
        fields.require("max", min <= max_initial, "`max` is below `min`; swap them")?;
        let initial = fields.number("base", min..=max_initial)?.unwrap_or(0_f64.clamp(min, max_initial));
        Ok(Self { initial, min, max })
    }

    /// The attribute that is this one's maximum, as `MaxHealth` is for `Health`.
    pub fn capped_by(&self) -> Option<AttributeId> {
        match self.max {
            Quantity::Constant(_) => None,
            Quantity::Attribute(cap) => Some(cap),
        }
    }

    fn clamp(&self, value: f64, fighter: &Fighter) -> f64 {
        value.min(self.max.evaluate(fighter)).max(self.min)
    }
}

impl FighterContext<'_> {
    /// Changes an attribute's base value. The value is clamped both before and after the change.
    pub(super) fn change_base(&mut self, id: AttributeId, change: impl FnOnce(f64) -> f64) {
        let attribute = &self.data.attributes[id.index()];
        let old_base = attribute.clamp(self.fighter.base(id), self.fighter);
        self.fighter.attributes[id.index()].base = attribute.clamp(change(old_base), self.fighter);
        self.refresh_attributes();
    }

    /// Recomputes every current value. Attributes that another one caps come last, so that they see its new value.
    pub(super) fn refresh_attributes(&mut self) {
        for is_capped in [false, true] {
            for (id, attribute) in self.data.all::<AttributeId>().zip(&self.data.attributes) {
                if attribute.capped_by().is_some() == is_capped {
                    self.refresh_attribute(id, attribute);
                }
            }
        }
    }

    fn refresh_attribute(&mut self, id: AttributeId, attribute: &Attribute) {
        let AttributeValue { mut base, current: previous } = self.fighter.attributes[id.index()];
        if let Some(cap) = attribute.capped_by() {
            // A cap that an effect lowers for a while limits only the current value. The base is kept for afterwards.
            let max_base = self.fighter.attribute(cap).max(self.fighter.base(cap));
            base = base.min(max_base).max(attribute.min);
        }
        let current = attribute.clamp(self.aggregate_modifiers(id, base), self.fighter);
        self.fighter.attributes[id.index()] = AttributeValue { base, current };
        if current != previous && id != self.data.ids.incoming_damage {
            self.notify(Notice::Changed { fighter: self.fighter.id, attribute: id, from: previous, to: current });
        }
    }
}

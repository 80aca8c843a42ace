//! Numbers with a base and a current value. Clamping is all that happens here.

use super::bout::Bout;
use super::names::Interned;
use super::{AttributeId, Fields, Fighter, Notice};
use crate::Result;

/// No attribute goes beyond this, so none can overflow.
pub(super) const GREATEST: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Value {
    pub base: f64,
    pub current: f64,
}

/// A number, or the current value of an attribute.
#[derive(Clone, Copy)]
pub(super) enum Amount {
    Number(f64),
    Of(AttributeId),
}

impl Amount {
    pub fn read(fields: &mut Fields, key: &'static str) -> Result<Option<Self>> {
        if fields.is_text(key) {
            return Ok(fields.named(key)?.map(Self::Of));
        }
        Ok(fields.number(key, -GREATEST..=GREATEST)?.map(Self::Number))
    }

    pub fn of(self, fighter: &Fighter) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Of(attribute) => fighter.attribute(attribute),
        }
    }
}

pub(super) struct Limits {
    pub start: f64,
    least: f64,
    pub most: Amount,
}

impl Limits {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let least = fields.number("min", -GREATEST..=GREATEST)?.unwrap_or(-GREATEST);
        let most = Amount::read(fields, "max")?.unwrap_or(Amount::Number(GREATEST));
        let top = if let Amount::Number(most) = most { most } else { GREATEST };
        fields.require("max", least <= top, "`max` is below `min`; swap them")?;
        Ok(Self { start: fields.number("base", least..=top)?.unwrap_or(0_f64.clamp(least, top)), least, most })
    }

    fn clamp(&self, value: f64, fighter: &Fighter) -> f64 {
        value.min(self.most.of(fighter)).max(self.least)
    }
}

impl Bout<'_> {
    pub(super) fn change_base(&mut self, id: AttributeId, change: impl FnOnce(f64) -> f64) {
        let limits = &self.data.attributes[id.index()];
        let value = limits.clamp(change(limits.clamp(self.me.base(id), self.me)), self.me);
        self.me.attributes[id.index()].base = value;
        self.refresh_attributes();
    }

    /// Those that are limited by another come second.
    pub(super) fn refresh_attributes(&mut self) {
        for is_second in [false, true] {
            for (attribute, limits) in self.data.all::<AttributeId>().zip(&self.data.attributes) {
                if matches!(limits.most, Amount::Of(_)) != is_second {
                    continue;
                }
                let Value { mut base, current: from } = self.me.attributes[attribute.index()];
                if let Amount::Of(limit) = limits.most {
                    // A limit that is lowered for a while hides some of the base, and takes none of it.
                    base = base.min(self.me.attribute(limit).max(self.me.base(limit))).max(limits.least);
                }
                let to = limits.clamp(self.modified(attribute, base), self.me);
                self.me.attributes[attribute.index()] = Value { base, current: to };
                if from != to && attribute != self.data.known.incoming {
                    self.tell(Notice::Changed { fighter: self.me.id, attribute, from, to });
                }
            }
        }
    }
}

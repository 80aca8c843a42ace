//! What an ability or a combo's edge may ask before it goes ahead.

use super::attributes::Amount;
use super::{AttributeId, Fields, Fighter, Loader, Tag};
use crate::Result;

/// How the action that is playing has gone. With none playing, it is all zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Since it began.
    pub seconds: f64,
    /// Whether it has struck anyone.
    pub has_hit: bool,
}

/// A test that the files can name. It must go by its arguments alone, since it is predicted and replayed.
pub trait Condition: Send + Sync {
    /// Whether it holds.
    fn holds(&self, fighter: &Fighter, progress: Progress) -> bool;
}

enum BuiltIn {
    Tagged(Tag, bool),
    AtLeast(AttributeId, Amount, bool),
    After(f64),
    Hit,
}

impl Condition for BuiltIn {
    fn holds(&self, fighter: &Fighter, progress: Progress) -> bool {
        match *self {
            Self::Tagged(tag, wanted) => fighter.tags.has(tag) == wanted,
            Self::AtLeast(attribute, amount, wanted) => (fighter.attribute(attribute) >= amount.of(fighter)) == wanted,
            Self::After(seconds) => progress.seconds >= seconds,
            Self::Hit => progress.has_hit,
        }
    }
}

pub(super) fn with_built_in(loader: Loader) -> Loader {
    fn compared(fields: &mut Fields, wanted: bool) -> Result<BuiltIn> {
        Ok(BuiltIn::AtLeast(fields.needed("attribute", Fields::named)?, fields.needed("value", Amount::read)?, wanted))
    }
    loader
        .with_condition("tagged", |it| Ok(BuiltIn::Tagged(it.needed("tag", Fields::named)?, true)))
        .with_condition("untagged", |it| Ok(BuiltIn::Tagged(it.needed("tag", Fields::named)?, false)))
        .with_condition("at-least", |it| compared(it, true))
        .with_condition("below", |it| compared(it, false))
        .with_condition("after", |it| Ok(BuiltIn::After(it.needed("seconds", |it, key| it.number(key, 0.0..=3600.0))?)))
        .with_condition("hit", |_| Ok(BuiltIn::Hit))
}

//! Conditions, which guard the activation of an ability and the edges of a combo graph.

use super::attributes::Quantity;
use super::{AttributeId, Fields, Fighter, Loader, Tag};
use crate::Result;

/// The progress of the combo node that is playing. With none playing, every field is zero or false.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the node's action began.
    pub seconds: f64,
    /// Whether the action has hit anyone.
    #[doc(alias = "hit confirm")]
    pub has_hit: bool,
}

/// A test that a combat file can put on an ability or on an edge of a combo graph.
///
/// The result must depend only on the arguments, because ticks are predicted and replayed.
pub trait Condition: Send + Sync {
    /// Whether the condition holds for this fighter.
    fn holds(&self, fighter: &Fighter, progress: Progress) -> bool;
}

enum BuiltInCondition {
    Tagged(Tag),
    Untagged(Tag),
    AtLeast(Threshold),
    Below(Threshold),
    After { seconds: f64 },
    HasHit,
}

impl Condition for BuiltInCondition {
    fn holds(&self, fighter: &Fighter, progress: Progress) -> bool {
        match *self {
            Self::Tagged(tag) => fighter.tags.has(tag),
            Self::Untagged(tag) => !fighter.tags.has(tag),
            Self::AtLeast(threshold) => threshold.is_reached_by(fighter),
            Self::Below(threshold) => !threshold.is_reached_by(fighter),
            Self::After { seconds } => progress.seconds >= seconds,
            Self::HasHit => progress.has_hit,
        }
    }
}

/// An attribute, and the value that it is compared with.
#[derive(Clone, Copy)]
struct Threshold {
    attribute: AttributeId,
    value: Quantity,
}

impl Threshold {
    fn read(fields: &mut Fields) -> Result<Self> {
        let attribute = fields.needed("attribute", Fields::named)?;
        Ok(Self { attribute, value: fields.needed("value", Quantity::read)? })
    }

    fn is_reached_by(self, fighter: &Fighter) -> bool {
        fighter.attribute(self.attribute) >= self.value.evaluate(fighter)
    }
}

/// Registers the built-in conditions, in the same way as a game registers its own.
pub(super) fn register_built_in(loader: Loader) -> Loader {
    use BuiltInCondition::{After, AtLeast, Below, HasHit, Tagged, Untagged};
    loader
        .with_condition("tagged", |fields| fields.needed("tag", Fields::named).map(Tagged))
        .with_condition("untagged", |fields| fields.needed("tag", Fields::named).map(Untagged))
        .with_condition("at-least", |fields| Threshold::read(fields).map(AtLeast))
        .with_condition("below", |fields| Threshold::read(fields).map(Below))
        .with_condition("after", |fields| Ok(After { seconds: fields.needed_number("seconds", 0.0..=3600.0)? }))
        .with_condition("hit", |_| Ok(HasHit))
}

//! Gameplay tags, which are names in a hierarchy such as `State.Dead`, and a container that counts them.
//!
//! Tags are numbered depth first, so a tag's descendants follow it in one unbroken run. Testing whether one tag lies
//! under another is then a comparison of integers.

use smallvec::SmallVec;

/// A gameplay tag: a declared name in a hierarchy, such as `State.Dead`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayTag")]
pub struct Tag {
    /// The tag's position in depth-first order.
    pub(crate) index: u16,
    /// The index of its last descendant, or its own index if it has none.
    pub(super) last: u16,
}

impl Tag {
    /// Whether this tag is `parent` or one of its descendants. Use `==` for an exact match.
    #[doc(alias = "MatchesTag")]
    pub fn is_within(self, parent: Self) -> bool {
        (parent.index..=parent.last).contains(&self.index)
    }

    pub(super) fn is_within_any(self, parents: &[Self]) -> bool {
        parents.iter().any(|&parent| self.is_within(parent))
    }
}

/// A container of gameplay tags, which counts how many times each was added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "GameplayTagContainer", alias = "GameplayTagCountContainer")]
pub struct TagCounts(
    /// The tags in sorted order, with each repeated as many times as it is held.
    SmallVec<[Tag; 8]>,
);

impl TagCounts {
    /// The number of times that exactly this tag is held.
    pub fn count(&self, tag: Tag) -> usize {
        self.0.iter().filter(|&&held| held == tag).count()
    }

    /// Whether this tag or one of its descendants is held.
    pub fn has(&self, tag: Tag) -> bool {
        self.0.iter().any(|held| held.is_within(tag))
    }

    /// Whether any of these tags, or a descendant of any, is held.
    pub fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Each tag that is held, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, usize)> {
        self.0.chunk_by(Tag::eq).map(|copies| (copies[0], copies.len()))
    }
}

impl FromIterator<Tag> for TagCounts {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut tags: SmallVec<_> = tags.into_iter().collect();
        tags.sort_unstable();
        Self(tags)
    }
}

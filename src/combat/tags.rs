//! Names in a hierarchy, such as `State.Dead`.

use smallvec::SmallVec;

/// A declared tag. Tags are numbered depth first, so all that lie under one follow it in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct Tag {
    pub(crate) index: u16,
    /// The last of those under it, or itself.
    pub(super) last: u16,
}

impl Tag {
    /// Whether it is this tag, or lies anywhere under it. `==` is the exact match.
    pub fn is_within(self, parent: Self) -> bool {
        (parent.index..=parent.last).contains(&self.index)
    }

    pub(super) fn is_within_any(self, parents: &[Self]) -> bool {
        parents.iter().any(|&parent| self.is_within(parent))
    }
}

/// Tags that are held, each as many times as it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagCounts(SmallVec<[Tag; 8]>);

impl TagCounts {
    /// How many times exactly this tag is held.
    pub fn count(&self, tag: Tag) -> usize {
        self.0.iter().filter(|&&it| it == tag).count()
    }

    /// Whether this tag is held, or one under it.
    pub fn has(&self, tag: Tag) -> bool {
        self.0.iter().any(|it| it.is_within(tag))
    }

    /// Whether any of these is.
    pub fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Each tag that is held, once, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, usize)> {
        self.0.chunk_by(Tag::eq).map(|run| (run[0], run.len()))
    }
}

impl FromIterator<Tag> for TagCounts {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut tags: SmallVec<_> = tags.into_iter().collect();
        tags.sort_unstable();
        Self(tags)
    }
}

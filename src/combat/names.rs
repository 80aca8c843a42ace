//! String interning: every name in the combat files becomes a small integer when the files are loaded.
//!
//! The names of each kind are sorted, and a name's id is its index in that list. Machines that load the same files
//! therefore agree on every id, and can send ids in place of names.

use std::cmp::Ordering;

use super::Tag;
use crate::error::require_or;
use crate::{Error, ErrorKind, Result};

/// The most names of one kind.
const MAX_NAMES: usize = 4096;

/// An error quotes at most this many characters of an unknown name.
const MAX_QUOTED_CHARS: usize = 80;

/// An interned name from the combat files: a [`Tag`], or the id of an attribute, effect, clip, ability or weapon.
///
/// It is valid only with the [`CombatData`](super::CombatData) that it was found in.
#[doc(alias = "FName", alias = "interned string")]
pub trait Named: Copy + Interned {}

/// The private half of [`Named`]. Other crates cannot name this trait, and so cannot implement that one.
pub trait Interned {
    const KIND: NameKind;
    fn from_index(names: &NameTable, index: u16) -> Self;
    fn index(self) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Tag,
    Attribute,
    Effect,
    Clip,
    Ability,
    Weapon,
}

impl NameKind {
    const COUNT: usize = 6;

    /// The word for this kind in error messages, which is also the key of its table in a file.
    pub fn word(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::Effect => "effect",
            Self::Clip => "clip",
            Self::Ability => "ability",
            Self::Weapon => "weapon",
        }
    }
}

macro_rules! define_ids {
    ($($(#[$doc:meta])* $id:ident: $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
        pub struct $id(pub(crate) u16);

        impl Named for $id {}

        impl Interned for $id {
            const KIND: NameKind = NameKind::$kind;

            fn from_index(_: &NameTable, index: u16) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

define_ids! {
    /// The id of an attribute, which is a number that every fighter has, such as `Health`.
    #[doc(alias = "GameplayAttribute", alias = "stat")]
    AttributeId: Attribute;
    /// The id of a gameplay effect, which changes attributes and grants tags.
    #[doc(alias = "GameplayEffect")]
    EffectId: Effect;
    /// The id of an animation [clip](super::Clip).
    ClipId: Clip;
    /// The id of a gameplay ability, which is something that a fighter can do.
    #[doc(alias = "GameplayAbility")]
    AbilityId: Ability;
    /// The id of a weapon and its combo graph.
    WeaponId: Weapon;
}

impl Named for Tag {}

impl Interned for Tag {
    const KIND: NameKind = NameKind::Tag;

    fn from_index(names: &NameTable, index: u16) -> Self {
        Self { index, last: names.last_descendants[usize::from(index)] }
    }

    fn index(self) -> usize {
        self.index.into()
    }
}

/// Converts between names and ids.
pub struct NameTable {
    /// The names of each kind, sorted by [`depth_first_order`].
    lists: [Vec<String>; NameKind::COUNT],
    /// For each tag, the index of its last descendant, or its own index if it has none.
    last_descendants: Vec<u16>,
}

impl NameTable {
    /// Interns these names. Declaring the tag `A.B.C` also declares `A` and `A.B`.
    pub fn new(declared: impl Iterator<Item = (NameKind, String)>) -> Result<Self> {
        let mut lists: [Vec<String>; NameKind::COUNT] = Default::default();
        for (kind, name) in declared {
            let list = &mut lists[kind as usize];
            if kind == NameKind::Tag {
                list.extend(ancestors_of(&name).map(str::to_owned));
            }
            list.push(name);
        }
        for list in &mut lists {
            list.sort_by(|a, b| depth_first_order(a, b));
            list.dedup();
            require_or(
                list.len() <= MAX_NAMES,
                ErrorKind::TooLarge,
                "the number of tags, or of one kind of definition, is over the limit of 4,096; remove some",
            )?;
        }
        let last_descendants = last_descendants(&lists[NameKind::Tag as usize]);
        Ok(Self { lists, last_descendants })
    }

    fn list<T: Named>(&self) -> &[String] {
        &self.lists[T::KIND as usize]
    }

    pub fn get<T: Named>(&self, name: &str) -> Option<T> {
        let index = self.list::<T>().binary_search_by(|listed| depth_first_order(listed, name)).ok()?;
        Some(T::from_index(self, index as u16))
    }

    /// Looks a name up, and fails with a remedy if it is unknown.
    pub fn find<T: Named>(&self, name: &str) -> Result<T> {
        self.get(name).ok_or_else(|| {
            let remedy = match T::KIND {
                NameKind::Tag => "declare it in `tags`".to_owned(),
                NameKind::Weapon => "define it in a [weapon] table".to_owned(),
                kind => format!("define it in a [{}.NAME] table", kind.word()),
            };
            unknown_name(T::KIND.word(), name, self.list::<T>().iter().map(String::as_str), &remedy)
        })
    }

    /// The name of an id, or an empty string if the id is out of range.
    pub fn name<T: Named>(&self, id: T) -> &str {
        self.list::<T>().get(id.index()).map_or("", String::as_str)
    }

    pub fn all<T: Named>(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.list::<T>().len() as u16).map(|index| T::from_index(self, index))
    }

    /// A tag, followed by all of its descendants.
    pub fn subtree(&self, root: Tag) -> impl Iterator<Item = Tag> {
        self.all::<Tag>().skip(root.index()).take_while(move |tag| tag.is_within(root))
    }

    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        let (parent_name, _) = self.name(tag).rsplit_once('.')?;
        self.get(parent_name)
    }
}

/// The names above a dotted name. For `A.B.C` they are `A` and `A.B`.
pub(super) fn ancestors_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[..dot])
}

/// Compares dotted names word by word, which puts `A.B` straight after `A`, and before `A-B` or `AB`.
fn depth_first_order(a: &str, b: &str) -> Ordering {
    a.split('.').cmp(b.split('.'))
}

/// For each of the sorted tags, the index at which its run of descendants ends.
fn last_descendants(tags: &[String]) -> Vec<u16> {
    let last_descendant = |index: usize| {
        let is_descendant = |name: &String| name.strip_prefix(&tags[index]).is_some_and(|rest| rest.starts_with('.'));
        let descendant_count = tags[index + 1..].partition_point(is_descendant);
        (index + descendant_count) as u16
    };
    (0..tags.len()).map(last_descendant).collect()
}

/// The error for a name that is not among the `known` ones. It suggests the known name with the nearest spelling.
pub(super) fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>, remedy: &str) -> Error {
    let name: String = name.chars().take(MAX_QUOTED_CHARS).collect();
    let suggestion = match crate::text::nearest(&name, known) {
        Some(nearest) => format!(", or write `{}`, the nearest", nearest.escape_debug()),
        None => String::new(),
    };
    Error::new(ErrorKind::UnknownId, format!("unknown {what} `{}`; {remedy}{suggestion}", name.escape_debug()))
}

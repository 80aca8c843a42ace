//! Names are interned once, at load. After that everything goes by number.

use super::Tag;
use crate::{Error, Result};

/// Something that the files name: a tag, or an id. It is good only for the data that it was found in.
pub trait Named: Copy + Interned {}

pub trait Interned {
    const KIND: Kind;
    fn at(names: &Names, index: u16) -> Self;
    fn index(self) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tag,
    Attribute,
    Effect,
    Clip,
    Ability,
    Weapon,
}

impl Kind {
    pub fn word(self) -> &'static str {
        ["tag", "attribute", "effect", "clip", "ability", "weapon"][self as usize]
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident: $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
        pub struct $id(pub(crate) u16);

        impl Named for $id {}

        impl Interned for $id {
            const KIND: Kind = Kind::$kind;

            fn at(_: &Names, index: u16) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

ids! {
    /// Names an attribute.
    AttributeId: Attribute;
    /// Names an effect.
    EffectId: Effect;
    /// Names an animation clip.
    ClipId: Clip;
    /// Names an ability.
    AbilityId: Ability;
    /// Names a weapon.
    WeaponId: Weapon;
}

impl Named for Tag {}

impl Interned for Tag {
    const KIND: Kind = Kind::Tag;

    fn at(names: &Names, index: u16) -> Self {
        Self { index, last: names.last_under[usize::from(index)] }
    }

    fn index(self) -> usize {
        self.index.into()
    }
}

#[derive(Default)]
pub struct Names {
    /// By kind, and each in `order`.
    lists: [Vec<String>; 6],
    last_under: Vec<u16>,
}

/// Puts `A.B` straight after `A`, before `A-` or `AB`.
fn order(a: &str, b: &str) -> std::cmp::Ordering {
    a.split('.').cmp(b.split('.'))
}

impl Names {
    /// A tag's parents are declared with it.
    pub fn new(declared: impl Iterator<Item = (Kind, String)>) -> Result<Self> {
        let mut names = Self::default();
        for (kind, name) in declared {
            let parents = name.match_indices('.').filter(|_| kind == Kind::Tag).map(|(end, _)| name[..end].to_owned());
            names.lists[kind as usize].extend(parents.chain([name.clone()]));
        }
        for list in &mut names.lists {
            list.sort_by(|a, b| order(a, b));
            list.dedup();
            crate::error::check("the number of tags, or of one kind of definition", list.len() as f64, 0.0..=4096.0)?;
        }
        let tags = &names.lists[Kind::Tag as usize];
        let is_under = |tag: &str, parent: &str| tag.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'));
        let under = |index: usize| tags[index + 1..].partition_point(|it| is_under(it, &tags[index]));
        names.last_under = (0..tags.len()).map(|index| (index + under(index)) as u16).collect();
        Ok(names)
    }

    pub fn get<T: Named>(&self, name: &str) -> Option<T> {
        Some(T::at(self, self.lists[T::KIND as usize].binary_search_by(|it| order(it, name)).ok()? as u16))
    }

    pub fn find<T: Named>(&self, name: &str) -> Result<T> {
        self.get(name).ok_or_else(|| {
            let remedy = match T::KIND {
                Kind::Tag => "declare it in `tags`".to_owned(),
                Kind::Weapon => "define it in a [weapon] table".to_owned(),
                kind => format!("define it in a [{}.NAME] table", kind.word()),
            };
            unknown(T::KIND.word(), name, self.lists[T::KIND as usize].iter().map(String::as_str), &remedy)
        })
    }

    pub fn name<T: Named>(&self, id: T) -> &str {
        self.lists[T::KIND as usize].get(id.index()).map_or("", String::as_str)
    }

    pub fn all<T: Named>(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.lists[T::KIND as usize].len() as u16).map(|index| T::at(self, index))
    }

    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.get(self.name(tag).rsplit_once('.')?.0)
    }
}

pub(super) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>, remedy: &str) -> Error {
    let name: String = name.chars().take(80).collect();
    let nearest =
        crate::text::nearest(&name, known).map(|it| format!(", or write `{}`, the nearest", it.escape_debug()));
    Error::Invalid(format!("unknown {what} `{}`; {remedy}{}", name.escape_debug(), nearest.unwrap_or_default()))
}

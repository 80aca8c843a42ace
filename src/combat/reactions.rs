//! Which side a blow came from, and the clip for that.

use glam::DVec2;

use super::{ClipId, CombatData, Tag};

/// Where an attacker is, to the victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Ahead.
    Front,
    /// Behind.
    Back,
    /// On their left hand.
    Left,
    /// On their right hand.
    Right,
}

impl Side {
    /// For the (x, z) way to the attacker, in the floor plane of a victim who faces this bearing of it.
    pub fn of(toward: DVec2, facing_rad: f64) -> Self {
        let (Some(toward), forward) = (toward.try_normalize(), DVec2::from_angle(facing_rad)) else {
            return Self::Front;
        };
        match toward.dot(forward) {
            ahead if ahead > 0.707 => Self::Front,
            ahead if ahead < -0.707 => Self::Back,
            _ if toward.dot(forward.perp()) >= 0.0 => Self::Right,
            _ => Self::Left,
        }
    }

    fn name(self) -> &'static str {
        ["Front", "Back", "Left", "Right"][self as usize]
    }
}

impl CombatData {
    /// The tag for one side of a reaction, or the reaction's own if none is declared.
    pub(super) fn reaction_on(&self, reaction: Tag, side: Side) -> Tag {
        let mut under = self.all::<Tag>().skip(reaction.index.into()).take_while(|it| it.is_within(reaction));
        under.find(|&it| self.name(it).rsplit('.').next() == Some(side.name())).unwrap_or(reaction)
    }

    /// The clip for a hit reaction: that of the full tag, or else of its base, or else the default.
    pub fn reaction_clip(&self, event: Tag) -> Option<ClipId> {
        let tags = [Some(event), self.names.parent(event), Some(self.known.react)];
        tags.into_iter().flatten().find_map(|tag| self.reactions.get(&tag).copied())
    }
}

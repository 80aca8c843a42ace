//! Directional hit reactions: which side a hit came from, and the event and the clip for that side.

use glam::DVec2;

use super::{ClipId, CombatData, Tag};

/// The front and the back each span 45° to either side. This cosine is rounded down, so exactly 45° belongs to them.
const FRONT_SECTOR_COSINE: f64 = 0.707;

/// The side of a victim that a hit comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "hit direction")]
pub enum Side {
    /// The attacker is within 45° of straight ahead.
    Front,
    /// The attacker is within 45° of straight behind.
    Back,
    /// The attacker is on the victim's left.
    Left,
    /// The attacker is on the victim's right.
    Right,
}

impl Side {
    /// Classifies the (x, z) direction toward an attacker, for a victim with this facing in the same frame.
    ///
    /// A direction that is zero or NaN counts as the front.
    pub fn of(toward: DVec2, facing_rad: f64) -> Self {
        let Some(toward) = toward.try_normalize() else { return Self::Front };
        let forward = DVec2::from_angle(facing_rad);
        let cosine = toward.dot(forward);
        if cosine > FRONT_SECTOR_COSINE {
            Self::Front
        } else if cosine < -FRONT_SECTOR_COSINE {
            Self::Back
        } else if toward.dot(forward.perp()) >= 0.0 {
            Self::Right
        } else {
            Self::Left
        }
    }

    /// The last word of a reaction's tag for this side.
    fn tag_word(self) -> &'static str {
        match self {
            Self::Front => "Front",
            Self::Back => "Back",
            Self::Left => "Left",
            Self::Right => "Right",
        }
    }
}

impl CombatData {
    /// The clip for a hit reaction's event. The event's own tag is tried first, then its parent, and then the default.
    pub fn reaction_clip(&self, event: Tag) -> Option<ClipId> {
        let candidates = [Some(event), self.names.parent(event), Some(self.ids.hit_react_root)];
        candidates.into_iter().flatten().find_map(|tag| self.reaction_clips.get(&tag).copied())
    }

    /// The tag for one side of a reaction, such as `….Heavy.Left`. If none is declared, it is the reaction's own tag.
    pub(super) fn directional_reaction(&self, reaction: Tag, side: Side) -> Tag {
        let is_for_side = |&tag: &Tag| self.name(tag).rsplit('.').next() == Some(side.tag_word());
        self.names.subtree(reaction).find(is_for_side).unwrap_or(reaction)
    }
}

//! The entities that snapshots replicate, their ids on the wire, and how often each should be sent.

use glam::DVec3;

use super::{MAX_PLAYERS, MAX_THINGS};
use crate::game::Subject;
use crate::net::Level;
use crate::netcode::replication::{Interest, Record, Replicated};

/// An entity's id on the wire is its index times this, plus its kind.
const IDS_PER_INDEX: usize = 8;

/// The kinds are in the order in which a client reads them, so a ship is placed before those who stand on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EntityKind {
    Match,
    /// The pose and velocity of a ship or a simple body.
    Body,
    /// A ship's controls, stations and holes.
    ShipStatus,
    /// A player's name, team and score.
    PlayerInfo,
    Character,
    Thing,
    /// The receiving player's own exact state, which nobody else is sent.
    OwnPlayer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntityKey {
    pub kind: EntityKind,
    pub index: u16,
}

impl EntityKind {
    const ALL: [Self; 7] =
        [Self::Match, Self::Body, Self::ShipStatus, Self::PlayerInfo, Self::Character, Self::Thing, Self::OwnPlayer];

    pub const fn key(self, index: u16) -> EntityKey {
        EntityKey { kind: self, index }
    }

    pub fn is_interpolated(self) -> bool {
        matches!(self, Self::Body | Self::Character | Self::Thing | Self::OwnPlayer)
    }

    fn max_count(self, level: &Level) -> usize {
        match self {
            Self::Match | Self::OwnPlayer => 1,
            Self::Body => level.bases.len(),
            Self::ShipStatus => level.vessels.len(),
            Self::PlayerInfo | Self::Character => MAX_PLAYERS,
            Self::Thing => MAX_THINGS,
        }
    }
}

impl EntityKey {
    pub const OWN_PLAYER: Self = EntityKind::OwnPlayer.key(0);

    /// Gives the entity with an id, if this level can have one.
    pub fn from_id(id: u64, level: &Level) -> Option<Self> {
        let id = usize::try_from(id).ok()?;
        let kind = *EntityKind::ALL.get(id % IDS_PER_INDEX)?;
        let index = u16::try_from(id / IDS_PER_INDEX).ok()?;
        (usize::from(index) < kind.max_count(level)).then_some(kind.key(index))
    }
}

/// One entity at one tick.
pub(crate) struct Entity {
    pub key: EntityKey,
    pub record: Record,
    /// Where it is in the world, if it is anywhere.
    pub position_m: Option<DVec3>,
    /// What the rules know it as, if they may hide it.
    pub subject: Option<Subject>,
}

impl Entity {
    pub fn own_player(record: Record) -> Self {
        Self { key: EntityKey::OWN_PLAYER, record, position_m: None, subject: None }
    }

    /// The share of snapshots that it should be in, for a viewer at a distance. Above 1, it also goes ahead of others.
    ///
    /// The viewer's own state comes first, then the ship underfoot, and then whoever is within a sword's reach. The rest
    /// are sent every time out to some distance, and less often in proportion beyond that. The figures are tuned.
    pub fn priority_at(&self, distance_m: f64) -> f32 {
        let falloff = |full_rate_m: f64, min: f64, max: f64| (full_rate_m / distance_m).clamp(min, max) as f32;
        let is_ship = self.subject.is_some();
        match self.key.kind {
            EntityKind::OwnPlayer => 100.0,
            EntityKind::Body if is_ship && distance_m < 30.0 => 8.0,
            EntityKind::Body if is_ship => falloff(300.0, 0.15, 2.5),
            EntityKind::Character if distance_m < 8.0 => 3.0,
            EntityKind::Character => falloff(40.0, 0.06, 1.0),
            EntityKind::ShipStatus => falloff(8.0, 0.1, 1.0),
            _ => falloff(15.0, 0.08, 1.0),
        }
    }
}

/// The interest of a viewer who is everywhere at once, as a replay's is.
pub(crate) struct SeesEverything;

impl Interest<Entity> for SeesEverything {
    fn is_relevant(&self, _: &Entity) -> bool {
        true
    }

    fn priority(&self, entity: &Entity) -> f32 {
        entity.priority_at(0.0)
    }
}

impl Replicated for Entity {
    fn id(&self) -> usize {
        IDS_PER_INDEX * usize::from(self.key.index) + self.key.kind as usize
    }

    fn record(&self) -> &Record {
        &self.record
    }

    fn is_interpolated(&self) -> bool {
        self.key.kind.is_interpolated()
    }
}

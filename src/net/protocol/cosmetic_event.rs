//! Events that are only for show, such as a muzzle flash or a line in the kill feed.
//!
//! Each rides in one snapshot, and is lost with it. No lasting state depends on one. Players are given by their numbers.

use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::NameTable;
use crate::combat::{Ball, Blow, FighterId, Notice};
use crate::error::WORLD_REACH_M;
use crate::game::{GameEvent, PlayerId};

/// No shot is longer than this many metres, and no ball is faster than this many metres a second.
const MAX_PATH: f32 = 2e4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum CosmeticEvent {
    Shot { shooter: u16, from_m: DVec3, path_m: Vec3 },
    Fired { gunner: Option<u16>, muzzle_m: DVec3, velocity_m_s: Vec3 },
    Damaged { victim: u16, source: Option<u16>, health: f32, toward: [i8; 2] },
    Killed { victim: u16, killer: Option<u16>, kind: Option<u16> },
    Cue { player: u16, tag: u16 },
    Boarded { player: u16, ship: u8 },
    Sank { ship: u8, by: Option<u16> },
    Respawned { player: u16 },
}

impl CosmeticEvent {
    /// Gives `None` for an event that clients are not sent.
    pub fn of(event: &GameEvent) -> Option<Self> {
        let number = |fighter: Option<FighterId>| fighter.map(|id| id.0);
        Some(match *event {
            GameEvent::Combat(Notice::Shot { fighter, ends_m: [from_m, to_m] }) => {
                Self::Shot { shooter: fighter.0, from_m, path_m: (to_m - from_m).as_vec3() }
            }
            GameEvent::Fired(ball) => {
                let velocity_m_s = ball.velocity_m_s.as_vec3();
                Self::Fired { gunner: number(ball.gunner), muzzle_m: ball.position_m, velocity_m_s }
            }
            GameEvent::Combat(Notice::Damaged { blow, health }) => {
                let toward = blow.toward.to_array().map(|component| (f64::from(i8::MAX) * component) as i8);
                Self::Damaged { victim: blow.victim.0, source: number(blow.source), health: health as f32, toward }
            }
            GameEvent::Combat(Notice::Killed { victim, killer, kind }) => {
                Self::Killed { victim: victim.0, killer: number(killer), kind: kind.map(|tag| tag.index) }
            }
            GameEvent::Combat(Notice::Cue { fighter, cue }) => Self::Cue { player: fighter.0, tag: cue.index },
            GameEvent::Boarded { player, ship } => Self::Boarded { player: player.0, ship: ship as u8 },
            GameEvent::Sank { ship, by } => Self::Sank { ship: ship as u8, by: by.map(|player| player.0) },
            GameEvent::Respawned(player) => Self::Respawned { player: player.0 },
            _ => return None,
        })
    }

    /// The player whose action this shows, and whose position it therefore gives away.
    pub fn instigator(self) -> Option<PlayerId> {
        match self {
            Self::Shot { shooter: player, .. }
            | Self::Fired { gunner: Some(player), .. }
            | Self::Cue { player, .. } => Some(PlayerId(player)),
            _ => None,
        }
    }

    /// Damage is shown only to the players who gave or took it.
    pub fn concerns(self, viewer: PlayerId) -> bool {
        match self {
            Self::Damaged { victim, source, .. } => victim == viewer.0 || source == Some(viewer.0),
            _ => true,
        }
    }

    /// Gives `None` if the event names a player or a ship that is not there, or holds a NaN.
    pub fn to_game_event(self, names: &NameTable, player_count: usize, ship_count: usize) -> Option<GameEvent> {
        let fighter = |number: u16| (usize::from(number) < player_count).then_some(FighterId(number));
        let player_id = |number: u16| fighter(number).map(PlayerId::from);
        let ship_index = |number: u8| (usize::from(number) < ship_count).then_some(usize::from(number));
        let is_valid = |point_m: DVec3, path: Vec3| point_m.length() < WORLD_REACH_M && path.length() < MAX_PATH;
        Some(match self {
            Self::Shot { shooter, from_m, path_m } if is_valid(from_m, path_m) => {
                let ends_m = [from_m, from_m + path_m.as_dvec3()];
                GameEvent::Combat(Notice::Shot { fighter: fighter(shooter)?, ends_m })
            }
            Self::Fired { gunner, muzzle_m, velocity_m_s } if is_valid(muzzle_m, velocity_m_s) => {
                GameEvent::Fired(Ball {
                    gunner: gunner.and_then(fighter),
                    ..Ball::new(muzzle_m, velocity_m_s.as_dvec3())
                })
            }
            Self::Damaged { victim, source, health, toward } if health.is_finite() => {
                let health = f64::from(health);
                let toward = DVec2::from(toward.map(f64::from)).normalize_or_zero();
                let blow = Blow { source: source.and_then(fighter), toward, ..Blow::new(fighter(victim)?, health) };
                GameEvent::Combat(Notice::Damaged { blow, health })
            }
            Self::Shot { .. } | Self::Fired { .. } | Self::Damaged { .. } => return None,
            Self::Killed { victim, killer, kind } => GameEvent::Combat(Notice::Killed {
                victim: fighter(victim)?,
                killer: killer.and_then(fighter),
                kind: kind.and_then(|number| names.tag(number.into())),
            }),
            Self::Cue { player, tag } => {
                GameEvent::Combat(Notice::Cue { fighter: fighter(player)?, cue: names.tag(tag.into())? })
            }
            Self::Boarded { player, ship } => {
                GameEvent::Boarded { player: player_id(player)?, ship: ship_index(ship)? }
            }
            Self::Sank { ship, by } => GameEvent::Sank { ship: ship_index(ship)?, by: by.and_then(player_id) },
            Self::Respawned { player } => GameEvent::Respawned(player_id(player)?),
        })
    }
}

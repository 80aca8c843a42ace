//! What is only for show. A cue rides in one snapshot, and is lost with it.

use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Names;
use crate::combat::{Ball, Blow, FighterId, Notice};
use crate::game::{GameEvent, PlayerId};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::net) enum Cue {
    Shot(u16, DVec3, Vec3),
    /// With its gunner, and as it left the muzzle.
    Fired(Option<u16>, DVec3, Vec3),
    Damaged {
        victim: u16,
        source: Option<u16>,
        health: f32,
        toward: [i8; 2],
    },
    Killed {
        victim: u16,
        killer: Option<u16>,
        kind: Option<u16>,
    },
    Tagged(u16, u16),
    Boarded(u16, u8),
    Sank(u8, Option<u16>),
    Respawned(u16),
}

impl Cue {
    pub fn of(event: &GameEvent) -> Option<Self> {
        let number = |id: Option<FighterId>| id.map(|it| it.0);
        Some(match *event {
            GameEvent::Combat(Notice::Shot { fighter, ends_m: [from_m, to_m] }) => {
                Self::Shot(fighter.0, from_m, (to_m - from_m).as_vec3())
            }
            GameEvent::Fired(ball) => Self::Fired(number(ball.gunner), ball.position_m, ball.velocity_m_s.as_vec3()),
            GameEvent::Combat(Notice::Damaged { blow, health }) => {
                let toward = blow.toward.to_array().map(|it| (127.0 * it) as i8);
                Self::Damaged { victim: blow.victim.0, source: number(blow.source), health: health as f32, toward }
            }
            GameEvent::Combat(Notice::Killed { victim, killer, kind }) => {
                Self::Killed { victim: victim.0, killer: number(killer), kind: kind.map(|it| it.index) }
            }
            GameEvent::Combat(Notice::Cue { fighter, cue }) => Self::Tagged(fighter.0, cue.index),
            GameEvent::Boarded { player, ship } => Self::Boarded(player.0, ship as u8),
            GameEvent::Sank { ship, by } => Self::Sank(ship as u8, by.map(|it| it.0)),
            GameEvent::Respawned(player) => Self::Respawned(player.0),
            _ => return None,
        })
    }

    /// The player whose whereabouts it gives away.
    pub fn actor(self) -> Option<PlayerId> {
        match self {
            Self::Shot(player, ..) | Self::Fired(Some(player), ..) | Self::Tagged(player, _) => Some(PlayerId(player)),
            _ => None,
        }
    }

    /// Damage is told only to those who gave or took it.
    pub fn is_for(self, viewer: Option<PlayerId>) -> bool {
        !matches!(self, Self::Damaged { victim, source, .. } if viewer.is_none_or(|it| it.0 != victim && Some(it.0) != source))
    }

    /// Unless it names a player or a ship that is not there, or holds a NaN.
    pub fn event(self, names: &Names, players: usize, ships: usize) -> Option<GameEvent> {
        let one = |number: u16| (usize::from(number) < players).then_some(FighterId(number));
        let ship = |ship: u8| Some(usize::from(ship)).filter(|&it| it < ships);
        let path = |from_m: DVec3, way: Vec3| {
            (from_m.length() < 1e9 && way.length() < 2e4).then_some((from_m, way.as_dvec3()))
        };
        Some(match self {
            Self::Shot(player, from_m, way_m) => {
                let (from_m, way_m) = path(from_m, way_m)?;
                GameEvent::Combat(Notice::Shot { fighter: one(player)?, ends_m: [from_m, from_m + way_m] })
            }
            Self::Fired(gunner, position_m, velocity_m_s) => {
                let (position_m, velocity_m_s) = path(position_m, velocity_m_s)?;
                GameEvent::Fired(Ball { gunner: gunner.and_then(one), ..Ball::new(position_m, velocity_m_s) })
            }
            Self::Damaged { victim, source, health, toward } => {
                let (health, toward) =
                    (Some(health).filter(|it| it.is_finite())?.into(), DVec2::from(toward.map(f64::from)));
                let blow = Blow {
                    source: source.and_then(one),
                    toward: toward.normalize_or_zero(),
                    ..Blow::new(one(victim)?, health)
                };
                GameEvent::Combat(Notice::Damaged { blow, health })
            }
            Self::Killed { victim, killer, kind } => GameEvent::Combat(Notice::Killed {
                victim: one(victim)?,
                killer: killer.and_then(one),
                kind: kind.and_then(|it| names.tag(it.into())),
            }),
            Self::Tagged(player, cue) => {
                GameEvent::Combat(Notice::Cue { fighter: one(player)?, cue: names.tag(cue.into())? })
            }
            Self::Boarded(player, index) => GameEvent::Boarded { player: one(player)?.into(), ship: ship(index)? },
            Self::Sank(index, by) => GameEvent::Sank { ship: ship(index)?, by: by.and_then(one).map(Into::into) },
            Self::Respawned(player) => GameEvent::Respawned(one(player)?.into()),
        })
    }
}

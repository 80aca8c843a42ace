//! Hit registration: the hits that shooters saw, beside those that the server found.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::combat::{Blow, FighterId, Landing, Notice};
use crate::game::{GameEvent, PlayerId};
use crate::net::{AppliedInput, Client, Server, Tick};

/// A sweep may find its target this many ticks sooner or later on the server.
const MELEE_SLACK_TICKS: Tick = 10;

/// How well the clients and the server agreed on one weapon's hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The hits that their shooters saw.
    pub seen: u64,
    /// Those of them on someone who was not aboard the shooter's ship.
    pub across: u64,
    /// Those of them that the server found too.
    pub confirmed: u64,
    /// The hits that the server found, and their shooters did not see.
    pub unseen: u64,
}

impl Agreement {
    /// Returns the share that both sides had, of all the hits that either had. With no hits there is none.
    pub fn share(&self) -> Option<f64> {
        let either = self.seen + self.unseen;
        (either > 0).then(|| self.confirmed as f64 / either as f64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weapon {
    Melee,
    Pistol,
    Cannon,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Victim {
    Crew(FighterId),
    Ship(usize),
}

/// The tick is last, so that hits which differ only in it are neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    weapon: Weapon,
    shooter: PlayerId,
    victim: Victim,
    /// The tick of the shooter's input.
    tick: Tick,
}

impl Hit {
    fn of_blow(blow: &Blow, shooter: PlayerId, tick: Tick) -> Self {
        let weapon = if blow.zone.is_some() { Weapon::Pistol } else { Weapon::Melee };
        Self { weapon, shooter, victim: Victim::Crew(blow.victim), tick }
    }

    fn of_ball(event: &GameEvent) -> Option<Self> {
        let GameEvent::Landed { ball, landing, ship, .. } = *event else { return None };
        let victim = if let Landing::Crew(fighter) = landing { Victim::Crew(fighter) } else { Victim::Ship(ship?) };
        Some(Self { weapon: Weapon::Cannon, shooter: ball.gunner?.into(), victim, tick: ball.fired })
    }
}

#[derive(Default)]
pub(super) struct Hits {
    /// Each with whether it was across to another ship.
    seen: Vec<(Hit, bool)>,
    found: BTreeSet<Hit>,
}

impl Hits {
    pub fn watch_client(&mut self, client: &Client) {
        let Some((me, view)) = client.me().zip(client.view()) else { return };
        let base_of = |index: usize| view.players[index].character.base();
        for event in &view.events {
            if let GameEvent::Combat(Notice::Struck(blow)) = event {
                let is_across = base_of(blow.victim.index()) != base_of(me.index());
                self.seen.push((Hit::of_blow(blow, me, view.tick), is_across));
            }
            if let Some(hit) = Hit::of_ball(event).filter(|hit| hit.shooter == me) {
                self.seen.push((hit, true));
            }
        }
    }

    pub fn watch_input(&mut self, applied: &AppliedInput) {
        self.found.extend(applied.hits.iter().map(|blow| Hit::of_blow(blow, applied.player, applied.tick)));
    }

    /// The server's own bots have no client to agree with, and are left out.
    pub fn watch_cannonballs(&mut self, server: &Server) {
        let balls = server.game().events().iter().filter_map(Hit::of_ball);
        self.found.extend(balls.filter(|hit| server.people().any(|player| player == hit.shooter)));
    }

    /// For melee, pistol and cannon. Each of the server's hits confirms one at most.
    pub fn agreements(mut self) -> [Agreement; 3] {
        let mut all = [Agreement::default(); 3];
        for (hit, is_across) in self.seen {
            let slack = if hit.weapon == Weapon::Melee { MELEE_SLACK_TICKS } else { 0 };
            let earliest = Hit { tick: hit.tick.saturating_sub(slack), ..hit };
            let latest = Hit { tick: hit.tick + slack, ..hit };
            let agreement = &mut all[hit.weapon as usize];
            agreement.seen += 1;
            agreement.across += u64::from(is_across);
            if let Some(&found) = self.found.range(earliest..=latest).next() {
                self.found.remove(&found);
                agreement.confirmed += 1;
            }
        }
        for hit in self.found {
            all[hit.weapon as usize].unseen += 1;
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_that_only_one_side_has_counts_against_agreement_whichever_side_that_is() {
        let shot = |tick| Hit { weapon: Weapon::Pistol, shooter: PlayerId(0), victim: Victim::Ship(1), tick };
        let shares = |seen: &[Tick], found: &[Tick]| {
            let seen = seen.iter().map(|&tick| (shot(tick), false)).collect();
            let hits = Hits { seen, found: found.iter().copied().map(shot).collect() };
            hits.agreements().map(|agreement| agreement.share())
        };
        assert_eq!(shares(&[1, 2], &[1]), [None, Some(0.5), None]);
        assert_eq!(shares(&[1], &[1, 2]), [None, Some(0.5), None]);
        assert_eq!(shares(&[], &[1]), [None, Some(0.0), None]);
    }
}

//! What each client saw, beside what the server then found.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;

use super::Agreement;
use crate::combat::{Blow, FighterId, Landing, Notice};
use crate::game::{GameEvent, PlayerId};
use crate::net::{Client, Server, TICK_S, Tick};
use crate::{BodyId, BodyState, Character, StationKind};

/// A histogram whose bins are 1% apart, so that an hour takes no more memory than a minute.
#[derive(Default)]
pub(super) struct Spread {
    bins: BTreeMap<i32, u64>,
    sum: f64,
}

impl Spread {
    pub fn add(&mut self, value: f64) {
        *self.bins.entry((value.max(1e-9).ln() * 100.0).ceil() as i32).or_default() += 1;
        self.sum += value;
    }

    pub fn count(&self) -> u64 {
        self.bins.values().sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count().max(1) as f64
    }

    pub fn quantile(&self, share: f64) -> f64 {
        let mut left = share * self.count() as f64;
        let reached = self.bins.iter().find(|it| {
            left -= *it.1 as f64;
            left <= 0.0
        });
        reached.map_or(0.0, |it| (f64::from(*it.0) / 100.0).exp())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Crew(FighterId),
    Ship(usize),
}

/// Melee, pistol or cannon; who struck; what; and at which of their ticks.
type Hit = (usize, PlayerId, Mark, Tick);

#[derive(Default)]
struct Seat {
    /// Its first guess at each tick that the server has yet to play.
    guesses: VecDeque<(Tick, Character)>,
    /// The wheel in its hands: which way it last went over, and when that was if the ship has yet to answer.
    wheel: (bool, Option<Tick>),
}

#[derive(Default)]
pub(super) struct Ledger {
    pub deck_m: Spread,
    pub ship_m: Spread,
    pub helm_s: Spread,
    pub walked_m: f64,
    seats: Vec<(Option<PlayerId>, Seat)>,
    /// Ships as clients have just drawn them.
    sightings: Vec<(Tick, BodyId, BodyState, f64)>,
    seen: Vec<(Hit, bool)>,
    found: std::collections::BTreeSet<Hit>,
}

fn of_blow(blow: &Blow, shooter: PlayerId, tick: Tick) -> Hit {
    (usize::from(blow.zone.is_some()), shooter, Mark::Crew(blow.victim), tick)
}

fn of_ball(event: &GameEvent) -> Option<Hit> {
    let GameEvent::Landed { ball, landing, ship, .. } = *event else { return None };
    let mark = if let Landing::Crew(victim) = landing { Mark::Crew(victim) } else { Mark::Ship(ship?) };
    Some((2, ball.gunner?.into(), mark, ball.fired))
}

impl Ledger {
    pub fn new(clients: usize) -> Self {
        Self { seats: (0..clients).map(|_| Default::default()).collect(), ..Self::default() }
    }

    pub fn watch_client(&mut self, index: usize, client: &Client) {
        let Some((me, view)) = client.me().zip(client.view()) else { return };
        let (character, (player, seat)) = (view.players[me.index()].character, &mut self.seats[index]);
        *player = Some(me);
        self.walked_m += seat
            .guesses
            .back()
            .filter(|it| it.1.base() == character.base())
            .map_or(0.0, |it| it.1.position_m.distance(character.position_m).min(0.1));
        seat.guesses.push_back((view.tick, character));
        seat.guesses.drain(..seat.guesses.len().saturating_sub(600));
        for event in &view.events {
            if let GameEvent::Combat(Notice::Struck(blow)) = event {
                self.seen.push((
                    of_blow(blow, me, view.tick),
                    view.players[blow.victim.index()].character.base() != character.base(),
                ));
            }
            self.seen.extend(of_ball(event).filter(|it| it.1 == me).map(|it| (it, true)));
        }
        if view.tick % 7 == 0 {
            let ships = view.vessels.iter().filter(|it| !it.is_hidden && !it.is_sunk);
            self.sightings.extend(ships.map(|it| (view.tick, it.id, it.state, it.file.settings.hull.size_m().x)));
        }

        let steered =
            view.vessels.iter().find(|it| it.station_of(&character).is_some_and(|it| it.kind == StationKind::Helm));
        let Some(rudder) = steered.map(|it| it.controls.helm) else { return seat.wheel.1 = None };
        let is_over = character.setting.x > 0.0;
        if std::mem::replace(&mut seat.wheel.0, is_over) != is_over {
            seat.wheel.1 = ((rudder > 0.0) != is_over).then_some(view.tick);
        }
        seat.wheel
            .1
            .take_if(|_| (rudder > 0.0) == is_over)
            .into_iter()
            .for_each(|since| self.helm_s.add(f64::from(view.tick - since) * TICK_S));
    }

    pub fn watch_server(&mut self, server: &Server) {
        self.confirm(server);
        for played in &server.played {
            let Some((_, seat)) = self.seats.iter_mut().find(|it| it.0 == Some(played.player)) else { continue };
            while seat.guesses.pop_front_if(|it| it.0 < played.tick).is_some() {}
            if let Some((_, guess)) = seat.guesses.front().filter(|it| it.0 == played.tick) {
                let place_m = |it: &Character| {
                    if guess.base() == played.character.base() { it.position_m } else { it.world_position_m() }
                };
                self.deck_m.add(place_m(guess).distance(place_m(&played.character)));
            }
        }
        for (tick, id, drawn, length_m) in self.sightings.drain(..) {
            let moment = server.history().at(tick);
            if let Some(truth) = moment.state(server.level(), id).filter(|_| moment.tick == tick) {
                let points_m =
                    [DVec3::X * 0.5, DVec3::X * -0.5, DVec3::Z * 0.15, DVec3::Z * -0.15].map(|it| it * length_m);
                self.ship_m.add(
                    points_m.into_iter().map(|it| drawn.to_world(it).distance(truth.to_world(it))).fold(0.0, f64::max),
                );
            }
        }
    }

    pub fn confirm(&mut self, server: &Server) {
        self.found
            .extend(server.played.iter().flat_map(|it| it.blows.iter().map(|blow| of_blow(blow, it.player, it.tick))));
        self.found.extend(server.game().events().iter().filter_map(of_ball));
    }

    /// Each of the server's hits confirms one at most. A sweep may find its target a few ticks sooner or later.
    pub fn agreements(&mut self) -> [Agreement; 3] {
        let mut all = [Agreement::default(); 3];
        for &((weapon, shooter, mark, tick), is_across) in &self.seen {
            let slack = if weapon == 0 { 10 } else { 0 };
            let found = self
                .found
                .range((weapon, shooter, mark, tick.saturating_sub(slack))..=(weapon, shooter, mark, tick + slack))
                .next()
                .copied();
            all[weapon].seen += 1;
            all[weapon].across += u64::from(is_across);
            all[weapon].confirmed += u64::from(found.is_some_and(|it| self.found.remove(&it)));
        }
        all
    }
}

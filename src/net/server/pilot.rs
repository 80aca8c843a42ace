//! A client's orders, carried out in the world as that client saw it.
//!
//! Each tick can be ordered once, and none before it has come. So nobody can act faster than the clock.

use std::collections::VecDeque;

use glam::Vec3Swizzles;

use super::Server;
use super::door::{Allowance, Guest};
use crate::combat::{Ball, Blow, Fighter, FighterId, Notice};
use crate::game::{Game, GameEvent, Player, PlayerId};
use crate::net::feed::Feed;
use crate::net::history::{History, REMEMBERED};
use crate::net::turn::{Order, Pawn, Stage, play};
use crate::net::wire::decode_orders;
use crate::net::{Extension, TICK_S, Tick};
use crate::{Character, Motion, Result};

/// How far back (ticks) hits are rewound.
const MOST_REWIND: Tick = 30;
/// With no word for this many ticks, a character goes on with no input.
const PATIENCE: Tick = 30;
/// A client's picture of others is rounded and interpolated, so a blow that it saw land may miss by this much (m).
const LEEWAY_M: f64 = 0.04;

/// An order that has been carried out in the latest tick.
pub(in crate::net) struct Played {
    pub player: PlayerId,
    pub tick: Tick,
    pub character: Character,
    pub blows: Vec<Blow>,
}

/// A player as they would be if they had not been hurt, until they see that they were.
struct Ghost<S> {
    pawn: Pawn<S>,
    fighter: Fighter,
    /// Snapshots from this tick on tell of the wound.
    wounded_at: Tick,
    /// The last order that it carries out, even if its client says that it has not heard.
    until: Tick,
}

pub(super) struct Pilot<E: Extension> {
    pub player: PlayerId,
    pub pawn: Pawn<E::State>,
    /// What the world was last given. If it has another, the rules have moved them.
    shown: Character,
    /// The last order carried out, and the newest heard.
    pub last: Order<E::Command>,
    pub heard: Tick,
    queue: VecDeque<Order<E::Command>>,
    silent: Tick,
    /// The fewest orders that have been waiting, this second.
    fewest: usize,
    unhurt: Option<Fighter>,
    ghost: Option<Ghost<E::State>>,
    pub feed: Feed,
    pub bytes: Allowance,
}

impl<E: Extension> Pilot<E> {
    pub fn new(player: &Player, tick: Tick, bytes_per_s: usize) -> Self {
        Self {
            player: player.id,
            pawn: Pawn { character: player.character, loading_s: 0.0, own: E::State::default() },
            shown: player.character,
            last: Order { tick: tick.saturating_sub(PATIENCE), ..Order::default() },
            heard: 0,
            queue: VecDeque::new(),
            silent: 0,
            fewest: 0,
            unhurt: None,
            ghost: None,
            feed: Feed::default(),
            bytes: Allowance::new(bytes_per_s as f64, 1100.0),
        }
    }

    pub fn hear(&mut self, datagram: &[u8], now: Tick) {
        let Some((receipt, newest, orders)) = decode_orders(datagram, self.last.tick + 1) else { return };
        self.feed.acknowledge(receipt);
        if (self.heard + 1..=now).contains(&newest) {
            (self.heard, self.silent) = (newest, 0);
        }
        for order in orders.into_iter().filter(|it| it.tick <= now) {
            if let Err(place) = self.queue.binary_search_by_key(&order.tick, |it| it.tick) {
                self.queue.insert(place, order);
            }
        }
    }

    /// One a tick keeps its motion even for everyone else. A backlog that is never needed is worked off.
    fn share(&mut self, now: Tick) -> usize {
        self.silent += 1;
        let waiting = self.queue.back().map_or(0, |it| (it.tick - self.last.tick) as usize);
        self.fewest = self.fewest.min(waiting);
        let is_spare = now.is_multiple_of(30) && std::mem::replace(&mut self.fewest, usize::MAX) > 1;
        if waiting > 12 { 4 } else { 1 + usize::from(is_spare) }
    }

    /// The next, or the last again in place of one that is lost, or an empty one for a client that has gone quiet.
    fn next_order(&mut self, now: Tick) -> Option<Order<E::Command>> {
        if let Some(first) = self.queue.front().filter(|it| it.tick > self.last.tick + PATIENCE) {
            self.last.tick = first.tick - 1;
        }
        let tick = self.last.tick + 1;
        match self.queue.front() {
            Some(first) if first.tick == tick => self.queue.pop_front(),
            Some(_) => Some(Order { tick, ..self.last.clone() }),
            None => (tick + PATIENCE <= now && self.silent > PATIENCE || tick + 2 * REMEMBERED < now)
                .then(|| Order { tick, ..Order::default() }),
        }
    }

    /// Takes up whatever the rules have done to its character.
    pub fn follow(&mut self, game: &Game) {
        let Some(&found) = game.world().character(game.players()[self.player.index()].character_id) else { return };
        if (Character { frame: self.shown.frame, ..found }) != self.shown || found.base() != self.shown.base() {
            (self.pawn.character, self.shown, self.ghost) = (found, found, None);
        }
    }
}

impl<E: Extension> Server<E> {
    pub(super) fn carry_out_orders(&mut self) -> Result<()> {
        let (now, mut guests) = (self.now(), std::mem::take(&mut self.guests));
        self.played.clear();
        let outcome = guests.values_mut().filter_map(Guest::pilot_mut).try_for_each(|pilot| {
            pilot.follow(&self.game);
            let before = pilot.last.tick;
            for _ in 0..pilot.share(now) {
                let Some(order) = pilot.next_order(now) else { break };
                self.carry_out(pilot, order)?;
            }
            pilot.unhurt = self.game.arena().fighter(pilot.player.into()).cloned();
            if pilot.last.tick == before {
                self.show(pilot);
            }
            Ok(())
        });
        self.guests = guests;
        outcome
    }

    fn carry_out(&mut self, pilot: &mut Pilot<E>, order: Order<E::Command>) -> Result<()> {
        // What another's cannonball or the rules have struck is no blow of this order's.
        self.game.collect_combat_events();
        let (id, now, trigger): (FighterId, _, _) = (pilot.player.into(), self.now(), self.game.cannon_buttons());
        let seen =
            if self.settings.rewinds { order.tick.saturating_sub(1).max(now.saturating_sub(MOST_REWIND)) } else { now };
        let (body, (arena, world, vessels)) = (self.game.players()[id.index()].character_id, self.game.parts());
        let stations = |ship, index| {
            world.station(ship, index).filter(|_| world.station_user(ship, index).is_none_or(|it| it == body))
        };
        let (history, targets) = (&self.history, &self.history.at(seen).targets[..]);
        let stage = Stage {
            history,
            controller: &self.controller,
            stations: &stations,
            vessels,
            targets,
            leeway_m: if order.saw_a_hit { LEEWAY_M } else { 0.0 },
            trigger,
        };

        // A blow that was struck before its striker could know of their own wound still lands.
        pilot.ghost.take_if(|ghost| order.corrected_at >= ghost.wounded_at || order.tick > ghost.until);
        let mut late = Vec::new();
        if let Some(Ghost { pawn, fighter, .. }) = &mut pilot.ghost {
            self.limbo.stand_in(fighter);
            play::<E>(pawn, (&mut self.limbo, id), &order, &stage)?;
            self.limbo.forgive();
            late.extend(
                self.limbo
                    .take_notices()
                    .filter_map(|it| if let Notice::Struck(blow) = it { Some(blow) } else { None }),
            );
            self.limbo.fighter(id).into_iter().for_each(|it| fighter.clone_from(it));
        }
        let ball = play::<E>(&mut pilot.pawn, (arena, id), &order, &stage)?;
        let mut blows = self.take_blows();
        // A wound that has not stopped them leaves them and their ghost striking the same blow.
        late.retain(|late| blows.iter().all(|blow| blow.victim != late.victim));
        late.into_iter().for_each(|blow| self.game.arena_mut().strike(blow));
        blows.extend(self.take_blows());

        self.played.push(Played { player: pilot.player, tick: order.tick, character: pilot.pawn.character, blows });
        pilot.last = order;
        self.show(pilot);
        ball.map_or(Ok(()), |ball| self.catch_up(ball, (pilot.last.tick, seen)))
    }

    /// Those that have been struck since the arena's notices were last taken.
    fn take_blows(&mut self) -> Vec<Blow> {
        let blows = self.game.collect_combat_events().iter().filter_map(|event| match event {
            GameEvent::Combat(Notice::Struck(blow)) => Some(*blow),
            _ => None,
        });
        blows.collect()
    }

    /// Puts its character in the world of the present: on its base as that is now, or on the water as that is now.
    fn show(&mut self, pilot: &mut Pilot<E>) {
        let mut character = self.history.latest().carry(&self.history.level, pilot.pawn.character);
        if character.motion == Motion::Swimming {
            let then = self.history.at(pilot.last.tick).tick;
            let [then_m, now_m] =
                [then, self.now() + 1].map(|it| self.history.tides.sample(it, character.position_m.xz()).height_m);
            character.position_m.y += now_m - then_m;
        }
        pilot.shown = character;
        self.game.set_remote_character(pilot.player, character, pilot.pawn.loading_s);
    }

    /// Flies a ball from the muzzle that its gunner saw, through the world as it was, up to the present.
    fn catch_up(&mut self, mut ball: Ball, (fired, seen): (Tick, Tick)) -> Result<()> {
        let (history, now): (&History, _) = (&self.history, self.now());
        (ball.fired, ball.age_s) = (fired, 0.0);
        let from_the_muzzle = ball;
        let landed = (seen + 1..=now).find_map(|tick| {
            let past = history.past(tick, None, &|_, _| None);
            Some((
                ball.fly(&history.level.data, history.tides.air_m_s(tick), &past, &past.moment.targets, TICK_S)?,
                tick,
            ))
        });
        let landing = landed.map(|(mut landing, tick)| {
            if let crate::combat::Landing::Solid(hit) = &mut landing
                && let Some((then, now)) =
                    history.at(tick).state(&history.level, hit.body).zip(self.game.world().state(hit.body))
            {
                hit.position_m = now.to_world(then.to_body(hit.position_m));
                ball.position_m = hit.position_m;
            }
            landing
        });
        self.game.add_remote_ball(from_the_muzzle, ball, landing)
    }

    pub(super) fn raise_ghosts(&mut self) {
        let now = self.now();
        for event in self.game.events() {
            let GameEvent::Combat(Notice::Damaged { blow, .. }) = event else { continue };
            let pilot =
                self.guests.values_mut().filter_map(Guest::pilot_mut).find(|it| it.player == blow.victim.into());
            if let Some(pilot) = pilot.filter(|it| it.ghost.is_none()) {
                let until = now.min(pilot.last.tick + MOST_REWIND);
                pilot.ghost = pilot.unhurt.clone().map(|fighter| Ghost {
                    pawn: pilot.pawn.clone(),
                    fighter,
                    wounded_at: now,
                    until,
                });
            }
        }
    }
}

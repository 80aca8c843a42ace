//! The client's own player, played ahead of the server's word, and replayed when that word differs.

use std::collections::VecDeque;

use super::Replica;
use crate::combat::{Arena, AttributeId, Fighter, FighterId, Input, Machine, Notice};
use crate::game::{CachedIds, GameEvent, PlayerId};
use crate::net::history::History;
use crate::net::turn::{Order, Pawn, Stage, play};
use crate::net::wire::{self, Receipt};
use crate::net::{Extension, Tick};
use crate::{Controller, Motion, Result};

/// Orders that the server has not answered are kept for this many ticks.
const MOST_PENDING: usize = 200;

struct Guess<E: Extension> {
    order: Order<E::Command>,
    record: Vec<i64>,
    pawn: Pawn<E::State>,
    fighter: Fighter,
}

pub(in crate::net) struct Prediction<E: Extension> {
    pub id: FighterId,
    pub arena: Arena,
    pub drill: CachedIds,
    /// None until the server has said where it is.
    pub pawn: Option<Pawn<E::State>>,
    pub corrections: u64,
    controller: Controller,
    guesses: VecDeque<Guess<E>>,
    /// The last snapshot, and the last order in it, that have been checked.
    checked: [Tick; 2],
    /// The last snapshot whose fighter was not the predicted one.
    corrected_at: Tick,
}

/// The two sides' pictures of the world are rounded differently, so their steps differ a little.
fn agree<S: PartialEq>(guess: &Pawn<S>, truth: &Pawn<S>) -> bool {
    let (a, b) = (&guess.character, &truth.character);
    (a.base(), a.frame.side, a.motion, a.memory.is_rising) == (b.base(), b.frame.side, b.motion, b.memory.is_rising)
        && a.position_m.distance(b.position_m) < 1e-3
        && a.velocity_m_s.distance(b.velocity_m_s) < 0.02
        && crate::character::wrapped(a.facing_rad - b.facing_rad).abs() < 0.005
        && a.setting.distance(b.setting) < 1e-3
        && (guess.loading_s - truth.loading_s).abs() < 1e-3
        && guess.own == truth.own
}

impl<E: Extension> Prediction<E> {
    pub fn new(me: PlayerId, history: &History) -> Result<Self> {
        let mut arena = Arena::new(history.level.data.clone(), Machine::Client);
        (0..=me.0).try_for_each(|_| arena.add(None).map(drop))?;
        let (drill, controller) = (CachedIds::new(arena.data())?, E::controller(history.level.controller.clone()));
        Ok(Self {
            id: me.into(),
            arena,
            drill,
            pawn: None,
            corrections: 0,
            controller,
            guesses: VecDeque::new(),
            checked: [0; 2],
            corrected_at: 0,
        })
    }

    fn play(&mut self, order: &Order<E::Command>, replica: &Replica<E>) -> Result<Option<crate::combat::Ball>> {
        let (history, vessels) = (&replica.history, &replica.view.vessels[..]);
        let stations = |ship, index: u8| {
            Some(
                vessels
                    .iter()
                    .find(|it| it.id == ship)
                    .and_then(|it| it.posts.get(usize::from(index)))
                    .map(|it| it.setting)
                    .unwrap_or_default(),
            )
        };
        let (targets, trigger) = (&history.at(order.tick.saturating_sub(1)).targets[..], self.drill.cannon_buttons());
        let stage = Stage {
            history,
            controller: &self.controller,
            stations: &stations,
            vessels,
            targets,
            leeway_m: 0.0,
            trigger,
        };
        let ball =
            self.pawn.as_mut().map(|pawn| play::<E>(pawn, (&mut self.arena, self.id), order, &stage)).transpose()?;
        self.arena.forgive();
        Ok(ball.flatten())
    }

    fn remember(&mut self, order: Order<E::Command>, record: Vec<i64>) {
        let state = self.pawn.clone().zip(self.arena.fighter(self.id).cloned());
        self.guesses.extend(state.map(|(pawn, fighter)| Guess { order, record, pawn, fighter }));
        self.guesses.drain(..self.guesses.len().saturating_sub(MOST_PENDING));
    }

    /// Plays the tick that the view has just been moved to, and puts the player in the view.
    pub fn step(&mut self, input: Input, own: E::Command, replica: &mut Replica<E>) -> Result<()> {
        self.reconcile(replica)?;
        let given = Order { tick: replica.view.tick, input, own, corrected_at: self.corrected_at, saw_a_hit: false };
        let (order, _) = wire::rounded(&given);
        if let Some(ball) = self.play(&order, replica)?.map(|it| crate::combat::Ball { fired: order.tick, ..it }) {
            replica.view.events.push(GameEvent::Fired(ball));
            replica.view.balls.push(ball);
        }
        replica.view.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        let saw_a_hit = replica.view.events.iter().any(|event| matches!(event, GameEvent::Combat(Notice::Struck(_))));
        let (order, record) = wire::rounded(&Order { saw_a_hit, ..given });
        self.remember(order, record);
        let Some((pawn, fighter)) = self.pawn.as_ref().zip(self.arena.fighter(self.id)) else { return Ok(()) };
        let me = replica.view.player_mut(self.id.into());
        (me.character, me.seen, me.is_hidden) = (pawn.character, fighter.seen(self.arena.data()), false);
        if let Motion::Working(index) = pawn.character.motion {
            let vessel = replica.view.vessels.iter_mut().find(|it| Some(it.id) == pawn.character.base());
            vessel.into_iter().for_each(|it| it.set_predicted_station(index, pawn.character.setting, pawn.loading_s));
        }
        Ok(())
    }

    fn reconcile(&mut self, replica: &mut Replica<E>) -> Result<()> {
        let Some((snapshot, record)) = replica.own().filter(|it| it.0 > self.checked[0]) else { return Ok(()) };
        let Some((tick, pawn, mut fighter)) =
            wire::own(record, &replica.history.level).filter(|it| it.2.id() == self.id)
        else {
            return Ok(());
        };
        self.checked = [*snapshot, tick];
        while self.guesses.pop_front_if(|it| it.order.tick < tick).is_some() {}
        let guess = self.guesses.front().filter(|it| it.order.tick == tick);
        fighter.rejoin(guess.map(|it| &it.fighter), self.arena.data());
        if guess.is_none_or(|guess| guess.fighter != fighter) {
            self.corrected_at = *snapshot;
        } else if guess.is_some_and(|guess| agree(&guess.pawn, &pawn)) {
            return Ok(());
        }
        let (was, had) = (self.pawn.replace(pawn), self.arena.fighter(self.id).cloned());
        self.arena.restore(&fighter)?;
        for Guess { order, record, .. } in std::mem::take(&mut self.guesses) {
            if order.tick > tick {
                self.play(&order, replica)?;
            }
            self.remember(order, record);
        }
        // Of a replay's notices, only cues that have not been shown are news. A HUD hears of the net change.
        let cues = self.arena.take_notices().filter(|it| matches!(it, Notice::Cue { .. }));
        replica.view.events.extend(cues.map(GameEvent::Combat));
        for (had, has) in had.iter().zip(self.arena.fighter(self.id)) {
            let changes = self
                .arena
                .data()
                .all::<AttributeId>()
                .map(|it| (it, had.attribute(it), has.attribute(it)))
                .filter(|it| it.1 != it.2);
            replica.view.events.extend(changes.map(|(attribute, from, to)| {
                GameEvent::Combat(Notice::Changed { fighter: self.id, attribute, from, to })
            }));
        }
        let moment = replica.history.at(replica.view.tick.saturating_sub(1));
        let [was_m, is_m] = [&was, &self.pawn]
            .map(|it| it.as_ref().map(|it| moment.carry(&replica.history.level, it.character).world_position_m()));
        if let Some(back_m) = was_m.zip(is_m).map(|(was_m, is_m)| was_m - is_m) {
            self.corrections += u64::from(back_m.length() > 0.01);
            replica.view.smooth(self.id.into(), back_m);
        }
        Ok(())
    }

    /// The newest orders, as far back as they are unbroken and the server has not heard them.
    pub fn datagram(&self, receipt: Receipt, heard: Tick) -> Vec<u8> {
        let newest = self.guesses.back().map_or(0, |it| it.order.tick);
        // Packets may overtake each other, so some that it has heard past may still be missing.
        let wanted = (heard.saturating_sub(6).max(self.checked[1]) + 1..=newest).rev();
        wire::encode_orders(
            receipt,
            newest,
            self.guesses
                .iter()
                .rev()
                .zip(wanted)
                .take_while(|(it, tick)| it.order.tick == *tick)
                .map(|it| &it.0.record[..]),
        )
    }
}

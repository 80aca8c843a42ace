//! Client-side prediction and server reconciliation, for the client's own player.
//!
//! Each input is applied at once, and kept with the state that it gave. A snapshot later says what state the server got
//! from that same input. If the two differ, the client restores the server's state and replays its later inputs.

use std::collections::VecDeque;

use super::Replica;
use crate::character::wrapped;
use crate::combat::{Arena, AttributeId, Ball, Fighter, FighterId, Input, Machine, Notice};
use crate::game::{CachedIds, GameEvent, PlayerId};
use crate::net::player_step::{PlayerState, StepContext, step_player};
use crate::net::protocol::InputCommand;
use crate::net::protocol::character_record::{self, AuthoritativeState};
use crate::net::{Extension, Level, Tick};
use crate::netcode::replication::{SnapshotAck, encode_input_packet};
use crate::{Character, Controller, Motion, Result};

/// The client keeps at most this many inputs that the server has not answered.
const MAX_PENDING_FRAMES: usize = 200;
/// Packets may overtake each other, so inputs this far before the newest one that the server has are still repeated.
const REORDER_TICKS: Tick = 6;
/// A smaller correction than this is not counted in the link's report.
const COUNTED_CORRECTION_M: f64 = 0.01;

/// The two sides' pictures of the world are rounded differently, so their steps may differ by this much.
const POSITION_TOLERANCE_M: f64 = 1e-3;
const VELOCITY_TOLERANCE_M_S: f64 = 0.02;
const FACING_TOLERANCE_RAD: f64 = 0.005;
const SETTING_TOLERANCE: f64 = 1e-3;
const RELOAD_TOLERANCE_S: f64 = 1e-3;

/// One input, and the state that was predicted from it.
struct PredictedFrame<E: Extension> {
    input: InputCommand<E::Command>,
    /// The input as it is sent.
    record: Vec<i64>,
    state: PlayerState<E::State>,
    fighter: Fighter,
}

pub(in crate::net) struct Prediction<E: Extension> {
    pub player: FighterId,
    /// The latest predicted state. There is none until the server has said where the player is.
    pub state: Option<PlayerState<E::State>>,
    pub corrections: u64,
    pub ids: CachedIds,
    /// It holds the predicted fighter.
    arena: Arena,
    controller: Controller,
    /// Oldest first.
    frames: VecDeque<PredictedFrame<E>>,
    /// The last snapshot that was reconciled, and the last input that it answered.
    reconciled_snapshot_tick: Tick,
    answered_input_tick: Tick,
    /// The last snapshot whose fighter was not the predicted one.
    corrected_at: Tick,
}

impl<E: Extension> Prediction<E> {
    pub fn new(player: PlayerId, level: &Level) -> Result<Self> {
        // A fighter's id is its index, so the arena needs idle fighters in front of this one.
        let mut arena = Arena::new(level.data.clone(), Machine::Client);
        for _ in 0..=player.index() {
            arena.add(None)?;
        }
        Ok(Self {
            player: player.into(),
            state: None,
            corrections: 0,
            ids: CachedIds::new(arena.data())?,
            arena,
            controller: E::controller(level.controller.clone()),
            frames: VecDeque::new(),
            reconciled_snapshot_tick: 0,
            answered_input_tick: 0,
            corrected_at: 0,
        })
    }

    pub fn fighter(&self) -> Option<&Fighter> {
        self.arena.fighter(self.player)
    }

    /// Predicts the tick that the view has just been moved to, and puts the player into the view.
    pub fn step(&mut self, input: Input, custom: E::Command, replica: &mut Replica<E>) -> Result<()> {
        self.reconcile(replica)?;

        let tick = replica.view.tick;
        let mut command = InputCommand { tick, input, custom, corrected_at: self.corrected_at, saw_a_hit: false };
        if let Some(ball) = self.apply(&command.quantised(), replica)? {
            let ball = Ball { fired: tick, ..ball };
            replica.view.events.push(GameEvent::Fired(ball));
            replica.view.balls.push(ball);
        }
        replica.view.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        command.saw_a_hit =
            replica.view.events.iter().any(|event| matches!(event, GameEvent::Combat(Notice::Struck(_))));
        self.keep_frame(command.quantised(), command.to_record());
        self.show_in_view(replica);
        Ok(())
    }

    /// Applies an input in the world as this client drew it.
    fn apply(&mut self, input: &InputCommand<E::Command>, replica: &Replica<E>) -> Result<Option<Ball>> {
        let Some(state) = &mut self.state else { return Ok(None) };
        let vessels = &replica.view.vessels[..];
        let stations = |ship, station: u8| {
            let vessel = vessels.iter().find(|vessel| vessel.id == ship);
            let post = vessel.and_then(|vessel| vessel.posts.get(usize::from(station)));
            Some(post.map(|post| post.setting).unwrap_or_default())
        };
        let context = StepContext {
            player: self.player,
            history: &replica.history,
            controller: &self.controller,
            stations: &stations,
            vessels,
            targets: &replica.history.at(input.tick.saturating_sub(1)).targets,
            hit_tolerance_m: 0.0,
            cannon_buttons: self.ids.cannon_buttons(),
        };
        let ball = step_player::<E>(state, &mut self.arena, input, &context)?;
        // Only the server deals damage.
        self.arena.forgive();
        Ok(ball)
    }

    fn keep_frame(&mut self, input: InputCommand<E::Command>, record: Vec<i64>) {
        let (Some(state), Some(fighter)) = (self.state.clone(), self.fighter().cloned()) else { return };
        if self.frames.len() == MAX_PENDING_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(PredictedFrame { input, record, state, fighter });
    }

    fn show_in_view(&self, replica: &mut Replica<E>) {
        let (Some(state), Some(fighter)) = (&self.state, self.fighter()) else { return };
        let character = state.character;
        let player = replica.view.player_mut(self.player.into());
        player.character = character;
        player.seen = fighter.seen(self.arena.data());
        player.is_hidden = false;
        if let Motion::Working(station) = character.motion
            && let Some(vessel) = replica.view.vessels.iter_mut().find(|vessel| Some(vessel.id) == character.base())
        {
            vessel.set_predicted_station(station, character.setting, state.reload_s);
        }
    }

    /// Compares the newest snapshot with the prediction for the same input, and rolls back if they differ.
    fn reconcile(&mut self, replica: &mut Replica<E>) -> Result<()> {
        let Some(newest) = replica.own_record().filter(|newest| newest.tick > self.reconciled_snapshot_tick) else {
            return Ok(());
        };
        let server = character_record::read_own_player(&newest.record, &replica.history.level);
        let Some(mut server) = server.filter(|server| server.fighter.id() == self.player) else { return Ok(()) };
        self.reconciled_snapshot_tick = newest.tick;
        self.answered_input_tick = server.input_tick;

        while self.frames.pop_front_if(|frame| frame.input.tick < server.input_tick).is_some() {}
        let predicted = self.frames.front().filter(|frame| frame.input.tick == server.input_tick);
        server.fighter.restore_local_only_state(predicted.map(|frame| &frame.fighter), self.arena.data());
        match predicted {
            Some(frame) if frame.fighter == server.fighter && states_agree(&frame.state, &server.state) => {
                return Ok(());
            }
            Some(frame) if frame.fighter == server.fighter => {}
            _ => self.corrected_at = newest.tick,
        }

        let old_character = self.state.as_ref().map(|state| state.character);
        let old_fighter = self.fighter().cloned();
        self.roll_back_and_replay(server, replica)?;
        self.report_replay(old_fighter.as_ref(), &mut replica.view.events);
        if let Some(old_character) = old_character {
            self.smooth_correction(old_character, replica);
        }
        Ok(())
    }

    fn roll_back_and_replay(&mut self, server: AuthoritativeState<E::State>, replica: &Replica<E>) -> Result<()> {
        self.state = Some(server.state);
        self.arena.restore(&server.fighter)?;
        for PredictedFrame { input, record, .. } in std::mem::take(&mut self.frames) {
            if input.tick > server.input_tick {
                self.apply(&input, replica)?;
            }
            self.keep_frame(input, record);
        }
        Ok(())
    }

    /// A replay's events have mostly been shown already. What is news is any cue that has not, and the net change in
    /// each attribute.
    fn report_replay(&mut self, old_fighter: Option<&Fighter>, events: &mut Vec<GameEvent>) {
        let cues = self.arena.take_notices().filter(|notice| matches!(notice, Notice::Cue { .. }));
        events.extend(cues.map(GameEvent::Combat));
        let (Some(old_fighter), Some(new_fighter)) = (old_fighter, self.fighter()) else { return };
        for attribute in self.arena.data().all::<AttributeId>() {
            let (from, to) = (old_fighter.attribute(attribute), new_fighter.attribute(attribute));
            if from != to {
                events.push(GameEvent::Combat(Notice::Changed { fighter: self.player, attribute, from, to }));
            }
        }
    }

    /// Hides a correction by drawing the player where they were, and then easing them to where they are.
    fn smooth_correction(&mut self, old_character: Character, replica: &mut Replica<E>) {
        let Some(state) = &self.state else { return };
        let frame = replica.history.at(replica.view.tick.saturating_sub(1));
        let position_m = |character| frame.rebase(&replica.history.level, character).world_position_m();
        let error_m = position_m(old_character) - position_m(state.character);
        if error_m.length() > COUNTED_CORRECTION_M {
            self.corrections += 1;
        }
        replica.view.add_smoothing_offset(self.player.into(), error_m);
    }

    /// A datagram of the newest inputs, as far back as their ticks are consecutive and the server may lack them.
    pub fn input_packet(&self, ack: SnapshotAck, acknowledged_input_tick: Tick) -> Vec<u8> {
        let newest_tick = self.frames.back().map_or(0, |frame| frame.input.tick);
        let oldest_tick = acknowledged_input_tick.saturating_sub(REORDER_TICKS).max(self.answered_input_tick) + 1;
        let frames = self.frames.iter().rev().zip((oldest_tick..=newest_tick).rev());
        let records = frames.map_while(|(frame, tick)| (frame.input.tick == tick).then_some(&frame.record[..]));
        encode_input_packet(ack, newest_tick, records)
    }
}

fn states_agree<S: PartialEq>(predicted: &PlayerState<S>, server: &PlayerState<S>) -> bool {
    let (ours, theirs) = (&predicted.character, &server.character);
    ours.base() == theirs.base()
        && ours.frame.side == theirs.frame.side
        && ours.motion == theirs.motion
        && ours.memory.is_rising == theirs.memory.is_rising
        && ours.position_m.distance(theirs.position_m) < POSITION_TOLERANCE_M
        && ours.velocity_m_s.distance(theirs.velocity_m_s) < VELOCITY_TOLERANCE_M_S
        && wrapped(ours.facing_rad - theirs.facing_rad).abs() < FACING_TOLERANCE_RAD
        && ours.setting.distance(theirs.setting) < SETTING_TOLERANCE
        && (predicted.reload_s - server.reload_s).abs() < RELOAD_TOLERANCE_S
        && predicted.custom == server.custom
}

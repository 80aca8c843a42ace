//! Client-side prediction and server reconciliation of a whole world.
//!
//! The client keeps a checkpoint at each tick that the server takes a snapshot of. To reconcile, it returns to the
//! checkpoint of the newest snapshot, replaces what the server has sent, and steps up to the present again.
//!
//! A replay is as long as the round trip, so replaying for every snapshot would cost more on a worse link. Instead each
//! tick earns a fixed allowance, and the client replays from the newest snapshot whenever it can afford to.

use std::collections::BTreeMap;

use super::inputs::InputHistory;
use super::smoothing::Smoothing;
use super::waters::RecentWaters;
use crate::error::{check, require};
use crate::netcode::records::{RecordKey, read_motion, read_numbers, write_numbers};
use crate::netcode::replication::{SnapshotAck, SnapshotBuffer, TICK_LIMIT, unpack};
use crate::netcode::server::RATES_HZ;
use crate::netcode::{GameState, Pawn, PlayerInput, Tick};
use crate::world::{Checkpoint, LoadedAssets, WorldChanges};
use crate::{BodyId, BodyState, Result, World};

/// The ticks of replay that each tick pays for.
const REPLAY_TICKS_PER_TICK: f64 = 2.5;
/// Checkpoints are kept for this long before the newest snapshot, for the records that come less often.
const HISTORY_S: f64 = 1.0;
/// After a longer stall than this, the client skips to the present instead of asking for every input that it missed.
const MAX_MISSED_S: f64 = 0.4;
/// A server that sends records of more things than this is not believed.
const MAX_RECORDS: usize = 200_000;

pub(in crate::netcode) struct Prediction {
    pub world: World,
    pub pawn: Pawn,
    pub inputs: InputHistory,
    pub smoothing: Smoothing,

    snapshot_interval: Tick,
    snapshots: SnapshotBuffer<RecordKey>,
    ack: SnapshotAck,
    assets: LoadedAssets,
    waiting_changes: Vec<WorldChanges>,
    /// The newest tick that the server has said anything of, and that which the last replay started from.
    confirmed_tick: Tick,
    replayed_from_tick: Tick,
    /// The tick of the last record of each body's motion that has been used.
    corrected_ticks: BTreeMap<BodyId, Tick>,

    checkpoints: BTreeMap<Tick, Checkpoint>,
    waters: RecentWaters,
    allowance_ticks: f64,
}

/// What a snapshot says of the clocks.
pub(in crate::netcode) struct SnapshotReport {
    pub tick: Tick,
    pub newest_input_tick: Tick,
}

impl Prediction {
    pub fn new(whole: WorldChanges, snapshot_interval: Tick) -> Result<Self> {
        let mut assets = LoadedAssets::default();
        let mut world = World::from_changes(whole, &mut assets)?;
        check("the server's tick rate (Hz)", world.tick_s().recip(), RATES_HZ)?;
        require(world.ticks() < TICK_LIMIT.into(), "the server's clock is out of range")?;
        world.leave_decisions_to_server()?;
        let tick = world.ticks() as Tick;
        Ok(Self {
            pawn: Pawn::Nothing,
            inputs: InputHistory::default(),
            smoothing: Smoothing::default(),
            snapshot_interval,
            snapshots: SnapshotBuffer::default(),
            ack: SnapshotAck::default(),
            assets,
            waiting_changes: Vec::new(),
            confirmed_tick: tick,
            replayed_from_tick: tick,
            corrected_ticks: BTreeMap::new(),
            checkpoints: BTreeMap::new(),
            waters: RecentWaters::default(),
            allowance_ticks: 0.0,
            world,
        })
    }

    pub fn tick(&self) -> Tick {
        self.world.ticks() as Tick
    }

    pub fn queue_changes(&mut self, tick: Tick, changes: WorldChanges) {
        self.confirmed_tick = self.confirmed_tick.max(tick.min(TICK_LIMIT));
        self.waiting_changes.push(changes);
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Option<SnapshotReport> {
        let snapshot = self.snapshots.decode(bytes, |number| Some(RecordKey::from_wire(number)))?;
        let tick = snapshot.header.tick;
        let input_lead_ticks: i64 = unpack(snapshot.events)?;
        let newest_input_tick = i64::from(tick).checked_add(input_lead_ticks)?.try_into().ok()?;
        self.snapshots.insert(snapshot);
        self.ack.insert(tick, self.snapshot_interval);
        self.confirmed_tick = self.confirmed_tick.max(tick);
        Some(SnapshotReport { tick, newest_input_tick })
    }

    pub fn input_packet(&self) -> Vec<u8> {
        self.inputs.packet(self.ack, self.world.tick_s())
    }

    /// Predicts one more tick. `local_ticks` is the client's own time.
    pub fn step(&mut self, game: &impl GameState, input: PlayerInput, local_ticks: f64) -> Result<()> {
        self.inputs.push(self.tick() + 1, input, local_ticks);
        self.allowance_ticks += REPLAY_TICKS_PER_TICK;
        self.simulate_tick(game)
    }

    fn simulate_tick(&mut self, game: &impl GameState) -> Result<()> {
        let tick = self.tick() + 1;
        self.pawn.apply(self.inputs.at(tick), &mut self.world)?;
        game.before_tick(&mut self.world)?;
        self.waters.step(&mut self.world)?;
        if tick.is_multiple_of(self.snapshot_interval) {
            self.checkpoints.insert(tick, self.world.checkpoint());
        }
        Ok(())
    }

    /// Takes in what the server has sent, if a replay is needed or can be afforded. `present_tick` is the clock's.
    pub fn reconcile(&mut self, game: &impl GameState, present_tick: Tick) -> Result<()> {
        let (from_tick, tick_s) = (self.confirmed_tick, self.world.tick_s());
        let has_stalled = f64::from(present_tick.saturating_sub(self.tick())) * tick_s > MAX_MISSED_S;
        let to_tick = if has_stalled { present_tick } else { self.tick() }.max(from_tick);
        let cost_ticks = f64::from(to_tick - from_tick);
        let is_needed = to_tick != self.tick() || !self.waiting_changes.is_empty();
        let is_affordable = from_tick > self.replayed_from_tick && self.allowance_ticks >= cost_ticks;
        if !is_needed && !is_affordable {
            return Ok(());
        }
        self.allowance_ticks = (self.allowance_ticks - cost_ticks).clamp(0.0, cost_ticks);

        let drawn = (to_tick == self.tick()).then(|| self.smoothing.before_replay(&self.world));
        self.return_to(from_tick)?;
        self.correct_motion(from_tick);
        self.correct_numbers();
        self.checkpoints.insert(from_tick, self.world.checkpoint());
        self.forget_before(from_tick)?;
        while self.tick() < to_tick {
            self.simulate_tick(game)?;
        }
        match drawn {
            Some(drawn) => self.smoothing.after_replay(&self.world, drawn),
            None => self.smoothing = Smoothing::default(),
        }
        Ok(())
    }

    /// Puts the world back to a tick, with whatever has been added or removed by then.
    fn return_to(&mut self, tick: Tick) -> Result<()> {
        self.waters.go_to(&mut self.world, tick)?;
        match self.checkpoints.get(&tick) {
            Some(checkpoint) => self.world.return_to(checkpoint),
            // The client never simulated that tick, so it has only the server's word to go on.
            None => self.checkpoints.clear(),
        }
        for changes in std::mem::take(&mut self.waiting_changes) {
            if changes.has_new_sea() {
                self.waters.clear();
            }
            self.world.apply_changes(changes, &mut self.assets)?;
            self.world.leave_decisions_to_server()?;
        }
        Ok(())
    }

    /// A record from before this tick says how far out the prediction was then, and is taken to be as far out now.
    fn correct_motion(&mut self, tick: Tick) {
        for id in self.world.bodies().collect::<Vec<_>>() {
            let Some(newest) = self.snapshots.newest(RecordKey::Motion(id.0)) else { continue };
            if self.corrected_ticks.insert(id, newest.tick) == Some(newest.tick) {
                continue;
            }
            let server_then = read_motion(&newest.record);
            let predicted_at = |tick| self.checkpoints.get(&tick)?.state(id);
            let corrected = match predicted_at(newest.tick).zip(predicted_at(tick)) {
                Some((predicted_then, predicted_now)) if newest.tick < tick => {
                    shifted(predicted_now, predicted_then, server_then)
                }
                _ => server_then,
            };
            self.world.correct_motion(id, corrected);
        }
    }

    /// Numbers are sent only when they change, so a ship's or a line's newest record holds until the next.
    fn correct_numbers(&mut self) {
        for (id, _) in self.world.things_with_numbers().collect::<Vec<_>>() {
            let Some(newest) = self.snapshots.newest(RecordKey::Numbers(id)) else { continue };
            // A record may have overtaken the message that gives a ship another hole, and so more numbers.
            if newest.record.len() == write_numbers(|visit| self.world.visit_numbers(id, visit)).len() {
                read_numbers(&newest.record, |visit| self.world.visit_numbers(id, visit));
            }
        }
        self.world.carry_characters();
    }

    fn forget_before(&mut self, tick: Tick) -> Result<()> {
        let oldest_tick = tick.saturating_sub((HISTORY_S / self.world.tick_s()) as Tick);
        self.replayed_from_tick = tick;
        self.waters.oldest_needed_tick = tick;
        self.checkpoints.retain(|&kept_tick, _| kept_tick >= oldest_tick);
        self.corrected_ticks.retain(|id, _| !self.world.has_removed(id.0));
        let records =
            self.snapshots.retain(|key, newest_tick| newest_tick >= oldest_tick || !self.world.has_removed(key.id()));
        require(records <= MAX_RECORDS, "the server's world has too many things in it")
    }
}

/// Returns a state with the difference between two others added to it.
fn shifted(state: BodyState, from: BodyState, to: BodyState) -> BodyState {
    BodyState::at(state.position_m + to.position_m - from.position_m)
        .with_rotation(to.world_from_body * from.world_from_body.inverse() * state.world_from_body)
        .with_velocities(
            state.velocity_m_s + to.velocity_m_s - from.velocity_m_s,
            state.angular_velocity_rad_s + to.angular_velocity_rad_s - from.angular_velocity_rad_s,
        )
}

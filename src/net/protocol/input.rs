//! One tick of a player's input, and its record. The record is quantised, so it cannot hold a NaN.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Command;
use crate::character::{level, wrapped};
use crate::combat::Input;
use crate::net::{Tick, Wire};
use crate::netcode::replication::{FixedPoint, RecordReader, RecordWriter, TickInput, pack};

/// The limit on an [extension's command](crate::net::Extension::Command), once it is serialised.
pub(crate) const MAX_CUSTOM_COMMAND_BYTES: usize = 64;

const STICK: FixedPoint = FixedPoint { steps_per_unit: 127.0, limit: 1.0 };
const ANGLE_RAD: FixedPoint = FixedPoint { steps_per_unit: 4096.0, limit: 4.0 };

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct InputCommand<C> {
    /// The tick that the client was drawing.
    pub tick: Tick,
    pub input: Input,
    pub custom: C,
    /// The newest snapshot that corrected the client's predicted fighter, as a wound does. It tells the server whether
    /// the player knew of a wound when they gave this input.
    pub corrected_at: Tick,
    /// Whether the client predicted that a blade or a shot hit someone on this tick.
    pub saw_a_hit: bool,
}

impl<C: Wire + Default> InputCommand<C> {
    pub fn to_record(&self) -> Vec<i64> {
        let command = self.input.command.clamped();
        let aim = self.input.aim.normalize_or_zero();
        let has_facing = command.facing_rad.is_some();
        let has_aim = aim != DVec3::ZERO;
        let flags = [command.run, command.jump, command.interact, has_facing, has_aim, self.saw_a_hit];

        let mut writer = RecordWriter::default();
        writer.integer((0..).zip(flags).map(|(bit, is_set)| i64::from(is_set) << bit).sum::<i64>());
        writer.integer(command.buttons);
        writer.integer(self.input.buttons);
        writer.vec2(command.work, STICK);
        writer.vec2(command.movement, STICK);
        writer.real(wrapped(command.facing_rad.unwrap_or(0.0)), ANGLE_RAD);
        writer.real(aim.xz().to_angle(), ANGLE_RAD);
        writer.real(aim.y.clamp(-1.0, 1.0).asin(), ANGLE_RAD);
        writer.integer(self.corrected_at);
        for byte in pack(&self.custom) {
            writer.integer(byte);
        }
        writer.words
    }

    /// The input as the server will read it. A client predicts with this, so that both sides compute the same step.
    pub fn quantised(&self) -> Self {
        Self::from_record(self.tick, &self.to_record())
    }
}

impl<C: Wire + Default> TickInput for InputCommand<C> {
    fn from_record(tick: Tick, record: &[i64]) -> Self {
        let mut reader = RecordReader::new(record);
        let flags = reader.integer();
        let [run, jump, interact, has_facing, has_aim, saw_a_hit] = std::array::from_fn(|bit| (flags >> bit) & 1 == 1);
        let movement_buttons = reader.integer() as u32;
        let combat_buttons = reader.integer() as u32;
        let work = reader.vec2(STICK);
        let movement = reader.vec2(STICK);
        let facing_rad = has_facing.then_some(reader.real(ANGLE_RAD));
        let command = Command { movement, facing_rad, run, jump, interact, work, buttons: movement_buttons };

        let bearing_rad = reader.real(ANGLE_RAD);
        let pitch_rad = reader.real(ANGLE_RAD);
        let aim = level(DVec2::from_angle(bearing_rad)) * pitch_rad.cos() + DVec3::Y * pitch_rad.sin();
        let input = Input { command, buttons: combat_buttons, aim: if has_aim { aim } else { DVec3::ZERO } };

        let corrected_at = reader.integer() as Tick;
        let custom = if reader.remaining().len() <= MAX_CUSTOM_COMMAND_BYTES { reader.blob() } else { None };
        Self { tick, input, custom: custom.unwrap_or_default(), corrected_at, saw_a_hit }
    }

    fn tick(&self) -> Tick {
        self.tick
    }

    fn set_tick(&mut self, tick: Tick) {
        self.tick = tick;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::netcode::replication::{InputPacket, SnapshotAck, encode_input_packet};

    /// A third of its numbers are NaN, infinite, huge or zero.
    fn wild_input(tick: Tick, random: &mut fastrand::Rng) -> InputCommand<u8> {
        let mut number = || [f64::NAN, f64::INFINITY, 1e300, 0.0, random.f64() - 0.5][random.usize(..12).min(4)];
        let command = Command::walk(DVec2::new(number(), number())).facing(number()).with_work(DVec2::X * number());
        let input = Input::from(command).aiming(DVec3::new(number(), number(), 0.3));
        InputCommand { tick, input, custom: tick as u8, corrected_at: tick / 2, saw_a_hit: tick == 899 }
    }

    #[test]
    fn inputs_arrive_as_they_were_predicted_and_garbage_gives_only_valid_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let ack = SnapshotAck { newest_tick: 7, earlier_bits: 5 };
        for _ in 0..3000 {
            let sent = [900, 899, 898].map(|tick| wild_input(tick, &mut random));
            let records = sent.each_ref().map(InputCommand::to_record);
            let mut bytes = encode_input_packet(ack, 900, records.iter().map(Vec::as_slice));
            let predicted = sent.iter().map(InputCommand::quantised).collect();
            assert_eq!(InputPacket::decode(&bytes, 0), Some(InputPacket { ack, newest_tick: 900, inputs: predicted }));

            let first_damaged = random.usize(..bytes.len());
            random.fill(&mut bytes[first_damaged..]);
            let Some(packet) = InputPacket::<InputCommand<u8>>::decode(&bytes, 0) else { continue };
            for InputCommand { input, .. } in packet.inputs {
                assert!(input.aim.is_finite() && input.command.movement.abs().max_element() <= 1.0);
            }
        }
    }
}

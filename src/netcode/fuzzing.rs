//! Entry points to the private decoders of a shared world, for `scripts/fuzz`. Each panics if what it accepts is not valid.
//!
//! This module is compiled only for tests and for the fuzzer.

use glam::{DVec2, DVec3};

use super::client::Prediction;
use super::input::NumberedInput;
use super::replication::{ByteReader, InputPacket};
use super::{Pawn, PlayerInput};
use crate::world::{ChangeTracker, LoadedAssets, WorldChanges};
use crate::{
    Berth, BodyId, BodySettings, BodyState, Cleat, Controller, Fender, Hull, Joint, Propeller, Result, Rope, Sea,
    SeaSettings, ShipSettings, Solid, World,
};

const SNAPSHOT_INTERVAL: u32 = 4;
const SHIP: BodyId = BodyId(1);

/// A small world with one of everything.
fn world() -> Result<World> {
    let mut world = World::new(&Sea::new(&SeaSettings::calm())?);
    let mut settings = ShipSettings::new(Hull::from_bytes(include_bytes!("../../assets/ships/barge.hull"))?);
    settings.propellers.push(Propeller::new(DVec3::NEG_Y, 0.5, 1e4));
    let ship = world.add_ship(&settings, Berth::default())?;
    let buoy = world
        .add(&BodySettings::of_solid(&Solid::cuboid(DVec3::ONE)?, 100.0).with_berth(Berth::at(DVec2::Y * 20.0)))?;
    world.add_kinematic(&Solid::cuboid(DVec3::ONE)?, BodyState::at(DVec3::X * 40.0))?;
    world.tie([Cleat::Aboard(buoy, DVec3::ZERO), Cleat::Aboard(ship, DVec3::ZERO)], Rope::new(30.0, 1e3))?;
    world.join(buoy, None, DVec3::Z * 21.0, Joint::Ball)?;
    world.add_fender(Fender::new(ship, DVec3::Z, 0.5, 1e3))?;
    world.add_character(&Controller::default(), Some(ship), DVec3::Y * 3.0)?;
    world.step()?;
    Ok(world)
}

/// Returns that world as the portable part of a snapshot, before it is compressed.
fn world_description() -> Vec<u8> {
    let whole = world().ok().and_then(|world| ChangeTracker::default().changes(&world));
    whole.expect("the world is valid").to_message_pack()
}

thread_local!(static DESCRIPTION: Vec<u8> = world_description());

/// Returns that description with some edits. Each is a place counted back from the end, in two bytes, and a new byte.
/// The bodies are at the end, after the hull's and the deck's many numbers.
pub fn damaged_description(edits: &[u8]) -> Vec<u8> {
    let mut description = DESCRIPTION.with(Clone::clone);
    for &[low, high, byte] in edits.as_chunks().0 {
        let from_end = usize::from(u16::from_le_bytes([low, high])) % description.len();
        *description.iter_mut().nth_back(from_end).expect("the place is within it") = byte;
    }
    description
}

/// Builds a world from a description, as a client or a reader of snapshots does, and steps it. It returns whether it could.
pub fn worlds(description: &[u8]) -> bool {
    let world = WorldChanges::from_message_pack(description)
        .and_then(|whole| World::from_changes(whole, &mut LoadedAssets::default()));
    world.is_ok_and(|mut world| (0..3).all(|_| world.step().is_ok()))
}

/// Gives a client these snapshots: each with its length in front, and without its header. It returns how many were understood.
pub fn snapshots(bytes: &[u8]) -> Result<usize> {
    const INPUT_LEAD: [u8; 2] = [1, 0];
    let whole = DESCRIPTION.with(|description| WorldChanges::from_message_pack(description))?;
    let mut prediction = Prediction::new(whole, SNAPSHOT_INTERVAL)?;
    prediction.pawn = Pawn::Boat(SHIP);
    let (mut reader, mut understood) = (ByteReader::new(bytes), 0);
    for tick in (1..8).map(|number| number * SNAPSHOT_INTERVAL) {
        let Some(records) = reader.length_prefixed() else { break };
        understood += usize::from(prediction.receive(&[&[tick as u8, 0], &INPUT_LEAD, records].concat()).is_some());
        prediction.reconcile(&(), tick)?;
        prediction.step(&(), PlayerInput::default(), tick.into())?;
        assert!(prediction.world.characters().all(|(_, character)| character.world_position_m().is_finite()));
    }
    Ok(understood)
}

/// Decodes a client's datagram, as a server does.
pub fn inputs(bytes: &[u8]) {
    for NumberedInput { input, .. } in InputPacket::decode(bytes, 0).into_iter().flat_map(|packet| packet.inputs) {
        assert!(input.controls.check().is_ok() && input.command.movement.abs().max_element() <= 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::netcode::replication::{write_delta, write_varint};

    #[test]
    fn no_damage_to_a_world_s_description_panics() {
        assert!(worlds(&damaged_description(&[])));
        let mut random = fastrand::Rng::with_seed(1);
        let damaged = (0..300).map(|_| damaged_description(&[random.u8(..), random.u8(..32), random.u8(..)]));
        assert!((10..290).contains(&damaged.filter(|bytes| worlds(bytes)).count()));
    }

    #[test]
    fn no_record_and_no_input_panics() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut understood = 0;
        for _ in 0..400 {
            let length = random.choice([2, 10, 13, 26, 31]).unwrap() + random.usize(..2);
            let record: Vec<i64> = (0..length).map(|_| random.i64(..) >> random.u8(..64)).collect();
            let (mut snapshot, mut packet) = (vec![random.u8(..18), 0], vec![0, 0, 9]);
            write_delta(&mut snapshot, &[], &record);
            write_delta(&mut packet, &[], &record);
            inputs(&packet);
            let mut bytes = Vec::new();
            write_varint(&mut bytes, snapshot.len() as u64);
            understood += snapshots(&[bytes, snapshot].concat()).unwrap_or(0);
        }
        assert!(understood > 300);
    }
}

//! The record of one of a game's own [things](Thing): its owner, its carrier, its pose in that frame, and its value.

use crate::game::PlayerId;
use crate::net::{Carrier, Level, Thing, Wire};
use crate::netcode::replication::{POSITION_M, RecordReader, RecordWriter};

pub(crate) fn write<T: Wire>(writer: &mut RecordWriter, thing: &Thing<T>, level: &Level) {
    let (body_index, bearer_index) = match thing.carrier {
        Carrier::World => (None, None),
        Carrier::Body(id) => (level.index_of(id), None),
        Carrier::Player(id) => (None, Some(id.index())),
    };
    writer.index(thing.owner.map(PlayerId::index));
    writer.index(body_index);
    writer.index(bearer_index);
    writer.vec3(thing.position_m, POSITION_M);
    writer.rotation(thing.rotation);
    writer.blob(&thing.value);
}

/// Gives `None` for a thing that is hidden or gone, or whose value cannot be read.
pub(crate) fn read<T: Wire>(record: &[i64], level: &Level) -> Option<Thing<T>> {
    if record.is_empty() {
        return None;
    }
    let mut reader = RecordReader::new(record);
    let player_id = |index: usize| PlayerId(index as u16);
    let owner = reader.index().map(player_id);
    let body = reader.index().and_then(|index| level.bases.get(index));
    let bearer = reader.index().map(player_id);
    let carrier = match (body, bearer) {
        (Some(body), _) => Carrier::Body(body.id),
        (None, Some(player)) => Carrier::Player(player),
        (None, None) => Carrier::World,
    };
    let position_m = reader.vec3(POSITION_M);
    let rotation = reader.rotation();
    Some(Thing { value: reader.blob()?, owner, carrier, position_m, rotation })
}

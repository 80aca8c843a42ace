//! What a world's snapshots hold. A body has a record of its motion, and a ship, a kinematic body, a character or a line
//! has a record of its other numbers.

use glam::DVec3;

use super::replication::{FixedPoint, POSITION_M, Record, RecordReader, RecordWriter, Replicated};
use crate::hull::numbers::NumberVisitor;
use crate::{BodyState, World};

/// A client starts its prediction from these, so they are finer than a picture would need.
const VELOCITY_M_S: FixedPoint = FixedPoint { steps_per_unit: 256.0, limit: World::MAX_SPEED_M_S };
const ANGULAR_VELOCITY_RAD_S: FixedPoint = FixedPoint { steps_per_unit: 1024.0, limit: 1e3 };
/// A whole number of these steps makes a tick at each of the usual rates.
const NUMBER: FixedPoint = FixedPoint { steps_per_unit: 3840.0, limit: 1e15 };

/// Names one record of one thing, by that thing's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecordKey {
    Motion(u64),
    Numbers(u64),
}

impl RecordKey {
    pub fn from_wire(number: u64) -> Self {
        if number.is_multiple_of(2) { Self::Motion(number / 2) } else { Self::Numbers(number / 2) }
    }

    pub fn id(self) -> u64 {
        let (Self::Motion(id) | Self::Numbers(id)) = self;
        id
    }
}

/// One record of the server's world, which all its clients' snapshots share.
pub(super) struct Entity {
    pub key: RecordKey,
    record: Record,
    pub position_m: Option<DVec3>,
    pub speed_m_s: f64,
}

impl Replicated for Entity {
    fn id(&self) -> usize {
        2 * self.key.id() as usize + usize::from(matches!(self.key, RecordKey::Numbers(_)))
    }

    fn record(&self) -> &Record {
        &self.record
    }

    /// A client's copy of a body at rest could still be knocked out of place, so motion is always sent.
    fn is_interpolated(&self) -> bool {
        matches!(self.key, RecordKey::Motion(_))
    }
}

pub(super) fn capture(world: &mut World) -> Vec<Entity> {
    let motion = |id| {
        let state = world.state(id)?;
        let (position_m, speed_m_s) = (Some(state.position_m), state.velocity_m_s.length());
        Some(Entity { key: RecordKey::Motion(id.0), record: write_motion(&state).into(), position_m, speed_m_s })
    };
    let mut entities: Vec<Entity> = world.bodies().filter_map(motion).collect();
    for (id, position_m) in world.things_with_numbers().collect::<Vec<_>>() {
        let speed_m_s = world.state(crate::BodyId(id)).map_or(0.0, |state| state.velocity_m_s.length());
        let record = write_numbers(|visit| world.visit_numbers(id, visit)).into();
        entities.push(Entity { key: RecordKey::Numbers(id), record, position_m, speed_m_s });
    }
    entities
}

fn write_motion(state: &BodyState) -> Vec<i64> {
    let mut writer = RecordWriter::default();
    writer.vec3(state.position_m, POSITION_M);
    writer.rotation(state.world_from_body);
    writer.vec3(state.velocity_m_s, VELOCITY_M_S);
    writer.vec3(state.angular_velocity_rad_s, ANGULAR_VELOCITY_RAD_S);
    writer.words
}

pub(super) fn read_motion(record: &[i64]) -> BodyState {
    let mut reader = RecordReader::new(record);
    let pose = BodyState::at(reader.vec3(POSITION_M)).with_rotation(reader.rotation());
    pose.with_velocities(reader.vec3(VELOCITY_M_S), reader.vec3(ANGULAR_VELOCITY_RAD_S))
}

pub(super) fn write_numbers(visit_all: impl FnOnce(NumberVisitor)) -> Vec<i64> {
    let mut writer = RecordWriter::default();
    visit_all(&mut |number, _| writer.real(*number, NUMBER));
    writer.words
}

pub(super) fn read_numbers(record: &[i64], visit_all: impl FnOnce(NumberVisitor)) {
    let mut reader = RecordReader::new(record);
    visit_all(&mut |number, range| *number = reader.real(NUMBER).clamp(*range.start(), *range.end()));
}

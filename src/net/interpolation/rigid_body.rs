//! A rigid body's record, and entity interpolation between two such records.
//!
//! A distant ship is sent only a few times a second. A straight line between its records would cut the corners of its
//! heave and roll, so the velocities at both ends are used to bend the line.

use glam::DQuat;

use crate::BodyState;
use crate::netcode::replication::{FixedPoint, NextRecord, POSITION_M, RecordReader, RecordWriter, Sample};

const VELOCITY_M_S: FixedPoint = FixedPoint { steps_per_unit: 64.0, limit: 300.0 };
const ANGULAR_VELOCITY_RAD_S: FixedPoint = FixedPoint { steps_per_unit: 512.0, limit: 100.0 };

/// With no newer record, a body keeps its velocities for this long and then stops. The value is tuned.
const MAX_EXTRAPOLATION_S: f64 = 0.3;
/// Between records that are farther apart than this, the velocities bend the path no more than they do at this gap.
const MAX_CURVED_INTERVAL_S: f64 = 1.0;
/// A body has teleported if it moves this much farther than twice what its speed accounts for.
const TELEPORT_MARGIN_M: f64 = 2.0;

pub(crate) fn write_body(writer: &mut RecordWriter, state: &BodyState) {
    writer.vec3(state.position_m, POSITION_M);
    writer.rotation(state.world_from_body);
    writer.vec3(state.velocity_m_s, VELOCITY_M_S);
    writer.vec3(state.angular_velocity_rad_s, ANGULAR_VELOCITY_RAD_S);
}

fn read_body(record: &[i64]) -> BodyState {
    let mut reader = RecordReader::new(record);
    let position_m = reader.vec3(POSITION_M);
    let world_from_body = reader.rotation();
    let velocity_m_s = reader.vec3(VELOCITY_M_S);
    let angular_velocity_rad_s = reader.vec3(ANGULAR_VELOCITY_RAD_S);
    BodyState::at(position_m).with_rotation(world_from_body).with_velocities(velocity_m_s, angular_velocity_rad_s)
}

/// A body's state at a sample's tick: interpolated if a later record has arrived, and extrapolated if not.
pub(crate) fn interpolate_body(sample: &Sample) -> BodyState {
    let from = read_body(sample.record);
    let Some(next) = &sample.next else {
        return extrapolate(&from, sample.age_s.min(MAX_EXTRAPOLATION_S));
    };
    let to = read_body(next.record);
    let max_distance_m = TELEPORT_MARGIN_M + 2.0 * from.velocity_m_s.length() * next.interval_s;
    let has_teleported = to.position_m.distance(from.position_m) > max_distance_m;
    if has_teleported { from } else { blend_along_curve(&from, &to, next) }
}

/// The path through both ends at the constant acceleration (v₁ − v₀)/T, at the fraction s of the interval T:
///
/// p(s) = lerp(p₀, p₁, s) + ½ s (1 − s) T (v₀ − v₁)
///
/// The rotation gets the same correction from the angular velocities.
fn blend_along_curve(from: &BodyState, to: &BodyState, next: &NextRecord) -> BodyState {
    let straight = from.blend(to, next.fraction);
    let weight_s = 0.5 * next.fraction * (1.0 - next.fraction) * next.interval_s.min(MAX_CURVED_INTERVAL_S);
    let offset_m = (from.velocity_m_s - to.velocity_m_s) * weight_s;
    let turn = DQuat::from_scaled_axis((from.angular_velocity_rad_s - to.angular_velocity_rad_s) * weight_s);
    BodyState {
        position_m: straight.position_m + offset_m,
        world_from_body: (turn * straight.world_from_body).normalize(),
        ..straight
    }
}

/// Dead reckoning: the body carries on at its last known velocities.
fn extrapolate(from: &BodyState, seconds: f64) -> BodyState {
    let turn = DQuat::from_scaled_axis(from.angular_velocity_rad_s * seconds);
    BodyState {
        position_m: from.position_m + from.velocity_m_s * seconds,
        world_from_body: (turn * from.world_from_body).normalize(),
        ..*from
    }
}

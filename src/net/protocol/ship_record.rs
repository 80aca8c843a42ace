//! The record of a ship's controls, stations and damage. Its pose is a rigid body's record of its own.

use crate::game::{Post, Vessel};
use crate::netcode::replication::{FixedPoint, RecordReader, RecordWriter};
use crate::{Controls, Hole};

/// These two keep a ship's record within one packet.
const MAX_STATIONS: usize = 64;
pub(crate) const MAX_HOLES: usize = 48;
const WORDS_PER_HOLE: usize = 4;

/// A control, a station's setting, or the flooded fraction.
pub(crate) const SETTING: FixedPoint = FixedPoint { steps_per_unit: 500.0, limit: 1.0 };
const RELOAD_S: FixedPoint = FixedPoint { steps_per_unit: 4.0, limit: 600.0 };
const HOLE_POSITION_M: FixedPoint = FixedPoint { steps_per_unit: 50.0, limit: 1e3 };
const HOLE_AREA_M2: FixedPoint = FixedPoint { steps_per_unit: 100.0, limit: 100.0 };

pub(crate) fn write(writer: &mut RecordWriter, vessel: &Vessel) {
    let Controls { throttle, helm, sail, anchor, pump, .. } = vessel.controls;
    writer.integer(vessel.team);
    writer.flag(vessel.is_sunk);
    writer.flag(vessel.is_moored);
    writer.flag(anchor);
    for setting in [vessel.flooded, throttle, helm, sail, pump] {
        writer.real(setting, SETTING);
    }
    // The count is sent, because a replay may outlive the ship's list of stations.
    writer.integer(vessel.posts.len().min(MAX_STATIONS) as u32);
    for post in vessel.posts.iter().take(MAX_STATIONS) {
        writer.vec2(post.setting, SETTING);
        writer.real_rounded_up(post.loading_s, RELOAD_S);
    }
    for hole in vessel.holes.iter().take(MAX_HOLES) {
        writer.vec3(hole.position_m, HOLE_POSITION_M);
        writer.real_rounded_up(hole.area_m2, HOLE_AREA_M2);
    }
}

pub(crate) fn read(record: &[i64], vessel: &mut Vessel) {
    let mut reader = RecordReader::new(record);
    vessel.team = reader.integer() as u8;
    vessel.is_sunk = reader.flag();
    vessel.is_moored = reader.flag();
    let anchor = reader.flag();
    vessel.flooded = reader.real(SETTING).abs();
    vessel.controls = Controls {
        throttle: reader.real(SETTING),
        helm: reader.real(SETTING),
        sail: reader.real(SETTING).abs(),
        pump: reader.real(SETTING).abs(),
        anchor,
        ..Controls::default()
    };

    let station_count = (reader.integer() as usize).min(MAX_STATIONS);
    for index in 0..station_count {
        let received = Post { setting: reader.vec2(SETTING), loading_s: reader.real(RELOAD_S).abs() };
        if let Some(post) = vessel.posts.get_mut(index) {
            *post = received;
        }
    }
    vessel.holes = reader.remaining().chunks(WORDS_PER_HOLE).take(MAX_HOLES).map(read_hole).collect();
}

fn read_hole(words: &[i64]) -> Hole {
    let mut reader = RecordReader::new(words);
    Hole::new(reader.vec3(HOLE_POSITION_M), reader.real(HOLE_AREA_M2).abs())
}

//! One minute of the reference barge in one sea, which every host must repeat. The C, Bevy and rapier crates
//! share this file.
#![allow(dead_code, reason = "each host uses its own part")]

use deepswell::glam::{DVec3, EulerRot};
use deepswell::{Berth, BodyState, Hull, Sea, SeaSettings, ShipSettings, Waves, World};

pub const TICKS: usize = 3600;

pub fn sea() -> Sea {
    Sea::new(&SeaSettings::new(Waves::height(2.0, 7.0).coming_from(1.0))).unwrap()
}

pub fn barge() -> ShipSettings {
    ShipSettings::new(Hull::from_bytes(include_bytes!("../../assets/ships/barge.hull")).unwrap())
}

/// The RMS of heave (m), pitch and roll (rad).
pub fn motions(states: &[BodyState]) -> DVec3 {
    assert_eq!(states.len(), TICKS);
    let squares = states.iter().map(|state| {
        let (_, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
        DVec3::new(state.position_m.y, pitch, roll).powf(2.0)
    });
    (squares.sum::<DVec3>() / TICKS as f64).powf(0.5)
}

/// Passes if a host's RMS motions are within 2% of those in our own world.
#[track_caller]
pub fn assert_same_ship(host: &str, host_motions: DVec3) {
    let mut world = World::new(&sea());
    let id = world.add_ship(&barge(), Berth::default()).unwrap();
    let mut states = Vec::new();
    for _ in 0..TICKS {
        states.push(world.state(id).unwrap());
        world.step().unwrap();
    }
    let ours = motions(&states);
    let relative_error = host_motions / ours - 1.0;
    println!("{host}: heave, pitch and roll are {:.2}% from our world's {ours:.4}", 100.0 * relative_error);
    assert!(ours.min_element() > 0.02, "the sea must move the barge");
    assert!(relative_error.abs().cmplt(DVec3::splat(0.02)).all(), "{host_motions} and {ours}");
}

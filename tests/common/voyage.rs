//! One minute of the reference barge in one sea, which every host must repeat. The C and Bevy crates share this file.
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
    let squares = states.iter().map(|it| {
        let (_, pitch, roll) = it.world_from_body.to_euler(EulerRot::YZX);
        DVec3::new(it.position_m.y, pitch, roll).powf(2.0)
    });
    (squares.sum::<DVec3>() / TICKS as f64).powf(0.5)
}

#[track_caller]
pub fn assert_same_ship(host: &str, found: DVec3) {
    let mut world = World::new(&sea());
    let id = world.add_ship(&barge(), Berth::default()).unwrap();
    let ours = motions(&Vec::from_iter((0..TICKS).map(|_| (world.state(id).unwrap(), world.step().unwrap()).0)));
    let off = found / ours - 1.0;
    println!("{host}: heave, pitch and roll are {:.2}% from our world's {ours:.4}", 100.0 * off);
    assert!(ours.min_element() > 0.02 && off.abs().cmplt(DVec3::splat(0.02)).all(), "{found} and {ours}");
}

//! The response amplitude operator obeys its long-wave limits. `seakeeping.rs` compares it with a panel code.

use std::f64::consts::PI;

use deepswell::{ErrorKind, Hull, RaoConditions, ResponseAmplitudeOperator, SeaSettings, ShipSettings};

use crate::common::assert_close;

fn stored_ship() -> ShipSettings {
    ShipSettings::new(Hull::from_bytes(include_bytes!("files/ship-v1.hull")).unwrap())
}

#[test]
fn a_ship_follows_the_surface_of_a_long_head_sea() {
    let ship = stored_ship();
    let long_head_sea = RaoConditions::new(20.0 * ship.hull.size_m().x, PI);
    let response = ResponseAmplitudeOperator::measure(&ship, &SeaSettings::default(), long_head_sea).unwrap();
    assert!(response.is_settled);
    assert_close(response.heave, 1.0, 0.05, "heave");
    assert_close(response.pitch, 1.0, 0.1, "pitch");
    assert!(response.roll < 0.05, "{response:?}");
}

#[test]
fn a_wave_that_is_out_of_range_is_refused() {
    let ship = stored_ship();
    for conditions in [RaoConditions::new(0.0, PI), RaoConditions::new(50.0, f64::NAN)] {
        let error = ResponseAmplitudeOperator::measure(&ship, &SeaSettings::default(), conditions).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfRange);
    }
}

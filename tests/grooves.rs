//! A character stands between faces that are each too steep to stand on.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DQuat, DVec2, DVec3, dvec3};
use deepswell::{Base, BodyId, Character, Command, Controller, Deck, Motion};

const RATE_HZ: f64 = 60.0;
const GROUND: BodyId = BodyId::new(1);
const RIM_HEIGHT_M: f64 = 6.0;

/// A groove 40 m long. Its two faces rise from the x axis at these angles, and the whole is then rotated.
fn groove(angles_deg: [f64; 2], rotation: DQuat) -> Deck {
    let mut triangles = Vec::new();
    for (angle_deg, side) in angles_deg.into_iter().zip([-1.0, 1.0]) {
        let to_rim_m = dvec3(0.0, RIM_HEIGHT_M, side * RIM_HEIGHT_M / angle_deg.to_radians().tan());
        for panel in -10..10 {
            let from_m = DVec3::X * 2.0 * f64::from(panel);
            let to_m = DVec3::X * 2.0 * f64::from(panel + 1);
            triangles.push([from_m, to_m, to_m + to_rim_m]);
            triangles.push([from_m, to_m + to_rim_m, from_m + to_rim_m]);
        }
    }
    Deck::new(triangles.into_iter().map(|corners_m| corners_m.map(|corner_m| rotation * corner_m))).unwrap()
}

fn spawn(deck: &Deck, feet_m: DVec3) -> Character {
    Controller::default().spawn(&[Base::ground(GROUND, deck)], None, feet_m).unwrap()
}

/// The character at the start of each step for which a command is held.
fn hold(deck: &Deck, start: Character, command: Command, seconds: f64) -> Vec<Character> {
    let controller = Controller::default();
    let bases = [Base::ground(GROUND, deck)];
    let step = |character: &Character| controller.step(character, &command, &bases, 1.0 / RATE_HZ).ok();
    std::iter::successors(Some(start), step).take((RATE_HZ * seconds) as usize).collect()
}

/// Drops a character from a point, asserts that it stands still throughout the fourth second, and returns it.
fn drop_and_settle(deck: &Deck, feet_m: DVec3, case: &str) -> Character {
    let states = hold(deck, spawn(deck, feet_m), Command::default(), 4.0);
    let fourth_second = &states[3 * RATE_HZ as usize..];
    for state in fourth_second {
        let drift_m = state.position_m.distance(fourth_second[0].position_m);
        assert!(state.motion == Motion::Walking && drift_m < 1e-6, "{case}: {state:?}");
    }
    *states.last().unwrap()
}

#[test]
fn a_character_stands_in_a_steep_groove_walks_along_it_and_jumps() {
    const WALK_S: f64 = 3.0;
    let full_walk_m = WALK_S * Controller::default().settings().walk_m_s;
    let symmetric_deg = [55.0, 60.0, 75.0, 80.0, 85.0].map(|angle_deg| [angle_deg, angle_deg]);
    let lopsided_deg = [[60.0, 90.0], [60.0, 100.0], [58.0, 78.0]];
    for angles_deg in symmetric_deg.into_iter().chain(lopsided_deg) {
        for (bearing_rad, slope_rad) in [(0.0, 0.0), (0.7, 0.0), (2.0, 0.25)] {
            let case = format!("{angles_deg:?} on {bearing_rad} rad, sloping {slope_rad}");
            let rotation = DQuat::from_rotation_y(-bearing_rad) * DQuat::from_rotation_z(slope_rad);
            let deck = groove(angles_deg, rotation);
            // Under an overhang, the character has to be dropped onto the other face and slide in.
            let clear_of_overhang_m = if angles_deg[1] > 90.0 { 3.0 } else { 0.0 };
            let standing = drop_and_settle(&deck, rotation * dvec3(0.0, 7.0, -0.05 - clear_of_overhang_m), &case);

            for (off_course_rad, expected_share) in [(0.0, 1.0), (PI, 1.0), (0.5, 0.5)] {
                let command = Command::walk(DVec2::from_angle(bearing_rad + off_course_rad));
                let walk = hold(&deck, standing, command, WALK_S);
                let case = format!("{case}, {off_course_rad} rad off course");
                assert!(walk.iter().all(|state| state.motion == Motion::Walking), "{case}");
                let distance_m = walk.last().unwrap().position_m.distance(standing.position_m);
                assert!(distance_m > 0.9 * expected_share * full_walk_m, "{case}: {distance_m} m");
            }

            let jump = hold(&deck, standing, Command::default().with_jump(true), 2.0);
            assert!(jump.iter().any(|state| state.position_m.y > standing.position_m.y + 0.5), "{case}");
            assert_eq!(jump.last().unwrap().motion, Motion::Walking, "{case}");
        }
    }
}

#[test]
fn a_character_stands_at_the_bottom_of_a_steep_pit() {
    for (sides, radius_m) in [(3, 4.0), (4, 2.0), (5, 3.0), (12, 2.0)] {
        let rim_m = |corner: u32| {
            DQuat::from_rotation_y(TAU * f64::from(corner) / f64::from(sides)) * dvec3(radius_m, RIM_HEIGHT_M, 0.0)
        };
        let deck = Deck::new((0..sides).map(|side| [DVec3::ZERO, rim_m(side), rim_m(side + 1)])).unwrap();
        let standing = drop_and_settle(&deck, dvec3(0.2, 5.0, 0.1), &format!("{sides} sides"));
        assert!(standing.position_m.y < 1.0, "{sides} sides");
    }
}

#[test]
fn a_groove_that_runs_steeply_downhill_is_no_floor() {
    let rotation = DQuat::from_rotation_z(1.1);
    let deck = groove([70.0, 70.0], rotation);
    let start = spawn(&deck, rotation * dvec3(15.0, 2.0, 0.0));
    assert!(hold(&deck, start, Command::default(), 1.5).iter().all(|state| state.motion == Motion::Falling));
}

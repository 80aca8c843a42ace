//! A character stands between faces that are each too steep to stand on.

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::{Base, BodyId, Character, Command, Controller, Deck, Motion};

/// Two faces that rise 6 m from the x axis at these angles.
fn groove(angles_deg: [f64; 2]) -> Vec<[DVec3; 3]> {
    let face = |(angle_deg, side): (f64, f64)| {
        let rim_m = DVec3::new(0.0, 6.0, side * 6.0 / angle_deg.to_radians().tan());
        (-10..10).flat_map(move |step| {
            let [from_m, to_m] = [step, step + 1].map(|step| DVec3::X * 2.0 * f64::from(step));
            [[from_m, to_m, to_m + rim_m], [from_m, to_m + rim_m, from_m + rim_m]]
        })
    };
    angles_deg.into_iter().zip([-1.0, 1.0]).flat_map(face).collect()
}

/// The character after each step of a command that is held.
fn hold(deck: &Deck, start: Character, command: Command, seconds: f64) -> Vec<Character> {
    let (controller, around) = (Controller::default(), [Base::ground(BodyId::new(1), deck)]);
    let step = |character: &Character| controller.step(character, &command, &around, 1.0 / 60.0).ok();
    std::iter::successors(Some(start), step).take((60.0 * seconds) as usize).collect()
}

fn drop_into(deck: &Deck, feet_m: DVec3) -> Character {
    let start = Controller::default().spawn(&[Base::ground(BodyId::new(1), deck)], None, feet_m).unwrap();
    let mut states = hold(deck, start, Command::default(), 4.0);
    assert!(
        states[180..]
            .iter()
            .all(|state| state.motion == Motion::Walking && state.position_m.distance(states[180].position_m) < 1e-6),
        "{:?}",
        states.last()
    );
    states.pop().unwrap()
}

#[test]
fn a_character_stands_in_a_steep_groove_walks_along_it_and_jumps() {
    let walk_m_s = Controller::default().settings().walk_m_s;
    for angles_deg in [
        [55.0, 55.0],
        [60.0, 60.0],
        [75.0, 75.0],
        [80.0, 80.0],
        [85.0, 85.0],
        [60.0, 90.0],
        [60.0, 100.0],
        [58.0, 78.0],
    ] {
        for (bearing_rad, slope_rad) in [(0.0, 0.0), (0.7, 0.0), (2.0, 0.25)] {
            let turn = DQuat::from_rotation_y(-bearing_rad) * DQuat::from_rotation_z(slope_rad);
            let deck =
                Deck::new(groove(angles_deg).into_iter().map(|corners_m| corners_m.map(|corner_m| turn * corner_m)))
                    .unwrap();
            let case = format!("{angles_deg:?} on {bearing_rad} rad, sloping {slope_rad}");
            println!("{case}");
            let standing = drop_into(&deck, turn * DVec3::new(0.0, 7.0, -0.05 - 3.0 * f64::from(angles_deg[1] > 90.0)));
            for (askew_rad, share) in [(0.0, 1.0), (std::f64::consts::PI, 1.0), (0.5, 0.5)] {
                let along = DVec2::from_angle(bearing_rad + askew_rad);
                let walked = hold(&deck, standing, Command::walk(along), 3.0);
                let distance_m = walked.last().unwrap().position_m.distance(standing.position_m);
                assert!(walked.iter().all(|state| state.motion == Motion::Walking), "{case}, askew {askew_rad}");
                assert!(distance_m > 0.9 * share * 3.0 * walk_m_s, "{case}, askew {askew_rad}: {distance_m} m");
            }
            let jumped = hold(&deck, standing, Command::default().with_jump(true), 2.0);
            assert!(jumped.iter().any(|state| state.position_m.y > standing.position_m.y + 0.5), "{case}");
            assert_eq!(jumped.last().unwrap().motion, Motion::Walking, "{case}");
        }
    }
}

#[test]
fn a_character_stands_at_the_bottom_of_a_steep_pit() {
    for (sides, radius_m) in [(3, 4.0), (4, 2.0), (5, 3.0), (12, 2.0)] {
        let rim_m = |side: u32| {
            DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(side) / f64::from(sides))
                * DVec3::new(radius_m, 6.0, 0.0)
        };
        let deck = Deck::new((0..sides).map(|side| [DVec3::ZERO, rim_m(side), rim_m(side + 1)])).unwrap();
        println!("{sides} sides");
        assert!(drop_into(&deck, DVec3::new(0.2, 5.0, 0.1)).position_m.y < 1.0);
    }
}

#[test]
fn a_groove_that_runs_steeply_downhill_is_no_floor() {
    let turn = DQuat::from_rotation_z(1.1);
    let deck =
        Deck::new(groove([70.0, 70.0]).into_iter().map(|corners_m| corners_m.map(|corner_m| turn * corner_m))).unwrap();
    let start = Controller::default()
        .spawn(&[Base::ground(BodyId::new(1), &deck)], None, turn * DVec3::new(15.0, 2.0, 0.0))
        .unwrap();
    assert!(hold(&deck, start, Command::default(), 1.5).iter().all(|state| state.motion == Motion::Falling));
}

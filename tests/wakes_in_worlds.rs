//! A world's hulls make wakes that other bodies feel, and that carry the energy which the hulls spend.

use std::f64::consts::TAU;

use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::{Berth, BodyId, BodySettings, Controls, SeaSettings, ShipSettings, World, WorldSnapshot};

use crate::common::ships::{Trial, reference_hull};
use crate::common::{assert_close, greater, rms, scatter, sea};

fn built_in(ship: BuiltInShip) -> ShipSettings {
    ShipFile::built_in(ship).settings
}

fn under_way(ship: BuiltInShip, speed_m_s: f64, helm: f64) -> Trial {
    Trial::new(&built_in(ship), &SeaSettings::calm(), 60.0, Berth::default().moving_at(speed_m_s))
        .ordered(Controls::default().with_throttle(1.0).with_helm(helm))
}

fn highest_m(world: &World, centre_m: DVec2, span_m: f64) -> f64 {
    scatter(4000, centre_m, span_m).into_iter().map(|at_m| world.water().height_m(at_m).abs()).fold(0.0, greater)
}

#[test]
fn a_dinghy_rocks_when_the_wake_reaches_it_and_not_before() {
    let mut trial = under_way(BuiltInShip::Tug, 5.0, 0.0);
    let dinghy =
        BodySettings::floating_box(DVec3::new(2.4, 0.5, 1.3), 200.0).with_berth(Berth::at(DVec2::new(120.0, 20.0)));
    let dinghy = trial.world.add(&dinghy).unwrap();
    let (mut before_m_s, mut after_m_s) = (0.0, 0.0);
    trial.after(5.0);
    while trial.state().position_m.x < 260.0 {
        let is_passed = trial.after(0.1).position_m.x > 130.0;
        let greatest_m_s = if is_passed { &mut after_m_s } else { &mut before_m_s };
        *greatest_m_s = greater(*greatest_m_s, trial.world.state(dinghy).unwrap().velocity_m_s.y.abs());
    }
    println!("it heaves at {before_m_s:.4} m/s, and then at {after_m_s:.2}");
    assert!(before_m_s < 0.005 && after_m_s > 0.2);
}

#[test]
fn a_hull_s_own_wake_leaves_its_speed_alone_until_it_has_turned_a_circle() {
    for (ship, speed_m_s) in [(BuiltInShip::Tug, 5.0), (BuiltInShip::Speedboat, 15.0), (BuiltInShip::Brig, 3.0)] {
        let [with_m_s, without_m_s] = [true, false].map(|makes_wakes| {
            let mut trial = under_way(ship, speed_m_s, 0.0);
            trial.world.set_makes_wakes(makes_wakes);
            trial.after(60.0).velocity_m_s.length()
        });
        println!("{ship:?}: {with_m_s:.3} m/s, or {without_m_s:.3} with no wake");
        assert_close(with_m_s, without_m_s, 0.002, "the top speed");
    }

    let [with_m_s, without_m_s] = [true, false].map(|makes_wakes| {
        let cruising = Controls::default().with_throttle(0.6);
        let mut trial = under_way(BuiltInShip::Speedboat, 8.0, 0.0).ordered(cruising);
        trial.world.set_makes_wakes(makes_wakes);
        trial.after(8.0);
        trial = trial.ordered(cruising.with_helm(1.0));
        while trial.after(0.1).velocity_m_s.xz().normalize().y > -0.9 {}
        trial = trial.ordered(cruising);
        rms(trial.watch(5.0).iter().map(|state| state.velocity_m_s.y))
    });
    println!("across its own track it heaves at {with_m_s:.3} m/s, or {without_m_s:.3} with no wake");
    assert!((0.02..1.0).contains(&with_m_s) && with_m_s > 2.0 * without_m_s);
}

/// Each metre of track leaves waves with some energy, and the waves that run at an angle θ to it fall behind by
/// (1 − ½·cos²θ) of that metre. So the wave resistance is between a half and the whole of a strip's energy.
#[test]
fn a_wake_carries_the_work_that_is_done_against_the_wave_resistance() {
    let wigley = ShipSettings::new(reference_hull("wigley"));
    for speed_m_s in [6.0, 8.5] {
        let mut trial = Trial::new(&wigley, &SeaSettings::calm(), 60.0, Berth::default().moving_at(speed_m_s));
        while trial.world.time_s() < 45.0 {
            let state = trial.state();
            let tow_n = (DVec3::X * speed_m_s - state.velocity_m_s).with_y(0.0) * 20.0 * wigley.hull.mass().mass_kg;
            trial.world.push(trial.id, state.position_m, tow_n).unwrap();
            trial.world.step().unwrap();
        }
        let resistance_n = trial.ship().wave_resistance_n();
        let middle_m = trial.state().position_m.xz() - DVec2::X * 22.0 * speed_m_s;
        let span_m = DVec2::new(14.0, 30.0) * speed_m_s;
        let height_m = rms(scatter(40_000, DVec2::ZERO, 1.0)
            .iter()
            .map(|&share| trial.world.water().height_m(middle_m + share * span_m)));
        let energy_j_m = 1025.0 * 9.81 * height_m * height_m * span_m.y;
        println!("{speed_m_s} m/s: {energy_j_m:.0} J/m for {resistance_n:.0} N");
        assert!((0.45..1.05).contains(&(resistance_n / energy_j_m)));
    }
}

/// Compares the waves and the boats' heave in each minute with those in the second, and then stops the boats.
fn ten_boats_circle(minutes: usize) {
    let mut world = World::new(&sea(&SeaSettings::calm()));
    world.set_rate(30.0).unwrap();
    // Five go one way, and five go the other way inside them.
    let launch = |index: u32| {
        let (turn, radius_m) = if index < 5 { (1.0, 70.0) } else { (-1.0, 50.0) };
        let bearing_rad = |mark: u32| TAU * (f64::from(index) / 5.0 + turn * f64::from(mark) / 24.0);
        let berth = Berth::at(DVec2::from_angle(bearing_rad(0)) * radius_m).heading(bearing_rad(6)).moving_at(7.0);
        let boat = world.add_ship(&built_in(BuiltInShip::Speedboat), berth).unwrap();
        let course = (2..26).map(|mark| DVec2::from_angle(bearing_rad(mark)) * radius_m);
        let autopilot = deepswell::Autopilot::through(course).looped().with_speed(7.0);
        world.ship_mut(boat).unwrap().set_autopilot(Some(autopilot)).unwrap();
        boat
    };
    let boats: Vec<BodyId> = (0..10).map(launch).collect();
    let mut watch_a_minute = || {
        let (mut heights_m, mut heaves_m_s) = (Vec::new(), Vec::new());
        for _ in 0..60 {
            for _ in 0..30 {
                world.step().unwrap();
            }
            heights_m.extend(scatter(200, DVec2::ZERO, 200.0).into_iter().map(|at_m| world.water().height_m(at_m)));
            heaves_m_s.extend(boats.iter().map(|&boat| world.state(boat).unwrap().velocity_m_s.y));
        }
        DVec2::new(rms(heights_m), rms(heaves_m_s))
    };
    // The wakes build up in the first minute.
    watch_a_minute();
    let seen: Vec<DVec2> = (1..minutes).map(|_| watch_a_minute()).collect();
    let greatest = seen[1..].iter().fold(DVec2::ZERO, |greatest, &minute| greatest.max(minute));
    println!("the RMS height and heave were {:.3} in the second minute, and at most {greatest:.3} after", seen[0]);
    assert!(seen[0].min_element() > 0.01 && seen[0].max_element() < 0.5 && greatest.cmplt(1.3 * seen[0]).all());

    for &boat in &boats {
        let ship = world.ship_mut(boat).unwrap();
        ship.set_autopilot(None).and_then(|()| ship.set_controls(Controls::default())).unwrap();
    }
    for _ in 0..70 * 30 {
        world.step().unwrap();
    }
    assert_eq!((highest_m(&world, DVec2::ZERO, 400.0), world.water().wakes().wake_count()), (0.0, 0));
}

#[test]
fn boats_that_circle_gain_no_energy_from_one_another_and_the_water_goes_flat() {
    ten_boats_circle(3);
}

#[test]
#[ignore = "scripts/soak runs it"]
fn soak_boats_that_circle_for_an_hour_gain_no_energy() {
    ten_boats_circle(60);
}

#[test]
fn a_teleported_airborne_capsized_or_removed_hull_leaves_no_streak_or_spike() {
    let mut trial = under_way(BuiltInShip::Tug, 5.0, 0.0);
    let start = trial.after(30.0);
    let (here_m, snapshot) = (start.position_m.xz(), trial.world.snapshot());
    let usual_m = highest_m(&trial.world, here_m, 150.0);
    let mut moved = start;
    moved.position_m.z += 2000.0;
    let mut thrown = start;
    (thrown.position_m.y, thrown.velocity_m_s) = (400.0, DVec3::new(200.0, 20.0, 0.0));
    let capsized = start.with_rotation(DQuat::from_rotation_x(3.1));

    for state in [Some(moved), Some(thrown), Some(capsized), None] {
        trial.world = World::restore(&snapshot);
        match state {
            Some(state) => trial.world.set_state(trial.id, state).unwrap(),
            None => assert!(trial.world.remove(trial.id)),
        }
        for _ in 0..8 {
            trial.world.advance_to(trial.world.time_s() + 1.0).unwrap();
            assert!(highest_m(&trial.world, here_m, 150.0) < 1.5 * usual_m, "{state:?}");
            for elsewhere_m in [DVec2::Y * 1000.0, DVec2::X * 600.0] {
                assert_eq!(highest_m(&trial.world, here_m + elsewhere_m, 800.0), 0.0, "{state:?}");
            }
        }
    }
}

#[test]
fn what_falls_in_makes_one_ring_and_a_saved_world_keeps_its_waves_exactly() {
    let mut trial = under_way(BuiltInShip::Speedboat, 10.0, 0.2);
    let cargo = trial.world.add(&BodySettings::floating_box(DVec3::ONE, 600.0)).unwrap();
    trial.world.set_state(cargo, deepswell::BodyState::at(DVec3::new(-200.0, 5.0, 0.0))).unwrap();
    trial.after(2.5);
    let rings: Vec<_> = trial.world.water().wakes().rings().filter(|ring| ring.position_m.x < -190.0).collect();
    assert_eq!(rings.len(), 1);
    assert_close(rings[0].impulse_n_s, 600.0 * (2.0 * 9.81 * 4.5_f64).sqrt(), 0.1, "the crate's momentum");
    assert!(highest_m(&trial.world, rings[0].position_m, 10.0) > 0.05);

    let mut restored = World::restore(&WorldSnapshot::from_bytes(&trial.world.snapshot().to_bytes()).unwrap());
    assert!(restored.water().wakes() == trial.world.water().wakes() && restored.water().wakes().wake_count() > 0);
    for world in [&mut trial.world, &mut restored] {
        world.advance_to(30.0).unwrap();
    }
    assert!(
        restored.state(trial.id) == trial.world.state(trial.id)
            && restored.water().wakes() == trial.world.water().wakes()
    );
}

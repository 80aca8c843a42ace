//! Wakes and rings agree with brute force and with Kelvin's laws, alike for every evaluator.

use std::f64::consts::TAU;

use deepswell::glam::{DMat2, DVec2, DVec3, UVec2};
use deepswell::{
    Chart, ExactWater, Heightfield, Land, Ray, Ring, Sea, SeaSettings, Structure, WakeSource, Water, Waves,
};

use crate::common::{self, assert_close, assert_one_sea, cell, cuboid, greater, rms, scatter, sea, water_at};

const GRAVITY_M_S2: f64 = 9.81;
const SHIP_SIZE_M: DVec2 = DVec2::new(16.0, 6.8);
const BOAT_SIZE_M: DVec2 = DVec2::new(5.2, 2.2);

fn calm() -> Sea {
    sea(&SeaSettings::calm())
}

/// Logs a source four times a second, up to the end of a span of time.
fn record(water: &mut Water, id: u64, [from_s, to_s]: [f64; 2], source_at: impl Fn(f64) -> WakeSource) {
    for quarter in (4.0 * from_s) as i64..=(4.0 * to_s) as i64 {
        water.set_time(quarter as f64 / 4.0).unwrap();
        water.record_wake(id, source_at(water.time_s())).unwrap();
    }
    water.set_time(to_s).unwrap();
}

/// The wake of a long straight run along +x, which has reached the origin.
fn steady_wake(sea: &Sea, speed_m_s: f64, size_m: DVec2, volume_m3: f64) -> Water {
    let (mut water, velocity_m_s) = (Water::new(sea), DVec2::X * speed_m_s);
    record(&mut water, 1, [-70.0, 0.0], |time_s| {
        WakeSource::new(velocity_m_s * time_s, velocity_m_s, size_m, volume_m3)
    });
    water
}

fn heights_m(water: &Water, positions_m: &[DVec2]) -> Vec<f64> {
    let mut heights_m = vec![0.0; positions_m.len()];
    water.heights_m(positions_m, &mut heights_m).unwrap();
    heights_m
}

#[test]
fn wakes_match_brute_force_on_straight_turning_and_speeding_tracks() {
    let ships = ["straight", "turn", "speeding"].map(|name| (name, SHIP_SIZE_M, 0.2));
    // At 12 m/s the boat goes over twice its patch's length between entries, and just misses the 30% that it keeps at 8.
    for (name, size_m, limit) in ships.into_iter().chain([("small", BOAT_SIZE_M, 0.3), ("planing", BOAT_SIZE_M, 0.31)])
    {
        let mut water = Water::new(&calm());
        for row in common::reference(&format!("track_{name}.csv")) {
            let value = |column| cell(&row, column).unwrap();
            let velocity_m_s = DVec2::from_angle(value("heading_rad")) * value("speed_m_s");
            water.set_time(value("time_s")).unwrap();
            let position_m = DVec2::new(value("x_m"), value("z_m"));
            water.record_wake(1, WakeSource::new(position_m, velocity_m_s, size_m, value("volume_m3"))).unwrap();
        }
        let rows = common::reference(&format!("wake_{name}.csv"));
        let points = rows.iter().map(|row| {
            let [x_m, z_m, height_m] = ["x_m", "z_m", "height_m"].map(|column| cell(row, column).unwrap());
            (DVec2::new(x_m, z_m), height_m)
        });
        let far: Vec<_> = points.filter(|(position_m, _)| position_m.length() > 25.0).collect();
        let error = rms(far.iter().map(|&(position_m, height_m)| water.height_m(position_m) - height_m))
            / rms(far.iter().map(|&(_, height_m)| height_m));
        println!("{name}: {:.1}%", 100.0 * error);
        assert!(error < limit, "{name}: {error}");
    }
}

/// The RMS height along a ray astern, at an angle to the track.
fn height_at_angle_m(water: &Water, angle_deg: f64, [near_m, far_m]: [f64; 2]) -> f64 {
    let direction = DVec2::new(-1.0, angle_deg.to_radians().tan());
    rms((0..400).map(|step| water.height_m(direction * (near_m + (far_m - near_m) * f64::from(step) / 400.0))))
}

#[test]
fn a_steady_wake_has_kelvin_s_wavelength_and_angle_and_looks_narrower_at_planing_speed() {
    for speed_m_s in [5.0, 6.0, 7.0] {
        let water = steady_wake(&calm(), speed_m_s, SHIP_SIZE_M, 10.0);
        // The waves on the track fall off as the square root of the distance. The length that fits them best is found.
        // A mean across the track smooths the ripple that the log's entries leave on the line itself.
        let across_m =
            |astern_m: f64| (-4..=4).map(|aside_m| water.height_m(DVec2::new(-astern_m, aside_m.into()))).sum::<f64>();
        let distances_m = (0..400).map(|step| speed_m_s * (6.0 + 0.04 * f64::from(step)));
        let track: Vec<_> = distances_m.map(|astern_m| (astern_m, across_m(astern_m) * astern_m.sqrt())).collect();
        let explained = |length_m: f64| {
            let phasors =
                || track.iter().map(|&(astern_m, height)| (DVec2::from_angle(TAU * astern_m / length_m), height));
            let normal: DMat2 =
                phasors().map(|(phasor, _)| DMat2::from_cols(phasor * phasor.x, phasor * phasor.y)).sum();
            let projection: DVec2 = phasors().map(|(phasor, height)| phasor * height).sum();
            projection.dot(normal.inverse() * projection)
        };
        let lengths_m = (500..2500).map(|step| 0.02 * f64::from(step));
        let length_m = lengths_m.max_by(|&a, &b| explained(a).total_cmp(&explained(b))).unwrap();
        let expected_m = TAU * speed_m_s * speed_m_s / GRAVITY_M_S2;

        // Across the wedge's edge the waves follow Airy's function, which on Kelvin's line is at 0.66 of its peak.
        let angles_deg = (100..300).map(|tenth| f64::from(tenth) / 10.0);
        let heights_m = angles_deg.map(|angle_deg| {
            (angle_deg, height_at_angle_m(&water, angle_deg, [18.0, 30.0].map(|age_s| age_s * speed_m_s)))
        });
        let heights_m: Vec<_> = heights_m.collect();
        let peak_m = heights_m.iter().map(|&(_, height_m)| height_m).fold(0.0, greater);
        let (angle_deg, _) = *heights_m.iter().rfind(|&&(_, height_m)| height_m > 0.663 * peak_m).unwrap();
        println!("{speed_m_s} m/s: {:+.2}% and {angle_deg}°", 100.0 * (length_m / expected_m - 1.0));
        assert_close(length_m, expected_m, 0.01, "the transverse wavelength");
        assert!((angle_deg - 19.47).abs() < 1.0, "{angle_deg}°");
    }

    let highest_at_deg = |speed_m_s: f64| {
        let water = steady_wake(&calm(), speed_m_s, BOAT_SIZE_M, 1.0);
        let height_m = |angle_deg: f64| height_at_angle_m(&water, angle_deg, [5.0, 9.0].map(|age_s| age_s * speed_m_s));
        (2..50).map(|half| f64::from(half) / 2.0).max_by(|&a, &b| height_m(a).total_cmp(&height_m(b))).unwrap()
    };
    let (slow_deg, fast_deg) = (highest_at_deg(4.0), highest_at_deg(16.0));
    println!("the highest waves are at {slow_deg}° and at {fast_deg}°");
    assert!(slow_deg > 13.0 && fast_deg < 7.0);
}

#[test]
fn a_ring_matches_brute_force() {
    let mut water = Water::new(&calm());
    water.add_ring(Ring::new(DVec2::ZERO, 0.0, 1025.0 * GRAVITY_M_S2 * 10.0 * 0.2, 0.8)).unwrap();
    let rows = common::reference("ring_crate.csv");
    for age_s in [1.0, 4.0, 10.0] {
        water.set_time(age_s).unwrap();
        let at_this_age = || rows.iter().filter(|row| cell(row, "age_s") == Some(age_s));
        let height_m = |row| cell(row, "height_m").unwrap();
        let found_m = |row| water.height_m(DVec2::from_angle(1.0) * cell(row, "radius_m").unwrap());
        let error = rms(at_this_age().map(|row| found_m(row) - height_m(row))) / rms(at_this_age().map(height_m));
        println!("after {age_s} s: {:.1}%", 100.0 * error);
        assert!(error < 0.05);
    }
}

/// A turning ship, a planing boat and a ring, which are all near one place at one time.
pub fn traffic(sea: &Sea, place_m: DVec2, time_s: f64) -> Water {
    let mut water = Water::new(sea);
    record(&mut water, 1, [time_s - 50.0, time_s], |now_s| {
        let heading = DVec2::from_angle(0.04 * (now_s - time_s));
        let position_m = place_m + DVec2::new(50.0, 150.0) - 150.0 * heading.perp();
        WakeSource::new(position_m, 6.0 * heading, SHIP_SIZE_M, 40.0)
    });
    let velocity_m_s = DVec2::new(3.0, 11.0);
    record(&mut water, 2, [time_s - 14.0, time_s], |now_s| {
        WakeSource::new(place_m + velocity_m_s * (now_s - time_s + 4.0), velocity_m_s, BOAT_SIZE_M, 1.2)
    });
    water.add_ring(Ring::new(place_m + 6.0, time_s - 3.0, 2e4, 0.8)).unwrap();
    water
}

#[test]
fn every_evaluator_has_the_same_wakes_anywhere_and_in_a_current_and_near_land() {
    let open = SeaSettings::new(Waves::height(1.0, 6.0)).with_current(DVec2::new(0.4, -0.6));
    let [(origin_m, soon_s), (far_m, late_s)] = common::PLACES_AND_TIMES;
    for (settings, place_m, time_s) in
        [(&open, far_m, late_s), (&breakwater().shelter(&open).unwrap(), origin_m, soon_s)]
    {
        let sea = sea(settings);
        let (water, positions_m) = (traffic(&sea, place_m, time_s), scatter(1000, place_m, 90.0));
        let exact = ExactWater::new(&sea, time_s).unwrap().with_wakes(water.wakes());
        let expected_m: Vec<f64> = positions_m.iter().map(|&position_m| exact.height_m(position_m)).collect();
        let without = water_at(&sea, time_s);
        assert!(rms(positions_m.iter().map(|&at_m| water.height_m(at_m) - without.height_m(at_m))) > 0.05);
        assert_one_sea(&heights_m(&water, &positions_m), &expected_m, "cpu in a wake");

        #[cfg(feature = "backends")]
        {
            let mut ocean = crate::ocean::ocean(&sea, deepswell::gpu::OceanSettings::default());
            ocean.set_wakes(&water, place_m);
            let drawn = crate::ocean::read(&mut ocean, time_s, &positions_m);
            assert_one_sea(&drawn.heights_m, &expected_m, "gpu in a wake");
        }
    }
}

#[test]
fn a_wake_s_slope_velocity_pressure_and_rays_follow_from_its_height() {
    const STEP: f64 = 0.02;
    let mut water = traffic(&calm(), DVec2::ZERO, 100.0);
    let positions_m = scatter(400, DVec2::ZERO, 40.0);
    let samples: Vec<_> = positions_m.iter().map(|&position_m| water.sample(position_m)).collect();
    let assert_follows = |found: Vec<f64>, expected: Vec<f64>, what: &str| {
        let error =
            rms(found.iter().zip(&expected).map(|(found, expected)| found - expected)) / rms(expected.iter().copied());
        println!("{what}: {:.1}%", 100.0 * error);
        assert!(error < 0.2, "{what}: {error}");
    };

    let slope = |&at_m: &DVec2| {
        (water.height_m(at_m + STEP * DVec2::Y) - water.height_m(at_m - STEP * DVec2::Y)) / (2.0 * STEP)
    };
    let slopes = samples.iter().map(|sample| -sample.normal.z / sample.normal.y).collect();
    assert_follows(slopes, positions_m.iter().map(slope).collect(), "the slope");

    for (position_m, sample) in positions_m.iter().zip(&samples).take(50) {
        let hit = water
            .cast_ray(Ray::new(DVec3::new(position_m.x - 3.0, 2.0, position_m.y), DVec3::new(3.0, -1.0, 0.0)))
            .unwrap();
        assert!((hit.position_m.y - water.height_m(DVec2::new(hit.position_m.x, hit.position_m.z))).abs() < 0.01);
        let flow_at = |y_m: f64| water.flow(DVec3::new(position_m.x, y_m, position_m.y));
        assert!(flow_at(sample.height_m - 1e-3).pressure_pa < 30.0);
        assert_close(flow_at(-30.0).pressure_pa, 1025.0 * GRAVITY_M_S2 * 30.0, 1e-3, "the pressure far down");
    }

    // The closed form is singular at each place that was logged.
    let round = steady_wake(&calm(), 2.0, DVec2::splat(2.0), 0.1);
    for position_m in (0..3000).map(|step| DVec2::NEG_X * 0.01 * f64::from(step)) {
        let sample = round.sample(position_m);
        assert!(sample.normal.y > 0.7 && sample.velocity_m_s.length() < 1.0, "{position_m}: {sample:?}");
    }

    water.set_time(100.0 + STEP).unwrap();
    let rises_m_s =
        positions_m.iter().zip(&samples).map(|(&at_m, sample)| (water.height_m(at_m) - sample.height_m) / STEP);
    assert_follows(
        samples.iter().map(|sample| sample.velocity_m_s.y).collect(),
        rises_m_s.collect(),
        "the rate of rise",
    );
}

/// A thin wall along z = 20 m, in deep water.
fn breakwater() -> Land {
    let wall = cuboid(DVec3::new(-400.0, -30.0, 20.0), DVec3::new(100.0, 3.0, 22.0));
    Land::default().with_structure(Structure::new(wall).unwrap())
}

#[test]
fn no_wake_or_ring_passes_a_breakwater_and_they_fade_in_the_shallows() {
    let line_m = |z_m: f64| (0..600).map(|step| DVec2::new(-0.5 * f64::from(step), z_m)).collect::<Vec<_>>();
    let heights_along_m = |land: &Land, z_m: f64| {
        let mut water = steady_wake(&sea(&land.shelter(&SeaSettings::calm()).unwrap()), 6.0, SHIP_SIZE_M, 40.0);
        water.add_ring(Ring::new(DVec2::new(-20.0, 12.0), -7.0, 1e5, 1.5)).unwrap();
        rms(heights_m(&water, &line_m(z_m)))
    };
    let (open, walled) = (Land::default(), breakwater());
    for z_m in [23.0, 30.0, 50.0] {
        assert!(heights_along_m(&open, z_m) > 0.02 && heights_along_m(&walled, z_m) < 1e-4, "at {z_m} m");
    }
    assert_close(heights_along_m(&walled, -30.0), heights_along_m(&open, -30.0), 0.1, "the side with no wall");

    let chart = Chart::new(DVec2::new(-150.0, 50.0), DVec2::new(700.0, 100.0), UVec2::splat(2));
    let bed_m = chart.positions_m().map(|position_m| (0.15 * (position_m.y - 45.0)) as f32);
    let beach = Land::default().with_heightfield(Heightfield::new(chart, bed_m).unwrap());
    let left = [10.0, 38.0, 46.0].map(|z_m| heights_along_m(&beach, z_m) / heights_along_m(&open, z_m));
    println!("a beach leaves {left:.2?}");
    assert!(left[0] > 0.8 && left[1] < 0.5 && left[2] < 0.01);
}

#[test]
fn in_a_crowd_the_weakest_are_dropped_whatever_their_order_and_bad_numbers_are_refused() {
    let crowd = |ids: Vec<u64>| {
        let mut water = Water::new(&calm());
        for second in 0..130 {
            water.set_time(f64::from(second)).unwrap();
            for &id in &ids {
                let heading = DVec2::from_angle(0.3 * water.time_s() + id as f64);
                let source = WakeSource::new(-15.0 * heading.perp(), 4.5 * heading, SHIP_SIZE_M, 1.0 + id as f64);
                water.record_wake(id, source).unwrap();
            }
        }
        water
    };
    let (mut water, reversed) = (crowd((0..40).collect()), crowd((0..40).rev().collect()));
    assert!(water.wakes() == reversed.wakes() && water.wakes() == crowd((24..40).collect()).wakes());

    for index in 0..100 {
        water.add_ring(Ring::new(DVec2::ZERO, 129.0, 10.0 * f64::from(1 + index * 37 % 100), 0.8)).unwrap();
    }
    assert!(water.wakes().rings().len() == 16 && water.wakes().rings().all(|ring| ring.impulse_n_s > 845.0));

    let before = water.wakes().clone();
    for bad in [f64::NAN, f64::INFINITY, -1.0, 1e300] {
        assert!(water.add_ring(Ring::new(DVec2::ZERO, 0.0, bad, 1.0)).is_err());
        assert!(water.add_ring(Ring::new(DVec2::ZERO, 0.0, 1.0, bad)).is_err());
        assert!(water.record_wake(99, WakeSource::new(DVec2::ZERO, DVec2::X, SHIP_SIZE_M, bad)).is_err());
        assert!(water.record_wake(99, WakeSource::new(DVec2::ZERO, DVec2::X, DVec2::splat(bad), 1.0)).is_err());
    }
    assert!(water.wakes() == &before);

    // Whatever is allowed stays finite, and no steeper than water can stand.
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let mut between = |least: f64, most: f64| least * (most / least).powf(random.f64());
        let (speed_m_s, size_m) = (between(0.01, 300.0), DVec2::new(between(0.2, 800.0), between(0.2, 800.0)));
        let water = steady_wake(&calm(), speed_m_s, size_m, between(1e-3, 4e6));
        for position_m in scatter(50, DVec2::NEG_X * 5.0 * speed_m_s, 10.0 * speed_m_s) {
            let sample = water.sample(position_m);
            assert!(
                sample.height_m.abs() < 2.0 * size_m.min_element() && sample.velocity_m_s.is_finite(),
                "{speed_m_s} {size_m}"
            );
        }
    }
}

//! The CPU evaluators agree with each other and with wave theory.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::{Depth, ExactWater, Ray, Sea, SeaSettings, Spectrum, Spreading, Water, WaterSample, Waves};

use crate::common::{
    PLACES_AND_TIMES, PROMISED_SEAS, YEAR_S, assert_close, assert_one_sea, cell, reference, rms, scatter, sea, sea_of,
    water_at,
};

fn heights(water: &Water, positions_m: &[DVec2]) -> Vec<f64> {
    let mut heights_m = vec![0.0; positions_m.len()];
    water.heights_m(positions_m, &mut heights_m).unwrap();
    heights_m
}

fn assert_matches_exact(sea: &Sea, centre_m: DVec2, time_s: f64, count: usize, case: &str) {
    let positions_m = scatter(count, centre_m, 6000.0);
    let exact = ExactWater::new(sea, time_s).unwrap();
    let expected_m: Vec<f64> = positions_m.iter().map(|&at| exact.height_m(at)).collect();
    assert_one_sea(&heights(&water_at(sea, time_s), &positions_m), &expected_m, case);
}

#[test]
fn the_fast_evaluator_is_within_a_centimetre_of_the_direct_sum() {
    for (hs_m, tp_s) in PROMISED_SEAS {
        for (centre_m, time_s) in PLACES_AND_TIMES {
            let case = format!("cpu, Hs {hs_m} m, t {time_s:.0} s");
            assert_matches_exact(&sea_of(Waves::height(hs_m, tp_s)), centre_m, time_s, 1000, &case);
        }
    }
}

#[test]
fn shallow_crossing_and_long_crested_seas_agree_too() {
    let shallow = Waves::wind(15.0, Some(1e5)).with_spectrum(Spectrum::Tma { gamma: 3.3 });
    let seas = [
        SeaSettings::new(shallow).with_depth(Depth::Metres(5.0)),
        SeaSettings::default()
            .with_swell(Waves::swell(3.0, 18.0).coming_from(2.0))
            .with_swell(Waves::regular(1.0, 7.0)),
        SeaSettings::new(Waves::height(4.0, 9.0).with_spreading(Spreading::LongCrested)),
        SeaSettings::new(Waves::beaufort(12).unwrap()).with_seed(3),
    ];
    for (index, settings) in seas.iter().enumerate() {
        assert_matches_exact(&sea(settings), DVec2::ZERO, 5.0, 300, &format!("sea {index}"));
    }
}

#[test]
fn a_regular_wave_is_gerstner_s_trochoid_even_after_a_year() {
    let (amplitude_m, omega) = (1.5, TAU / 6.0);
    let k = omega * omega / 9.81;
    let sea = sea_of(Waves::regular(2.0 * amplitude_m, 6.0).coming_from(0.6));
    let heading = -DVec2::from_angle(0.6);
    for time_s in [0.0, 1.7, YEAR_S + 0.4] {
        let (water, exact) = (water_at(&sea, time_s), ExactWater::new(&sea, time_s).unwrap());
        for source_m in scatter(50, DVec2::new(5e6, 0.0), 300.0) {
            let (sin, cos) = (k * heading.dot(source_m) - omega * time_s).sin_cos();
            let position_m = source_m - heading * amplitude_m * sin;
            let height_m = amplitude_m * cos + 0.5 * k * amplitude_m * amplitude_m;
            let velocity_m_s = amplitude_m * omega * DVec3::new(heading.x * cos, sin, heading.y * cos);
            for (sample, tolerance) in [(exact.sample(position_m), 1e-6), (water.sample(position_m), 4e-3)] {
                assert!((sample.height_m - height_m).abs() < tolerance, "{sample:?} against {height_m}");
                assert!(sample.velocity_m_s.distance(velocity_m_s) < 3.0 * tolerance, "{sample:?}");
            }
        }
    }
}

#[test]
fn sampled_waves_have_the_reference_wavelengths_and_speeds() {
    for row in reference("dispersion.csv") {
        let [depth_m, omega, k] = ["depth_m", "omega_rad_s", "k_rad_m"].map(|column| cell(&row, column).unwrap());
        let depth = if depth_m.is_finite() { Depth::Metres(depth_m) } else { Depth::Deep };
        let sea = sea(&SeaSettings::new(Waves::regular(0.02, TAU / omega)).with_depth(depth).with_chop(0.0));
        let water = water_at(&sea, 3.0);
        for x_m in (0..20).map(|i| 1.37 * f64::from(i) / k) {
            // From the north, so toward −X.
            let expected_m = 0.01 * (-k * x_m - omega * 3.0).cos();
            assert!((water.height_m(DVec2::new(x_m, 9.0)) - expected_m).abs() < 1e-5, "{row:?}");
        }
    }
}

#[test]
fn the_sampled_surface_has_the_asked_height_and_a_mean_level_of_zero() {
    for (hs_m, tp_s) in PROMISED_SEAS {
        let heights_m =
            heights(&water_at(&sea_of(Waves::height(hs_m, tp_s)), 40.0), &scatter(400_000, DVec2::ZERO, 5e4));
        assert_close(4.0 * rms(heights_m.iter().copied()), hs_m, 0.02, "Hs");
        let mean_m = heights_m.iter().sum::<f64>() / heights_m.len() as f64;
        assert!(mean_m.abs() < 0.0015 * hs_m, "the mean level is {mean_m} m");
    }
}

#[test]
fn chop_sharpens_crests() {
    let share_above_the_mean = |chop| {
        let water = Water::new(&sea(&SeaSettings::new(Waves::regular(3.0, 5.0)).with_chop(chop)));
        heights(&water, &scatter(20_000, DVec2::ZERO, 5e3)).iter().filter(|&&height_m| height_m > 0.0).count() as f64
            / 20_000.0
    };
    assert_close(share_above_the_mean(0.0), 0.5, 0.02, "without chop");
    assert!(share_above_the_mean(1.0) < 0.47);
}

/// The RMS errors of the slope that the normal implies, and of the kinematic condition ∂h/∂t + v·∇h = v_y.
fn derivative_errors(at: impl Fn(DVec2, usize) -> WaterSample, step_m: f64, step_s: f64) -> (f64, f64) {
    let errors = scatter(60, DVec2::ZERO, 500.0).into_iter().map(|position_m| {
        let difference =
            |axis: DVec2| at(position_m + axis * step_m, 1).height_m - at(position_m - axis * step_m, 1).height_m;
        let slope = DVec2::new(difference(DVec2::X), difference(DVec2::Y)) / (2.0 * step_m);
        let rate_m_s = (at(position_m, 2).height_m - at(position_m, 0).height_m) / (2.0 * step_s);
        let WaterSample { normal, velocity_m_s, .. } = at(position_m, 1);
        (slope.distance(-normal.xz() / normal.y), rate_m_s + velocity_m_s.xz().dot(slope) - velocity_m_s.y)
    });
    let (slopes, rates): (Vec<_>, Vec<_>) = errors.unzip();
    (rms(slopes), rms(rates))
}

#[test]
fn normal_and_velocity_agree_with_the_height_s_own_derivatives() {
    for depth in [Depth::Deep, Depth::Metres(12.0)] {
        let sea = sea(&SeaSettings::new(Waves::height(2.0, 7.0).coming_from(1.0)).with_depth(depth));
        let exact = [-1e-4, 0.0, 1e-4].map(|dt| ExactWater::new(&sea, 9.0 + dt).unwrap());
        let (slope, rate_m_s) = derivative_errors(|at, time| exact[time].sample(at), 1e-4, 1e-4);
        assert!(slope < 1e-4 && rate_m_s < 1e-4, "exact: {slope}, {rate_m_s}");

        let fast = [-2e-3, 0.0, 2e-3].map(|dt| water_at(&sea, 9.0 + dt));
        let (slope, rate_m_s) = derivative_errors(|at, time| fast[time].sample(at), 5e-3, 2e-3);
        println!("cpu: slope {slope}, rate {rate_m_s} m/s");
        assert!(slope < 0.01 && rate_m_s < 0.02, "cpu: {slope}, {rate_m_s}");
    }
}

#[test]
fn a_batch_gives_the_very_same_values_as_single_queries() {
    let water = water_at(&sea_of(Waves::height(6.0, 10.0)), 3.0);
    for count in [0, 1, 7, 16, 37] {
        let positions_m = scatter(count, DVec2::ZERO, 900.0);
        let mut samples = vec![WaterSample::default(); count];
        water.samples(&positions_m, &mut samples).unwrap();
        for ((&at, sample), height_m) in positions_m.iter().zip(samples).zip(heights(&water, &positions_m)) {
            assert_eq!((sample, height_m), (water.sample(at), water.height_m(at)));
            assert!((sample.height_m - height_m).abs() < 1e-5);
        }
    }
    assert!(water.heights_m(&[DVec2::ZERO], &mut []).is_err());
}

#[test]
fn the_surface_does_not_depend_on_the_times_before() {
    let sea = sea_of(Waves::default());
    let mut wandering = water_at(&sea, 500.0);
    wandering.set_time(-3.0).unwrap();
    assert_eq!(wandering.sample(DVec2::ONE), water_at(&sea, -3.0).sample(DVec2::ONE));
}

#[test]
fn a_view_of_the_long_waves_leaves_out_only_ripples() {
    let water = Water::new(&sea_of(Waves::default()));
    let long = water.waves_longer_than(8.0);
    let lost_m = rms(scatter(2000, DVec2::ZERO, 900.0).into_iter().map(|at| long.height_m(at) - water.height_m(at)));
    // The tail above k holds α/4k², and the cascade that goes starts at 1.3 rad/m.
    assert_close(lost_m, (0.0101_f64 / 4.0).sqrt() / 1.3, 0.25, "RMS height of the ripples");
}

#[test]
fn a_ray_stops_where_it_first_crosses_the_surface() {
    let water = water_at(&sea_of(Waves::height(6.0, 10.0)), 8.0);
    let mut random = fastrand::Rng::with_seed(1);
    for start_m in scatter(200, DVec2::ZERO, 900.0) {
        let side = if random.bool() { 1.0 } else { -1.0 };
        let direction = DVec2::from_angle(TAU * random.f64()).extend(-side * (0.02 + random.f64().powi(3))).xzy();
        let ray = Ray::new(start_m.extend(side * 8.0).xzy(), direction);
        let hit = water.cast_ray(ray).expect("a ray that crosses the mean level");
        assert!((hit.position_m.y - water.height_m(hit.position_m.xz())).abs() < 1e-3);

        let before = (0..400).map(|i| ray.origin_m.lerp(hit.position_m, f64::from(i) / 400.0));
        assert!(
            before.into_iter().all(|at| side * (at.y - water.height_m(at.xz())) > -0.02),
            "it passed through a crest"
        );
        assert_eq!(water.cast_ray(Ray::between(ray.origin_m, ray.origin_m.lerp(hit.position_m, 0.9))), None);
    }
}

#[test]
fn rays_meet_a_flat_sea_and_an_exact_one_where_geometry_says() {
    let flat = Water::new(&sea(&SeaSettings::calm()));
    let hit = flat.cast_ray(Ray::new(DVec3::Y * 3.0, DVec3::new(4.0, -3.0, 0.0))).unwrap();
    assert_close(hit.distance_m, 5.0, 1e-6, "distance");
    for direction in [DVec3::Y, DVec3::X, DVec3::ZERO, DVec3::NAN] {
        assert_eq!(flat.cast_ray(Ray::new(DVec3::Y, direction)), None);
    }

    // A level ray half way up a cosine meets it a sixth of a wavelength before the crest.
    let sea = sea(&SeaSettings::new(Waves::regular(2.0, 8.0)).with_chop(0.0));
    let wavelength_m = sea.cascades()[0].tile().length_m;
    let ray = Ray::new(DVec3::new(-0.5 * wavelength_m, 0.5, 0.0), DVec3::X);
    let hit = ExactWater::new(&sea, 0.0).unwrap().cast_ray(ray).unwrap();
    assert_close(hit.position_m.x, -wavelength_m / 6.0, 1e-5, "x");
}

#[test]
fn a_query_at_nan_finds_still_water_and_leaves_its_neighbours_alone() {
    let sea = sea_of(Waves::default());
    let mut water = Water::new(&sea);
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let positions_m = [DVec2::new(bad, 0.0), DVec2::ONE, DVec2::new(0.0, bad)];
        assert_eq!(heights(&water, &positions_m), [0.0, water.height_m(DVec2::ONE), 0.0]);
        assert_eq!(water.sample(positions_m[0]), WaterSample::default());
        assert_eq!(ExactWater::new(&sea, 0.0).unwrap().sample(positions_m[0]), WaterSample::default());
        assert!(water.set_time(bad).is_err() && ExactWater::new(&sea, bad).is_err());
    }
    assert_eq!(water.time_s(), 0.0);
}

#[test]
fn any_valid_sea_is_finite_everywhere() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut between = |low: f64, high: f64| match random.u8(..4) {
        0 => low,
        1 => high,
        _ => low * (high / low).powf(random.f64()),
    };
    for case in 0..45 {
        let waves = match case % 3 {
            0 => Waves::wind(between(1e-3, 70.0), Some(between(1.0, 1e9))),
            1 => Waves::height(between(1e-9, 100.0), between(0.5, 40.0)).with_spectrum(Spectrum::Tma { gamma: 20.0 }),
            _ => Waves::regular(between(1e-9, 100.0), between(0.1, 1000.0)),
        };
        let mut settings =
            SeaSettings::new(waves).with_depth(Depth::Metres(between(0.1, 2e4))).with_chop(between(0.1, 3.0));
        settings.gravity_m_s2 = between(0.1, 100.0);
        let sea = sea(&settings);
        let (water, at) = (water_at(&sea, 1e10), DVec2::new(1e9, -3.0));
        for sample in [water.sample(at), ExactWater::new(&sea, 1e10).unwrap().sample(at)] {
            let finite =
                sample.height_m.is_finite() && sample.velocity_m_s.is_finite() && sample.normal.is_normalized();
            assert!(finite && sea.statistics().tp_s.is_finite() && sea.wind_m_s().is_finite(), "{settings:?}");
        }
        assert!(water.cast_ray(Ray::new(DVec3::Y * 1e9, DVec3::NEG_Y)).is_some(), "{settings:?}");
    }
}

#[test]
fn the_evaluator_fits_in_16_megabytes_and_a_tick_allocates_nothing() {
    let mut built = None;
    let building = allocation_counter::measure(|| built = Some(Water::new(&sea_of(Waves::default()))));
    println!("{} bytes held, {} at most", building.bytes_current, building.bytes_max);
    assert!(building.bytes_max < 16_000_000);

    let (mut water, positions_m) = (built.unwrap(), scatter(40, DVec2::ZERO, 100.0));
    let (mut heights_m, mut samples) = ([0.0; 40], [WaterSample::default(); 40]);
    let ticking = allocation_counter::measure(|| {
        water.set_time(1.0).unwrap();
        water.heights_m(&positions_m, &mut heights_m).unwrap();
        water.samples(&positions_m, &mut samples).unwrap();
        water.cast_ray(Ray::new(DVec3::Y * 9.0, DVec3::NEG_ONE));
    });
    assert_eq!(ticking.count_total, 0);
}

#[test]
fn under_a_low_wave_pressure_and_motion_are_airy_s() {
    for depth_m in [1e4, 12.0] {
        let (a, omega, time_s) = (0.01, TAU / 7.0, 3.3);
        let settings = SeaSettings::new(Waves::regular(2.0 * a, 7.0).coming_from(PI))
            .with_depth(Depth::Metres(depth_m))
            .with_current(DVec2::new(0.0, 1.5));
        let (k, sea) = (settings.dispersion().wavenumber(omega), sea(&settings));
        let (mut water, exact) = (Water::new(&sea), ExactWater::new(&sea, time_s).unwrap());
        water.set_time(time_s).unwrap();
        for point_m in (1..40).map(|i| DVec3::new(7.0, -0.3, 2.0) * f64::from(i)) {
            let (sin, cos) = (k * point_m.x - omega * time_s).sin_cos();
            let (kh, ky) = ((k * depth_m).min(40.0), k * point_m.y);
            let (level, upward) = (a * (kh + ky).cosh() / kh.sinh(), a * (kh + ky).sinh() / kh.sinh());
            for flow in [water.flow(point_m), exact.flow(point_m)] {
                let head_m = flow.pressure_pa / (1025.0 * 9.81) + point_m.y;
                assert!((head_m - level * kh.tanh() * cos).abs() < 0.005 * a, "{flow:?}");
                let velocity_m_s = DVec3::new(omega * level * cos, omega * upward * sin, 1.5);
                assert!(flow.velocity_m_s.abs_diff_eq(velocity_m_s, 0.005 * a), "{flow:?}");
                let acceleration_m_s2 = DVec3::new(level * sin, -upward * cos, 0.0) * omega * omega;
                assert!(flow.acceleration_m_s2.abs_diff_eq(acceleration_m_s2, 0.005 * a), "{flow:?}");
            }
        }
    }
}

#[test]
fn the_slices_give_the_direct_sum_s_flow_at_every_depth() {
    for (hs_m, tp_s) in PROMISED_SEAS {
        let sea = sea_of(Waves::height(hs_m, tp_s));
        let (mut water, exact) = (Water::new(&sea), ExactWater::new(&sea, 9.0).unwrap());
        // The slices are made at one time, and must follow to the next.
        water.flow(DVec3::ZERO);
        water.set_time(9.0).unwrap();
        for depth_m in [0.0, 1.0, 4.0, 15.0, 60.0] {
            let under = |at: DVec2| DVec3::new(at.x, water.height_m(at) - depth_m, at.y);
            let points_m: Vec<_> = scatter(40, DVec2::ZERO, 2000.0).into_iter().map(under).collect();
            let pairs: Vec<_> = points_m.iter().map(|&at| (water.flow(at), exact.flow(at))).collect();
            let head_m = rms(pairs.iter().map(|(a, b)| (a.pressure_pa - b.pressure_pa) / (1025.0 * 9.81)));
            let speed_m_s = rms(pairs.iter().map(|(a, b)| a.velocity_m_s.distance(b.velocity_m_s)));
            println!("Hs {hs_m} m, {depth_m} m down: head {head_m:.4} m, velocity {speed_m_s:.4} m/s");
            assert!(head_m < 0.005 * hs_m && speed_m_s < 0.08);
            assert!(depth_m > 0.0 || pairs.iter().all(|(flow, _)| flow.pressure_pa < 10.0));
        }
        let aloft = water.flow(DVec3::Y * 50.0);
        assert!(aloft.pressure_pa == 0.0 && aloft.depth_m < -30.0);
        assert_eq!(water.flow(DVec3::NAN), exact.flow(DVec3::NAN));
    }
}

#[test]
fn a_tolerance_is_met_whether_loose_or_tight() {
    let (sea, positions_m) = (sea_of(Waves::height(2.0, 6.0)), scatter(300, DVec2::ZERO, 2000.0));
    let exact = ExactWater::new(&sea, 0.0).unwrap();
    for tolerance_m in [0.001, 0.05] {
        let found_m = heights(&Water::with_tolerance(&sea, tolerance_m).unwrap(), &positions_m);
        let error_m = rms(found_m.iter().zip(&positions_m).map(|(found_m, &at)| found_m - exact.height_m(at)));
        assert!(error_m <= tolerance_m, "{error_m} m, for {tolerance_m} m");
    }
}

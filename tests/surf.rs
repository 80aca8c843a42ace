//! Waves shoal, turn, break and run up a beach as theory and measurement say, alike for every evaluator.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use deepswell::glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};
use deepswell::{
    Berth, BodySettings, Change, Chart, Depth, ExactWater, Heightfield, Land, Ray, Sea, SeaSettings, Shelter,
    Spreading, Structure, Tide, Transition, Water, WaterSample, Waves, World,
};

use crate::common::{self, assert_close, assert_one_sea, cell, cuboid, rms, scatter, sea, water_at};

/// A plane beach whose shoreline is the z axis, with the sea to the north.
struct Beach {
    slope: f64,
    land: Land,
    sea: Sea,
}

impl Beach {
    fn new(slope: f64, deepest_m: f64, length_m: f64, settings: &SeaSettings) -> Self {
        let (inland_m, offshore_m) = (8.0 / slope, deepest_m / slope);
        let middle_m = DVec2::X * 0.5 * (offshore_m - inland_m);
        let chart = Chart::new(middle_m, DVec2::new(inland_m + offshore_m, length_m), UVec2::splat(2));
        let land = land_of(chart, |position_m| settings.level_m - slope * position_m.x);
        Self { slope, sea: sea(&land.shelter(settings).unwrap()), land }
    }

    /// Places along the contour of one depth, well away from the beach's ends.
    fn contour_m(&self, depth_m: f64) -> Vec<DVec2> {
        (-20..20).map(|step| DVec2::new(depth_m / self.slope, 17.3 * f64::from(step))).collect()
    }
}

fn land_of(chart: Chart, height_m: impl Fn(DVec2) -> f64) -> Land {
    let heights_m = chart.positions_m().map(|position_m| height_m(position_m) as f32);
    Land::default().with_heightfield(Heightfield::new(chart, heights_m).unwrap())
}

fn swell() -> SeaSettings {
    SeaSettings::new(Waves::swell(1.5, 9.0).coming_from(0.2))
}

fn small_beach(settings: &SeaSettings) -> Beach {
    Beach::new(0.05, 45.0, 1400.0, settings)
}

fn shared_beach() -> &'static Beach {
    static BEACH: LazyLock<Beach> = LazyLock::new(|| small_beach(&swell()));
    &BEACH
}

fn in_the_surf(count: usize) -> Vec<DVec2> {
    scatter(count, DVec2::X * 60.0, 160.0)
}

/// Samples at some positions, at 300 times that are `interval_s` apart.
fn record(sea: &Sea, positions_m: &[DVec2], start_s: f64, interval_s: f64) -> Vec<WaterSample> {
    let (mut water, mut samples) = (Water::new(sea), Vec::new());
    for step in 0..300 {
        water.set_time(start_s + interval_s * f64::from(step)).unwrap();
        let over_level = |sample: WaterSample| {
            let mut sample = sample;
            sample.height_m -= water.level_m();
            sample
        };
        samples.extend(positions_m.iter().map(|&position_m| over_level(water.sample(position_m))));
    }
    samples
}

fn hs_of_m(samples: &[WaterSample]) -> f64 {
    let mean_m = samples.iter().map(|sample| sample.height_m).sum::<f64>() / samples.len() as f64;
    4.0 * rms(samples.iter().map(|sample| sample.height_m - mean_m))
}

fn hs_m(sea: &Sea, positions_m: &[DVec2]) -> f64 {
    hs_of_m(&record(sea, positions_m, 0.0, 13.7))
}

/// The bearing that waves come from. Water moves with a wave on its crest.
fn bearing_deg(samples: &[WaterSample]) -> f64 {
    let flux: DVec2 = samples.iter().map(|sample| sample.height_m * sample.velocity_m_s.xz()).sum();
    (-flux).to_angle().to_degrees()
}

/// The height that the highest 2% of the runs up a beach pass.
fn run_up_m(beach: &Beach) -> f64 {
    let mut water = Water::new(&beach.sea);
    let mut edges_m = vec![Vec::new(); 6];
    for step in 0..2000 {
        water.set_time(0.5 * f64::from(step)).unwrap();
        for (transect, edges_m) in (0..).zip(&mut edges_m) {
            let is_wet = |ground_m: f64| {
                water.height_m(DVec2::new(-ground_m / beach.slope, 130.0 * f64::from(transect - 3))) > ground_m
            };
            let (mut wet_m, mut dry_m) = (-2.0, 4.0);
            for _ in 0..10 {
                let middle_m = f64::midpoint(wet_m, dry_m);
                *if is_wet(middle_m) { &mut wet_m } else { &mut dry_m } = middle_m;
            }
            edges_m.push(wet_m);
        }
    }
    let mut peaks_m = Vec::new();
    for edges_m in &mut edges_m {
        edges_m.dedup();
        peaks_m.extend(
            edges_m.array_windows().filter(|[before, at, after]| at > before && at > after).map(|window| window[1]),
        );
    }
    peaks_m.sort_by(f64::total_cmp);
    peaks_m[peaks_m.len() * 98 / 100]
}

fn assert_follows_the_reference(name: &str, [open_hs_m, tp_s, angle_deg, s, slope]: [f64; 5]) {
    let waves =
        Waves::height(open_hs_m, tp_s).coming_from(angle_deg.to_radians()).with_spreading(Spreading::Cos2s { s });
    let deep_wavelength_m = 9.81 * tp_s * tp_s / TAU;
    let beach = Beach::new(slope, 0.6 * deep_wavelength_m, 10_000.0, &SeaSettings::new(waves));
    let mut failures = Vec::new();
    for row in common::reference(&format!("beach_{name}.csv")) {
        let value = |column| cell(&row, column).unwrap();
        let depth_m = value("depth_m");
        if depth_m < open_hs_m.max(2.0) {
            continue;
        }
        let samples = record(&beach.sea, &beach.contour_m(depth_m), 0.0, 13.7);
        let height_error = hs_of_m(&samples) / value("hs_breaking_m") - 1.0;
        let turn_error_deg = bearing_deg(&samples) - value("direction_breaking_deg");
        println!("{name}, {depth_m} m deep: Hs {:+.1}%, direction {turn_error_deg:+.1}°", 100.0 * height_error);
        let tolerance = if value("breaking_share_0to1") < 0.001 { 0.03 } else { 0.06 };
        if height_error.abs() > tolerance || (depth_m < 0.15 * deep_wavelength_m && turn_error_deg.abs() > 2.0) {
            failures.push(depth_m);
        }
    }

    let scale_m = (open_hs_m * deep_wavelength_m).sqrt();
    let stockdon_m = 1.1 * scale_m * (0.35 * slope + 0.5 * (0.563 * slope * slope + 0.004).sqrt());
    let found_m = run_up_m(&beach);
    println!("{name}: run-up {found_m:.2} m, against Stockdon's {stockdon_m:.2} m");
    assert_close(found_m, stockdon_m, 0.25, "the run-up");
    assert!(failures.is_empty(), "{name} is off at the depths {failures:?}");
}

#[test]
fn a_long_swell_follows_the_reference_up_a_beach() {
    assert_follows_the_reference("swell", [1.5, 12.0, 30.0, 50.0, 0.0333]);
}

#[test]
fn a_wind_sea_follows_the_reference_up_a_beach() {
    assert_follows_the_reference("wind", [2.0, 8.0, 20.0, 10.0, 0.02]);
}

#[test]
fn a_storm_follows_the_reference_up_a_steep_beach() {
    assert_follows_the_reference("storm", [4.0, 10.0, 0.0, 15.0, 0.05]);
}

#[test]
fn an_oblique_sea_follows_the_reference_up_a_beach() {
    assert_follows_the_reference("oblique", [1.0, 7.0, 45.0, 40.0, 0.025]);
}

#[test]
fn a_regular_wave_shoals_by_the_conservation_of_its_flux_at_every_level_of_the_tide() {
    let settings = SeaSettings::new(Waves::regular(0.1, 6.0)).with_tide(Tide::new(0.25, 1e6).with_high_water_at(2.5e5));
    let beach = Beach::new(0.05, 40.0, 1000.0, &settings);
    let group_speed = |depth| {
        let dispersion = settings.clone().with_depth(depth).dispersion();
        dispersion.group_speed(dispersion.wavenumber(TAU / 6.0))
    };
    for depth_m in [35.0, 28.0, 25.0, 15.0, 8.0, 3.0] {
        let expected_m = 0.1 * 2_f64.sqrt() * (group_speed(Depth::Deep) / group_speed(Depth::Metres(depth_m))).sqrt();
        let found_m = hs_of_m(&record(&beach.sea, &[DVec2::X * depth_m / 0.05], 0.0, 0.1));
        assert_close(found_m, expected_m, 0.1, &format!("Hs at {depth_m} m"));
    }
}

#[test]
fn a_reef_focuses_the_waves_and_they_wrap_round_an_island() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(1200.0), UVec2::splat(151));
    let mound = |top_m: f64| land_of(chart, move |position_m| top_m - 0.1 * position_m.length());
    let settings = SeaSettings::new(Waves::swell(1.0, 9.0));
    let reef = sea(&mound(-4.0).shelter(&settings).unwrap());
    let focus_m = hs_m(&reef, &scatter(10, DVec2::X * -30.0, 20.0));
    assert!(focus_m > 1.3, "{focus_m} m");

    // On the island's eastern shore, waves from the north have turned toward the west.
    let island = sea(&mound(12.0).shelter(&settings).unwrap());
    let side = record(&island, &scatter(10, DVec2::Y * 145.0, 8.0), 0.0, 13.7);
    assert!(bearing_deg(&side) > 35.0 && hs_of_m(&side) > 0.3, "{}°, {} m", bearing_deg(&side), hs_of_m(&side));
}

#[test]
fn every_evaluator_has_the_same_surf_through_weather_and_tide_in_a_mountain_lake() {
    let rougher = Change::new(Transition::new(0.0, 60.0), &SeaSettings::new(Waves::height(2.5, 8.0)));
    let changing = swell().with_level(3812.0).with_tide(Tide::new(0.5, 100.0)).with_change(rougher);
    let positions_m = in_the_surf(500);
    for (sea, time_s) in [(&shared_beach().sea, common::YEAR_S), (&small_beach(&changing).sea, 21.0)] {
        let (water, exact) = (water_at(sea, time_s), ExactWater::new(sea, time_s).unwrap());
        let expected: Vec<WaterSample> = positions_m.iter().map(|&position_m| exact.sample(position_m)).collect();
        let expected_m: Vec<f64> = expected.iter().map(|sample| sample.height_m).collect();
        assert!((0.2..1.0).contains(&rms(expected_m.iter().map(|height_m| height_m - water.level_m()))));

        let (mut heights_m, mut samples) = (vec![0.0; 500], vec![WaterSample::default(); 500]);
        water.heights_m(&positions_m, &mut heights_m).unwrap();
        water.samples(&positions_m, &mut samples).unwrap();
        assert_one_sea(&heights_m, &expected_m, "cpu in the surf");
        assert!(
            positions_m.iter().zip(&heights_m).all(|(&position_m, &height_m)| water.height_m(position_m) == height_m)
        );
        let pairs = || samples.iter().zip(&expected);
        assert!(rms(pairs().map(|(found, expected)| found.velocity_m_s.distance(expected.velocity_m_s))) < 0.05);
        #[cfg(feature = "backends")]
        {
            let mut ocean = crate::ocean::ocean(sea, deepswell::gpu::OceanSettings::default());
            crate::ocean::read(&mut ocean, 0.0, &positions_m);
            let drawn = crate::ocean::read(&mut ocean, time_s, &positions_m);
            assert_one_sea(&drawn.heights_m, &expected_m, "gpu in the surf");
            assert!(
                rms(drawn.normals.iter().zip(&expected).map(|(normal, expected)| normal.distance(expected.normal)))
                    < 0.08
            );
        }
    }
}

#[test]
fn the_surf_s_velocity_and_pressure_follow_its_surface() {
    let sea = &shared_beach().sea;
    let [before, water, after] = [39.99, 40.0, 40.01].map(|time_s| water_at(sea, time_s));
    let (mut rises_m_s, mut errors_m_s) = (Vec::new(), Vec::new());
    for position_m in scatter(400, DVec2::X * 70.0, 100.0) {
        let sample = water.sample(position_m);
        let step_m = 0.01 * sample.velocity_m_s.xz();
        let rise_m_s = (after.height_m(position_m + step_m) - before.height_m(position_m - step_m)) / 0.02;
        rises_m_s.push(rise_m_s);
        errors_m_s.push(rise_m_s - sample.velocity_m_s.y);

        let just_under = water.flow(DVec3::new(position_m.x, sample.height_m - 0.1, position_m.y));
        assert_close(just_under.pressure_pa, 0.1 * 1025.0 * 9.81, 0.25, "the pressure 10 cm down");
    }
    // The surf does not carry the short cascades' waves along, which is the error that remains.
    let error = rms(errors_m_s) / rms(rises_m_s);
    assert!(error < 0.15, "{error}");
}

#[test]
fn a_ray_finds_a_swash_that_is_higher_than_the_open_sea_s_waves() {
    let beach = Beach::new(0.1, 45.0, 600.0, &SeaSettings::new(Waves::regular(0.4, 14.0)).with_level(-30.0));
    let water = water_at(&beach.sea, 3.0);
    for position_m in scatter(100, DVec2::X * 20.0, 60.0) {
        let target_m = DVec3::new(position_m.x, water.height_m(position_m), position_m.y);
        let hit =
            water.cast_ray(Ray::new(target_m + DVec3::new(1.0, 20.0, 0.0), DVec3::new(-1.0, -20.0, 0.0))).unwrap();
        assert!(hit.position_m.distance(target_m) < 0.01, "{hit:?} for {target_m}");
    }
}

#[test]
fn between_two_baked_levels_the_surf_is_that_of_a_bake_at_that_level() {
    // The level is 0.25 m, and all but steady, for the whole record.
    let period_s = 1e8;
    let tidal = small_beach(&swell().with_tide(Tide::new(0.5, period_s).with_high_water_at(period_s / 6.0)));
    let steady = sea(&tidal.land.shelter(&swell().with_level(0.25)).unwrap());
    for depth_m in [6.0, 3.0, 2.0, 1.0, 0.5, 0.0] {
        let [found_m, expected_m] = [&tidal.sea, &steady].map(|sea| hs_m(sea, &tidal.contour_m(depth_m)));
        println!("{} m deep: {:+.1}%", depth_m + 0.25, 100.0 * (found_m / expected_m - 1.0));
        assert_close(found_m, expected_m, 0.1, "Hs in the surf");
    }
}

#[test]
fn breakers_come_in_sets_and_lean_forward() {
    let beach = shared_beach();
    let mut water = Water::new(&beach.sea);
    let (mut breaking_by_minute, mut rises_m_s) = ([0; 20], Vec::new());
    for step in 0..2400 {
        water.set_time(0.5 * step as f64).unwrap();
        breaking_by_minute[step / 120] += u32::from(water.surf(DVec2::X * 55.0).breaking > 0.3);
        assert_eq!(water.surf(DVec2::X * 200.0).breaking, 0.0);
        rises_m_s.push(water.sample(DVec2::X * 30.0).velocity_m_s.y);
    }
    assert!(
        breaking_by_minute.contains(&0) && breaking_by_minute.iter().any(|&count| count > 3),
        "{breaking_by_minute:?}"
    );
    // A front that is steeper than the back passes sooner.
    let rising_share = rises_m_s.iter().filter(|&&rise_m_s| rise_m_s > 0.0).count() as f64 / 2400.0;
    assert!(rising_share < 0.45, "{rising_share}");
}

#[test]
fn debris_washes_ashore() {
    let beach = shared_beach();
    let mut world = World::new(&beach.sea);
    world.add_land(&beach.land).unwrap();
    let add = |z_m: f64| {
        let berth = Berth::at(DVec2::new(50.0, z_m));
        world.add(&BodySettings::floating_box(DVec3::new(0.8, 0.4, 0.6), 80.0).with_berth(berth)).unwrap()
    };
    let crates = [-60.0, 0.0, 70.0].map(add);
    world.advance_to(240.0).unwrap();
    for position_m in crates.map(|id| world.state(id).unwrap().position_m) {
        assert!((-30.0..6.0).contains(&position_m.x), "{position_m}");
    }
}

#[test]
fn a_painted_shelter_scales_the_surf() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(6000.0), UVec2::splat(13));
    let painted = small_beach(&swell().with_shelter(Shelter::new(chart, [Vec4::splat(0.4); 169]).unwrap()));
    let contour_m = painted.contour_m(6.0);
    assert_close(hs_m(&painted.sea, &contour_m), 0.4 * hs_m(&shared_beach().sea, &contour_m), 0.03, "Hs");
}

#[test]
fn a_looping_sea_s_surf_loops() {
    let mut settings = swell();
    settings.loop_s = Some(120.0);
    let beach = Beach::new(0.1, 45.0, 400.0, &settings);
    let [first, second] = [7.0, 127.0].map(|time_s| water_at(&beach.sea, time_s));
    assert!(rms(in_the_surf(100).into_iter().map(|at_m| first.height_m(at_m) - second.height_m(at_m))) < 1e-4);
}

#[test]
fn awkward_land_gives_finite_and_bounded_water() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(300.0), UVec2::splat(101));
    let lagoon = land_of(chart, |position_m| if (70.0..100.0).contains(&position_m.length()) { 9.0 } else { -3.0 });
    let overhang = [([-40.0, -9.0, -40.0], [0.0, 2.0, 40.0]), ([-40.0, 2.0, -40.0], [30.0, 5.0, 40.0])]
        .map(|(min_m, max_m)| cuboid(min_m.into(), max_m.into()));
    let cases = [
        ("a cliff", land_of(chart, |position_m| if position_m.x < 0.0 { 80.0 } else { -6.0 })),
        ("a lagoon", lagoon),
        ("spikes", land_of(chart, |position_m| if position_m % 30.0 == DVec2::ZERO { 900.0 } else { -5.0 })),
        ("pits", land_of(chart, |position_m| if position_m % 30.0 == DVec2::ZERO { -900.0 } else { -1.0 })),
        ("a plateau", land_of(chart, |_| 20.0)),
        ("a flat at the waterline", land_of(chart, |_| 0.0)),
        ("a bank that is shallower than the waves are high", land_of(chart, |_| -0.3)),
        ("a deep bed", land_of(chart, |_| -500.0)),
        ("an overhang", Land::default().with_structure(Structure::new(overhang.concat()).unwrap())),
    ];
    for (name, land) in cases {
        for depth in [Depth::Deep, Depth::Metres(12.0)] {
            let sea = sea(&land.shelter(&SeaSettings::new(Waves::height(6.0, 10.0)).with_depth(depth)).unwrap());
            let water = water_at(&sea, 77.0);
            for position_m in scatter(3000, DVec2::ZERO, 500.0) {
                let sample = water.sample(position_m);
                let flow = water.flow(DVec3::new(position_m.x, -1.0, position_m.y));
                let is_sensible =
                    sample.height_m.abs() < 9.0 && sample.velocity_m_s.length() < 25.0 && sample.normal.y > 0.0;
                assert!(
                    is_sensible && flow.pressure_pa.is_finite() && flow.velocity_m_s.is_finite(),
                    "{name} at {position_m}: {sample:?}"
                );
            }
            if name == "a lagoon" {
                assert!(hs_m(&sea, &scatter(20, DVec2::ZERO, 70.0)) < 0.4);
            }
        }
    }
}

#[test]
fn a_bake_reports_its_progress_once_and_is_the_same_from_any_thread() {
    let later = Change::new(Transition::new(100.0, 10.0), &SeaSettings::new(Waves::height(1.1, 7.0)));
    let settings = SeaSettings::new(Waves::height(0.9, 7.0)).with_change(later);
    let heights_m = |beach: Beach| {
        let water = water_at(&beach.sea, 105.0);
        in_the_surf(50).into_iter().map(|position_m| water.height_m(position_m)).collect::<Vec<_>>()
    };
    let beach = Beach::new(0.1, 30.0, 300.0, &settings);
    let mut shares = Vec::new();
    beach.sea.bake_ahead(0.0..200.0, |share| shares.push(share)).unwrap();
    assert!(shares.len() > 20 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    beach.sea.bake_ahead(0.0..200.0, |_| panic!("it is baked already")).unwrap();
    assert!(beach.sea.bake_in_background(0.0..200.0));
    let expected_m = heights_m(beach);

    let again = Beach::new(0.1, 30.0, 300.0, &settings);
    assert!(!again.sea.bake_in_background(0.0..200.0));
    assert_eq!(heights_m(again), expected_m);
}

#[cfg(all(feature = "render", feature = "backends"))]
#[test]
fn the_drawn_surf_is_the_simulated_one() {
    use crate::common::studio::{Studio, camera};
    let beach = small_beach(&swell().with_level(120.0).with_tide(Tide::new(0.4, 60.0)));
    let mut studio = Studio::new(&beach.sea, deepswell::render::Quality::Medium);
    studio.renderer.set_land(&beach.land).unwrap();
    let water = water_at(&beach.sea, studio.time_s);
    let eye_m = DVec3::new(25.0, 126.0, 0.0);
    let points_m = studio.points_m(&camera(eye_m, DVec3::new(1.0, -0.6, 0.0), 60.0), &[]);
    let near_m: Vec<DVec3> = points_m.into_iter().filter(|point_m| point_m.distance(eye_m) < 30.0).collect();
    let error_m = rms(near_m.iter().map(|point_m| point_m.y - water.height_m(point_m.xz())));
    println!("{:.2} cm RMS over {} pixels", 100.0 * error_m, near_m.len());
    assert!(near_m.len() > 20_000 && error_m < 0.02);
}

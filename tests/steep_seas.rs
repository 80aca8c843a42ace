//! Steep and shallow seas, and seas on a current.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DVec2, DVec3, Vec3};
use deepswell::{Bake, Change, Depth, ExactWater, Ray, SeaSettings, Spectrum, Spreading, Transition, Waves};

use crate::common::{PLACES_AND_TIMES, assert_close, assert_one_sea, rms, scatter, sea, sea_of, water_at};

/// Seas that would fold at the chop that they ask for.
pub fn too_steep() -> Vec<SeaSettings> {
    let steep = || SeaSettings::new(Waves::height(8.0, 5.0));
    vec![
        steep(),
        SeaSettings::new(Waves::height(4.0, 9.0)).with_depth(Depth::Metres(1.0)),
        SeaSettings::new(Waves::height(3.0, 1.0).with_spreading(Spreading::LongCrested)),
        SeaSettings::new(Waves::regular(100.0, 10.0)),
        SeaSettings::new(Waves::wind(30.0, Some(1e5))).with_swell(Waves::regular(9.0, 8.0)).with_chop(3.0),
        SeaSettings::calm().with_change(Change::new(Transition::new(0.0, 12.0), &steep())),
    ]
}

#[test]
fn the_cpu_keeps_the_centimetre_in_seas_too_steep_for_their_chop() {
    for settings in too_steep() {
        let (sea, positions_m) = (sea(&settings), scatter(200, DVec2::ZERO, 3000.0));
        let (water, exact) = (water_at(&sea, 7.0), ExactWater::new(&sea, 7.0).unwrap());
        let found_m: Vec<f64> = positions_m.iter().map(|&at_m| water.height_m(at_m)).collect();
        let expected_m: Vec<f64> = positions_m.iter().map(|&at_m| exact.height_m(at_m)).collect();
        assert!(sea.at(7.0).chop() < settings.chop);
        assert_one_sea(&found_m, &expected_m, &format!("{:?}", settings.waves.strength));
    }
}

#[test]
fn a_regular_wave_keeps_its_chop_up_to_gerstner_s_cusp() {
    let k = TAU * TAU / 9.81 / 9.0;
    assert_eq!(sea_of(Waves::regular(2.0 * 0.97 / k, 3.0)).chop(), 1.0);
    for steepness in [1.1, 2.0] {
        let chop = sea_of(Waves::regular(2.0 * steepness / k, 3.0).coming_from(0.3)).chop();
        assert!((0.97..=1.0).contains(&(chop * steepness)), "{chop}");
    }
}

#[test]
fn the_chop_falls_smoothly_as_a_sea_steepens_and_only_then() {
    let steep = SeaSettings::new(Waves::height(12.0, 5.0));
    let rising = sea(&SeaSettings::calm().with_change(Change::new(Transition::new(0.0, 100.0), &steep)));
    let chops: Vec<f64> = (0..=100).map(|second| rising.at(second.into()).chop()).collect();
    assert_eq!((chops[30], chops[100]), (1.0, sea(&steep).chop()));
    assert!(chops[100] < 0.5 && chops.windows(2).all(|pair| (0.0..0.06).contains(&(pair[0] - pair[1]))), "{chops:?}");
    // Plain steps hold each of these to the centimetre, and only just.
    for (waves, chop) in [(Waves::default(), 3.0), (Waves::height(8.0, 5.0), 0.47), (Waves::height(0.3, 1.5), 2.3)] {
        assert_eq!(sea(&SeaSettings::new(waves).with_chop(chop)).chop(), chop);
    }
}

#[test]
fn the_mean_level_stays_at_zero_while_the_chop_falls() {
    let steep = SeaSettings::new(Waves::regular(20.0, 5.0));
    let sea = sea(&SeaSettings::calm().with_change(Change::new(Transition::new(0.0, 10.0), &steep)));
    let (water, wavelength_m) = (water_at(&sea, 6.0), 9.81 * 25.0 / TAU);
    let sum_m: f64 = (0..2000).map(|step| water.height_m(DVec2::X * wavelength_m * f64::from(step) / 2000.0)).sum();
    assert!(sea.at(6.0).chop() < 0.8 && (sum_m / 2000.0).abs() < 0.01, "{sum_m}");
}

#[cfg(feature = "scene")]
#[test]
fn the_built_in_scenes_keep_their_chop() {
    for name in deepswell::Scene::names() {
        let settings = deepswell::Scene::named(name).unwrap().sea;
        let sea = sea(&settings);
        assert_eq!([sea.chop(), sea.at(1e4).chop()], [settings.chop; 2], "{name}");
    }
}

#[test]
fn a_wind_s_sea_is_no_higher_than_its_depth_allows() {
    let hs_m = |waves: Waves, depth: Depth| sea(&SeaSettings::new(waves).with_depth(depth)).statistics().hs_m;
    for spectrum in [Spectrum::default(), Spectrum::PiersonMoskowitz, Spectrum::Tma { gamma: 3.3 }] {
        for (wind_m_s, depth_m) in [(20.0, 1.0), (60.0, 8.0)] {
            let waves = Waves::wind(wind_m_s, None).with_spectrum(spectrum);
            assert_close(hs_m(waves, Depth::Metres(depth_m)), 0.55 * depth_m, 0.01, "Hs");
        }
    }
    assert_close(
        hs_m(Waves::default(), Depth::Metres(4.0)),
        hs_m(Waves::default(), Depth::Deep),
        0.002,
        "room to spare",
    );
    assert_close(hs_m(Waves::height(2.0, 6.0), Depth::Metres(1.0)), 2.0, 0.01, "a given height");
}

#[test]
fn a_current_shifts_a_wave_s_period_at_a_fixed_place() {
    let (omega, k) = (TAU / 6.0, TAU * TAU / 36.0 / 9.81);
    for current_m_s in [2.0, -2.0, -15.0] {
        let waves = Waves::regular(1.0, 6.0).coming_from(PI);
        let sea = sea(&SeaSettings::new(waves).with_chop(0.0).with_current(DVec2::new(current_m_s, 1.0)));
        assert_close(sea.statistics().tm02_s, 6.0, 1e-9, "the period in the water");
        assert_close(sea.modes().next().unwrap().frequency_hz, (omega + k * current_m_s) / TAU, 1e-9, "the frequency");
        for time_s in [1.0, 40.3] {
            let expected_m = 0.5 * ((omega + k * current_m_s) * time_s).cos();
            assert!((water_at(&sea, time_s).height_m(DVec2::ZERO) - expected_m).abs() < 1e-3);
        }
    }
}

#[test]
fn seen_from_the_moving_water_a_sea_is_as_it_is_with_no_current() {
    let current_m_s = DVec3::new(1.7, 0.0, -2.9);
    for (centre_m, time_s) in PLACES_AND_TIMES {
        let change = Change::new(Transition::new(time_s - 5.0, 10.0), &SeaSettings::new(Waves::height(4.0, 8.0)));
        let settings = SeaSettings::default().with_change(change);
        let seas = [sea(&settings), sea(&settings.with_current(DVec2::new(current_m_s.x, current_m_s.z)))];
        let [still, carried] = seas.each_ref().map(|sea| water_at(sea, time_s));
        let [exact_still, exact_carried] = seas.each_ref().map(|sea| ExactWater::new(sea, time_s).unwrap());
        let mut misses_m_s = Vec::new();
        for at_m in scatter(20, centre_m, 500.0) {
            let here_m = DVec3::new(at_m.x, -4.0, at_m.y);
            let upstream_m = here_m - current_m_s * time_s;
            let (found, expected) = (exact_carried.flow(here_m), exact_still.flow(upstream_m));
            assert!((found.depth_m - expected.depth_m).abs() < 1e-6);
            assert!(found.velocity_m_s.abs_diff_eq(expected.velocity_m_s + current_m_s, 1e-6));

            let found = carried.flow(here_m);
            assert!(
                (found.depth_m - expected.depth_m).abs() < 0.02
                    && (found.pressure_pa - expected.pressure_pa).abs() < 200.0
            );
            assert!(found.velocity_m_s.abs_diff_eq(expected.velocity_m_s + current_m_s, 0.05));
            assert!(found.acceleration_m_s2.abs_diff_eq(expected.acceleration_m_s2, 0.1));
            let upward = |water: &deepswell::Water, from_m| water.cast_ray(Ray::new(from_m, DVec3::Y)).unwrap();
            let (found, expected) = (upward(&carried, here_m), upward(&still, upstream_m));
            assert!((found.distance_m - expected.distance_m).abs() < 0.02);
            misses_m_s.push(found.water.velocity_m_s.distance(expected.water.velocity_m_s + current_m_s));
        }
        assert!(rms(misses_m_s) < 0.05);
    }
}

#[test]
fn a_looping_sea_on_a_current_loops_and_keeps_its_waves_nearest_their_frequencies() {
    let free = SeaSettings::default().with_current(DVec2::new(1.3, -0.7));
    let mut looping = free.clone();
    looping.loop_s = Some(20.0);
    let (free, looping) = (sea(&free), sea(&looping));
    for (free, looping) in free.modes().zip(looping.modes()) {
        assert!((free.frequency_hz - looping.frequency_hz).abs() <= 0.5 / 20.0 + 1e-12);
    }
    let [first, half_way, again] = [3.0, 13.0, 23.0].map(|time_s| water_at(&looping, time_s));
    let from_first_m = |other: &deepswell::Water| {
        rms(scatter(100, DVec2::ZERO, 500.0).into_iter().map(|at_m| other.height_m(at_m) - first.height_m(at_m)))
    };
    assert!(from_first_m(&again) < 1e-5 && from_first_m(&half_way) > 0.3);
}

#[test]
fn baked_waves_and_foam_drift_with_the_current_and_still_loop() {
    const SIZE: usize = 128;
    let mut settings = SeaSettings::new(Waves::wind(18.0, Some(3e3)));
    settings.tiles = vec![deepswell::Tile::new(128.0, 0.0)];
    let baked = |settings: &SeaSettings, time_s: f64| {
        Bake::new(&sea(settings), Some(SIZE)).unwrap().maps_at(time_s).unwrap()[0].clone()
    };
    let difference = |a: &[Vec3], b: &[Vec3]| rms(a.iter().zip(b).map(|(a, b)| f64::from(a.x - b.x)));
    // Texels are a metre wide, so in 4 s the water goes 3 columns and 5 rows.
    let moved = |texels: &[Vec3]| -> Vec<Vec3> {
        (0..SIZE * SIZE).map(|index| texels[(index / SIZE + 5) % SIZE * SIZE + (index + 3) % SIZE]).collect()
    };
    let mut flowing = settings.clone().with_current(DVec2::new(0.75, 1.25));
    let (still, carried) = (baked(&settings, 4.0), baked(&flowing, 4.0));
    assert!(difference(&still.displacement_m, &moved(&carried.displacement_m)) < 1e-5);
    assert!(difference(&still.foam, &moved(&carried.foam)) < 1e-3 * difference(&still.foam, &carried.foam));

    flowing.loop_s = Some(7.0);
    let [first, later, again] = [1.0, 4.0, 8.0].map(|time_s| baked(&flowing, time_s).foam);
    assert!(difference(&first, &again) < 1e-3 * difference(&first, &later));
}

#[cfg(feature = "cli")]
mod command {
    use std::path::Path;

    /// What it wrote to standard output and to standard error.
    fn run(folder: &Path, arguments: &str) -> [String; 2] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_deepswell"));
        let output = command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn sea_reports_the_chop_in_use() {
        let printed = |flags: &str| run(&std::env::temp_dir(), &format!("sea {flags}"))[0].clone();
        let chop = |flags: &str| serde_json::from_str::<serde_json::Value>(&printed(flags)).unwrap()["chop"].as_f64();
        assert_eq!(chop("--json --chop 1.5"), Some(1.5));
        assert_eq!(chop("--json --hs 8 --tp 5"), Some(super::sea(&super::too_steep()[0]).chop()));
        assert!(printed("--hs 8 --tp 5").contains("lowered from 1") && !printed("").contains("lowered"));
    }

    #[test]
    fn bake_says_its_size_first_and_replaces_only_its_own_frames() {
        let folder = tempfile::tempdir().unwrap();
        let files = || {
            let entries = std::fs::read_dir(&folder).unwrap().map(Result::unwrap);
            let sized =
                entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.metadata().unwrap().len()));
            sized.collect::<std::collections::BTreeMap<_, _>>()
        };
        let [_, said] = run(folder.path(), "bake --out . --frames 3 --size 128 --wind 2");
        let said_mb: f64 = said.lines().next().unwrap().rsplit(' ').nth(1).unwrap().parse().unwrap();
        super::assert_close(1e6 * said_mb, files().values().sum::<u64>() as f64, 0.04, "the size");

        let foreign = ["foam_0.0001.exr.bak", "foam_0.1.exr", "foam_9.0001.exr", "my_0.0001.exr", "shelter.png"];
        for name in foreign {
            std::fs::write(folder.path().join(name), "mine").unwrap();
        }
        let regular = "bake --out . --size 128 --spectrum regular --hs 0.1 --tp 8";
        run(folder.path(), regular);
        let own = ["displacement_0.0000.exr", "foam_0.0000.exr", "normal_0.0000.exr", "ocean.json"];
        let mut expected = [&own[..], &foreign].concat();
        expected.sort_unstable();
        assert_eq!(files().into_keys().collect::<Vec<_>>(), expected);

        // With no description there was no bake here, so even a frame's name is someone else's.
        std::fs::rename(folder.path().join("ocean.json"), folder.path().join("foam_0.0007.exr")).unwrap();
        run(folder.path(), regular);
        assert!(files().contains_key("foam_0.0007.exr"));
    }
}

//! The modes have the spectra, directions and wavelengths that theory gives.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use deepswell::glam::DVec2;
use deepswell::{Depth, Error, Mode, Sea, SeaSettings, Spectrum, Spreading, Strength, Tile, Waves};

use crate::common::{assert_close, cell, reference, sea, sea_of};

fn depth_of(row: &HashMap<String, String>) -> Depth {
    cell(row, "depth_m").filter(|depth| depth.is_finite()).map_or(Depth::Deep, Depth::Metres)
}

fn reference_sea(row: &HashMap<String, String>) -> Sea {
    let number = |column| cell(row, column).unwrap();
    let waves = match cell(row, "wind_m_s") {
        Some(wind_m_s) => Waves::wind(wind_m_s, cell(row, "fetch_m")),
        None => Waves::height(cell(row, "input_hs_m").unwrap_or(number("hs_m")), 1.0 / number("fp_hz")),
    };
    let spectrum = match row["kind"].as_str() {
        "pm" => Spectrum::PiersonMoskowitz,
        "jonswap" => Spectrum::Jonswap { gamma: number("gamma") },
        _ => Spectrum::Tma { gamma: number("gamma") },
    };
    sea(&SeaSettings::new(waves.with_spectrum(spectrum)).with_depth(depth_of(row)))
}

/// The variance-weighted mean of e^(i·n·θ), where θ is the bearing that each mode travels toward.
fn circular_moment<'a>(modes: impl Iterator<Item = &'a Mode>, n: f64) -> DVec2 {
    let (sum, variance) = modes.fold((DVec2::ZERO, 0.0), |(sum, variance), mode| {
        let direction = DVec2::from_angle(n * mode.wavevector_rad_m.to_angle());
        (sum + direction * mode.variance_m2(), variance + mode.variance_m2())
    });
    sum / variance
}

#[test]
fn heights_and_periods_match_the_reference_spectra() {
    for row in reference("spectra_summary.csv") {
        let found = reference_sea(&row).statistics();
        let figures = [("hs_m", found.hs_m, 0.01), ("tm01_s", found.tm01_s, 0.02), ("tp_s", found.tp_s, 0.03)];
        for (column, value, share) in figures {
            let expected = cell(&row, column).unwrap();
            println!("{} {column}: {:+.2}%", row["case"], 100.0 * (value / expected - 1.0));
            assert_close(value, expected, share, &format!("{} {column}", row["case"]));
        }
    }
}

#[test]
fn energy_lies_at_the_frequencies_of_the_reference_spectra() {
    let table = reference("spectra.csv");
    for row in reference("spectra_summary.csv") {
        let sea = reference_sea(&row);
        let total_m2 = (cell(&row, "hs_m").unwrap() / 4.0).powi(2);
        for edge_hz in [0.8, 1.2, 1.5, 2.0, 4.0].map(|ratio| ratio * cell(&row, "fp_hz").unwrap()) {
            let below = table.iter().filter(|line| cell(line, "f_hz").unwrap() < edge_hz);
            let expected_m2: f64 = below.map(|line| 0.002 * cell(line, &row["case"]).unwrap()).sum();
            let found_m2: f64 = sea.modes().filter(|mode| mode.frequency_hz < edge_hz).map(Mode::variance_m2).sum();
            assert!((found_m2 - expected_m2).abs() < 0.03 * total_m2, "{} below {edge_hz} Hz", row["case"]);
        }
    }
}

#[test]
fn every_peak_period_from_2_to_20_seconds_keeps_its_height_and_mean_period() {
    // The reference's shapes, rescaled in frequency and integrated up to 2 Hz as it is.
    let table = reference("spectra.csv");
    let shapes = [
        (Spectrum::PiersonMoskowitz, "pm_alpha_tp10", 10.0),
        (Spectrum::default(), "jonswap_hs3_tp8", 8.0),
        (Spectrum::Jonswap { gamma: 7.0 }, "jonswap_hs1.5_tp12", 12.0),
    ];
    let mut worst = [0.0_f64; 3];
    for (spectrum, column, table_tp_s) in shapes {
        for tp_s in (4..=40).map(|halves| 0.5 * f64::from(halves)) {
            let lines = table.iter().map(|line| (cell(line, "f_hz").unwrap() * table_tp_s / tp_s, cell(line, column)));
            let moment = |n| {
                lines
                    .clone()
                    .filter(|&(frequency_hz, _)| frequency_hz <= 2.0)
                    .map(|(f, s)| s.unwrap() * f.powi(n))
                    .sum::<f64>()
            };
            let found = sea_of(Waves::height(0.2, tp_s).with_spectrum(spectrum).coming_from(tp_s)).statistics();
            let errors = [found.hs_m / 0.2, found.tm01_s * moment(1) / moment(0), found.tp_s / tp_s];
            worst = std::array::from_fn(|i| worst[i].max((errors[i] - 1.0).abs()));
        }
    }
    println!("worst errors of Hs, Tm01 and Tp: {worst:.4?}");
    assert!(worst[0] < 0.01 && worst[1] < 0.02 && worst[2] < 0.04, "{worst:?}");
}

#[test]
fn dispersion_matches_the_reference() {
    for row in reference("dispersion.csv") {
        let dispersion = SeaSettings::default().with_depth(depth_of(&row)).dispersion();
        let [omega, k, group] = ["omega_rad_s", "k_rad_m", "group_speed_m_s"].map(|column| cell(&row, column).unwrap());
        assert_close(dispersion.wavenumber(omega), k, 1e-6, "wavenumber");
        assert_close(dispersion.angular_frequency(k), omega, 1e-6, "frequency");
        assert_close(dispersion.group_speed(k), group, 1e-6, "group speed");
    }
}

#[test]
fn a_wind_sea_stops_growing_when_fully_developed() {
    for spectrum in [Spectrum::default(), Spectrum::PiersonMoskowitz] {
        for fetch_m in [None, Some(1e7)] {
            let hs_m = sea_of(Waves::wind(15.0, fetch_m).with_spectrum(spectrum)).statistics().hs_m;
            assert_close(hs_m, 0.22 * 15.0 * 15.0 / 9.81, 0.01, "Hs");
        }
    }
}

#[test]
fn phillips_has_the_variance_of_its_wavenumber_form() {
    // ∫ (α/2)·k⁻³·exp(−1/(kL)²) dk = α·L²/4, with L = U²/g.
    let hs_m = sea_of(Waves::wind(12.0, None).with_spectrum(Spectrum::Phillips)).statistics().hs_m;
    assert_close(hs_m, 2.0 * 0.0081_f64.sqrt() * 144.0 / 9.81, 0.005, "Hs");
}

#[test]
fn beaufort_presets_have_the_scale_s_heights() {
    for (force, hs_m) in [(4, 1.0), (6, 3.0), (8, 5.5), (10, 9.0), (12, 14.0)] {
        assert_close(sea_of(Waves::beaufort(force).unwrap()).statistics().hs_m, hs_m, 0.01, "Hs");
    }
    assert!(Waves::beaufort(13).is_err());
}

#[test]
fn waves_given_by_height_imply_the_wind_that_raises_them() {
    assert_close(sea_of(Waves::height(5.816, 1.0 / 0.101_08)).wind_m_s(), 20.0, 0.01, "wind");
    assert!(sea_of(Waves::swell(1.0, 14.0)).wind_m_s() < 4.0);
}

#[test]
fn waves_travel_away_from_their_bearing() {
    let spreadings =
        [Spreading::DonelanBanner, Spreading::Cos2s { s: 8.0 }, Spreading::CosSquared, Spreading::LongCrested];
    for (spreading, degrees) in spreadings.into_iter().zip([0.0, 90.0, 217.0, -33.0_f64]) {
        let sea = sea_of(Waves::height(2.0, 8.0).with_spreading(spreading).coming_from(degrees.to_radians()));
        let off_rad = circular_moment(sea.modes(), 1.0).angle_to(DVec2::from_angle(degrees.to_radians() + PI));
        assert!(off_rad.abs() < 0.003, "{spreading:?} is {off_rad} rad off");
    }
}

#[test]
fn spreadings_have_their_closed_form_widths() {
    let spread = |spreading| sea_of(Waves::height(1.0, 6.0).with_spreading(spreading));
    for s in [1.0, 10.0, 75.0] {
        let first = circular_moment(spread(Spreading::Cos2s { s }).modes(), 1.0).length();
        assert_close(first, s / (s + 1.0), 0.002, "cos-2s");
    }
    assert_close(circular_moment(spread(Spreading::CosSquared).modes(), 2.0).length(), 0.5, 0.005, "cos²");

    // sech²(βθ) has the first moment x / sinh x with x = π/2β, and β is 2.28 at the peak.
    let sea = spread(Spreading::DonelanBanner);
    let at_peak = sea.modes().filter(|mode| (6.0 * mode.frequency_hz - 1.0).abs() < 0.03);
    let x = PI / (2.0 * 2.28);
    assert_close(circular_moment(at_peak, 1.0).length(), x / x.sinh(), 0.005, "Donelan-Banner");
}

#[test]
fn a_swell_adds_its_energy_from_its_own_bearing() {
    let swell = Waves::swell(2.0, 16.0).coming_from(PI / 2.0);
    let sea = sea(&SeaSettings::new(Waves::height(1.5, 5.0)).with_swell(swell));
    assert_close(sea.statistics().hs_m, 2.5, 0.005, "Hs");
    assert_close(sea.statistics().tp_s, 16.0, 0.03, "Tp");
    let long = circular_moment(sea.modes().filter(|mode| mode.frequency_hz < 0.1), 1.0);
    assert!(long.distance(DVec2::NEG_Y) < 0.05, "a swell from the east travels toward −Z, not {long}");
}

#[test]
fn weaker_gravity_makes_shorter_waves_of_the_same_period() {
    let mut settings = SeaSettings::new(Waves::regular(1.0, 10.0));
    settings.gravity_m_s2 = 1.62;
    assert_close(sea(&settings).cascades()[0].tile().length_m, 1.62 * 100.0 / TAU, 1e-12, "wavelength");
}

#[test]
fn only_the_seed_reshuffles_the_waves() {
    let phases = |settings: SeaSettings| -> HashMap<_, _> {
        let sea = sea(&settings);
        let cascade = sea.cascades().iter().find(|cascade| cascade.tile().length_m == 167.0).unwrap();
        cascade.modes().iter().map(|mode| (mode.bin, mode.phase_rad)).collect()
    };
    let base = phases(SeaSettings::default());
    let same = |other: HashMap<_, _>| base.iter().filter(|&(bin, phase)| other.get(bin) == Some(phase)).count();
    assert!(same(phases(SeaSettings::new(Waves::height(9.0, 15.0).coming_from(1.0)))) > base.len() * 9 / 10);
    assert_eq!(same(phases(SeaSettings::default().with_seed(1))), 0);
}

#[test]
fn no_wind_gives_a_flat_sea() {
    for waves in
        [Waves::wind(0.0, None), Waves::wind(0.0, Some(1e4)), Waves::height(0.0, 8.0), Waves::regular(0.0, 8.0)]
    {
        let sea = sea_of(waves);
        assert_eq!(sea.modes().count(), 0);
        assert_eq!(sea.statistics(), deepswell::SeaStatistics::default());
    }
}

#[test]
fn every_number_is_checked_and_named() {
    type Spoil = fn(&mut SeaSettings, f64);
    let spoilers: [(&str, Spoil); 11] = [
        ("hs", |settings, bad| settings.waves = Waves::height(bad, 8.0)),
        ("tp", |settings, bad| settings.waves = Waves::height(1.0, bad)),
        ("wind", |settings, bad| settings.waves = Waves::wind(bad, None)),
        ("fetch", |settings, bad| settings.waves.strength = Strength::Wind { speed_m_s: 5.0, fetch_m: Some(bad) }),
        ("gamma", |settings, bad| settings.waves.spectrum = Spectrum::Jonswap { gamma: bad }),
        ("spreading", |settings, bad| {
            settings.swells.push(Waves::swell(1.0, 9.0).with_spreading(Spreading::Cos2s { s: bad }))
        }),
        ("depth", |settings, bad| settings.depth = Depth::Metres(bad)),
        ("chop", |settings, bad| settings.chop = bad),
        ("gravity", |settings, bad| settings.gravity_m_s2 = bad),
        ("density", |settings, bad| settings.density_kg_m3 = bad),
        ("length", |settings, bad| settings.tiles = vec![Tile::new(bad, 0.0)]),
    ];
    for (name, spoil) in spoilers {
        for bad in [f64::NAN, f64::INFINITY, -1.0] {
            let mut settings = SeaSettings::default();
            spoil(&mut settings, bad);
            let error = Sea::new(&settings).unwrap_err();
            assert!(matches!(error, Error::OutOfRange { .. }) && error.to_string().contains(name), "{error}");
        }
    }
}

#[test]
fn contradictions_are_refused() {
    let tma = Waves::default().with_spectrum(Spectrum::Tma { gamma: 3.3 });
    for waves in [tma, Waves::default().with_spectrum(Spectrum::Regular)] {
        assert!(matches!(Sea::new(&SeaSettings::new(waves)), Err(Error::Invalid(_))));
    }
    let crowded = (0..4).fold(SeaSettings::default(), |settings, _| settings.with_swell(Waves::regular(1.0, 9.0)));
    assert!(matches!(Sea::new(&crowded), Err(Error::Invalid(_))));
}

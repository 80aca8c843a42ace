//! Hulls move in waves as a seakeeping code says they should.

use std::f64::consts::{PI, TAU};
use std::process::Command;

use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::{Berth, BodyState, SeaSettings, ShipSettings, Spreading, Waves, World};

use crate::common::ships::{REFERENCE_HULLS, Trial, angles, reference_hull};
use crate::common::{assert_close, cell, reference, rms, scatter, sea};

fn motion(state: &BodyState, mode: &str) -> f64 {
    match mode {
        "heave" => state.position_m.y,
        "pitch" => angles(state).y,
        _ => angles(state).x,
    }
}

#[test]
fn a_free_decay_shows_the_natural_periods() {
    for row in reference("natural_periods.csv") {
        let (hull, mode, expected_s) =
            (reference_hull(&row["hull"]), &row["mode"][..], cell(&row, "period_s").unwrap());
        let mut trial = Trial::calm(&ShipSettings::new(hull.clone()));
        let (rest, nudge_m) = (trial.state(), 0.05 * hull.hydrostatics().draught_m);
        let mut start = rest;
        match mode {
            "heave" => start.position_m.y += nudge_m,
            "pitch" => start.world_from_body *= DQuat::from_rotation_z(2.0 * nudge_m / hull.size_m().x),
            _ => start.world_from_body *= DQuat::from_rotation_x(2.0 * nudge_m / hull.size_m().z),
        }
        trial.world.set_state(trial.id, start).unwrap();
        let swing: Vec<f64> =
            trial.watch(2.0 * expected_s).iter().map(|state| motion(state, mode) - motion(&rest, mode)).collect();
        let crossing = |(tick, pair): (usize, &[f64])| {
            (pair[0] * pair[1] < 0.0).then(|| tick as f64 + pair[0] / (pair[0] - pair[1]))
        };
        let crossings: Vec<f64> = swing.windows(2).enumerate().filter_map(crossing).collect();
        let seen_s = (crossings[2] - crossings[0]) / 60.0;
        // Damping lengthens a period, by as much as the fall from one peak to the next says.
        let peak = |half: usize| {
            swing[crossings[half] as usize..crossings[half + 1] as usize]
                .iter()
                .fold(0.0, |top, offset| offset.abs().max(top))
        };
        let period_s = seen_s / (peak(0) / peak(1)).ln().hypot(PI) * PI;
        println!(
            "{} {mode}: {:+.1?}% as seen and undamped",
            row["hull"],
            [seen_s, period_s].map(|found_s| 100.0 * (found_s / expected_s - 1.0))
        );
        assert_close(period_s, expected_s, 0.05, &format!("{} {mode}", row["hull"]));
    }
}

/// Every `stride`th wavelength from one hull length up.
fn check_responses(stride: usize) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ship.toml"), "version = 1\n[hull]\nprepared = 'ship.hull'").unwrap();
    for (name, heading) in REFERENCE_HULLS.into_iter().flat_map(|name| [(name, "180"), (name, "90")]) {
        let hull = reference_hull(name);
        hull.save(folder.path().join("ship.hull")).unwrap();
        let lengths = |row: &_| cell(row, "wavelength_over_length").unwrap();
        let mut rows = reference("rao.csv");
        rows.retain(|row| row["hull"] == name && row["heading_deg"] == heading && lengths(row) >= 1.0);
        let peak = rows.iter().map(|row| cell(row, "roll_amp").unwrap()).fold(1.0, f64::max);
        rows = rows.into_iter().step_by(stride).collect();
        let wavelength_m = |row| (TAU * 9.81 / cell(row, "omega_rad_s").unwrap().powi(2)).to_string();
        let output = Command::new(env!("CARGO_BIN_EXE_deepswell"))
            .args(["rao", "ship.toml", "--heading", heading, "--wavelengths"])
            .arg(rows.iter().map(wavelength_m).collect::<Vec<_>>().join(","))
            .current_dir(&folder)
            .output()
            .unwrap();
        let found: Vec<[f64; 4]> =
            csv::Reader::from_reader(&output.stdout[..]).deserialize().map(Result::unwrap).collect();
        assert_eq!(found.len(), rows.len(), "{output:?}");

        let mut worst = [0.0_f64; 3];
        for (row, [_, heave, pitch, roll]) in rows.iter().zip(found) {
            assert!((heave + pitch + roll).is_finite());
            let miss = |found: f64, column| (found - cell(row, column).unwrap()).abs();
            let (vertical, roll) =
                (miss(heave, "heave_amp").max(miss(pitch, "pitch_amp")), miss(roll, "roll_amp") / peak);
            let is_long = lengths(row) >= 2.0;
            worst[usize::from(is_long)] = worst[usize::from(is_long)].max(vertical);
            worst[2] = worst[2].max(roll);
        }
        println!(
            "{name} at {heading}°: {:.3} from 1 length, {:.3} from 2, roll {:.1}% of its peak",
            worst[0],
            worst[1],
            100.0 * worst[2]
        );
        // Between a catamaran's hulls the water has a resonance of its own, which fixed shares cannot follow.
        let short_limit = if (name, heading) == ("catamaran", "90") { 0.5 } else { 0.25 };
        assert!(worst[0] < short_limit && worst[1] < 0.15 && worst[2] < 0.15, "{name} at {heading}°");
    }
}

#[test]
fn the_response_to_regular_waves_is_the_panel_code_s() {
    check_responses(3);
}

#[test]
#[ignore = "the same at every wavelength"]
fn soak_the_response_to_regular_waves_is_the_panel_code_s() {
    check_responses(1);
}

/// Many ships, each softly moored in its own part of one long-crested sea, at 1.5 natural periods.
fn check_seaway(hulls: &[&str], ships: usize, seconds: u32) {
    const RATE_HZ: u32 = 30;
    for row in reference("seaway.csv").iter().skip(1).step_by(2).filter(|row| hulls.contains(&&row["hull"][..])) {
        let (mode, tp_s, hull) = (&row["mode"][..], cell(row, "tp_s").unwrap(), reference_hull(&row["hull"]));
        // The theory is linear, so a small boat is given a sea no steeper than the barge's.
        let hs_m = (tp_s / 5.0).powi(2).min(1.0);
        let from_rad = (180.0 - cell(row, "heading_deg").unwrap()).to_radians();
        let waves = Waves::height(hs_m, tp_s).coming_from(from_rad).with_spreading(Spreading::LongCrested);
        let mut world = World::new(&sea(&SeaSettings::new(waves).with_air(DVec2::ZERO)));
        world.set_rate(RATE_HZ.into()).unwrap();
        let berths = scatter(ships, DVec2::ZERO, 50_000.0).into_iter();
        let fleet: Vec<_> =
            berths.map(|at| (world.add_ship(&ShipSettings::new(hull.clone()), Berth::at(at)).unwrap(), at)).collect();

        let (mass, omega, mut motions) = (hull.mass(), TAU / (10.0 * tp_s), Vec::new());
        let rest = motion(&BodyState::at(DVec3::Y * hull.hydrostatics().height_m), mode);
        for tick in 0..(seconds + 30) * RATE_HZ {
            for &(id, berth_m) in &fleet {
                let state = world.state(id).unwrap();
                let pull = -omega * (omega * (state.position_m.xz() - berth_m) + 0.5 * state.velocity_m_s.xz());
                world.push(id, state.position_m, DVec3::new(pull.x, 0.0, pull.y) * mass.mass_kg).unwrap();
                let turn = -omega * (omega * angles(&state).z + state.angular_velocity_rad_s.y);
                world.twist(id, DVec3::Y * 3.0 * turn * mass.inertia_kg_m2.y_axis.y).unwrap();
                motions.extend((tick > 30 * RATE_HZ).then(|| motion(&state, mode) - rest));
            }
            world.step().unwrap();
        }
        let (found, expected) = (2.0 * rms(motions) / hs_m, cell(row, "significant_amplitude").unwrap());
        let case = format!("{} {mode} at {}°", row["hull"], row["heading_deg"]);
        println!("{case}, Hs {hs_m:.2} m: {:+.1}%", 100.0 * (found / expected - 1.0));
        assert_close(found, expected, 0.15, &case);
    }
}

#[test]
fn motion_in_a_seaway_is_the_panel_code_s() {
    check_seaway(&REFERENCE_HULLS[..2], 16, 90);
}

#[test]
#[ignore = "the same for every hull, over a longer record"]
fn soak_motion_in_a_seaway_is_the_panel_code_s() {
    check_seaway(&REFERENCE_HULLS, 40, 200);
}

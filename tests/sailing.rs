//! Ships drive, steer, sail, anchor, tow and collide, and a game can overrule how they feel.

use std::f64::consts::{FRAC_PI_2, PI};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodyState, Cleat, Controls, Depth, Fin, ForceKind, Handling, Hole, Propeller, Rig, Rope, Sail, SeaSettings,
    ShipSettings, Waves,
};

use crate::common::ships::{Trial, angles, reference_hull};
use crate::common::{RATES_HZ, assert_close, cuboid, greater, rms};

fn brig() -> ShipSettings {
    ShipFile::brig().settings
}

fn full_ahead() -> Controls {
    Controls::default().with_throttle(1.0)
}

fn force_n(trial: &mut Trial, kind: ForceKind) -> DVec3 {
    trial.ship().forces().filter(|force| force.kind == kind).map(|force| force.force_n).sum()
}

/// Holds a bearing with the helm.
fn steer(trial: &mut Trial, bearing_rad: f64, seconds: u32) -> BodyState {
    for _ in 0..10 * seconds {
        let state = trial.state();
        let helm = 4.0 * (bearing_rad + angles(&state).z).sin() + 10.0 * state.angular_velocity_rad_s.y;
        let orders = trial.ship().controls().with_helm(helm.clamp(-1.0, 1.0));
        trial.ship().set_controls(orders).unwrap();
        trial.after(0.1);
    }
    trial.state()
}

#[test]
fn a_slow_fine_hull_meets_about_the_ittc_s_friction() {
    let settings = ShipSettings::new(reference_hull("wigley"));
    let mut trial = Trial::new(&settings, &SeaSettings::calm().with_air(DVec2::X * 2.0), 60.0, Berth::default());
    let plate_n = 0.5 * 1025.0 * 4.0 * settings.hull.hydrostatics().wetted_area_m2 * 0.075
        / ((2.0 * 30.0 / 1.19e-6_f64).log10() - 2.0).powi(2);
    trial.world.set_state(trial.id, trial.state().with_velocities(DVec3::X * 2.0, DVec3::ZERO)).unwrap();
    let slowing_m_s2 = (2.0 - trial.after(4.0).velocity_m_s.x) / 4.0;
    let form_factor = slowing_m_s2 * settings.hull.mass().mass_kg / plate_n;
    assert!((1.0..1.5).contains(&form_factor), "{form_factor}");
}

#[test]
fn a_propeller_gives_momentum_theory_s_pull_and_none_in_the_air() {
    let mut settings = ShipSettings::new(reference_hull("barge"));
    settings.propellers = vec![
        Propeller::new(DVec3::new(-10.0, -1.2, 0.0), 1.0, 1e5),
        Propeller::new(DVec3::new(-10.0, 1.0, 0.0), 1.0, 1e5),
    ];
    for propeller in &mut settings.propellers {
        propeller.spool_s = Some(0.0);
    }
    let mut trial = Trial::calm(&settings).ordered(full_ahead());
    trial.world.step().unwrap();
    let bollard_n = (2.0 * 1025.0 * PI / 4.0 * 7e4 * 7e4_f64).cbrt();
    assert_close(force_n(&mut trial, ForceKind::Propeller).x, bollard_n, 1e-3, "one propeller's thrust");

    let mut leaping =
        Trial::new(&brig(), &SeaSettings::calm(), 60.0, Berth::default().dropped_from(9.0).moving_at(5.0))
            .ordered(full_ahead().with_helm(1.0));
    leaping.after(0.5);
    assert_eq!(force_n(&mut leaping, ForceKind::Propeller) + force_n(&mut leaping, ForceKind::Fin), DVec3::ZERO);
    assert!(Trial::calm(&brig()).ordered(Controls::default().with_throttle(-1.0)).after(30.0).velocity_m_s.x < -0.5);
}

#[test]
fn a_ship_heels_outward_and_loses_speed_in_a_turn() {
    let mut trial = Trial::calm(&brig()).ordered(full_ahead());
    let straight = trial.after(120.0);
    assert!(angles(&straight).z.abs() < 0.5_f64.to_radians(), "{straight:?}");
    let turning = trial.ordered(full_ahead().with_helm(1.0)).after(90.0);
    let (speed_m_s, rate_rad_s) = (turning.velocity_m_s.length(), -turning.angular_velocity_rad_s.y);
    let lengths = 2.0 * speed_m_s / rate_rad_s / 24.0;
    println!(
        "{:.2} m/s, then {speed_m_s:.2} m/s round {lengths:.1} lengths, heeled {:.1}°",
        straight.velocity_m_s.x,
        angles(&turning).x.to_degrees()
    );
    assert!(angles(&turning).x < -0.005 && speed_m_s < 0.9 * straight.velocity_m_s.length());
    assert!((1.5..6.0).contains(&lengths));
}

#[test]
fn a_fore_and_aft_rig_makes_way_upwind_and_no_rig_sails_into_it() {
    let wind = SeaSettings::calm().with_air(DVec2::NEG_X * 8.0);
    let sail = |settings: &ShipSettings, bearing_deg: f64| {
        let berth = Berth::default().heading(bearing_deg.to_radians()).moving_at(1.0);
        let state = steer(
            &mut Trial::new(settings, &wind, 30.0, berth).ordered(Controls::default().with_sail(1.0)),
            berth.heading_rad,
            150,
        );
        println!(
            "{bearing_deg}°: {:.2} m/s, heel {:.1}°, on {:.0}°",
            state.velocity_m_s.xz(),
            angles(&state).x.to_degrees(),
            -angles(&state).z.to_degrees()
        );
        state
    };
    let mut sloop = ShipSettings::new(reference_hull("vee"));
    sloop.sails = vec![Sail::new(DVec3::new(0.3, 5.0, 0.0), 70.0, Rig::ForeAndAft)];
    sloop.fins = vec![Fin::keel(DVec3::NEG_Y * 1.8, 3.0, 1.6), Fin::rudder(DVec3::new(-5.0, -1.3, 0.0), 0.9, 1.3)];
    let beating = sail(&sloop, 50.0);
    assert!(beating.velocity_m_s.x > 0.7 && angles(&beating).x > 0.02);
    assert!(sail(&brig(), 90.0).velocity_m_s.z > 2.0 && sail(&brig(), 180.0).velocity_m_s.x < -2.0);
    for settings in [sloop, brig()] {
        let mut in_irons =
            Trial::new(&settings, &wind, 30.0, Berth::default()).ordered(Controls::default().with_sail(1.0));
        assert!(in_irons.after(5.0).velocity_m_s.x < 0.0 && force_n(&mut in_irons, ForceKind::Sail).x < 0.0);
    }
}

#[test]
fn an_anchor_holds_in_a_current_drags_under_too_much_and_finds_no_bottom_in_the_deep() {
    let ride = |water: SeaSettings| {
        let mut trial =
            Trial::new(&brig(), &water, 30.0, Berth::default()).ordered(Controls::default().with_anchor(true));
        (trial.after(240.0), trial.ship().anchored_m())
    };
    let stream = |speed_m_s| SeaSettings::calm().with_current(DVec2::Y * speed_m_s);
    let (held, lying_m) = ride(stream(1.5));
    assert!(
        lying_m.unwrap().z.abs() < 1.0 && held.position_m.z < 80.0 && (held.world_from_body * DVec3::X).z < -0.9,
        "{held:?}"
    );
    assert!(ride(stream(12.0)).1.unwrap().z > 100.0);
    assert_eq!(ride(stream(1.5).with_depth(Depth::Metres(200.0))).1, None);
}

#[test]
fn a_tug_tows_a_barge_until_the_line_parts() {
    for rate_hz in RATES_HZ {
        let mut tug = Trial::new(&brig(), &SeaSettings::calm(), rate_hz, Berth::default()).ordered(full_ahead());
        let barge =
            tug.world.add_ship(&ShipSettings::new(reference_hull("barge")), Berth::at(DVec2::NEG_X * 50.0)).unwrap();
        let ends = [Cleat::Aboard(tug.id, DVec3::NEG_X * 11.0), Cleat::Aboard(barge, DVec3::X * 10.0)];
        let line = tug.world.tie(ends, Rope::new(30.0, 1e5)).unwrap();
        let (ahead, astern) = (tug.after(120.0), tug.world.state(barge).unwrap());
        assert_close(astern.velocity_m_s.length(), ahead.velocity_m_s.length(), 0.02, "speed");
        // A box shows the water 16 m² with a drag coefficient of about 1.
        assert_close(
            tug.world.tension_n(line).unwrap(),
            0.5 * 1025.0 * 16.0 * astern.velocity_m_s.length_squared(),
            0.15,
            "pull",
        );

        assert!(tug.world.untie(line));
        let weak = tug.world.tie(ends, Rope::new(30.0, 1e5).breaking_at(5e3)).unwrap();
        tug.after(10.0);
        assert_eq!(tug.world.tension_n(weak), None);
        let last = tug.world.tie(ends, Rope::new(300.0, 1e5)).unwrap();
        assert!(tug.world.remove(barge) && tug.world.step().is_ok() && tug.world.tension_n(last).is_none());
    }
}

#[test]
fn a_ram_or_a_grounding_neither_tunnels_nor_launches_and_reports_its_impulse() {
    let wall = cuboid(DVec3::new(14.0, -20.0, -50.0), DVec3::new(14.05, 20.0, 50.0));
    let corners = [(5.0, -4.0, -50.0), (5.0, -4.0, 50.0), (105.0, 6.0, 50.0), (105.0, 6.0, -50.0)].map(DVec3::from);
    let beach = vec![[corners[0], corners[1], corners[2]], [corners[0], corners[2], corners[3]]];
    for (rate_hz, (name, ground)) in RATES_HZ.into_iter().flat_map(|rate_hz| {
        [("wall", Some(&wall)), ("beach", Some(&beach)), ("ship", None)].map(|case| (rate_hz, case))
    }) {
        let mut trial = Trial::new(&brig(), &SeaSettings::calm(), rate_hz, Berth::default().moving_at(10.0));
        let other = match ground {
            Some(triangles) => trial.world.add_ground(triangles),
            None => trial.world.add_ship(&brig(), Berth::at(DVec2::X * 17.0).heading(FRAC_PI_2)),
        };
        let (other, mut impulse_n_s, mut highest_m) = (other.unwrap(), DVec3::ZERO, 0.0_f64);
        while trial.world.time_s() < 8.0 {
            trial.world.step().unwrap();
            for impact in trial.world.impacts() {
                assert!(impact.bodies.contains(&other) && impact.position_m.distance(trial.state().position_m) < 14.0);
                impulse_n_s += impact.impulse_n_s * if impact.bodies[0] == trial.id { 1.0 } else { -1.0 };
            }
            for state in [trial.id, other].into_iter().filter_map(|id| trial.world.state(id)) {
                assert!(
                    state.velocity_m_s.length() < 10.01 && state.velocity_m_s.y < 3.0,
                    "{name} at {rate_hz} Hz: {state:?}"
                );
                highest_m = highest_m.max(state.position_m.y);
            }
        }
        let (share, last) = (impulse_n_s.x / (10.0 * brig().hull.mass().mass_kg), trial.state());
        println!(
            "{name} at {rate_hz} Hz: {share:.2} of its momentum, up to {highest_m:.2} m, ends at {:.1}",
            last.position_m
        );
        match name {
            "wall" => assert!((0.85..1.3).contains(&share) && last.position_m.x < 2.5 && highest_m < 1.0),
            "beach" => {
                assert!(last.position_m.x < 45.0 && last.velocity_m_s.x < 0.1 && impulse_n_s.y < 0.0 && highest_m < 2.0)
            }
            _ => assert!(
                (0.4..1.0).contains(&share)
                    && last.position_m.x < trial.world.state(other).unwrap().position_m.x
                    && highest_m < 1.5
            ),
        }
    }
}

fn handled(change: impl Fn(&mut Handling)) -> ShipSettings {
    let mut settings = brig();
    change(&mut settings.handling);
    settings
}

#[test]
fn a_top_speed_and_a_turn_rate_are_met() {
    for (rate_hz, (top_m_s, turn_deg_s)) in RATES_HZ.into_iter().zip([(2.0, 3.0), (20.0, 20.0), (9.0, 12.0_f64)]) {
        let settings = handled(|handling| {
            (handling.top_speed_m_s, handling.turn_rate_rad_s) = (Some(top_m_s), Some(turn_deg_s.to_radians()))
        });
        let water = SeaSettings::new(Waves::height(1.0, 6.0)).with_air(DVec2::Y * 9.0);
        for orders in [full_ahead(), Controls::default().with_sail(1.0)] {
            let mut trial = Trial::new(&settings, &water, rate_hz, Berth::default().heading(0.5)).ordered(orders);
            trial.after(25.0);
            assert_close(
                rms(trial.watch(15.0).iter().map(|state| state.velocity_m_s.xz().length())),
                top_m_s,
                0.1,
                "top speed",
            );
            if orders.throttle > 0.0 {
                let turning = trial.ordered(orders.with_helm(-1.0)).watch(25.0).split_off(10 * rate_hz as usize);
                assert_close(
                    rms(turning.iter().map(|state| state.angular_velocity_rad_s.y.to_degrees())),
                    turn_deg_s,
                    0.1,
                    "turn rate",
                );
            }
        }
    }
}

#[test]
fn handling_calms_damps_rights_limits_and_floods_a_ship() {
    let swell = SeaSettings::new(Waves::regular(1.0, 9.0).coming_from(FRAC_PI_2));
    let heave_m = |settings: &ShipSettings| {
        let states = Trial::new(settings, &swell, 30.0, Berth::default()).watch(45.0);
        rms(states[810..].iter().map(|state| state.position_m.y - settings.hull.hydrostatics().height_m))
    };
    assert_close(
        heave_m(&handled(|handling| handling.wave_response = 0.3)),
        0.3 * heave_m(&brig()),
        0.05,
        "wave response",
    );

    let released = |settings: &ShipSettings, berth, seconds| {
        Trial::new(settings, &SeaSettings::calm(), 60.0, berth).after(seconds)
    };
    let slowed =
        released(&handled(|handling| handling.damping.surge_per_s = 0.5), Berth::default().moving_at(1.0), 2.0);
    assert_close(slowed.velocity_m_s.x, (-1.0_f64).exp(), 0.05, "surge damping");
    let mut barge = ShipSettings::new(reference_hull("barge"));
    assert!(angles(&released(&barge, Berth::default().heeled(3.1), 40.0)).x.abs() > 3.0);
    barge.handling.self_righting = 1.0;
    assert!(angles(&released(&barge, Berth::default().heeled(3.1), 40.0)).x.abs() < 0.1);

    let gale = SeaSettings::new(Waves::height(4.0, 7.0)).with_air(DVec2::Y * 30.0);
    let mut trial = Trial::new(&brig(), &gale, 60.0, Berth::default()).ordered(Controls::default().with_sail(1.0));
    let worst_deg =
        |states: Vec<BodyState>| states.iter().map(|state| angles(state).x.abs().to_degrees()).fold(0.0, greater);
    assert!(worst_deg(trial.watch(20.0)) > 25.0);
    trial
        .ship()
        .set_handling(handled(|handling| handling.heel_limit_rad = Some(12_f64.to_radians())).handling)
        .unwrap();
    trial.after(3.0);
    assert_close(worst_deg(trial.watch(30.0)), 12.0, 0.02, "the heel limit, set under way");

    let flood_m3 = |settings: &ShipSettings| {
        let mut trial = Trial::calm(settings);
        trial.ship().add_hole(Hole::new(DVec3::NEG_Y, 0.001)).unwrap();
        trial.after(2.0);
        trial.ship().floods().map(|flood| flood.water_m3).sum::<f64>()
    };
    assert_close(flood_m3(&handled(|handling| handling.flood_rate = 4.0)), 4.0 * flood_m3(&brig()), 0.01, "flood rate");
}

//! Weather is smooth, and a function of time alone.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Change, ExactWater, Land, SeaSettings, Transition, Water, Waves};

use crate::common::{assert_close, assert_one_sea, rms, scatter, sea};

fn storm() -> SeaSettings {
    SeaSettings::new(Waves::wind(22.0, Some(2e5)).coming_from(1.0)).with_swell(Waves::swell(2.0, 15.0))
}

/// A flat calm, a storm from 10 to 30 s, and a breeze that takes over before that is done.
fn turning() -> SeaSettings {
    SeaSettings::calm()
        .with_change(Change::new(Transition::new(10.0, 20.0), &storm()))
        .with_change(Change::new(Transition::new(25.0, 15.0), &SeaSettings::default()))
}

fn water_at(settings: &SeaSettings, time_s: f64) -> Water {
    crate::common::water_at(&sea(settings), time_s)
}

fn heights_m(water: &Water) -> Vec<f64> {
    scatter(500, DVec2::ZERO, 3000.0).into_iter().map(|at| water.height_m(at)).collect()
}

#[test]
fn before_and_after_a_change_the_waves_are_those_of_the_steady_seas() {
    let changing = SeaSettings::default().with_change(Change::new(Transition::new(10.0, 20.0), &storm()));
    for (time_s, steady) in [(9.0, SeaSettings::default()), (31.0, storm())] {
        assert_one_sea(&heights_m(&water_at(&changing, time_s)), &heights_m(&water_at(&steady, time_s)), "steady");
        assert!(water_at(&changing, time_s).air_m_s().abs_diff_eq(water_at(&steady, time_s).air_m_s(), 1e-9));
    }
    let hs_m = |settings: &SeaSettings| sea(settings).at(20.0).statistics().hs_m;
    assert_close(hs_m(&changing), rms([hs_m(&SeaSettings::default()), hs_m(&storm())]), 1e-6, "Hs half way");
}

#[test]
fn in_mid_change_the_cpu_has_the_direct_sum_s_water() {
    let sea = sea(&turning());
    for time_s in [11.0, 20.0, 28.0] {
        let (water, exact) = (water_at(&turning(), time_s), ExactWater::new(&sea, time_s).unwrap());
        let positions_m = scatter(500, DVec2::ZERO, 3000.0);
        let expected_m: Vec<_> = positions_m.iter().map(|&at| exact.height_m(at)).collect();
        assert_one_sea(&heights_m(&water), &expected_m, &format!("cpu at {time_s} s"));
        let below = positions_m[..60].iter().map(|at| DVec3::new(at.x, -6.0, at.y));
        assert!(rms(below.map(|at| water.flow(at).velocity_m_s.distance(exact.flow(at).velocity_m_s))) < 0.03);
    }
}

#[test]
fn no_height_or_velocity_takes_a_step_in_the_open_or_by_the_shore() {
    let mut water = Water::new(&sea(&Land::island().shelter(&turning()).unwrap()));
    let positions_m = scatter(300, DVec2::ZERO, 900.0);
    for time_s in [10.0, 25.0, 30.0, 40.0].into_iter().chain((0..60).map(|step| 10.1 + 0.5 * f64::from(step))) {
        let [before, after] = [-2e-6, 2e-6].map(|offset_s| {
            water.set_time(time_s + offset_s).unwrap();
            positions_m.iter().map(|&at| water.sample(at)).collect::<Vec<_>>()
        });
        for (a, b) in before.into_iter().zip(after) {
            assert!((a.height_m - b.height_m).abs() < 3e-4, "{time_s} s: {a:?}, {b:?}");
            // The swash's speed is its rise over the bed's slope, whose rounding gives 2 mm/s on nearly level ground.
            assert!(a.velocity_m_s.distance(b.velocity_m_s) < 3e-3, "{time_s} s: {a:?}, {b:?}");
        }
    }
}

#[test]
fn stepping_to_a_time_gives_the_very_water_of_that_time_and_allocates_nothing() {
    let mut water = water_at(&turning(), 8.0);
    let stepping = allocation_counter::measure(|| {
        for tenth in 80..=275 {
            water.set_time(f64::from(tenth) / 10.0).unwrap();
        }
    });
    assert_eq!((heights_m(&water), stepping.count_total), (heights_m(&water_at(&turning(), 27.5)), 0));
}

#[test]
fn a_change_scheduled_while_running_leaves_the_present_water_where_it_is() {
    let mut settings = SeaSettings::default();
    for (step, to) in [storm(), SeaSettings::calm(), storm(), SeaSettings::default()].iter().cycle().take(9).enumerate()
    {
        let now_s = 100.0 + 3.0 * step as f64;
        let next = settings.since(now_s).with_change(Change::new(Transition::new(now_s, 5.0), to));
        assert_one_sea(&heights_m(&water_at(&next, now_s)), &heights_m(&water_at(&settings, now_s)), "rescheduled");
        settings = next;
    }
    assert_eq!(settings.weather.len(), 2);
}

#[test]
fn changes_that_cannot_be_are_refused() {
    let change = |start_s, duration_s| Change::new(Transition::new(start_s, duration_s), &storm());
    let refusal = |changes: Vec<Change>| {
        deepswell::Sea::new(&changes.into_iter().fold(SeaSettings::calm(), SeaSettings::with_change))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(vec![change(0.0, 0.0)]).contains("duration"));
    assert!(refusal(vec![change(f64::NAN, 1.0)]).contains("NaN"));
    assert!(refusal(vec![change(0.0, 9.0); 4]).contains("at most 3"));
    assert!(refusal((0..33).map(|index| change(index.into(), 1.0)).collect()).contains("32"));
}

//! Inside a hull, things rest on the floor that is drawn, and the only water is flood water.

use std::sync::LazyLock;

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::Loading;
use deepswell::{
    Base, Berth, BodyId, BodySettings, BodyState, Command, Compartment, Controller, Deck, Motion, SeaSettings,
    ShipSettings, SpringArm, Surroundings, WaterSample, Waves,
};

use crate::common::ships::{Trial, small_hull};
use crate::common::{assert_close, cuboid};

/// An open box of slabs, with its keel at y = 0.
fn tub(size_m: DVec3, thickness_m: f64) -> Vec<[DVec3; 3]> {
    let (least_m, greatest_m) = ((-0.5 * size_m).with_y(0.0), (0.5 * size_m).with_y(size_m.y));
    let slabs = [
        (least_m, greatest_m.with_y(thickness_m)),
        (least_m, greatest_m.with_x(least_m.x + thickness_m)),
        (least_m, greatest_m.with_z(least_m.z + thickness_m)),
        (least_m.with_x(greatest_m.x - thickness_m), greatest_m),
        (least_m.with_z(greatest_m.z - thickness_m), greatest_m),
    ];
    slabs.into_iter().flat_map(|(least_m, greatest_m)| cuboid(least_m, greatest_m)).collect()
}

fn boat(model: Vec<[DVec3; 3]>, waterline_m: f64) -> ShipSettings {
    small_hull(model, Loading::Waterline(waterline_m), DVec3::Y * 0.5 * waterline_m)
}

const FLOOR_M: f64 = 0.3;

/// It draws 2 m, and its middle third can be flooded.
static BARGE: LazyLock<ShipSettings> = LazyLock::new(|| {
    let mut barge = boat(tub(DVec3::new(30.0, 5.0, 10.0), FLOOR_M), 2.0);
    barge.compartments = vec![Compartment::new("hold", DVec3::Y * 1.5, DVec3::new(6.0, 5.0, 10.0))];
    barge
});

fn put_crate(trial: &mut Trial, size_m: DVec3, mass_kg: f64, bottom_in_model_m: DVec3) -> BodyId {
    let id = trial.world.add(&BodySettings::floating_box(size_m, mass_kg)).unwrap();
    let aboard_m = bottom_in_model_m + DVec3::Y * 0.5 * size_m.y - trial.ship().hull().centre_in_model_m();
    trial.world.set_state(id, BodyState::at(trial.state().to_world(aboard_m))).unwrap();
    id
}

fn in_model_m(trial: &mut Trial, point_m: DVec3) -> DVec3 {
    trial.state().to_body(point_m) + trial.ship().hull().centre_in_model_m()
}

#[test]
fn a_crate_in_an_open_boat_rests_on_the_floor_that_is_drawn() {
    let skiff_m = DVec3::new(5.0, 0.8, 2.0);
    let mut shell = cuboid((-0.5 * skiff_m).with_y(0.0), (0.5 * skiff_m).with_y(skiff_m.y));
    shell.retain(|corners_m| corners_m.iter().any(|corner_m| corner_m.y < skiff_m.y));
    let (skiff, shell) = (boat(tub(skiff_m, 0.05), 0.3), boat(shell, 0.3));
    let cases = [
        (&*BARGE, FLOOR_M, DVec3::ONE, 200.0),
        (&skiff, 0.05, DVec3::splat(0.5), 20.0),
        (&skiff, 0.05, DVec3::new(1.2, 1.8, 1.2), 60.0),
        (&shell, 0.0, DVec3::splat(0.5), 20.0),
        (&shell, 0.0, DVec3::splat(0.08), 0.2),
    ];
    for (boat, floor_m, size_m, mass_kg) in cases {
        for start_m in [floor_m + 0.01, boat.hull.size_m().y + 1.0] {
            let mut trial = Trial::calm(boat);
            let id = put_crate(&mut trial, size_m, mass_kg, DVec3::Y * start_m);
            trial.after(8.0);
            let state = trial.world.state(id).unwrap();
            let gap_m = in_model_m(&mut trial, state.position_m).y - 0.5 * size_m.y - floor_m;
            assert!(gap_m.abs() < 0.01 && state.velocity_m_s.length() < 0.05, "{size_m} from {start_m} m: {gap_m} m");
            let displaced_kg = 1025.0 * trial.ship().displacement().volume_m3;
            assert_close(displaced_kg, boat.hull.mass().mass_kg + mass_kg, 0.004, "the boat bears it");
        }
    }
}

#[test]
fn a_crate_stays_on_a_dry_floor_in_waves() {
    let mut trial = Trial::new(&BARGE, &SeaSettings::new(Waves::height(1.0, 6.0)), 60.0, Berth::default());
    let id = put_crate(&mut trial, DVec3::ONE, 50.0, DVec3::new(9.0, FLOOR_M + 0.01, 2.0));
    trial.after(15.0);
    let position_m = trial.world.state(id).unwrap().position_m;
    assert!(in_model_m(&mut trial, position_m).distance(DVec3::new(9.0, FLOOR_M + 0.5, 2.0)) < 0.05);
}

#[test]
fn a_hull_that_its_deck_leaves_out_still_stops_a_crate() {
    let mut barge = BARGE.clone();
    barge.deck = Deck::new(cuboid(DVec3::new(-3.0, 1.0, -3.0), DVec3::new(3.0, 1.1, 3.0))).unwrap();
    let mut trial = Trial::calm(&barge);
    let berth = Berth::at(DVec2::new(10.0, -6.5)).heading(std::f64::consts::FRAC_PI_2).moving_at(6.0);
    let id = trial.world.add(&BodySettings::floating_box(DVec3::new(2.0, 0.5, 1.0), 200.0).with_berth(berth)).unwrap();
    trial.after(3.0);
    assert!(trial.world.state(id).unwrap().position_m.z < -5.4);
}

#[test]
fn flood_water_floats_a_crate_whose_weight_the_ship_still_bears() {
    let mut trial = Trial::calm(&BARGE);
    trial.ship().set_flood(0, 240.0).unwrap();
    let size_m = DVec3::new(4.0, 1.0, 4.0);
    let wet = put_crate(&mut trial, size_m, 0.25 * 1025.0 * 16.0, DVec3::Y * 2.0);
    trial.after(50.0);
    // The room's floor is 60 m², so the water is 4 m deep, and the crate draws a quarter of its height.
    let position_m = trial.world.state(wet).unwrap().position_m;
    assert_close(in_model_m(&mut trial, position_m).y, 4.25, 0.005, "the crate's height");
    let load_m3 = trial.ship().displacement().volume_m3 - BARGE.hull.hydrostatics().volume_m3;
    assert_close(load_m3, 240.0 + 4.0, 0.003, "what the ship bears");
}

#[test]
fn a_sailor_walks_in_a_dry_hold_and_swims_in_a_flooded_one() {
    for (flood_m3, x_m, motion) in [(0.0, 0.0, Motion::Walking), (40.0, 0.0, Motion::Walking)]
        .into_iter()
        .chain([(240.0, 9.0, Motion::Walking), (240.0, 0.0, Motion::Swimming)])
    {
        let mut trial = Trial::calm(&BARGE);
        trial.ship().set_flood(0, flood_m3).unwrap();
        let feet_m = DVec3::new(x_m, FLOOR_M + 0.01, 0.0) - BARGE.hull.centre_in_model_m();
        let id = trial.world.add_character(&Controller::default(), Some(trial.id), feet_m).unwrap();
        trial.after(10.0);
        let sailor = *trial.world.character(id).unwrap();
        assert_eq!(sailor.motion, motion, "{flood_m3} m³, at {x_m} m");
        if motion == Motion::Walking {
            let camera = SpringArm::default().follow(&sailor, &trial.world.surroundings(), 1.0);
            assert!(camera.position_m.y < sailor.world_position_m().y + 2.8, "the camera stays with it");
            continue;
        }
        assert_close(in_model_m(&mut trial, sailor.world_position_m()).y, 4.0 - 1.3, 0.03, "it floats in the flood");
        trial.ship().set_flood(0, 0.0).unwrap();
        trial.after(3.0);
        assert_eq!(trial.world.character(id).unwrap().motion, Motion::Walking, "once the hold is pumped dry");
    }
}

#[test]
fn a_host_s_own_deck_keeps_the_sea_out_where_it_has_walls() {
    struct Afloat<'a>(Base<'a>);
    impl Surroundings for Afloat<'_> {
        fn bases_near<'a>(&'a self, _: DVec3, _: f64, visit: &mut dyn FnMut(Base<'a>)) {
            visit(self.0);
        }
        fn base(&self, _: BodyId) -> Option<Base<'_>> {
            Some(self.0)
        }
        fn water(&self, _: DVec2) -> Option<WaterSample> {
            Some(WaterSample::default())
        }
    }
    let (deck, id, controller) =
        (Deck::new(tub(DVec3::new(30.0, 5.0, 10.0), FLOOR_M)).unwrap(), BodyId::new(1), Controller::default());
    for (draught_m, motion) in [(3.0, Motion::Walking), (7.0, Motion::Swimming)] {
        let around = Afloat(Base::ship(id, BodyState::at(DVec3::NEG_Y * draught_m), &deck));
        let mut sailor = controller.spawn(&around, Some(id), DVec3::Y * (FLOOR_M + 0.01)).unwrap();
        for _ in 0..300 {
            sailor = controller.step(&sailor, &Command::default(), &around, 1.0 / 60.0).unwrap();
        }
        assert_eq!(sailor.motion, motion, "drawing {draught_m} m");
    }
}

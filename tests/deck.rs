//! Characters in a physics world stand, walk and jump on a floating deck as surely as on land.
//!
//! `movement.rs` tests the controller by itself.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use deepswell::game::{Cruise, Game, GameSettings};
use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::import::ShipFile;
use deepswell::{
    Base, Berth, BodyId, BodySettings, BodyState, Character, CharacterId, CharacterSettings, Command, Controller,
    Controls, Joint, Ladder, Motion, MovementMode, Ray, Scene, SeaSettings, ShipSettings, SpringArm, Station,
    StationKind, Stride, Surroundings, Trigger, Visitor, Waves, World, WorldEvent,
};

use crate::common::ships::box_hull;
use crate::common::{assert_close, cuboid, rms, sea, sea_of};

const TICK_S: f64 = 1.0 / 60.0;
const SEA_WATER_KG_M3: f64 = 1025.0;

static BRIG: LazyLock<ShipSettings> = LazyLock::new(|| ShipFile::brig().settings);

fn ticks(seconds: f64) -> u32 {
    (seconds / TICK_S).round() as u32
}

fn calm_world() -> World {
    World::new(&sea(&SeaSettings::calm()))
}

/// A world with one ship in it, and that ship's id.
fn launch(ship: &ShipSettings, waves: Waves, berth: Berth, controls: Controls) -> (World, BodyId) {
    let mut world = World::new(&sea_of(waves));
    let id = world.add_ship(ship, berth).unwrap();
    world.ship_mut(id).unwrap().set_controls(controls).unwrap();
    (world, id)
}

/// Adds a raft that is 8 m long and 4 m wide. Its deck is half a metre above both its centre and the water.
fn add_raft(world: &mut World, position_m: DVec2) -> BodyId {
    static RAFT: LazyLock<ShipSettings> = LazyLock::new(|| box_hull(dvec3(8.0, 1.0, 4.0), 16_400.0));
    world.add_ship(&RAFT, Berth::at(position_m)).unwrap()
}

/// The index of the brig's first station of a kind.
fn station_index(kind: StationKind) -> u8 {
    BRIG.deck.stations().iter().position(|station| station.kind == kind).unwrap() as u8
}

fn station_position_m(kind: StationKind) -> DVec3 {
    BRIG.deck.stations()[usize::from(station_index(kind))].position_m
}

/// A world, and one character in it that the test controls.
struct Sailor {
    world: World,
    id: CharacterId,
}

impl Sailor {
    fn spawn(mut world: World, base: Option<BodyId>, feet_m: DVec3) -> Self {
        Self { id: world.add_character(&Controller::default(), base, feet_m).unwrap(), world }
    }

    /// Spawns at the brig's first station of a kind, and also returns the brig's id.
    fn on_the_brig(waves: Waves, controls: Controls, kind: StationKind) -> (Self, BodyId) {
        let (world, ship) = launch(&BRIG, waves, Berth::default().heading(2.0), controls);
        (Self::spawn(world, Some(ship), station_position_m(kind)), ship)
    }

    fn character(&self) -> Character {
        *self.world.character(self.id).unwrap()
    }

    fn state_of(&self, body: BodyId) -> BodyState {
        self.world.state(body).unwrap()
    }

    /// The position on a body's axes. It comes from the world's pose of that body, and not the character's copy of it.
    fn position_on_m(&self, body: BodyId) -> DVec3 {
        self.state_of(body).to_body(self.character().world_position_m())
    }

    /// Holds a command whose movement is given along the base, and returns every event of the world in that time.
    fn hold(&mut self, command: Command, seconds: f64) -> Vec<WorldEvent> {
        let mut events = Vec::new();
        for _ in 0..ticks(seconds) {
            let mut in_world = command;
            in_world.movement = self.character().to_world(command.movement);
            self.world.command(self.id, in_world).unwrap();
            self.world.step().unwrap();
            events.extend_from_slice(self.world.events());
        }
        events
    }

    fn rest(&mut self, seconds: f64) -> Vec<WorldEvent> {
        self.hold(Command::default(), seconds)
    }

    fn press_interact(&mut self) -> Vec<WorldEvent> {
        [self.hold(Command::default().with_interact(true), 0.05), self.rest(0.05)].concat()
    }
}

#[test]
fn someone_standing_in_a_storm_drifts_under_a_millimetre_in_ten_minutes() {
    const SAMPLE_S: f64 = 0.1;
    let circling = Controls::default().with_throttle(1.0).with_helm(0.4);
    let (mut sailor, ship) = Sailor::on_the_brig(Waves::height(6.0, 10.0), circling, StationKind::Helm);
    let start_m = sailor.character().position_m;
    let mut drift_m: f64 = 0.0;
    let mut sailed_m = 0.0;
    let mut turned_rad = 0.0;
    for _ in 0..6000 {
        sailor.rest(SAMPLE_S);
        drift_m = drift_m.max(sailor.position_on_m(ship).distance(start_m));
        sailed_m += SAMPLE_S * sailor.state_of(ship).velocity_m_s.xz().length();
        turned_rad += SAMPLE_S * sailor.state_of(ship).angular_velocity_rad_s.y;
    }
    println!("drift {drift_m:e} m, over {sailed_m:.0} m and {:.1} turns", turned_rad / TAU);
    assert!(drift_m < 1e-3 && sailed_m > 1000.0 && turned_rad.abs() > TAU, "{drift_m} {sailed_m} {turned_rad}");
    let animation = sailor.character().animation();
    assert!(!animation.should_move && !animation.is_falling && animation.ground_speed_m_s == 0.0);
}

#[test]
fn the_stairs_of_the_brig_can_be_run_down_and_up_in_a_seaway() {
    let (world, ship) = launch(&BRIG, Waves::height(4.0, 8.0), Berth::default(), Controls::default());
    let top_of_stairs_m = dvec3(-6.0, station_position_m(StationKind::Helm).y, 2.35);
    let mut sailor = Sailor::spawn(world, Some(ship), top_of_stairs_m);
    let top_m = sailor.character().position_m.y;
    for (direction, end_height_m) in [(DVec2::X, top_m - 1.4), (DVec2::NEG_X, top_m)] {
        for _ in 0..48 {
            sailor.hold(Command::walk(direction).with_run(true), TICK_S);
            assert_eq!(sailor.character().motion, Motion::Walking);
        }
        sailor.rest(0.5);
        let feet_m = sailor.character().position_m;
        assert!((feet_m.y - end_height_m).abs() < 0.3, "{feet_m}");
    }
}

#[test]
fn a_standing_jump_at_10_m_s_in_a_seaway_lands_where_it_began() {
    const JUMPS: u32 = 20;
    let mut fast_brig = BRIG.clone();
    fast_brig.handling.top_speed_m_s = Some(10.5);
    let full_ahead = Controls::default().with_throttle(1.0);
    let (mut world, ship) = launch(&fast_brig, Waves::height(3.0, 8.0), Berth::default().heading(2.5), full_ahead);
    for _ in 0..ticks(30.0) {
        world.step().unwrap();
    }

    let mut sailor = Sailor::spawn(world, Some(ship), station_position_m(StationKind::Helm));
    let mut max_error_m: f64 = 0.0;
    let mut mean_speed_m_s = 0.0;
    for _ in 0..JUMPS {
        let start_m = sailor.character().position_m;
        let events = [sailor.hold(Command::default().with_jump(true), 1.0), sailor.rest(0.3)].concat();
        assert!(matches!(events[..], [WorldEvent::Landed { body, speed_m_s, .. }] if body == ship && speed_m_s > 5.0));
        max_error_m = max_error_m.max(sailor.position_on_m(ship).distance(start_m));
        mean_speed_m_s += sailor.state_of(ship).velocity_m_s.xz().length() / f64::from(JUMPS);
    }
    println!("jumps land within {max_error_m:e} m at {mean_speed_m_s:.1} m/s");
    assert!(max_error_m < 0.05 && mean_speed_m_s > 10.0);
}

#[test]
fn a_character_jumps_from_ship_to_ship_and_steps_onto_a_jetty() {
    let mut world = calm_world();
    let first = add_raft(&mut world, DVec2::ZERO);
    let second = add_raft(&mut world, dvec2(0.0, 5.5));
    let jetty = world.add_ground(&cuboid(dvec3(-5.0, -3.0, 7.7), dvec3(5.0, 0.6, 20.0))).unwrap();
    let mut sailor = Sailor::spawn(world, Some(first), dvec3(0.0, 0.5, -1.0));

    let run = Command::walk(DVec2::Y).with_run(true);
    sailor.hold(run, 0.55);
    sailor.hold(run.with_jump(true), 0.85);
    assert_eq!(sailor.character().base(), Some(second));
    assert_eq!(sailor.character().motion, Motion::Walking);

    let events = sailor.hold(Command::walk(DVec2::Y), 2.0);
    assert_eq!(sailor.character().base(), Some(jetty));
    assert!((sailor.character().position_m.y - 0.6).abs() < 1e-9);
    assert!(!events.iter().any(|event| matches!(event, WorldEvent::Splashed { .. })));
}

#[test]
fn a_character_wades_ashore_on_the_island_and_climbs_it() {
    let site = Scene::named("island").unwrap().site().unwrap();
    let mut world = calm_world();
    world.add_land(&site.land).unwrap();
    let mut sailor = Sailor::spawn(world, None, dvec3(-100.0, 0.0, 24.0));
    sailor.rest(2.0);
    assert!(sailor.character().animation().is_swimming);
    sailor.hold(Command::walk(DVec2::X), 45.0);
    let feet_m = sailor.character().world_position_m();
    assert!(sailor.character().motion == Motion::Walking && feet_m.y > 1.0, "{feet_m}");
    assert!((feet_m.y - site.land.height_m(feet_m.xz()).unwrap()).abs() < 0.01);
}

#[test]
fn a_dinghy_sinks_by_the_weight_of_its_passenger_and_is_not_propelled() {
    let size_m = dvec3(3.5, 0.6, 1.6);
    let mut world = calm_world();
    let dinghy = world.add_ship(&box_hull(size_m, 150.0), Berth::default()).unwrap();
    world.advance_to(10.0).unwrap();
    let empty_m = world.state(dinghy).unwrap().position_m;
    let mut sailor = Sailor::spawn(world, Some(dinghy), DVec3::Y * 0.3);
    sailor.rest(60.0);
    let sunk_m = empty_m - sailor.state_of(dinghy).position_m;
    let displaced_kg = SEA_WATER_KG_M3 * size_m.x * size_m.z * sunk_m.y;
    println!("the dinghy displaces {displaced_kg:.2} kg more, and has moved {:e} m", sunk_m.xz().length());
    assert_close(displaced_kg, 80.0, 0.05, "the water displaced");
    assert!(sunk_m.xz().length() < 0.05 && sailor.state_of(dinghy).velocity_m_s.length() < 1e-3);

    // Walking forward puts the bow down. The lurch leaves the dinghy a little speed, which only dies away.
    sailor.hold(Command::walk(DVec2::X), 0.4);
    sailor.rest(10.0);
    let soon = sailor.state_of(dinghy);
    sailor.rest(60.0);
    let later = sailor.state_of(dinghy);
    assert!((later.world_from_body * DVec3::X).y < -0.005);
    assert!(later.velocity_m_s.length() < soon.velocity_m_s.length().min(0.01), "{soon:?} {later:?}");
}

#[test]
fn a_crate_is_a_base_whichever_side_is_up() {
    let size_m = dvec3(3.0, 3.0, 1.0);
    let mut world = calm_world();
    let body = world.add(&BodySettings::floating_box(size_m, 3000.0)).unwrap();
    let on_its_side = BodyState::at(DVec3::Y * 0.17).with_rotation(DQuat::from_rotation_x(FRAC_PI_2));
    world.set_state(body, on_its_side).unwrap();
    world.advance_to(15.0).unwrap();
    let empty_height_m = world.state(body).unwrap().position_m.y;

    let mut sailor = Sailor::spawn(world, None, DVec3::Y * 2.0);
    sailor.rest(20.0);
    assert_eq!(sailor.character().base(), Some(body));
    assert_eq!(sailor.character().motion, Motion::Walking);
    let sunk_m = empty_height_m - sailor.state_of(body).position_m.y;
    assert_close(SEA_WATER_KG_M3 * size_m.x * size_m.y * sunk_m, 80.0, 0.15, "the weight, on probes");
}

#[test]
fn a_teleported_base_takes_its_crew_and_a_removed_one_drops_them_in_the_sea() {
    let mut world = calm_world();
    let ship = add_raft(&mut world, DVec2::ZERO);
    let mut sailor = Sailor::spawn(world, Some(ship), dvec3(1.0, 0.5, 0.0));
    let on_deck_m = sailor.character().position_m;
    sailor.world.set_state(ship, BodyState::at(DVec3::X * 5000.0).with_rotation(DQuat::from_rotation_y(2.0))).unwrap();
    assert_eq!(sailor.rest(1.0), []);
    assert_eq!(sailor.character().position_m, on_deck_m);
    assert!(sailor.character().world_velocity_m_s().length() < 0.5);

    let stood_m = sailor.character().world_position_m();
    sailor.world.remove(ship);
    assert!(matches!(sailor.rest(4.0)[..], [WorldEvent::Splashed { .. }]));
    assert!(sailor.character().world_position_m().distance(stood_m) < 2.5);
}

#[test]
fn a_capsize_puts_the_crew_in_the_water() {
    let mut world = calm_world();
    let ship = add_raft(&mut world, DVec2::ZERO);
    let mut sailor = Sailor::spawn(world, Some(ship), dvec3(1.0, 0.5, 0.0));
    let mut motions = Vec::new();
    for tick in 0..600 {
        let heel_rad = (0.6 * f64::from(tick)).min(180.0).to_radians();
        sailor.world.set_state(ship, BodyState::default().with_rotation(DQuat::from_rotation_x(heel_rad))).unwrap();
        sailor.rest(TICK_S);
        motions.push(sailor.character().motion);
    }
    motions.dedup();
    assert!(motions.starts_with(&[Motion::Walking, Motion::Sliding]), "{motions:?}");
    assert!(motions.ends_with(&[Motion::Swimming]), "{motions:?}");
}

#[test]
fn a_swimmer_rides_the_waves() {
    let mut sailor = Sailor::spawn(World::new(&sea_of(Waves::height(4.0, 8.0))), None, DVec3::ZERO);
    sailor.rest(3.0);
    let mut wave_heights_m = Vec::new();
    let mut errors_m = Vec::new();
    for _ in 0..300 {
        sailor.hold(Command::walk(DVec2::X), 0.1);
        let feet_m = sailor.character().position_m;
        let wave_height_m = sailor.world.water().height_m(feet_m.xz());
        wave_heights_m.push(wave_height_m);
        errors_m.push(wave_height_m - (feet_m.y + CharacterSettings::default().draught_m()));
    }
    let (waves_rms_m, error_rms_m) = (rms(wave_heights_m), rms(errors_m));
    assert!(waves_rms_m > 0.5 && error_rms_m < 0.15, "{waves_rms_m} {error_rms_m}");
    assert!(sailor.character().position_m.x > 35.0, "{:?}", sailor.character());
}

#[test]
fn a_swimmer_climbs_aboard_by_the_ladder() {
    let (world, ship) = launch(&BRIG, Waves::height(1.0, 6.0), Berth::default(), Controls::default());
    let starboard_ladder = BRIG.deck.ladders()[1];
    let mut sailor = Sailor::spawn(world, None, starboard_ladder.foot_m + DVec3::Z * 3.0);
    let mut motions = Vec::new();
    while sailor.character().motion != Motion::Walking && sailor.world.time_s() < 20.0 {
        let movement = if sailor.character().base().is_some() {
            DVec2::NEG_Y
        } else {
            let behind_the_ladder_m = sailor.state_of(ship).to_world(starboard_ladder.foot_m - DVec3::Z);
            (behind_the_ladder_m - sailor.character().world_position_m()).xz().normalize()
        };
        sailor.hold(Command::walk(movement), TICK_S);
        motions.push(sailor.character().motion);
    }
    motions.dedup();
    assert!(motions.ends_with(&[Motion::Swimming, Motion::Climbing(1), Motion::Walking]), "{motions:?}");
    assert_eq!(sailor.character().base(), Some(ship));
    assert!(sailor.character().position_m.distance(starboard_ladder.landing_m) < 0.1);
}

#[test]
fn characters_push_each_other_softly() {
    let mut world = calm_world();
    let ship = add_raft(&mut world, DVec2::ZERO);
    let other = world.add_character(&Controller::default(), Some(ship), dvec3(0.1, 0.5, 0.0)).unwrap();
    let mut sailor = Sailor::spawn(world, Some(ship), dvec3(-0.1, 0.5, 0.0));
    let gap_m = |sailor: &Sailor| sailor.world.character(other).unwrap().position_m.x - sailor.character().position_m.x;
    sailor.rest(TICK_S);
    assert!((0.21..0.3).contains(&gap_m(&sailor)) && sailor.character().is_pushed);
    sailor.rest(2.0);
    assert_close(gap_m(&sailor), 0.6, 0.01, "two radii");
    assert_close(sailor.character().position_m.x, -0.3, 0.01, "each gives way as much");
}

#[test]
fn a_station_works_the_ship_for_one_user_at_a_time() {
    type HasWorked = fn(Controls) -> bool;
    let cases: [(_, _, HasWorked); 4] = [
        (StationKind::Helm, DVec2::ONE, |controls| controls.helm == 1.0 && controls.throttle == 1.0),
        (StationKind::Sails, DVec2::Y, |controls| controls.sail == 1.0),
        (StationKind::Anchor, DVec2::NEG_Y, |controls| controls.anchor),
        (StationKind::Pump, DVec2::Y, |controls| controls.pump == 1.0),
    ];
    for (kind, work, has_worked) in cases {
        let (mut sailor, ship) = Sailor::on_the_brig(Waves::height(1.0, 6.0), Controls::default(), kind);
        let index = station_index(kind);
        assert!(matches!(sailor.press_interact()[..], [WorldEvent::TookStation { station, .. }] if station == index));
        sailor.hold(Command::default().with_work(work), 2.5);
        assert!(has_worked(sailor.world.ship(ship).unwrap().controls()), "{kind:?}");
        assert_eq!(sailor.character().animation().station, Some(index));

        // A second character cannot take the station until the first has gone.
        let first = sailor.id;
        let mut second = Sailor::spawn(sailor.world, Some(ship), station_position_m(kind));
        second.press_interact();
        assert_ne!(second.character().motion, Motion::Working(index));
        assert_eq!(second.world.station_user(ship, index), Some(first));
        second.world.remove_character(first);
        let beside_it =
            Controller::default().spawn(&second.world.surroundings(), Some(ship), station_position_m(kind)).unwrap();
        second.world.set_character(second.id, beside_it).unwrap();
        second.press_interact();
        assert_eq!(second.world.station_user(ship, index), Some(second.id));

        // The station is left by the key, and also when the host replaces the character.
        assert!(matches!(second.press_interact()[..], [WorldEvent::LeftStation { .. }]));
        second.press_interact();
        second.world.set_character(second.id, beside_it).unwrap();
        second.world.step().unwrap();
        assert!(matches!(second.world.events(), [WorldEvent::LeftStation { .. }, ..]));
        assert!(second.world.character_at(second.id, f64::NAN).unwrap().position_m.is_finite());
    }
}

#[test]
fn a_station_is_taken_before_a_ladder_that_lands_beside_it() {
    let mut world = calm_world();
    let ship = add_raft(&mut world, DVec2::ZERO);
    let landing_m = dvec3(0.0, 0.5, 1.5);
    let station = Station::new(StationKind::Cannon, landing_m + DVec3::X * 0.4);
    let ladder = Ladder::new(dvec3(0.0, -1.0, 2.1), dvec3(0.0, 0.6, 2.1), landing_m);
    let deck = world.deck(ship).unwrap().clone().with_station(station).unwrap().with_ladder(ladder).unwrap();
    world.set_deck(ship, deck).unwrap();
    let mut sailor = Sailor::spawn(world, Some(ship), landing_m);
    sailor.press_interact();
    assert_eq!(sailor.character().motion, Motion::Working(0));
}

#[test]
fn a_game_adds_its_own_station_trigger_and_mode_and_is_told_of_contacts() {
    struct Dash;
    impl MovementMode for Dash {
        fn begins(&self, character: &Character, command: &Command) -> bool {
            command.buttons == 1 && character.motion == Motion::Walking
        }
        fn step(&self, stride: &mut Stride) -> bool {
            stride.stride_at(DVec2::X * 12.0) && stride.character.motion_s < 0.2
        }
    }
    let has_entered = |events: &[WorldEvent]| events.iter().any(|event| matches!(event, WorldEvent::Entered { .. }));
    let has_left = |events: &[WorldEvent]| events.iter().any(|event| matches!(event, WorldEvent::Left { .. }));

    let mut world = calm_world();
    let ship = add_raft(&mut world, DVec2::ZERO);
    let winch_m = dvec3(-3.0, 0.5, 0.0);
    let winch = Station::new(StationKind::Custom, winch_m).named("winch");
    world.set_deck(ship, world.deck(ship).unwrap().clone().with_station(winch).unwrap()).unwrap();
    let doorway = world.add_trigger(Trigger::new(dvec3(-1.5, 1.5, 0.0), DVec3::ONE).aboard(ship)).unwrap();
    let id = world.add_character(&Controller::default().with_mode(Dash), Some(ship), winch_m).unwrap();
    let mut sailor = Sailor { world, id };

    sailor.press_interact();
    sailor.hold(Command::default().with_work(DVec2::X), 0.5);
    assert_close(sailor.world.station(ship, 0).unwrap().x, 0.5, 1e-9, "the winch");
    sailor.press_interact();

    // The dash goes right through the trigger.
    let events = [sailor.hold(Command::default().with_buttons(1), TICK_S), sailor.rest(0.3)].concat();
    let [WorldEvent::Entered { trigger, visitor, .. }, WorldEvent::Left { .. }] = events[..] else {
        panic!("{events:?}")
    };
    assert_eq!((trigger, visitor), (doorway, Visitor::Character(id)));
    assert!(sailor.character().position_m.x > -0.6 && sailor.character().motion == Motion::Walking);

    let over_the_deck = Berth::at(dvec2(-3.0, 1.0)).dropped_from(2.0);
    let barrel =
        sailor.world.add(&BodySettings::floating_box(DVec3::splat(0.5), 20.0).with_berth(over_the_deck)).unwrap();
    let events = sailor.rest(1.0);
    assert!(
        events.iter().any(|event| matches!(event, WorldEvent::Touched { bodies, .. } if *bodies == [ship, barrel]))
    );

    // A trigger that is removed with someone inside it reports nothing more.
    let walks_back_in = (0..100).any(|_| has_entered(&sailor.hold(Command::walk(DVec2::NEG_X), 0.05)));
    assert!(walks_back_in, "{:?}", sailor.character());
    assert!(sailor.world.remove_trigger(doorway));
    assert!(!sailor.world.remove_trigger(doorway));
    assert!(!has_left(&sailor.hold(Command::walk(DVec2::X), 1.0)));
}

#[test]
fn a_joint_holds_two_bodies_together_until_it_is_broken() {
    let mut world = World::new(&sea_of(Waves::height(1.5, 5.0)));
    let tug = add_raft(&mut world, DVec2::ZERO);
    let tow = add_raft(&mut world, dvec2(-9.0, 0.0));
    let pin_m = dvec3(-4.5, 0.0, 0.0);
    let pin_on_tug_m = world.state(tug).unwrap().to_body(pin_m);
    let pin_on_tow_m = world.state(tow).unwrap().to_body(pin_m);
    let joint = world.join(tow, Some(tug), pin_m, Joint::Ball).unwrap();
    let gap_after_pulling_m = |world: &mut World| {
        for _ in 0..600 {
            world.push(tug, world.state(tug).unwrap().position_m, DVec3::X * 5000.0).unwrap();
            world.step().unwrap();
        }
        world.state(tug).unwrap().to_world(pin_on_tug_m).distance(world.state(tow).unwrap().to_world(pin_on_tow_m))
    };
    assert!(gap_after_pulling_m(&mut world) < 0.01);
    assert!(world.unjoin(joint));
    assert!(gap_after_pulling_m(&mut world) > 2.0);
    assert!(world.join(tug, Some(tug), pin_m, Joint::Fixed).is_err());
    assert!(world.join(tug, None, pin_m, Joint::Hinge(DVec3::Y, Some([0.0, f64::INFINITY]))).is_err());
}

#[test]
fn a_figure_is_drawn_on_its_deck_between_ticks() {
    let full_ahead = Controls::default().with_throttle(1.0);
    let (mut sailor, ship) = Sailor::on_the_brig(Waves::height(5.0, 8.0), full_ahead, StationKind::Helm);
    sailor.rest(10.0);
    for ticks_ago in [0.0, 0.3, 0.8] {
        let time_s = sailor.world.time_s() - ticks_ago * TICK_S;
        let drawn_feet_m = sailor.world.character_at(sailor.id, time_s).unwrap().world_position_m();
        let drawn_ship = sailor.world.state_at(ship, time_s).unwrap();
        assert!(drawn_ship.to_body(drawn_feet_m).distance(sailor.character().position_m) < 1e-9);
    }
}

#[test]
fn the_camera_stays_level_out_of_the_ship_and_above_the_sea() {
    let (mut sailor, _) = Sailor::on_the_brig(Waves::height(6.0, 9.0), Controls::default(), StationKind::Sails);
    let mut arm = SpringArm::default();
    arm.length_m = 9.0;
    let mut distances_m = Vec::new();
    for tick in 0..1800 {
        sailor.rest(TICK_S);
        arm.bearing_rad += 0.01;
        arm.pitch_rad = 0.5 * (0.013 * f64::from(tick)).sin();
        let character = sailor.character();
        let surroundings = sailor.world.surroundings();
        let camera = arm.follow(&character, &surroundings, TICK_S);
        assert!(((camera.target_m - camera.position_m).y - arm.pitch_rad.sin()).abs() < 1e-9);
        assert!(camera.position_m.y > sailor.world.water().height_m(camera.position_m.xz()) + 0.3);

        let head_m = character.pose().to_world(DVec3::Y * 1.5);
        let pivot_m = character.world_position_m() + DVec3::Y * arm.height_m;
        let is_visible = |point_m| surroundings.cast_at_solids(Ray::between(camera.position_m, point_m)).is_none();
        assert!(is_visible(head_m) || is_visible(pivot_m), "tick {tick}");
        distances_m.push(camera.position_m.distance(head_m));
    }
    assert!(distances_m.iter().any(|&distance_m| distance_m < 2.0), "the arm was never shortened");
    assert!(distances_m.iter().any(|&distance_m| distance_m > 8.0), "the arm was never free");
}

/// One of the characters of [`run_random_walkers`].
struct Walker {
    id: CharacterId,
    /// The place that the walker has stayed near, and the time at which it got there.
    stayed_near_m: DVec3,
    stayed_since_s: f64,
}

impl Walker {
    /// Asserts that the walker has moved half a metre in the last 30 s, unless it is at a station or on a ladder.
    fn assert_not_stuck(&mut self, character: &Character, time_s: f64) {
        let is_holding_on = matches!(character.motion, Motion::Working(_) | Motion::Climbing(_));
        if is_holding_on || character.position_m.distance(self.stayed_near_m) > 0.5 {
            self.stayed_near_m = character.position_m;
            self.stayed_since_s = time_s;
        }
        assert!(time_s - self.stayed_since_s < 30.0, "stuck: {character:?}");
    }
}

/// Whether a character is on the ship and colliding with it. A climber collides with nothing.
fn is_colliding_aboard(character: &Character) -> bool {
    character.base().is_some() && !matches!(character.motion, Motion::Climbing(_))
}

/// Asserts that a step took a character through no triangle, and left it in no wall. It uses rays alone, and so does
/// not rest on the collision code that it checks.
fn assert_clear_of_the_deck(deck: &Base, before: &Character, after: &Character) {
    let [from_m, to_m] = [before, after].map(|character| character.position_m + DVec3::Y * 0.7);
    assert!(from_m == to_m || deck.cast(Ray::between(from_m, to_m)).is_none(), "through: {before:?} {after:?}");
    for eighth in 0..8 {
        let spoke_m = 0.2 * DVec2::from_angle(TAU * f64::from(eighth) / 8.0);
        let ray = Ray::between(to_m, to_m + dvec3(spoke_m.x, 0.0, spoke_m.y));
        assert!(deck.cast(ray).is_none(), "in a wall: {after:?}");
    }
}

fn random_command(random: &mut fastrand::Rng) -> Command {
    Command::walk(DVec2::from_angle(TAU * random.f64()))
        .with_run(random.bool())
        .with_jump(random.u8(..6) == 0)
        .with_interact(random.u8(..20) == 0)
}

/// Has characters walk, jump and swim at random on the brig in a storm, checks every step, and returns how they end.
fn run_random_walkers(count: usize, seconds: f64, seed: u64) -> Vec<Character> {
    let under_way = Controls::default().with_throttle(0.6).with_helm(0.2);
    let (mut world, ship) = launch(&BRIG, Waves::height(8.0, 11.0), Berth::default(), under_way);
    let controller = Controller::default();
    let mut random = fastrand::Rng::with_seed(seed);
    let random_place_m = |random: &mut fastrand::Rng| random.choice(BRIG.deck.stations()).unwrap().position_m;
    let mut walkers = Vec::new();
    for _ in 0..count {
        let id = world.add_character(&controller, Some(ship), random_place_m(&mut random)).unwrap();
        walkers.push(Walker { id, stayed_near_m: DVec3::ZERO, stayed_since_s: 0.0 });
    }
    let all_characters = |world: &World| Vec::from_iter(world.characters().map(|(_, character)| *character));

    // Fixed at the origin, the deck's triangles are in the same frame as the positions of those aboard.
    let deck = Base::ground(ship, &BRIG.deck);
    let mut walked_m = 0.0;
    let mut rescues = 0;
    for tick in 0..ticks(seconds) {
        let characters_before = all_characters(&world);
        for walker in &walkers {
            if random.u8(..30) == 0 {
                world.command(walker.id, random_command(&mut random)).unwrap();
            }
        }
        world.step().unwrap();
        for (walker, before) in walkers.iter_mut().zip(characters_before) {
            let after = *world.character(walker.id).unwrap();
            assert!(after.position_m.is_finite() && after.velocity_m_s.is_finite(), "tick {tick}: {after:?}");
            if is_colliding_aboard(&before) && is_colliding_aboard(&after) {
                assert_clear_of_the_deck(&deck, &before, &after);
                walked_m += before.position_m.distance(after.position_m);
            }
            walker.assert_not_stuck(&after, world.time_s());
            if after.motion == Motion::Swimming && after.motion_s > 5.0 {
                let aboard = controller.spawn(&world.surroundings(), Some(ship), random_place_m(&mut random)).unwrap();
                world.set_character(walker.id, aboard).unwrap();
                rescues += 1;
            }
        }
    }
    println!("{count} walkers went {walked_m:.0} m in {seconds} s, and overboard {rescues} times");
    assert!(walked_m > 0.5 * count as f64 * seconds);
    all_characters(&world)
}

#[test]
fn random_walkers_in_a_storm_stay_out_of_decks_and_walls() {
    run_random_walkers(32, 120.0, 1);
}

#[test]
#[ignore = "an hour of sea; scripts/soak runs it"]
fn soak_random_walkers_for_an_hour() {
    run_random_walkers(32, 3600.0, 2);
}

#[test]
fn the_same_commands_give_the_same_state_bit_for_bit() {
    // Printing the state tells 0.0 from −0.0, which comparing it would not.
    let end_state = |seed| format!("{:?}", run_random_walkers(6, 15.0, seed));
    let first_run = end_state(3);
    assert_eq!(end_state(3), first_run);
    assert_ne!(end_state(4), first_run);
}

#[test]
fn bots_walk_the_decks_and_sail_the_ships() {
    let mut scene = Scene::demo();
    scene.ships[0].controls = Controls::default();
    let settings = GameSettings::default().with_bots(6);
    let mut game = Game::with_rules(&scene, &scene.site().unwrap(), &settings, Cruise::default()).unwrap();
    let mut top_speeds_m_s = [0.0_f64; 2];
    for _ in 0..ticks(60.0) {
        game.step().unwrap();
        for (top_m_s, vessel) in top_speeds_m_s.iter_mut().zip(game.vessels()) {
            *top_m_s = top_m_s.max(vessel.state.velocity_m_s.xz().length());
        }
    }
    let tally = game.tally();
    assert!(tally.distance_walked_m > 100.0 && tally.idle_s > 20.0, "{tally:?}");
    assert!(tally.idle_slide_max_cm < 0.1 && tally.fell_through == 0, "{tally:?}");
    // Each crew picks its own course, and what a brig makes in a minute depends on its point of sail. These two reach
    // 1.9 and 3.3 m/s, so only the faster can be held to 3.
    assert!(top_speeds_m_s.iter().all(|&speed_m_s| speed_m_s > 1.8), "{top_speeds_m_s:?}");
    assert!(top_speeds_m_s.iter().any(|&speed_m_s| speed_m_s > 3.0), "{top_speeds_m_s:?}");
}

//! A character stands, walks and jumps on a moving deck as surely as on land.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use deepswell::game::{Cruise, Game, GameSettings};
use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::import::ShipFile;
use deepswell::{
    Base, Berth, BodyId, BodySettings, BodyState, Character, CharacterId, CharacterSettings, Command, Controller,
    Controls, Deck, Joint, Motion, MovementMode, Ray, Scene, SeaSettings, ShipSettings, SpringArm, Station,
    StationKind, Stride, Surroundings, Trigger, Visitor, Waves, World, WorldEvent,
};

use crate::common;
use crate::common::ring::{SHIP, TICK_S};
use crate::common::ships::{Trial, box_hull};
use crate::common::{assert_close, cuboid, greater, sea, sea_of};

static BRIG: LazyLock<ShipSettings> = LazyLock::new(|| ShipFile::brig().settings);

/// A floor of 24 m square. Ahead, six stairs go up to a platform. To starboard is a wall with a corner, astern a low
/// beam, and to port a ramp of 30° and a bank of 60°.
static YARD: LazyLock<Deck> = LazyLock::new(|| {
    let stairs = (0..6).map(f64::from).map(|it| ([2.0 + 0.3 * it, 0.0, -1.0], [7.0, 0.2 + 0.2 * it, 1.0]));
    let others = [
        ([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0]),
        ([-6.0, 0.0, 6.0], [10.0, 3.0, 8.0]),
        ([-7.0, 0.0, 3.0], [-6.0, 3.0, 8.0]),
        ([-4.5, 1.4, -2.0], [-4.0, 1.8, 2.0]),
    ];
    let slope = |x_m: f64, degrees: f64| {
        common::prism(
            &[dvec2(-8.0, 0.0), dvec2(-4.0, 0.0), dvec2(-8.0, 4.0 * degrees.to_radians().tan())],
            x_m,
            x_m + 3.0,
        )
    };
    let blocks = stairs.chain(others).flat_map(|(least_m, greatest_m)| cuboid(least_m.into(), greatest_m.into()));
    Deck::new(blocks.chain(slope(-1.5, 30.0)).chain(slope(4.0, 60.0))).unwrap()
});

/// One character on the yard, which a host moves as it likes. There is no rapier world.
struct Host {
    controller: Controller,
    me: Character,
    time_s: f64,
    pose: Box<dyn Fn(f64) -> BodyState>,
}

impl Host {
    fn new(feet_m: [f64; 3], pose: impl Fn(f64) -> BodyState + 'static) -> Self {
        let controller = Controller::default();
        let me = controller.spawn(&[Base::ship(SHIP, pose(0.0), &YARD)], Some(SHIP), feet_m.into()).unwrap();
        Self { controller, me, time_s: 0.0, pose: Box::new(pose) }
    }

    fn still(feet_m: [f64; 3]) -> Self {
        Self::new(feet_m, |_| BodyState::default())
    }

    fn bases(&self) -> [Base<'static>; 1] {
        const INSTANT_S: f64 = 1e-6;
        let [now, next] = [self.time_s, self.time_s + INSTANT_S].map(&self.pose);
        let turn_rad = (next.world_from_body * now.world_from_body.inverse()).xyz() * 2.0;
        let moving = now.with_velocities((next.position_m - now.position_m) / INSTANT_S, turn_rad / INSTANT_S);
        [Base::ship(SHIP, moving, &YARD)]
    }

    /// The command's movement is along the deck.
    fn step(&mut self, mut command: Command) -> Character {
        command.movement = self.me.to_world(command.movement);
        self.time_s += TICK_S;
        self.me = self.controller.step(&self.me, &command, &self.bases(), TICK_S).unwrap();
        self.me
    }

    fn hold(&mut self, command: Command, seconds: f64) -> Vec<Character> {
        (0..ticks(seconds)).map(|_| self.step(command)).collect()
    }

    fn walk(&mut self, x: f64, z: f64, seconds: f64) -> DVec3 {
        self.hold(Command::walk(dvec2(x, z)), seconds);
        self.me.position_m
    }
}

fn ticks(seconds: f64) -> u32 {
    (seconds / TICK_S).round() as u32
}

fn heeled(degrees: f64) -> impl Fn(f64) -> BodyState {
    move |_| BodyState::default().with_rotation(DQuat::from_rotation_x(degrees.to_radians()))
}

/// Makes 10 m/s round a circle, heaving and pitching, and rolling up to this heel.
fn seaway(degrees: f64) -> impl Fn(f64) -> BodyState {
    move |time_s| {
        let (turn, roll_rad) = (DQuat::from_rotation_y(0.2 * time_s), degrees.to_radians() * (0.9 * time_s).sin());
        let tilt = DQuat::from_rotation_z(0.1 * (1.3 * time_s).sin()) * DQuat::from_rotation_x(roll_rad);
        BodyState::at(turn * DVec3::Z * 50.0 + DVec3::Y * 3.0 * (0.7 * time_s).sin()).with_rotation(turn * tilt)
    }
}

/// One character in a world.
struct Sailor {
    world: World,
    id: CharacterId,
}

impl Sailor {
    fn on(mut world: World, base: Option<BodyId>, feet_m: DVec3) -> Self {
        Self { id: world.add_character(&Controller::default(), base, feet_m).unwrap(), world }
    }

    /// At the first of the brig's stations of this kind.
    fn on_the_brig(waves: Waves, controls: Controls, kind: StationKind) -> (Self, BodyId) {
        let trial = Trial::new(&BRIG, &SeaSettings::new(waves), 60.0, Berth::default().heading(2.0)).ordered(controls);
        (Self::on(trial.world, Some(trial.id), station(kind).1), trial.id)
    }

    fn me(&self) -> Character {
        *self.world.character(self.id).unwrap()
    }

    /// The command's movement is along its base. Gives every event.
    fn hold(&mut self, command: Command, seconds: f64) -> Vec<WorldEvent> {
        let step = |_| {
            let mut turned = command;
            turned.movement = self.me().to_world(command.movement);
            self.world.command(self.id, turned).unwrap();
            self.world.step().unwrap();
            self.world.events().to_vec()
        };
        (0..ticks(seconds)).flat_map(step).collect()
    }

    fn rest(&mut self, seconds: f64) -> Vec<WorldEvent> {
        self.hold(Command::default(), seconds)
    }

    fn press_interact(&mut self) -> Vec<WorldEvent> {
        [self.hold(Command::default().with_interact(true), 0.05), self.rest(0.05)].concat()
    }
}

fn station(kind: StationKind) -> (u8, DVec3) {
    (0..).zip(BRIG.deck.stations()).find(|it| it.1.kind == kind).map(|it| (it.0, it.1.position_m)).unwrap()
}

fn calm() -> World {
    World::new(&sea(&SeaSettings::calm()))
}

/// 8 m long and 4 m wide, with its deck half a metre above both its centre and the water.
fn raft(world: &mut World, x_m: f64, z_m: f64) -> BodyId {
    static RAFT: LazyLock<ShipSettings> = LazyLock::new(|| box_hull(dvec3(8.0, 1.0, 4.0), 16_400.0));
    world.add_ship(&RAFT, Berth::at(dvec2(x_m, z_m))).unwrap()
}

#[test]
fn someone_standing_in_a_storm_drifts_under_a_millimetre_in_ten_minutes() {
    let controls = Controls::default().with_throttle(1.0).with_helm(0.4);
    let (mut sailor, ship) = Sailor::on_the_brig(Waves::height(6.0, 10.0), controls, StationKind::Helm);
    let (start_m, mut drift_m, mut sailed_m, mut turned_rad) = (sailor.me().position_m, 0.0_f64, 0.0, 0.0);
    for _ in 0..6000 {
        sailor.rest(0.1);
        // From the world's figures, so that it does not rest on the character's own frame.
        let state = sailor.world.state(ship).unwrap();
        drift_m = drift_m.max(state.to_body(sailor.me().world_position_m()).distance(start_m));
        sailed_m += 0.1 * state.velocity_m_s.xz().length();
        turned_rad += 0.1 * state.angular_velocity_rad_s.y;
    }
    println!("drift {drift_m:e} m, over {sailed_m:.0} m and {:.1} turns", turned_rad / TAU);
    assert!(drift_m < 1e-3 && sailed_m > 1000.0 && turned_rad.abs() > TAU, "{drift_m} {sailed_m} {turned_rad}");
    let animation = sailor.me().animation();
    assert!(!animation.should_move && !animation.is_falling && animation.ground_speed_m_s == 0.0);
}

#[test]
fn footing_holds_at_44_degrees_and_goes_at_46() {
    let mut firm = Host::new([0.0; 3], heeled(44.0));
    assert!(firm.hold(Command::default(), 60.0).iter().all(|it| it.position_m == DVec3::ZERO));
    let lean_rad = firm.me.animation().lean_rad;
    assert!(lean_rad.y < -0.5 && lean_rad.x.abs() < 1e-9, "it leans to port, against the heel: {lean_rad}");

    let mut slipping = Host::new([0.0; 3], heeled(46.0));
    slipping.hold(Command::default(), 1.0);
    assert!(slipping.me.motion == Motion::Sliding && slipping.me.position_m.z > 1.0, "{:?}", slipping.me);
}

#[test]
fn a_character_leans_into_a_turn() {
    let mut host = Host::new([0.0; 3], |time_s| {
        let turn = DQuat::from_rotation_y(0.2 * time_s);
        BodyState::at(turn * DVec3::Z * 50.0).with_rotation(turn)
    });
    host.hold(Command::default(), 3.0);
    assert_close(host.me.animation().lean_rad.y, -(2.0_f64 / 9.81).atan(), 0.01, "the lean against v²/r");
}

#[test]
fn a_route_with_stairs_ends_in_the_same_place_on_any_deck() {
    let route = |mut host: Host| {
        let legs = [(1.0, 0.0, 2.2, false), (-1.0, 0.0, 1.2, true), (0.6, 0.8, 4.0, false), (-1.0, -0.3, 1.0, false)];
        let steps = legs.map(|(x, z, seconds, run)| host.hold(Command::walk(dvec2(x, z)).with_run(run), seconds));
        assert_close(steps[0].last().unwrap().position_m.y, 1.2, 1e-9, "the top of the stairs");
        assert!(steps.concat().iter().all(|it| it.motion == Motion::Walking), "the floor is never lost");
        host.me.position_m
    };
    let at_rest_m = route(Host::still([0.0; 3]));
    for host in
        [Host::new([0.0; 3], heeled(30.0)), Host::new([0.0; 3], heeled(-30.0)), Host::new([0.0; 3], seaway(30.0))]
    {
        let apart_m = route(host).distance(at_rest_m);
        println!("the route ends {apart_m:e} m from that at rest");
        assert!(apart_m < 0.01);
    }
}

#[test]
fn the_brig_s_stairs_can_be_run_up_and_down_in_a_seaway() {
    let trial = Trial::new(&BRIG, &SeaSettings::new(Waves::height(4.0, 8.0)), 60.0, Berth::default());
    let mut sailor = Sailor::on(trial.world, Some(trial.id), dvec3(-6.0, station(StationKind::Helm).1.y, 2.35));
    let top_m = sailor.me().position_m.y;
    for (way, rise_m) in [(1.0, -1.4), (-1.0, 0.0)] {
        for _ in 0..48 {
            sailor.hold(Command::walk(DVec2::X * way).with_run(true), TICK_S);
            assert_eq!(sailor.me().motion, Motion::Walking);
        }
        sailor.rest(0.5);
        assert!((sailor.me().position_m.y - top_m - rise_m).abs() < 0.3, "{:?}", sailor.me().position_m);
    }
}

#[test]
fn a_character_speeds_up_brakes_and_turns_at_its_set_rates() {
    let mut host = Host::still([-8.0, 0.0, -10.0]);
    let starting = host.hold(Command::walk(DVec2::X), 1.0);
    assert_close(starting[2].velocity_m_s.x, 3.0 * 20.0 * TICK_S, 1e-9, "acceleration");
    assert!(starting[59].animation().should_move && starting[59].animation().ground_speed_m_s == 2.2);
    assert_eq!(host.hold(Command::walk(DVec2::X).with_run(true), 1.0)[59].velocity_m_s.x, 4.8);
    assert_close(host.step(Command::default()).velocity_m_s.x, 4.8 - 25.0 * TICK_S, 1e-9, "braking");
    assert!(!host.me.animation().should_move, "there is no input");
    assert_close(host.hold(Command::walk(DVec2::Y), 0.1)[5].facing_rad.to_degrees(), 54.0, 1e-9, "540°/s");
}

#[test]
fn walls_corners_beams_and_banks_stop_a_walker_and_ramps_do_not() {
    let along_the_wall_m = Host::still([0.0, 0.0, 5.0]).walk(0.6, 0.8, 3.0);
    assert!((along_the_wall_m.z - 5.7).abs() < 0.002 && along_the_wall_m.x > 3.0, "{along_the_wall_m}");

    let mut cornered = Host::still([-4.0, 0.0, 4.5]);
    assert!(cornered.walk(-0.7, 0.7, 3.0).distance(dvec3(-5.7, 0.0, 5.7)) < 0.003);
    assert!(!cornered.me.animation().should_move, "it has input, and gets nowhere");
    assert!(cornered.walk(1.0, 0.2, 1.0).x > -4.0);

    assert!(Host::still([0.0; 3]).walk(-1.0, 0.0, 4.0).x > -3.75, "the beam");
    assert!(Host::still([0.0; 3]).walk(0.0, -1.0, 3.2).y > 1.4, "the ramp");
    assert!(Host::still([5.5, 0.0, -2.0]).walk(0.0, -1.0, 4.0).y < 0.4, "the bank");
}

#[test]
fn a_jump_is_lower_if_the_key_is_let_go_and_can_be_steered() {
    let jump = |held_s: f64, then: Command| {
        let mut host = Host::still([-9.0, 0.0, -9.0]);
        let steps = [host.hold(Command::default().with_jump(true), held_s), host.hold(then, 0.6)].concat();
        assert!(steps[3].animation().is_falling);
        (steps.iter().map(|it| it.position_m.y).fold(0.0, greater), host.me.position_m.x + 9.0)
    };
    assert_close(jump(1.0, Command::default()).0, 1.0, 0.01, "a full jump");
    assert!((0.3..0.5).contains(&jump(TICK_S, Command::default()).0));
    assert!((0.5..1.1).contains(&jump(TICK_S, Command::walk(DVec2::X).with_jump(true)).1));
}

#[test]
fn a_standing_jump_at_10_m_s_in_a_seaway_lands_where_it_began() {
    let mut fast = BRIG.clone();
    fast.handling.top_speed_m_s = Some(10.5);
    let mut trial = Trial::new(&fast, &SeaSettings::new(Waves::height(3.0, 8.0)), 60.0, Berth::default().heading(2.5))
        .ordered(Controls::default().with_throttle(1.0));
    trial.after(30.0);
    let (mut sailor, mut worst_m, mut speed_m_s) =
        (Sailor::on(trial.world, Some(trial.id), station(StationKind::Helm).1), 0.0, 0.0);
    for _ in 0..20 {
        let start_m = sailor.me().position_m;
        let events = [sailor.hold(Command::default().with_jump(true), 1.0), sailor.rest(0.3)].concat();
        assert!(
            matches!(events[..], [WorldEvent::Landed { body, speed_m_s, .. }] if body == trial.id && speed_m_s > 5.0)
        );
        let state = sailor.world.state(trial.id).unwrap();
        worst_m = state.to_body(sailor.me().world_position_m()).distance(start_m).max(worst_m);
        speed_m_s += state.velocity_m_s.xz().length() / 20.0;
    }
    println!("jumps land within {worst_m:e} m at {speed_m_s:.1} m/s");
    assert!(worst_m < 0.05 && speed_m_s > 10.0);
}

#[test]
fn a_change_of_frame_keeps_world_position_and_velocity() {
    /// Takes no step, so all that is seen is the change.
    struct LetGo;
    impl MovementMode for LetGo {
        fn begins(&self, _: &Character, command: &Command) -> bool {
            command.buttons == 1
        }
        fn step(&self, stride: &mut Stride) -> bool {
            stride.leave_the_base();
            true
        }
    }
    let mut host = Host::new([8.0, 0.0, -10.0], seaway(25.0));
    host.controller = Controller::default().with_mode(LetGo);
    host.walk(-1.0, 0.0, 2.0);
    let (before, after) = (host.me, host.step(Command::default().with_buttons(1)));
    let path =
        |seconds: f64| (host.pose)(host.time_s + seconds).to_world(before.position_m + before.velocity_m_s * seconds);
    let errors = [after.position_m.distance(path(0.0)), after.velocity_m_s.distance((path(1e-4) - path(-1e-4)) / 2e-4)];
    println!("leaving: {:e} m and {:e} m/s", errors[0], errors[1]);
    assert!(after.base().is_none() && after.velocity_m_s.length() > 5.0 && errors[0] < 1e-3 && errors[1] < 0.01);
}

#[test]
fn walking_off_the_side_keeps_the_ship_s_way() {
    let mut host = Host::new([0.0, 0.0, -11.0], |time_s| BodyState::at(DVec3::X * 10.0 * time_s));
    let steps = host.hold(Command::walk(DVec2::NEG_Y), 1.5);
    assert!(host.me.base().is_none() && (host.me.velocity_m_s.xz() - dvec2(10.0, -2.2)).length() < 0.01);
    for [before, after] in steps.array_windows().skip(10) {
        let made_m = (after.world_position_m() - before.world_position_m()).xz();
        assert!(made_m.distance(dvec2(10.0, -2.2) * TICK_S) < 1e-3, "{made_m}");
    }
}

#[test]
fn a_character_jumps_from_ship_to_ship_and_steps_onto_a_jetty() {
    let mut world = calm();
    let [first, second] = [0.0, 5.5].map(|z_m| raft(&mut world, 0.0, z_m));
    let jetty = world.add_ground(&cuboid(dvec3(-5.0, -3.0, 7.7), dvec3(5.0, 0.6, 20.0))).unwrap();
    let mut sailor = Sailor::on(world, Some(first), dvec3(0.0, 0.5, -1.0));
    let run = Command::walk(DVec2::Y).with_run(true);
    sailor.hold(run, 0.55);
    sailor.hold(run.with_jump(true), 0.85);
    assert_eq!((sailor.me().base(), sailor.me().motion), (Some(second), Motion::Walking));
    let events = sailor.hold(Command::walk(DVec2::Y), 2.0);
    assert!(sailor.me().base() == Some(jetty) && (sailor.me().position_m.y - 0.6).abs() < 1e-9);
    assert!(!events.iter().any(|it| matches!(it, WorldEvent::Splashed { .. })));
}

#[test]
fn a_character_wades_ashore_on_the_island_and_climbs_it() {
    let site = Scene::named("island").unwrap().site().unwrap();
    let mut world = calm();
    world.add_land(&site.land).unwrap();
    let mut sailor = Sailor::on(world, None, dvec3(-100.0, 0.0, 24.0));
    sailor.rest(2.0);
    assert!(sailor.me().animation().is_swimming);
    sailor.hold(Command::walk(DVec2::X), 45.0);
    let feet_m = sailor.me().world_position_m();
    assert!(sailor.me().motion == Motion::Walking && feet_m.y > 1.0, "{feet_m}");
    assert!((feet_m.y - site.land.height_m(feet_m.xz()).unwrap()).abs() < 0.01);
}

#[test]
fn a_dinghy_sinks_by_its_passenger_s_weight_and_is_not_propelled() {
    let (size_m, mut world) = (dvec3(3.5, 0.6, 1.6), calm());
    let dinghy = world.add_ship(&box_hull(size_m, 150.0), Berth::default()).unwrap();
    world.advance_to(10.0).unwrap();
    let light_m = world.state(dinghy).unwrap().position_m;
    let mut sailor = Sailor::on(world, Some(dinghy), DVec3::Y * 0.3);
    sailor.rest(60.0);
    let sunk_m = light_m - sailor.world.state(dinghy).unwrap().position_m;
    let water_kg = 1025.0 * size_m.x * size_m.z * sunk_m.y;
    println!("the dinghy displaces {water_kg:.2} kg more, and has moved {:e} m", sunk_m.xz().length());
    assert_close(water_kg, 80.0, 0.05, "the water displaced");
    assert!(sunk_m.xz().length() < 0.05 && sailor.world.state(dinghy).unwrap().velocity_m_s.length() < 1e-3);

    // The bow goes down, and the lurch leaves it a little way, which only dies down.
    sailor.hold(Command::walk(DVec2::X), 0.4);
    let [soon, later] = [10.0, 60.0].map(|seconds| (sailor.rest(seconds), sailor.world.state(dinghy).unwrap()).1);
    assert!((later.world_from_body * DVec3::X).y < -0.005);
    assert!(later.velocity_m_s.length() < soon.velocity_m_s.length().min(0.01), "{soon:?} {later:?}");
}

#[test]
fn a_crate_is_a_base_whichever_side_is_up() {
    let mut world = calm();
    let size_m = dvec3(3.0, 3.0, 1.0);
    let chest = world.add(&BodySettings::floating_box(size_m, 3000.0)).unwrap();
    world.set_state(chest, BodyState::at(DVec3::Y * 0.17).with_rotation(DQuat::from_rotation_x(FRAC_PI_2))).unwrap();
    world.advance_to(15.0).unwrap();
    let light_m = world.state(chest).unwrap().position_m.y;
    let mut sailor = Sailor::on(world, None, DVec3::Y * 2.0);
    sailor.rest(20.0);
    assert_eq!((sailor.me().base(), sailor.me().motion), (Some(chest), Motion::Walking));
    assert_close(
        1025.0 * 9.0 * (light_m - sailor.world.state(chest).unwrap().position_m.y),
        80.0,
        0.15,
        "weight, on probes",
    );
}

#[test]
fn a_teleported_base_takes_its_crew_and_a_removed_one_drops_them_in_the_sea() {
    let mut world = calm();
    let ship = raft(&mut world, 0.0, 0.0);
    let mut sailor = Sailor::on(world, Some(ship), dvec3(1.0, 0.5, 0.0));
    let before_m = sailor.me().position_m;
    sailor.world.set_state(ship, BodyState::at(DVec3::X * 5000.0).with_rotation(DQuat::from_rotation_y(2.0))).unwrap();
    assert_eq!(sailor.rest(1.0), []);
    assert!(sailor.me().position_m == before_m && sailor.me().world_velocity_m_s().length() < 0.5);

    let stood_m = sailor.me().world_position_m();
    sailor.world.remove(ship);
    assert!(matches!(sailor.rest(4.0)[..], [WorldEvent::Splashed { .. }]));
    assert!(sailor.me().world_position_m().distance(stood_m) < 2.5);
}

#[test]
fn a_capsize_puts_the_crew_in_the_water() {
    let mut world = calm();
    let ship = raft(&mut world, 0.0, 0.0);
    let (mut sailor, mut motions) = (Sailor::on(world, Some(ship), dvec3(1.0, 0.5, 0.0)), Vec::new());
    for tick in 0..600 {
        sailor.world.set_state(ship, heeled((0.6 * f64::from(tick)).min(180.0))(0.0)).unwrap();
        sailor.rest(TICK_S);
        motions.push(sailor.me().motion);
    }
    motions.dedup();
    assert!(
        motions.starts_with(&[Motion::Walking, Motion::Sliding]) && motions.ends_with(&[Motion::Swimming]),
        "{motions:?}"
    );
}

#[test]
fn a_swimmer_rides_the_waves() {
    let mut sailor = Sailor::on(World::new(&sea_of(Waves::height(4.0, 8.0))), None, DVec3::ZERO);
    sailor.rest(3.0);
    let heights_m: Vec<[f64; 2]> = (0..300)
        .map(|_| {
            sailor.hold(Command::walk(DVec2::X), 0.1);
            let feet_m = sailor.me().position_m;
            [sailor.world.water().height_m(feet_m.xz()), feet_m.y + CharacterSettings::default().draught_m()]
        })
        .collect();
    let [waves_m, error_m] = [0.0, 1.0].map(|share| common::rms(heights_m.iter().map(|it| it[0] - share * it[1])));
    assert!(
        waves_m > 0.5 && error_m < 0.15 && sailor.me().position_m.x > 35.0,
        "{waves_m} {error_m} {:?}",
        sailor.me()
    );
}

#[test]
fn a_swimmer_climbs_aboard_by_the_ladder() {
    let trial = Trial::new(&BRIG, &SeaSettings::new(Waves::height(1.0, 6.0)), 60.0, Berth::default());
    let (ladder, ship) = (BRIG.deck.ladders()[1], trial.id);
    let mut sailor = Sailor::on(trial.world, None, ladder.foot_m + DVec3::Z * 3.0);
    let mut motions = Vec::new();
    while sailor.me().motion != Motion::Walking && sailor.world.time_s() < 20.0 {
        let inboard_m =
            sailor.world.state(ship).unwrap().to_world(ladder.foot_m - DVec3::Z) - sailor.me().world_position_m();
        let way = if sailor.me().base().is_some() { DVec2::NEG_Y } else { inboard_m.xz().normalize() };
        sailor.hold(Command::walk(way), TICK_S);
        motions.push(sailor.me().motion);
    }
    motions.dedup();
    assert!(motions.ends_with(&[Motion::Swimming, Motion::Climbing(1), Motion::Walking]), "{motions:?}");
    assert!(sailor.me().base() == Some(ship) && sailor.me().position_m.distance(ladder.landing_m) < 0.1);
}

#[test]
fn characters_push_each_other_softly() {
    let mut world = calm();
    let ship = raft(&mut world, 0.0, 0.0);
    let other = world.add_character(&Controller::default(), Some(ship), dvec3(0.1, 0.5, 0.0)).unwrap();
    let mut sailor = Sailor::on(world, Some(ship), dvec3(-0.1, 0.5, 0.0));
    let gap_m = |it: &Sailor| it.world.character(other).unwrap().position_m.x - it.me().position_m.x;
    sailor.rest(TICK_S);
    assert!((0.21..0.3).contains(&gap_m(&sailor)) && sailor.me().is_pushed);
    sailor.rest(2.0);
    assert_close(gap_m(&sailor), 0.6, 0.01, "two radii");
    assert_close(sailor.me().position_m.x, -0.3, 0.01, "each gives way as much");
}

#[test]
fn a_station_works_the_ship_for_one_user_at_a_time() {
    type Check = fn(Controls) -> bool;
    let cases: [(_, _, Check); 4] = [
        (StationKind::Helm, DVec2::ONE, |it| it.helm == 1.0 && it.throttle == 1.0),
        (StationKind::Sails, DVec2::Y, |it| it.sail == 1.0),
        (StationKind::Anchor, DVec2::NEG_Y, |it| it.anchor),
        (StationKind::Pump, DVec2::Y, |it| it.pump == 1.0),
    ];
    for (kind, work, has_worked) in cases {
        let (mut sailor, ship) = Sailor::on_the_brig(Waves::height(1.0, 6.0), Controls::default(), kind);
        let (index, feet_m) = station(kind);
        assert!(matches!(sailor.press_interact()[..], [WorldEvent::TookStation { station, .. }] if station == index));
        sailor.hold(Command::default().with_work(work), 2.5);
        assert!(has_worked(sailor.world.ship(ship).unwrap().controls()), "{kind:?}");
        assert_eq!(sailor.me().animation().station, Some(index));

        let first = sailor.id;
        let mut rival = Sailor::on(sailor.world, Some(ship), feet_m);
        rival.press_interact();
        assert!(rival.me().motion != Motion::Working(index) && rival.world.station_user(ship, index) == Some(first));
        rival.world.remove_character(first);
        let there = Controller::default().spawn(&rival.world.surroundings(), Some(ship), feet_m).unwrap();
        rival.world.set_character(rival.id, there).unwrap();
        rival.press_interact();
        assert_eq!(rival.world.station_user(ship, index), Some(rival.id));
        assert!(matches!(rival.press_interact()[..], [WorldEvent::LeftStation { .. }]));
        rival.press_interact();
        rival.world.set_character(rival.id, there).and_then(|()| rival.world.step()).unwrap();
        assert!(matches!(rival.world.events(), [WorldEvent::LeftStation { .. }, ..]), "one who is taken from it");
        assert!(rival.world.character_at(rival.id, f64::NAN).unwrap().position_m.is_finite());
    }
}

#[test]
fn a_station_is_taken_before_a_ladder_that_lands_beside_it() {
    let mut world = calm();
    let (ship, landing_m) = (raft(&mut world, 0.0, 0.0), dvec3(0.0, 0.5, 1.5));
    let deck =
        world.deck(ship).unwrap().clone().with_station(Station::new(StationKind::Cannon, landing_m + DVec3::X * 0.4));
    let ladder = deepswell::Ladder::new(dvec3(0.0, -1.0, 2.1), dvec3(0.0, 0.6, 2.1), landing_m);
    world.set_deck(ship, deck.unwrap().with_ladder(ladder).unwrap()).unwrap();
    let mut sailor = Sailor::on(world, Some(ship), landing_m);
    sailor.press_interact();
    assert_eq!(sailor.me().motion, Motion::Working(0));
}

#[test]
fn a_game_adds_its_own_station_trigger_and_mode_and_hears_of_contacts() {
    struct Dash;
    impl MovementMode for Dash {
        fn begins(&self, character: &Character, command: &Command) -> bool {
            command.buttons == 1 && character.motion == Motion::Walking
        }
        fn step(&self, stride: &mut Stride) -> bool {
            stride.stride_at(DVec2::X * 12.0) && stride.character.motion_s < 0.2
        }
    }
    let mut world = calm();
    let ship = raft(&mut world, 0.0, 0.0);
    let winch = Station::new(StationKind::Custom, dvec3(-3.0, 0.5, 0.0)).named("winch");
    world.set_deck(ship, world.deck(ship).unwrap().clone().with_station(winch).unwrap()).unwrap();
    let door = world.add_trigger(Trigger::new(dvec3(-1.5, 1.5, 0.0), DVec3::ONE).aboard(ship)).unwrap();
    let id = world.add_character(&Controller::default().with_mode(Dash), Some(ship), dvec3(-3.0, 0.5, 0.0)).unwrap();
    let mut sailor = Sailor { world, id };
    sailor.press_interact();
    sailor.hold(Command::default().with_work(DVec2::X), 0.5);
    assert_close(sailor.world.station(ship, 0).unwrap().x, 0.5, 1e-9, "the winch");
    sailor.press_interact();

    let events = [sailor.hold(Command::default().with_buttons(1), TICK_S), sailor.rest(0.3)].concat();
    let me = Visitor::Character(id);
    assert!(
        matches!(events[..], [WorldEvent::Entered { trigger, visitor, .. }, WorldEvent::Left { .. }] if (trigger, visitor) == (door, me))
    );
    assert!(sailor.me().position_m.x > -0.6 && sailor.me().motion == Motion::Walking);

    let barrel = sailor
        .world
        .add(
            &BodySettings::floating_box(DVec3::splat(0.5), 20.0)
                .with_berth(Berth::at(dvec2(-3.0, 1.0)).dropped_from(2.0)),
        )
        .unwrap();
    assert!(
        sailor.rest(1.0).iter().any(|it| matches!(it, WorldEvent::Touched { bodies, .. } if *bodies == [ship, barrel]))
    );

    let enters = |events: Vec<_>| events.iter().any(|it| matches!(it, WorldEvent::Entered { .. }));
    assert!((0..100).any(|_| enters(sailor.hold(Command::walk(DVec2::NEG_X), 0.05))), "{:?}", sailor.me());
    assert!(sailor.world.remove_trigger(door) && !sailor.world.remove_trigger(door));
    assert!(!sailor.hold(Command::walk(DVec2::X), 1.0).iter().any(|it| matches!(it, WorldEvent::Left { .. })));
}

#[test]
fn a_game_s_own_mode_can_glide_down_to_the_deck() {
    struct Glide;
    impl MovementMode for Glide {
        fn begins(&self, character: &Character, _: &Command) -> bool {
            character.motion == Motion::Falling && character.velocity_m_s.y < 0.0
        }
        fn step(&self, stride: &mut Stride) -> bool {
            !stride.fly_at(dvec3(1.0, -0.5, 0.0))
        }
    }
    let mut host = Host::still([-2.0, 0.0, 0.0]);
    host.controller = Controller::default().with_mode(Glide);
    host.hold(Command::default().with_jump(true), 0.6);
    let top_m = host.me.position_m;
    host.hold(Command::default(), 4.0);
    assert!(top_m.y > 0.5 && host.me.motion == Motion::Walking);
    assert!((host.me.position_m.x - top_m.x - 2.0 * top_m.y).abs() < 0.1, "{top_m}, {}", host.me.position_m);
}

#[test]
fn a_joint_holds_two_bodies_together_until_it_is_broken() {
    let mut world = World::new(&sea_of(Waves::height(1.5, 5.0)));
    let [tug, tow] = [0.0, -9.0].map(|x_m| raft(&mut world, x_m, 0.0));
    let pin_m = dvec3(-4.5, 0.0, 0.0);
    let aboard_m = [tug, tow].map(|id| world.state(id).unwrap().to_body(pin_m));
    let joint = world.join(tow, Some(tug), pin_m, Joint::Ball).unwrap();
    let pull = |world: &mut World| {
        for _ in 0..600 {
            world.push(tug, world.state(tug).unwrap().position_m, DVec3::X * 5000.0).unwrap();
            world.step().unwrap();
        }
        world.state(tug).unwrap().to_world(aboard_m[0]).distance(world.state(tow).unwrap().to_world(aboard_m[1]))
    };
    assert!(pull(&mut world) < 0.01);
    assert!(world.unjoin(joint) && pull(&mut world) > 2.0);
    assert!(world.join(tug, Some(tug), pin_m, Joint::Fixed).is_err());
    assert!(world.join(tug, None, pin_m, Joint::Hinge(DVec3::Y, Some([0.0, f64::INFINITY]))).is_err());
}

#[test]
fn a_figure_is_drawn_on_its_deck_between_ticks() {
    let (mut sailor, ship) =
        Sailor::on_the_brig(Waves::height(5.0, 8.0), Controls::default().with_throttle(1.0), StationKind::Helm);
    sailor.rest(10.0);
    for time_s in [0.0, 0.3, 0.8].map(|share| sailor.world.time_s() - share * TICK_S) {
        let feet_m = sailor.world.character_at(sailor.id, time_s).unwrap().world_position_m();
        assert!(sailor.world.state_at(ship, time_s).unwrap().to_body(feet_m).distance(sailor.me().position_m) < 1e-9);
    }
}

#[test]
fn the_camera_stays_level_out_of_the_ship_and_above_the_sea() {
    let (mut sailor, _) = Sailor::on_the_brig(Waves::height(6.0, 9.0), Controls::default(), StationKind::Sails);
    let (mut arm, mut reaches_m) = (SpringArm::default(), Vec::new());
    arm.length_m = 9.0;
    for tick in 0..1800 {
        sailor.rest(TICK_S);
        arm.bearing_rad += 0.01;
        arm.pitch_rad = 0.5 * (0.013 * f64::from(tick)).sin();
        let (around, head_m) = (sailor.world.surroundings(), sailor.me().pose().to_world(DVec3::Y * 1.5));
        let camera = arm.follow(&sailor.me(), &around, TICK_S);
        assert!(((camera.target_m - camera.position_m).y - arm.pitch_rad.sin()).abs() < 1e-9);
        assert!(camera.position_m.y > sailor.world.water().height_m(camera.position_m.xz()) + 0.3);
        let is_hidden = |point_m| around.cast_at_solids(Ray::between(camera.position_m, point_m)).is_some();
        assert!(
            !(is_hidden(head_m) && is_hidden(sailor.me().world_position_m() + DVec3::Y * arm.height_m)),
            "tick {tick}"
        );
        reaches_m.push(camera.position_m.distance(head_m));
    }
    assert!(reaches_m.iter().any(|&it| it < 2.0) && reaches_m.iter().any(|&it| it > 8.0));
}

#[test]
fn bad_commands_are_clamped_and_bad_states_refused() {
    for bad in [f64::NAN, f64::INFINITY, 1e308, -1e9] {
        let mut host = Host::still([-9.0, 0.0, -9.0]);
        let command = Command::walk(dvec2(bad, bad)).facing(bad).with_work(DVec2::splat(bad));
        for _ in 0..30 {
            host.me = host.controller.step(&host.me, &command, &host.bases(), TICK_S).unwrap();
            assert!(host.me.velocity_m_s.length() < 2.2001 && host.me.facing_rad.is_finite());
        }
        assert!(host.controller.step(&host.me, &Command::default(), &host.bases(), bad).is_err());
    }
    let mut host = Host::still([0.0; 3]);
    host.me.launch(DVec3::Z * 1e12);
    assert!(host.walk(0.0, 0.0, 1.0).z < 5.71, "no speed goes through the wall");
    host.me.position_m.x = f64::NAN;
    assert!(host.controller.step(&host.me, &Command::default(), &host.bases(), TICK_S).is_err());
    assert!(host.controller.spawn(&host.bases(), Some(BodyId::new(9)), DVec3::ZERO).is_err());
    let mut flat = CharacterSettings::default();
    flat.height_m = 0.5;
    assert!(Controller::new(flat).unwrap_err().to_string().contains("height"));
}

#[test]
fn a_spawn_inside_a_wall_is_pushed_out() {
    for z_m in [5.9, 6.4, 7.0, 7.9] {
        let mut host = Host::still([0.0, 0.0, z_m]);
        let feet_m = host.walk(0.0, 0.0, 0.5);
        assert!(!(5.702..8.298).contains(&feet_m.z) && feet_m.distance(DVec3::Z * z_m) < 2.0, "{z_m}: {feet_m}");
        assert_eq!(host.me.motion, Motion::Walking);
    }
}

/// Random walkers, jumpers and swimmers on the brig, watched with rays alone. Gives how they all end.
fn soak(walkers: usize, seconds: f64, seed: u64) -> Vec<Character> {
    let Trial { mut world, id: ship } =
        Trial::new(&BRIG, &SeaSettings::new(Waves::height(8.0, 11.0)), 60.0, Berth::default())
            .ordered(Controls::default().with_throttle(0.6).with_helm(0.2));
    let (controller, mut random) = (Controller::default(), fastrand::Rng::with_seed(seed));
    let place_m = |random: &mut fastrand::Rng| random.choice(BRIG.deck.stations()).unwrap().position_m;
    let ids: Vec<_> =
        (0..walkers).map(|_| world.add_character(&controller, Some(ship), place_m(&mut random)).unwrap()).collect();
    let (deck, mut walked_m, mut overboard) = (Base::ground(ship, &BRIG.deck), 0.0, 0);
    let mut stood = vec![(DVec3::ZERO, 0.0); walkers];
    for tick in 0..ticks(seconds) {
        let before: Vec<Character> = world.characters().map(|it| *it.1).collect();
        for &id in &ids {
            if random.u8(..30) == 0 {
                let command = Command::walk(DVec2::from_angle(TAU * random.f64())).with_run(random.bool());
                world.command(id, command.with_jump(random.u8(..6) == 0).with_interact(random.u8(..20) == 0)).unwrap();
            }
        }
        world.step().unwrap();
        for ((&id, before), (stood_m, since_s)) in ids.iter().zip(before).zip(&mut stood) {
            let me = *world.character(id).unwrap();
            assert!(me.position_m.is_finite() && me.velocity_m_s.is_finite(), "tick {tick}: {me:?}");
            let is_aboard = |it: &Character| it.base().is_some() && !matches!(it.motion, Motion::Climbing(_));
            if is_aboard(&before) && is_aboard(&me) {
                let [from_m, to_m] = [before, me].map(|it| it.position_m + DVec3::Y * 0.7);
                assert!(
                    from_m == to_m || deck.cast(Ray::between(from_m, to_m)).is_none(),
                    "through: {before:?} {me:?}"
                );
                let mut spokes =
                    (0..8).map(|it| DVec2::from_angle(TAU * f64::from(it) / 8.0)).map(|it| dvec3(it.x, 0.0, it.y));
                assert!(spokes.all(|it| deck.cast(Ray::between(to_m, to_m + 0.2 * it)).is_none()), "in a wall: {me:?}");
                walked_m += from_m.distance(to_m);
            }
            if me.position_m.distance(*stood_m) > 0.5 || matches!(me.motion, Motion::Working(_) | Motion::Climbing(_)) {
                (*stood_m, *since_s) = (me.position_m, world.time_s());
            }
            assert!(world.time_s() - *since_s < 30.0, "stuck: {me:?}");
            if me.motion == Motion::Swimming && me.motion_s > 5.0 {
                let again = controller.spawn(&world.surroundings(), Some(ship), place_m(&mut random)).unwrap();
                world.set_character(id, again).unwrap();
                overboard += 1;
            }
        }
    }
    println!("{walkers} walkers went {walked_m:.0} m in {seconds} s, and overboard {overboard} times");
    assert!(walked_m > 0.5 * walkers as f64 * seconds);
    world.characters().map(|it| *it.1).collect()
}

#[test]
fn random_walkers_in_a_storm_stay_out_of_decks_and_walls() {
    soak(32, 120.0, 1);
}

#[test]
#[ignore = "an hour of sea; scripts/soak runs it"]
fn soak_random_walkers_for_an_hour() {
    soak(32, 3600.0, 2);
}

#[test]
fn the_same_commands_give_the_same_state_bit_for_bit() {
    let printed = |seed| format!("{:?}", soak(6, 15.0, seed));
    assert!(printed(3) == printed(3) && printed(3) != printed(4));

    let mut host = Host::new([0.0; 3], seaway(30.0));
    let (start, command) = (host.me, Command::walk(dvec2(1.0, 0.1)).with_jump(true));
    let first = host.hold(command, 3.0);
    (host.me, host.time_s) = (start, 0.0);
    assert_eq!(host.hold(command, 3.0), first, "a character can be restored and replayed");
}

#[test]
fn bots_walk_the_decks_and_sail_the_ships() {
    let mut scene = Scene::demo();
    scene.ships[0].controls = Controls::default();
    let mut game =
        Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default().with_bots(6), Cruise::default())
            .unwrap();
    let mut fastest_m_s = [0.0_f64; 2];
    for _ in 0..3600 {
        game.step().unwrap();
        fastest_m_s = [0, 1].map(|ship| fastest_m_s[ship].max(game.vessels()[ship].state.velocity_m_s.xz().length()));
    }
    let tally = game.tally();
    assert!(tally.distance_walked_m > 100.0 && tally.idle_s > 20.0, "{tally:?}");
    assert!(tally.idle_slide_max_cm < 0.1 && tally.fell_through == 0, "{tally:?}");
    // Each crew picks its own course, and what a brig makes in a minute depends on its point of sail. These two reach
    // 1.9 and 3.3 m/s, so only the faster can be held to 3.
    assert!(fastest_m_s.iter().all(|&speed_m_s| speed_m_s > 1.8), "{fastest_m_s:?}");
    assert!(fastest_m_s.iter().any(|&speed_m_s| speed_m_s > 3.0), "{fastest_m_s:?}");
}

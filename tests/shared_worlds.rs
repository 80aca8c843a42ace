//! A world that a server shares is the same on each client, which predicts its own boat in it.

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::netcode::{
    ClientId, Conditions, DisconnectReason, GameState, Pawn, PlayerInput, WorldClient, WorldClientSettings,
    WorldServerEvent, WorldServerSettings, WorldSimulation,
};
use deepswell::{
    Berth, BodyId, BodySettings, BodyState, Cleat, Command, Controller, Controls, ErrorKind, Hole, Joint, Motion,
    Order, Rope, SeaSettings, Solid, Station, StationKind, Waves, World,
};
use serde::{Deserialize, Serialize};

use crate::common::{cuboid, greater, sea};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Regatta {
    score: u32,
    /// A boat that the rules push to starboard.
    pushed: Option<BodyId>,
}

impl GameState for Regatta {
    const NAME: &'static str = "regatta";
    type Message = (String, Option<BodyId>);

    fn before_tick(&self, world: &mut World) -> deepswell::Result<()> {
        let Some((id, state)) = self.pushed.and_then(|id| Some((id, world.state(id)?))) else { return Ok(()) };
        world.push(id, state.position_m, DVec3::Z * 4000.0 * world.time_s().sin())
    }
}

struct Rig {
    simulation: WorldSimulation<Regatta>,
    ids: Vec<ClientId>,
}

fn bad_link() -> Conditions {
    Conditions::new(0.2, 0.03, 0.05)
}

impl Rig {
    fn new(rate_hz: f64, conditions: Conditions, clients: usize) -> Self {
        let mut world = World::new(&sea(&SeaSettings::new(Waves::height(1.0, 7.0))));
        world.set_rate(rate_hz).unwrap();
        world.set_time(1000.0).unwrap();
        let simulation =
            WorldSimulation::new(world, Regatta::default(), WorldServerSettings::default(), conditions, 1).unwrap();
        let mut rig = Self { simulation, ids: Vec::new() };
        (0..clients).for_each(|_| rig.join());
        rig
    }

    fn join(&mut self) {
        let index = self.simulation.join(WorldClientSettings::new("Ann\u{1b}[2J")).unwrap();
        for _ in 0..200 {
            self.idle(0.05);
            if let Some(event) = self.simulation.server.poll_event() {
                assert_eq!(event, WorldServerEvent::Joined(self.client(index).id().unwrap(), "Ann[2J".into()));
                self.ids.push(self.client(index).id().unwrap());
                return;
            }
        }
        panic!("{:?}", self.client(index));
    }

    fn world(&mut self) -> &mut World {
        self.simulation.server.world_mut()
    }

    fn client(&self, index: usize) -> &WorldClient<Regatta> {
        self.simulation.clients[index].as_ref().unwrap()
    }

    fn give_boat(&mut self, index: usize, berth: Berth) -> BodyId {
        let boat = self.world().add_ship(&ShipFile::built_in(BuiltInShip::Speedboat).settings, berth).unwrap();
        self.simulation.server.possess(self.ids[index], Pawn::Boat(boat)).unwrap();
        boat
    }

    /// `input` is given a client's index and its world's time. `watch` sees each client after each of its ticks.
    fn run(
        &mut self,
        seconds: f64,
        input: impl Fn(usize, f64) -> PlayerInput,
        mut watch: impl FnMut(usize, &WorldClient<Regatta>),
    ) {
        for _ in 0..(seconds / self.world().tick_s()).round() as u32 {
            let frame = |index, client: &mut WorldClient<Regatta>, now| {
                client.update(now);
                while client.is_due() {
                    client.tick(input(index, client.world().unwrap().time_s()));
                    watch(index, client);
                }
            };
            self.simulation.step(frame).unwrap();
        }
    }

    fn idle(&mut self, seconds: f64) {
        self.run(seconds, |_, _| PlayerInput::default(), |_, _| {});
    }

    /// Returns the worst distance between where the first client first predicts something and where the server then has it.
    fn worst_error_m(
        &mut self,
        seconds: f64,
        input: impl Fn(usize, f64) -> PlayerInput,
        place_m: impl Fn(&World) -> DVec3,
    ) -> f64 {
        let (mut predicted, mut errors_m, tick_s) = (Vec::new(), Vec::new(), self.world().tick_s());
        for _ in 0..(seconds / tick_s) as u32 {
            self.run(tick_s, &input, |index, client| {
                predicted.extend(client.world().filter(|_| index == 0).map(|world| (world.time_s(), place_m(world))));
            });
            let (time_s, actual_m) = (self.world().time_s(), place_m(self.world()));
            errors_m
                .extend(predicted.iter().filter(|(at_s, _)| *at_s == time_s).map(|(_, at_m)| at_m.distance(actual_m)));
        }
        assert!(errors_m.len() as f64 * tick_s > seconds - 0.6, "{} ticks were compared", errors_m.len());
        errors_m.into_iter().fold(0.0, greater)
    }
}

fn slalom(_: usize, time_s: f64) -> PlayerInput {
    Controls::default().with_throttle(0.9).with_helm(0.6 * (1.3 * time_s).sin().signum()).into()
}

fn bow_m(world: &World, boat: BodyId) -> DVec3 {
    world.state(boat).unwrap().to_world(DVec3::X * 3.0)
}

#[test]
fn a_driven_boat_is_predicted_within_ten_centimetres_at_any_tick_rate() {
    for rate_hz in [30.0, 60.0, 120.0] {
        let mut rig = Rig::new(rate_hz, bad_link(), 1);
        let boat = rig.give_boat(0, Berth::default().moving_at(10.0));
        rig.simulation.server.parts_mut().0.pushed = Some(boat);
        rig.run(4.0, slalom, |_, _| {});
        let error_m = rig.worst_error_m(8.0, slalom, |world| bow_m(world, boat));
        let lead_s = rig.client(0).time_s() - rig.world().time_s();
        println!("{rate_hz} Hz: {error_m:.3} m, and {lead_s:.3} s ahead");
        assert!(error_m < 0.1 && (0.1..0.25).contains(&lead_s) && bow_m(rig.world(), boat).length() > 80.0);
    }
}

#[test]
fn a_correction_is_drawn_as_a_glide() {
    let mut rig = Rig::new(60.0, Conditions::new(0.2, 0.0, 0.0), 1);
    let boat = rig.give_boat(0, Berth::default());
    rig.idle(2.0);
    let mut moved = rig.world().state(boat).unwrap();
    moved.position_m.z += 2.0;
    rig.world().set_state(boat, moved).unwrap();
    let mut drawn_m = Vec::new();
    rig.run(
        1.5,
        |_, _| PlayerInput::default(),
        |_, client| drawn_m.push(client.drawn_state(boat).unwrap().position_m.z),
    );
    let largest_step_m = drawn_m.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, greater);
    assert!(largest_step_m < 0.4 && (drawn_m[drawn_m.len() - 1] - drawn_m[0] - 2.0).abs() < 0.4, "{largest_step_m} m");
}

#[test]
fn a_client_drives_only_its_own_boat_and_sees_the_other_in_the_drawn_water() {
    let mut rig = Rig::new(60.0, bad_link(), 2);
    let boats = [0, 1].map(|index| rig.give_boat(index, Berth::at(DVec2::Y * 30.0 * index as f64)));
    let taken = rig.simulation.server.possess(rig.ids[1], Pawn::Boat(boats[0])).unwrap_err();
    assert_eq!(taken.kind(), ErrorKind::Occupied);
    let second_drives = |index: usize, _| Controls::default().with_throttle(if index == 1 { 0.8 } else { 0.0 }).into();
    rig.run(4.0, second_drives, |_, _| {});
    assert!(rig.worst_error_m(4.0, second_drives, |world| bow_m(world, boats[1])) < 0.1);
    assert!(bow_m(rig.world(), boats[0]).x < 6.0 && bow_m(rig.world(), boats[1]).x > 30.0);

    // Its throttle is let go when it has gone silent, and it is told nothing more.
    rig.simulation.clients[1] = None;
    rig.idle(1.5);
    assert_eq!(rig.world().ship(boats[1]).unwrap().controls().throttle, 0.0);
}

#[test]
fn whatever_is_added_changed_or_removed_reaches_early_and_late_joiners() {
    let mut rig = Rig::new(60.0, bad_link(), 1);
    let world = rig.world();
    let doomed =
        world.add(&BodySettings::floating_box(DVec3::ONE, 300.0).with_berth(Berth::at(DVec2::X * 9.0))).unwrap();
    let ball = BodySettings::of_solid(&Solid::sphere(0.7).unwrap(), 400.0);
    let balls = [20.0, 22.0].map(|x_m| world.add(&ball.clone().with_berth(Berth::at(DVec2::X * x_m))).unwrap());
    world.join(balls[0], Some(balls[1]), DVec3::X * 21.0, Joint::Ball).unwrap();
    let line =
        world.tie([Cleat::Aboard(balls[0], DVec3::ZERO), Cleat::Fixed(DVec3::X * 18.0)], Rope::new(1.5, 1e4)).unwrap();
    let lift = world.add_kinematic(&Solid::cuboid(DVec3::ONE).unwrap(), BodyState::at(DVec3::Z * 9.0)).unwrap();
    let quay = world.add_ground(&cuboid(DVec3::new(-30.0, -5.0, -9.0), DVec3::new(-9.0, 3.0, 9.0))).unwrap();
    let walker = world.add_character(&Controller::default(), Some(quay), DVec3::new(-20.0, 3.0, 0.0)).unwrap();
    let tug = world.add_ship(&ShipFile::built_in(BuiltInShip::Tug).settings, Berth::at(DVec2::Y * 40.0)).unwrap();
    rig.idle(3.0);
    assert!(rig.client(0).world().unwrap().state(doomed).is_some());

    let world = rig.world();
    world.remove(doomed);
    world.set_user_data(balls[1], 5).unwrap();
    world.set_sea(&sea(&SeaSettings::new(Waves::height(0.6, 5.0))));
    world.move_kinematic(lift, DVec3::new(0.0, 4.0, 9.0), DQuat::from_rotation_y(1.0), 4.0).unwrap();
    world.command(walker, Command::walk(DVec2::X * 0.2)).unwrap();
    world.ship_mut(tug).unwrap().add_hole(Hole::new(DVec3::NEG_Y, 0.05)).unwrap();
    world.ship_mut(tug).unwrap().order("port", Order::Throttle(0.5)).unwrap();
    rig.join();
    rig.idle(1.0);

    let everything_m = |world: &World| {
        let bodies_m: DVec3 = world.bodies().map(|id| world.state(id).unwrap().to_world(DVec3::X * 0.1)).sum();
        bodies_m + world.character(walker).unwrap().world_position_m()
    };
    let error_m = rig.worst_error_m(3.0, |_, _| PlayerInput::default(), everything_m);
    assert!(error_m < 0.05, "{error_m} m");
    let server = rig.simulation.server.world();
    for world in [0, 1].map(|index| rig.client(index).world().unwrap()) {
        assert!(
            world.bodies().eq(server.bodies()) && world.deck(quay).is_some() && world.line_length_m(line) == Some(1.5)
        );
        assert!(world.user_data(balls[1]) == Some(5) && world.sea().settings() == server.sea().settings());
        let [flood, true_flood] =
            [world, server].map(|world| world.ship(tug).unwrap().floods().map(|flood| flood.water_m3).sum::<f64>());
        assert!(true_flood > 0.1 && (flood - true_flood).abs() < 0.05);
    }
}

#[test]
fn a_ship_answers_its_helmsman_at_once_and_a_shipmate_is_not_shaken() {
    let mut rig = Rig::new(60.0, bad_link(), 2);
    let mut settings = ShipFile::built_in(BuiltInShip::Tug).settings;
    let helm = DVec3::new(-7.0, 1.2, 0.0);
    settings.deck = settings.deck.with_station(Station::new(StationKind::Helm, helm)).unwrap();
    let tug = rig.world().add_ship(&settings, Berth::default().moving_at(4.0)).unwrap();
    let crew = [helm, DVec3::new(-5.0, 2.0, 1.5)]
        .map(|feet_m| rig.world().add_character(&Controller::default(), Some(tug), feet_m).unwrap());
    for (id, character) in rig.ids.clone().into_iter().zip(crew) {
        rig.simulation.server.possess(id, Pawn::Character(character)).unwrap();
    }
    rig.idle(3.0);
    rig.run(0.2, |index, _| Command::default().with_interact(index == 0).into(), |_, _| {});
    rig.idle(1.0);
    assert!(matches!(rig.world().character(crew[0]).unwrap().motion, Motion::Working(_)));

    let steering = |index: usize, time_s: f64| {
        Command::default()
            .with_work(if index == 0 { DVec2::new(time_s.sin().signum(), 1.0) } else { DVec2::ZERO })
            .into()
    };
    let mut helms = Vec::new();
    rig.run(0.1, steering, |index, client| {
        helms.extend((index == 0).then(|| client.world().unwrap().ship(tug).unwrap().controls().helm))
    });
    assert!(helms[0] != 0.0 && rig.world().ship(tug).unwrap().controls().helm == 0.0, "{helms:?}");

    let mut on_deck_m = Vec::new();
    rig.run(5.0, steering, |index, client| {
        let feet_m = client.drawn_character(crew[1]).unwrap().world_position_m();
        on_deck_m.extend((index == 1).then(|| client.drawn_state(tug).unwrap().to_body(feet_m)));
    });
    assert!(on_deck_m.iter().all(|feet_m| feet_m.distance(on_deck_m[0]) < 0.001));
    assert!(rig.worst_error_m(3.0, steering, |world| bow_m(world, tug)) < 0.03);
}

#[test]
fn a_game_s_state_and_messages_arrive_in_order_after_the_bodies_that_they_name() {
    let mut rig = Rig::new(60.0, Conditions::new(0.2, 0.03, 0.2), 1);
    for number in 0..20 {
        let id = rig
            .world()
            .add(
                &BodySettings::floating_box(DVec3::ONE, 99.0).with_berth(Berth::at(DVec2::X * 3.0 * f64::from(number))),
            )
            .unwrap();
        rig.simulation.server.parts_mut().0.score = number;
        rig.simulation.server.send(None, &(number.to_string(), Some(id))).unwrap();
        rig.simulation.clients[0].as_mut().unwrap().send(&(number.to_string(), None)).unwrap();
        rig.idle(0.05);
    }
    rig.idle(3.0);
    for number in 0..20 {
        let (text, id) = rig.simulation.clients[0].as_mut().unwrap().poll_message().unwrap();
        assert!(text == number.to_string() && rig.client(0).world().unwrap().state(id.unwrap()).is_some());
        assert_eq!(rig.simulation.server.poll_event(), Some(WorldServerEvent::Message(rig.ids[0], (text, None))));
    }
    assert_eq!(rig.client(0).state(), Some(rig.simulation.server.state()));
    assert_eq!(rig.simulation.server.send(None, &("x".repeat(5000), None)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_client_recovers_from_an_outage_and_from_its_own_stall() {
    let mut rig = Rig::new(60.0, bad_link(), 1);
    let boat = rig.give_boat(0, Berth::default());
    rig.run(3.0, slalom, |_, _| {});
    for is_outage in [true, false] {
        let stalled = if is_outage { None } else { rig.simulation.clients[0].take() };
        rig.simulation.link.set_conditions(Conditions::new(0.2, 0.03, if is_outage { 1.0 } else { 0.05 })).unwrap();
        rig.run(3.0, slalom, |_, _| {});
        rig.simulation.link.set_conditions(bad_link()).unwrap();
        if stalled.is_some() {
            rig.simulation.clients[0] = stalled;
        }
        rig.run(2.0, slalom, |_, _| {});
        let error_m = rig.worst_error_m(2.0, slalom, |world| bow_m(world, boat));
        assert!(error_m < 0.1 && rig.client(0).time_s() - rig.world().time_s() < 0.3, "{is_outage}: {error_m} m");
    }
}

#[test]
fn a_wrong_password_a_full_server_and_a_changed_clock_are_refused() {
    let mut settings = WorldServerSettings::default();
    (settings.password, settings.capacity) = ("open".into(), 1);
    let world = World::new(&sea(&SeaSettings::calm()));
    let simulation = WorldSimulation::new(world, Regatta::default(), settings, Conditions::default(), 1).unwrap();
    let mut rig = Rig { simulation, ids: Vec::new() };
    for password in ["shut", "open", "open"] {
        let mut settings = WorldClientSettings::new("");
        settings.password = password.into();
        rig.simulation.join(settings).unwrap();
        rig.idle(0.5);
    }
    let reasons = [0, 1, 2].map(|index| rig.client(index).disconnect_reason());
    assert_eq!(reasons, [Some(DisconnectReason::WrongPassword), None, Some(DisconnectReason::ServerFull)]);
    rig.world().set_time(99.0).unwrap();
    assert!(rig.simulation.step(|_, _, _| {}).unwrap_err().to_string().contains("clock"));
}

#[test]
fn a_predicted_boat_meets_another_s_wake_and_a_late_joiner_has_the_same_water() {
    let mut rig = Rig::new(60.0, bad_link(), 1);
    let tug =
        rig.world().add_ship(&ShipFile::built_in(BuiltInShip::Tug).settings, Berth::default().moving_at(5.0)).unwrap();
    rig.world().ship_mut(tug).unwrap().set_controls(Controls::default().with_throttle(1.0)).unwrap();
    rig.idle(16.0);
    rig.join();
    let astern_m = rig.world().state(tug).unwrap().position_m.x - 30.0;
    let boat = rig.give_boat(0, Berth::at(DVec2::new(astern_m, -50.0)).heading(1.57).moving_at(10.0));
    let ahead = |_, _| Controls::default().with_throttle(0.7).into();
    rig.run(2.0, ahead, |_, _| {});
    let error_m = rig.worst_error_m(4.0, ahead, |world| bow_m(world, boat));

    // Each client is ahead of the server, so its water is kept until the server has got there.
    let positions_m = crate::common::scatter(300, DVec2::new(astern_m, 0.0), 60.0);
    let heights_m = |water: &deepswell::Water| positions_m.iter().map(|&at_m| water.height_m(at_m)).collect::<Vec<_>>();
    for index in 0..2 {
        let water = rig.client(index).world().unwrap().water().clone();
        while rig.world().time_s() < water.time_s() - 1e-6 {
            rig.run(1.0 / 60.0, ahead, |_, _| {});
        }
        let without_m = heights_m(&crate::common::water_at(rig.world().sea(), water.time_s()));
        let on_server_m = heights_m(rig.world().water());
        crate::common::assert_one_sea(&heights_m(&water), &on_server_m, "a client in a wake");
        assert!(crate::common::rms(without_m.iter().zip(&on_server_m).map(|(a_m, b_m)| a_m - b_m)) > 0.05);
    }
    println!("the boat is predicted within {error_m:.3} m");
    assert!(error_m < 0.1);
}

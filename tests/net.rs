//! Servers and clients over a simulated link, in virtual time.

#[path = "../examples/chest/game.rs"]
mod chest;

use deepswell::combat::{Blow, Input, Loader, Notice};
use deepswell::game::{Admission, Applicant, Battle, Cruise, Game, GameEvent, GameSettings, PlayerId, Rules, Subject};
use deepswell::glam::{DVec2, DVec3};
use deepswell::net::{
    Carrier, Client, ClientEvent, ClientSettings, Conditions, DisconnectReason, Extension, Identity, Peer, Recorder,
    Replay, Role, Server, ServerEvent, ServerSettings, Simulation, Soak, SoakReport, Thing,
};
use deepswell::{Change, Command, Hole, Motion, Scene, SeaSettings, Transition, Waves};

use crate::common;
use crate::common::ring::parse;

fn game(hs_m: f64, ships: usize, rules: impl Rules + 'static) -> Game {
    let mut scene = Scene::demo();
    scene.sea = if hs_m > 0.0 { SeaSettings::new(Waves::height(hs_m, 6.0 + 0.67 * hs_m)) } else { SeaSettings::calm() };
    let data = parse(&Loader::default(), "match.warm_up = 0").unwrap();
    Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default().with_ships(ships).with_data(data), rules)
        .unwrap()
}

/// A match on a flat sea, with each client's input held until it is changed.
struct Party {
    net: Simulation,
    inputs: Vec<Input>,
}

impl Party {
    fn new(rules: impl Rules + 'static, settings: ServerSettings, round_trip_s: f64) -> Self {
        Self {
            net: Simulation::new(game(0.0, 2, rules), settings, Conditions::new(round_trip_s, 0.0, 0.0), 1).unwrap(),
            inputs: Vec::new(),
        }
    }

    fn of(count: usize, round_trip_s: f64) -> Self {
        let mut party = Self::new(Battle::default(), ServerSettings::default(), round_trip_s);
        for number in 0..count {
            party.join(&format!("P{number}"), |_| {});
        }
        party
    }

    fn join(&mut self, name: &str, change: impl FnOnce(&mut ClientSettings)) -> usize {
        let mut settings = self.net.settings(name);
        change(&mut settings);
        self.inputs.push(Input::default());
        let index = self.net.join(settings).unwrap();
        self.run(3.0);
        index
    }

    /// Gives what happened on the server.
    fn run(&mut self, seconds: f64) -> Vec<GameEvent> {
        let mut events = Vec::new();
        for _ in 0..(60.0 * seconds).round() as u32 {
            self.net.step(|index, _| (self.inputs[index], ())).unwrap();
            events.extend(self.net.server.game().events());
        }
        events
    }

    fn client(&self, index: usize) -> &Client {
        self.net.clients[index].as_ref().unwrap()
    }

    fn id(&self, index: usize) -> PlayerId {
        self.client(index).me().unwrap()
    }

    fn sees(&self, viewer: usize, whom: usize) -> &deepswell::game::Player {
        &self.client(viewer).view().unwrap().players[self.id(whom).index()]
    }

    fn events(&mut self, index: usize) -> Vec<ClientEvent<()>> {
        Vec::from_iter(std::iter::from_fn(|| self.net.clients[index].as_mut().unwrap().poll_event()))
    }

    fn key(&self, name: &str) -> Input {
        let data = self.net.server.game().arena().data();
        Input::default().holding(data.button(data.find(name).unwrap()))
    }

    fn put_at_station(&mut self, index: usize, station: usize) {
        let (id, game) = (self.id(index), self.net.server.game_mut());
        let (body, vessel) =
            (game.players()[id.index()].character_id, &game.vessels()[game.players()[id.index()].home]);
        let there = game.controller().spawn(
            &game.world().surroundings(),
            Some(vessel.id),
            vessel.deck.stations()[station].position_m,
        );
        game.world_mut().set_character(body, there.unwrap()).unwrap();
        self.run(1.0);
        self.inputs[index] = Command::default().with_interact(true).into();
        self.run(1.0);
        assert_eq!(self.sees(index, index).character.motion, Motion::Working(station as u8));
    }
}

fn soak(game: Game, players: usize, conditions: Conditions, rewinds: bool, seconds: u32) -> SoakReport {
    let mut settings = ServerSettings::default();
    settings.rewinds = rewinds;
    let mut soak = Soak::new(game, players, conditions, settings, 1).unwrap();
    for _ in 0..60 * seconds {
        soak.step().unwrap();
    }
    let report = soak.finish().unwrap();
    println!("{report:#?}");
    assert_eq!((report.disconnects, report.state_mismatches), (0, 0));
    report
}

/// Where 99% of other players must be drawn within (cm): half a body's width. Distant ones are sent least often.
const MAX_PLAYER_ERROR_CM: f64 = 25.0;

fn storm(rules: impl Rules + 'static, seconds: u32, max_cm: f64) {
    let report = soak(game(6.0, 6, rules), 24, Conditions::new(0.2, 0.03, 0.05), true, seconds);
    assert!(report.deck_error_p99_cm.unwrap() <= max_cm && report.distance_walked_m > 5.0 * f64::from(seconds));
    assert!(report.deck_error_max_cm > report.deck_error_p99_cm);
    // Crews stand at their stations for much of the time, and those ticks are not counted.
    assert!((0.1..0.8).contains(&(report.deck_error_samples as f64 / f64::from(24 * 60 * seconds))));
    assert!(report.ship_error_p99_cm.unwrap() <= 2.0);
    assert!(report.player_error_p99_cm.unwrap() <= MAX_PLAYER_ERROR_CM && report.players_drawn_share.unwrap() > 0.999);
    assert!(report.down_kb_per_s.unwrap() <= 16.0 && report.up_kb_per_s.unwrap() <= 6.0);
}

fn bad_link(seconds: u32) -> SoakReport {
    let mut conditions = Conditions::new(1.0, 0.03, 0.25);
    conditions.duplicates = 0.25;
    let report = soak(game(0.0, 2, Battle::default()), 8, conditions, true, seconds);
    assert!(report.distance_walked_m > 8.0, "the crews never moved");
    report
}

#[test]
fn a_crew_in_a_storm_is_predicted_to_a_centimetre_within_its_bandwidth() {
    storm(Cruise::default(), 20, 1.0);
}

#[test]
fn too_little_bandwidth_shows_in_where_other_players_are_drawn() {
    let mut starved = ServerSettings::default();
    starved.bytes_per_s = 5000;
    let mut soak =
        Soak::new(game(6.0, 6, Cruise::default()), 24, Conditions::new(0.2, 0.03, 0.05), starved, 1).unwrap();
    for _ in 0..300 {
        soak.step().unwrap();
    }
    let report = soak.finish().unwrap();
    assert!(
        report.down_kb_per_s.unwrap() < 6.0 && report.player_error_p99_cm.unwrap() > MAX_PLAYER_ERROR_CM,
        "{report:#?}"
    );
}

#[test]
fn a_very_bad_link_loses_nobody_and_nothing_and_the_same_seed_plays_the_same_match() {
    let [first, mut second] = [40; 2].map(bad_link);
    (second.server_tick_ms_mean, second.server_tick_ms_p99) = (first.server_tick_ms_mean, first.server_tick_ms_p99);
    assert_eq!(first, second);
}

#[test]
fn hits_count_as_their_shooters_saw_them_and_without_rewind_they_do_not() {
    let [with, without] = [true, false]
        .map(|rewinds| soak(game(0.5, 2, Battle::default()), 8, Conditions::new(0.1, 0.01, 0.02), rewinds, 110));
    assert!(with.hits > 40 && with.hit_agreement.unwrap() > 0.9 && without.hit_agreement.unwrap() < 0.9);
}

#[test]
fn a_soak_gives_no_figure_for_what_never_happened() {
    let report = soak(game(0.0, 2, Cruise::default()), 2, Conditions::default(), true, 0);
    let figures = [
        report.hit_agreement,
        report.hit_agreement_cannon,
        report.deck_error_p99_cm,
        report.deck_error_max_cm,
        report.ship_error_p99_cm,
        report.player_error_p99_cm,
        report.down_kb_per_s,
        report.server_tick_ms_mean,
    ];
    assert_eq!(figures, [None; 8]);
}

#[test]
#[ignore = "takes minutes; scripts/soak runs it"]
fn soak_a_peaceful_storm() {
    storm(Cruise::default(), 120, 1.0);
}

#[test]
#[ignore = "takes minutes; scripts/soak runs it"]
fn soak_a_battle_in_a_storm() {
    storm(Battle::default(), 300, 10.0);
}

#[test]
#[ignore = "takes minutes; scripts/soak runs it"]
fn soak_a_very_bad_link() {
    bad_link(600);
}

#[test]
#[ignore = "takes minutes; scripts/soak runs it"]
fn soak_hits_with_and_without_rewind() {
    let [with, without] = [(true, 1200), (false, 200)].map(|(rewinds, seconds)| {
        soak(game(3.0, 6, Battle::default()), 24, Conditions::new(0.1, 0.01, 0.02), rewinds, seconds)
    });
    assert!(with.hit_agreement.unwrap() >= 0.98 && without.hit_agreement.unwrap() < 0.98);
    assert!(with.melee.seen.min(with.pistol.across).min(with.cannon.across) >= 200);
}

#[test]
fn inputs_are_answered_on_their_tick_and_the_server_agrees() {
    let mut party = Party::of(1, 0.3);
    let (start_m, swing) = (party.sees(0, 0).character.position_m, party.key("Input.Light"));
    party.inputs[0] = Command::walk(DVec2::X).with_jump(true).into();
    party.run(1.0 / 60.0);
    assert!(
        party.sees(0, 0).character.position_m.y > start_m.y + 0.05
            && party.net.server.game().players()[0].character.motion == Motion::Walking
    );
    party.inputs[0] = Input::default();
    party.run(2.0);
    party.inputs[0] = swing;
    party.run(1.0 / 60.0);
    assert_eq!(party.client(0).fighter().unwrap().combo_node(party.net.server.game().arena().data()), Some("slash"));
    party.run(2.0);
    assert_eq!(party.client(0).link().corrections, 0);

    party.put_at_station(0, 0);
    party.inputs[0] = Command::default().with_work(DVec2::X).into();
    party.run(0.1);
    let helm = |party: &Party| {
        (
            party.client(0).view().unwrap().vessels[0].posts[0].setting.x,
            party.net.server.game().vessels()[0].controls.helm,
        )
    };
    assert!(helm(&party).0 > 0.07 && helm(&party).1 == 0.0);
    party.run(2.0);
    assert_eq!(helm(&party), (1.0, 1.0));
}

#[test]
fn attack_rate_is_the_same_at_any_ping() {
    let [near, far] = [0.0, 0.3].map(|round_trip_s| {
        let (mut party, mut swings) = (Party::of(1, round_trip_s), 0.0);
        for tick in 0..3600 {
            party.inputs[0] = if tick % 2 == 0 { party.key("Input.Swing") } else { Input::default() };
            swings += party
                .run(1.0 / 60.0)
                .iter()
                .filter(|event| matches!(event, GameEvent::Combat(Notice::Began { .. })))
                .count() as f64;
        }
        swings
    });
    println!("{near} swings a minute at 0 ms, and {far} at 300 ms");
    assert!((110.0..=121.0).contains(&near) && (far / near - 1.0).abs() < 0.02);
}

#[test]
fn a_reaction_and_a_death_reach_everyone_and_a_wound_its_owner() {
    let mut party = Party::of(2, 0.1);
    let (victim, data) = (party.id(1), party.net.server.game().arena().data().clone());
    let blow = Blow::new(victim.into(), 30.0)
        .by(party.id(0).into())
        .with_reaction(data.find("Event.Combat.HitReact.Heavy").unwrap());
    party.net.server.game_mut().arena_mut().strike(blow);
    party.run(0.45);
    assert!(
        [0, 1].iter().all(|&viewer| party
            .sees(viewer, 1)
            .seen
            .clip
            .is_some_and(|(clip, _)| data.name(clip) == "stagger"))
    );
    assert_eq!(
        [0, 1].map(|index| party.client(index).fighter().unwrap().attribute(data.find("Health").unwrap())),
        [100.0, 70.0]
    );
    assert_eq!(
        [0, 1].map(|index| party.client(index).role(Subject::Player(victim))),
        [Role::SimulatedProxy, Role::AutonomousProxy]
    );

    party.events(0);
    for _ in 0..3 {
        party.net.server.game_mut().arena_mut().strike(blow);
    }
    party.run(1.0);
    assert!(party.sees(0, 1).seen.is_dead && party.sees(1, 1).seen.is_dead && party.sees(1, 0).kills == 1);
    let events = party.events(0);
    assert!(events.contains(&ClientEvent::MatchChanged) && events.contains(&ClientEvent::PlayerChanged(victim)));
}

#[test]
fn a_late_joiner_sees_the_weather_the_flooding_the_dead_the_reloading_and_the_score() {
    let mut party = Party::of(2, 0.1);
    let blow = Blow::new(party.id(1).into(), 500.0).by(party.id(0).into());
    let game = party.net.server.game_mut();
    let (ship, start_s) = (game.vessels()[1].id, game.world().time_s() + 1.0);
    game.change_weather(Change::new(Transition::new(start_s, 1.0), &SeaSettings::new(Waves::height(2.0, 7.0))), None)
        .unwrap();
    game.world_mut().ship_mut(ship).unwrap().add_hole(Hole::new(DVec3::NEG_Y, 0.3)).unwrap();
    game.arena_mut().strike(blow);
    let reloading = game.arena().data().find("reloading").unwrap();
    game.arena_mut().apply(blow.source.unwrap(), reloading, None, &[]).unwrap();

    let late = party.join("Late", |settings| settings.level = None);
    let (seen, truth) = (party.client(late).game().unwrap(), party.net.server.game());
    let mut water = truth.world().water().clone();
    water.set_time(seen.world().time_s()).unwrap();
    let heights_m = common::scatter(200, DVec2::ZERO, 300.0)
        .into_iter()
        .map(|position_m| [seen.world().water().height_m(position_m), water.height_m(position_m)]);
    assert!(
        common::rms(heights_m.clone().map(|[seen_m, true_m]| seen_m - true_m)) < 1e-3
            && common::rms(heights_m.map(|[seen_m, _]| seen_m)) > 0.3
    );
    assert!(
        seen.vessels()[1].holes.len() == 1 && seen.vessels()[1].flooded > 0.0 && seen.match_state().scores == [1, 0]
    );
    assert!(
        seen.players()[1].seen.is_dead
            && seen.players()[0].seen.tags.has(truth.arena().data().find("State.Reloading").unwrap())
    );
    assert!(party.events(0).contains(&ClientEvent::WeatherChanged));
}

#[test]
fn pre_login_refuses_with_a_reason_at_once_or_after_a_look_up() {
    /// Takes a second to find out that only "gold" is a ticket.
    struct Office(u32);
    impl Rules for Office {
        fn pre_login(&mut self, _: &Game, applicant: &Applicant) -> Admission {
            self.0 += 1;
            match (self.0 % 60, &applicant.ticket[..]) {
                (1.., _) => Admission::Wait,
                (_, "gold") => Admission::Admit,
                _ => Admission::Refuse("that ticket is unknown".to_owned()),
            }
        }
        fn post_login(&mut self, game: &mut Game, player: PlayerId) -> deepswell::Result<()> {
            game.set_score(player, 7);
            Ok(())
        }
        fn tick(&mut self, _: &mut Game) -> deepswell::Result<()> {
            Ok(())
        }
    }
    let mut settings = ServerSettings::default();
    (settings.capacity, settings.password) = (1, "ahoy".to_owned());
    let mut party = Party::new(Office(0), settings, 0.05);
    let mut ending = |password: &str, ticket: &str, data: Option<&str>| {
        let index = party.join("A\u{1b}[2J\nB", |settings| {
            settings.password = password.to_owned();
            settings.ticket = ticket.to_owned();
            if let Some(text) = data {
                settings.data = parse(&Loader::default(), text).unwrap();
            }
        });
        party.client(index).ending().unwrap_or("in").to_owned()
    };
    assert!(ending("avast", "gold", None).contains("password is wrong"));
    assert!(ending("ahoy", "gold", Some("cannon.reload = 0.1")).contains("other game data"));
    assert_eq!([ending("ahoy", "lead", None), ending("ahoy", "gold", None)], ["that ticket is unknown", "in"]);
    assert!(ending("ahoy", "gold", None).contains("full"));
    let reasons = [0, 1, 2, 3, 4].map(|index| party.client(index).disconnect_reason());
    use DisconnectReason::*;
    assert_eq!(reasons, [Some(WrongPassword), Some(Incompatible), Some(ClosedByServer), None, Some(ServerFull)]);
    assert_eq!((&party.sees(3, 3).name[..], party.sees(3, 3).score), ("A[2JB", 7));
}

/// Carries one client's packets by hand, as a relay would.
fn ending_of<E: Extension>(party: &mut Party, client: &mut Client<E>) -> String {
    let (here, there) = ("127.9.0.1:1".parse().unwrap(), "127.0.0.1:7777".parse().unwrap());
    for _ in 0..120 {
        party.net.now += std::time::Duration::from_millis(17);
        while let Some(packet) = client.poll_packet() {
            party.net.server.handle_packet(party.net.now, here, &packet.bytes);
        }
        party.net.server.tick(party.net.now).unwrap();
        while let Some(packet) = party.net.server.poll_packet() {
            client.handle_packet(party.net.now, there, &packet.bytes);
        }
        client.update(party.net.now);
    }
    client.ending().unwrap_or_default().to_owned()
}

#[test]
fn another_game_s_client_is_refused_and_a_client_refuses_another_s_certificate() {
    let (mut party, address) = (Party::of(0, 0.0), "127.0.0.1:7777".parse().unwrap());
    let mut other =
        Client::<chest::Plunder>::new(party.net.now, address, &party.net.code, party.net.settings("A")).unwrap();
    assert!(ending_of(&mut party, &mut other).contains("another version"));

    let path = tempfile::tempdir().unwrap().keep().join("server.key");
    let [code, again] = [(); 2].map(|()| Identity::keep(&path).unwrap().join_code(address));
    std::fs::remove_dir_all(path.parent().unwrap()).unwrap();
    assert!(code == again && code.to_string().parse().ok() == Some(again));
    // This key guards nothing.
    let stored = Identity::keep(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/server-v1.key")).unwrap();
    assert_eq!(stored.join_code(address).to_string(), "127.0.0.1:7777/7oUIcQrV3vFx6kUtzyo6VGuTaZBjjkkOZu6RmfHXIZA");
    Server::<()>::new(game(0.0, 1, Cruise::default()), &stored, ServerSettings::default()).unwrap();
    let mut wary = Client::<()>::new(party.net.now, address, &code, party.net.settings("B")).unwrap();
    assert!(ending_of(&mut party, &mut wary).contains("not the join code's"));
    assert_eq!(wary.disconnect_reason(), Some(DisconnectReason::WrongCertificate));
}

#[test]
fn a_dropped_player_frees_their_station_and_comes_back_to_their_team_and_score() {
    let mut party = Party::of(1, 0.05);
    let index = party.join("Drifter", |settings| settings.secret = [7; 32]);
    party.put_at_station(index, 0);
    let (id, ship) = (party.id(index), party.net.server.game().vessels()[1].id);
    party.net.server.game_mut().set_score(id, 9);
    party.net.clients[index] = None;
    party.run(13.0);
    assert!(
        std::iter::from_fn(|| party.net.server.poll_event())
            .any(|event| matches!(event, ServerEvent::Left(who, _) if who == id))
    );
    assert!(
        party.net.server.game().world().station_user(ship, 0).is_none()
            && party.client(0).view().unwrap().players[1].has_left
    );

    let stranger = party.join("Drifter", |_| {});
    assert!(party.id(stranger) != id);
    for name in ["Drifter", "Renamed"] {
        let again = party.join(name, |settings| settings.secret = [7; 32]);
        assert_eq!(
            (party.id(again), party.sees(0, again).team, party.sees(0, again).score, party.sees(0, again).is_hidden),
            (id, 1, 9, false)
        );
        // The second time, it comes back before its old connection has even fallen silent.
        party.net.clients[again] = None;
    }
}

#[test]
fn a_player_who_is_connected_is_never_thrown_out_even_by_their_own_token() {
    let mut party = Party::of(0, 0.05);
    let [first, second] = [(); 2].map(|()| party.join("Sailor", |settings| settings.secret = [7; 32]));
    party.run(1.0);
    assert!(party.client(first).ending().is_none() && party.id(first) != party.id(second));
}

#[test]
fn a_kicked_player_is_told_why_and_a_removed_thing_vanishes() {
    let mut party = Party::of(2, 0.1);
    let thing = party.net.server.add_thing(Thing::new((), Carrier::World, DVec3::Y)).unwrap();
    party.run(1.0);
    assert!(party.client(1).view().unwrap().things.contains_key(&thing));
    let (now, rogue) = (party.net.now, party.id(0));
    party.net.server.kick(now, rogue, "mutiny");
    party.net.server.remove_thing(thing);
    party.run(1.0);
    assert_eq!([0, 1].map(|index| party.client(index).ending()), [Some("mutiny"), None]);
    let view = party.client(1).view().unwrap();
    assert!(view.things.is_empty() && view.players[rogue.index()].has_left);
}

#[test]
fn the_rules_decide_who_is_seen_and_one_who_comes_back_arrives_whole() {
    struct Fog;
    impl Rules for Fog {
        fn sees(&self, game: &Game, _: PlayerId, _: Subject) -> bool {
            game.match_state().round == 0
        }
        fn tick(&mut self, _: &mut Game) -> deepswell::Result<()> {
            Ok(())
        }
    }
    let mut party = Party::new(Fog, ServerSettings::default(), 0.1);
    for name in ["A", "B"] {
        party.join(name, |_| {});
    }
    party.net.server.game_mut().match_state_mut().round = 1;
    party.inputs[1] = party.key("Input.Shield");
    party.inputs[1].command = Command::walk(DVec2::X);
    party.run(4.0);
    let view = party.client(0).view().unwrap();
    assert!(
        view.players[1].is_hidden
            && view.players[1].seen.tags.iter().count() == 0
            && view.vessels[1].is_hidden
            && !view.vessels[0].is_hidden
    );

    party.inputs[1].command = Command::default();
    party.net.server.game_mut().match_state_mut().round = 0;
    party.run(1.5);
    assert!(
        party.sees(0, 1).character.position_m.distance(party.sees(1, 1).character.position_m) < 0.01
            && party.sees(0, 1).seen.tags.iter().count() == 1
    );
    let (events, other) = (party.events(0), Subject::Player(party.id(1)));
    assert!(
        events.contains(&ClientEvent::Vanished(other))
            && events.iter().filter(|event| **event == ClientEvent::Appeared(other)).count() == 2
    );
}

#[test]
fn play_is_normal_within_two_seconds_of_an_outage() {
    let mut party = Party::of(2, 0.2);
    party.net.link.set_conditions(Conditions::new(0.2, 0.0, 1.0)).unwrap();
    party.inputs[0] = Command::walk(DVec2::X).into();
    party.run(5.0);
    party.net.link.set_conditions(Conditions::new(0.2, 0.0, 0.0)).unwrap();
    party.run(2.0);
    let (corrections, start_m) = (party.client(0).link().corrections, party.sees(1, 0).character.position_m);
    assert!(party.net.server.game().world().time_s() - party.client(0).time_s() < 0.3);
    party.inputs[0] = Command::walk(DVec2::NEG_X).with_jump(true).into();
    party.run(0.8);
    assert!(
        party.sees(1, 0).character.position_m.distance(start_m) > 0.3
            && party.client(0).link().corrections == corrections
    );
}

#[test]
fn garbage_replayed_packets_and_a_flood_of_connections_disturb_nobody() {
    let (mut party, mut random) = (Party::of(1, 0.05), fastrand::Rng::with_seed(1));
    let (theirs, server) = ("127.0.0.2:7777".parse().unwrap(), "127.0.0.1:7777".parse().unwrap());
    party.inputs[0] = Command::walk(DVec2::NAN).facing(f64::INFINITY).into();
    let (mut heard, settings) = (Vec::new(), party.net.settings("Flood"));
    for _ in 0..600 {
        let now = party.net.now;
        let mut stranger = Client::<()>::new(now, server, &party.net.code, settings.clone()).unwrap();
        heard.extend(stranger.poll_packet().map(|packet| packet.bytes));
        for _ in 0..20 {
            let mut bytes = random.choice(&heard).unwrap().clone();
            let (at, elsewhere) = (random.usize(..bytes.len()), ([127, 8, random.u8(..), random.u8(..)], 9).into());
            match random.u8(..4) {
                0 => random.fill(&mut bytes[at..]),
                1 => bytes.truncate(at),
                2 => bytes.resize(60_000, 1),
                _ => {}
            }
            party.net.server.handle_packet(now, if random.bool() { theirs } else { elsewhere }, &bytes);
        }
        party.run(1.0 / 60.0);
    }
    assert!(
        party.client(0).ending().is_none()
            && party.client(0).link().corrections == 0
            && party.net.server.game().players().len() == 1
    );
    let newcomer = party.join("Newcomer", |_| {});
    assert!(party.client(newcomer).me().is_some());
}

#[test]
fn another_game_carries_a_chest_home_with_a_predicted_dash() {
    let mut net = Simulation::<chest::Plunder>::new(
        chest::game().unwrap(),
        ServerSettings::default(),
        Conditions::new(0.2, 0.02, 0.03),
        1,
    )
    .unwrap();
    let rules = chest::CaptureRules::new(&mut net.server).unwrap();
    for name in ["Raider", "Watcher"] {
        net.join(net.settings(name)).unwrap();
    }
    let (mut fastest_m_s, mut carried_m, mut corrections) = (0.0_f64, Vec::new(), 0);
    while net.server.game().match_state().scores[0] == 0 {
        // The watcher keeps telling the chest to drop, which only its carrier may do.
        let is_time_to_meddle = net.server.game().tally().ticks.is_multiple_of(30);
        net.step(|index, client| {
            if index == 0 {
                return chest::raid(client);
            }
            if is_time_to_meddle {
                _ = client.send(Some(rules.chest), &chest::Message::Drop);
            }
            Default::default()
        })
        .unwrap();
        rules.tick(&mut net.server).unwrap();
        let [Some(raider), Some(watcher)] = &net.clients[..] else { panic!() };
        if let Some((me, view)) =
            raider.me().zip(raider.view()).filter(|_| raider.state().is_some_and(|state| state.dash_ticks > 0))
        {
            fastest_m_s = fastest_m_s.max(view.players[me.index()].character.velocity_m_s.length());
            corrections = if carried_m.is_empty() && view.players[me.index()].character.position_m.x < -80.0 {
                raider.link().corrections
            } else {
                corrections
            };
        }
        let carried =
            watcher.view().filter(|view| view.things.get(&rules.chest).is_some_and(|chest| chest.owner.is_some()));
        carried_m.extend(carried.and_then(|view| view.place_of(rules.chest)).map(|pose| pose.position_m));
        assert!(net.server.game().world().time_s() < 120.0, "{:?}", net.server.game().players()[0].character);
    }
    assert!(fastest_m_s > 11.0 && corrections < 4, "{fastest_m_s} {corrections}");
    assert!(
        carried_m[0].distance(carried_m[carried_m.len() - 1]) > 55.0,
        "the watcher's messages did not make it drop"
    );
    assert!(carried_m.array_windows().all(|[a, b]| a.distance(*b) < 1.5));
    for _ in 0..60 {
        net.step(|_, _| Default::default()).unwrap();
    }
    assert!(
        std::iter::from_fn(|| net.clients[1].as_mut().unwrap().poll_event())
            .any(|event| event == ClientEvent::Message(chest::Message::Captured { gold: 100 }))
    );
}

#[test]
fn a_replay_shows_what_happened_and_plays_up_to_a_cut() {
    let (mut game, mut file, mut truth) = (game(2.0, 2, Battle::default()), Vec::new(), Vec::new());
    for _ in 0..4 {
        game.add_bot("Bot").unwrap();
    }
    let mut recorder = Recorder::new(&game, &mut file).unwrap();
    for _ in 0..300 {
        game.step().and_then(|()| recorder.record(&game)).unwrap();
        truth.push(game.players()[0].character.world_position_m());
    }
    let play = |bytes: &[u8], truth: &[DVec3]| {
        let (mut replay, mut tick) =
            (Replay::new(bytes, &Scene::default(), &deepswell::combat::CombatData::built_in())?, 0);
        while replay.step()? {
            tick = (replay.game().world().time_s() * 60.0).round() as usize;
            let drawn_m = replay.game().players()[0].character.world_position_m();
            // Only every other tick is recorded.
            let max_m = if tick.is_multiple_of(2) { 0.005 } else { 0.1 };
            assert!(truth.get(tick - 1).is_none_or(|true_m| true_m.distance(drawn_m) < max_m), "tick {tick}");
        }
        Ok::<_, deepswell::Error>(tick)
    };
    assert_eq!(play(&file, &truth).unwrap(), 300);
    assert!((100..200).contains(&play(&file[..file.len() / 2], &truth).unwrap()));
    assert!(play(b"version = 1", &[]).unwrap_err().to_string().contains("not a deepswell replay"));
}

#[test]
fn a_replay_outlives_a_body_of_the_game_s_own_and_a_reload_of_its_combat_files() {
    let (mut game, mut file) = (game(0.0, 2, Cruise::default()), Vec::new());
    let raft_settings = deepswell::BodySettings::floating_box(DVec3::new(4.0, 1.0, 4.0), 4000.0)
        .with_berth(deepswell::Berth::at(DVec2::splat(200.0)));
    let (raft, ann) = (game.world_mut().add(&raft_settings).unwrap(), game.join("Ann").unwrap());
    let afloat = game.controller().spawn(&game.world().surroundings(), Some(raft), DVec3::Y * 0.5).unwrap();
    let body = game.players()[ann.index()].character_id;
    game.world_mut().set_character(body, afloat).unwrap();
    let mut recorder = Recorder::new(&game, &mut file).unwrap();
    // Names are numbered in order, so this one moves the cutlass.
    let more = include_str!("../assets/combat/axe.toml").replace("version = 1", "").replace("\"axe\"", "\"adze\"");
    for tick in 0..60 {
        if tick == 30 {
            game.set_data(parse(&Loader::default(), &more).unwrap()).unwrap();
        }
        game.step().unwrap();
        if tick == 10 {
            game.launch_ball(deepswell::combat::Ball::new(DVec3::Y * 100.0, DVec3::X)).unwrap();
        }
        recorder.record(&game).unwrap();
    }
    let data = deepswell::combat::CombatData::built_in();
    let mut replay = Replay::new(&file[..], &Scene::default(), &data).unwrap();
    while replay.step().unwrap() {
        assert_eq!(replay.game().players()[0].seen.weapon, data.find("cutlass").ok());
    }
    assert_eq!((replay.game().world().time_s(), replay.game().balls().len()), (1.0, 1));
    let [drawn, truth] = [replay.game(), &game].map(|game| game.players()[0].character);
    assert!(truth.base() == Some(raft) && drawn.world_position_m().distance(truth.world_position_m()) < 0.01);
}

#[test]
fn a_server_refuses_to_send_what_its_clients_would_leave_over_and_settings_print_no_secret() {
    struct Chat;
    impl Extension for Chat {
        const NAME: &str = "chat";
        type Command = ();
        type State = ();
        type Message = String;
        type Thing = ();
    }
    let (mut ours, mut theirs) = (ServerSettings::default(), ClientSettings::new("Ann"));
    (ours.password, theirs.password, theirs.ticket) = ("sesame".into(), "sesame".into(), "sesame".into());
    assert!(!format!("{ours:?} {theirs:?}").contains("sesame"));
    let mut server =
        Server::<Chat>::new(game(0.0, 1, Cruise::default()), &Identity::generate().unwrap(), ours).unwrap();
    assert_eq!([4000, 4100].map(|length| server.send(None, &"a".repeat(length)).is_ok()), [true, false]);
}

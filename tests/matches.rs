//! Cannons, rules and whole games.

use std::f64::consts::PI;
use std::sync::Arc;

use deepswell::combat::{Ball, Blow, CombatData, Input, Landing, Loader, Notice};
use deepswell::game::{Game, GameEvent, GameSettings, Phase, PlayerId, Rules, Tally};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::{
    Base, Berth, BodyId, BodyState, Change, Command, Controls, Deck, Scene, SceneMap, SeaSettings, Ship, StationKind,
    Transition, Waves, World,
};

use crate::common::{assert_close, cuboid, rms, sea_of};

const TICK_S: f64 = 1.0 / 60.0;

/// The indices of a duel's two players, and of their ships.
const BLUE: usize = 0;
const RED: usize = 1;

/// Two brigs lie stopped on a flat sea, with the second 40 m off the first's starboard beam.
fn two_ship_scene() -> Scene {
    let mut scene = Scene::demo();
    scene.sea = SeaSettings::calm();
    scene.bodies.clear();
    scene.ships[0].berth = Berth::default();
    scene.ships[0].controls = Controls::default();

    let mut other = scene.ships[0].clone();
    other.name = "other".to_owned();
    other.berth = Berth::at(dvec2(0.0, 40.0));
    scene.ships.push(other);
    scene
}

/// The built-in combat data, with some text read over it.
fn combat_data(text: &str) -> Arc<CombatData> {
    crate::common::ring::parse(&Loader::default(), text).unwrap()
}

fn run_ticks(game: &mut Game, ticks: u32) -> Vec<GameEvent> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        game.step().unwrap();
        events.extend_from_slice(game.events());
    }
    events
}

/// A game with one person on each of two ships.
struct Duel {
    game: Game,
    players: [PlayerId; 2],
}

impl Duel {
    /// There is no warm-up unless the combat text gives one.
    fn new(combat_text: &str) -> Self {
        let scene = two_ship_scene();
        let warm_up = if combat_text.contains("warm_up") { "" } else { "match.warm_up = 0\n" };
        let settings = GameSettings::default().with_data(combat_data(&format!("{warm_up}{combat_text}")));
        let mut game = Game::new(&scene, &scene.site().unwrap(), &settings).unwrap();
        let players = ["Blue", "Red"].map(|name| game.join(name).unwrap());
        Self { game, players }
    }

    fn run(&mut self, seconds: f64) -> Vec<GameEvent> {
        run_ticks(&mut self.game, (seconds / TICK_S).round() as u32)
    }

    fn ship_mut(&mut self, ship: usize) -> &mut Ship {
        let id = self.game.vessels()[ship].id;
        self.game.world_mut().ship_mut(id).unwrap()
    }

    /// Moves a player to a point of their own ship.
    fn place(&mut self, player: usize, feet_m: DVec3) {
        let ship = self.game.vessels()[player].id;
        let character = self.game.controller().spawn(&self.game.world().surroundings(), Some(ship), feet_m).unwrap();
        let character_id = self.game.players()[player].character_id;
        self.game.world_mut().set_character(character_id, character).unwrap();
        self.run(0.1);
    }

    /// Puts a player at a station of this kind, counted from the last. The last cannons are those to starboard.
    fn take_station(&mut self, player: usize, kind: StationKind, index_from_last: usize) {
        let stations = self.game.vessels()[player].deck.stations();
        let station = stations.iter().rev().filter(|station| station.kind == kind).nth(index_from_last).unwrap();
        self.place(player, station.position_m);
        self.game.command(self.players[player], Command::default().with_interact(true));
        self.run(0.2);
    }

    fn work_station(&mut self, player: usize, work: DVec2) {
        self.game.command(self.players[player], Command::default().with_work(work));
    }

    fn hold_button(&mut self, player: usize, input_tag: &str) {
        let data = self.game.arena().data();
        let button = data.button(data.find(input_tag).unwrap());
        self.game.command(self.players[player], Input::default().holding(button));
    }

    /// Fires a ball of Blue's that strikes Red's port side at this (x, y) of the world.
    fn shoot_red_hull(&mut self, x_m: f64, y_m: f64) {
        let mut ball = Ball::new(dvec3(x_m, y_m + 0.05, 35.0), dvec3(0.0, -2.0, 100.0));
        ball.gunner = Some(self.players[BLUE].into());
        self.game.launch_ball(ball).unwrap();
    }

    fn health(&self, player: usize) -> f64 {
        let arena = self.game.arena();
        let fighter = arena.fighter(self.players[player].into()).unwrap();
        fighter.attribute(arena.data().find("Health").unwrap())
    }
}

#[test]
fn a_ball_slows_as_quadratic_drag_says() {
    let cannon = *CombatData::built_in().cannon();
    // The deceleration is k v², with k = ½ ρ C_d π r² / m.
    let drag_per_m = 0.5 * 1.225 * 0.47 * PI * 0.065 * 0.065 / 8.0;

    let mut level = Ball::new(DVec3::ZERO, DVec3::X * 300.0);
    for _ in 0..300 {
        level.coast(&cannon, DVec3::ZERO, 0.0, TICK_S);
    }
    let distance_m = (drag_per_m * 300.0 * 5.0).ln_1p() / drag_per_m;
    assert_close(level.position_m.x, distance_m, 1e-4, "the distance after 5 s with no gravity");

    let wind_m_s = DVec3::X * 7.0;
    let mut dropped = Ball::new(DVec3::ZERO, DVec3::ZERO);
    for _ in 0..6000 {
        dropped.coast(&cannon, wind_m_s, 9.81, TICK_S);
    }
    let terminal_m_s = wind_m_s - DVec3::Y * (9.81 / drag_per_m).sqrt();
    assert!(dropped.velocity_m_s.distance(terminal_m_s) < 0.2, "{dropped:?}");
}

#[test]
fn a_ball_never_tunnels_even_through_a_thin_side_that_is_coming_at_it() {
    let data = CombatData::built_in();
    let mut random = fastrand::Rng::with_seed(1);
    let side = Deck::new([[dvec3(0.0, -90.0, -90.0), dvec3(0.0, -90.0, 90.0), dvec3(0.0, 90.0, 0.0)]]).unwrap();
    for _ in 0..2000 {
        let start_m = DVec3::X * -(20.0 + 40.0 * random.f64());
        let mut ball = Ball::new(start_m, DVec3::X * (40.0 + 1500.0 * random.f64()));
        let side_m_s = DVec3::X * -25.0 * random.f64();
        let landing = (1..200).find_map(|tick| {
            let state = BodyState::at(side_m_s * f64::from(tick) * TICK_S).with_velocities(side_m_s, DVec3::ZERO);
            ball.fly(&data, DVec3::ZERO, &[Base::ship(BodyId::new(1), state, &side)], &[], TICK_S)
        });
        assert!(matches!(landing, Some(Landing::Solid(_))), "{ball:?}");
    }
}

#[test]
fn a_ball_splashes_on_the_real_wave_or_stops_on_land() {
    let data = CombatData::built_in();
    let mut world = World::new(&sea_of(Waves::height(5.0, 8.0)));
    let cliff = world.add_ground(&cuboid(dvec3(-31.0, -9.0, -9.0), dvec3(-30.0, 30.0, 9.0))).unwrap();
    let fire = |direction: DVec2| {
        let mut ball = Ball::new(DVec3::Y * 6.0, dvec3(direction.x, 0.0, direction.y) * 110.0);
        loop {
            if let Some(landing) = ball.fly(&data, DVec3::ZERO, &world.surroundings(), &[], TICK_S) {
                return (landing, ball.position_m);
            }
        }
    };

    let mut splash_heights_m = Vec::new();
    for step in -20..20 {
        let (landing, position_m) = fire(DVec2::from_angle(0.1 * f64::from(step)));
        assert_eq!(landing, Landing::Splash);
        assert!((position_m.y - world.water().height_m(position_m.xz())).abs() < 0.01);
        splash_heights_m.push(position_m.y);
    }
    assert!(rms(splash_heights_m) > 0.5, "the splashes are not on a flat sea");

    let (landing, position_m) = fire(DVec2::NEG_X);
    assert!(matches!(landing, Landing::Solid(hit) if hit.body == cliff));
    assert!((position_m.x + 30.0).abs() < 1e-6);
}

#[test]
fn a_gun_is_aimed_fired_and_reloaded_and_its_ball_takes_the_ship_s_velocity() {
    let mut duel = Duel::new("");
    duel.take_station(BLUE, StationKind::Cannon, 2);
    duel.work_station(BLUE, DVec2::ONE);
    duel.ship_mut(BLUE).set_controls(Controls::default().with_throttle(1.0).with_helm(-0.5)).unwrap();
    duel.run(15.0);
    let state = duel.game.vessels()[BLUE].state;
    // The brig makes 1.97 m/s after 15 s in this turn. The limit only makes sure that there is a velocity to inherit:
    // a ball that took none would miss the next check by over 10,000 times its tolerance.
    assert!(state.velocity_m_s.length() > 1.8);

    duel.hold_button(BLUE, "Input.Light");
    let [GameEvent::Fired(ball)] = duel.run(TICK_S)[..] else { panic!("it did not fire") };
    let muzzle_m_s = state.world_from_body.inverse() * (ball.velocity_m_s - state.velocity_at(ball.position_m));
    let traverse = DVec2::from_angle(115_f64.to_radians());
    let elevation = DVec2::from_angle(16_f64.to_radians());
    let aim = dvec3(traverse.x * elevation.x, elevation.y, traverse.y * elevation.x);
    assert!(muzzle_m_s.distance(110.0 * aim) < 1e-4, "{muzzle_m_s}");

    let mut shots_within =
        |seconds| duel.run(seconds).iter().filter(|event| matches!(event, GameEvent::Fired(_))).count();
    assert_eq!(shots_within(3.9), 0, "it takes 4 s to reload");
    assert_eq!(shots_within(0.2), 1);
}

#[test]
fn recoil_and_impact_push_the_ships_and_the_ball_holes_one() {
    let mut duel = Duel::new("cannon.mass = 400");
    duel.take_station(BLUE, StationKind::Cannon, 2);
    duel.work_station(BLUE, DVec2::Y * -0.04);
    duel.run(1.0);
    duel.hold_button(BLUE, "Input.Fire");
    let events = duel.run(0.5);
    assert!(events.iter().any(|event| matches!(event, GameEvent::Landed { ship: Some(RED), has_holed: true, .. })));

    // Each ship keeps a share of the ball's momentum, and the water takes the rest.
    let ball_momentum_n_s = 400.0 * 110.0;
    let mass_kg = duel.game.vessels()[BLUE].file.settings.hull.mass().mass_kg;
    let share = |ship: usize| duel.game.vessels()[ship].state.velocity_m_s.z * mass_kg / ball_momentum_n_s;
    assert!((-1.0..-0.3).contains(&share(BLUE)), "{}", share(BLUE));
    assert!((0.3..1.0).contains(&share(RED)), "{}", share(RED));
}

#[test]
fn a_ball_kills_whom_it_hits_and_its_blast_hurts_those_near() {
    let mut duel = Duel::new("");
    let feet_m = duel.game.vessels()[RED].deck.stations()[0].position_m;
    duel.place(RED, feet_m);
    let chest_m = duel.game.players()[RED].character.world_position_m() + DVec3::Y;
    let downward_m_s = DVec3::Y * -100.0;

    duel.game.launch_ball(Ball::new(chest_m + dvec3(-1.2, 5.0, 0.0), downward_m_s)).unwrap();
    duel.run(1.0);
    // The blast does 45 at its centre, and fades to nothing at 3 m.
    let distance_m = 1.2_f64.hypot(0.875);
    assert_close(100.0 - duel.health(RED), 45.0 * (1.0 - distance_m / 3.0), 0.05, "the blast");

    duel.game.launch_ball(Ball::new(chest_m + DVec3::Y * 5.0, downward_m_s)).unwrap();
    let events = duel.run(1.0);
    assert!(events.iter().any(|event| matches!(event, GameEvent::Combat(Notice::Killed { killer: None, .. }))));
}

#[test]
fn a_holed_ship_floods_lists_and_sinks() {
    let mut duel = Duel::new("cannon.hole = 0.5");
    duel.run(0.1);
    for x_m in [-7.0, -6.0, 0.0, 1.0, 6.0, 7.0] {
        duel.shoot_red_hull(x_m, 0.05);
    }
    duel.run(0.2);
    assert_eq!(duel.game.vessels()[RED].holes.len(), 6);

    // On a flat sea the flooding needs a start, since no ball strikes below the waterline.
    duel.ship_mut(RED).set_flood(1, 20.0).unwrap();
    let mut max_tilt = 0.0_f64;
    let mut last_events = Vec::new();
    while !duel.game.vessels()[RED].is_sunk && duel.game.world().time_s() < 200.0 {
        last_events = duel.run(TICK_S);
        let mast = duel.game.vessels()[RED].state.world_from_body * DVec3::Y;
        max_tilt = max_tilt.max(mast.xz().length());
    }
    let [GameEvent::Sank { ship: RED, by, .. }, GameEvent::Began(Phase::Interval)] = last_events[..] else {
        panic!("{last_events:?}")
    };
    assert_eq!(by, Some(duel.players[BLUE]));
    assert!(max_tilt > 0.1, "{max_tilt}");
    assert_eq!(duel.game.match_state().winner, Some(0));
    assert_eq!(duel.game.match_state().scores, [20, 0]);

    // The next round refits the ship, and puts its crew back aboard.
    duel.run(9.0);
    let vessel = &duel.game.vessels()[RED];
    assert!(vessel.is_seaworthy() && vessel.holes.is_empty() && vessel.flooded == 0.0);
    assert_eq!(duel.game.match_state().round, 2);
    assert_eq!(duel.game.players()[RED].character.base(), Some(vessel.id));
}

#[test]
fn patching_and_pumping_save_a_ship() {
    let mut duel = Duel::new("");
    duel.run(0.1);
    duel.shoot_red_hull(0.0, 0.05);
    duel.ship_mut(RED).set_flood(1, 20.0).unwrap();
    duel.run(1.0);
    let flooded_at_first = duel.game.vessels()[RED].flooded;

    let hole_m = duel.game.vessels()[RED].holes[0].position_m;
    duel.place(RED, dvec3(hole_m.x, 1.7, -1.5));
    duel.hold_button(RED, "Input.Patch");
    let (hole_m2, patching_m2_s) = (0.25, 0.04);
    duel.run(hole_m2 / patching_m2_s + 0.1);
    let flooded_when_patched = duel.game.vessels()[RED].flooded;
    assert!(flooded_when_patched > flooded_at_first);
    assert!(duel.game.vessels()[RED].holes.is_empty());

    duel.take_station(RED, StationKind::Pump, 0);
    duel.work_station(RED, DVec2::Y);
    duel.run(20.0);
    assert!(duel.game.vessels()[RED].flooded < 0.97 * flooded_when_patched);
}

#[test]
fn a_match_warms_up_scores_respawns_and_ends_at_its_time_limit() {
    let mut duel = Duel::new("match = { warm_up = 2, time_limit = 10, interval = 1, respawn = 3, rounds = 2 }");
    let fatal_hit = Blow::new(duel.players[RED].into(), 500.0).by(duel.players[BLUE].into());
    duel.game.arena_mut().strike(fatal_hit);
    duel.run(1.9);
    assert!(!duel.game.match_state().has_begun());
    assert_eq!(duel.health(RED), 100.0, "nobody is hurt in the warm-up");
    assert_eq!(duel.run(0.2), [GameEvent::Began(Phase::Round)]);

    duel.game.arena_mut().strike(fatal_hit);
    duel.run(2.9);
    let [blue, red] = duel.game.players() else { panic!("there are two players") };
    assert_eq!((blue.team, blue.score, blue.kills), (0, 1, 1));
    assert_eq!((red.team, red.deaths, red.seen.is_dead), (1, 1, true));
    assert!(duel.run(0.3).contains(&GameEvent::Respawned(duel.players[RED])));
    assert_eq!(duel.health(RED), 100.0);

    let mut phases = Vec::new();
    for event in duel.run(18.5) {
        if let GameEvent::Began(phase) = event {
            phases.push(phase);
        }
    }
    assert_eq!(phases, [Phase::Interval, Phase::Round, Phase::Over]);
    assert_eq!(duel.game.match_state().winner, Some(0));
    assert_eq!(duel.game.match_state().scores, [1, 0]);
}

#[test]
fn a_game_replaces_the_rules() {
    /// One team, all on the second ship, who score a point a tick.
    struct OneTeam;
    impl Rules for OneTeam {
        fn team_of_ship(&self, _: usize) -> u8 {
            0
        }
        fn home(&mut self, _: &Game, _: bool) -> usize {
            1
        }
        fn tick(&mut self, game: &mut Game) -> deepswell::Result<()> {
            game.match_state_mut().scores[0] += 1;
            Ok(())
        }
    }
    let scene = two_ship_scene();
    let settings = GameSettings::default().with_bots(3);
    let mut game = Game::with_rules(&scene, &scene.site().unwrap(), &settings, OneTeam).unwrap();
    run_ticks(&mut game, 10);
    assert_eq!(game.match_state().scores, [10]);
    assert!(game.players().iter().all(|player| player.character.base() == Some(game.vessels()[1].id)));
}

/// Runs two ships of four bots in Hs 3 m, for ten minutes or until the tally is enough.
fn battle(seed: u64, is_enough: impl Fn(&Tally) -> bool) -> Game {
    const MAX_SECONDS: f64 = 600.0;
    let mut scene = Scene::demo();
    scene.sea = SeaSettings::new(Waves::height(3.0, 8.0)).with_seed(seed);
    let settings = GameSettings::default().with_bots(8).with_seed(seed);
    let mut game = Game::new(&scene, &scene.site().unwrap(), &settings).unwrap();
    while game.world().time_s() < MAX_SECONDS && !is_enough(&game.tally()) {
        game.step().unwrap();
    }
    println!("seed {seed}: {:?}", game.tally());
    game
}

fn has_every_kind_of_event(tally: &Tally) -> bool {
    let counts = [tally.cannon_hits, tally.melee_hits, tally.kills, tally.respawns, tally.boardings, tally.ships_sunk];
    counts.iter().all(|&count| count > 0)
}

#[track_caller]
fn assert_full_and_sound_battle(tally: &Tally) {
    assert!(has_every_kind_of_event(tally));
    assert_eq!(tally.fell_through, 0);
    assert!(tally.idle_slide_max_cm < 0.1);
}

#[test]
fn bots_hit_kill_respawn_board_and_sink_a_ship() {
    assert_full_and_sound_battle(&battle(1, has_every_kind_of_event).tally());
}

#[test]
#[ignore = "fifty minutes of battle; scripts/soak runs it"]
fn soak_bots_do_all_that_on_each_of_five_seeds() {
    for seed in 1..=5 {
        assert_full_and_sound_battle(&battle(seed, |_| false).tally());
    }
}

#[test]
fn the_same_seed_gives_the_same_state_hash() {
    let [first, repeated, other] = [7, 7, 8].map(|seed| battle(seed, |tally| tally.hits > 2).state_hash());
    assert_eq!(first, repeated);
    assert_ne!(first, other);
}

#[test]
fn what_the_host_does_between_ticks_is_reported_once_in_the_next() {
    let mut duel = Duel::new("");
    duel.run(0.1);
    let ball = Ball::new(DVec3::Y * 100.0, DVec3::X);
    duel.game.launch_ball(ball).unwrap();
    duel.game.respawn(duel.players[RED], RED).unwrap();
    assert_eq!(duel.run(0.1), [GameEvent::Fired(ball), GameEvent::Respawned(duel.players[RED])]);
    assert!(duel.game.launch_ball(Ball::new(DVec3::NAN, DVec3::X)).is_err());
}

#[test]
fn a_player_whom_the_host_has_respawned_does_not_respawn_again() {
    let mut duel = Duel::new("match.respawn = 1");
    duel.run(0.1);
    duel.game.arena_mut().strike(Blow::new(duel.players[BLUE].into(), 1e3));
    duel.run(0.1);
    assert!(duel.game.players()[BLUE].seen.is_dead);
    duel.game.respawn(duel.players[BLUE], BLUE).unwrap();
    assert_eq!(duel.run(2.0).iter().filter(|event| matches!(event, GameEvent::Respawned(_))).count(), 1);
}

#[test]
fn bots_that_the_rules_add_are_shared_among_the_ships() {
    struct Reinforcements;
    impl Rules for Reinforcements {
        fn tick(&mut self, game: &mut Game) -> deepswell::Result<()> {
            game.add_bot("Bot").map(drop)
        }
    }
    let scene = two_ship_scene();
    let mut game = Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default(), Reinforcements).unwrap();
    run_ticks(&mut game, 4);
    let homes: Vec<_> = game.players().iter().map(|player| player.home).collect();
    assert_eq!(homes, [1, 0, 1, 0]);
}

#[test]
fn a_fighter_who_is_no_player_and_a_scene_of_too_many_ships_are_refused() {
    let mut game = Duel::new("").game;
    game.arena_mut().add(None).unwrap();
    for outcome in [game.join("Third").map(drop), game.step()] {
        assert!(outcome.unwrap_err().to_string().contains("`join`"));
    }

    let mut scene = two_ship_scene();
    scene.ships = vec![scene.ships[0].clone(); 101];
    scene.follow = None;
    let error = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default()).unwrap_err();
    assert!(error.to_string().contains("number of ships"), "{error}");
}

#[test]
fn new_weather_keeps_a_shelter_that_was_painted_on_the_land_s_own_chart() {
    let mut scene = Scene::named("island").unwrap();
    let chart = scene.site().unwrap().sea.settings().shelter.as_ref().unwrap().chart();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calm.png");
    image::GrayImage::new(chart.nodes.x, chart.nodes.y).save(&path).unwrap();
    scene.shelter = Some(SceneMap::new(path, chart.middle_m, chart.size_m));

    let mut game = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default()).unwrap();
    game.change_weather(Change::new(Transition::new(1.0, 1.0), &SeaSettings::default()), None).unwrap();
    let as_a_client_makes_it = game.scene().site().unwrap();
    assert!(game.site().sea.settings() == as_a_client_makes_it.sea.settings());
}

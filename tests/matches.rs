//! Cannons, rules and whole games.

use std::sync::Arc;

use deepswell::combat::{Ball, Blow, CombatData, Input, Landing, Loader, Notice};
use deepswell::game::{Game, GameEvent, GameSettings, Phase, PlayerId, Rules, Tally};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::{
    Base, Berth, BodyId, BodyState, Command, Controls, Deck, Scene, SeaSettings, StationKind, Waves, World,
};

use crate::common;
use crate::common::ring::{TICK_S, parse};
use crate::common::{assert_close, cuboid, sea_of};

/// Two brigs lie stopped, with the second 40 m off the first's starboard beam.
fn scene(sea: SeaSettings) -> Scene {
    let mut scene = Scene::demo();
    (scene.sea, scene.bodies) = (sea, Vec::new());
    (scene.ships[0].berth, scene.ships[0].controls) = (Berth::default(), Controls::default());
    let mut other = scene.ships[0].clone();
    (other.name, other.berth) = ("other".to_owned(), Berth::at(dvec2(0.0, 40.0)));
    scene.ships.push(other);
    scene
}

fn data(text: &str) -> Arc<CombatData> {
    parse(&Loader::default(), text).unwrap()
}

/// A person on each ship, on a flat sea, with no warm-up unless the text gives one.
struct Duel {
    game: Game,
    people: [PlayerId; 2],
}

impl Duel {
    fn new(text: &str) -> Self {
        let (scene, warm_up) =
            (scene(SeaSettings::calm()), if text.contains("warm_up") { "" } else { "match.warm_up = 0\n" });
        let settings = GameSettings::default().with_data(data(&format!("{warm_up}{text}")));
        let mut game = Game::new(&scene, &scene.site().unwrap(), &settings).unwrap();
        Self { people: ["Blue", "Red"].map(|it| game.join(it).unwrap()), game }
    }

    fn run(&mut self, seconds: f64) -> Vec<GameEvent> {
        let step = |_| self.game.step().map(|()| self.game.events().to_vec()).unwrap();
        (0..(seconds / TICK_S).round() as u32).flat_map(step).collect()
    }

    fn place(&mut self, who: usize, feet_m: DVec3) {
        let (game, around) = (&self.game, self.game.world().surroundings());
        let (body, character) = (
            game.players()[who].character_id,
            game.controller().spawn(&around, Some(game.vessels()[who].id), feet_m).unwrap(),
        );
        self.game.world_mut().set_character(body, character).unwrap();
        self.run(0.1);
    }

    /// The last of that kind, which for a cannon is to starboard.
    fn take(&mut self, who: usize, kind: StationKind, skipping: usize) {
        let mut stations = self.game.vessels()[who].deck.stations().iter().rev().filter(|it| it.kind == kind);
        self.place(who, stations.nth(skipping).unwrap().position_m);
        self.game.command(self.people[who], Command::default().with_interact(true));
        self.run(0.2);
    }

    fn hold(&mut self, who: usize, name: &str) {
        let data = self.game.arena().data();
        self.game.command(self.people[who], Input::default().holding(data.button(data.find(name).unwrap())));
    }

    /// A ball that strikes the second ship's port side at this (x, y) of the world.
    fn hull(&mut self, x_m: f64, y_m: f64) {
        let mut ball = Ball::new(dvec3(x_m, y_m + 0.05, 35.0), dvec3(0.0, -2.0, 100.0));
        ball.gunner = Some(self.people[0].into());
        self.game.launch_ball(ball).unwrap();
    }

    fn health(&self, who: usize) -> f64 {
        self.game
            .arena()
            .fighter(self.people[who].into())
            .unwrap()
            .attribute(self.game.arena().data().find("Health").unwrap())
    }
}

#[test]
fn a_ball_slows_as_quadratic_drag_says() {
    let cannon = *CombatData::built_in().cannon();
    let per_m = 0.5 * 1.225 * 0.47 * std::f64::consts::PI * 0.065 * 0.065 / 8.0;
    let mut level = Ball::new(DVec3::ZERO, DVec3::X * 300.0);
    (0..300).for_each(|_| level.coast(&cannon, DVec3::ZERO, 0.0, TICK_S));
    assert_close(level.position_m.x, (per_m * 300.0 * 5.0).ln_1p() / per_m, 1e-4, "the distance after 5 s");
    let mut dropped = Ball::new(DVec3::ZERO, DVec3::ZERO);
    (0..6000).for_each(|_| dropped.coast(&cannon, DVec3::X * 7.0, 9.81, TICK_S));
    assert!(dropped.velocity_m_s.distance(dvec3(7.0, -(9.81 / per_m).sqrt(), 0.0)) < 0.2, "{dropped:?}");
}

#[test]
fn a_ball_never_tunnels_even_through_a_thin_side_that_is_coming_at_it() {
    let (data, mut random) = (CombatData::built_in(), fastrand::Rng::with_seed(1));
    let side = Deck::new([[dvec3(0.0, -90.0, -90.0), dvec3(0.0, -90.0, 90.0), dvec3(0.0, 90.0, 0.0)]]).unwrap();
    for _ in 0..2000 {
        let (mut ball, closing_m_s) = (
            Ball::new(DVec3::X * -(20.0 + 40.0 * random.f64()), DVec3::X * (40.0 + 1500.0 * random.f64())),
            DVec3::X * -25.0 * random.f64(),
        );
        let landing = (1..200).find_map(|tick| {
            let state = BodyState::at(closing_m_s * f64::from(tick) * TICK_S).with_velocities(closing_m_s, DVec3::ZERO);
            ball.fly(&data, DVec3::ZERO, &[Base::ship(BodyId::new(1), state, &side)], &[], TICK_S)
        });
        assert!(matches!(landing, Some(Landing::Solid(_))), "{ball:?}");
    }
}

#[test]
fn a_ball_splashes_on_the_real_wave_or_stops_on_land() {
    let (data, mut world) = (CombatData::built_in(), World::new(&sea_of(Waves::height(5.0, 8.0))));
    let cliff = world.add_ground(&cuboid(dvec3(-31.0, -9.0, -9.0), dvec3(-30.0, 30.0, 9.0))).unwrap();
    let land = |way: DVec2| {
        let mut ball = Ball::new(DVec3::Y * 6.0, dvec3(way.x, 0.0, way.y) * 110.0);
        (
            std::iter::repeat_with(|| ball.fly(&data, DVec3::ZERO, &world.surroundings(), &[], TICK_S))
                .flatten()
                .next()
                .unwrap(),
            ball.position_m,
        )
    };
    let splashes = Vec::from_iter((-20..20).map(|it| land(DVec2::from_angle(0.1 * f64::from(it)))));
    assert!(
        splashes
            .iter()
            .all(|&(it, at_m)| it == Landing::Splash && (at_m.y - world.water().height_m(at_m.xz())).abs() < 0.01)
    );
    assert!(common::rms(splashes.iter().map(|it| it.1.y)) > 0.5);
    assert!(
        matches!(land(DVec2::NEG_X), (Landing::Solid(hit), at_m) if hit.body == cliff && (at_m.x + 30.0).abs() < 1e-6)
    );
}

#[test]
fn a_gun_is_aimed_fired_and_reloaded_and_its_ball_takes_the_ship_s_velocity() {
    let mut duel = Duel::new("");
    duel.take(0, StationKind::Cannon, 2);
    duel.game.command(duel.people[0], Command::default().with_work(DVec2::ONE));
    let ship = duel.game.vessels()[0].id;
    duel.game
        .world_mut()
        .ship_mut(ship)
        .unwrap()
        .set_controls(Controls::default().with_throttle(1.0).with_helm(-0.5))
        .unwrap();
    duel.run(15.0);
    let state = duel.game.vessels()[0].state;
    duel.hold(0, "Input.Light");
    let [GameEvent::Fired(ball)] = duel.run(TICK_S)[..] else { panic!("it did not fire") };
    let thrown_m_s = state.world_from_body.inverse() * (ball.velocity_m_s - state.velocity_at(ball.position_m));
    let (traverse, elevation) = (DVec2::from_angle(115_f64.to_radians()), DVec2::from_angle(16_f64.to_radians()));
    // The brig makes 1.97 m/s after 15 s in this turn. The limit only makes sure that there is a velocity to inherit:
    // a ball that took none would miss the next check by over 10,000 times its tolerance.
    assert!(state.velocity_m_s.length() > 1.8);
    assert!(
        thrown_m_s.distance(110.0 * dvec3(traverse.x * elevation.x, elevation.y, traverse.y * elevation.x)) < 1e-4,
        "{thrown_m_s}"
    );

    let mut shots = |seconds| duel.run(seconds).iter().filter(|it| matches!(it, GameEvent::Fired(_))).count();
    assert_eq!([shots(3.9), shots(0.2)], [0, 1]);
}

#[test]
fn recoil_and_impact_push_the_ships_and_the_ball_holes_one() {
    let mut duel = Duel::new("cannon.mass = 400");
    duel.take(0, StationKind::Cannon, 2);
    duel.game.command(duel.people[0], Command::default().with_work(DVec2::Y * -0.04));
    duel.run(1.0);
    duel.hold(0, "Input.Fire");
    assert!(duel.run(0.5).iter().any(|it| matches!(it, GameEvent::Landed { ship: Some(1), has_holed: true, .. })));
    let mass_kg = duel.game.vessels()[0].file.settings.hull.mass().mass_kg;
    let shares = [0, 1].map(|ship| duel.game.vessels()[ship].state.velocity_m_s.z * mass_kg / (400.0 * 110.0));
    assert!(
        (-1.0..-0.3).contains(&shares[0]) && (0.3..1.0).contains(&shares[1]),
        "the water takes the rest: {shares:?}"
    );
}

#[test]
fn a_ball_kills_whom_it_hits_and_its_blast_hurts_those_near() {
    let mut duel = Duel::new("");
    let feet_m = duel.game.vessels()[1].deck.stations()[0].position_m;
    duel.place(1, feet_m);
    let chest_m = duel.game.players()[1].character.world_position_m() + DVec3::Y;
    duel.game.launch_ball(Ball::new(chest_m + dvec3(-1.2, 5.0, 0.0), DVec3::Y * -100.0)).unwrap();
    duel.run(1.0);
    assert_close(100.0 - duel.health(1), 45.0 * (1.0 - 1.2_f64.hypot(0.875) / 3.0), 0.05, "the blast");
    duel.game.launch_ball(Ball::new(chest_m + DVec3::Y * 5.0, DVec3::Y * -100.0)).unwrap();
    assert!(duel.run(1.0).iter().any(|it| matches!(it, GameEvent::Combat(Notice::Killed { killer: None, .. }))));
}

#[test]
fn a_holed_ship_floods_lists_and_sinks() {
    let mut duel = Duel::new("cannon.hole = 0.5");
    duel.run(0.1);
    [-7.0, -6.0, 0.0, 1.0, 6.0, 7.0].into_iter().for_each(|x_m| duel.hull(x_m, 0.05));
    duel.run(0.2);
    assert_eq!(duel.game.vessels()[1].holes.len(), 6);
    // On a flat sea it needs a start, since no ball strikes below the waterline.
    let ship = duel.game.vessels()[1].id;
    duel.game.world_mut().ship_mut(ship).unwrap().set_flood(1, 20.0).unwrap();
    let (mut tilt, mut events) = (0.0_f64, Vec::new());
    while !duel.game.vessels()[1].is_sunk && duel.game.world().time_s() < 200.0 {
        events = duel.run(TICK_S);
        tilt = tilt.max((duel.game.vessels()[1].state.world_from_body * DVec3::Y).xz().length());
    }
    assert!(
        matches!(events[..], [GameEvent::Sank { ship: 1, by, .. }, GameEvent::Began(Phase::Interval)] if by == Some(duel.people[0])),
        "{events:?}"
    );
    let state = duel.game.match_state();
    assert!(tilt > 0.1 && state.winner == Some(0) && state.scores == [20, 0], "{tilt} {state:?}");

    duel.run(9.0);
    let vessel = &duel.game.vessels()[1];
    assert!(
        vessel.is_seaworthy() && vessel.holes.is_empty() && vessel.flooded == 0.0 && duel.game.match_state().round == 2
    );
    assert_eq!(duel.game.players()[1].character.base(), Some(ship));
}

#[test]
fn patching_and_pumping_save_a_ship() {
    let mut duel = Duel::new("");
    duel.run(0.1);
    duel.hull(0.0, 0.05);
    let ship = duel.game.vessels()[1].id;
    duel.game.world_mut().ship_mut(ship).unwrap().set_flood(1, 20.0).unwrap();
    duel.run(1.0);
    let (before, hole_m) = (duel.game.vessels()[1].flooded, duel.game.vessels()[1].holes[0].position_m);
    duel.place(1, dvec3(hole_m.x, 1.7, -1.5));
    duel.hold(1, "Input.Patch");
    duel.run(0.25 / 0.04 + 0.1);
    let patched = duel.game.vessels()[1].flooded;
    assert!(patched > before && duel.game.vessels()[1].holes.is_empty());

    duel.take(1, StationKind::Pump, 0);
    duel.game.command(duel.people[1], Command::default().with_work(DVec2::Y));
    duel.run(20.0);
    assert!(duel.game.vessels()[1].flooded < 0.97 * patched);
}

#[test]
fn a_match_warms_up_scores_respawns_and_ends_at_its_time_limit() {
    let mut duel = Duel::new("match = { warm_up = 2, time_limit = 10, interval = 1, respawn = 3, rounds = 2 }");
    let blow = Blow::new(duel.people[1].into(), 500.0).by(duel.people[0].into());
    duel.game.arena_mut().strike(blow);
    duel.run(1.9);
    assert!(!duel.game.match_state().has_begun() && duel.health(1) == 100.0);
    assert_eq!(duel.run(0.2), [GameEvent::Began(Phase::Round)]);

    duel.game.arena_mut().strike(blow);
    duel.run(2.9);
    let [blue, red] = duel.game.players() else { panic!() };
    assert_eq!((blue.team, blue.score, blue.kills, red.team, red.deaths, red.seen.is_dead), (0, 1, 1, 1, 1, true));
    assert!(duel.run(0.3).contains(&GameEvent::Respawned(duel.people[1])) && duel.health(1) == 100.0);

    let phases =
        duel.run(18.5).into_iter().filter_map(|it| if let GameEvent::Began(phase) = it { Some(phase) } else { None });
    assert_eq!(phases.collect::<Vec<_>>(), [Phase::Interval, Phase::Round, Phase::Over]);
    assert_eq!((duel.game.match_state().winner, &duel.game.match_state().scores[..]), (Some(0), &[1, 0][..]));
}

#[test]
fn a_game_replaces_the_rules() {
    /// One team, all on the second ship, who score a point a tick.
    struct Together;
    impl Rules for Together {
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
    let scene = scene(SeaSettings::calm());
    let mut game =
        Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default().with_bots(3), Together).unwrap();
    (0..10).for_each(|_| game.step().unwrap());
    assert!(
        game.match_state().scores == [10]
            && game.players().iter().all(|it| it.character.base() == Some(game.vessels()[1].id))
    );
}

/// Two ships of four bots in Hs 3 m, until the time is up or the tally is enough.
fn battle(seed: u64, seconds: f64, is_enough: impl Fn(&Tally) -> bool) -> Game {
    let mut scene = Scene::demo();
    scene.sea = SeaSettings::new(Waves::height(3.0, 8.0));
    scene.sea.seed = seed;
    let mut game =
        Game::new(&scene, &scene.site().unwrap(), &GameSettings::default().with_bots(8).with_seed(seed)).unwrap();
    while game.world().time_s() < seconds && !is_enough(&game.tally()) {
        game.step().unwrap();
    }
    println!("seed {seed}: {:?}", game.tally());
    game
}

fn has_everything(it: &Tally) -> bool {
    [it.cannon_hits, it.melee_hits, it.kills, it.respawns, it.boardings, it.ships_sunk].iter().all(|&count| count > 0)
}

#[test]
fn bots_hit_kill_respawn_board_and_sink_a_ship() {
    let tally = battle(1, 600.0, has_everything).tally();
    assert!(has_everything(&tally) && tally.fell_through == 0 && tally.idle_slide_max_cm < 0.1);
}

#[test]
#[ignore = "fifty minutes of battle; scripts/soak runs it"]
fn soak_bots_do_all_that_on_each_of_five_seeds() {
    let tallies = [1, 2, 3, 4, 5].map(|seed| battle(seed, 600.0, |_| false).tally());
    assert!(tallies.iter().all(|it| has_everything(it) && it.fell_through == 0 && it.idle_slide_max_cm < 0.1));
}

#[test]
fn the_same_seed_gives_the_same_state_hash() {
    let [first, second, other] = [7, 7, 8].map(|seed| battle(seed, 600.0, |it| it.hits > 2).state_hash());
    assert!(first == second && first != other);
}

#[test]
fn what_the_host_does_between_ticks_is_told_once_in_the_next() {
    let mut duel = Duel::new("");
    duel.run(0.1);
    let ball = Ball::new(DVec3::Y * 100.0, DVec3::X);
    duel.game.launch_ball(ball).and(duel.game.respawn(duel.people[1], 1)).unwrap();
    assert_eq!(duel.run(0.1), [GameEvent::Fired(ball), GameEvent::Respawned(duel.people[1])]);
    assert!(duel.game.launch_ball(Ball::new(DVec3::NAN, DVec3::X)).is_err());
}

#[test]
fn one_whom_the_host_has_raised_is_not_raised_again() {
    let mut duel = Duel::new("match.respawn = 1");
    duel.run(0.1);
    duel.game.arena_mut().strike(Blow::new(duel.people[0].into(), 1e3));
    duel.run(0.1);
    assert!(duel.game.players()[0].seen.is_dead);
    duel.game.respawn(duel.people[0], 0).unwrap();
    assert_eq!(duel.run(2.0).iter().filter(|it| matches!(it, GameEvent::Respawned(_))).count(), 1);
}

#[test]
fn bots_that_the_rules_add_are_shared_among_the_ships() {
    struct Reinforcements;
    impl Rules for Reinforcements {
        fn tick(&mut self, game: &mut Game) -> deepswell::Result<()> {
            game.add_bot("Bot").map(drop)
        }
    }
    let scene = scene(SeaSettings::calm());
    let mut game = Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default(), Reinforcements).unwrap();
    (0..4).for_each(|_| game.step().unwrap());
    assert_eq!(Vec::from_iter(game.players().iter().map(|it| it.home)), [1, 0, 1, 0]);
}

#[test]
fn a_fighter_who_is_no_player_and_a_scene_of_too_many_ships_are_refused() {
    let mut game = Duel::new("").game;
    game.arena_mut().add(None).unwrap();
    for outcome in [game.join("Third").map(drop), game.step()] {
        assert!(outcome.unwrap_err().to_string().contains("`join`"));
    }
    let mut scene = scene(SeaSettings::calm());
    (scene.ships, scene.follow) = (vec![scene.ships[0].clone(); 101], None);
    let refusal = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default()).unwrap_err();
    assert!(refusal.to_string().contains("number of ships"), "{refusal}");
}

#[test]
fn new_weather_keeps_a_shelter_that_was_painted_on_the_land_s_own_chart() {
    let (mut scene, folder) = (Scene::named("island").unwrap(), tempfile::tempdir().unwrap());
    let chart = scene.site().unwrap().sea.settings().shelter.as_ref().unwrap().chart();
    image::GrayImage::new(chart.nodes.x, chart.nodes.y).save(folder.path().join("calm.png")).unwrap();
    scene.shelter = Some(deepswell::SceneMap::new(folder.path().join("calm.png"), chart.middle_m, chart.size_m));
    let mut game = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default()).unwrap();
    game.change_weather(deepswell::Change::new(deepswell::Transition::new(1.0, 1.0), &SeaSettings::default()), None)
        .unwrap();
    assert!(game.site().sea.settings() == game.scene().site().unwrap().sea.settings(), "as a client makes it");
}

//! Seats, replays, addresses and hosting, with real processes on loopback.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use deepswell::combat::CombatData;
use deepswell::game::{Cruise, Game, GameSettings};
use deepswell::glam::DVec3;
use deepswell::net::{Conditions, Recorder, Replay, ServerSettings, Simulation};
use deepswell::{Scene, SceneLand, SceneShip, SeaSettings};
use serde_json::{Value, json};

use crate::common;

/// Only so that a broken test ends. Nothing should take this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Killed when it is dropped.
struct Program {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Program {
    /// The folder is also its configuration folder.
    fn command(folder: &Path, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deepswell"));
        command.args(arguments.split(' ')).current_dir(folder).env("XDG_CONFIG_HOME", folder).env("HOME", folder);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self { log: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    fn start(folder: &Path, arguments: &str) -> Self {
        Self::spawn(&mut Self::command(folder, arguments))
    }

    fn join(folder: &Path, code: &str, flags: &str) -> Self {
        Self::start(folder, &format!("play --headless --json --join {code} {flags}"))
    }

    fn join_code(&mut self) -> String {
        let line = BufReader::new(self.child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        line.rsplit(' ').next().unwrap().to_owned()
    }

    /// The next line of its log that has these words. A server logs every ten seconds, so this cannot wait for ever.
    #[track_caller]
    fn wait_for(&mut self, words: &str) -> String {
        let mut passed = Vec::new();
        for line in self.log.by_ref().take(20).map(Result::unwrap) {
            if line.contains(words) {
                return line;
            }
            passed.push(line);
        }
        panic!("no {words:?} in {passed:#?}");
    }

    /// A client's player number, once it has joined.
    fn seat(&mut self) -> String {
        self.wait_for(" as player ").rsplit(' ').next().unwrap().to_owned()
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    /// Waits for it to succeed, and gives what it printed.
    #[track_caller]
    fn report(mut self) -> Value {
        let output = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        let log = Vec::from_iter(self.log.by_ref().map(Result::unwrap));
        assert!(self.child.wait().unwrap().success(), "{log:#?}");
        serde_json::from_str(&output).unwrap()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

#[cfg(unix)]
#[test]
fn namesakes_on_one_machine_keep_their_own_seats_through_a_stall_a_crash_and_ctrl_c() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Program::start(folder.path(), "serve --listen 127.0.0.1:0 --wind 0 --capacity 2");
    let code = server.join_code();
    let join = |flags: &str| Program::join(folder.path(), &code, flags);

    let mut first = join("--seconds 600");
    assert_eq!(first.seat(), "0");
    // Longer than the silence after which a seat's owner may take it over.
    first.signal("STOP");
    std::thread::sleep(Duration::from_millis(2200));
    let mut second = join("--seconds 600");
    assert_eq!(second.seat(), "1");
    first.signal("CONT");

    // The server is full, and has not yet noticed the crash.
    drop(second);
    let mut restarted = join("--seconds 600");
    assert_eq!(restarted.seat(), "1");

    first.signal("INT");
    assert_eq!(first.report()["me"], 0);
    server.wait_for("left: \"the player quit\"");
    assert_eq!(join("--seconds 0.1 --name Ann").report()["me"], 2);
    server.wait_for("\"Ann\" left");
    assert_eq!(join("--seconds 0.1").report()["me"], 0);

    #[cfg(target_os = "linux")]
    for token in std::fs::read_dir(folder.path().join("deepswell/seats")).unwrap() {
        let permissions = token.unwrap().metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_on_every_address_is_joined_through_its_second() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Program::start(folder.path(), "serve --listen 0.0.0.0:0 --wind 0");
    let code: deepswell::net::JoinCode = server.join_code().replace("0.0.0.0", "127.0.0.2").parse().unwrap();
    // From another address than the server's, so that the system would not choose the right one by itself.
    let mut socket = deepswell::net::Socket::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let (now, settings) = (std::time::Instant::now, deepswell::net::ClientSettings::new("Ann"));
    let mut client =
        deepswell::net::Client::<()>::new(now(), code.address().parse().unwrap(), &code, settings).unwrap();
    while client.view().is_none() {
        socket.pump(now(), &mut client);
        client.update(now());
        assert_eq!(client.ending(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A stand-in for Agones's sidecar. It refuses the first request, as one that is still starting would.
struct Sidecar {
    port: u16,
    /// The method, path and body of each that it took.
    requests: mpsc::Receiver<String>,
    state: Arc<Mutex<&'static str>>,
}

impl Sidecar {
    fn start(state: &'static str) -> Self {
        let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let sidecar = Self { port: listener.local_addr().unwrap().port(), requests, state: Mutex::new(state).into() };
        let state = sidecar.state.clone();
        std::thread::spawn(move || {
            for (index, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
                let request = Self::read_request(&stream);
                let status =
                    json!({ "state": *state.lock().unwrap(), "address": "127.0.0.9", "ports": [{ "port": 7042 }] });
                let (code, body) = (if index == 0 { 503 } else { 200 }, json!({ "status": status }).to_string());
                if code == 200 {
                    _ = sender.send(request);
                }
                _ = write!(
                    stream,
                    "HTTP/1.1 {code} \r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                );
            }
        });
        sidecar
    }

    fn read_request(stream: &TcpStream) -> String {
        let mut reader = BufReader::new(stream);
        let head = Vec::from_iter(reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        head[0].replace("HTTP/1.1", &std::io::read_to_string(reader.take(length.unwrap_or(0))).unwrap())
    }

    fn serve(&self, folder: &Path, flags: &str) -> Program {
        let mut command = Program::command(folder, &format!("serve --listen 127.0.0.1:0 --wind 0 --agones {flags}"));
        Program::spawn(command.env("AGONES_SDK_HTTP_PORT", self.port.to_string()))
    }

    fn next_request(&self) -> String {
        self.requests.recv_timeout(PATIENCE).unwrap()
    }

    /// The next request that changes the game server.
    fn next_change(&self) -> String {
        let mut requests = std::iter::repeat_with(|| self.next_request()).take(30);
        requests.find(|request| !request.starts_with("GET ") && !request.starts_with("POST /health")).unwrap()
    }
}

#[cfg(unix)]
#[test]
fn a_match_is_published_then_ready_then_allocated_by_its_first_player_and_outlives_a_killed_one() {
    let (folder, sidecar) = (tempfile::tempdir().unwrap(), Sidecar::start("Scheduled"));
    let mut server = sidecar.serve(folder.path(), "--bots 2 --save-replay match.replay");
    let code = server.join_code();
    let published = sidecar.next_change();
    assert!(published.starts_with("PUT /metadata/annotation"), "{published}");
    assert!(published.contains(&format!("127.0.0.9:7042/{}", code.rsplit('/').next().unwrap())), "{published}");
    assert_eq!(sidecar.next_change(), "POST /ready {}");

    let early = Program::join(folder.path(), &code, "--seconds 600 --name Early");
    assert!(server.wait_for("\"Early\" joined").starts_with("[DedicatedServer Authority] "));
    assert_eq!(sidecar.next_change(), "POST /allocate {}");
    let late = Program::join(folder.path(), &code, "--seconds 16 --name Late --rtt 80");
    server.wait_for("\"Late\" joined");
    drop(early);
    server.wait_for("\"Early\" left");
    let report = late.report();
    assert_eq!(report["players"], json!(["Bot 1", "Bot 2", "Late"]));
    assert!(report["ping_ms"].as_f64().unwrap() > 70.0, "{report}");

    server.signal("TERM");
    server.wait_for("stopped");
    assert!(server.child.wait().unwrap().success());
    let requests = Vec::from_iter(sidecar.requests.try_iter().filter(|request| !request.starts_with("GET ")));
    let (last, pings) = requests.split_last().unwrap();
    assert!(pings.len() > 4 && pings.iter().all(|request| request == "POST /health {}"), "{requests:?}");
    assert_eq!(last, "POST /shutdown {}");
    let replay = Program::start(folder.path(), "play --headless --json --seconds 5 --replay match.replay").report();
    assert_eq!((&replay["ticks"], &replay["warnings"]), (&json!(301), &json!([])));
}

#[test]
fn a_ready_server_waits_and_an_allocated_one_that_nobody_joins_stops() {
    let (folder, sidecar) = (tempfile::tempdir().unwrap(), Sidecar::start("Ready"));
    let mut server = sidecar.serve(folder.path(), "--idle-timeout 1");
    sidecar.next_change();
    // Pings are two seconds apart, so by the third it has outlasted its timeout.
    let requests = Vec::from_iter((0..5).map(|_| sidecar.next_request()));
    assert!(requests.iter().all(|request| !request.contains("shutdown")), "{requests:?}");
    *sidecar.state.lock().unwrap() = "Allocated";
    assert_eq!(sidecar.next_change(), "POST /shutdown {}");
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_server_that_restarts_while_it_is_allocated_does_not_offer_itself_again() {
    let (folder, sidecar) = (tempfile::tempdir().unwrap(), Sidecar::start("Allocated"));
    let _server = sidecar.serve(folder.path(), "--idle-timeout 1");
    assert!(sidecar.next_change().starts_with("PUT /metadata/annotation"));
    assert_eq!(sidecar.next_change(), "POST /shutdown {}");
}

pub fn obj_of_box(least_m: DVec3, greatest_m: DVec3) -> String {
    let mut text = String::new();
    for [a, b, c] in common::cuboid(least_m, greatest_m) {
        text += &[a, b, c].map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).concat();
        text += "f -3 -2 -1\n";
    }
    text
}

/// A calm scene with a box of this length for a ship, these lines in its `[hull]`, and a rock this far off.
fn own_scene(folder: &Path, length_m: f64, hull: &str, rock_m: f64) -> Scene {
    let write = |name: &str, text: String| std::fs::write(folder.join(name), text).unwrap();
    write("boat.obj", obj_of_box(DVec3::new(0.0, -1.0, -2.0), DVec3::new(length_m, 1.5, 2.0)));
    write("rock.obj", obj_of_box(DVec3::splat(-5.0), DVec3::splat(5.0)));
    write("boat.toml", format!("version = 1\n[hull]\nmesh = 'boat.obj'\n{hull}"));
    let (mut scene, mut ship) = (Scene::default(), SceneShip::default());
    ship.file = Some(folder.join("boat.toml"));
    (scene.sea, scene.ships) = (SeaSettings::calm(), vec![ship]);
    scene.land.push(SceneLand::model(folder.join("rock.obj"), DVec3::Z * rock_m, 0.0));
    scene
}

fn record(game: &mut Game, ticks: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut recorder = Recorder::new(game, &mut file).unwrap();
    for _ in 0..ticks {
        game.step().and_then(|()| recorder.record(game)).unwrap();
    }
    file
}

fn game_in(scene: &Scene) -> Game {
    Game::with_rules(scene, &scene.site().unwrap(), &GameSettings::default().with_ships(1), Cruise::default()).unwrap()
}

#[test]
fn a_replay_and_a_server_refuse_another_ship_or_land_and_take_the_same_ship_prepared_another_way() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_in(&own_scene(folder.path(), 12.0, "panels = 100", 200.0));
    let file = record(&mut game, 4);
    let mut net = Simulation::<()>::new(game, ServerSettings::default(), Conditions::default(), 1).unwrap();
    for (length_m, hull, rock_m, refusal) in [
        (12.0, "panels = 140\ncom = [6.02, -0.1, 0.0]", 200.0, None),
        (12.2, "panels = 100", 200.0, Some("another ship (12.0 m")),
        (12.0, "panels = 100\nmass = 20_000", 200.0, Some("another ship")),
        (12.0, "panels = 100", -200.0, Some("other land")),
    ] {
        let scene = own_scene(folder.path(), length_m, hull, rock_m);
        let replay = Replay::new(&file[..], &scene, &CombatData::built_in());
        let mut settings = net.settings("Ann");
        (settings.scene, settings.level) = (scene, None);
        let index = net.join(settings).unwrap();
        for _ in 0..60 {
            net.step(|_, _| Default::default()).unwrap();
        }
        let client = net.clients[index].as_ref().unwrap();
        for error in [replay.err().map(|error| error.to_string()), client.ending().map(str::to_owned)] {
            assert_eq!(error.is_some(), refusal.is_some(), "{hull}: {error:?}");
            assert!(error.iter().zip(refusal).all(|(error, words)| error.contains(words)), "{error:?}");
        }
        assert_eq!(client.me().is_some(), refusal.is_none());
    }
}

/// How many ticks it shows, and its warnings.
fn play(file: &[u8], scene: &Scene) -> deepswell::Result<(u64, Vec<String>)> {
    let mut replay = Replay::new(file, scene, &CombatData::built_in())?;
    while replay.step()? {}
    Ok(((replay.game().world().time_s() * 60.0).round() as u64, replay.warnings().to_vec()))
}

#[test]
fn no_damage_to_a_replay_passes_in_silence() {
    let (mut scene, mut random) = (Scene::demo(), fastrand::Rng::with_seed(1));
    (scene.sea, scene.bodies) = (SeaSettings::calm(), Vec::new());
    let file = record(&mut game_in(&scene), 120);
    assert_eq!(play(&file, &scene).unwrap(), (120, Vec::new()));
    for _ in 0..30 {
        let (mut damaged, place) = (file.clone(), random.usize(..file.len()));
        damaged[place] ^= 1 << random.u8(..8);
        if let Ok((ticks, warnings)) = play(&damaged, &scene) {
            let expected = format!("damaged after {:.1} s", ticks as f64 / 60.0);
            assert!(warnings.len() == 1 && warnings[0].contains(&expected), "byte {place}: {warnings:?}");
        }
    }

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cut.replay"), &file[..file.len() - 3]).unwrap();
    let mut command = Program::start(folder.path(), "play --headless --json --replay cut.replay");
    command.wait_for("warning: cut.replay: it is cut short or damaged after 2.0 s");
    assert_eq!(command.report()["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn stored_replays_of_each_version_play_whole_and_version_2_knows_its_ship() {
    let version_1 = include_bytes!("files/match-v1.replay");
    assert_eq!(play(version_1, &Scene::default()).unwrap(), (30, Vec::new()));

    let mut version_3 =
        Replay::new(&include_bytes!("files/match-v3.replay")[..], &Scene::demo(), &CombatData::built_in()).unwrap();
    while version_3.step().unwrap() {}
    assert!(version_3.warnings().is_empty() && version_3.game().world().time_s() > 3.9);
    assert!(version_3.game().world().water().wakes().wake_count() > 0);

    // It was recorded with `--ship`, on the hull of `files/ship-v1.toml`.
    let version_2 = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/match-v2.replay")).unwrap();
    let mut scene = Scene::demo();
    scene.ships[0].file = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/ship-v1.toml").into());
    assert_eq!(play(&version_2, &scene).unwrap(), (30, Vec::new()));
    scene.ships[0].file = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/ships/brig.toml").into());
    assert!(play(&version_2, &scene).unwrap_err().to_string().contains("another ship"));
}

#[test]
fn a_replay_and_a_late_joiner_have_the_match_s_wakes() {
    let mut scene = Scene::demo();
    (scene.sea, scene.bodies) = (SeaSettings::calm(), Vec::new());
    scene.ships[0].berth.speed_m_s = 6.0;
    let mut game = game_in(&scene);
    let file = record(&mut game, 600);
    let positions_m = crate::common::scatter(400, deepswell::glam::DVec2::ZERO, 120.0);
    let heights_m = |game: &Game| {
        let mut water = game.world().water().clone();
        water.set_time(10.0).unwrap();
        positions_m.iter().map(|&at_m| water.height_m(at_m)).collect::<Vec<_>>()
    };
    let expected_m = heights_m(&game);
    assert!(crate::common::rms(expected_m.iter().copied()) > 0.02);

    let mut replay = Replay::new(&file[..], &scene, &CombatData::built_in()).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(heights_m(replay.game()), expected_m);

    let mut net = Simulation::<()>::new(game, ServerSettings::default(), Conditions::default(), 1).unwrap();
    let mut settings = net.settings("Ann");
    settings.level = None;
    let index = net.join(settings).unwrap();
    for _ in 0..180 {
        net.step(|_, _| Default::default()).unwrap();
    }
    let on_client_m = heights_m(net.clients[index].as_ref().unwrap().game().unwrap());
    crate::common::assert_one_sea(&on_client_m, &expected_m, "a late joiner in a wake");
}

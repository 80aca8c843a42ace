//! `deepswell play`, as far as it runs with no window.

use crate::common::shell::Shell;

#[test]
fn a_headless_game_prints_what_it_measured() {
    let shell = Shell::new();
    let [first, again, other_seed] = [1, 1, 2].map(|seed| {
        shell.json(&format!("play --headless --json --bots 6 --ships 3 --hs 4 --tp 9 --seconds 6 --seed {seed}"))
    });
    assert_eq!(first["ticks"], 360);
    assert_eq!(first["fell_through"], 0);
    assert_eq!(first["idle_slide_max_cm"], 0.0);
    assert!(first["distance_walked_m"].as_f64().unwrap() > 10.0);
    assert_eq!(first["state_hash"], again["state_hash"]);
    assert_ne!(first["state_hash"], other_seed["state_hash"]);
    for name in ["shots", "hits", "kills", "deaths", "boardings", "ships_sunk"] {
        assert!(first[name].is_u64(), "{name}");
    }

    shell.fails("play --headless --bots 5000", "the number of bots");
    shell.fails("play --headless --data nowhere", "give a folder");
    shell.fails("play", "--headless");
}

#[test]
fn a_match_that_never_began_leaves_no_replay_and_a_keys_file_must_be_clear() {
    let shell = Shell::new();
    for (keys, cause) in [
        ("version = 2\nmore = 1", "upgrade"),
        ("version = 1\nkeys = { back = \"KeyK\", left = \"KeyK\" }", "Back and Left have the same key"),
        ("version = 1\nkeys.jump = \"Escape\"", "menu"),
        // These keys are valid, so the command gets as far as finding no display.
        ("version = 1\nkeys = { back = \"KeyW\" }", "--headless"),
    ] {
        shell.write("keys.toml", keys).fails("play --bots 0 --keys keys.toml --save-replay a.replay", cause);
    }
    // A replay is never overwritten, so this would fail if any run above had left one.
    shell.succeeds("play --headless --bots 0 --seconds 0.1 --save-replay a.replay");
    assert!(shell.read("a.replay").starts_with(b"deepswell replay"));
}

#[test]
fn a_saved_battle_goes_on_exactly() {
    let shell = Shell::new();
    let play = |flags: &str| shell.json(&format!("play --headless --json --hs 2 --tp 7 {flags}"));
    let whole = play("--bots 8 --seconds 50");
    play("--bots 8 --seconds 35 --save half.snapshot");
    let resumed = play("--resume half.snapshot --seconds 15");
    assert!(whole["shots"].as_u64() > Some(0), "{whole}");
    for name in ["state_hash", "ticks", "shots", "distance_walked_m"] {
        assert_eq!(resumed[name], whole[name], "{name}");
    }
    shell.fails("play --headless --resume half.snapshot --ships 3", "--ships 2");
    shell.fails("play --headless --resume half.snapshot --peaceful", "other rules");
    shell.fails("play --race --headless --resume half.snapshot", "not a saved race");
}

#[test]
fn saved_games_of_version_1_open_whole() {
    let shell = Shell::new();
    shell.write("battle.snapshot", include_bytes!("../files/battle-v1.snapshot"));
    shell.write("race.snapshot", include_bytes!("../files/race-v1.snapshot"));
    let battle = shell.json("play --headless --json --resume battle.snapshot --seconds 1");
    assert!(battle["ticks"] == 2460 && battle["shots"].as_u64() > Some(0) && battle["fell_through"] == 0, "{battle}");
    let race = shell.json("play --race --headless --json --resume race.snapshot --seconds 1");
    assert!(race["time_s"] == 76.0 && race["results"][0]["laps"] == 1 && race["results"][2]["place"] == 3, "{race}");
}

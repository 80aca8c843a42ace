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

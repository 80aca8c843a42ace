//! The powerboat race, alone, over a simulated link and over a socket.

use crate::common::shell::Shell;

#[test]
fn bots_finish_a_race_and_a_saved_one_ends_just_the_same() {
    let shell = Shell::new();
    let whole = shell.json("play --race --headless --json --bots 2 --laps 1 --seconds 80");
    let results = whole["results"].as_array().unwrap();
    assert_eq!(results.len(), 3);
    let times_s: Vec<f64> = results.iter().map(|result| result["total_s"].as_f64().unwrap()).collect();
    assert!(times_s.is_sorted() && times_s[0] > 35.0 && results.iter().all(|result| result["laps"] == 1), "{whole}");

    let table = shell.succeeds("play --race --headless --bots 2 --laps 1 --seconds 30 --save half.snapshot");
    assert!(table.contains("Best lap") && table.contains("Bot 2"));
    assert_eq!(
        shell.json("play --race --headless --json --resume half.snapshot --seconds 50")["results"],
        whole["results"]
    );
    shell.fails("play --headless --resume half.snapshot", "not a saved battle");
    shell.fails("view --resume half.snapshot", "the viewer did not save");
}

#[test]
fn a_race_over_a_bad_link_meets_its_targets() {
    let report = Shell::new()
        .json("soak --race --json --players 4 --seconds 16 --rtt 200 --jitter 30 --loss 0.05 --hs 1.5 --tp 7");
    let figure = |name: &str| report[name].as_f64().unwrap_or_else(|| panic!("{name} in {report}"));
    assert!(figure("steer_delay_ms") < 17.0 && figure("steer_samples") > 20.0, "{report}");
    assert!((0.01..10.0).contains(&figure("boat_error_p99_cm")) && figure("counted_share") > 0.7, "{report}");
    assert!(figure("down_kb_per_s") < 10.0 && figure("disconnects") == 0.0, "{report}");
    assert!(figure("distance_driven_m") > 8.0 * 4.0 * 16.0, "{report}");
}

#[test]
fn a_player_races_a_listen_server_s_bots_over_a_socket() {
    let report = Shell::new().json("play --race --headless --json --bots 1 --rtt 100 --seconds 2 --name Ann");
    let names: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| result["name"].as_str().unwrap()).collect();
    assert!(
        names.contains(&"Ann") && names.contains(&"Bot 1") && report["ping_ms"].as_f64().unwrap() > 90.0,
        "{report}"
    );
}

#[test]
fn what_a_race_cannot_do_is_refused() {
    let shell = Shell::new();
    shell.write("empty.snapshot", "");
    shell.fails("play --race --headless --laps 0", "--laps");
    shell.fails("play --headless --laps 2", "--race");
    shell.fails("play --race --headless --bots 99", "room for 31");
    shell.fails("play --race --headless --resume empty.snapshot", "empty.snapshot: it is not a snapshot");
    shell.fails("play --race --headless --resume none.snapshot", "none.snapshot: cannot read it");
    shell.fails("serve --race --save-replay a.replay", "no replays");
    shell.fails("soak --race --players 0", "from 1 to 32");
}

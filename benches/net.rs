//! Measures what the network adds to a tick of 100 players on 20 ships.
//!
//! `cargo bench --bench net [-- MINUTES]`

mod harness;

use std::time::Duration;

use deepswell::Scene;
use deepswell::game::{Game, GameSettings};
use deepswell::net::{Conditions, ServerSettings, Soak};
use harness::print_line;

const PLAYERS: usize = 100;
const SHIPS: usize = 20;
const TICKS_PER_MINUTE: u32 = 3600;

/// The resident memory of the whole process, on a system that says.
fn resident_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmRSS:")?;
    let kilobytes: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let minutes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    let scene = Scene::demo();
    let settings = GameSettings::default().with_ships(SHIPS);
    let mut standalone = Game::new(&scene, &scene.site()?, &settings.clone().with_bots(PLAYERS))?;
    let served = Game::new(&scene, &scene.site()?, &settings)?;
    let mut soak = Soak::new(served, PLAYERS, Conditions::new(0.1, 0.01, 0.02), ServerSettings::default(), 1)?;

    print_line(
        "Mean ticks, taken in turns. The memory is the server's, its 100 clients' and the standalone game's together.",
    )?;
    print_line("minute  standalone (ms)  server (ms)  ratio  memory (MB)")?;
    for minute in 1..=minutes {
        let (mut standalone_time, mut server_time) = (Duration::ZERO, Duration::ZERO);
        for _ in 0..TICKS_PER_MINUTE {
            soak.step()?;
            server_time += soak.simulation.server_time;
            standalone_time += harness::time(|| standalone.step().expect("a tick"));
        }
        let mean_ms = |total: Duration| 1e3 * total.as_secs_f64() / f64::from(TICKS_PER_MINUTE);
        let (standalone_ms, server_ms) = (mean_ms(standalone_time), mean_ms(server_time));
        let ratio = server_ms / standalone_ms;
        let memory_mb = resident_mb().unwrap_or(f64::NAN);
        print_line(&format!("{minute:6} {standalone_ms:16.2} {server_ms:12.2} {ratio:6.2} {memory_mb:12.0}"))?;
    }

    soak.simulation.clients.clear();
    let freed = allocation_counter::measure(|| drop(soak.simulation.server));
    Ok(print_line(&format!("The server alone held {:.0} MB.", -freed.bytes_current as f64 / 1e6))?)
}

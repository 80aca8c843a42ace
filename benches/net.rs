//! What the network adds to a tick of 100 players on 20 ships: `cargo bench --bench net [-- MINUTES]`.

use std::io::Write;
use std::time::{Duration, Instant};

use deepswell::Scene;
use deepswell::game::{Game, GameSettings};
use deepswell::net::{Conditions, ServerSettings, Soak};

/// Of the whole process, where the system says.
fn resident_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let minutes = std::env::args().find_map(|it| it.parse().ok()).unwrap_or(1);
    let (scene, settings, mut out) = (Scene::demo(), GameSettings::default().with_ships(20), std::io::stdout());
    let mut alone = Game::new(&scene, &scene.site()?, &settings.clone().with_bots(100))?;
    let served = Game::new(&scene, &scene.site()?, &settings)?;
    let mut soak = Soak::new(served, 100, Conditions::new(0.1, 0.01, 0.02), ServerSettings::default(), 1)?;

    writeln!(
        out,
        "Mean ticks, taken in turns. The memory is the server's, its 100 clients' and the standalone game's together."
    )?;
    writeln!(out, "minute  standalone (ms)  server (ms)  ratio  memory (MB)")?;
    for minute in 1..=minutes {
        let [mut standalone, mut server] = [Duration::ZERO; 2];
        for _ in 0..3600 {
            soak.step()?;
            server += soak.simulation.server_time;
            let start = Instant::now();
            alone.step()?;
            standalone += start.elapsed();
        }
        let [standalone, server] = [standalone, server].map(|it| it.as_secs_f64() / 3.6);
        writeln!(
            out,
            "{minute:6} {standalone:16.2} {server:12.2} {:6.2} {:12.0}",
            server / standalone,
            resident_mb().unwrap_or(f64::NAN)
        )?;
    }
    soak.simulation.clients.clear();
    let freed = allocation_counter::measure(|| drop(soak.simulation.server));
    Ok(writeln!(out, "The server alone held {:.0} MB.", -freed.bytes_current as f64 / 1e6)?)
}

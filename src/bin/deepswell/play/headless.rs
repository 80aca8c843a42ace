//! `deepswell play --headless`.

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use deepswell::game::{Game, Tally};
use serde_json::Value;

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    state_hash: String,
    /// By the wall clock.
    tick_ms: f64,
}

pub fn run(mut game: Game, seconds: f64, is_json: bool) -> Result<()> {
    ensure!((0.0..=86_400.0).contains(&seconds), "--seconds is {seconds}; give a number from 0 to 86400");
    let (ticks, start) = ((seconds / game.world().tick_s()).round() as u64, Instant::now());
    for _ in 0..ticks {
        game.step()?;
    }
    let tick_ms = 1e3 * start.elapsed().as_secs_f64() / ticks.max(1) as f64;
    let report = Report { tally: game.tally(), state_hash: format!("{:08x}", game.state_hash()), tick_ms };
    let mut out = std::io::stdout().lock();
    if is_json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?);
    }
    for (name, value) in serde_json::to_value(&report)?.as_object().into_iter().flatten() {
        match value {
            Value::Number(number) if number.is_f64() => {
                writeln!(out, "{name:<20}{:.3}", number.as_f64().unwrap_or_default())?
            }
            other => writeln!(out, "{name:<20}{}", other.to_string().trim_matches('"'))?,
        }
    }
    Ok(())
}

//! `deepswell play --headless`: runs a session with no window, and prints its figures.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use deepswell::game::Game;
use deepswell::play::Session;
use serde_json::{Value, json};

use crate::match_flags::ticks;

const DEFAULT_DURATION_S: f64 = 60.0;
/// A replay runs to its end, or for a day, which is the most that `--seconds` can ask for.
const DEFAULT_REPLAY_DURATION_S: f64 = 86_400.0;

pub fn run_headless(
    mut session: Session,
    duration_s: Option<f64>,
    save_path: Option<&Path>,
    is_json: bool,
) -> Result<()> {
    let default_s = if session.replay_warnings().is_some() { DEFAULT_REPLAY_DURATION_S } else { DEFAULT_DURATION_S };
    let wanted_ticks = ticks(duration_s.unwrap_or(default_s))?;
    let start = Instant::now();
    let ticks_run = session.run_headless(wanted_ticks)?;
    let tick_ms = 1e3 * start.elapsed().as_secs_f64() / ticks_run.max(1) as f64;

    let game = session.game();
    if let Some(path) = save_path {
        game.save()?.save(path)?;
    }
    let mut figures;
    if let Some((client, player)) = session.client() {
        let link = client.link();
        figures = match_figures(game);
        figures["me"] = player.index().into();
        figures["ping_ms"] = (1e3 * link.round_trip_s).into();
        figures["corrections"] = link.corrections.into();
    } else if let Some(warnings) = session.replay_warnings() {
        figures = match_figures(game);
        figures["warnings"] = warnings.into();
    } else {
        figures = serde_json::to_value(game.tally())?;
        figures["state_hash"] = format!("{:08x}", game.state_hash()).into();
        figures["tick_ms"] = tick_ms.into();
    }
    crate::output::figures(&figures, is_json)
}

/// What a client or a replay knows of a match. The whole tally is kept only where the game is simulated.
fn match_figures(game: &Game) -> Value {
    let present = game.players().iter().filter(|player| !player.has_left);
    let names: Vec<&str> = present.map(|player| player.name.as_str()).collect();
    json!({
        "ticks": game.tally().ticks,
        "time_s": game.world().time_s(),
        "round": game.match_state().round,
        "scores": game.match_state().scores,
        "players": names,
    })
}

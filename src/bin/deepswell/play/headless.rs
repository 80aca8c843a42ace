//! `deepswell play --headless`.

use std::time::{Duration, Instant};

use anyhow::Result;
use deepswell::combat::Input;
use deepswell::net::Autopilot;
use serde_json::json;

use super::session::Session;
use crate::match_flags::ticks;

/// A standalone game and a replay run as fast as they can. On a server, a bot plays in real time.
pub fn run(mut session: Session, seconds: Option<f64>, is_json: bool) -> Result<()> {
    let usual_s = if let Session::Replay(..) = session { 86_400.0 } else { 60.0 };
    let (wanted, start, mut done) = (ticks(seconds.unwrap_or(usual_s))?, Instant::now(), 0);
    let mut pilot = Autopilot::new(session.game().players().len() as u64);
    while done < wanted && !session.is_over() {
        let time_s = session.advance(f64::INFINITY, 0.0)?;
        if !session.is_due(time_s) {
            std::thread::sleep(Duration::from_millis(4));
            continue;
        }
        let input = if let Session::Online(online) = &session { pilot.think(&online.client) } else { Input::default() };
        session.tick(None, input)?;
        done += 1;
    }
    let (game, state) = (session.game(), session.game().match_state());
    let mut report = match &session {
        Session::Standalone(..) => serde_json::to_value(game.tally())?,
        _ => {
            json!({ "ticks": game.tally().ticks, "time_s": game.world().time_s(), "round": state.round, "scores": state.scores })
        }
    };
    match &session {
        Session::Standalone(..) => {
            report["state_hash"] = format!("{:08x}", game.state_hash()).into();
            report["tick_ms"] = (1e3 * start.elapsed().as_secs_f64() / done.max(1) as f64).into();
        }
        _ => report["players"] = game.players().iter().filter(|it| !it.has_left).map(|it| &it.name[..]).collect(),
    }
    if let Session::Online(online) = &session {
        let link = online.client.link();
        (report["me"], report["ping_ms"], report["corrections"]) =
            (online.me.index().into(), (1e3 * link.round_trip_s).into(), link.corrections.into());
    }
    if let Session::Replay(playback) = &session {
        report["warnings"] = playback.replay.warnings().into();
    }
    crate::output::figures(&report, is_json)
}

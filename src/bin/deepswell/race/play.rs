//! `deepswell play --race`: alone against bots, or on a server, in a window or with none.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use deepswell::netcode::{JoinCode, WorldClientSettings};
use serde_json::json;

use super::session::{Session, Standalone};
use super::{Driver, RaceHost, results};
use crate::flags::Flags;
use crate::output::NetMode;
use crate::play::{Arguments, ListenServer};
use crate::{interrupt, match_flags};

const DEFAULT_DURATION_S: f64 = 60.0;
/// How long a headless client sleeps when no tick is due. It is about a quarter of a tick.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(
        arguments.replay.is_none() && arguments.hosting.save_replay.is_none(),
        "a race has no replays; save it with --save"
    );
    // The server, if this process has one, must outlive the session.
    let (_listen_server, begin) = set_up(arguments, flags)?;
    #[cfg(feature = "viewer")]
    if !arguments.headless {
        let boat = super::boat(&arguments.match_flags, flags)?;
        return super::window::run(begin, boat, arguments.window.display.settings(flags), &arguments.save_path());
    }

    let wanted_ticks = match_flags::ticks(arguments.seconds.unwrap_or(DEFAULT_DURATION_S))?;
    let (mut session, began, mut ticks) = (begin()?, Instant::now(), 0);
    while ticks < wanted_ticks && !interrupt::is_raised() {
        let tick_s = session.view().map_or(0.0, |(_, world)| world.tick_s());
        match session.advance(tick_s, None)? {
            0 => std::thread::sleep(POLL_INTERVAL),
            more => ticks += more,
        }
    }
    if let (Session::Standalone(local), Some(path)) = (&session, &arguments.save) {
        local.save(path)?;
    }
    report(&session, ticks, began.elapsed(), arguments.json)
}

/// Begins a session. A window takes seconds to open, in which a connection could time out, so it calls this afterwards.
pub type Begin<'a> = Box<dyn FnOnce() -> Result<Session> + 'a>;

fn set_up<'a>(arguments: &'a Arguments, flags: &Flags) -> Result<(Option<ListenServer>, Begin<'a>)> {
    let join = |code: JoinCode| -> Begin {
        let mut settings = WorldClientSettings::new(&arguments.name);
        settings.password = arguments.hosting.password.clone();
        Box::new(move || Session::join(&code, settings, arguments.link.conditions()))
    };
    let alone = |race: Standalone| -> Begin { Box::new(|| Ok(Session::Standalone(race.into()))) };
    if let Some(code) = &arguments.join {
        return Ok((None, join(code.clone())));
    }
    if let Some(path) = &arguments.resume {
        return Ok((None, alone(Standalone::resume(path)?)));
    }
    if !arguments.is_online() {
        let mut setup = arguments.race.set_up(&arguments.match_flags, flags)?;
        setup.add_bots(arguments.bots)?;
        setup.referee.enter(&mut setup.race, &mut setup.world, &arguments.name, Driver::Local)?;
        return Ok((None, alone(Standalone::new(setup))));
    }
    let Arguments { race, match_flags, hosting, bots, .. } = arguments;
    let host =
        RaceHost::new(race, match_flags, hosting, flags, *bots, arguments.default_port(), NetMode::ListenServer)?;
    if arguments.host {
        hosting.announce(&host.identity, &host.socket, NetMode::ListenServer, "--race ")?;
    }
    let code = ListenServer::local_code(&host.identity, &host.socket);
    Ok((Some(ListenServer::start(|should_continue| host.run(|_| should_continue()))), join(code)))
}

fn report(session: &Session, ticks: u64, elapsed: Duration, is_json: bool) -> Result<()> {
    let Some((race, world)) = session.view() else { return Ok(()) };
    if !is_json {
        return Ok(writeln!(std::io::stdout(), "{}", results::table(race, world))?);
    }
    let mut figures = json!({ "ticks": ticks, "time_s": world.time_s(), "results": results::standings(race, world) });
    match session {
        Session::Standalone(_) => figures["tick_ms"] = (1e3 * elapsed.as_secs_f64() / ticks.max(1) as f64).into(),
        Session::Online(client, _) => figures["ping_ms"] = (1e3 * client.round_trip_s()).into(),
    }
    crate::output::figures(&figures, true)
}

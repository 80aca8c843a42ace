//! `deepswell serve`, and the server inside `deepswell play --host`.
//!
//! A [`Host`] runs the library's [`Server`] on a real socket, and adds a log and a replay. With `--agones` it also
//! reports to Agones, which starts and stops game servers on Kubernetes. A server is *allocated* once it has a match.
//!
//! Numeric flags allow hyphens, so that a negative number is refused as a bad value and not as an unknown flag.

mod agones;

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use deepswell::game::{Game, PlayerId};
use deepswell::net::{Identity, Role, Server, ServerEvent, ServerSettings, Socket, Traffic};

use crate::flags::Flags;
use crate::interrupt;
use crate::match_flags::{MatchFlags, ReplayFile};
use crate::output::{NetMode, log};
use crate::race::{RaceFlags, RaceHost};
use agones::Sidecar;

const DEFAULT_PORT: u16 = 7777;
/// A status line is logged this often, which is every ten seconds.
const STATUS_INTERVAL_TICKS: u32 = 600;
const STATUS_INTERVAL_S: f64 = 10.0;

#[derive(clap::Args)]
pub struct HostFlags {
    /// Where to listen. Give 0.0.0.0:7777 to be reached from other machines [default: 127.0.0.1:7777]
    #[arg(long, value_name = "IP:PORT")]
    pub listen: Option<SocketAddr>,
    /// The address to put in the join code, if players reach the server by another
    #[arg(long, value_name = "HOST:PORT", value_parser = host_and_port)]
    pub advertise: Option<String>,
    /// Keep the server's key in this file, so that its join code stays the same
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// How many people can play at once
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 32)]
    pub capacity: usize,
    /// The server's password
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub password: String,
    /// Record the match in a new file
    #[arg(long, value_name = "FILE")]
    pub save_replay: Option<PathBuf>,
}

impl HostFlags {
    /// Returns the server's identity and its socket. `default_port` is used on loopback if the flags give no address.
    pub fn open(&self, default_port: u16) -> Result<(Identity, Socket)> {
        // `keep` reads the key from its file, or makes the file if there is none.
        let identity = self.key.as_ref().map_or_else(Identity::generate, Identity::keep)?;
        Ok((identity, Socket::bind(self.listen.unwrap_or((Ipv4Addr::LOCALHOST, default_port).into()))?))
    }

    /// Prints the command that joins the server. `game_flag` names the game, and ends in a space unless it is empty.
    pub fn announce(&self, identity: &Identity, socket: &Socket, mode: NetMode, game_flag: &str) -> Result<()> {
        let code = identity.join_code(self.advertise.clone().unwrap_or(socket.address().to_string()));
        if socket.address().ip().is_unspecified() && self.advertise.is_none() {
            log(
                mode,
                Role::Authority,
                "In the code, put this machine's address in place of the zeros, or give --advertise.",
            );
        }
        Ok(writeln!(std::io::stdout(), "Join with: deepswell play {game_flag}--join {code}")?)
    }
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let is_one = text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    is_one.then(|| text.to_owned()).ok_or("give HOST:PORT, such as 203.0.113.5:7777")
}

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bots there are, over all the ships
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 0)]
    bots: usize,
    /// Report to an Agones sidecar
    #[arg(long)]
    agones: bool,
    /// Stop once an allocated server has been empty for this long
    #[arg(long, value_name = "S", allow_hyphen_values = true, default_value_t = 60, requires = "agones")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    idle_timeout: u64,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    match_flags: MatchFlags,
    #[command(flatten)]
    race: RaceFlags,
}

/// A server on a real socket, with its log and its replay.
pub struct Host {
    pub identity: Identity,
    pub socket: Socket,
    server: Server,
    replay_file: ReplayFile,
    /// The kind of server, which each line of the log names.
    mode: NetMode,
}

impl Host {
    pub fn new(game: Game, flags: &HostFlags, default_port: u16, mode: NetMode) -> Result<Self> {
        let (identity, socket) = flags.open(default_port)?;
        let mut settings = ServerSettings::default();
        settings.capacity = flags.capacity;
        settings.password = flags.password.clone();
        let server = Server::new(game, &identity, settings)?;
        Ok(Self {
            replay_file: ReplayFile::new(flags.save_replay.as_deref(), server.game())?,
            identity,
            socket,
            server,
            mode,
        })
    }

    /// Serves until `should_continue`, which is given the number of people who are playing, returns false.
    pub fn run(mut self, mut should_continue: impl FnMut(usize) -> bool) -> Result<()> {
        let log_line = |text: &str| log(self.mode, Role::Authority, text);
        let mut status = Status::new(&self.server);
        self.socket.serve(&mut self.server, |server, tick_time| {
            self.replay_file.record(server.game());
            while let Some(event) = server.poll_event() {
                if let Some(line) = describe(&event, server.game()) {
                    log_line(&line);
                }
            }
            if let Some(line) = status.count_tick(server, tick_time) {
                log_line(&line);
            }
            let goes_on = should_continue(server.people().count());
            anyhow::Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        log_line("stopped");
        Ok(())
    }
}

/// Names and reasons come from clients, so they are quoted and escaped.
fn describe(event: &ServerEvent<()>, game: &Game) -> Option<String> {
    let name = |id: &PlayerId| &game.players()[id.index()].name;
    match event {
        ServerEvent::Joined(id) => Some(format!("{:?} joined", name(id))),
        ServerEvent::Left(id, reason) => Some(format!("{:?} left: {reason:?}", name(id))),
        ServerEvent::Refused(address, reason) => Some(format!("{address} did not join: {reason:?}")),
        _ => None,
    }
}

/// The figures since the last status line.
struct Status {
    ticks: u32,
    total_time: Duration,
    worst_time: Duration,
    starting_traffic: Traffic,
}

impl Status {
    fn new(server: &Server) -> Self {
        Self { ticks: 0, total_time: Duration::ZERO, worst_time: Duration::ZERO, starting_traffic: server.traffic() }
    }

    /// Gives a status line when one is due.
    fn count_tick(&mut self, server: &Server, tick_time: Duration) -> Option<String> {
        self.ticks += 1;
        self.total_time += tick_time;
        self.worst_time = self.worst_time.max(tick_time);
        if self.ticks < STATUS_INTERVAL_TICKS {
            return None;
        }
        let (mean, worst) = (self.total_time / self.ticks, self.worst_time);
        let traffic = server.traffic().since(self.starting_traffic);
        *self = Self::new(server);

        // Traffic is counted as the clients see it, so what goes down to them goes out of the server.
        let kb_per_s = |bytes: u64| bytes as f64 / 1e3 / STATUS_INTERVAL_S;
        Some(format!(
            "{:.0} s: tick {mean:.2?} (worst {worst:.2?}), {} players, {:.1} kB/s out, {:.1} kB/s in",
            server.game().world().time_s(),
            server.people().count(),
            kb_per_s(traffic.down_bytes),
            kb_per_s(traffic.up_bytes),
        ))
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    interrupt::catch()?;
    let (mode, Arguments { race, match_flags, host: host_flags, bots, .. }) = (NetMode::DedicatedServer, arguments);
    if race.race {
        let host = RaceHost::new(race, match_flags, host_flags, flags, *bots, DEFAULT_PORT, mode)?;
        host_flags.announce(&host.identity, &host.socket, mode, "--race ")?;
        return arguments.supervise(host.identity.clone(), |should_continue| host.run(should_continue));
    }
    let (scene, _temporary_folder) = match_flags.own_ship.scene(flags)?;
    let host = Host::new(match_flags.game(&scene, *bots)?, host_flags, DEFAULT_PORT, mode)?;
    host_flags.announce(&host.identity, &host.socket, mode, "")?;
    arguments.supervise(host.identity.clone(), |should_continue| host.run(should_continue))
}

impl Arguments {
    /// Runs a server until it is interrupted or, under Agones, has been idle for too long.
    fn supervise(
        &self,
        identity: Identity,
        serve: impl FnOnce(&mut dyn FnMut(usize) -> bool) -> Result<()>,
    ) -> Result<()> {
        if !self.agones {
            return serve(&mut |_| !interrupt::is_raised());
        }
        // The sidecar publishes the join code, which it makes from the server's identity.
        let mut sidecar = Sidecar::start(identity)?;
        let outcome = serve(&mut |people| {
            sidecar.note_tick(people);
            !interrupt::is_raised() && sidecar.idle_time() < Duration::from_secs(self.idle_timeout)
        });
        sidecar.shut_down();
        outcome
    }
}

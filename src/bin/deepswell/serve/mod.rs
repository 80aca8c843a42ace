//! `deepswell serve`, and the server inside `deepswell play --host`.

mod agones;

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use deepswell::game::Game;
use deepswell::net::{Identity, Role, Server, ServerEvent, ServerSettings, Socket};

use crate::flags::Flags;
use crate::interrupt;
use crate::match_flags::{MatchFlags, Tape};
use crate::output::{NetMode, log};
use agones::Sidecar;

/// Between status lines.
const STATUS_TICKS: u32 = 600;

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
    capacity: usize,
    /// The server's password
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub password: String,
    /// Record the match in a new file
    #[arg(long, value_name = "FILE")]
    pub save_replay: Option<PathBuf>,
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let is_one = text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    is_one.then(|| text.to_owned()).ok_or("give HOST:PORT, such as 203.0.113.5:7777")
}

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bots there are in all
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
    game: MatchFlags,
}

pub struct Host {
    pub identity: Identity,
    pub socket: Socket,
    server: Server,
    tape: Tape,
    mode: NetMode,
}

impl Host {
    /// `usual_port` is used on loopback if the flags give no address.
    pub fn new(game: Game, flags: &HostFlags, usual_port: u16, mode: NetMode) -> Result<Self> {
        let identity = flags.key.as_deref().map_or_else(Identity::generate, |it: &Path| Identity::keep(it))?;
        let socket = Socket::bind(flags.listen.unwrap_or((Ipv4Addr::LOCALHOST, usual_port).into()))?;
        let mut settings = ServerSettings::default();
        (settings.capacity, settings.password) = (flags.capacity, flags.password.clone());
        let server = Server::new(game, &identity, settings)?;
        Ok(Self { tape: Tape::new(flags.save_replay.as_deref(), server.game())?, identity, socket, server, mode })
    }

    /// Prints the join code.
    pub fn announce(&self, flags: &HostFlags) -> Result<()> {
        let code = self.identity.join_code(flags.advertise.clone().unwrap_or(self.socket.address().to_string()));
        if self.socket.address().ip().is_unspecified() && flags.advertise.is_none() {
            log(
                self.mode,
                Role::Authority,
                "In the code, put this machine's address in place of the zeros, or give --advertise.",
            );
        }
        Ok(writeln!(std::io::stdout(), "Join with: deepswell play --join {code}")?)
    }

    /// Until `goes_on` says not to. That is given how many people are playing.
    pub fn run(mut self, mut goes_on: impl FnMut(usize) -> bool) -> Result<()> {
        let say = |text: String| log(self.mode, Role::Authority, &text);
        let (mut times, mut counted) = (Vec::<Duration>::new(), self.server.traffic());
        self.socket.serve(&mut self.server, |server, took| {
            self.tape.record(server.game());
            while let Some(event) = server.poll_event() {
                let name = |id: deepswell::game::PlayerId| &server.game().players()[id.index()].name;
                match event {
                    ServerEvent::Joined(id) => say(format!("{:?} joined", name(id))),
                    ServerEvent::Left(id, reason) => say(format!("{:?} left: {reason:?}", name(id))),
                    ServerEvent::Refused(address, reason) => say(format!("{address} did not join: {reason:?}")),
                    _ => {}
                }
            }
            times.push(took);
            if times.len() == STATUS_TICKS as usize {
                let sent = server.traffic().since(std::mem::replace(&mut counted, server.traffic()));
                let [out, into] = [sent.down_bytes, sent.up_bytes].map(|it| it as f64 * 0.06 / f64::from(STATUS_TICKS));
                let (mean, worst) = (times.iter().sum::<Duration>() / STATUS_TICKS, times.drain(..).max().unwrap_or_default());
                let (time_s, people) = (server.game().world().time_s(), server.people().count());
                say(format!("{time_s:.0} s: tick {mean:.2?} (worst {worst:.2?}), {people} players, {out:.1} kB/s out, {into:.1} kB/s in"));
            }
            anyhow::Ok(if goes_on(server.people().count()) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        say("stopped".to_owned());
        Ok(())
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    interrupt::catch()?;
    let (scene, _draft) = arguments.game.own.scene(flags)?;
    let host =
        Host::new(arguments.game.game(&scene, arguments.bots)?, &arguments.host, 7777, NetMode::DedicatedServer)?;
    host.announce(&arguments.host)?;
    if !arguments.agones {
        return host.run(|_| !interrupt::is_raised());
    }
    let mut sidecar = Sidecar::start(host.identity.clone())?;
    let outcome = host.run(|people| {
        sidecar.note_tick(people);
        !interrupt::is_raised() && sidecar.idle_time() < Duration::from_secs(arguments.idle_timeout)
    });
    sidecar.shut_down();
    outcome
}

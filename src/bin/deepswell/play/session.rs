//! Where the game comes from: this machine, a server, or a file. Each is one `Game` to draw.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use deepswell::Scene;
use deepswell::combat::{CombatData, Input};
use deepswell::game::{Game, PlayerId, Subject};
use deepswell::net::{Client, ClientEvent, ClientSettings, Conditions, JoinCode, Replay, Socket};

use super::seat_token::SeatToken;
use crate::interrupt;
use crate::match_flags::Tape;
use crate::output::{NetMode, log, warn};
use crate::serve::Host;

pub enum Session {
    Standalone(Box<Game>, Box<Tape>),
    Online(Box<Online>),
    Replay(Box<Playback>),
}

/// A replay, whose warnings are printed as it comes to them.
pub struct Playback {
    pub replay: Replay<BufReader<File>>,
    pub has_ended: bool,
    path: PathBuf,
    warnings_printed: usize,
}

impl Playback {
    /// It starts at its first tick.
    pub fn open(path: &Path, scene: &Scene, data: &Arc<CombatData>) -> Result<Self> {
        let open = || anyhow::Ok(Replay::new(BufReader::new(File::open(path)?), scene, data)?);
        let mut replay = open().context(path.display().to_string())?;
        ensure!(replay.step()?, "{}: it is cut short or damaged before its first tick; record another", path.display());
        let mut playback = Self { replay, has_ended: false, path: path.to_owned(), warnings_printed: 0 };
        playback.print_warnings();
        Ok(playback)
    }

    pub fn step(&mut self) -> Result<()> {
        self.has_ended = !self.replay.step()?;
        self.print_warnings();
        Ok(())
    }

    fn print_warnings(&mut self) {
        for warning in &self.replay.warnings()[self.warnings_printed..] {
            warn(&format!("{}: {warning}", self.path.display()));
        }
        self.warnings_printed = self.replay.warnings().len();
    }
}

pub struct Online {
    pub client: Client,
    pub me: PlayerId,
    socket: Socket,
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window stalls"))]
    advanced: Instant,
    token: Option<SeatToken>,
    /// Dropped after the client has taken its leave.
    _server: Option<Hosted>,
}

/// A server in a thread of this process.
pub struct Hosted(Arc<AtomicBool>, Option<JoinHandle<Result<()>>>);

impl Hosted {
    /// With the code that reaches it from here.
    pub fn start(host: Host) -> (Self, JoinCode) {
        let (mut address, stop) = (host.socket.address(), Arc::new(AtomicBool::new(false)));
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                std::net::Ipv4Addr::LOCALHOST.into()
            } else {
                std::net::Ipv6Addr::LOCALHOST.into()
            });
        }
        let (code, heard) = (host.identity.join_code(address), stop.clone());
        (Self(stop, Some(std::thread::spawn(move || host.run(|_| !heard.load(Ordering::Relaxed))))), code)
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
        if let Some(Ok(Err(error))) = self.1.take().map(JoinHandle::join) {
            crate::output::report(&format!("{error:#}"));
        }
    }
}

impl Online {
    /// Waits until there is a character.
    pub fn join(
        code: &JoinCode,
        settings: ClientSettings,
        conditions: Conditions,
        server: Option<Hosted>,
        token: Option<SeatToken>,
    ) -> Result<Self> {
        let (mut socket, address) = Socket::toward(code)?;
        socket.worsen(conditions)?;
        let mut client = Client::new(Instant::now(), address, code, settings)?;
        loop {
            if interrupt::is_raised() {
                quit(&mut client, &mut socket);
            }
            idle(&mut client, &mut socket).with_context(|| format!("cannot join {}", code.address()))?;
            if let Some(me) = client.me() {
                log(
                    NetMode::Client,
                    client.role(Subject::Player(me)),
                    &format!("joined {} as player {}", code.address(), me.index()),
                );
                return Ok(Self { client, me, socket, advanced: Instant::now(), token, _server: server });
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// It leaves the ticks of a slow frame to that frame, for as long as the server would take their orders.
    /// The next frame reports any ending.
    #[cfg(feature = "viewer")]
    pub fn idle_if_neglected(&mut self) {
        if self.advanced.elapsed() > Duration::from_millis(1500) {
            _ = idle(&mut self.client, &mut self.socket);
        }
    }

    /// Gives up the seat at once, rather than when the server has heard nothing for 12 s.
    pub fn quit(&mut self) {
        quit(&mut self.client, &mut self.socket);
    }

    fn log_who_comes_and_goes(&mut self) {
        while let Some(event) = self.client.poll_event() {
            if let (
                ClientEvent::Appeared(subject @ Subject::Player(id))
                | ClientEvent::Vanished(subject @ Subject::Player(id)),
                Some(view),
            ) = (&event, self.client.view())
            {
                let player = &view.players[id.index()];
                let what = if player.is_hidden { "is gone" } else { "is in sight" };
                log(
                    NetMode::Client,
                    self.client.role(*subject),
                    &format!("player {} {:?} {what}", id.index(), player.name),
                );
            }
        }
    }
}

fn exchange(client: &mut Client, socket: &mut Socket) -> Result<()> {
    socket.pump(Instant::now(), client);
    client.update(Instant::now());
    socket.pump(Instant::now(), client);
    client.ending().map_or(Ok(()), |reason| bail!("{reason}"))
}

/// Plays with no input.
fn idle(client: &mut Client, socket: &mut Socket) -> Result<()> {
    exchange(client, socket)?;
    while client.is_due() {
        client.tick(Input::default(), ());
    }
    Ok(())
}

fn quit(client: &mut Client, socket: &mut Socket) {
    client.leave("the player quit");
    socket.pump(Instant::now(), client);
    // What a worsened link is holding back goes now.
    socket.pump(Instant::now() + Duration::from_secs(20), client);
}

impl Drop for Online {
    fn drop(&mut self) {
        self.quit();
    }
}

impl Session {
    pub fn game(&self) -> &Game {
        match self {
            Self::Standalone(game, _) => game,
            Self::Online(online) => online.client.game().expect("a client that shares no level loads a game"),
            Self::Replay(playback) => playback.replay.game(),
        }
    }

    /// Whether a replay has ended, or the user has pressed Ctrl+C.
    pub fn is_over(&self) -> bool {
        interrupt::is_raised() || matches!(self, Self::Replay(playback) if playback.has_ended)
    }

    /// The time to draw, `seconds` after the last. A server's clock does not stop for anyone.
    pub fn advance(&mut self, time_s: f64, seconds: f64) -> Result<f64> {
        Ok(match self {
            Self::Online(online) => {
                exchange(&mut online.client, &mut online.socket).context("disconnected")?;
                online.advanced = Instant::now();
                online.token.iter_mut().for_each(SeatToken::touch);
                online.log_who_comes_and_goes();
                online.client.time_s()
            }
            Self::Replay(playback) if playback.has_ended => playback.replay.game().world().time_s(),
            _ => (time_s + seconds).max(self.game().world().time_s() - self.game().world().tick_s()),
        })
    }

    pub fn is_due(&self, time_s: f64) -> bool {
        match self {
            Self::Online(online) => online.client.is_due(),
            Self::Replay(playback) if playback.has_ended => false,
            _ => self.game().world().time_s() < time_s,
        }
    }

    pub fn tick(&mut self, me: Option<PlayerId>, input: Input) -> Result<()> {
        match self {
            Self::Standalone(game, tape) => {
                me.into_iter().for_each(|me| game.command(me, input));
                game.step()?;
                tape.record(game);
            }
            Self::Online(online) => {
                online.client.tick(input, ());
                online.socket.pump(Instant::now(), &mut online.client);
            }
            Self::Replay(playback) => playback.step()?,
        }
        Ok(())
    }
}

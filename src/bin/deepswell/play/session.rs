//! Where the game comes from: this machine, a server, or a file. Each is one `Game` to draw.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use deepswell::combat::Input;
use deepswell::game::{Game, PlayerId, Subject};
use deepswell::net::{Client, ClientEvent, ClientSettings, Conditions, JoinCode, Replay, Socket};

use crate::match_flags::Tape;
use crate::output::{NetMode, log};
use crate::serve::Host;

pub enum Session {
    Standalone(Box<Game>, Box<Tape>),
    Online(Box<Online>),
    /// With whether it has ended.
    Replay(Box<Replay<BufReader<File>>>, bool),
}

pub struct Online {
    pub client: Client,
    pub me: PlayerId,
    socket: Socket,
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window stalls"))]
    advanced: Instant,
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
    ) -> Result<Self> {
        let (mut socket, address) = Socket::toward(code)?;
        socket.worsen(conditions)?;
        let mut client = Client::new(Instant::now(), address, code, settings)?;
        loop {
            idle(&mut client, &mut socket).with_context(|| format!("cannot join {}", code.address()))?;
            if let Some(me) = client.me() {
                log(
                    NetMode::Client,
                    client.role(Subject::Player(me)),
                    &format!("joined {} as player {}", code.address(), me.index()),
                );
                return Ok(Self { client, me, socket, advanced: Instant::now(), _server: server });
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

impl Drop for Online {
    fn drop(&mut self) {
        self.client.leave("the player quit");
        self.socket.pump(Instant::now(), &mut self.client);
        // What a worsened link is holding back goes now.
        self.socket.pump(Instant::now() + Duration::from_secs(20), &mut self.client);
    }
}

impl Session {
    pub fn game(&self) -> &Game {
        match self {
            Self::Standalone(game, _) => game,
            Self::Online(online) => online.client.game().expect("a client that shares no level loads a game"),
            Self::Replay(replay, _) => replay.game(),
        }
    }

    /// The time to draw, `seconds` after the last. A server's clock does not stop for anyone.
    pub fn advance(&mut self, time_s: f64, seconds: f64) -> Result<f64> {
        Ok(match self {
            Self::Online(online) => {
                exchange(&mut online.client, &mut online.socket).context("disconnected")?;
                online.advanced = Instant::now();
                online.log_who_comes_and_goes();
                online.client.time_s()
            }
            Self::Replay(replay, true) => replay.game().world().time_s(),
            _ => (time_s + seconds).max(self.game().world().time_s() - self.game().world().tick_s()),
        })
    }

    pub fn is_due(&self, time_s: f64) -> bool {
        match self {
            Self::Online(online) => online.client.is_due(),
            Self::Replay(_, true) => false,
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
            Self::Replay(replay, has_ended) => *has_ended = !replay.step()?,
        }
        Ok(())
    }
}

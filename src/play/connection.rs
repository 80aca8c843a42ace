//! A client on a real socket and the real clock. [`Client`] itself does no I/O.

use std::time::{Duration, Instant};

use super::SessionObserver;
use crate::combat::Input;
use crate::game::PlayerId;
use crate::net::{Client, ClientSettings, Conditions, JoinCode, Socket};
use crate::{Error, ErrorKind, Result};

/// How often the socket is polled while joining.
const JOIN_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A time ahead that is past any delay that [`Conditions`] can add.
const FLUSH_AHEAD: Duration = Duration::from_secs(20);
/// A slow frame is left to run its own ticks for this long, which is as long as the server would take their inputs.
#[cfg(feature = "window")]
const MAX_STALL: Duration = Duration::from_millis(1500);

pub struct Connection {
    pub client: Client,
    pub player: PlayerId,
    socket: Socket,
    /// When [`update`](Self::update) last ran.
    #[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only a window stalls"))]
    updated_at: Instant,
}

impl Connection {
    /// Connects, and waits until the player has a character.
    pub fn join(
        code: &JoinCode,
        settings: ClientSettings,
        conditions: Conditions,
        observer: &dyn SessionObserver,
    ) -> Result<Self> {
        let (mut socket, address) = Socket::toward(code)?;
        socket.worsen(conditions)?;
        let mut client = Client::new(Instant::now(), address, code, settings)?;
        loop {
            if observer.should_stop() {
                leave(&mut client, &mut socket);
            }
            run_idle_ticks(&mut client, &mut socket);
            if let Some(reason) = client.ending() {
                return Err(Error::new(ErrorKind::Network, format!("cannot join {}: {reason}", code.address())));
            }
            if let Some(player) = client.me() {
                return Ok(Self { client, player, socket, updated_at: Instant::now() });
            }
            std::thread::sleep(JOIN_POLL_INTERVAL);
        }
    }

    /// Receives and sends packets, and passes the client's events to the observer.
    pub fn update(&mut self, observer: &mut dyn SessionObserver) -> Result<()> {
        exchange_packets(&mut self.client, &mut self.socket);
        if let Some(reason) = self.client.ending() {
            return Err(Error::new(ErrorKind::Network, format!("disconnected: {reason}")));
        }
        self.updated_at = Instant::now();
        while let Some(event) = self.client.poll_event() {
            observer.on_client_event(&self.client, event);
        }
        Ok(())
    }

    /// Predicts one tick, and sends its input at once.
    pub fn tick(&mut self, input: Input) {
        self.client.tick(input, ());
        self.socket.pump(Instant::now(), &mut self.client);
    }

    /// Plays on with no input if nothing has updated the client for a while. The next update reports any ending.
    #[cfg(feature = "window")]
    pub fn keep_alive(&mut self) {
        if self.updated_at.elapsed() > MAX_STALL {
            run_idle_ticks(&mut self.client, &mut self.socket);
        }
    }

    /// Gives up the player's seat now, so that the server need not wait for the connection to time out.
    pub fn leave(&mut self) {
        leave(&mut self.client, &mut self.socket);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
    }
}

fn exchange_packets(client: &mut Client, socket: &mut Socket) {
    socket.pump(Instant::now(), client);
    client.update(Instant::now());
    socket.pump(Instant::now(), client);
}

/// Exchanges packets, and runs every tick that is due with no input.
fn run_idle_ticks(client: &mut Client, socket: &mut Socket) {
    exchange_packets(client, socket);
    while client.ending().is_none() && client.is_due() {
        client.tick(Input::default(), ());
    }
}

fn leave(client: &mut Client, socket: &mut Socket) {
    client.leave("the player quit");
    socket.pump(Instant::now(), client);
    // The packets that a simulated delay is holding back must go now too.
    socket.pump(Instant::now() + FLUSH_AHEAD, client);
}

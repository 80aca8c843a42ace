//! Reports a server's lifecycle to Agones, through the REST API of its sidecar.
//!
//! The join code is published first, so that a server is never handed out without one. The server is then `Ready`, and
//! becomes `Allocated` when a matchmaker picks it or a player joins. Agones does not scale an allocated server away, so
//! that one must stop itself once it is empty. The requests have a thread, and a slow sidecar cannot hold up a tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use deepswell::net::{Identity, Role};
use serde_json::{Value, json};

use crate::output::{NetMode, log};

const USUAL_PORT: u16 = 9358;
/// Between health pings, and between tries of a request that has failed.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 2;

pub struct Sidecar {
    /// For each tick, whether anyone has played yet.
    ticks: SyncSender<bool>,
    thread: JoinHandle<()>,
    /// Set by the thread when Agones has allocated the server.
    is_allocated: Arc<AtomicBool>,
    has_had_players: bool,
    /// The last moment at which the server had a player, or was not yet allocated.
    idle_since: Instant,
}

impl Sidecar {
    pub fn start(identity: Identity) -> Result<Self> {
        let is_allocated = Arc::new(AtomicBool::new(false));
        let lifecycle = Lifecycle {
            api: Api::new()?,
            identity,
            is_published: false,
            is_ready: false,
            is_allocated: is_allocated.clone(),
        };
        let (ticks, receiver) = mpsc::sync_channel(1);
        let thread = std::thread::spawn(move || lifecycle.run(&receiver));
        Ok(Self { ticks, thread, is_allocated, has_had_players: false, idle_since: Instant::now() })
    }

    pub fn note_tick(&mut self, people: usize) {
        self.has_had_players |= people > 0;
        let is_in_reserve = !self.has_had_players && !self.is_allocated.load(Ordering::Relaxed);
        if people > 0 || is_in_reserve {
            self.idle_since = Instant::now();
        }
        _ = self.ticks.try_send(self.has_had_players);
    }

    /// For how long the server has been allocated, or played on, and yet had nobody in it.
    pub fn idle_time(&self) -> Duration {
        self.idle_since.elapsed()
    }

    pub fn shut_down(self) {
        drop(self.ticks);
        _ = self.thread.join();
    }
}

struct Lifecycle {
    api: Api,
    identity: Identity,
    is_published: bool,
    is_ready: bool,
    is_allocated: Arc<AtomicBool>,
}

impl Lifecycle {
    /// It reports only when a tick has run, so a server that hangs becomes unhealthy.
    fn run(mut self, ticks: &Receiver<bool>) {
        let (mut due, mut had_players) = (Instant::now(), false);
        for has_had_players in ticks {
            let is_first_player = has_had_players && !had_players;
            had_players = has_had_players;
            if is_first_player || Instant::now() >= due {
                due = Instant::now() + REPORT_INTERVAL;
                log_failure(self.advance(has_had_players));
                log_failure(self.api.post("health"));
            }
        }
        for _ in 0..SHUTDOWN_TRIES {
            match self.api.post("shutdown") {
                Ok(()) => break,
                failure => log_failure(failure),
            }
        }
    }

    /// Takes each step that is due. The sidecar may start after the server, so a step that fails is taken next time.
    fn advance(&mut self, has_had_players: bool) -> Result<()> {
        if has_had_players && !self.is_allocated.load(Ordering::Relaxed) {
            self.api.post("allocate")?;
            self.is_allocated.store(true, Ordering::Relaxed);
        }
        let status = self.api.status()?;
        if status["state"] == "Allocated" {
            self.is_allocated.store(true, Ordering::Relaxed);
        }
        if !self.is_published {
            let address = public_address(&status).context("the game server has no address and port yet")?;
            self.api.annotate("join-code", &self.identity.join_code(address).to_string())?;
            self.is_published = true;
        }
        // To say `ready` once allocated would offer a live match to be scaled away.
        if !self.is_ready && !self.is_allocated.load(Ordering::Relaxed) {
            self.api.post("ready")?;
            self.is_ready = true;
        }
        Ok(())
    }
}

/// The node's `HOST:PORT`.
fn public_address(status: &Value) -> Option<String> {
    let host = status["address"].as_str().filter(|host| !host.is_empty())?;
    let port = status["ports"][0]["port"].as_u64()?;
    let is_ipv6 = host.contains(':');
    Some(if is_ipv6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
}

fn log_failure(outcome: Result<()>) {
    if let Err(error) = outcome {
        log(NetMode::DedicatedServer, Role::Authority, &format!("Agones: {error:#}"));
    }
}

struct Api {
    agent: ureq::Agent,
    root: String,
}

impl Api {
    fn new() -> Result<Self> {
        let port = std::env::var("AGONES_SDK_HTTP_PORT").map_or(Ok(USUAL_PORT), |port| port.parse());
        let root = format!("http://127.0.0.1:{}", port.context("AGONES_SDK_HTTP_PORT must be a port")?);
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(REQUEST_TIMEOUT));
        Ok(Self { agent: config.build().into(), root })
    }

    fn post(&self, path: &str) -> Result<()> {
        let request = self.agent.post(format!("{}/{path}", self.root)).content_type("application/json");
        request.send("{}").map(drop).with_context(|| format!("/{path} failed"))
    }

    /// The `status` of the GameServer.
    fn status(&self) -> Result<Value> {
        let mut response = self.agent.get(format!("{}/gameserver", self.root)).call().context("/gameserver failed")?;
        let game_server: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
        Ok(game_server["status"].clone())
    }

    /// Agones puts `agones.dev/sdk-` before the key.
    fn annotate(&self, key: &str, value: &str) -> Result<()> {
        let request = self.agent.put(format!("{}/metadata/annotation", self.root)).content_type("application/json");
        request.send(json!({ "key": key, "value": value }).to_string()).map(drop).context("the annotation failed")
    }
}

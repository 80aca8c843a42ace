//! The REST lifecycle of Agones's sidecar. It has a thread, so a slow sidecar cannot hold up a tick.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use deepswell::net::{Identity, Role};
use serde_json::{Value, json};

use crate::output::{NetMode, log};

const HEALTH_EVERY: Duration = Duration::from_secs(2);

pub struct Sidecar {
    beats: SyncSender<()>,
    thread: JoinHandle<()>,
}

struct Rest {
    agent: ureq::Agent,
    root: String,
}

impl Rest {
    fn post(&self, path: &str) -> bool {
        let sent = self.agent.post(format!("{}/{path}", self.root)).content_type("application/json").send("{}");
        sent.inspect_err(|error| {
            log(NetMode::DedicatedServer, Role::Authority, &format!("Agones did not take /{path}: {error}"))
        })
        .is_ok()
    }

    /// Puts the join code, with the node's address and port, in the annotation `agones.dev/sdk-join-code`.
    fn publish(&self, identity: &Identity) -> Option<()> {
        let text = self.agent.get(format!("{}/gameserver", self.root)).call().ok()?.body_mut().read_to_string().ok()?;
        let status = serde_json::from_str::<Value>(&text).ok()?["status"].take();
        let (host, port) =
            (status["address"].as_str().filter(|it| !it.is_empty())?, status["ports"][0]["port"].as_u64()?);
        let code =
            identity.join_code(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") });
        let request = self.agent.put(format!("{}/metadata/annotation", self.root)).content_type("application/json");
        request.send(json!({ "key": "join-code", "value": code.to_string() }).to_string()).ok().map(drop)
    }

    /// The sidecar may start after us, so each step is tried until it takes. Health is reported only while ticks run.
    fn run(&self, beats: &Receiver<()>, identity: &Identity) {
        let (mut is_ready, mut is_published, mut due) = (false, false, Instant::now());
        loop {
            match beats.recv_timeout(HEALTH_EVERY) {
                Err(RecvTimeoutError::Disconnected) => break,
                Ok(()) if Instant::now() >= due => {
                    due = Instant::now() + HEALTH_EVERY;
                    is_ready = is_ready || self.post("ready");
                    if is_ready && self.post("health") && !is_published {
                        is_published = self.publish(identity).is_some();
                    }
                }
                _ => {}
            }
        }
        self.post("shutdown");
    }
}

impl Sidecar {
    pub fn start(identity: Identity) -> Result<Self> {
        let port = std::env::var("AGONES_SDK_HTTP_PORT").map_or(Ok(9358), |it| it.parse::<u16>());
        let root = format!("http://127.0.0.1:{}", port.context("AGONES_SDK_HTTP_PORT must be a port")?);
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(HEALTH_EVERY));
        let (rest, (beats, heard)) = (Rest { agent: config.build().into(), root }, mpsc::sync_channel(1));
        Ok(Self { beats, thread: std::thread::spawn(move || rest.run(&heard, &identity)) })
    }

    pub fn beat(&self) {
        _ = self.beats.try_send(());
    }

    pub fn shut_down(self) {
        drop(self.beats);
        _ = self.thread.join();
    }
}

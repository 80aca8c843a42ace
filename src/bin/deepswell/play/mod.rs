//! `deepswell play`: the game, alone, with others or from a replay, in a window or with none.

mod headless;
mod session;
#[cfg(feature = "viewer")]
mod window;

use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deepswell::Scene;
use deepswell::net::{ClientSettings, Conditions, Identity, JoinCode, Replay};

use crate::flags::Flags;
use crate::match_flags::{LinkFlags, MatchFlags, Tape};
use crate::output::NetMode;
use crate::serve::{Host, HostFlags};
use session::{Hosted, Online, Session};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bots there are in all, up to 1000
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 7)]
    bots: usize,
    /// Let others join, and print the code that they need
    #[arg(long, conflicts_with_all = ["join", "replay"])]
    host: bool,
    /// Join the server that printed this code
    #[arg(long, value_name = "CODE", conflicts_with_all = ["replay", "save_replay", "bots", "ships", "peaceful"])]
    join: Option<JoinCode>,
    /// What others see you as. Join with the same name to get your team and score back
    #[arg(long, value_name = "TEXT", default_value = "Sailor")]
    name: String,
    /// For a server whose rules ask for one
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    ticket: String,
    /// Watch a match that --save-replay recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save_replay", "bots", "ships", "peaceful"])]
    replay: Option<PathBuf>,
    /// Leave it to bots, with no window or GPU, and print what was measured
    #[arg(long)]
    #[cfg_attr(feature = "viewer", arg(conflicts_with_all = ["keys", "resolution", "quality", "panorama"]))]
    headless: bool,
    /// For how long [default: 60, or a whole replay]
    #[arg(long, value_name = "S", allow_hyphen_values = true, requires = "headless")]
    seconds: Option<f64>,
    /// Print that as JSON
    #[arg(long, requires = "headless")]
    json: bool,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    window: window::WindowFlags,
    #[command(flatten)]
    hosting: HostFlags,
    #[command(flatten)]
    link: LinkFlags,
    #[command(flatten)]
    game: MatchFlags,
}

/// Kept in the configuration folder, so that a server knows this player again after a crash.
fn secret() -> Option<[u8; 32]> {
    let folder = dirs::config_dir()?.join("deepswell");
    std::fs::create_dir_all(&folder).ok()?;
    Some(Identity::keep(folder.join("player.key")).ok()?.secret())
}

impl Arguments {
    fn session(&self, scene: &Scene) -> Result<Session> {
        let HostFlags { listen, advertise, key, .. } = &self.hosting;
        let is_a_server_s = listen.is_some() || advertise.is_some() || key.is_some();
        ensure!(self.host || !is_a_server_s, "--listen, --advertise and --key are for a server; give --host too");
        if let Some(path) = &self.replay {
            let open =
                || anyhow::Ok(Replay::new(BufReader::new(std::fs::File::open(path)?), scene, &self.game.combat()?)?);
            let mut replay = open().context(path.display().to_string())?;
            ensure!(replay.step()?, "{}: it was cut short before its first tick; record another", path.display());
            return Ok(Session::Replay(replay.into(), false));
        }
        let (conditions, mut settings) = (self.link.conditions(), ClientSettings::new(&self.name));
        let (server, code) = match &self.join {
            Some(code) => (None, code.clone()),
            None if self.host || conditions != Conditions::default() => {
                let host = Host::new(
                    self.game.game(scene, self.bots)?,
                    &self.hosting,
                    if self.host { 7777 } else { 0 },
                    NetMode::ListenServer,
                )?;
                self.host.then(|| host.announce(&self.hosting)).transpose()?;
                let (server, code) = Hosted::start(host);
                (Some(server), code)
            }
            None => {
                let game = self.game.game(scene, self.bots)?;
                let tape = Tape::new(self.hosting.save_replay.as_deref(), &game)?;
                return Ok(Session::Standalone(game.into(), tape.into()));
            }
        };
        (settings.password, settings.ticket) = (self.hosting.password.clone(), self.ticket.clone());
        (settings.scene, settings.data) = (scene.clone(), self.game.combat()?);
        settings.secret = self.join.as_ref().and_then(|_| secret()).unwrap_or(settings.secret);
        Ok(Session::Online(Online::join(&code, settings, conditions, server)?.into()))
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(
        arguments.headless || cfg!(feature = "viewer"),
        "this build has no window; give --headless, or build with the viewer feature"
    );
    let (scene, _draft) = arguments.game.own.scene(flags)?;
    let session = arguments.session(&scene)?;
    #[cfg(feature = "viewer")]
    if !arguments.headless {
        return window::open(session, (&arguments.window, arguments.game.data.clone()), flags);
    }
    headless::run(session, arguments.seconds, arguments.json)
}

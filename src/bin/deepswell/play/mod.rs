//! `deepswell play`: the game, alone, with others or from a replay, in a window or with none.

mod headless;
mod seat_token;
mod session;
#[cfg(feature = "viewer")]
mod window;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use deepswell::Scene;
use deepswell::import::ShipFile;
use deepswell::net::{ClientSettings, Conditions, JoinCode};

use crate::flags::Flags;
use crate::match_flags::{LinkFlags, MatchFlags, Tape};
use crate::output::{NetMode, warn};
use crate::serve::{Host, HostFlags};
use seat_token::SeatToken;
use session::{Hosted, Online, Playback, Session};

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
    /// What others see you as. Join again from here with the same name to get your team and score back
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

impl Arguments {
    fn session(&self, scene: &Scene) -> Result<Session> {
        let HostFlags { listen, advertise, key, .. } = &self.hosting;
        let is_a_server_s = listen.is_some() || advertise.is_some() || key.is_some();
        ensure!(self.host || !is_a_server_s, "--listen, --advertise and --key are for a server; give --host too");
        if let Some(path) = &self.replay {
            return Ok(Session::Replay(Playback::open(path, scene, &self.game.combat()?)?.into()));
        }
        let (conditions, mut settings) = (self.link.conditions(), ClientSettings::new(&self.name));
        let (server, code) = match &self.join {
            Some(code) => (None, code.clone()),
            None if self.is_online() => {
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
        if scene.ships.iter().any(|ship| ship.file.is_none()) {
            // The first call prepares the hull. On a slow machine, a connection could time out while that is done.
            ShipFile::brig();
        }
        // A server in this process stops with it, so there is no seat to come back to.
        let token = if server.is_none() { self.stored_token(&code, settings.secret) } else { None };
        settings.secret = token.as_ref().map_or(settings.secret, |token| token.secret);
        Ok(Session::Online(Online::join(&code, settings, conditions, server, token)?.into()))
    }

    fn stored_token(&self, code: &JoinCode, fresh: [u8; 32]) -> Option<SeatToken> {
        let claimed = SeatToken::claim(code, &self.name, fresh);
        claimed.inspect_err(|error| warn(&format!("your seat will not be kept after a restart: {error:#}"))).ok()
    }

    fn is_online(&self) -> bool {
        self.join.is_some() || self.host || self.link.conditions() != Conditions::default()
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(
        arguments.headless || cfg!(feature = "viewer"),
        "this build has no window; give --headless, or build with the viewer feature"
    );
    let (scene, _draft) = arguments.game.own.scene(flags)?;
    if arguments.is_online() {
        crate::interrupt::catch()?;
    }
    let session = arguments.session(&scene)?;
    #[cfg(feature = "viewer")]
    if !arguments.headless {
        return window::open(session, (&arguments.window, arguments.game.data.clone()), flags);
    }
    headless::run(session, arguments.seconds, arguments.json)
}

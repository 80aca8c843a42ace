//! `deepswell play`: the game, alone, with others or from a replay, in a window or with none.

mod listen_server;
mod observer;
mod report;
mod seat_token;
#[cfg(feature = "viewer")]
mod window_flags;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deepswell::game::Subject;
use deepswell::import::ShipFile;
use deepswell::net::{ClientSettings, Conditions, JoinCode};
use deepswell::play::Session;
use deepswell::{Scene, WorldSnapshot};

use crate::flags::Flags;
use crate::match_flags::{LinkFlags, MatchFlags, ReplayFile};
use crate::output::{NetMode, log, warn};
use crate::race::{self, RaceFlags};
use crate::serve::{Host, HostFlags};
pub use listen_server::ListenServer;
use observer::Observer;
use seat_token::SeatToken;
#[cfg(feature = "viewer")]
use window_flags::WindowFlags;

const DEFAULT_PORT: u16 = 7777;
/// With this, the system chooses a free port.
const ANY_PORT: u16 = 0;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bots there are in all, up to 1000
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 7)]
    pub bots: usize,
    /// Let others join, and print the code that they need
    #[arg(long, conflicts_with_all = ["join", "replay"])]
    pub host: bool,
    /// Join the server that printed this code
    #[arg(long, value_name = "CODE", conflicts_with_all = ["replay", "save_replay", "bots", "ships", "peaceful", "laps"])]
    pub join: Option<JoinCode>,
    /// What others see you as. Join again from here with the same name to get your team and score back
    #[arg(long, value_name = "TEXT", default_value = "Sailor")]
    pub name: String,
    /// For a server whose rules ask for one
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    ticket: String,
    /// Watch a match that --save-replay recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save_replay", "bots", "ships", "peaceful"])]
    pub replay: Option<PathBuf>,
    /// The file that F6 saves a standalone game in. With --headless it is saved at the end [default: game.snapshot]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "join", "replay", "rtt", "jitter", "loss", "duplicate"])]
    pub save: Option<PathBuf>,
    /// Go on from a saved game. A battle needs the same --scene, --ship, --ships, --data and --peaceful
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "join", "replay", "rtt", "jitter", "loss", "duplicate", "bots", "laps", "save_replay"])]
    pub resume: Option<PathBuf>,
    /// Leave it to bots, with no window or GPU, and print what was measured
    #[arg(long)]
    #[cfg_attr(feature = "viewer", arg(conflicts_with_all = ["keys", "resolution", "quality", "panorama"]))]
    pub headless: bool,
    /// For how long [default: 60, or a whole replay]
    #[arg(long, value_name = "S", allow_hyphen_values = true, requires = "headless")]
    pub seconds: Option<f64>,
    /// Print that as JSON
    #[arg(long, requires = "headless")]
    pub json: bool,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    pub window: WindowFlags,
    #[command(flatten)]
    pub hosting: HostFlags,
    #[command(flatten)]
    pub link: LinkFlags,
    #[command(flatten)]
    pub match_flags: MatchFlags,
    #[command(flatten)]
    pub race: RaceFlags,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(
        arguments.headless || cfg!(feature = "viewer"),
        "this build has no window; give --headless, or build with the viewer feature"
    );
    let HostFlags { listen, advertise, key, .. } = &arguments.hosting;
    let has_server_flags = listen.is_some() || advertise.is_some() || key.is_some();
    ensure!(arguments.host || !has_server_flags, "--listen, --advertise and --key are for a server; give --host too");
    if arguments.is_online() {
        crate::interrupt::catch()?;
    }
    if arguments.race.race {
        return race::play::run(arguments, flags);
    }
    let (scene, _temporary_folder) = arguments.match_flags.own_ship.scene(flags)?;
    let session = arguments.start_session(&scene)?;
    #[cfg(feature = "viewer")]
    if !arguments.headless {
        let mut window = arguments.window.game_window(flags, arguments.match_flags.data.clone());
        window.save_path = Some(arguments.save_path());
        return Ok(window.run(session)?);
    }
    report::run_headless(session, arguments.seconds, arguments.save.as_deref(), arguments.json)
}

impl Arguments {
    /// A simulated link needs a server to be at the other end of it, so it counts as online too.
    pub fn is_online(&self) -> bool {
        self.join.is_some() || self.host || self.link.conditions() != Conditions::default()
    }

    pub fn default_port(&self) -> u16 {
        if self.host { DEFAULT_PORT } else { ANY_PORT }
    }

    #[cfg(feature = "viewer")]
    pub fn save_path(&self) -> PathBuf {
        self.save.clone().or(self.resume.clone()).unwrap_or_else(|| "game.snapshot".into())
    }

    fn start_session(&self, scene: &Scene) -> Result<Session> {
        if let Some(path) = &self.replay {
            Ok(Session::replay(path, scene, &self.match_flags.combat()?, Observer::default())?)
        } else if let Some(code) = &self.join {
            self.join_server(code, scene, None)
        } else if self.is_online() {
            let (server, code) = self.start_listen_server(scene)?;
            self.join_server(&code, scene, Some(server))
        } else {
            let mut game = self.match_flags.game(scene, self.bots)?;
            if let Some(path) = &self.resume {
                game.restore(&WorldSnapshot::load(path)?).with_context(|| path.display().to_string())?;
            }
            let replay_file = ReplayFile::new(self.hosting.save_replay.as_deref(), &game)?;
            Ok(Session::standalone(game, Observer { replay_file: Some(replay_file), ..Observer::default() }))
        }
    }

    fn start_listen_server(&self, scene: &Scene) -> Result<(ListenServer, JoinCode)> {
        let host = Host::new(
            self.match_flags.game(scene, self.bots)?,
            &self.hosting,
            self.default_port(),
            NetMode::ListenServer,
        )?;
        if self.host {
            self.hosting.announce(&host.identity, &host.socket, NetMode::ListenServer, "")?;
        }
        let code = ListenServer::local_code(&host.identity, &host.socket);
        Ok((ListenServer::start(|should_continue| host.run(|_| should_continue())), code))
    }

    fn join_server(&self, code: &JoinCode, scene: &Scene, listen_server: Option<ListenServer>) -> Result<Session> {
        let mut settings = ClientSettings::new(&self.name);
        settings.password = self.hosting.password.clone();
        settings.ticket = self.ticket.clone();
        settings.scene = scene.clone();
        settings.data = self.match_flags.combat()?;
        if scene.ships.iter().any(|ship| ship.file.is_none()) {
            // The first call prepares the hull. On a slow machine, a connection could time out while that is done.
            ShipFile::brig();
        }
        // A server in this process stops with it, so there is no seat to come back to.
        let seat_token = if listen_server.is_none() { self.claim_seat_token(code, settings.secret) } else { None };
        if let Some(token) = &seat_token {
            settings.secret = token.secret;
        }

        let observer = Observer { replay_file: None, seat_token, _listen_server: listen_server };
        let session = Session::join(code, settings, self.link.conditions(), observer)?;
        if let Some((client, player)) = session.client() {
            let message = format!("joined {} as player {}", code.address(), player.index());
            log(NetMode::Client, client.role(Subject::Player(player)), &message);
        }
        Ok(session)
    }

    /// The player can still join if this fails.
    fn claim_seat_token(&self, code: &JoinCode, new_secret: [u8; 32]) -> Option<SeatToken> {
        let claimed = SeatToken::claim(code, &self.name, new_secret);
        claimed.inspect_err(|error| warn(&format!("your seat will not be kept after a restart: {error:#}"))).ok()
    }
}

/// The folder that holds a player's keys and seats.
fn config_folder() -> Option<std::path::PathBuf> {
    use etcetera::BaseStrategy;
    let folders = etcetera::base_strategy::choose_native_strategy().ok()?;
    // Apple keeps its Preferences folder for property lists.
    Some(if cfg!(target_os = "macos") { folders.data_dir() } else { folders.config_dir() }.join("deepswell"))
}

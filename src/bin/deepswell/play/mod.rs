//! `deepswell play`: the game, in a window or with none.

mod headless;
#[cfg(feature = "viewer")]
mod window;

use std::path::PathBuf;

use anyhow::Result;
use deepswell::combat::Loader;
use deepswell::game::{Cruise, Game, GameSettings};

use crate::flags::Flags;
use crate::own_ship::OwnShip;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bots there are in all, up to 1000
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 7)]
    bots: usize,
    /// How many ships, up to 100 [default: the scene's, and at least 2]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    ships: Option<usize>,
    /// A folder of combat files to read over the built-in ones. A window reloads them as they change
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// No fight: bots only walk and sail, and nobody is hurt
    #[arg(long)]
    peaceful: bool,
    /// Run the bots as fast as they go, with no window or GPU, and print what was measured
    #[arg(long)]
    headless: bool,
    /// For how long a game [default: 60]
    #[arg(long, value_name = "S", allow_hyphen_values = true, requires = "headless")]
    seconds: Option<f64>,
    /// Print that as JSON
    #[arg(long, requires = "headless")]
    json: bool,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    window: window::WindowFlags,
    #[command(flatten)]
    own: OwnShip,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (scene, _draft) = arguments.own.scene(flags)?;
    let mut settings = GameSettings::default().with_bots(arguments.bots).with_seed(scene.sea.seed);
    settings.ships = arguments.ships;
    settings.data = arguments.data.as_ref().map_or(Ok(settings.data), |folder| Loader::default().load(folder))?;
    let site = scene.site()?;
    let game = match arguments.peaceful {
        true => Game::with_rules(&scene, &site, &settings, Cruise::default())?,
        false => Game::new(&scene, &site, &settings)?,
    };
    if arguments.headless {
        return headless::run(game, arguments.seconds.unwrap_or(60.0), arguments.json);
    }
    #[cfg(feature = "viewer")]
    return window::open(game, scene, &site, (&arguments.window, arguments.data.clone()), flags);
    #[cfg(not(feature = "viewer"))]
    anyhow::bail!("this build has no window; give --headless, or build with the viewer feature")
}

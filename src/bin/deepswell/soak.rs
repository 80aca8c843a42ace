//! `deepswell soak`.

use anyhow::Result;
use deepswell::net::{ServerSettings, Soak};

use crate::flags::Flags;
use crate::match_flags::{LinkFlags, MatchFlags, ticks};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bot clients, up to 256
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 8)]
    players: usize,
    /// For how long, once they have all joined
    #[arg(long, value_name = "S", allow_hyphen_values = true, default_value_t = 60.0)]
    seconds: f64,
    /// Judge hits as the server has the world, and not as their shooters saw it
    #[arg(long)]
    no_rewind: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    link: LinkFlags,
    #[command(flatten)]
    game: MatchFlags,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (ticks, (scene, _draft)) = (ticks(arguments.seconds)?, arguments.game.own.scene(flags)?);
    let mut settings = ServerSettings::default();
    settings.rewinds = !arguments.no_rewind;
    let mut soak = Soak::new(
        arguments.game.game(&scene, 0)?,
        arguments.players,
        arguments.link.conditions(),
        settings,
        scene.sea.seed,
    )?;
    (0..ticks).try_for_each(|_| soak.step())?;
    crate::output::figures(&soak.finish()?, arguments.json)
}

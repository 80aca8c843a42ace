//! `deepswell soak`, which measures the netcode in a match of bot clients over a simulated link.

use anyhow::Result;
use deepswell::net::{ServerSettings, Soak};

use crate::flags::Flags;
use crate::match_flags::{LinkFlags, MatchFlags, ticks};
use crate::race::{self, RaceFlags};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many bot clients, up to 256
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 8)]
    players: usize,
    /// For how long, once they have all joined
    #[arg(long, value_name = "S", allow_hyphen_values = true, default_value_t = 60.0)]
    seconds: f64,
    /// Judge hits as the server has the world, and not as their shooters saw it
    #[arg(long, conflicts_with = "race")]
    no_rewind: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    link: LinkFlags,
    #[command(flatten)]
    match_flags: MatchFlags,
    #[command(flatten)]
    race: RaceFlags,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let ticks = ticks(arguments.seconds)?;
    if arguments.race.race {
        let report = race::soak::run(
            &arguments.race,
            &arguments.match_flags,
            flags,
            arguments.players,
            arguments.link.conditions(),
            ticks,
        )?;
        return crate::output::figures(&report, arguments.json);
    }
    let (scene, _temporary_folder) = arguments.match_flags.own_ship.scene(flags)?;
    let server_bots = 0;
    let game = arguments.match_flags.game(&scene, server_bots)?;
    let mut settings = ServerSettings::default();
    settings.rewinds = !arguments.no_rewind;
    let mut soak = Soak::new(game, arguments.players, arguments.link.conditions(), settings, scene.sea.seed)?;
    for _ in 0..ticks {
        soak.step()?;
    }
    crate::output::figures(&soak.finish()?, arguments.json)
}

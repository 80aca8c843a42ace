//! The flags that every way of running a match shares.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use deepswell::Scene;
use deepswell::combat::{CombatData, Loader};
use deepswell::game::{Cruise, Game, GameSettings};
use deepswell::net::{Conditions, Recorder};

use crate::own_ship::OwnShip;

#[derive(clap::Args)]
pub struct MatchFlags {
    /// How many ships, up to 100 [default: the scene's, and at least 2]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub ships: Option<usize>,
    /// A folder of combat files to read over the built-in ones. A standalone window reloads them as they change
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// No fight: bots only walk and sail, and nobody is hurt
    #[arg(long)]
    peaceful: bool,
    #[command(flatten)]
    pub own_ship: OwnShip,
}

impl MatchFlags {
    pub fn combat(&self) -> Result<Arc<CombatData>> {
        Ok(self.data.as_ref().map_or_else(|| Ok(CombatData::built_in()), |folder| Loader::default().load(folder))?)
    }

    pub fn game(&self, scene: &Scene, bots: usize) -> Result<Game> {
        let mut settings = GameSettings::default().with_bots(bots).with_seed(scene.sea.seed).with_data(self.combat()?);
        settings.ships = self.ships;
        let site = scene.site()?;
        site.bake_ahead(0.0..0.0, crate::output::note)?;
        let game = if self.peaceful {
            Game::with_rules(scene, &site, &settings, Cruise::default())?
        } else {
            Game::new(scene, &site, &settings)?
        };
        for fault in game.faults() {
            crate::output::warn(fault);
        }
        Ok(game)
    }
}

#[derive(clap::Args)]
pub struct LinkFlags {
    /// Add this round trip to the link
    #[arg(long, value_name = "MS", allow_hyphen_values = true, default_value_t = 0.0)]
    rtt: f64,
    /// Make each packet up to this much earlier or later
    #[arg(long, value_name = "MS", allow_hyphen_values = true, default_value_t = 0.0)]
    jitter: f64,
    /// Lose this share of the packets, each way
    #[arg(long, value_name = "FRACTION", allow_hyphen_values = true, default_value_t = 0.0)]
    loss: f64,
    /// Deliver this share of them twice
    #[arg(long, value_name = "FRACTION", allow_hyphen_values = true, default_value_t = 0.0)]
    duplicate: f64,
}

impl LinkFlags {
    pub fn conditions(&self) -> Conditions {
        let mut conditions = Conditions::new(self.rtt / 1e3, self.jitter / 1e3, self.loss);
        conditions.duplicates = self.duplicate;
        conditions
    }
}

/// How many ticks `--seconds` is.
pub fn ticks(seconds: f64) -> Result<u64> {
    ensure!((0.0..=86_400.0).contains(&seconds), "--seconds is {seconds}; give a number from 0 to 86400");
    Ok((60.0 * seconds).round() as u64)
}

/// The file of `--save-replay`. If the disk fills, the game goes on without it.
pub struct ReplayFile {
    recorder: Option<Recorder<File>>,
    /// Deletes the file unless a tick is recorded. A match that never began leaves no file to stand in the way of the next try.
    delete_if_unused: Option<tempfile::TempPath>,
}

impl ReplayFile {
    pub fn new(path: Option<&Path>, game: &Game) -> Result<Self> {
        let Some(path) = path else { return Ok(Self { recorder: None, delete_if_unused: None }) };
        let file = File::create_new(path).map_err(|error| crate::output::cannot_write(path, &error))?;
        let delete_if_unused = Some(tempfile::TempPath::try_from_path(path)?);
        let recorder = Recorder::new(game, file).with_context(|| path.display().to_string())?;
        Ok(Self { recorder: Some(recorder), delete_if_unused })
    }

    pub fn record(&mut self, game: &Game) {
        if let Some(mut path) = self.delete_if_unused.take() {
            path.disable_cleanup(true);
        }
        if let Some(recorder) = &mut self.recorder
            && let Err(error) = recorder.record(game)
        {
            crate::output::note(&error.to_string());
            self.recorder = None;
        }
    }
}

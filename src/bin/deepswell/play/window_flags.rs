//! The flags of `deepswell play` that only its window takes.

use std::path::PathBuf;

use deepswell::play::GameWindow;

use crate::display_flags::DisplayFlags;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct WindowFlags {
    /// The file that keys are read from and saved to [default: keys.toml in your configuration folder]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    pub display: DisplayFlags,
}

impl WindowFlags {
    pub fn game_window(&self, flags: &Flags, combat_folder: Option<PathBuf>) -> GameWindow {
        let default_keys_path = || Some(super::config_folder()?.join("keys.toml"));
        let mut window = GameWindow::default();
        window.display = self.display.settings(flags);
        window.keys_path = self.keys.clone().or_else(default_keys_path);
        window.combat_folder = combat_folder;
        window.panorama = self.display.panorama.clone();
        window
    }
}

//! F6, which saves a standalone game, and F7, which goes back to it.

use std::path::PathBuf;

use egui::{Align2, Key};

use crate::WorldSnapshot;
use crate::game::Game;

/// What came of a key is shown for this long.
const NOTICE_S: f64 = 4.0;

pub struct SaveKeys {
    path: Option<PathBuf>,
    pressed: Option<Key>,
    /// The text, and the interface's time until which it stands.
    notice: Option<(String, f64)>,
    now_s: f64,
}

impl SaveKeys {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, pressed: None, notice: None, now_s: 0.0 }
    }

    /// Reads the keys, and shows what came of the last.
    pub fn show(&mut self, context: &egui::Context) {
        self.now_s = context.input(|input| input.time);
        self.pressed = [Key::F6, Key::F7].into_iter().find(|&key| context.input(|input| input.key_pressed(key)));
        if let Some((text, _)) = self.notice.as_ref().filter(|(_, until_s)| self.now_s < *until_s) {
            let area = egui::Area::new(egui::Id::unique("saved")).anchor(Align2::CENTER_CENTER, [0.0, -80.0]);
            area.show(context, |ui| egui::Frame::popup(ui.style()).show(ui, |ui| ui.label(text)));
        }
    }

    /// Acts on a key that was pressed, and returns whether the game has been restored.
    pub fn save_or_restore(&mut self, game: &mut Game) -> bool {
        let (Some(key), Some(path)) = (self.pressed.take(), &self.path) else { return false };
        let (verb, outcome) = match key {
            Key::F6 => ("Saved", game.save().and_then(|snapshot| snapshot.save(path))),
            _ => ("Resumed", WorldSnapshot::load(path).and_then(|snapshot| game.restore(&snapshot))),
        };
        let is_restored = key == Key::F7 && outcome.is_ok();
        let text = outcome.map_or_else(|error| error.to_string(), |()| format!("{verb} {}", path.display()));
        self.notice = Some((text, self.now_s + NOTICE_S));
        is_restored
    }
}

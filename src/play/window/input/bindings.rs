//! Key bindings: which key takes which action, and the versioned TOML file that remembers them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::Action;
use crate::error::{require, require_or};
use crate::{Error, ErrorKind, Result, files, text};

const FILE_VERSION: u32 = 1;
/// This key opens the menu, and cannot be bound.
pub const MENU_KEY: Key = Key::Keyboard(KeyCode::Escape);

/// A key or a mouse button. A key is known by its physical position, so WASD keeps its shape on any layout.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "that is not a key; give one such as \"KeyW\", \"Space\", \"ShiftLeft\" or { mouse = \"Left\" }"
)]
pub enum Key {
    Keyboard(KeyCode),
    Mouse { mouse: MouseButton },
}

pub struct DefaultBinding {
    pub action: Action,
    key: Key,
    /// The action's name in the menu.
    pub label: &'static str,
}

/// Every action, in the menu's order.
#[rustfmt::skip]
pub const DEFAULT_BINDINGS: &[DefaultBinding] = &[
    binding(Action::Forward, Key::Keyboard(KeyCode::KeyW), "Forward"),
    binding(Action::Back, Key::Keyboard(KeyCode::KeyS), "Back"),
    binding(Action::Left, Key::Keyboard(KeyCode::KeyA), "Left"),
    binding(Action::Right, Key::Keyboard(KeyCode::KeyD), "Right"),
    binding(Action::Run, Key::Keyboard(KeyCode::ShiftLeft), "Run, or dive"),
    binding(Action::Jump, Key::Keyboard(KeyCode::Space), "Jump"),
    binding(Action::Use, Key::Keyboard(KeyCode::KeyE), "Take hold, or let go"),
    binding(Action::Respawn, Key::Keyboard(KeyCode::Backspace), "Back to your ship"),
    binding(Action::Light, Key::Mouse { mouse: MouseButton::Left }, "Light cut, or fire a cannon"),
    binding(Action::Heavy, Key::Mouse { mouse: MouseButton::Right }, "Heavy cut"),
    binding(Action::Dodge, Key::Keyboard(KeyCode::KeyC), "Dodge"),
    binding(Action::Swing, Key::Keyboard(KeyCode::KeyV), "Punch"),
    binding(Action::Fire, Key::Keyboard(KeyCode::KeyF), "Pistol"),
    binding(Action::Reload, Key::Keyboard(KeyCode::KeyR), "Reload"),
    binding(Action::Shield, Key::Keyboard(KeyCode::KeyZ), "Shield"),
    binding(Action::Heal, Key::Keyboard(KeyCode::KeyH), "Heal"),
    binding(Action::Patch, Key::Keyboard(KeyCode::KeyG), "Patch a hole"),
    binding(Action::Swap, Key::Keyboard(KeyCode::KeyX), "Next weapon"),
    binding(Action::Scores, Key::Keyboard(KeyCode::Tab), "Scoreboard"),
    binding(Action::Debug, Key::Keyboard(KeyCode::F1), "Debug view"),
    binding(Action::LookLeft, Key::Keyboard(KeyCode::ArrowLeft), "Look left"),
    binding(Action::LookRight, Key::Keyboard(KeyCode::ArrowRight), "Look right"),
    binding(Action::LookUp, Key::Keyboard(KeyCode::ArrowUp), "Look up"),
    binding(Action::LookDown, Key::Keyboard(KeyCode::ArrowDown), "Look down"),
];

const fn binding(action: Action, key: Key, label: &'static str) -> DefaultBinding {
    DefaultBinding { action, key, label }
}

/// A key for every action, and the mouse's settings.
#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct KeyBindings {
    version: u32,
    /// Multiplies how far the mouse turns the camera.
    pub sensitivity: f64,
    pub invert_look: bool,
    #[serde(default)]
    keys: BTreeMap<Action, Key>,
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Default for KeyBindings {
    fn default() -> Self {
        let keys = DEFAULT_BINDINGS.iter().map(|binding| (binding.action, binding.key)).collect();
        Self { version: FILE_VERSION, sensitivity: 1.0, invert_look: false, keys, path: None }
    }
}

impl KeyBindings {
    /// Reads the bindings that will be saved at `path`. A file that is not there yet gives the defaults.
    pub fn load(path: Option<PathBuf>) -> Result<Self> {
        let bindings = match &path {
            Some(path) if path.exists() => {
                text::read(path).and_then(|text| Self::parse(&text)).map_err(|error| error.in_file(path))?
            }
            _ => Self::default(),
        };
        Ok(Self { path, ..bindings })
    }

    /// An action that the text does not name keeps its default key, unless another action has taken that.
    fn parse(text: &str) -> Result<Self> {
        let mut bindings: Self = text::parse(text, FILE_VERSION)?;
        let is_in_range = (0.05..=20.0).contains(&bindings.sensitivity);
        require_or(is_in_range, ErrorKind::OutOfRange, "give a sensitivity from 0.05 to 20")?;

        let given = std::mem::replace(&mut bindings.keys, Self::default().keys);
        for (&action, &key) in &given {
            require(key != MENU_KEY, &format!("Escape opens the menu; give {action:?} another key"))?;
            if let Some((earlier, _)) = given.range(..action).find(|&(_, &earlier_key)| earlier_key == key) {
                let message = format!("{earlier:?} and {action:?} have the same key; give one of them another");
                return Err(Error::Invalid(message));
            }
            bindings.bind(action, key);
        }
        Ok(bindings)
    }

    /// Writes the file that they were loaded from, and makes its folder if need be.
    pub fn save(&self) -> Result<()> {
        let no_path = || Error::Invalid("there is no file to keep the keys in; give --keys FILE".to_owned());
        let path: &Path = self.path.as_deref().ok_or_else(no_path)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)
                .map_err(|error| Error::new(ErrorKind::Io, files::cannot_write(&error)).in_file(path))?;
        }
        let contents = toml::to_string(self).map_err(|error| Error::Invalid(error.to_string()))?;
        text::write(path, contents.as_bytes())
    }

    /// Binds a key. An action that had that key gets the one that is given up, so no action is left without.
    pub fn bind(&mut self, action: Action, key: Key) {
        let previous_owner = self.action_of(key);
        let freed_key = self.keys.insert(action, key);
        if let (Some(previous_owner), Some(freed_key)) = (previous_owner, freed_key) {
            self.keys.insert(previous_owner, freed_key);
        }
    }

    pub fn reset(&mut self) {
        *self = Self { path: self.path.take(), ..Self::default() };
    }

    pub fn action_of(&self, key: Key) -> Option<Action> {
        self.keys.iter().find(|&(_, &bound_key)| bound_key == key).map(|(&action, _)| action)
    }

    /// The name of an action's key, as a person would write it.
    pub fn key_name(&self, action: Action) -> String {
        match self.keys[&action] {
            Key::Keyboard(code) => {
                format!("{code:?}").replace("Key", "").replace("Digit", "").replace("ShiftLeft", "Shift")
            }
            Key::Mouse { mouse } => format!("{mouse:?} click"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_file_is_read_and_survives_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder").join("keys.toml");
        let stored = KeyBindings::parse(include_str!("../../../../tests/files/keys-v1.toml")).unwrap();
        KeyBindings { path: Some(path.clone()), ..stored }.save().unwrap();

        let bindings = KeyBindings::load(Some(path)).unwrap();
        assert_eq!((bindings.sensitivity, bindings.invert_look), (1.5, true));
        let names = [Action::Forward, Action::Back, Action::Shield].map(|action| bindings.key_name(action));
        assert_eq!(names, ["W", "K", "Middle click"]);
    }

    #[test]
    fn taking_another_action_s_key_swaps_the_two() {
        let mut bindings = KeyBindings::default();
        bindings.bind(Action::Back, Key::Keyboard(KeyCode::KeyW));
        bindings.bind(Action::Jump, Key::Keyboard(KeyCode::Space));
        let names = [Action::Forward, Action::Back, Action::Jump].map(|action| bindings.key_name(action));
        assert_eq!(names, ["S", "W", "Space"]);
    }
}

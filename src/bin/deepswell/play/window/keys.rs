//! Which key does what, and the file that remembers it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Run,
    Jump,
    Use,
    Respawn,
    Light,
    Heavy,
    Dodge,
    Swing,
    Fire,
    Reload,
    Shield,
    Heal,
    Patch,
    Swap,
    Scores,
    Debug,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
}

/// A key is known by where it lies, so WASD keeps its shape on any layout.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "that is not a key; give one such as \"KeyW\", \"Space\", \"ShiftLeft\" or { mouse = \"Left\" }"
)]
pub enum Key {
    Board(KeyCode),
    Mouse { mouse: MouseButton },
}

const USUAL: &[(Action, Key, &str)] = &[
    (Action::Forward, Key::Board(KeyCode::KeyW), "Forward"),
    (Action::Back, Key::Board(KeyCode::KeyS), "Back"),
    (Action::Left, Key::Board(KeyCode::KeyA), "Left"),
    (Action::Right, Key::Board(KeyCode::KeyD), "Right"),
    (Action::Run, Key::Board(KeyCode::ShiftLeft), "Run, or dive"),
    (Action::Jump, Key::Board(KeyCode::Space), "Jump"),
    (Action::Use, Key::Board(KeyCode::KeyE), "Take hold, or let go"),
    (Action::Respawn, Key::Board(KeyCode::Backspace), "Back to your ship"),
    (Action::Light, Key::Mouse { mouse: MouseButton::Left }, "Light cut, or fire a cannon"),
    (Action::Heavy, Key::Mouse { mouse: MouseButton::Right }, "Heavy cut"),
    (Action::Dodge, Key::Board(KeyCode::KeyC), "Dodge"),
    (Action::Swing, Key::Board(KeyCode::KeyV), "Punch"),
    (Action::Fire, Key::Board(KeyCode::KeyF), "Pistol"),
    (Action::Reload, Key::Board(KeyCode::KeyR), "Reload"),
    (Action::Shield, Key::Board(KeyCode::KeyZ), "Shield"),
    (Action::Heal, Key::Board(KeyCode::KeyH), "Heal"),
    (Action::Patch, Key::Board(KeyCode::KeyG), "Patch a hole"),
    (Action::Swap, Key::Board(KeyCode::KeyX), "Next weapon"),
    (Action::Scores, Key::Board(KeyCode::Tab), "Scoreboard"),
    (Action::Debug, Key::Board(KeyCode::F1), "Debug view"),
    (Action::LookLeft, Key::Board(KeyCode::ArrowLeft), "Look left"),
    (Action::LookRight, Key::Board(KeyCode::ArrowRight), "Look right"),
    (Action::LookUp, Key::Board(KeyCode::ArrowUp), "Look up"),
    (Action::LookDown, Key::Board(KeyCode::ArrowDown), "Look down"),
];

impl Action {
    /// Each with its name for people.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        USUAL.iter().map(|it| (it.0, it.2))
    }
}

#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    version: u32,
    /// Multiplies how far the mouse turns the camera.
    pub sensitivity: f64,
    pub invert_look: bool,
    #[serde(default)]
    keys: BTreeMap<Action, Key>,
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Default for Keys {
    fn default() -> Self {
        Self {
            version: 1,
            sensitivity: 1.0,
            invert_look: false,
            keys: USUAL.iter().map(|it| (it.0, it.1)).collect(),
            path: None,
        }
    }
}

impl Keys {
    /// A file that is not there yet gives the usual keys.
    pub fn load(path: Option<PathBuf>) -> Result<Self> {
        let path = path.or_else(|| Some(dirs::config_dir()?.join("deepswell").join("keys.toml")));
        let stored =
            path.as_deref().filter(|it| it.exists()).map(|it| Self::read(it).context(it.display().to_string()));
        Ok(Self { path, ..stored.transpose()?.unwrap_or_default() })
    }

    fn read(path: &Path) -> Result<Self> {
        let mut keys: Self = deepswell::parse_versioned(&crate::files::read_text(path)?, 1)?;
        ensure!((0.05..=20.0).contains(&keys.sensitivity), "give a sensitivity from 0.05 to 20");
        let given = std::mem::replace(&mut keys.keys, Self::default().keys);
        for (&action, &key) in &given {
            ensure!(key != Key::Board(KeyCode::Escape), "Escape opens the menu; give {action:?} another key");
            if let Some((rival, _)) = given.range(..action).find(|it| *it.1 == key) {
                anyhow::bail!("{rival:?} and {action:?} have the same key; give one of them another");
            }
            keys.bind(action, key);
        }
        Ok(keys)
    }

    pub fn save(&self) -> Result<()> {
        let path = self.path.as_deref().context("there is no configuration folder; give --keys FILE")?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| crate::output::cannot_write(path, &error))?;
        }
        crate::output::save(path, toml::to_string(self)?.as_bytes())
    }

    /// An action that had this key gets the one that is given up, so none is left without.
    pub fn bind(&mut self, action: Action, key: Key) {
        let (rival, old) = (self.action(key), self.keys.insert(action, key));
        self.keys.extend(rival.filter(|&it| it != action).zip(old));
    }

    pub fn reset(&mut self) {
        *self = Self { path: self.path.take(), ..Self::default() };
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        self.keys.iter().find(|it| *it.1 == key).map(|it| *it.0)
    }

    /// The name of an action's key, for people.
    pub fn name(&self, action: Action) -> String {
        match self.keys[&action] {
            Key::Board(code) => {
                format!("{code:?}").replace("Key", "").replace("Digit", "").replace("ShiftLeft", "Shift")
            }
            Key::Mouse { mouse } => format!("{mouse:?} click"),
        }
    }
}

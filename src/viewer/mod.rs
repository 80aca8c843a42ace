//! Shows a [`Scene`] in a window, or draws one picture of it. This is the code behind `deepswell view`.
//!
//! A [`Viewer`] floats the scene's ships and bodies, and gives you a camera, keys to steer with, a panel of settings
//! and some debug views. To add code of your own, pass a closure to [`Viewer::run_with`].
//!
//! ```no_run
//! use deepswell::viewer::{Key, Viewer};
//! use deepswell::{Controls, Scene};
//!
//! Viewer::new(Scene::demo()).run_with(|frame| {
//!     let helm = frame.axis(Key::Left, Key::Right);
//!     frame.ship_mut("ship")?.set_controls(Controls::default().with_throttle(1.0).with_helm(helm))
//! })?;
//! # Ok::<(), deepswell::Error>(())
//! ```
//!
//! A [`WorldWindow`] draws a world that your own code steps, such as a network client's.
//!
//! The window never waits for the GPU. It reads only the files that the scene names, and writes one only when the user
//! asks it to save. A [`Screenshot`] does wait, and so is left out of a WebAssembly build.

mod app;
mod camera;
mod chase;
mod debug;
mod frame;
mod handling_file;
mod instruments;
mod keyboard;
mod live_scene;
mod panel;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
mod steering;
mod weather_edit;
mod world_window;

use std::path::PathBuf;

pub use frame::Frame;
pub use keyboard::Key;
#[cfg(not(target_family = "wasm"))]
pub use screenshot::Screenshot;
pub use world_window::{WorldFrame, WorldWindow};

pub use crate::window::DisplaySettings;
use crate::{Result, Scene, WorldSnapshot, window};

/// A window that shows a scene, as it will be opened. Change its fields, and then [`run`](Self::run) it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Viewer {
    /// What is shown.
    pub scene: Scene,
    /// The sea's time (s) at the first frame, when the ships and bodies are launched. The default is 0.
    pub start_time_s: f64,
    /// The window's size and quality.
    pub display: DisplaySettings,
    /// Whether the panel of settings is open at first, as it is by default. The H key shows and hides it.
    pub shows_panel: bool,
    /// Whether the camera starts by chasing the steered ship, with its instruments shown. By default it orbits.
    pub chases: bool,
    /// The file that the panel offers to save the scene in. The default is `scene.toml`.
    pub save_path: PathBuf,
    /// Whether the panel may save the scene, and a ship's handling in its ship file, as it may by default. Turn this
    /// off if a ship file is temporary.
    pub can_save: bool,
    /// The file that F6 saves the moving world in, and that F7 goes on from. The default is `world.snapshot`.
    pub snapshot_path: PathBuf,
    resumes: Option<WorldSnapshot>,
}

impl Viewer {
    /// A viewer for this scene, with the default settings.
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            start_time_s: 0.0,
            display: DisplaySettings::default(),
            shows_panel: true,
            chases: false,
            save_path: PathBuf::from("scene.toml"),
            can_save: true,
            snapshot_path: PathBuf::from("world.snapshot"),
            resumes: None,
        }
    }

    /// A viewer that goes on from a world that one has saved, in the scene that it had.
    ///
    /// # Errors
    /// If the file cannot be read, or a viewer did not save it.
    pub fn resume(path: impl Into<PathBuf>) -> Result<Self> {
        let snapshot_path = path.into();
        let snapshot = WorldSnapshot::load(&snapshot_path)?;
        let scene = live_scene::scene_of(&snapshot).map_err(|error| error.in_file(&snapshot_path))?;
        Ok(Self { start_time_s: snapshot.time_s(), snapshot_path, resumes: Some(snapshot), ..Self::new(scene) })
    }

    /// Opens the window, and returns when it has been closed. A process can do this once, on its main thread.
    ///
    /// # Errors
    /// [`Gpu`](crate::ErrorKind::Gpu) if there is no display or graphics adapter, or if the device fails. It also fails
    /// if the scene is invalid or a file that it names cannot be used.
    ///
    /// # Panics
    /// If it is called on any thread but the main one.
    pub fn run(self) -> Result<()> {
        self.run_with(|_| Ok(()))
    }

    /// Opens the window as [`run`](Self::run) does, and calls `update` once in every frame.
    ///
    /// The call comes after the physics has caught up with the frame's time, and before the frame is drawn.
    ///
    /// # Errors
    /// Those of [`run`](Self::run). An error from `update` closes the window, and is returned.
    pub fn run_with(self, update: impl FnMut(&mut Frame) -> Result<()> + 'static) -> Result<()> {
        let display = self.display.clone();
        window::run(&display, "use `deepswell view --screenshot ocean.png`", |surface, overlay| {
            app::ViewerApp::new(self, Box::new(update), surface, overlay)
        })
    }
}

//! What a program's own code can read and change in each frame of the viewer.

use std::collections::HashSet;

use super::Key;
use super::live_scene::LiveScene;
use crate::{BodyId, BodyState, Camera, Error, ErrorKind, Result, Ship, World};

/// One frame of a [`Viewer`](super::Viewer): the keys, and the scene's ships and bodies by their names.
///
/// Once you have asked about a key, the viewer's own controls ignore it. So W, A, S and D can steer your boat without
/// also moving the camera. No key counts as down while the user is typing in the panel.
pub struct Frame<'a> {
    pub(super) live: &'a mut LiveScene,
    /// `None` while the keyboard belongs to the panel.
    pub(super) input: Option<&'a egui::InputState>,
    pub(super) claimed_keys: &'a mut HashSet<egui::Key>,
    pub(super) status: &'a mut String,
    pub(super) elapsed_s: f64,
}

impl Frame<'_> {
    /// The real time (s) since the last frame, up to a quarter of a second. It runs on while the sea is paused.
    pub fn elapsed_s(&self) -> f64 {
        self.elapsed_s
    }

    /// Whether a key is down, or was tapped since the last frame.
    pub fn is_held(&mut self, key: Key) -> bool {
        self.claim(key).is_some_and(|input| key.is_held(input))
    }

    /// Whether a key has gone down since the last frame. The system's auto-repeat does not count.
    pub fn was_pressed(&mut self, key: Key) -> bool {
        self.claim(key).is_some_and(|input| key.was_pressed(input))
    }

    /// Reads two keys as an axis: −1 while `negative` is held, 1 while `positive` is, and 0 for neither or both.
    pub fn axis(&mut self, negative: Key, positive: Key) -> f64 {
        f64::from(self.is_held(positive)) - f64::from(self.is_held(negative))
    }

    /// The scene's ship with this name, to give orders to.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) unless exactly one thing in the scene has that name, and it is a ship.
    pub fn ship_mut(&mut self, name: &str) -> Result<&mut Ship> {
        let id = self.id(name)?;
        let not_a_ship = || Error::new(ErrorKind::UnknownId, format!("{name:?} is a body; give the name of a ship"));
        self.live.world.ship_mut(id).ok_or_else(not_a_ship)
    }

    /// The pose and velocity of the scene's ship or body with this name, as this frame draws it.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) unless exactly one ship or body has that name.
    pub fn state(&self, name: &str) -> Result<BodyState> {
        self.live.state(self.id(name)?).ok_or_else(|| unknown_name(name))
    }

    /// The world that the scene floats in, for its time and its water.
    pub fn world(&self) -> &World {
        &self.live.world
    }

    /// The camera that this frame will be drawn through.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.live.scene.camera
    }

    /// Puts a few words in the window's title, where they stay until the next call.
    pub fn set_status(&mut self, status: impl Into<String>) {
        *self.status = status.into();
    }

    fn id(&self, name: &str) -> Result<BodyId> {
        self.live.id_of(name).ok_or_else(|| unknown_name(name))
    }

    /// Takes a key from the viewer's own controls. Returns the input to look it up in, unless the panel has that.
    fn claim(&mut self, key: Key) -> Option<&egui::InputState> {
        self.claimed_keys.extend(key.to_egui());
        self.input
    }
}

fn unknown_name(name: &str) -> Error {
    let message = format!("the scene has nothing called {name:?}; give the name of exactly one ship or body");
    Error::new(ErrorKind::UnknownId, message)
}

//! Snapshots: a whole world, or one body, kept so that it can go on from there again.
//!
//! In memory a snapshot is a clone of the world's state and of rapier's. In bytes it has two parts, which [`file`]
//! wraps. The [portable part](portable) describes everything, in terms that later releases can read. The
//! [solver part](solver) is rapier's own memory of its contacts, which only makes the next ticks exact.

mod assets;
mod body;
mod file;
mod portable;
mod saved_body;
mod saved_ground;
mod solver;
mod tracker;

#[cfg(feature = "import")]
use std::path::Path;
use std::sync::Arc;

use rapier3d_f64::prelude::PhysicsWorld;

pub(crate) use assets::LoadedAssets;
pub use body::BodySnapshot;
pub(crate) use portable::WorldChanges;
pub(super) use portable::controller_settings;
pub(crate) use tracker::ChangeTracker;

use super::World;
use super::state::WorldState;
#[cfg(feature = "import")]
use crate::{Error, ErrorKind};
use crate::{Result, Sea, Wakes};

/// A whole [`World`] at one moment. A world that is restored from it goes on exactly as the first did.
///
/// ```
/// use deepswell::{BodySettings, Sea, SeaSettings, World, WorldSnapshot, glam::DVec3};
///
/// let mut world = World::new(&Sea::new(&SeaSettings::default())?);
/// let raft = world.add(&BodySettings::floating_box(DVec3::new(3.0, 0.6, 2.0), 900.0))?;
/// world.advance_to(1.0)?;
/// let bytes = world.snapshot().to_bytes();
///
/// let mut resumed = World::restore(&WorldSnapshot::from_bytes(&bytes)?);
/// world.advance_to(5.0)?;
/// resumed.advance_to(5.0)?;
/// assert_eq!(resumed.state(raft), world.state(raft));
/// # Ok::<(), deepswell::Error>(())
/// ```
#[doc(alias = "save game", alias = "checkpoint")]
pub struct WorldSnapshot {
    sea: Arc<Sea>,
    state: WorldState,
    physics: PhysicsWorld,
    wakes: Wakes,
    game_data: Vec<u8>,
}

impl World {
    /// Takes a snapshot, which shares the world's hulls and meshes.
    #[doc(alias = "save")]
    pub fn snapshot(&self) -> WorldSnapshot {
        let physics = solver::clone(&self.physics);
        WorldSnapshot {
            sea: self.sea.clone(),
            state: self.state.clone(),
            physics,
            wakes: self.water.wakes().clone(),
            game_data: Vec::new(),
        }
    }

    /// Makes a world from a snapshot. Every id of the first world names the same thing in it.
    #[doc(alias = "load", alias = "resume")]
    pub fn restore(snapshot: &WorldSnapshot) -> Self {
        let mut world = Self::of_parts(snapshot.sea.clone(), snapshot.state.clone(), solver::clone(&snapshot.physics));
        world.water.set_wakes(&snapshot.wakes);
        world
    }
}

impl WorldSnapshot {
    /// Returns the time (s) of the world's latest tick.
    pub fn time_s(&self) -> f64 {
        self.state.clock.time_s()
    }

    /// Attaches your game's own bytes, such as its scores, so that one file holds a whole saved game.
    #[must_use]
    pub fn with_game_data(self, game_data: Vec<u8>) -> Self {
        Self { game_data, ..self }
    }

    /// Returns the bytes that were attached to it.
    pub fn game_data(&self) -> &[u8] {
        &self.game_data
    }

    /// Writes it to a file, which is replaced whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    #[cfg(feature = "import")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let cannot_write = |error| Error::new(ErrorKind::Io, crate::files::cannot_write(&error)).in_file(path);
        crate::files::write_whole(path, &self.to_bytes()).map_err(cannot_write)
    }

    /// Reads a file of up to 1 GiB.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`from_bytes`](Self::from_bytes).
    #[cfg(feature = "import")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::read_file(path).and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| error.in_file(path))
    }

    /// Serialises it, with its sea, hulls and ground, so that it needs no other file.
    ///
    /// A character's custom [movement modes](crate::MovementMode) are code, and are left out. Give them back with
    /// [`World::set_controller`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut whole = ChangeTracker::default().changes_in(&self.sea, &self.state, &self.physics);
        whole.wakes.clone_from(&self.wakes);
        whole.game_data.clone_from(&self.game_data);
        file::write(&whole.to_bytes(), &solver::to_bytes(&self.state, &self.physics))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote in this release or an earlier one.
    ///
    /// Another release's contacts are found afresh, so the world then goes on closely but not bit for bit.
    ///
    /// # Errors
    /// [`Malformed`](crate::ErrorKind::Malformed) if the bytes are not a snapshot, or are cut short or altered.
    /// [`NewerVersion`](crate::ErrorKind::NewerVersion) if a newer release wrote them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let parts = file::read(bytes)?;
        let mut whole = WorldChanges::from_bytes(parts.portable)?;
        let (wakes, game_data) = (std::mem::take(&mut whole.wakes), std::mem::take(&mut whole.game_data));
        let World { sea, mut state, mut physics, .. } = World::from_changes(whole, &mut LoadedAssets::default())?;
        solver::restore(parts.solver, &mut state, &mut physics);
        Ok(Self { sea, state, physics, wakes, game_data })
    }
}

impl Clone for WorldSnapshot {
    fn clone(&self) -> Self {
        let physics = solver::clone(&self.physics);
        Self {
            sea: self.sea.clone(),
            state: self.state.clone(),
            physics,
            wakes: self.wakes.clone(),
            game_data: self.game_data.clone(),
        }
    }
}

impl std::fmt::Debug for WorldSnapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bodies = self.state.bodies.len();
        f.debug_struct("WorldSnapshot").field("time_s", &self.time_s()).field("bodies", &bodies).finish_non_exhaustive()
    }
}

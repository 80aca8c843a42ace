//! Ship files: a hull, its fittings and its handling, as versioned TOML.

mod deck;
mod draft;
mod fittings;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glam::DAffine3;

pub use draft::Draft;
use tables::ShipTable;

use super::{Prepared, Step};
use crate::{Result, ShipSettings, text};

/// What a ship file describes.
///
/// ```
/// use deepswell::{Ship, import::ShipFile};
///
/// let ship = Ship::new(&ShipFile::brig().settings)?;
/// assert!(ship.hull().mass().mass_kg > 100_000.0);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShipFile {
    /// For people.
    pub name: String,
    /// What floats and sails.
    pub settings: ShipSettings,
    /// How its hull was come by, with any warnings.
    pub prepared: Prepared,
    /// What to draw.
    pub look: Look,
    /// Places the points of its models, as their files have them, on the hull.
    pub hull_from_model: DAffine3,
}

/// What a ship is drawn as.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// The built-in brig.
    Brig,
    /// A model.
    #[non_exhaustive]
    Model {
        /// Its file.
        path: PathBuf,
        /// The nodes to draw, as for [`Model::only`](super::Model::only).
        nodes: Vec<String>,
    },
    /// Its hull's panels, since there is nothing else.
    Panels,
}

impl ShipFile {
    /// The built-in ship. The first call prepares its hull.
    pub fn brig() -> Self {
        static BRIG: LazyLock<ShipFile> = LazyLock::new(|| {
            ShipFile::parse(include_str!("../../../assets/ships/brig.toml"), "").expect("the built-in ship is valid")
        });
        BRIG.clone()
    }

    /// Reads a ship file and the files that it names. Its hull is prepared afresh unless a stored one is up to date.
    ///
    /// # Errors
    /// If it cannot be read, is over 4 MB, or fails to [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with_progress(path, |_| {})
    }

    /// As [`load`](Self::load), calling `progress` as each step of preparing a hull begins.
    ///
    /// # Errors
    /// The same.
    pub fn load_with_progress(path: impl AsRef<Path>, mut progress: impl FnMut(Step)) -> Result<Self> {
        let path = path.as_ref();
        let read = text::read(path).and_then(|text| Self::read(&text, path.parent().unwrap_or(path), &mut progress));
        read.map_err(|error| text::in_file(path, &error))
    }

    /// Reads the text of a ship file, whose paths start from `folder`.
    ///
    /// # Errors
    /// If it is not TOML, is of a newer version, has a key that is unknown or out of range, or names a file or a node
    /// that cannot be used. The message gives the line.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        Self::read(text, folder.as_ref(), &mut |_| {})
    }

    fn read(text: &str, folder: &Path, progress: &mut dyn FnMut(Step)) -> Result<Self> {
        text::parse::<ShipTable>(text, tables::VERSION)?.into_file(text, folder, progress)
    }
}

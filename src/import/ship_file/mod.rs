//! Ship files, which describe a hull, its fittings and its handling in versioned TOML.
//!
//! Serde reads the file into one struct for each TOML table, and each struct is then converted to the engine's own
//! type. Every table keeps its place in the text, so that an error can give its line. [`tables`] has the top level and
//! the order of the conversion. [`writer`] goes the other way, and writes a first ship file for a model.

mod built_in;
mod default_fittings;
mod drives;
mod fittings;
mod handling;
mod hull_table;
mod loads;
mod meshes;
mod placement;
mod stations;
mod tables;
mod writer;

use std::path::{Path, PathBuf};

use glam::DAffine3;

pub use built_in::BuiltInShip;
use tables::ShipTable;
pub use writer::ShipFileWriter;

use super::file_source::Folder;
use super::{FileSource, Prepared, Step};
use crate::{Result, ShipSettings, text};

/// The newest version of the format.
const VERSION: u32 = 1;

/// A ship as its file describes it: the settings that make it float and sail, and the model to draw.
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
#[doc(alias = "prefab", alias = "ship definition")]
pub struct ShipFile {
    /// The name to show to people.
    pub name: String,
    /// The hull, fittings and handling, from which a [`Ship`](crate::Ship) is made.
    pub settings: ShipSettings,
    /// The report on the hull's preparation, with any warnings.
    pub prepared: Prepared,
    /// What to draw.
    pub look: Look,
    /// The transform from the models' own axes and units to the hull's frame.
    pub hull_from_model: DAffine3,
}

/// The render mesh of a ship, which is what the ship is drawn as.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "appearance", alias = "render mesh")]
pub enum Look {
    /// The built-in brig.
    Brig,
    /// One of the other built-in ships.
    Boat(BuiltInShip),
    /// A model from a file.
    #[non_exhaustive]
    Model {
        /// The model's path, in the [`FileSource`] that the ship file was read from.
        path: PathBuf,
        /// The nodes to draw, as [`Model::only`](super::Model::only) takes them.
        nodes: Vec<String>,
    },
    /// The hull's own panels, for a ship file that names no model.
    Panels,
}

impl ShipFile {
    /// Reads a ship file and the files that it names. The hull is prepared afresh unless a stored one is up to date.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) or [`Io`](crate::ErrorKind::Io) if the file cannot be read,
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it is over 4 MB, and otherwise the errors of [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with_progress(path, |_| {})
    }

    /// Reads a ship file as [`load`](Self::load) does, and calls `progress` as each step of preparing a hull begins.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    pub fn load_with_progress(path: impl AsRef<Path>, progress: impl FnMut(Step)) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path, progress)
    }

    /// Reads a ship file as [`load_with_progress`](Self::load_with_progress) does, but takes the file, its meshes and
    /// its stored hull from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(files: &FileSource, path: impl AsRef<Path>, mut progress: impl FnMut(Step)) -> Result<Self> {
        let path = path.as_ref();
        let folder = Folder::of_file(files, path);
        let ship = files.read_text(path).and_then(|text| Self::from_text(&text, &folder, &mut progress));
        ship.map_err(|error| error.in_file(path))
    }

    /// Reads the text of a ship file, whose paths start from `folder` on the disk.
    ///
    /// # Errors
    /// The message gives the line. An error in a file that the text names keeps its own kind, and so does an error of
    /// [`Model::prepare`](super::Model::prepare). The others are:
    ///
    /// - [`Malformed`](crate::ErrorKind::Malformed) if the text is not TOML, or a key is unknown or missing.
    /// - [`NewerVersion`](crate::ErrorKind::NewerVersion) if its version is newer than this release reads.
    /// - [`OutOfRange`](crate::ErrorKind::OutOfRange) or [`Invalid`](crate::ErrorKind::Invalid) if a value is out of
    ///   range or contradicts another.
    /// - [`UnknownId`](crate::ErrorKind::UnknownId) if the model lacks a node that the text names.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = Folder { source: FileSource::disk(), path: folder.as_ref().to_owned() };
        Self::from_text(text, &folder, &mut |_| {})
    }

    fn from_text(text: &str, folder: &Folder, progress: &mut dyn FnMut(Step)) -> Result<Self> {
        text::parse::<ShipTable>(text, VERSION)?.into_ship_file(text, folder, progress)
    }
}

//! Validates scenes, ship files, combat files and models, and lists everything that is wrong with them.
//!
//! A loader stops at a file's first error. [`check_path`] uses the same loaders, but goes on to find the other errors
//! too, as a compiler does. It suits an editor, or a test of a game's assets. `deepswell check` prints its report.
//!
//! ```no_run
//! let report = deepswell::check::check_path("assets/harbour", |_, _| {});
//! for error in &report.errors {
//!     eprintln!("{error}");
//! }
//! ```

mod checker;
mod diagnostic;
mod file_type;
mod recovery;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use checker::Checker;

use crate::Error;
use crate::combat::CombatData;
use crate::import::{FoundAxes, Model, Prepared, ShipFile, Step};

/// Checks a file, or every scene, ship file, combat file and model that is directly in a folder.
///
/// The files that a scene or a ship file names are checked too. A scene is also launched, and anything that it
/// misplaces is an error. A model that no such file names is prepared as a hull with the default settings, which takes
/// about a second, and `progress` is called with the model as each step of that begins.
#[doc(alias = "validate", alias = "lint")]
pub fn check_path(path: impl AsRef<Path>, mut progress: impl FnMut(&Model, Step)) -> Report {
    Checker::new(&mut progress).check(path.as_ref())
}

/// The outcome of [`check_path`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Every error that was found. Each names its file, and a file's own errors are in the order of its lines.
    ///
    /// An error that may follow from another is left out, and appears once that other one is corrected.
    pub errors: Vec<Error>,
    /// The files that have no error.
    pub valid_files: Vec<ValidFile>,
}

/// A file that has no error, and what it holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct ValidFile {
    /// The file's path. A folder's combat files are checked together, and have the folder's path.
    pub path: PathBuf,
    /// What the file holds.
    pub contents: Contents,
}

/// What a [`ValidFile`] holds.
#[derive(Debug)]
#[non_exhaustive]
pub enum Contents {
    /// A scene.
    Scene(Box<crate::Scene>),
    /// A ship file. Its [`prepared`](ShipFile::prepared) hull may have warnings.
    Ship(Box<ShipFile>),
    /// Combat data, with the built-in definitions included.
    Combat(Arc<CombatData>),
    /// A model that floats as a hull.
    #[non_exhaustive]
    Model {
        /// The up and bow axes that were found from the model's shape.
        axes: FoundAxes,
        /// The hull that was made of the model, which may have warnings.
        prepared: Prepared,
    },
}

//! Gives the loaders their bytes, from the disk or from named buffers in memory.
//!
//! Every loader reads through a [`FileSource`], so a file has the same limits and gives the same result wherever it is.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use crate::error::require_or;
use crate::{Error, ErrorKind, Result, text};

/// The size limit of an asset, which is a model, an image or a file that a model names.
pub(super) const MAX_ASSET_BYTES: u64 = 512_000_000;

/// A virtual file system for the loaders: named files in memory, the disk, or both.
///
/// One file often names others. A glTF model names its buffers and textures, and a ship file names its meshes and its
/// stored hull. Add each of them under the path that it would have on a disk, and give the source to a `load_from`
/// function. A clone is cheap, and shares the bytes.
///
/// ```
/// use deepswell::import::{FileSource, Model};
///
/// let files = FileSource::memory().with_file("models/fin.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
/// assert_eq!(Model::load_from(&files, "models/fin.obj")?.triangle_count(), 1);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[doc(alias = "vfs", alias = "asset source", alias = "resolver")]
pub struct FileSource {
    /// The keys are [normalised](normalise).
    files_in_memory: Arc<BTreeMap<PathBuf, Arc<Vec<u8>>>>,
    reads_disk: bool,
}

/// Where one file's bytes are.
pub(crate) enum Location<'a> {
    Memory(&'a [u8]),
    Disk,
}

impl FileSource {
    /// A source that holds no files yet, and never touches the disk.
    pub fn memory() -> Self {
        Self { files_in_memory: Arc::default(), reads_disk: false }
    }

    /// A source that reads the disk, as each `load` function does.
    pub fn disk() -> Self {
        Self { reads_disk: true, ..Self::memory() }
    }

    /// Adds a file in memory, which takes the place of any other file with that path.
    ///
    /// Either kind of slash separates folders, and `.` and `..` are followed. Letter case matters.
    #[must_use]
    pub fn with_file(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        Arc::make_mut(&mut self.files_in_memory).insert(normalise(path.as_ref()), Arc::new(bytes.into()));
        self
    }

    pub(crate) fn locate(&self, path: &Path) -> io::Result<Location<'_>> {
        match self.files_in_memory.get(&normalise(path)) {
            Some(bytes) => Ok(Location::Memory(bytes)),
            None if self.reads_disk => Ok(Location::Disk),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "it is not among the files in memory")),
        }
    }

    /// Opens a file as a stream. The caller limits how much of it is read.
    pub(super) fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.locate(path)? {
            Location::Memory(bytes) => Ok(Box::new(bytes)),
            Location::Disk => Ok(Box::new(fs::File::open(path)?)),
        }
    }

    /// Reads a whole asset, after checking its size.
    pub(super) fn read_asset(&self, path: &Path) -> Result<Vec<u8>> {
        let cannot_read = |error| Error::cannot_read(&error);
        match self.locate(path).map_err(cannot_read)? {
            Location::Memory(bytes) => {
                check_asset_size(bytes.len() as u64)?;
                Ok(bytes.to_vec())
            }
            Location::Disk => {
                let metadata = fs::metadata(path).map_err(cannot_read)?;
                require_or(metadata.is_file(), ErrorKind::Io, "it is not a file; check the path")?;
                check_asset_size(metadata.len())?;
                fs::read(path).map_err(cannot_read)
            }
        }
    }

    /// Reads one of deepswell's own small binary files, such as a stored hull.
    pub(super) fn read_small(&self, path: &Path) -> Result<Vec<u8>> {
        match self.locate(path).map_err(|error| Error::cannot_read(&error))? {
            Location::Memory(bytes) => {
                let remedy = "it is over the limit of 4 MB; is it the right file?";
                require_or(bytes.len() <= 4_000_000, ErrorKind::TooLarge, remedy)?;
                Ok(bytes.to_vec())
            }
            Location::Disk => text::read_bytes(path),
        }
    }

    /// Reads one of deepswell's own small text files, such as a ship file.
    pub(crate) fn read_text(&self, path: &Path) -> Result<String> {
        String::from_utf8(self.read_small(path)?)
            .map_err(|_| Error::new(ErrorKind::Malformed, "it is not UTF-8 text; save it as UTF-8"))
    }

    /// The first file, in the order of their names, that is in the same folder as `path` and passes the test.
    pub(super) fn find_beside(&self, path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let key = normalise(path);
        let in_memory = self.files_in_memory.keys().find(|other| other.parent() == key.parent() && is_wanted(other));
        if in_memory.is_some() || !self.reads_disk {
            return in_memory.cloned();
        }
        let absolute_path = std::path::absolute(path).ok()?;
        let entries = fs::read_dir(absolute_path.parent()?).ok()?;
        entries.flatten().map(|entry| entry.path()).filter(|other| is_wanted(other)).min()
    }
}

/// The default source is the [disk](Self::disk).
impl Default for FileSource {
    fn default() -> Self {
        Self::disk()
    }
}

impl fmt::Debug for FileSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FileSource")
            .field("files_in_memory", &self.files_in_memory.keys())
            .field("reads_disk", &self.reads_disk)
            .finish()
    }
}

/// The folder from which one file's references to other files start.
#[derive(Clone)]
pub(super) struct Folder {
    pub source: FileSource,
    pub path: PathBuf,
}

impl Folder {
    /// The folder that holds a file.
    pub fn of_file(source: &FileSource, file: &Path) -> Self {
        Self { source: source.clone(), path: file.parent().unwrap_or(file).to_owned() }
    }

    /// The path of the file that a reference names.
    pub fn resolve(&self, reference: impl AsRef<Path>) -> PathBuf {
        text::beside(&self.path, reference.as_ref())
    }

    /// Reads the asset that a reference names.
    pub fn read_asset(&self, reference: &str) -> Result<Vec<u8>> {
        self.source.read_asset(&self.resolve(reference))
    }
}

fn check_asset_size(size_bytes: u64) -> Result<()> {
    let too_large = "it is over the limit of 512 MB; export less of it, or more coarsely";
    require_or(size_bytes <= MAX_ASSET_BYTES, ErrorKind::TooLarge, too_large)?;
    require_or(size_bytes > 0, ErrorKind::Malformed, "it is empty; export it again")
}

/// Gives one spelling to all the ways of writing a path, so that `ships\..\boat.glb` finds `./boat.glb`.
fn normalise(path: &Path) -> PathBuf {
    let with_forward_slashes = path.to_string_lossy().replace('\\', "/");
    let mut normalised = PathBuf::new();
    for component in Path::new(&with_forward_slashes).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalised.file_name().is_some() => _ = normalised.pop(),
            _ => normalised.push(component),
        }
    }
    normalised
}

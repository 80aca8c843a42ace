//! Hot reloading of combat files, by polling their folder.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::Result;
use crate::combat::{CombatData, Loader};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct CombatFileWatcher {
    folder: PathBuf,
    /// Each file's path and text when it was last read, or `None` if the folder could not be. Texts are compared
    /// because modification times can miss a change.
    files: Option<Vec<(PathBuf, String)>>,
    polled_at: Instant,
    /// What is wrong with the files as they stand.
    pub error: Option<String>,
    log: fn(&str),
}

impl CombatFileWatcher {
    pub fn new(folder: PathBuf, log: fn(&str)) -> Self {
        let files = Some(Loader::read_folder(&folder).unwrap_or_default());
        Self { folder, files, polled_at: Instant::now(), error: None, log }
    }

    /// Returns new data if the files have changed and are valid. It logs each reload, and each new error.
    pub fn poll(&mut self) -> Option<Arc<CombatData>> {
        if self.polled_at.elapsed() < POLL_INTERVAL {
            return None;
        }
        self.polled_at = Instant::now();
        match self.load_if_changed() {
            Ok(None) => None,
            Ok(Some(data)) => {
                (self.log)("The combat files were reloaded.");
                self.error = None;
                Some(data)
            }
            Err(error) => {
                let message = format!("{error} (the last good files are still in use)");
                if self.error.as_ref() != Some(&message) {
                    (self.log)(&message);
                }
                self.error = Some(message);
                None
            }
        }
    }

    fn load_if_changed(&mut self) -> Result<Option<Arc<CombatData>>> {
        let earlier = self.files.take();
        let files = self.files.insert(Loader::read_folder(&self.folder)?);
        if earlier.as_ref() == Some(files) {
            return Ok(None);
        }
        Loader::default().parse(files.iter().map(|(path, text)| (path.as_path(), text.as_str()))).map(Some)
    }
}

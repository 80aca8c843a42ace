//! Watches a folder of combat files.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use deepswell::combat::{CombatData, Loader};

pub struct Watch {
    folder: PathBuf,
    /// Their paths and texts when last read. Unlike their times, these cannot miss a change.
    files: Vec<(PathBuf, String)>,
    looked: Instant,
    pub fault: Option<String>,
}

impl Watch {
    pub fn new(folder: PathBuf) -> Self {
        Self { files: Loader::read_folder(&folder).unwrap_or_default(), folder, looked: Instant::now(), fault: None }
    }

    /// New data, if the files have changed and are sound.
    pub fn poll(&mut self) -> Option<Arc<CombatData>> {
        if self.looked.elapsed() < Duration::from_millis(500) {
            return None;
        }
        self.looked = Instant::now();
        let loaded = match Loader::read_folder(&self.folder) {
            Ok(files) if files == self.files => return None,
            Ok(files) => {
                self.files = files;
                Loader::default().parse(self.files.iter().map(|it| (it.0.as_path(), it.1.as_str())))
            }
            Err(error) => {
                self.files = vec![Default::default()];
                Err(error)
            }
        };
        let fault = loaded.as_ref().err().map(|error| format!("{error} (the last good files are still in use)"));
        if fault.is_none() || fault != self.fault {
            crate::output::note(fault.as_deref().unwrap_or("The combat files were reloaded."));
        }
        self.fault = fault;
        loaded.ok()
    }
}

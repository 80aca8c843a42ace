//! A replay that is read from a file, and whose damage is reported as it is reached.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::SessionObserver;
use crate::combat::CombatData;
use crate::net::Replay;
use crate::{Error, ErrorKind, Result, Scene};

pub struct Playback {
    pub replay: Replay<BufReader<File>>,
    pub has_ended: bool,
    path: PathBuf,
    warnings_reported: usize,
}

impl Playback {
    /// Opens a replay, and reads its first tick.
    pub fn open(
        path: &Path,
        scene: &Scene,
        data: &Arc<CombatData>,
        observer: &mut dyn SessionObserver,
    ) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::cannot_read(&error).in_file(path))?;
        let mut replay = Replay::new(BufReader::new(file), scene, data).map_err(|error| error.in_file(path))?;
        if !replay.step()? {
            let message = "it is cut short or damaged before its first tick; record another";
            return Err(Error::new(ErrorKind::Malformed, message).in_file(path));
        }
        let mut playback = Self { replay, has_ended: false, path: path.to_owned(), warnings_reported: 0 };
        playback.report_new_warnings(observer);
        Ok(playback)
    }

    pub fn step(&mut self, observer: &mut dyn SessionObserver) -> Result<()> {
        self.has_ended = !self.replay.step()?;
        self.report_new_warnings(observer);
        Ok(())
    }

    fn report_new_warnings(&mut self, observer: &mut dyn SessionObserver) {
        for warning in &self.replay.warnings()[self.warnings_reported..] {
            observer.on_warning(&format!("{}: {warning}", self.path.display()));
        }
        self.warnings_reported = self.replay.warnings().len();
    }
}

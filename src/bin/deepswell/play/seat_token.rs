//! The reconnection token: the secret that a player's seat belongs to, stored so that they get it back after a restart.
//!
//! There is a file for each server and name. A client holds a lock on its file while it runs, so a second client with
//! the same name on the same machine takes another file, and with it another seat.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use deepswell::net::JoinCode;

use crate::output::cannot_write;

/// This is as many as a server has seats.
const MAX_FILES_PER_NAME: usize = 256;
/// A token's modification time is renewed this often while it is in use.
const TOUCH_INTERVAL: Duration = Duration::from_secs(1);
/// A file that has not been used for this long is deleted.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct SeatToken {
    pub secret: [u8; 32],
    /// It is locked for as long as it is open. The system lets go of the lock if the program crashes.
    file: File,
    touched_at: Instant,
}

impl SeatToken {
    /// Takes the most recently used token that no running client holds. If there is none, `new_secret` is stored.
    pub fn claim(code: &JoinCode, name: &str, new_secret: [u8; 32]) -> Result<Self> {
        let folder = super::config_folder().context("there is no configuration folder")?.join("seats");
        // A server is known by its certificate, at whatever address it is reached.
        let fingerprint = code.to_string().split_off(code.address().len());
        let stem = format!("{:08x}-{:08x}", crc32fast::hash(fingerprint.as_bytes()), crc32fast::hash(name.as_bytes()));
        Self::claim_in(&folder, &stem, new_secret).map_err(|error| cannot_write(&folder, &error))
    }

    fn claim_in(folder: &Path, stem: &str, new_secret: [u8; 32]) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        delete_expired(folder);
        let mut paths: Vec<PathBuf> =
            (1..=MAX_FILES_PER_NAME).map(|number| folder.join(format!("{stem}-{number}.token"))).collect();
        paths.sort_by_cached_key(|path| std::cmp::Reverse(last_used(path)));
        for path in paths {
            let file = open_private(&path)?;
            match file.try_lock() {
                Ok(()) => return Self::read_or_store(file, new_secret),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }

    fn read_or_store(mut file: File, new_secret: [u8; 32]) -> io::Result<Self> {
        let mut secret = [0; 32];
        if file.read_exact(&mut secret).is_err() {
            secret = new_secret;
            file.rewind()?;
            file.write_all(&secret)?;
        }
        file.set_modified(SystemTime::now())?;
        Ok(Self { secret, file, touched_at: Instant::now() })
    }

    /// Marks it as still in use, so that a player who crashes gets it back and not a token that was given up earlier.
    pub fn touch(&mut self) {
        if self.touched_at.elapsed() >= TOUCH_INTERVAL {
            self.touched_at = Instant::now();
            _ = self.file.set_modified(SystemTime::now());
        }
    }
}

/// Opens or creates a file that only its owner can read. On Windows, the folder is already private.
fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

fn last_used(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn delete_expired(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let age = last_used(&path).and_then(|time| time.elapsed().ok());
        if path.extension().is_some_and(|extension| extension == "token") && age > Some(LIFETIME) {
            _ = fs::remove_file(path);
        }
    }
}

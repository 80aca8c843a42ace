//! Ctrl+C and SIGTERM, which let a server or a client tell the other side before it stops.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

/// A program that has not stopped by itself after this long is ended.
const GRACE: Duration = Duration::from_secs(10);
/// What a shell reports for a program that SIGINT has ended.
const INTERRUPTED_STATUS: i32 = 130;

static IS_RAISED: AtomicBool = AtomicBool::new(false);

/// From now on the signals do not end the program, which must ask [`is_raised`].
pub fn catch() -> Result<()> {
    // The handler has a thread of its own, so it may sleep.
    Ok(ctrlc::set_handler(|| {
        IS_RAISED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED_STATUS);
    })?)
}

pub fn is_raised() -> bool {
    IS_RAISED.load(Ordering::Relaxed)
}

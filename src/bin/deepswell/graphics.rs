//! Opens the graphics adapter that the flags ask for, for the commands that have no window.

use std::sync::Arc;

use anyhow::Result;
use deepswell::gpu::Gpu;

use crate::flags::Flags;

/// An error on this device is reported as one line, and ends the program. wgpu's own handler would panic.
pub fn open_headless(flags: &Flags) -> Result<Gpu> {
    let gpu = Gpu::choose(&Gpu::instance(), flags.adapter.as_deref(), None)?;
    gpu.device.on_uncaptured_error(Arc::new(|error| {
        let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        crate::output::report(&format!("the graphics device failed ({cause}); try a smaller size or resolution"));
        std::process::exit(1);
    }));
    Ok(gpu)
}

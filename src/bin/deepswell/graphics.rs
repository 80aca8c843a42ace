//! Opens the graphics adapter that the flags ask for, for the commands that have no window.

use std::sync::Arc;

use anyhow::Result;
use deepswell::gpu::Gpu;
use deepswell::wgpu::DeviceLostReason;

use crate::flags::Flags;

/// An error on this device, or its loss, is reported as one line, and ends the program. wgpu's own handler would panic.
pub fn open_headless(flags: &Flags) -> Result<Gpu> {
    let gpu = Gpu::choose(&Gpu::instance(), flags.adapter.as_deref(), None)?;
    gpu.device.on_uncaptured_error(Arc::new(|error| {
        let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        crate::output::report(&format!("the graphics device failed ({cause}); try a smaller size or resolution"));
        std::process::exit(1);
    }));
    // Leaving from here keeps the panic that wgpu is about to raise, and the library to catch, off the user's screen.
    gpu.device.set_device_lost_callback(|reason, cause| {
        if reason != DeviceLostReason::Destroyed {
            crate::output::report(&format!(
                "the graphics device was lost ({cause}); try a smaller size or resolution, or update its driver"
            ));
            std::process::exit(1);
        }
    });
    Ok(gpu)
}

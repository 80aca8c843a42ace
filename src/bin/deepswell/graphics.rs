//! Opens the adapter that the flags ask for.

use std::sync::Arc;

use anyhow::Result;
use deepswell::gpu::Gpu;
use deepswell::wgpu;

use crate::flags::Flags;

pub fn open(flags: &Flags, instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Gpu> {
    let gpu = Gpu::choose(instance, flags.adapter.as_deref(), surface)?;
    // wgpu's own handler panics.
    gpu.device.on_uncaptured_error(Arc::new(|error| {
        let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        crate::output::report(&format!("the graphics device failed ({cause}); try a smaller size or resolution"));
        std::process::exit(1);
    }));
    Ok(gpu)
}

pub fn open_headless(flags: &Flags) -> Result<Gpu> {
    open(flags, &Gpu::instance(), None)
}

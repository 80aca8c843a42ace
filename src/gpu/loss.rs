//! Turns the loss of a graphics device into an error.
//!
//! A driver may give a device up at any time: after a hang, a reset or an update. wgpu then tells only the device's one
//! callback, which belongs to the host. Most of its calls do nothing from then on, and `Device::poll` panics. So the
//! functions here find a loss from the few calls that can fail.

use std::num::NonZeroU64;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, Result};

pub(crate) fn device_lost(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    let detail = if cause.is_empty() { cause } else { format!(" ({cause})") };
    Error::Gpu(format!(
        "the graphics device was lost{detail}; open another, and if it happens again try a smaller size or \
         resolution, or update the driver"
    ))
}

/// Fails if wgpu knows that the device is lost, in which case even the smallest buffer cannot be mapped.
pub(crate) fn check_not_lost(device: &wgpu::Device) -> Result<()> {
    let probe = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("probe"),
        size: wgpu::COPY_BUFFER_ALIGNMENT,
        usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    });
    let is_mapped = probe.get_mapped_range_mut(..).is_ok();
    if is_mapped { Ok(()) } else { Err(device_lost("")) }
}

/// Keeps wgpu's complaints about invalid resources from the host's error handler, if the device is lost. It is for calls
/// that cannot fail, and lasts until the result is dropped.
#[cfg(feature = "render")]
pub(crate) fn silence_if_lost(device: &wgpu::Device) -> Option<wgpu::ErrorScopeGuard> {
    check_not_lost(device).is_err().then(|| device.push_error_scope(wgpu::ErrorFilter::Validation))
}

/// Writes a uniform through the queue. This finds a loss at no cost, so each frame's own uploads use it.
pub(crate) fn upload_unless_lost<T: bytemuck::Pod>(
    queue: &wgpu::Queue,
    buffer: &wgpu::Buffer,
    value: &T,
) -> Result<()> {
    let size = const { NonZeroU64::new(size_of::<T>() as u64).expect("a uniform has fields") };
    let mut staging = queue.write_buffer_with(buffer, 0, size).ok_or_else(|| device_lost(""))?;
    staging.copy_from_slice(bytemuck::bytes_of(value));
    Ok(())
}

/// `Device::poll`, with an error in place of its panic.
///
/// A device that is lost during this very call can be found only by catching that panic. Any other panic, such as one
/// in a host's callback, goes on.
pub(crate) fn poll(device: &wgpu::Device, poll_type: wgpu::PollType) -> Result<()> {
    check_not_lost(device)?;
    match catch_unwind(AssertUnwindSafe(|| device.poll(poll_type))) {
        Ok(polled) => polled.map(drop).map_err(device_lost),
        Err(panic) => {
            check_not_lost(device)?;
            std::panic::resume_unwind(panic)
        }
    }
}

//! Copies buffers and textures from the GPU to the CPU, without waiting.
//!
//! A copy goes into a staging buffer, which wgpu maps once the submitted commands have run. The caller polls for the
//! result, typically once a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::loss::{self, device_lost};
use super::resources::buffer;
use crate::{Error, Result};

/// An asynchronous copy of a buffer or a texture from the GPU to the CPU. None of its methods blocks.
///
/// ```
/// use deepswell::gpu::Readback;
/// use deepswell::{Result, wgpu};
///
/// fn start_screenshot(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture) -> Readback {
///     let mut encoder = device.create_command_encoder(&Default::default());
///     let readback = Readback::of_texture(device, &mut encoder, picture, 0);
///     queue.submit([encoder.finish()]);
///     readback
/// }
///
/// fn on_each_later_frame(readback: &Readback) -> Result<()> {
///     if let Some(pixels) = readback.receive()? {
///         println!("{} bytes have arrived", pixels.len());
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Readback {
    device: wgpu::Device,
    staging: StagingBuffer,
    /// The layout of a texture's rows in the staging buffer. A buffer's copy has no rows.
    rows: Option<RowLayout>,
}

/// WebGPU pads each row of a texture's copy to a multiple of 256 bytes.
#[derive(Clone, Copy, Debug)]
struct RowLayout {
    bytes: u32,
    padded_bytes: u32,
}

impl Readback {
    /// Records a copy of a buffer that has the `COPY_SRC` usage. The copy starts when the encoder is submitted.
    pub fn of_buffer(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Self {
        let staging = StagingBuffer::new(device, buffer.size());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging.buffer, 0, None);
        staging.map_on_submit(encoder, buffer.size());
        Self { device: device.clone(), staging, rows: None }
    }

    /// Records a copy of one mip level of a colour texture that has the `COPY_SRC` usage. The copy starts when the
    /// encoder is submitted. Its bytes come layer by layer and row by row, with no padding.
    pub fn of_texture(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        mip_level: u32,
    ) -> Self {
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let row_bytes = size.width * texture.format().block_copy_size(None).unwrap_or(4);
        let padded_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let total_bytes = u64::from(padded_bytes) * u64::from(size.height * size.depth_or_array_layers);
        let staging = StagingBuffer::new(device, total_bytes);

        let source = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_bytes),
            rows_per_image: Some(size.height),
        };
        encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &staging.buffer, layout }, size);
        staging.map_on_submit(encoder, total_bytes);
        Self { device: device.clone(), staging, rows: Some(RowLayout { bytes: row_bytes, padded_bytes }) }
    }

    /// Polls the device, and returns the bytes if they have arrived. Later calls return them again.
    ///
    /// # Errors
    /// [`ErrorKind::Gpu`](crate::ErrorKind::Gpu) if the bytes will never arrive, because the device was lost or the
    /// encoder was dropped without being submitted.
    pub fn receive(&self) -> Result<Option<Vec<u8>>> {
        loss::poll(&self.device, wgpu::PollType::Poll)?;
        match self.staging.state() {
            MapState::Pending => Ok(None),
            MapState::Mapped => self.mapped_bytes().map(Some),
            MapState::Unmapped => Err(Error::Gpu(
                "a copy from the graphics device failed; submit the encoder that it was recorded in, and if that was \
                 done, try a smaller size or update the driver"
                    .to_owned(),
            )),
        }
    }

    /// Returns the bytes without their padding. It fails unless the copy has finished.
    pub(super) fn mapped_bytes(&self) -> Result<Vec<u8>> {
        let mapped = self.staging.buffer.get_mapped_range(..).map_err(device_lost)?;
        let Some(rows) = self.rows else { return Ok(mapped.to_vec()) };
        let mut bytes = Vec::with_capacity(mapped.len());
        for padded_row in mapped.chunks(rows.padded_bytes as usize) {
            bytes.extend_from_slice(&padded_row[..rows.bytes as usize]);
        }
        Ok(bytes)
    }
}

/// How far the mapping of a [`StagingBuffer`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MapState {
    /// No mapping has been asked for, or the last one failed. The GPU may write to the buffer.
    Unmapped,
    /// A mapping has been asked for, and has not finished.
    Pending,
    /// The CPU can read the buffer.
    Mapped,
}

/// A buffer that the GPU copies into and the CPU reads, with the state of its mapping.
#[derive(Debug)]
pub(super) struct StagingBuffer {
    pub buffer: wgpu::Buffer,
    /// A [`MapState`], shared with wgpu's callback, which may run on any thread.
    state: Arc<AtomicU8>,
}

impl StagingBuffer {
    pub fn new(device: &wgpu::Device, bytes: u64) -> Self {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        Self { buffer: buffer(device, "staging", bytes, usage), state: Arc::new((MapState::Unmapped as u8).into()) }
    }

    pub fn state(&self) -> MapState {
        match self.state.load(Ordering::Acquire) {
            state if state == MapState::Pending as u8 => MapState::Pending,
            state if state == MapState::Mapped as u8 => MapState::Mapped,
            _ => MapState::Unmapped,
        }
    }

    /// Asks for the first `bytes` to be mapped once the encoder's commands have run.
    pub fn map_on_submit(&self, encoder: &mut wgpu::CommandEncoder, bytes: u64) {
        self.state.store(MapState::Pending as u8, Ordering::Release);
        let guard = MapGuard { state: Arc::clone(&self.state), outcome: MapState::Unmapped };
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, ..bytes, move |result| guard.finish(&result));
    }

    /// Gives the buffer back to the GPU, so that it can take another copy.
    pub fn unmap(&self) {
        self.buffer.unmap();
        self.state.store(MapState::Unmapped as u8, Ordering::Release);
    }
}

/// Publishes a mapping's outcome when it is dropped. wgpu drops a callback without calling it if its encoder is never
/// submitted, and the buffer must not stay pending for ever.
struct MapGuard {
    state: Arc<AtomicU8>,
    outcome: MapState,
}

impl MapGuard {
    fn finish(mut self, result: &Result<(), wgpu::BufferAsyncError>) {
        if result.is_ok() {
            self.outcome = MapState::Mapped;
        }
    }
}

impl Drop for MapGuard {
    fn drop(&mut self) {
        self.state.store(self.outcome as u8, Ordering::Release);
    }
}

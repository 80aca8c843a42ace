//! Opens a device, for programs that have none of their own.

use crate::{Error, Result};

/// An adapter with a device and a queue. Nothing else in the crate needs this.
///
/// The limits are WebGPU's defaults, but for the adapter's own texture size and workgroup memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The hardware or software that was chosen.
    pub adapter: wgpu::Adapter,
    /// It has timestamp queries if the adapter does.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A wgpu instance that obeys `WGPU_BACKEND` and wgpu's other environment variables.
    pub fn instance() -> wgpu::Instance {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env())
    }

    /// Opens the fastest adapter, with no window.
    ///
    /// # Errors
    /// If there is no adapter. The message says what to install.
    pub fn open() -> Result<Self> {
        Self::choose(&Self::instance(), None, None)
    }

    /// Opens the fastest adapter whose name contains `name`, in any letter case, and that can draw to `surface`.
    ///
    /// # Errors
    /// If there is no such adapter. The message lists those that there are, or says what to install.
    pub fn choose(instance: &wgpu::Instance, name: Option<&str>, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let wanted = name.unwrap_or_default();
        let Some(index) = names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) else {
            return Err(Error::Gpu(if names.is_empty() {
                "no graphics adapter was found; install your GPU's Vulkan driver, or Mesa's, which also runs without a \
                 GPU (on Debian or Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
                    .to_owned()
            } else {
                format!("no adapter's name contains {wanted:?}; choose among {names:?}")
            }));
        };
        let adapter = adapters.swap_remove(index);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits {
                // The FFT shapes its kernel by this.
                max_compute_workgroup_storage_size: adapter.limits().max_compute_workgroup_storage_size,
                ..wgpu::Limits::default().or_worse_values_from(&adapter.limits()).using_resolution(adapter.limits())
            },
            ..wgpu::DeviceDescriptor::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::Gpu(format!("{} would not open ({error}); update its driver", names[index])))?;
        Ok(Self { adapter, device, queue })
    }

    /// Whether the adapter is a program running on the CPU, such as Mesa's lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Records commands, submits them, and waits until they are done. For tools and tests: a game should not wait.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(lost)?;
        Ok(recorded)
    }

    /// Waits for a copy of a buffer that has the `COPY_SRC` usage.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        self.read(buffer.size(), |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None))
    }

    /// Waits for a copy of one mip level of a colour texture that has the `COPY_SRC` usage: layer by layer and row by
    /// row, with no padding.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn read_texture(&self, texture: &wgpu::Texture, mip_level: u32) -> Result<Vec<u8>> {
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let row_bytes = size.width * texture.format().block_copy_size(None).unwrap_or(4);
        let padded_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_bytes),
            rows_per_image: Some(size.height),
        };
        let padded = self.read(
            u64::from(padded_bytes) * u64::from(size.height * size.depth_or_array_layers),
            |encoder, buffer| {
                let source = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
                encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
            },
        )?;
        Ok(padded.chunks(padded_bytes as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect())
    }

    fn read(&self, bytes: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Vec<u8>> {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let staging = super::resources::buffer(&self.device, "staging", bytes, usage);
        self.run(|encoder| {
            copy(encoder, &staging);
            // A failure to map shows when the range is asked for.
            encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., drop);
        })?;
        Ok(staging.get_mapped_range(..).map_err(lost)?.to_vec())
    }
}

fn lost(error: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("the graphics device stopped answering ({error}); try a smaller size, or update its driver"))
}

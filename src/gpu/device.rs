//! Chooses an adapter and opens a device, for programs that have none of their own.

use super::Readback;
use super::readback::device_lost;
use crate::{Error, Result};

/// A wgpu adapter, device and queue. Nothing else in the crate needs this type, so a host can use its own device.
///
/// The device has WebGPU's default limits, except for the adapter's own texture size and workgroup memory.
///
/// Some methods wait for the GPU, which a browser forbids and a game should avoid:
///
/// | Blocking | Non-blocking |
/// |---|---|
/// | [`open`](Self::open), [`choose`](Self::choose) | [`request`](Self::request) |
/// | [`read_buffer`](Self::read_buffer), [`read_texture`](Self::read_texture) | [`Readback`] |
/// | [`run`](Self::run) | [`wgpu::Queue::submit`] |
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The hardware or software adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// The device, which has timestamp queries if the adapter does.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Creates a wgpu instance that obeys `WGPU_BACKEND` and wgpu's other environment variables.
    pub fn instance() -> wgpu::Instance {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env())
    }

    /// Opens the fastest adapter for headless use, and blocks until it is ready.
    ///
    /// # Errors
    /// If there is no adapter. The message says what to install.
    pub fn open() -> Result<Self> {
        Self::choose(&Self::instance(), None, None)
    }

    /// Opens an adapter as [`request`](Self::request) does, and blocks until it is ready.
    ///
    /// # Errors
    /// If there is no such adapter. The message lists the adapters that there are, or says what to install.
    pub fn choose(instance: &wgpu::Instance, name: Option<&str>, surface: Option<&wgpu::Surface>) -> Result<Self> {
        pollster::block_on(Self::request(instance, name, surface))
    }

    /// Opens the fastest adapter whose name contains `name`, in any letter case, and that can draw to `surface`.
    ///
    /// # Errors
    /// If there is no such adapter. The message lists the adapters that there are, or says what to install.
    pub async fn request(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        adapters.sort_by_key(speed_rank);
        let adapter = first_named(adapters, name.unwrap_or_default())?;
        let (device, queue) = adapter.request_device(&device_descriptor(&adapter)).await.map_err(|error| {
            Error::Gpu(format!("{} would not open ({error}); update its driver", adapter.get_info().name))
        })?;
        Ok(Self { adapter, device, queue })
    }

    /// Whether the adapter is a software rasteriser, such as Mesa's lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Records commands, submits them, and blocks until they have run. It is meant for tools and tests.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(device_lost)?;
        Ok(recorded)
    }

    /// Copies a buffer that has the `COPY_SRC` usage, and blocks until the bytes arrive.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        self.run(|encoder| Readback::of_buffer(&self.device, encoder, buffer))?.mapped_bytes()
    }

    /// Copies one mip level of a colour texture that has the `COPY_SRC` usage, and blocks until the bytes arrive. They
    /// come layer by layer and row by row, with no padding.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn read_texture(&self, texture: &wgpu::Texture, mip_level: u32) -> Result<Vec<u8>> {
        self.run(|encoder| Readback::of_texture(&self.device, encoder, texture, mip_level))?.mapped_bytes()
    }
}

/// Orders adapters from the kind that is usually fastest to the kind that is usually slowest.
fn speed_rank(adapter: &wgpu::Adapter) -> u8 {
    match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    }
}

/// The first adapter whose name contains `wanted`, in any letter case.
fn first_named(mut adapters: Vec<wgpu::Adapter>, wanted: &str) -> Result<wgpu::Adapter> {
    if adapters.is_empty() {
        return Err(Error::Gpu(
            "no graphics adapter was found; install your GPU's Vulkan driver, or Mesa's, which also runs without a GPU \
             (on Debian or Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
                .to_owned(),
        ));
    }
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(Error::Gpu(format!("no adapter's name contains {wanted:?}; choose among {names:?}"))),
    }
}

fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: wgpu::Limits {
            // The fused FFT chooses its workgroup's shape by this limit.
            max_compute_workgroup_storage_size: offered.max_compute_workgroup_storage_size,
            ..wgpu::Limits::default().or_worse_values_from(&offered).using_resolution(offered.clone())
        },
        ..wgpu::DeviceDescriptor::default()
    }
}

//! Chooses an adapter and opens a device, for programs that have none of their own.

use std::sync::{Arc, OnceLock};

use super::Readback;
use super::loss::{self, check_not_lost, device_lost};
use crate::{Error, Result};

/// A wgpu adapter, device and queue. Nothing else in the crate needs this type, so a host can use its own device.
///
/// The device has WebGPU's default limits, except for the adapter's own sizes of textures and of workgroups. If it is
/// lost or runs out of memory, the methods here return an error. Any other error of wgpu's is a mistake in the program,
/// and panics as it does by default.
///
/// Some methods wait for the GPU, which a browser forbids and a game should avoid:
///
/// | Blocking | Non-blocking |
/// |---|---|
/// | [`open`](Self::open), [`choose`](Self::choose) | [`request`](Self::request) |
/// | [`read_buffer`](Self::read_buffer), [`read_texture`](Self::read_texture) | [`Readback`] |
/// | [`run`](Self::run), [`wait`](Self::wait) | [`wgpu::Queue::submit`] |
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The hardware or software adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// The device, which has timestamp queries if the adapter does.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    /// Why the device stopped working, once it has.
    failure: Arc<OnceLock<Failure>>,
}

#[derive(Debug)]
enum Failure {
    Lost(String),
    /// An error that the device reported, as one line.
    Reported(String),
}

impl Failure {
    fn of(error: &wgpu::Error) -> Self {
        Self::Reported(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    }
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
        let gpu = Self { adapter, device, queue, failure: Arc::default() };
        gpu.watch_for_failure();
        Ok(gpu)
    }

    fn watch_for_failure(&self) {
        let failure = Arc::clone(&self.failure);
        self.device.set_device_lost_callback(move |_, cause| _ = failure.set(Failure::Lost(cause)));
        let failure = Arc::clone(&self.failure);
        self.device.on_uncaptured_error(Arc::new(move |error| {
            if matches!(error, wgpu::Error::OutOfMemory { .. }) {
                failure.get_or_init(|| Failure::of(&error));
            }
            // After a failure, whatever uses a resource that could not be made is reported as invalid too.
            assert!(failure.get().is_some(), "wgpu error: {error}");
        }));
    }

    /// From now on, every error that the device reports is kept for [`check`](Self::check), and none panics.
    #[cfg(feature = "window")]
    pub(crate) fn keep_all_errors(&self) {
        let failure = Arc::clone(&self.failure);
        self.device.on_uncaptured_error(Arc::new(move |error| _ = failure.set(Failure::of(&error))));
    }

    /// Fails if the device has said that it is lost or out of memory.
    pub(crate) fn check(&self) -> Result<()> {
        match self.failure.get() {
            None => Ok(()),
            Some(Failure::Lost(cause)) => Err(device_lost(cause)),
            Some(Failure::Reported(cause)) => {
                Err(Error::Gpu(format!("the graphics device failed ({cause}); try a smaller size or resolution")))
            }
        }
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
        self.check()?;
        check_not_lost(&self.device)?;
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        Ok(recorded)
    }

    /// Blocks until everything that has been submitted has run.
    ///
    /// # Errors
    /// If the device is lost. wgpu's own `Device::poll` panics then.
    pub fn wait(&self) -> Result<()> {
        let polled = loss::poll(&self.device, wgpu::PollType::wait_indefinitely());
        self.check().and(polled)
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
        return Err(no_adapter());
    }
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(Error::Gpu(format!("no adapter's name contains {wanted:?}; choose among {names:?}"))),
    }
}

fn no_adapter() -> Error {
    /// Each of these can hide an adapter that is installed.
    const VARIABLES: [&str; 3] = ["WGPU_BACKEND", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
    let install = match std::env::consts::OS {
        "windows" => "update your GPU's driver to one with Direct3D 12 or Vulkan",
        "macos" => "it takes a Mac with Metal, which some virtual machines lack",
        _ => {
            "install your GPU's Vulkan driver, or Mesa's, which also runs without a GPU \
             (on Debian or Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
        }
    };
    let set_variable = VARIABLES.into_iter().find(|name| std::env::var_os(name).is_some());
    let unset = set_variable.map(|name| format!("unset {name}, which narrows the search, or ")).unwrap_or_default();
    Error::Gpu(format!("no graphics adapter was found; {unset}{install}"))
}

fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: wgpu::Limits {
            // The fused FFT chooses its workgroup's shape by these limits.
            max_compute_invocations_per_workgroup: offered.max_compute_invocations_per_workgroup,
            max_compute_workgroup_size_x: offered.max_compute_workgroup_size_x,
            max_compute_workgroup_storage_size: offered.max_compute_workgroup_storage_size,
            ..wgpu::Limits::default().or_worse_values_from(&offered).using_resolution(offered.clone())
        },
        ..wgpu::DeviceDescriptor::default()
    }
}

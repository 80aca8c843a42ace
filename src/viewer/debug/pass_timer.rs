//! Times a frame's passes on the GPU with timestamp queries, where the adapter has them.
//!
//! A timestamp is written before the first pass and after each one. They are read back asynchronously, some frames
//! later, and the frames in between are not timed. So nothing ever waits for the GPU.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use wgpu::BufferUsages;

use crate::gpu::Gpu;
use crate::gpu::resources::{Dispatch, Kernel, buffer, wgsl};
use crate::render;
use crate::window::FramePass;

/// The ocean has three passes, and the rest are the renderer's.
const PASS_COUNT: usize = 3 + render::Pass::ALL.len();
const TIMESTAMP_COUNT: usize = PASS_COUNT + 1;
/// The weight of each new measurement in the exponential moving average that is shown.
const SMOOTHING: f64 = 0.2;

pub struct PassTimer {
    pub is_enabled: bool,
    /// `None` if the adapter has no timestamp queries.
    queries: Option<wgpu::QuerySet>,
    /// The work in each pass that writes a timestamp.
    marker: Dispatch,
    resolved: wgpu::Buffer,
    staging: wgpu::Buffer,
    ms_per_tick: f64,
    /// While a readback is under way, this will say whether the staging buffer has been mapped.
    readback: Option<Receiver<bool>>,
    times_ms: Option<[f64; PASS_COUNT]>,
}

impl PassTimer {
    pub fn new(gpu: &Gpu) -> Self {
        let count = TIMESTAMP_COUNT as u32;
        let create_buffer = |usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timestamps"),
                size: u64::from(count * wgpu::QUERY_SIZE),
                usage,
                mapped_at_creation: false,
            })
        };
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let marker_count = buffer(&gpu.device, "marker count", size_of::<u32>() as u64, BufferUsages::STORAGE);
        let marker = Kernel::new(&gpu.device, "timestamp marker", wgsl!("timestamp_marker"));
        Self {
            marker: marker.dispatch(&gpu.device, &[marker_count.as_entire_binding()], [1; 3]),
            is_enabled: false,
            queries: has_timestamps.then(|| gpu.device.create_query_set(&descriptor)),
            resolved: create_buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            staging: create_buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            ms_per_tick: f64::from(gpu.queue.get_timestamp_period()) / 1e6,
            readback: None,
            times_ms: None,
        }
    }

    /// The smoothed time of each of [`FramePass::timed`], once there has been a measurement.
    pub fn times_ms(&self) -> Option<[f64; PASS_COUNT]> {
        self.times_ms
    }

    /// Collects an earlier frame's timestamps if they have arrived, and writes this frame's first.
    pub fn begin_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        match self.readback.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) | None => {}
            Some(Ok(true)) => {
                self.read_timestamps();
                self.readback = None;
            }
            Some(Ok(false) | Err(TryRecvError::Disconnected)) => self.readback = None,
        }
        self.write_timestamp(0, encoder);
    }

    pub fn end_pass(&self, pass: FramePass, encoder: &mut wgpu::CommandEncoder) {
        if let Some(index) = FramePass::timed().position(|timed| timed == pass) {
            self.write_timestamp(index as u32 + 1, encoder);
        }
    }

    /// Starts the readback of this frame's timestamps.
    pub fn end_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(queries) = self.active_queries() else { return };
        encoder.resolve_query_set(queries, 0..TIMESTAMP_COUNT as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.staging, 0, None);
        let (sender, receiver) = channel();
        encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |mapped| {
            // If the timer has been dropped, nobody wants to know.
            _ = sender.send(mapped.is_ok());
        });
        self.readback = Some(receiver);
    }

    /// The queries, if this frame is being timed.
    fn active_queries(&self) -> Option<&wgpu::QuerySet> {
        self.queries.as_ref().filter(|_| self.is_enabled && self.readback.is_none())
    }

    /// The end of a pass is the one place for a timestamp that every backend allows.
    fn write_timestamp(&self, index: u32, encoder: &mut wgpu::CommandEncoder) {
        let Some(query_set) = self.active_queries() else { return };
        let writes = wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) };
        self.marker.record(&mut encoder.begin_compute_pass(&descriptor));
    }

    fn read_timestamps(&mut self) {
        let timestamps: Result<[u64; TIMESTAMP_COUNT], _> =
            self.staging.get_mapped_range(..).map(|bytes| bytemuck::pod_read_unaligned(&bytes));
        self.staging.unmap();
        let Ok(timestamps) = timestamps else { return };
        // Some drivers offer timestamps and then write zeros.
        if timestamps.contains(&0) || timestamps[PASS_COUNT] <= timestamps[0] {
            return;
        }
        let earlier_ms = self.times_ms;
        self.times_ms = Some(std::array::from_fn(|pass| {
            let time_ms = timestamps[pass + 1].saturating_sub(timestamps[pass]) as f64 * self.ms_per_tick;
            earlier_ms.map_or(time_ms, |earlier_ms| (1.0 - SMOOTHING) * earlier_ms[pass] + SMOOTHING * time_ms)
        }));
    }
}

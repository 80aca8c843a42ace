//! Times a frame's passes with timestamp queries, where the adapter has them.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use deepswell::gpu::Gpu;
use deepswell::wgpu::{self, BufferUsages};

/// The ocean's three, and the renderer's.
const PASSES: usize = 3 + deepswell::render::Pass::ALL.len();
const STAMPS: u32 = PASSES as u32 + 1;

pub struct PassTimer {
    pub is_wanted: bool,
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    staging: wgpu::Buffer,
    ms_per_tick: f64,
    /// Says when the stamps of an earlier frame can be read. No frame is stamped until then.
    under_way: Option<Receiver<bool>>,
    times_ms: Option<[f64; PASSES]>,
}

impl PassTimer {
    pub fn new(Gpu { device, queue, .. }: &Gpu) -> Self {
        let size = u64::from(STAMPS * wgpu::QUERY_SIZE);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timestamps"),
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: STAMPS };
        Self {
            is_wanted: false,
            queries: device
                .features()
                .contains(wgpu::Features::TIMESTAMP_QUERY)
                .then(|| device.create_query_set(&descriptor)),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            staging: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            ms_per_tick: f64::from(queue.get_timestamp_period()) / 1e6,
            under_way: None,
            times_ms: None,
        }
    }

    /// Each pass's time, smoothed over some frames.
    pub fn times_ms(&self) -> Option<[f64; PASSES]> {
        self.times_ms
    }

    pub fn begin(&mut self, encoder: &mut wgpu::CommandEncoder) {
        match self.under_way.as_ref().map(Receiver::try_recv) {
            Some(Ok(true)) => self.read(),
            Some(Err(TryRecvError::Empty)) => {}
            _ => self.under_way = None,
        }
        self.stamp(0, encoder);
    }

    pub fn end_of(&self, pass: u32, encoder: &mut wgpu::CommandEncoder) {
        self.stamp(pass + 1, encoder);
    }

    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(queries) = self.stamping() else { return };
        encoder.resolve_query_set(queries, 0..STAMPS, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.staging, 0, None);
        let (sender, receiver) = channel();
        // If the timer has gone, nobody wants to know.
        encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |mapped| {
            _ = sender.send(mapped.is_ok())
        });
        self.under_way = Some(receiver);
    }

    fn stamping(&self) -> Option<&wgpu::QuerySet> {
        self.queries.as_ref().filter(|_| self.is_wanted && self.under_way.is_none())
    }

    /// An empty pass is the one way to take a timestamp that every backend allows.
    fn stamp(&self, index: u32, encoder: &mut wgpu::CommandEncoder) {
        if let Some(query_set) = self.stamping() {
            let writes = wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            };
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
        }
    }

    fn read(&mut self) {
        let stamps =
            self.staging.get_mapped_range(..).map(|bytes| bytemuck::pod_read_unaligned::<[u64; PASSES + 1]>(&bytes));
        self.staging.unmap();
        self.under_way = None;
        // Some drivers offer timestamps and then write zeros.
        if let Some(stamps) = stamps.ok().filter(|stamps| stamps[PASSES] > stamps[0]) {
            self.times_ms = Some(std::array::from_fn(|pass| {
                let ms = stamps[pass + 1].saturating_sub(stamps[pass]) as f64 * self.ms_per_tick;
                self.times_ms.map_or(ms, |before| 0.8 * before[pass] + 0.2 * ms)
            }));
        }
    }
}

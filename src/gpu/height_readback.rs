//! Asynchronous height queries against the GPU's own ocean textures.
//!
//! A compute shader samples the surface at each position, and its answers are read back through two sets of buffers
//! used in turn (double buffering), so that no frame waits for the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3};
use wgpu::BufferUsages;

use super::Ocean;
use super::loss::{self, check_not_lost};
use super::ocean::{ShaderParts, anchored, sampling_kernel};
use super::readback::{MapState, StagingBuffer};
use super::resources::{Dispatch, Kernel, Slot, buffer, wgsl};
use crate::Result;
use crate::error::{check, check_position};

/// The workgroup size of `ocean/readback.wgsl`.
const WORKGROUP_SIZE: usize = 64;
const MAX_CAPACITY: usize = 1 << 20;

/// One position to sample, as whole metres and an offset from them, which keeps it precise in `f32`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Query {
    anchor: IVec2,
    position_m: Vec2,
}

/// What the shader writes for one query.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Answer {
    normal: Vec3,
    height_m: f32,
}

/// The heights and normals that answer one [`HeightReadback::request`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Heights {
    /// The ocean's time when the request was recorded. It is a frame or two old when the answer arrives.
    pub time_s: f64,
    /// The world (x, z) positions that were asked about.
    pub positions_m: Vec<DVec2>,
    /// The surface's height at each position.
    pub heights_m: Vec<f64>,
    /// The normal that is drawn at each position.
    pub normals: Vec<DVec3>,
}

/// Asynchronous, double-buffered readback of heights from an [`Ocean`]. It never stalls a frame.
///
/// Physics should use [`Water`](crate::Water), which answers at once. Use this type when you need the GPU's own answer.
///
/// ```
/// use deepswell::gpu::{HeightReadback, Ocean};
/// use deepswell::{Result, glam::DVec2, wgpu};
///
/// fn frame(readback: &mut HeightReadback, ocean: &Ocean, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
///     if let Some(answer) = readback.receive() {
///         println!("{} m at {} s", answer.heights_m[0], answer.time_s);
///     }
///     readback.request(encoder, ocean, &[DVec2::new(10.0, 20.0)])?;
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct HeightReadback {
    device: wgpu::Device,
    queue: wgpu::Queue,
    capacity: usize,
    requests: [Request; 2],
    /// The index of the request to use next, which is also the older one if both are in flight.
    next: usize,
    /// Scratch space for the queries that are being uploaded.
    queries: Vec<Query>,
}

/// The buffers for one request in flight.
#[derive(Debug)]
struct Request {
    queries: wgpu::Buffer,
    answers: wgpu::Buffer,
    staging: StagingBuffer,
    dispatch: Dispatch,
    heights: Heights,
}

impl Request {
    fn new(device: &wgpu::Device, kernel: &Kernel, capacity: usize) -> Self {
        let invocations = capacity.next_multiple_of(WORKGROUP_SIZE);
        let query_bytes = (invocations * size_of::<Query>()) as u64;
        let answer_bytes = answer_bytes(invocations);
        let queries = buffer(device, "readback queries", query_bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let answers = buffer(device, "readback answers", answer_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let dispatch = kernel.dispatch(device, &[queries.as_entire_binding(), answers.as_entire_binding()], [1; 3]);
        let staging = StagingBuffer::new(device, answer_bytes);
        Self { queries, answers, staging, dispatch, heights: Heights::default() }
    }

    /// Copies the answers out of the mapped staging buffer into `heights`.
    fn read_answers(&mut self) -> Option<()> {
        let Heights { positions_m, heights_m, normals, .. } = &mut self.heights;
        let bytes = self.staging.buffer.get_mapped_range(..answer_bytes(positions_m.len())).ok()?;
        let answers: &[Answer] = bytemuck::cast_slice(&bytes);
        heights_m.clear();
        heights_m.extend(answers.iter().map(|answer| f64::from(answer.height_m)));
        normals.clear();
        normals.extend(answers.iter().map(|answer| answer.normal.as_dvec3()));
        Some(())
    }
}

fn answer_bytes(count: usize) -> u64 {
    (count * size_of::<Answer>()) as u64
}

impl HeightReadback {
    /// Creates buffers for requests of up to `capacity` positions each.
    ///
    /// # Errors
    /// If the capacity is not from 1 to 1,048,576, or the device is lost.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, capacity: usize) -> Result<Self> {
        check("the readback's capacity", capacity as f64, 1.0..=MAX_CAPACITY as f64)?;
        check_not_lost(device)?;
        let kernel = sampling_kernel(
            device,
            "ocean readback",
            wgsl!("ocean/readback"),
            &[Slot::Input, Slot::Output],
            ShaderParts::ALL,
        );
        let requests = std::array::from_fn(|_| Request::new(device, &kernel, capacity));
        Ok(Self { device: device.clone(), queue: queue.clone(), capacity, requests, next: 0, queries: Vec::new() })
    }

    /// Records a query of the ocean as it was last updated. It returns `false`, and records nothing, if two earlier
    /// answers have yet to be received.
    ///
    /// # Errors
    /// If there are no positions or more than the capacity, or one is NaN or more than a million kilometres out, or
    /// the device is lost.
    pub fn request(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        ocean: &Ocean,
        positions_m: &[DVec2],
    ) -> Result<bool> {
        check("the number of positions to read back", positions_m.len() as f64, 1.0..=self.capacity as f64)?;
        check_position("a position to read back (m)", bytemuck::cast_slice(positions_m))?;
        check_not_lost(&self.device)?;
        let Some(index) = self.oldest_request(MapState::Unmapped) else { return Ok(false) };
        self.next = 1 - index;
        let request = &mut self.requests[index];
        request.heights.time_s = ocean.time_s();
        positions_m.clone_into(&mut request.heights.positions_m);

        self.queries.clear();
        for &world_m in positions_m {
            let (anchor, position_m) = anchored(world_m);
            self.queries.push(Query { anchor, position_m });
        }
        self.queue.write_buffer(&request.queries, 0, bytemuck::cast_slice(&self.queries));
        request.dispatch.workgroups[0] = positions_m.len().div_ceil(WORKGROUP_SIZE) as u32;
        request.dispatch.record_sampling(encoder, "ocean readback", ocean.bind_group());

        let bytes = answer_bytes(positions_m.len());
        encoder.copy_buffer_to_buffer(&request.answers, 0, &request.staging.buffer, 0, bytes);
        request.staging.map_on_submit(encoder, bytes);
        Ok(true)
    }

    /// Returns the oldest answer that has arrived and has not yet been received. It never waits. If the device is
    /// lost there is none, and the next request says so.
    pub fn receive(&mut self) -> Option<&Heights> {
        loss::poll(&self.device, wgpu::PollType::Poll).ok()?;
        let request = &mut self.requests[self.oldest_request(MapState::Mapped)?];
        let was_read = request.read_answers().is_some();
        request.staging.unmap();
        was_read.then_some(&request.heights)
    }

    /// The index of the oldest request whose staging buffer is in this state.
    fn oldest_request(&self, state: MapState) -> Option<usize> {
        [self.next, 1 - self.next].into_iter().find(|&index| self.requests[index].staging.state() == state)
    }
}

#[test]
fn the_query_has_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Query, "Query", wgsl!("ocean/readback"); anchor, position_m);
}
